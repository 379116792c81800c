//! What the world does to a character: platforms, conveyors, launch pads and other characters.

use super::Character;
use crate::collision::{Carried, Fit};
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

    /// The velocity of a nearby body where the character is, relative to whatever the character rides.
    pub fn velocity_of(&self, body: BodyKey) -> Vec3 {
        self.motion_of(body).unwrap_or(Vec3::ZERO) - self.state.base_velocity()
    }

    fn motion_of(&self, body: BodyKey) -> Option<Vec3> {
        let velocity = self.space.mover(body)?.displacement_at(self.state.position()) / self.dt();
        velocity.is_finite().then(|| velocity.clamp_length(crate::limits::MAX_SPEED))
    }

    /// Changes base, keeping the velocity in the world. Returns what that added to the relative velocity.
    #[inline]
    pub(super) fn mount(&mut self, body: BodyKey, conveyor: Vec3) -> Vec3 {
        let nothing_moves =
            self.state.base.is_none() && conveyor == Vec3::ZERO && !self.solver().has_movers();
        if nothing_moves || self.state.base() == Some(body) {
            return Vec3::ZERO;
        }
        let motion = self.motion_of(body);
        let carries = motion.is_some() || conveyor != Vec3::ZERO;
        let base = carries.then(|| Base {
            body,
            velocity: (motion.unwrap_or(Vec3::ZERO) + conveyor).canonical(),
        });
        let before = self.state.base_velocity();
        self.state.base = base;
        let shift = before - self.state.base_velocity();
        self.state.velocity += shift;
        shift
    }

    #[inline]
    pub(super) fn let_go_of_base(&mut self) {
        if let Some(base) = self.state.base.take() {
            self.state.velocity += base.velocity;
            self.tick.head_start += std::mem::take(&mut self.tick.carried);
        }
    }

    /// Brings the character up to date with a world that has moved on by a tick.
    #[inline]
    pub(crate) fn follow_world(&mut self) {
        self.solver().look_around();
        if self.state.placement.fit == Fit::Unknown {
            self.settle();
        }
        if self.state.base.is_some()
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
            self.mount(ground.id.body, ground.surface.conveyor);
            self.state.velocity = self.along_ground(velocity);
        }
    }

    fn be_carried(&mut self) {
        let start = self.state.position();
        let platform = self.state.base.and_then(|base| self.space.mover(base.body));
        let Carried { lifted, crushed_by } = self.solver().carry(platform);
        self.events.extend(crushed_by.map(|body| Event::Crushed { body }));

        let conveyor = self.state.ground().map_or(Vec3::ZERO, |ground| ground.surface.conveyor);
        if conveyor != Vec3::ZERO {
            self.nudge(self.level(conveyor) * self.dt());
        }
        if let Some(Base { body, .. }) = self.state.base {
            self.tick.carried = start.to(self.state.position());
            let velocity = self.motion_of(body).unwrap_or(Vec3::ZERO) + conveyor;
            self.state.base = Some(Base { body, velocity: velocity.canonical() });
            if platform.is_none() && conveyor == Vec3::ZERO {
                self.state.base = None;
            }
        }
        let turn = platform.map_or(Quat::IDENTITY, |platform| platform.turn().twist(self.up()));
        if turn != Quat::IDENTITY {
            self.state.turn_frame(turn);
            self.state.velocity = turn * self.state.velocity;
            self.aim();
        }
        if lifted && !self.is_grounded() && self.state.base.is_none() {
            let (incoming, reach) = (self.state.velocity, self.rules.dimensions.longest_substep);
            self.solver().find_ground(reach, incoming);
            self.touch_down(incoming, false);
        }
    }

    fn meet_others(&mut self) {
        let body = &self.tuning().body;
        let me = self.state.capsule(self.rules);
        // Others are seen where they were, so this character is compared from where it was too.
        let before = crate::Capsule { feet: me.feet.offset(-self.tick.carried), ..me };
        let crowding = self.solver().crowding(&before);
        if body.others == Others::Block {
            self.solver().be_blocked(me);
        }
        if crowding != Vec3::ZERO && !self.state.is_frozen() {
            self.nudge(crowding.clamp_length(1.0) * (body.push_speed * self.dt()));
        }
    }

    /// Ends the tick off any base that is no longer held, and thrown by any launch pad underfoot.
    #[inline]
    pub(super) fn obey_surface(&mut self) {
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
