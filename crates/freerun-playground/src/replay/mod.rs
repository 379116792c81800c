//! Recording the player, and watching recordings.

mod recording;
mod theatre;

use bevy::prelude::*;

pub use self::recording::{RecordTo, Recording};
pub use self::theatre::{Reel, Theatre};

/// The number of the only player in a recording made here.
pub const HERO: u64 = 0;

pub fn plugin(app: &mut App) {
    app.add_plugins((recording::plugin, theatre::plugin));
}
