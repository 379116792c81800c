//! Prints the hashes of long seeded runs that use every move. Every machine must print `tests/golden.txt`.
//!
//! A change to the simulation that alters them needs a new `SIMULATION_REVISION`. Each run has a hash of
//! its whole states, and one of its behaviour: position, velocity, mode and events. The second tells
//! whether a change to what the state stores has changed what players feel.

use freerun::*;

/// The buttons that the runs press. The list is fixed, so that adding a button changes no run.
const BUTTONS: [Button; 8] = {
    use Button::*;
    [Jump, Sprint, Crouch, Glide, Grapple, Reel, Blink, Stim]
};
/// Presets take these in turn.
const TICK_RATES: [u32; 6] = [60, 20, 144, 240, 30, 64];

/// A seeded generator (SplitMix64), which needs only whole numbers.
pub struct Dice(pub u64);

impl Dice {
    /// A whole number below `limit`.
    pub fn below(&mut self, limit: u64) -> u64 {
        Random::next(&mut self.0) % limit
    }

    /// A number between two others.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 20) as f32 / (1 << 20) as f32
    }

    /// A vector whose components are within `size` of zero.
    pub fn vector(&mut self, size: f32) -> Vec3 {
        [(); 3].map(|()| self.between(-size, size)).into()
    }

    /// The next input of a restless player.
    pub fn play<G: Game>(&mut self, last: Input<G>) -> Input<G> {
        let mut input = last.with_look(last.yaw() + self.between(-4.0, 4.0), last.pitch());
        if self.below(40) == 0 {
            input = input.with_move(self.between(-0.7, 0.7), self.between(0.0, 3.0));
            input = input.with_look(self.between(-180.0, 180.0), self.between(-30.0, 50.0));
        }
        for button in BUTTONS {
            let held = input.held(button);
            let ticks = match button {
                Button::Jump => 20,
                Button::Sprint if held => 200,
                _ if held => 30,
                _ => 120,
            };
            input = input.with_button(button, held != (self.below(ticks) == 0));
        }
        input
    }
}

/// The bodies of a walled yard: rough ground, clutter of every shape, and things that move.
pub fn yard() -> Result<Vec<(u64, Body)>, Error> {
    let mut dice = Dice(1);
    let heights: Vec<f32> = (0..21 * 21).map(|_| dice.between(-0.5, 0.2)).collect();
    let mut bodies =
        vec![Body::new(Shape::height_field(&heights, 21, [3.0, 3.0])?).at([-30.0, 0.0, -30.0])];
    for quarter in 0..4 {
        let turn = Quat::from_axis_degrees(Vec3::Y, 90.0 * quarter as f32);
        let place = (turn * Vec3::new(0.0, 10.0, 28.0)).as_dvec3();
        bodies.push(Body::new(Shape::cuboid([60.0, 24.0, 1.0])?).at(Pose::new(place, turn)));
    }
    for piece in 0..60 {
        let shape = match piece % 6 {
            0 => Shape::sphere(dice.between(0.3, 2.0))?,
            1 => Shape::capsule(dice.between(0.1, 1.0), 5.0)?,
            _ => Shape::cuboid([
                dice.between(0.2, 7.0),
                dice.between(0.2, 6.0),
                dice.between(0.2, 7.0),
            ])?,
        };
        let axis = if piece % 2 == 0 { Vec3::Y } else { dice.vector(1.0) };
        let place = dice.vector(25.0).reject(Vec3::Y).as_dvec3();
        bodies.push(
            Body::new(shape)
                .at(Pose::new(place, Quat::from_axis_degrees(axis, dice.between(0.0, 90.0)))),
        );
    }
    let slab = Body::new(Shape::cuboid([7.0, 0.4, 7.0])?);
    bodies.extend([
        slab.clone().at([10.0, 5.5, 0.0]).with_motion(Motion::oscillate([1.0, 0.5, 2.0], 5.0)),
        slab.clone().at([0.0, 0.2, 0.0]).with_motion(Motion::spin(Vec3::Y, 40.0)),
        slab.clone().at([-10.0, 0.2, 0.0]).with_conveyor([0.0, 0.0, 3.0]),
        slab.at([0.0, 0.2, 12.0]).with_launch([0.0, 14.0, 0.0]),
    ]);
    Ok((0..).zip(bodies).collect())
}

/// What the yard also has for tunings that can swim: water, wind, ladders, hurdles, ledges and lines.
pub fn fixtures() -> Result<Vec<(u64, Body)>, Error> {
    let volume = |name, change: &dyn Fn(&mut Volume)| {
        let mut volume = Volume::new(name)?;
        change(&mut volume);
        Ok(volume)
    };
    let block = |size: [f32; 3], centre: [f64; 3]| Ok(Body::new(Shape::cuboid(size)?).at(centre));
    let line = |kind, points: [[f32; 3]; 3]| {
        Ok(Body::new(Shape::path(points)?).into_volume(volume("line", &|it| it.line = Some(kind))?))
    };
    let mut rungs = Surface::default();
    rungs.ladder = true;
    let low_gravity = Some(Gravity::Uniform(Vec3::Y * -6.0));
    let mut bodies = vec![
        block([14.0, 6.0, 14.0], [20.0, 0.0, 20.0])?
            .into_volume(volume("pool", &|it| it.water = true)?),
        block([9.0, 20.0, 9.0], [-20.0, 0.0, 20.0])?
            .into_volume(volume("moon", &|it| it.gravity = low_gravity)?),
        block([3.0, 8.0, 3.0], [-6.0, 0.0, -12.0])?
            .into_volume(volume("fan", &|it| it.force = Vec3::Y * 30.0)?),
    ];
    for x in [-14.0, -5.0, 5.0, 14.0] {
        let at = |y: f32, z: f32| [x as f32, y, z];
        bodies.extend([
            block([2.0, 9.0, 2.0], [x, 0.0, -7.0])?.with_surface(rungs),
            block([5.0, 7.0, 2.0], [x, 0.0, 7.0])?,
            block([0.2, 2.0, 9.0], [x + 3.0, -0.1, -16.0])?,
            line(Line::Zipline, [at(3.5, -20.0), at(2.8, 0.0), at(3.0, 20.0)])?,
            line(Line::Rail, [[-20.0, 0.9, x as f32], at(0.6, x as f32), [20.0, 0.7, x as f32]])?,
        ]);
    }
    Ok((100..).zip(bodies).collect())
}

/// Plays four characters in the yard, and shows every state and its events to `watch`.
pub fn play(
    tuning: Tuning,
    tick_rate: u32,
    mut watch: impl FnMut(&State, &[Event]),
) -> Result<(), Error> {
    let fixtures = if tuning.swim.enabled { fixtures()? } else { Vec::new() };
    let (rules, mut world, mut crowd) =
        (Rules::new(tuning, tick_rate)?, World::new(), Crowd::default());
    yard()?.into_iter().chain(fixtures).try_for_each(|(key, body)| world.insert(key, body))?;
    let mut dice = Dice(tick_rate.into());
    let spawn = |key: u32| {
        State::new([f64::from(key), 9.0, 0.0], &rules).with_key(BodyKey(1000 + u64::from(key)))
    };
    let mut players: Vec<(State, Scratch)> =
        (0..4).map(|key| (spawn(key), Scratch::default())).collect();
    for _ in 0..3000 {
        crowd.fill(players.iter().map(|(state, _)| state.capsule(&rules)));
        for (state, scratch) in &mut players {
            let effect = match dice.below(900) {
                _ if state.position().y < -9.0 => {
                    Some(Effect::teleport_facing([0.0, 9.0, 0.0], Vec3::X))
                }
                0 => Some(Effect::knockback(dice.vector(9.0), 0.3)),
                1 => Some(Effect::force("wind", dice.vector(6.0), 1.0)),
                2 => Some(Effect::added_motion("roll", dice.vector(3.0), 0.3)),
                3 => Some(Effect::gravity(dice.vector(3.0) - Vec3::Y * 20.0)),
                _ => None,
            };
            let input = dice.play(*state.last_input());
            step(state, &input, effect.as_slice(), &rules, &crowd.within(&world), scratch);
            watch(state, scratch.events());
        }
    }
    Ok(())
}

/// A hash of what a player can tell of one tick.
fn behaviour(state: &State, events: &[Event]) -> u64 {
    let words = events.iter().flat_map(|event| match event {
        Event::Started { name, reason, .. }
        | Event::Ended { name, reason, .. }
        | Event::Refused { name, reason, .. } => [event.kind().into(), *name, *reason],
        _ => [event.kind().into(), Name::default(), Name::default()],
    });
    let words = words.chain([state.mode()]).map(|word| BodyKey::named(word.as_str()).0);
    let numbers = [state.position(), state.velocity().as_dvec3()].map(DVec3::to_array);
    numbers.into_iter().flatten().map(f64::to_bits).chain(words).fold(0, mix)
}

fn mix(hash: u64, more: u64) -> u64 {
    Random::next(&mut (hash ^ more))
}

/// Two names and hashes for each preset. A run that cannot start has the hash 0.
pub fn hashes() -> Vec<(String, u64)> {
    let runs =
        Preset::ALL.iter().zip(TICK_RATES.into_iter().cycle()).flat_map(|(preset, tick_rate)| {
            let mut tuning: Tuning = preset.tuning();
            tuning.body.others =
                if tick_rate % 60 == 0 { tuning::Others::Block } else { tuning::Others::Push };
            let mut hashes = [0; 2];
            let played = play(tuning, tick_rate, |state, events| {
                hashes = [mix(hashes[0], state.hash()), mix(hashes[1], behaviour(state, events))];
            });
            let named = ["states", "behaviour"].map(|kind| format!("{} {kind}", preset.name()));
            named.into_iter().zip(played.map_or([0; 2], |()| hashes))
        });
    runs.collect()
}

fn main() {
    for (name, hash) in hashes() {
        println!("{name} {hash:016x}");
    }
}
