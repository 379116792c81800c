//! Recording the player, and watching recordings.

mod hero;
mod recording;
mod theatre;

use bevy::prelude::*;

pub use self::hero::{HERO, Step, join_hero};
pub use self::recording::{RecordTo, Recording};
pub use self::theatre::{Reel, Theatre};

pub fn plugin(app: &mut App) {
    app.add_plugins((recording::plugin, theatre::plugin));
}
