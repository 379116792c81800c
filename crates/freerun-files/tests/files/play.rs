//! Seeded random play, for the formats that store a run.

use freerun::{Ability, Effect, Input, Layers, Loadout, Rules, Scratch, State, Tuning, Vec3, step};
use freerun_files::{Level, LevelOptions, Stage};

use crate::own_game::{Jetpack, JetpackInput};
use crate::random::Random;

/// A character on the course, with all that each of its steps was given and led to.
pub struct Play {
    pub stage: Stage,
    pub level: Level,
    pub rules: Rules<Jetpack>,
    pub start: State<Jetpack>,
    pub steps: Vec<(Input<Jetpack>, Vec<Effect>, State<Jetpack>)>,
}

impl Play {
    pub fn random(seed: u64, ticks: usize) -> Self {
        let (stage, mut random) =
            (Stage::level(Level::COURSE, LevelOptions::default()), Random(seed));
        let (level, rules) = (stage.load().unwrap(), Rules::new(Tuning::default(), 60).unwrap());
        let start = random.pick(level.spawns()).state(&rules).with_tick(seed * 1000);
        let (mut state, mut scratch, mut input) =
            (start.clone(), Scratch::default(), Input::default());
        let steps = (0..ticks).map(|_| {
            input = next_input(&mut random, input);
            let effects: Vec<Effect> = (0..2).filter_map(|_| effect(&mut random, &start)).collect();
            step(&mut state, &input, &effects, &rules, level.world(), &mut scratch);
            (input, effects, state.clone())
        });
        Self { steps: steps.collect(), stage, level, rules, start }
    }
}

/// Any bits at all, since a modified client can send them.
fn next_input(random: &mut Random, mut input: Input<Jetpack>) -> Input<Jetpack> {
    let bits = random.bits();
    input.raw.yaw = input.raw.yaw.wrapping_add((bits % 400) as u16);
    match random.below(40) {
        0 => input.raw.stick = [bits as i8, (bits >> 8) as i8],
        1 => input.raw.pitch = bits as i16,
        2 => input.raw.buttons = bits as u16,
        3 => input.game = JetpackInput { firing: bits & 1 == 0, throttle: (bits >> 8) as u8 },
        4..7 => input.raw.buttons = bits as u16 & 0xff,
        7..10 => input = input.with_move(random.within(-1.0..1.0) as f32, 1.0),
        _ => {}
    }
    input
}

fn effect(random: &mut Random, start: &State<Jetpack>) -> Option<Effect> {
    let vector = Vec3::from([0; 3].map(|_| random.within(-5.0..5.0) as f32));
    let time = random.within(0.0..0.5) as f32;
    let all = [
        Effect::impulse(vector),
        Effect::knockback(vector, time),
        Effect::set_velocity(vector),
        Effect::force("wind \"é\"", vector, time),
        Effect::speed("mud", time, time),
        Effect::added_motion("lunge", vector, time),
        Effect::overriding_motion("roll", vector, time),
        Effect::cancel("mud"),
        Effect::teleport(start.position()),
        Effect::teleport_facing(start.position(), vector),
        Effect::freeze(time),
        Effect::gravity(vector - Vec3::Y * 20.0),
        Effect::loadout(Loadout::NONE.with(Ability::Blink).with(Ability::Grapple)),
        Effect::layers(Layers(2), Layers::ALL),
        Effect::impulse([f32::NAN; 3]),
    ];
    all.get(random.below(40 * all.len())).copied()
}
