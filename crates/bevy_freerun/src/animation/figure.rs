//! What a game says about its figure: the file, and the animation for each mode.

use std::f32::consts::PI;

use bevy::prelude::*;
use freerun::Error;

/// Gives a character a figure from a glTF file, with an animation for each mode that is named.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_freerun::prelude::*;
/// # fn setup(mut commands: Commands, assets: Res<AssetServer>) {
/// let figure = AnimatedFigure::new(assets.load("hero.glb"))
///     .with_mode("walk", "Idle")
///     .with_gait("walk", "Run", 6.0)
///     .with_mode("air", "Fall");
/// commands.spawn((Player, figure));
/// # }
/// ```
///
/// A mode that is not named shows `walk` on the ground and `air` off it. `crouch` may be named too,
/// for a walk with the capsule low. While the character follows a root-motion clip, the file's
/// animation of the same name plays in step with it.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct AnimatedFigure {
    /// Where the file's scene stands, from the character's feet. At first it is half a turn, since
    /// a glTF figure faces +Z and a character -Z.
    pub transform: Transform,
    /// Whether to draw it. Turn it off for a first-person camera.
    pub visible: bool,
    pub(super) file: Handle<Gltf>,
    pub(super) uses: Vec<Use>,
}

/// An animation, and what it is shown for.
#[derive(Clone, Debug)]
pub(super) struct Use {
    /// The name of a mode or of a clip.
    pub mode: freerun::Name,
    pub animation: String,
    /// The speed at which its feet do not slip, or 0 if it is shown at rest.
    pub speed: f32,
}

impl AnimatedFigure {
    /// The file's scene, with no animation named yet.
    pub fn new(file: Handle<Gltf>) -> Self {
        let transform = Transform::from_rotation(Quat::from_rotation_y(PI));
        Self { transform, visible: true, file, uses: Vec::new() }
    }

    /// Loops an animation during a mode, or plays it in step with the clip of that name.
    #[must_use]
    pub fn with_mode(self, mode: &str, animation: &str) -> Self {
        self.with_gait(mode, animation, 0.0)
    }

    /// Adds an animation that shows movement at `speed` in a mode.
    ///
    /// The two that are nearest to the character's speed are blended, with their steps kept
    /// together and their pace matched to it. The one from [`Self::with_mode`] counts as speed 0.
    #[must_use]
    pub fn with_gait(mut self, mode: &str, animation: &str, speed: f32) -> Self {
        let (mode, speed) = (freerun::Name::from(mode), speed.max(0.0));
        self.uses.retain(|other| (other.mode, other.speed) != (mode, speed));
        let place = self.uses.partition_point(|other| other.speed < speed);
        self.uses.insert(place, Use { mode, animation: animation.into(), speed });
        self
    }

    /// Says which animation the file lacks, if any. The plugin logs this, and shows the others.
    pub fn check(&self, file: &Gltf) -> Result<(), Error> {
        let has = |used: &&Use| file.named_animations.contains_key(used.animation.as_str());
        let Some(lacking) = self.uses.iter().find(|used| !has(used)) else { return Ok(()) };
        let mut names: Vec<&str> = file.named_animations.keys().map(|name| &**name).collect();
        names.sort_unstable();
        let subject = format!("animation `{}` for `{}`", lacking.animation, lacking.mode);
        Err(Error::new(subject, format!("is not in the figure's file, which has {names:?}")))
    }
}
