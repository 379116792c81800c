//! What differs from one character to the next: its profile, and the moves withheld from it.

use super::Character;
use crate::limits::MAX_WITHHELD;
use crate::{Game, Name};

impl<G: Game> Character<'_, G> {
    /// Whether the character may use a move: no effect withholds it, and [`Game::allows`] agrees.
    #[inline(always)]
    pub fn is_allowed(&self, name: Name) -> bool {
        (self.state.later.withheld.is_empty() || !self.is_withheld(name))
            && G::allows(self.state, name)
    }

    #[cold]
    fn is_withheld(&self, name: Name) -> bool {
        self.state.later.withheld.contains(&name)
    }

    pub(super) fn withhold(&mut self, name: Name, withheld: bool) {
        let names = &mut self.state.later.withheld;
        // Kept sorted, so that the order of the effects does not show in the state's hash.
        match names.binary_search(&name) {
            Err(place) if withheld && names.len() < MAX_WITHHELD => names.insert(place, name),
            Ok(place) if !withheld => drop(names.remove(place)),
            _ => {}
        }
    }

    /// Takes up every key of a profile at once, except a capsule that is larger, which must wait for room.
    pub(super) fn change_profile(&mut self, name: Name) {
        let (before, radius) = (self.tuning(), self.dimensions.radius);
        self.rules = self.all_rules.for_profile(name);
        let after = self.tuning();
        self.state.later.profile = name;
        self.state.later.radius = (radius < after.body.radius).then_some(radius);
        self.dimensions = self.state.dimensions(self.rules);
        if self.state.height() > after.body.height {
            self.solver().resize(after.body.height);
        }
        if radius > after.body.radius && self.is_grounded() {
            // A thinner capsule rests lower on a slope.
            let velocity = self.state.velocity;
            self.state.placement.ground = None;
            self.solver().find_ground(radius, velocity);
        }
        if after.gravity != before.gravity && self.state.own_gravity() == before.gravity {
            self.set_own_gravity(after.gravity);
        }
    }

    /// Widens the capsule to its profile's, if it has been waiting to and now has room.
    #[inline]
    pub(crate) fn grow_into_profile(&mut self) {
        let wanted = self.rules.dimensions;
        if self.state.later.radius.is_some() && self.solver().widen(&wanted) {
            (self.state.later.radius, self.dimensions) = (None, wanted);
        }
    }
}
