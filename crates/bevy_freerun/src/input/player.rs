//! The character that the devices move.

use bevy::prelude::*;

use crate::{Bindings, Character};

/// The character of the person at this machine: a [`Character`] with the default [`Bindings`].
///
/// A [`CameraRig`](crate::CameraRig) follows it unless told otherwise.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Character, Bindings)]
pub struct Player;
