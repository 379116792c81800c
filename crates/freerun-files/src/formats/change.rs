//! What a game does to its world during a run, as scenarios and replays hold it.

use freerun::{Body, BodyKey, Moment, Pose, World};
use serde::{Deserialize, Serialize};

/// One call to a [`World`]. Replays store it with postcard, so variants are only ever appended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub tick: u64,
    pub key: BodyKey,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Action {
    Trigger,
    Place(Pose),
    Remove,
    /// What [`Body::to_bytes`] gave.
    Insert(Vec<u8>),
}

impl Change {
    /// What the world refuses now, it also refused when the change was recorded.
    pub fn apply(&self, world: &mut World, tick_rate: u32) {
        let Self { tick, key, .. } = *self;
        match &self.action {
            Action::Trigger => _ = world.trigger(Moment::new(tick, tick_rate), key),
            Action::Place(pose) => _ = world.set_pose(tick, key, *pose),
            Action::Remove => _ = world.remove_at(tick, key),
            Action::Insert(bytes) => {
                _ = Body::from_bytes(bytes).and_then(|body| world.insert_at(tick, key, body));
            }
        }
    }
}
