//! The `[start]` table.

use freerun::{DVec3, Game, Input, Loadout, Name, Rules, State, Vec3};

use super::{keys, loadout};
use crate::formats::document::{Field, Table, literal, suggest};
use crate::{Error, Level, Place, Result};

/// The latest tick to start at: beyond it, an `f64` no longer holds every whole number.
const LATEST_TICK: u64 = 1 << 53;

#[derive(Clone, Debug)]
pub(super) enum Start<G: Game> {
    /// A new character, as people write one.
    Fresh(Fresh),
    /// Any other state, such as one from the middle of a run.
    Whole(Box<State<G>>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Fresh {
    /// With neither this nor a place, the level's first spawn point.
    position: Option<DVec3>,
    /// The place's name, and an error that points at its line, in case the level has no such place.
    place: Option<(String, Error)>,
    velocity: Vec3,
    facing: Option<Vec3>,
    tick: u64,
    loadout: Loadout,
    /// One that the rules have, or empty.
    profile: Name,
}

impl<G: Game> Start<G> {
    /// The plainest start that gives exactly this state.
    pub(super) fn of(state: &State<G>, rules: &Rules<G>) -> Self {
        let fresh = |facing| Fresh {
            position: Some(state.position()),
            place: None,
            velocity: state.velocity(),
            facing,
            tick: state.tick(),
            loadout: state.loadout(),
            profile: state.profile(),
        };
        let look = state.look(&Input::default());
        let yaw = libm::atan2f(-look.x, -look.z).to_degrees().round();
        let rounded = Vec3::from(look.to_array().map(|part| part.round() + 0.0));
        let mut candidates =
            [None, Some(rounded), Some(Vec3::from_yaw(yaw))].into_iter().map(fresh);
        match candidates
            .find(|fresh| fresh.finish(State::new(state.position(), rules), rules) == *state)
        {
            Some(fresh) => Self::Fresh(fresh),
            None => Self::Whole(Box::new(state.clone())),
        }
    }

    pub(super) fn read(root: &Table, rules: &Rules<G>) -> Result<Self> {
        let loadout = root.read("loadout", loadout::read)?;
        let mut fresh = Fresh { loadout: loadout.unwrap_or_default(), ..Fresh::default() };
        let Some(table) = root.read("start", |field| field.table()?.declared(&[keys::START]))?
        else {
            return Ok(Self::Fresh(fresh));
        };
        if let Some(field) = table.get("state") {
            if table.fields().len() > 1 || loadout.is_some() {
                return Err(field
                    .error("is the whole start, so it goes without `loadout` and the other keys"));
            }
            return whole(field).map(|state| Self::Whole(Box::new(state)));
        }
        fresh.position = table.read("position", Field::position)?;
        fresh.place = table.read("place", |field| match fresh.position {
            Some(_) => Err(field.error("and start.position cannot both be given")),
            None => Ok((field.text()?.to_owned(), field.locate(""))),
        })?;
        fresh.velocity = table.read("velocity", Field::vector)?.unwrap_or_default();
        fresh.facing = table.read("facing", Field::vector)?;
        fresh.tick = table.read("tick", |field| field.whole(0..=LATEST_TICK))?.unwrap_or(0);
        if let Some(field) = table.get("profile") {
            let trial = State::new(DVec3::ZERO, rules).with_profile(field.text()?, rules);
            fresh.profile = trial.map_err(|error| field.error(error.cause()))?.profile();
        }
        let trial = fresh.finish(State::new(fresh.position.unwrap_or_default(), rules), rules);
        trial.validate().map_err(|error| {
            table.get(error.subject()).unwrap_or(table.whole()).error(error.cause())
        })?;
        Ok(Self::Fresh(fresh))
    }

    pub(super) fn state(&self, level: &Level, rules: &Rules<G>) -> Result<State<G>> {
        let fresh = match self {
            Self::Fresh(fresh) => fresh,
            Self::Whole(state) => return Ok(State::clone(state)),
        };
        let placed = match (fresh.position, &fresh.place) {
            (Some(position), _) => State::new(position, rules),
            (None, Some((name, at))) => {
                find_place(level, name).map_err(|cause| at.because(cause))?.state(rules)
            }
            (None, None) => level.spawn().state(rules),
        };
        Ok(fresh.finish(placed, rules))
    }

    pub(super) fn tick(&self) -> u64 {
        match self {
            Self::Fresh(fresh) => fresh.tick,
            Self::Whole(state) => state.tick(),
        }
    }

    /// The `loadout` key, if one is needed.
    pub(super) fn top_toml(&self) -> String {
        match self {
            Self::Fresh(fresh) if fresh.loadout != Loadout::ALL => {
                literal::line("loadout", loadout::toml(fresh.loadout))
            }
            _ => String::new(),
        }
    }

    /// The keys of `[start]`.
    pub(super) fn toml(&self) -> String {
        let fresh = match self {
            Self::Fresh(fresh) => fresh,
            Self::Whole(state) => {
                return literal::line(
                    "state",
                    literal::text(&serde_json::to_string(state).unwrap_or_default()),
                );
            }
        };
        let keys = [
            ("position", fresh.position.map(|position| literal::numbers(position.to_array()))),
            ("place", fresh.place.as_ref().map(|(name, _)| literal::text(name))),
            (
                "velocity",
                (fresh.velocity != Vec3::ZERO).then(|| literal::numbers(fresh.velocity.to_array())),
            ),
            ("facing", fresh.facing.map(|facing| literal::numbers(facing.to_array()))),
            ("profile", (fresh.profile != "").then(|| literal::text(fresh.profile.as_str()))),
            ("tick", (fresh.tick > 0).then(|| fresh.tick.to_string())),
        ];
        keys.into_iter().filter_map(|(key, value)| Some(literal::line(key, value?))).collect()
    }
}

impl Fresh {
    /// Gives a character that has its place all the rest.
    fn finish<G: Game>(&self, placed: State<G>, rules: &Rules<G>) -> State<G> {
        let placed = placed.clone().with_profile(self.profile.as_str(), rules).unwrap_or(placed);
        let state =
            placed.with_tick(self.tick).with_velocity(self.velocity).with_loadout(self.loadout);
        match self.facing {
            Some(facing) => state.with_facing(facing),
            None => state,
        }
    }
}

fn whole<G: Game>(field: &Field) -> Result<State<G>> {
    let unreadable = |cause| {
        field.error(format_args!("is not a state of this game and simulation revision: {cause}"))
    };
    let state: State<G> = serde_json::from_str(field.text()?).map_err(unreadable)?;
    state.validate().map_err(|error| field.error(format_args!("is unfit: its {error}")))?;
    Ok(state)
}

fn find_place<'l>(level: &'l Level, name: &str) -> Result<&'l Place, String> {
    let places = || level.spawns().iter().chain(level.stations());
    places().find(|place| place.name == name).ok_or_else(|| {
        let names: Vec<&str> = places().map(|place| place.name.as_str()).collect();
        format!("the level has no place `{name}`; {}", suggest(name, &names))
    })
}
