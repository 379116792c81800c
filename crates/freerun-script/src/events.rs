//! Events as one flat record, for languages without Rust's enums.

use crate::Scripted;
use freerun::{BodyKey, Event, Name, Vec3};
use serde::{Deserialize, Serialize};

/// An event that a script's move [emitted](crate::ScriptedCharacter::emit).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signal {
    /// What happened.
    pub name: Name,
    /// A number that goes with it.
    pub value: f64,
}

/// Any [`Event`]. The fields that its kind does not have are empty or zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Its [kind](Event::kind), which is `game` for a script's own.
    pub kind: &'static str,
    /// The move, the volume or the script's event.
    pub name: Name,
    /// Why a move started, ended, was refused or took off.
    pub reason: Name,
    /// The speed of a landing or an impact, or the value of a script's event.
    pub value: f64,
    /// The direction out of what was hit.
    pub normal: Vec3,
    /// Whether what was hit can be stood on.
    pub walkable: bool,
    /// The volume, the door or what crushes.
    pub body: Option<BodyKey>,
}

impl Report {
    /// The record of an event.
    pub fn of(event: &Event<Scripted>) -> Self {
        let plain = Self { kind: event.kind(), ..Self::default() };
        match *event {
            Event::Started { name, reason, .. }
            | Event::Ended { name, reason, .. }
            | Event::Refused { name, reason, .. } => Self { name, reason, ..plain },
            Event::TakeOff { reason, .. } => Self { reason, ..plain },
            Event::Landed { speed, .. } => Self { value: speed.into(), ..plain },
            Event::Impact { walkable, speed, normal, .. } => {
                Self { value: speed.into(), normal, walkable, ..plain }
            }
            Event::Crushed { body, .. } | Event::Triggered { body, .. } => {
                Self { body: Some(body), ..plain }
            }
            Event::Entered { name, body, .. } | Event::Left { name, body, .. } => {
                Self { name, body: Some(body), ..plain }
            }
            Event::Game(Signal { name, value }) => Self { name, value, ..plain },
            _ => plain,
        }
    }
}
