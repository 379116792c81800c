//! Volumes: shapes that are felt and not collided with.

use super::Source;
use crate::hash::hash_of;
use crate::limits::{self, MAX_ACCELERATION, MAX_SHAPE_SIZE, MAX_SPEED};
use crate::{BodyKey, DVec3, Error, Name, Shape, Vec3};

/// What a shape does to the characters in it. [`Body::into_volume`](crate::Body::into_volume) makes a body one.
///
/// A character is in a volume while any part of its capsule is. Every volume raises
/// [`Event::Entered`](crate::Event::Entered) and [`Event::Left`](crate::Event::Left), so one that
/// sets nothing else is a trigger for the game. Vectors are in the world's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// The name in its events.
    pub name: Name,
    /// The character's gravity while it is inside. Where volumes overlap, the last one entered wins.
    pub gravity: Option<Gravity>,
    /// A steady acceleration while inside.
    pub force: Vec3,
    /// The velocity that it sets on entering.
    pub launch: Option<Vec3>,
    /// Where it puts the feet on entering. Arriving in another teleporter does not set that one off.
    pub teleport: Option<DVec3>,
    /// The direction that the player looks along after the teleport.
    pub facing: Option<Vec3>,
    /// Whether it can be swum in.
    pub water: bool,
    /// The velocity of the water.
    pub current: Vec3,
    /// Whether the walls in it can be climbed, as if they had [`Surface::ladder`](crate::Surface::ladder).
    pub ladder: bool,
    /// What it is, if its shape is a [path](Shape::path) to travel along. A line is never entered.
    pub line: Option<Line>,
    /// The door or lift that it [sets off](crate::Event::Triggered): on entering, and then once a second.
    pub triggers: Option<BodyKey>,
    /// The game's own.
    pub tag: u32,
}

/// The gravity within a [`Volume`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gravity {
    /// The same everywhere.
    Uniform(Vec3),
    /// Toward a point, as on a planet.
    Toward {
        /// The point, in the space of the volume's body, so that it moves with it.
        point: Vec3,
        /// The acceleration, in m/s². A negative one pushes away, as inside a hollow world.
        strength: f32,
    },
}

/// A path that a character can travel along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Line {
    /// It hangs from it.
    Zipline,
    /// It stands on it.
    Rail,
}

/// A volume as a world reported it.
#[derive(Clone, Debug)]
pub(crate) struct PlacedVolume {
    pub source: Source,
    pub volume: Volume,
    pub shape: Shape,
}

impl Volume {
    /// A volume that only raises events. Its name has 1 to [`Name::MAX_LEN`] bytes.
    pub fn new(name: &str) -> Result<Self, Error> {
        Ok(Self { name: Name::checked("volume", name)?, ..Self::default() })
    }

    /// Checks that it has a size, and that every number is finite and within the [limits].
    pub fn validate(&self, shape: &Shape) -> Result<(), Error> {
        self.fault(shape).map_err(|error| {
            Error::new(format!("volume \"{}\"", self.name), format!("has a {}", error.cause()))
        })
    }

    fn fault(&self, shape: &Shape) -> Result<(), Error> {
        Error::unless(shape.has_size(), "", "shape with no size")?;
        let is_path = shape.points().is_some();
        Error::unless(is_path || self.line.is_none(), "", "line, but its shape is not a path")?;
        self.check_numbers()
    }

    pub(crate) fn check_numbers(&self) -> Result<(), Error> {
        let (gravity, point) = match self.gravity {
            Some(Gravity::Uniform(gravity)) => (gravity, Vec3::ZERO),
            Some(Gravity::Toward { point, strength }) => (Vec3::Y * strength, point),
            None => (Vec3::ZERO, Vec3::ZERO),
        };
        for (key, vector, limit) in [
            ("gravity", gravity, MAX_ACCELERATION),
            ("point of gravity", point, MAX_SHAPE_SIZE),
            ("force", self.force, MAX_ACCELERATION),
            ("launch", self.launch.unwrap_or_default(), MAX_SPEED),
            ("current", self.current, MAX_SPEED),
            ("facing", self.facing.unwrap_or_default(), MAX_SHAPE_SIZE),
        ] {
            let cause = format_args!("{key} that is not finite, or is larger than {limit}");
            Error::unless(vector.length() <= limit, "", cause)?;
        }
        limits::check_position("", self.teleport.unwrap_or_default())
            .map_err(|error| Error::new("", format!("teleport that {}", error.cause())))
    }

    /// A hash of the fields that are set, so that a field added later changes no level's hash.
    pub(crate) fn fingerprint(&self) -> u64 {
        fn field<T: Default + PartialEq + serde::Serialize>(label: &str, value: T) -> u64 {
            if value == T::default() { 0 } else { hash_of(&(label, value)) }
        }
        let gravity = self.gravity.map(|gravity| match gravity {
            Gravity::Uniform(gravity) => (gravity.canonical(), None),
            Gravity::Toward { point, strength } => (point.canonical(), Some(strength + 0.0)),
        });
        field("name", self.name)
            ^ field("gravity", gravity)
            ^ field("force", self.force.canonical())
            ^ field("launch", self.launch.map(Vec3::canonical))
            ^ field("teleport", self.teleport.map(DVec3::canonical))
            ^ field("facing", self.facing.map(Vec3::canonical))
            ^ field("water", self.water)
            ^ field("current", self.current.canonical())
            ^ field("ladder", self.ladder)
            ^ field("line", self.line.map(|line| line as u8))
            ^ field("triggers", self.triggers)
            ^ field("tag", self.tag)
    }
}

impl PlacedVolume {
    /// Its gravity at a point, if it has any there.
    pub fn gravity_at(&self, place: DVec3) -> Option<Vec3> {
        match self.volume.gravity? {
            Gravity::Uniform(gravity) => Some(gravity),
            Gravity::Toward { point, strength } => {
                let centre = self.source.end.to_world(point.as_dvec3());
                Some(place.to(centre).try_normalize()? * strength)
            }
        }
    }
}
