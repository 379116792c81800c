//! Named places in a level.

use std::cmp::Ordering;

use freerun::{DVec3, Game, Rules, State, Vec3};

/// Somewhere to stand: a spawn point, or a station of the course.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// Its name. From a file, this is the node's path.
    pub name: String,
    /// One line on what to try there. Empty for a spawn point.
    pub hint: String,
    /// Where the feet go.
    pub position: DVec3,
    /// The way to face, in degrees: 0 looks along -Z, and more turns left.
    pub yaw: f32,
}

impl Place {
    pub(crate) fn new(name: &str, position: DVec3, yaw: f32) -> Self {
        Self { name: name.to_owned(), hint: String::new(), position, yaw }
    }

    /// The level direction that [`yaw`](Self::yaw) looks along.
    pub fn facing(&self) -> Vec3 {
        Vec3::from_yaw(self.yaw)
    }

    /// A new character here, turned so that an input with a yaw of 0 looks the way the place faces.
    pub fn state<G: Game>(&self, rules: &Rules<G>) -> State<G> {
        State::new(self.position, rules).with_facing(self.facing())
    }

    /// Orders by name, with `spawn2` before `spawn10`, and then by position and facing.
    pub(super) fn by_name(&self, other: &Self) -> Ordering {
        let key = |place: &Self| {
            let stem = place.name.trim_end_matches(|c: char| c.is_ascii_digit());
            let number = place.name[stem.len()..].parse::<u64>().ok();
            (stem.to_owned(), number, place.position.to_array(), place.yaw)
        };
        // Positions and facings are finite.
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}

/// A gate of a timed run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// Its name.
    pub name: String,
    /// Its centre.
    pub position: DVec3,
    /// The way through it, in degrees, as for a [`Place`].
    pub yaw: f32,
    /// How near to the centre the feet must come, in metres.
    pub radius: f32,
}

impl Checkpoint {
    /// Whether a character with its feet here is passing the gate.
    pub fn contains(&self, feet: DVec3) -> bool {
        feet.distance(self.position) <= self.radius.into()
    }
}
