//! The built-in harbour.
//!
//! The main line is a loop round the basin. It runs north along the quay and up a crane, crosses to
//! the ship and the mole, goes south to the lighthouse, and comes home by rope, roof and water.

mod basin;
mod crane;
mod fittings;
mod island;
mod lighthouse;
mod line;
mod paint;
mod quay;
mod ship;
mod shipyard;
mod town;

pub(super) use self::line::LINE;
use super::builder::Builder;
use crate::Level;

/// The height of the quays. The water's surface is at 0.
const QUAY: f64 = 2.0;
/// Deep enough to stop any dive.
const SEABED: f64 = -7.0;
/// Whatever stands in the water starts at this height, so that no two faces lie in one plane.
const FOOTING: f64 = SEABED - 0.5;
/// The X of the west quay's edge, and the Z of the south quay's.
const WEST_EDGE: f64 = 12.0;
const SOUTH_EDGE: f64 = 56.0;
/// The Z of the line from the crane along the ship, and of the line home from the lighthouse.
const BERTH: f64 = -110.0;
const HOMEWARD: f64 = 20.0;
/// The X of the line along the mole.
const MOLE: f64 = 150.0;

impl Level {
    /// The name that [`Level::load`] takes for the built-in [harbour](Self::harbour).
    pub const HARBOUR: &str = "harbour";

    /// The built-in harbour, for the `parkour` preset: water, ladders, ledges, lines, a door and
    /// every kind of volume, with [stations](Self::stations) and [checkpoints](Self::checkpoints).
    pub fn harbour() -> Self {
        let mut harbour = Builder::default();
        quay::build(&mut harbour);
        crane::build(&mut harbour);
        ship::build(&mut harbour);
        lighthouse::build(&mut harbour);
        shipyard::build(&mut harbour);
        basin::build(&mut harbour);
        island::build(&mut harbour);
        town::build(&mut harbour);
        harbour.finish()
    }
}
