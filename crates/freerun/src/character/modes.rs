//! Choosing the mode and running it. Nothing here knows any move by name.

use super::Character;
use crate::moves::Named;
use crate::{Event, Game, Name, Reason};

impl<'a, G: Game> Character<'a, G> {
    /// Ends the mode at the next opportunity, which is before it would move again.
    pub fn interrupt(&mut self, reason: Reason) {
        self.tick.interruption = Some(reason);
    }

    #[inline]
    pub(crate) fn run_moves(&mut self) {
        let rules = self.rules;
        for (name, entry) in rules.enabled.iter() {
            if self.is_allowed(*name) {
                entry.prepare(self);
            } else {
                entry.prepare_withheld(self);
            }
        }
        self.sum_effects();
        let overridden = self.apply_root_motion();
        let mut mode = self.current_mode();
        if mode.is_none() && self.state.mode != Name::default() {
            self.events.push(Event::Ended { name: self.state.mode, reason: Name::new("disabled") });
            self.state.mode = Name::default();
        }
        let ending = self.tick.interruption.take().or_else(|| {
            let (name, entry) = mode?;
            if self.is_allowed(*name) { entry.should_end(self) } else { Some("withheld") }
        });
        mode = self.choose_mode(mode, ending);

        let ending =
            if overridden { None } else { mode.and_then(|(_, entry)| entry.advance(self)) };
        // What follows starts at once, so that the mode always agrees with where the character is.
        if let Some(reason) = self.tick.interruption.take().or(ending) {
            self.restart_mode(reason);
        }
    }

    /// Ends the mode and starts the next, if any wants to.
    pub(super) fn restart_mode(&mut self, reason: Reason) {
        self.choose_mode(self.current_mode(), Some(reason));
    }

    #[inline]
    pub(super) fn current_mode(&self) -> Option<&'a Named<G>> {
        self.rules.enabled.iter().find(|(name, _)| *name == self.state.mode)
    }

    pub(crate) fn mode_follows_curves(&self) -> bool {
        self.current_mode().is_some_and(|(_, mode)| mode.follows_curves())
    }

    /// Ends the current mode if there is a reason to, then starts the first that wants to and may.
    #[inline]
    fn choose_mode(
        &mut self,
        mut current: Option<&'a Named<G>>,
        ending: Option<Reason>,
    ) -> Option<&'a Named<G>> {
        if let Some(reason) = ending
            && let Some(mode) = current.take()
        {
            self.end_mode(mode, reason);
        }
        let rules = self.rules;
        for candidate @ (name, entry) in rules.enabled.iter() {
            if current.is_some_and(|current| std::ptr::eq(current, candidate)) {
                break;
            }
            if current.is_none_or(|(_, current)| current.yields_to(*name))
                && self.is_allowed(*name)
                && let Some(reason) = entry.should_start(self)
            {
                if let Some(mode) = current {
                    self.end_mode(mode, entry.name());
                }
                self.state.mode = *name;
                self.events.push(Event::Started { name: *name, reason: reason.into() });
                if !entry.keeps_drift() {
                    self.end_drift();
                }
                entry.start(self);
                return Some(candidate);
            }
        }
        current
    }

    pub(super) fn end_mode(&mut self, (name, entry): &Named<G>, reason: Reason) {
        self.events.push(Event::Ended { name: *name, reason: reason.into() });
        entry.end(self, reason);
        self.state.mode = Name::default();
        self.tick.riding = false;
        if !self.is_grounded() {
            self.let_go_of_base();
        }
    }
}
