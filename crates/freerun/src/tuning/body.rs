//! The capsule that every mode moves.

use super::{choice, table};
use crate::Error;

choice! {
    /// What other characters are to this one.
    Others {
        /// It passes through them.
        Ignore = "ignore",
        /// They are solid.
        Block = "block",
        /// They may overlap, and ease apart.
        Push = "push",
    }
}

table! {
    /// The `body` table: an upright capsule, and what it can walk on.
    BodyTuning in "body" {
        /// The capsule's radius. A thin one takes more substeps at speed.
        radius: f32 = 0.35, "m", 0.05..=10.0;
        /// The standing height, at least twice the radius.
        height: f32 = 1.8, "m", 0.1..=50.0;
        /// The height while crouching or sliding, kept between twice the radius and the standing height.
        crouch_height: f32 = 1.0, "m", 0.1..=50.0;
        /// The tallest step that is walked up or down without leaving the ground.
        step_height: f32 = 0.4, "m", 0.0..=10.0;
        /// The steepest ground that can be stood on.
        max_slope: f32 = 45.0, "°", 0.0..=89.0;
        /// How far below the top of the capsule the eyes are.
        eye_depth: f32 = 0.15, "m", 0.0..=10.0;
        /// Whether the eyes ease over stairs and crouches in the simulation, so that shots start at the camera.
        smooth_eyes: bool = false;
        /// Whether other characters are ignored, solid or softly pushed.
        others: Others = Others::Ignore;
        /// How fast characters that fully overlap ease apart.
        push_speed: f32 = 4.0, "m/s", 0.0..=50.0;
    }
}

impl BodyTuning {
    /// The height of the eyes above the feet, for a capsule this tall.
    pub fn eye_height(&self, height: f32) -> f32 {
        crate::math::scalar::max(height - self.eye_depth, height * 0.5)
    }

    /// The height of the crouching capsule.
    pub(crate) fn crouched(&self) -> f32 {
        crate::math::scalar::clamp(self.crouch_height, 2.0 * self.radius, self.height)
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let Self { height, step_height, .. } = *self;
        let width = 2.0 * self.radius;
        let too_short = format_args!("must be at least twice body.radius, which makes {width}");
        Error::unless(height >= width, "body.height", too_short)?;
        let too_tall = format_args!("must not exceed body.height, which is {height}");
        Error::unless(step_height <= height, "body.step_height", too_tall)
    }
}
