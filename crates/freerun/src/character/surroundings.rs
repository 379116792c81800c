//! What the world does to a character: platforms, conveyors, launch pads and other characters.

use super::Character;
use crate::collision::Fit;
use crate::limits::MAX_SPEED;
use crate::tuning::Others;
use crate::{BodyKey, Event, Game, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The body that carries a character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Base {
    pub body: BodyKey,
    /// Its velocity where the character is, that of a conveyor included.
    pub velocity: Vec3,
}

impl<G: Game> Character<'_, G> {
    /// Holds on to a body, so that it carries the character if it moves. Call it in every tick that this lasts.
    ///
    /// The velocity becomes relative to that body.
    pub fn ride(&mut self, body: BodyKey) {
        self.tick.riding = true;
        self.mount(body, Vec3::ZERO);
    }

    /// The velocity of a nearby body where the character is, relative to whatever the character rides or drifts with.
    pub fn velocity_of(&self, body: BodyKey) -> Vec3 {
        self.motion_of(body).unwrap_or(Vec3::ZERO) - self.state.carried_velocity()
    }

    pub(super) fn motion_of(&self, body: BodyKey) -> Option<Vec3> {
        let velocity = self.space.mover(body)?.displacement_at(self.state.position()) / self.dt();
        velocity.is_finite().then(|| velocity.clamp_length(MAX_SPEED))
    }

    /// The velocity along the ground that a conveyor gives.
    #[inline]
    pub(super) fn belt_underfoot(&self) -> Vec3 {
        match self.state.ground().map(|ground| ground.surface.conveyor) {
            Some(belt) if belt != Vec3::ZERO => self.onto_ground(belt, belt),
            _ => Vec3::ZERO,
        }
    }

    /// Changes base, keeping the velocity in the world. Returns what that added to the relative velocity.
    #[inline]
    pub(super) fn mount(&mut self, body: BodyKey, belt: Vec3) -> Vec3 {
        let nothing_moves = self.state.base.is_none()
            && self.state.later.drift.is_none()
            && belt == Vec3::ZERO
            && self.space.mover(body).is_none();
        if nothing_moves || self.state.base() == Some(body) {
            return Vec3::ZERO;
        }
        let motion = self.motion_of(body);
        let carries = motion.is_some() || belt != Vec3::ZERO;
        let before = self.state.carried_velocity();
        self.state.base = carries
            .then(|| Base { body, velocity: (motion.unwrap_or(Vec3::ZERO) + belt).canonical() });
        (self.state.later.drift, self.tick.belt, self.tick.owed) = (None, belt, Vec3::ZERO);
        let shift = before - self.state.base_velocity();
        self.state.velocity += shift;
        shift
    }

    /// Brings the character up to date with a world that has moved on by a tick.
    #[inline]
    pub(crate) fn follow_world(&mut self) {
        self.solver().look_around();
        if self.state.placement.fit == Fit::Unknown {
            self.settle();
        }
        if self.state.base.is_some()
            || self.state.later.drift.is_some()
            || self.solver().has_movers()
            || self.state.placement.fit == Fit::Crushed
        {
            self.be_carried();
        }
        if self.tuning().body.others != Others::Ignore {
            self.meet_others();
        }
    }

    pub(super) fn settle(&mut self) {
        let velocity = self.state.velocity;
        self.solver().settle(velocity);
        if let Some(&ground) = self.state.ground() {
            // Whoever is put on a platform starts out moving with it.
            self.mount(ground.id.body, self.belt_underfoot());
            self.state.velocity = self.onto_ground(velocity, velocity);
        }
    }

    fn be_carried(&mut self) {
        let (start, drift, mut crush) =
            (self.state.position(), self.state.later.drift, self.state.later.crush);
        if let Some(base) = self.state.base.filter(|_| !self.is_grounded()) {
            self.space.keep_mover(base.body);
        }
        let platform = self.state.base.and_then(|base| self.space.mover(base.body));
        let stood_on = self.state.ground().filter(|_| crush.is_none()).map(|ground| ground.id.body);
        let drifted = drift.map_or(Vec3::ZERO, |drift| drift.velocity - drift.belt) * self.dt();
        let drifted = self.bounded(drifted);
        let lifted = self.solver().carry(platform, drifted, &mut crush);
        self.state.later.crush = crush;
        if crush.is_some() {
            self.state.velocity = Vec3::ZERO;
        }
        self.events.extend(crush.map(|crush| Event::Crushed { body: crush.body }));

        let belt = drift.map_or_else(|| self.belt_underfoot(), |drift| drift.belt);
        (self.tick.belt, self.tick.owed) = (belt, belt * self.dt());
        if self.state.base.is_some() || drift.is_some() {
            self.tick.carried = start.to(self.state.position());
        }
        if let Some(Base { body, .. }) = self.state.base {
            let velocity = (self.motion_of(body).unwrap_or(Vec3::ZERO) + belt).canonical();
            let carries = (platform.is_some() || belt != Vec3::ZERO)
                && crush.is_none_or(|crush| crush.body != body);
            self.state.base = carries.then_some(Base { body, velocity });
        }
        let turn = platform.map_or(Quat::IDENTITY, |platform| platform.turn().twist(self.up()));
        if turn != Quat::IDENTITY {
            self.state.turn_frame(turn);
            self.state.velocity = turn * self.state.velocity;
            self.aim();
        }
        if lifted && !self.is_grounded() && self.state.base.is_none() {
            let (incoming, reach) = (self.state.velocity, self.dimensions.longest_substep);
            self.solver().find_ground(reach, incoming);
            self.tick.scooped = self.is_grounded();
        }
        // Pushed or freed onto other ground, it goes with that, even if it is frozen.
        if let Some(body) = self.state.ground().map(|ground| ground.id.body)
            && crush.is_none()
            && stood_on != Some(body)
        {
            // It keeps the speed that it had, and the new ground has not carried it in this tick.
            let kept = self.mount(body, self.belt_underfoot());
            self.tick.head_start += self.level(kept) * self.dt();
        }
        if self.tick.scooped {
            self.touch_down(self.state.velocity, false);
        }
        self.review_drift();
    }

    /// Ground that has risen against a character who swims, climbs or swings on has not been landed on.
    #[cold]
    pub(super) fn review_landing(&mut self) {
        let has_jumped = self.events.iter().any(|event| matches!(event, Event::TakeOff { .. }));
        if !self.is_grounded() && !has_jumped {
            self.events.retain(|event| !matches!(event, Event::Landed { .. }));
        }
    }

    fn meet_others(&mut self) {
        let body = &self.tuning().body;
        let me = self.state.capsule(self.rules);
        // Others are seen where they were, so this character is compared from where it was too.
        let before = crate::Capsule { feet: me.feet.offset(-self.tick.carried), ..me };
        let crowding = self.solver().crowding(&before);
        if body.others == Others::Block {
            let carried_on = crate::Capsule { feet: me.feet.offset(self.tick.owed), ..me };
            self.solver().be_blocked(carried_on);
        }
        if crowding != Vec3::ZERO && !self.state.is_frozen() {
            self.nudge(crowding.clamp_length(1.0) * (body.push_speed * self.dt()));
        }
    }

    /// Ends the tick off any base that is no longer held, and thrown by any launch pad underfoot.
    #[inline]
    pub(super) fn obey_surface(&mut self) {
        if self.tick.owed != Vec3::ZERO {
            let owed = std::mem::take(&mut self.tick.owed);
            self.nudge(if self.is_grounded() { self.level(owed) } else { owed });
        }
        if self.state.is_frozen() {
            return;
        }
        match self.state.ground().map(|ground| ground.surface.launch) {
            None if !self.tick.riding => self.let_go_of_base(),
            Some(launch) if launch != Vec3::ZERO => {
                // A pad that throws straight up leaves the run as it was; any other decides the whole arc.
                let aimed = self.level(launch).length_squared() > 1e-4;
                let kept = if aimed { Vec3::ZERO } else { self.level(self.state.velocity) };
                self.launch(launch + kept);
                self.events.push(Event::take_off("launch_pad"));
                self.restart_mode("launch_pad");
            }
            _ => {}
        }
    }
}
