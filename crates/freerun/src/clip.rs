//! Root motion: the path that an animation takes, as curves.

use crate::limits::{MAX_CLIP_DURATION, MAX_SHAPE_SIZE};
use crate::{Curve, Error, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How an animation, such as a roll, moves a character: metres against seconds, from where it began.
///
/// Clips live in [`Tuning::clips`](crate::Tuning::clips), and [`Effect::clip`](crate::Effect::clip)
/// plays one. Directions are those of the character's facing when it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// Right, up, forward and turn. Every profile's tuning shares them.
    curves: Arc<[Curve; 4]>,
}

impl Clip {
    /// A clip that lasts until the last key of its longest curve.
    pub fn new(right: Curve, up: Curve, forward: Curve) -> Result<Self, Error> {
        let clip = Self { curves: Arc::new([right, up, forward, Curve::new([[0.0, 0.0]])?]) };
        clip.validate("clip").map(|()| clip)
    }

    /// The same clip, also turning the body by degrees to the left against seconds.
    #[must_use]
    pub fn with_turn(mut self, turn: Curve) -> Self {
        Arc::make_mut(&mut self.curves)[3] = turn;
        self
    }

    /// Its curves: right, up, forward and turn.
    pub fn curves(&self) -> [&Curve; 4] {
        self.curves.each_ref()
    }

    /// How long it lasts, in seconds.
    pub fn duration(&self) -> f32 {
        self.curves.iter().map(Curve::end).fold(0.0, crate::math::scalar::max)
    }

    /// Right, up and forward at a time.
    pub(crate) fn offset(&self, time: f32) -> Vec3 {
        [0, 1, 2].map(|axis| self.curves[axis].value(time)).into()
    }

    /// Degrees turned to the left by a time.
    pub(crate) fn turn(&self, time: f32) -> f32 {
        self.curves[3].value(time) - self.curves[3].value(0.0)
    }

    /// Whether it ever rises or sinks. If not, gravity and the ground decide the height.
    pub(crate) fn has_height(&self) -> bool {
        /// Less than this, in metres, is an exporter's rounding.
        const FLAT: f32 = 0.01;
        let keys = self.curves[1].keys();
        keys.iter().any(|key| (key.y - keys[0].y).abs() > FLAT)
    }

    pub(crate) fn validate(&self, subject: &str) -> Result<(), Error> {
        let duration = self.duration();
        let cause = format_args!(
            "must end after time 0 and within {MAX_CLIP_DURATION} s, not at {duration}"
        );
        Error::unless(duration > 0.0 && duration <= MAX_CLIP_DURATION, subject, cause)?;
        let mut keys = self.curves.iter().flat_map(Curve::keys);
        let cause = format_args!("must have no value larger than {MAX_SHAPE_SIZE}");
        Error::unless(keys.all(|key| key.y.abs() <= MAX_SHAPE_SIZE), subject, cause)
    }
}
