//! The course's main line, as the pilot's legs.

use freerun::Button::{Blink, Crouch, Glide, Grapple, Jump, Reel, Sprint, Stim};

use super::canyon;
use crate::built_in::leg::{Heading, Leg, leg};
use crate::built_in::solid::around;

const LANE: Heading = |at| [0.0, at.z - 6.0];
const BESIDE_WALL: Heading = |at| [3.1, at.z - 3.0];
const INTO_WALL: Heading = |at| [at.x + 1.0, at.z - 2.5];
const SLIDE: Heading = |at| [at.x + 20.0, -183.2];
const INTO_HIGH_WALL: Heading = |at| [at.x + 2.5, at.z - 1.0];
const EAST: Heading = |at| [at.x + 20.0, -180.0];
const FINISH: Heading = |_| [40.0, -25.0];
/// A point ahead on the canyon's middle line.
const CANYON: Heading = |at| {
    let [x, z] = canyon::CENTRE;
    let degrees = libm::atan2(at.x - x, z - at.z).to_degrees();
    let ahead = around(canyon::CENTRE, canyon::RADIUS, degrees + 22.0, 0.0);
    [ahead.x, ahead.z]
};
const BEAM: [f64; 3] = [120.5, 111.0, -180.0];

#[rustfmt::skip]
pub(crate) const LINE: &[Leg] = &[
    leg("walk off the plaza", LANE, &[], |at| at.z < -6.0),
    leg("sprint up the stairs", LANE, &[Sprint], |at| at.z < -29.0),
    leg("jump the gap", LANE, &[Sprint, Jump], |at| at.z < -33.0 && at.grounded),
    leg("climb the ledges", LANE, &[Sprint], |at| at.z < -39.0),
    leg("climb the ledges", LANE, &[Sprint, Jump], |at| at.y > 4.0 && at.mode == "walk"),
    leg("climb the ledges", LANE, &[Sprint], |at| at.z < -45.0),
    leg("climb the ledges", LANE, &[Sprint, Jump], |at| at.y > 6.5 && at.mode == "walk"),
    leg("slide under the roof", LANE, &[Sprint], |at| at.z < -58.5),
    leg("slide under the roof", LANE, &[Sprint, Crouch], |at| at.z < -63.5),
    leg("take a stim", BESIDE_WALL, &[Sprint, Stim], |at| at.z < -77.0),
    leg("run the wall", INTO_WALL, &[Sprint, Jump], |at| at.mode == "wall_run"),
    leg("run the wall", INTO_WALL, &[Sprint], |at| at.z < -87.5),
    leg("jump off the wall", LANE, &[Sprint, Jump], |at| at.grounded),
    leg("blink across the gap", LANE, &[Sprint], |at| at.z < -105.0),
    leg("blink across the gap", LANE, &[Sprint, Jump], |at| at.z < -108.5),
    leg("blink across the gap", LANE, &[Sprint, Blink], |at| at.grounded),
    leg("take the conveyor to the launch pad", LANE, &[], |at| at.y > 12.0),
    leg("rise to the tower", LANE, &[], |at| at.y > 95.0).pitched(35.0),
    leg("rise to the tower", LANE, &[], |at| at.grounded).pitched(-20.0),
    leg("slide down from the tower", SLIDE, &[Sprint], |at| at.x > 12.0).pitched(-10.0),
    leg("slide down from the tower", SLIDE, &[Sprint, Crouch], |at| at.x > 77.0).pitched(-12.0),
    leg("slide jump to the wall", INTO_HIGH_WALL, &[Sprint, Jump], |at| at.mode == "wall_run"),
    leg("run the high wall", INTO_HIGH_WALL, &[Sprint], |at| at.x > 97.0).looking_at(BEAM),
    leg("jump off the wall", EAST, &[Sprint, Jump], |at| at.velocity.y > 3.0).looking_at(BEAM),
    leg("hook the beam", EAST, &[Grapple], |at| at.mode == "grapple").looking_at(BEAM),
    leg("swing and reel in", EAST, &[Grapple], |at| at.x > 116.0),
    leg("swing and reel in", EAST, &[Grapple, Reel], |at| at.x > 128.0),
    leg("let go", EAST, &[], |at| at.velocity.y < 1.0),
    leg("fly the canyon", CANYON, &[Glide], |at| at.x > 175.0),
    leg("dive under the arch", CANYON, &[Glide], |at| at.z > -115.0).pitched(-20.0),
    leg("flare", CANYON, &[Glide], |at| at.z > -85.0).pitched(8.0),
    leg("fly home", CANYON, &[Glide], |at| at.z > -60.0 && at.x < 160.0),
    leg("land in a slide", FINISH, &[Glide, Crouch], |at| at.grounded),
    leg("land in a slide", FINISH, &[Crouch], |at| at.mode == "walk"),
    leg("sprint to the finish", FINISH, &[Sprint], |at| at.x < 58.0),
];
