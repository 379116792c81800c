//! The harbour's main line, as the pilot's legs.

use freerun::Button::{Grapple, Jump, Sprint};

use super::shipyard::BEAM;
use super::{BERTH, HOMEWARD, MOLE};
use crate::built_in::leg::{Heading, Leg, leg};

const QUAY: Heading = |at| [0.0, at.z - 6.0];
const LEDGE: Heading = |at| [2.8, at.z - 4.0];
const ALONG_LEDGE: Heading = |at| [at.x + 1.0, at.z];
const LADDER: Heading = |at| [7.5, at.z - 3.0];
const BOOM: Heading = |at| [at.x + 2.0, BERTH];
const SHIP: Heading = |at| [at.x + 6.0, BERTH];
const SOUTH: Heading = |at| [MOLE, at.z + 8.0];
const WEST: Heading = |at| [at.x - 10.0, HOMEWARD];
const INTO_ROOF: Heading = |at| [at.x - 3.0, at.z + 1.0];
const HOME: Heading = |at| [at.x - 8.0, 0.0];
const TERRACE: [f64; 3] = [7.5, 11.0, -100.0];
const HOOK: [f64; 3] = [BEAM[0], BEAM[1] + 0.5, BEAM[2]];

#[rustfmt::skip]
pub(crate) const LINE: &[Leg] = &[
    leg("walk off the square", QUAY, &[], |at| at.z < -3.0),
    leg("vault the crates", QUAY, &[Sprint], |at| at.z < -42.0),
    leg("run through the warehouse", QUAY, &[Sprint], |at| at.z < -77.8),
    leg("run up the containers", QUAY, &[Sprint, Jump], |at| at.y > 7.0 && at.mode == "walk").pitched(20.0),
    leg("hang from the ledge", LEDGE, &[Sprint], |at| at.z < -89.5),
    leg("hang from the ledge", LEDGE, &[Jump], |at| !at.grounded).pitched(20.0),
    leg("hang from the ledge", LEDGE, &[], |at| at.mode == "ledge").pitched(20.0),
    leg("shimmy along it", ALONG_LEDGE, &[], |at| at.x > 5.2).looking_at(TERRACE),
    leg("climb up", LADDER, &[Jump], |at| at.grounded),
    leg("climb the crane's ladder", LADDER, &[Sprint], |at| at.mode == "ladder"),
    leg("climb the crane's ladder", LADDER, &[], |at| at.y > 20.0).pitched(30.0),
    leg("climb the crane's ladder", LADDER, &[Sprint], |at| at.z < BERTH + 1.5),
    leg("run along the boom", BOOM, &[Sprint], |at| at.x > 14.0),
    leg("ride the zipline", SHIP, &[Sprint], |at| at.x > 70.0 && at.grounded).pitched(-12.0),
    leg("rise on the updraught", SHIP, &[Sprint], |at| at.y > 17.0 && at.grounded),
    leg("ride the rail", SHIP, &[Sprint], |at| at.x > 132.0).pitched(-10.0),
    leg("ride the rail", SOUTH, &[Sprint], |at| at.grounded).pitched(-10.0),
    leg("take the launch to the beacon", SOUTH, &[Sprint], |at| at.y > 11.0 && at.grounded),
    leg("jump in weak gravity", SOUTH, &[Sprint], |at| at.z > -21.0),
    leg("jump in weak gravity", SOUTH, &[Sprint, Jump], |at| at.z > -10.0 && at.grounded),
    leg("teleport up the lighthouse", SOUTH, &[Sprint], |at| at.y > 30.0),
    leg("hook the beam", WEST, &[], |at| at.x < 139.0).looking_at(HOOK),
    leg("hook the beam", WEST, &[Grapple], |at| at.mode == "grapple").looking_at(HOOK),
    leg("swing round the peg", WEST, &[Sprint, Grapple], |at| at.x < BEAM[0] - 2.0 && at.velocity.y > 6.0),
    leg("surf the roof", WEST, &[], |at| at.x < 100.0),
    leg("surf the roof", INTO_ROOF, &[], |at| at.mode == "swim").pitched(-15.0),
    leg("swim with the current", HOME, &[Jump], |at| at.y > -1.6 && at.velocity.y > 0.0),
    leg("swim with the current", HOME, &[], |at| at.grounded),
    leg("sprint to the finish", HOME, &[Sprint], |at| at.x < 6.0),
];
