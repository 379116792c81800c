//! What both ends share: the weapons, the classes and the maps.

use freerun::*;
use freerun_net::{PlayerId, ServerConfig};
use serde::{Deserialize, Serialize};

pub const SCOUT: PlayerId = PlayerId(1);
pub const SOLDIER: PlayerId = PlayerId(2);
pub const HEAVY: PlayerId = PlayerId(3);
const ROCKET_SPEED: f32 = 25.0;
const BLAST_RADIUS: f32 = 3.0;
const RELOAD: f32 = 0.8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arena;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Weapon {
    #[default]
    None,
    Rifle,
    Rocket,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arms {
    reloading: u32,
    /// Its position and direction.
    rocket: Option<(DVec3, Vec3)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fired {
    Rifle,
    Blast { point: DVec3, direct_hit: bool },
}

impl Game for Arena {
    type State = Arms;
    type Input = Weapon;
    type Tuning = ();
    type Event = Fired;
    /// Where the rocket is.
    type Visible = Option<DVec3>;

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_first(Self);
    }

    fn visible(arms: &Arms) -> Option<DVec3> {
        arms.rocket.map(|(position, _)| position)
    }

    fn blend(earlier: &Option<DVec3>, later: &Option<DVec3>, share: f32) -> Option<DVec3> {
        earlier.zip(*later).map(|(earlier, later)| earlier.lerp(later, share.into()))
    }
}

impl Move<Self> for Arena {
    fn name(&self) -> &'static str {
        "weapons"
    }

    fn prepare(&self, character: &mut Character<'_, Self>) {
        let mut arms = character.game().clone();
        arms.reloading = arms.reloading.saturating_sub(1);
        let weapon = if arms.reloading == 0 { character.input().game } else { Weapon::None };
        let eye = character.state().eye(character.rules());
        match weapon {
            Weapon::Rifle => character.raise(Event::Game(Fired::Rifle)),
            Weapon::Rocket => arms.rocket = Some((eye, character.look())),
            Weapon::None => {}
        }
        if weapon != Weapon::None {
            arms.reloading = character.rules().ticks(RELOAD);
        }
        let step = ROCKET_SPEED * character.dt();
        arms.rocket = arms.rocket.and_then(|(position, direction)| {
            let Some(hit) = character.cast_shot(position, direction, step) else {
                return Some((position.offset(direction * step), direction));
            };
            let (point, direct_hit) = (hit.point, hit.is_character);
            character.raise(Event::Game(Fired::Blast { point, direct_hit }));
            blast(point, character.centre()).inspect(|&push| character.apply(push));
            None
        });
        *character.game() = arms;
    }
}

/// What a blast does to a character whose middle is at `centre`.
pub fn blast(point: DVec3, centre: DVec3) -> Option<Effect> {
    let away = point.to(centre);
    (away.length() < BLAST_RADIUS).then(|| Effect::impulse(away.normalize_or_zero() * 10.0))
}

pub fn tuning() -> Result<Tuning<Arena>, Error> {
    let mut tuning = Tuning::default();
    tuning.add_profile("scout", |scout| scout.walk.speed = 8.0)?;
    tuning.add_profile("soldier", |soldier| soldier.grapple.enabled = false)?;
    tuning.add_profile("heavy", |heavy| (heavy.walk.speed, heavy.body.radius) = (4.0, 0.5))?;
    Ok(tuning)
}

/// The scout's lane has a door, a pad, a teleporter and a kill zone. The others fight beside it.
pub fn map(name: &str) -> Result<(World, ServerConfig), Error> {
    let spacing = if name == "yard" { 10.0 } else { 12.0 };
    let gate = |place: f64| -> Result<Body, Error> {
        Ok(Body::new(Shape::cuboid([6.0, 3.0, 0.5])?).at([0.0, 1.5, -spacing * place]))
    };
    let (mut mat, mut pad) = (Volume::new("mat")?, Volume::new("pad")?);
    let (mut teleporter, lava) = (Volume::new("teleporter")?, Volume::new("lava")?);
    mat.triggers = Some("door".into());
    pad.launch = Some(Vec3::new(0.0, 7.0, -8.0));
    teleporter.teleport = Some(DVec3::new(0.0, 0.0, -spacing * 6.0));
    let stops =
        [(0.0, 0.0), (0.3, 3.0), (1.5, 3.0), (2.0, 0.0)].map(|(time, y)| (time, DVec3::Y * y));

    let mut world = World::new();
    world.insert("floor", Body::new(Shape::cuboid([90.0, 1.0, 120.0])?).at([30.0, -0.5, -40.0]))?;
    for (name, x) in [("west wall", -3.5), ("east wall", 3.5)] {
        world.insert(name, Body::new(Shape::cuboid([1.0, 8.0, 120.0])?).at([x, 4.0, -40.0]))?;
    }
    world.insert("door", gate(1.0)?.with_motion(Motion::path(stops).when_triggered(2.0)))?;
    for (key, (volume, place)) in
        (0u64..).zip([(mat, 0.6), (pad, 2.0), (teleporter, 4.0), (lava, 7.0)])
    {
        world.insert(key, gate(place)?.into_volume(volume))?;
    }
    let config = ServerConfig::new(world.fingerprint()).with_level_name(name);
    Ok((world, config))
}
