//! Choosing the mode and running it. Nothing here knows any move by name.

use super::Character;
use crate::moves::{Enabled, Named};
use crate::{Event, Game, Name, Reason};

impl<'a, G: Game> Character<'a, G> {
    /// Ends the mode at the next opportunity, which is before it would move again.
    pub fn interrupt(&mut self, reason: Reason) {
        self.tick.interruption = Some(reason);
    }

    #[inline]
    pub(crate) fn run_moves(&mut self) {
        self.rules.lineup.prepare(self);
        self.sum_effects();
        let overridden = self.apply_root_motion();
        let mode = self.current_enabled();
        if mode.is_none() && self.state.mode != Name::default() {
            self.events.push(Event::Ended { name: self.state.mode, reason: Name::new("disabled") });
            self.state.mode = Name::default();
        }
        let ending = self.tick.interruption.take().or_else(|| {
            let Named { name, entry, .. } = &mode?.named;
            if self.is_allowed(*name) { entry.should_end(self) } else { Some("withheld") }
        });
        let mode = self.choose_mode(mode, ending);

        if overridden {
            self.keep_mode_waiting();
        }
        let ending = mode.filter(|_| !overridden).and_then(|mode| mode.entry.advance(self));
        // What follows starts at once, so that the mode always agrees with where the character is.
        if let Some(reason) = self.tick.interruption.take().or(ending) {
            self.restart_mode(reason);
        }
    }

    #[cold]
    pub(crate) fn keep_mode_waiting(&mut self) {
        if let Some(mode) = self.current_mode() {
            mode.entry.wait(self);
        }
    }

    /// Ends the mode and starts the next, if any wants to.
    pub(super) fn restart_mode(&mut self, reason: Reason) {
        self.choose_mode(self.current_enabled(), Some(reason));
    }

    #[inline]
    pub(super) fn current_mode(&self) -> Option<&'a Named<G>> {
        self.current_enabled().map(|enabled| &enabled.named)
    }

    #[inline]
    fn current_enabled(&self) -> Option<&'a Enabled<G>> {
        self.enabled(&self.state.mode)
    }

    #[inline]
    fn enabled(&self, name: &Name) -> Option<&'a Enabled<G>> {
        // The commonest modes are the last.
        self.rules.enabled.iter().rfind(|enabled| enabled.named.name == *name)
    }

    pub(crate) fn mode_follows_curves(&self) -> bool {
        self.current_mode().is_some_and(|mode| mode.entry.follows_curves())
    }

    /// Ends the current mode if there is a reason to, then starts the first that wants to and may.
    #[inline]
    fn choose_mode(
        &mut self,
        current: Option<&'a Enabled<G>>,
        ending: Option<Reason>,
    ) -> Option<&'a Named<G>> {
        let (current, contenders) = match (current, ending) {
            (Some(Enabled { named, challengers }), None) => (Some(named), challengers),
            (Some(Enabled { named, .. }), Some(reason)) => {
                self.end_mode(named, reason);
                (None, &self.rules.lineup)
            }
            (None, _) => (None, &self.rules.lineup),
        };
        match contenders.first_to_start(self) {
            Some((name, reason)) => self.start_mode(name, current, reason),
            None => current,
        }
    }

    #[inline(never)]
    fn start_mode(
        &mut self,
        name: Name,
        current: Option<&Named<G>>,
        reason: Reason,
    ) -> Option<&'a Named<G>> {
        let next @ Named { entry, .. } = &self.enabled(&name)?.named;
        if let Some(mode) = current {
            self.end_mode(mode, entry.name());
        }
        self.state.mode = name;
        self.events.push(Event::Started { name, reason: reason.into() });
        if !entry.keeps_drift() {
            self.end_drift();
        }
        entry.start(self);
        Some(next)
    }

    pub(super) fn end_mode(&mut self, Named { name, entry, .. }: &Named<G>, reason: Reason) {
        self.events.push(Event::Ended { name: *name, reason: reason.into() });
        entry.end(self, reason);
        self.state.mode = Name::default();
        self.tick.riding = false;
        if !self.is_grounded() {
            self.let_go_of_base();
        }
    }
}
