//! The order of the plugin's systems, which each feature fits its own into.

use bevy::prelude::*;

/// The plugin's system sets. The first five run in order once a tick, the others once a frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FreerunSystems {
    /// Brings the [`CollisionWorld`](crate::CollisionWorld) up to date, and starts new characters.
    Prepare,
    /// Samples [`Controls`](crate::Controls) into [`CharacterInput`](crate::CharacterInput). Write input and raise effects here.
    Input,
    /// Runs [`step_characters`](crate::step_characters), and starts the doors that it triggered.
    Step,
    /// Sends [`CharacterEvent`](crate::CharacterEvent)s, notes appearances and pushes physics bodies. The tick's input and
    /// effects can still be read. Skip it while a rollback replays ticks.
    Report,
    /// Drops the effects that were used, and advances the [`FreerunClock`](crate::FreerunClock).
    Finish,
    /// Reads [`Bindings`](crate::Bindings), in `RunFixedMainLoop` before the frame's ticks.
    Devices,
    /// Interpolates, and writes cues and transforms, in `RunFixedMainLoop` after the frame's ticks.
    Present,
    /// Moves [`CameraRig`](crate::CameraRig)s, in `PostUpdate` before transforms propagate.
    Camera,
    /// Chooses the animations of rigged figures, in `PostUpdate` before Bevy plays them.
    Animation,
}

/// The parts of [`FreerunSystems::Prepare`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Prepare {
    History,
    Geometry,
    Characters,
}
