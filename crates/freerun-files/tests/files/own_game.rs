//! A game with data of every kind, for the formats to carry.

use freerun::{Curve, Error, Game};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jetpack;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JetpackTuning {
    pub thrust: f32,
    pub refill_after: Option<f32>,
    pub burn: Curve,
    pub tank: Tank,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tank {
    Small { litres: u32 },
    Twin { left: u32, right: u32 },
}

impl Default for JetpackTuning {
    fn default() -> Self {
        let burn = Curve::new([[0.0, 1.0], [2.0, 3.0]]).unwrap();
        Self { thrust: 30.1, refill_after: None, burn, tank: Tank::Small { litres: 5 } }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JetpackInput {
    pub firing: bool,
    pub throttle: u8,
}

impl Game for Jetpack {
    type State = f32;
    type Input = JetpackInput;
    type Tuning = JetpackTuning;
    type Event = ();
    type Visible = f32;

    fn visible(fuel: &f32) -> f32 {
        *fuel
    }

    fn validate(tuning: &JetpackTuning) -> Result<(), Error> {
        if tuning.thrust > 0.0 { Ok(()) } else { Err(Error::new("game.thrust", "must be above 0")) }
    }
}
