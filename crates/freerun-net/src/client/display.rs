//! What a frame shows: the player's own character a little ahead, and everything else a little behind.

use super::Client;
use super::session::Session;
use crate::replication::track::pose_between;
use crate::{PlayerId, Sight};
use freerun::{Appearance, BodyKey, Game, Geometry, Pose, Vec3};

impl<G: Game> Client<G> {
    /// The player's character for this frame: between ticks, and with corrections smoothed over.
    pub fn appearance(&self) -> Option<Appearance<G>> {
        let session = self.session.as_ref()?;
        let predictor = session.prediction.as_ref()?;
        let share = self.time() + 1.0 - predictor.state().tick() as f64;
        let mut seen = predictor.appearance(share as f32, session.rules());
        (seen.yaw, seen.pitch) = self.look.unwrap_or((seen.yaw, seen.pitch));
        Some(seen)
    }

    /// The other players for this frame. Riders are placed on their platforms as those are drawn.
    pub fn others(
        &self,
        geometry: &dyn Geometry,
    ) -> impl Iterator<Item = (PlayerId, Appearance<G>)> {
        self.session.iter().flat_map(move |session| {
            session.others.appearances(session.rules(), move |body| self.platform(body, geometry))
        })
    }

    /// The player's character as the server had it, if the [config](crate::ClientConfig::with_ghost) asked for that.
    pub fn ghost(&self, geometry: &dyn Geometry) -> Option<Appearance<G>> {
        let session = self.session.as_ref()?;
        session.others.ghost(session.rules(), |body| self.platform(body, geometry))
    }

    /// Where to draw the bodies that [the server moves](crate::Server::move_body).
    ///
    /// They are interpolated like the other players, except that one which the player rides goes with the player.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyKey, Pose)> {
        let keys = self.session.iter().flat_map(|session| session.world.bodies.keys());
        keys.filter_map(|&key| Some((key, self.moved_body(key)?)))
    }

    /// The tick, with its fraction, at which this frame shows the player's character, or without one, the
    /// other players. Draw platforms at it.
    pub fn time(&self) -> f64 {
        self.sight().own
    }

    /// What this frame shows, for the server to judge a shot by.
    pub fn sight(&self) -> Sight {
        let sight = |session: &Session<G>| {
            let others = session.others.playout.time().max(0.0);
            let own = session.state().zip(session.lead.clock(self.now.as_secs_f64()));
            let own = own.map_or(others, |(state, clock)| {
                let tick = state.tick() as f64;
                (clock.clamp(tick, tick + 1.0) - 1.0).max(0.0)
            });
            Sight { others, own }
        };
        self.session.as_ref().map(sight).unwrap_or_default()
    }

    fn moved_body(&self, key: BodyKey) -> Option<Pose> {
        let session = self.session.as_ref()?;
        let (body, Sight { others, own }) = (session.world.bodies.get(&key)?, self.sight());
        let shift = session.prediction.as_ref().map_or(Vec3::ZERO, |predictor| predictor.shift());
        body.drawn([others, own], shift, session.rules())
    }

    fn platform(&self, key: BodyKey, geometry: &dyn Geometry) -> Option<Pose> {
        self.moved_body(key).or_else(|| pose_between(key, self.time(), self.rules()?, geometry))
    }
}
