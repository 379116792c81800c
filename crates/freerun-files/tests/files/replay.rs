//! Recording, playing back and exporting replays.

use freerun::tuning::Others;
use freerun::{BodyKey, Crowd, Effect, Game, Input, Rules, Scratch, State, Tuning, step};
use freerun_files::{Ending, Frame, Level, LevelOptions, Pilot, Playback, Recorder, Replay, Stage};

use crate::own_game::Jetpack;
use crate::play::Play;
use crate::random::Random;
use crate::scenario::states;

pub fn record(play: &Play) -> Vec<u8> {
    let mut recorder =
        Recorder::new(Vec::new(), &play.stage, play.level.hash(), &play.rules).unwrap();
    recorder.join(7, &play.start);
    for (input, effects, state) in &play.steps {
        recorder.step(7, input, effects, state);
        recorder.end_tick().unwrap();
    }
    recorder.finish().unwrap()
}

fn open<G: Game>(bytes: &[u8]) -> Replay<G> {
    Replay::from_bytes("run.replay", bytes).unwrap()
}

/// A player's frame after every tick, and the first tick that differed.
fn watch<G: Game>(
    mut playback: Playback<G>,
    level: &Level,
    player: u64,
) -> (Vec<Frame<G>>, Option<u64>) {
    let mut frames = Vec::new();
    while playback.step(level.world()) {
        frames.extend(playback.frame(player).cloned());
    }
    (frames, playback.difference().map(|difference| difference.tick))
}

/// A minute on the course, with the input that `play` gives.
fn minute(mut play: impl FnMut(&State<Jetpack>, &Rules<Jetpack>) -> Input<Jetpack>) -> Play {
    let mut minute = Play::random(0, 0);
    minute.start = minute.level.spawn().state(&minute.rules);
    let (mut state, mut scratch) = (minute.start.clone(), Scratch::default());
    for _ in 0..3600 {
        let input = play(&state, &minute.rules);
        step(&mut state, &input, &[], &minute.rules, minute.level.world(), &mut scratch);
        minute.steps.push((input, Vec::new(), state.clone()));
    }
    minute
}

#[test]
fn a_replay_runs_again_to_the_same_bits_and_exports_them() {
    for seed in 0..3 {
        let play = Play::random(seed, 700);
        let replay = open::<Jetpack>(&record(&play));
        assert_eq!(
            (replay.ticks(), replay.players(), replay.ending()),
            (700, &[7][..], Ending::Complete)
        );
        let (frames, difference) = watch(Playback::new(&replay), &replay.load_level().unwrap(), 7);
        assert_eq!((replay.cannot_rerun(), difference), (None, None));
        let expected = || play.steps.iter().map(|step| &step.2);
        assert!(
            frames
                .into_iter()
                .map(|frame| frame.appearance)
                .eq(expected().map(|state| state.appearance(&play.rules)))
        );
        assert!(states(&replay.scenario(7).unwrap())[1..].iter().eq(expected()));
    }
}

#[test]
fn the_first_tick_that_differs_is_named() {
    let mut play = Play::random(1, 200);
    // As if the game had changed the state behind the recorder's back.
    play.steps[130..].iter_mut().for_each(|step| step.2.game = 1.0);
    let (_, difference) = watch(Playback::new(&open::<Jetpack>(&record(&play))), &play.level, 7);
    assert_eq!(difference, Some(play.start.tick() + 131));
}

#[test]
fn a_recording_that_is_cut_off_anywhere_plays_up_to_there() {
    let play = Play::random(2, 150);
    let (bytes, mut longest) = (record(&play), 0);
    for length in (0..bytes.len()).step_by(7) {
        let replay = match Replay::<Jetpack>::from_bytes("run.replay", &bytes[..length]) {
            Ok(replay) => replay,
            Err(error) if longest == 0 && error.cause().contains("within its header") => continue,
            Err(error) => panic!("{length} bytes: {error}"),
        };
        let (frames, difference) = watch(Playback::new(&replay), &play.level, 7);
        assert_eq!(
            (replay.ending(), difference, frames.len() as u64),
            (Ending::CutOff, None, replay.ticks())
        );
        assert!(
            (longest..=longest + 4).contains(&replay.ticks()),
            "it loses no more than the last tick"
        );
        longest = replay.ticks();
    }
    assert_eq!(longest, 150);
}

#[test]
fn a_changed_byte_is_damage_wherever_it_is() {
    let bytes = record(&Play::random(3, 130));
    for index in (0..bytes.len()).step_by(5).chain(bytes.len() - 120..bytes.len()) {
        let mut changed = bytes.clone();
        changed[index] ^= 1 << (index % 8);
        let ending =
            Replay::<Jetpack>::from_bytes("run.replay", &changed).map(|replay| replay.ending());
        assert!(matches!(ending, Ok(Ending::Damaged) | Err(_)), "byte {index}: {ending:?}");
    }
}

#[test]
fn zeros_that_a_crash_left_are_a_cut() {
    let mut bytes = record(&Play::random(3, 130));
    let length = bytes.len();
    bytes[length - 40..].fill(0);
    assert_eq!(open::<Jetpack>(&bytes).ending(), Ending::CutOff);
}

#[test]
fn a_recording_ends_complete_at_its_size_limit() {
    let (play, mut bytes) = (Play::random(4, 1200), Vec::new());
    let recorder = Recorder::new(&mut bytes, &play.stage, play.level.hash(), &play.rules);
    let mut recorder = recorder.unwrap().with_size_limit(4000);
    recorder.join(7, &play.start);
    let taken = play.steps.iter().filter(|(input, effects, state)| {
        recorder.step(7, input, effects, state);
        recorder.end_tick().is_ok()
    });
    let taken = taken.count() as u64;
    assert!(recorder.finish().unwrap_err().cause().contains("limit of 4000 bytes"));
    let replay = open::<Jetpack>(&bytes);
    assert!(bytes.len() <= 4000 && (60..1000).contains(&taken), "{taken} ticks");
    // The second that did not fit is lost.
    assert_eq!((replay.ending(), replay.ticks()), (Ending::Complete, taken - 59));
    assert_eq!(watch(Playback::new(&replay), &play.level, 7).1, None);
}

#[test]
fn a_recording_goes_on_in_the_next_level() {
    let rules: Rules = Rules::new(Tuning::default(), 60).unwrap();
    let stages = [Stage::default(), Stage::level(Level::COURSE, LevelOptions::default())];
    let levels = stages.each_ref().map(|stage| stage.load().unwrap());
    let mut recorder = Recorder::new(Vec::new(), &stages[0], levels[0].hash(), &rules).unwrap();
    for (round, level) in levels.iter().enumerate() {
        if round > 0 {
            recorder.change_level(&stages[round], level.hash()).unwrap();
        }
        let (mut state, input) = (level.spawn().state(&rules), Input::default());
        recorder.join(round as u64, &state);
        for _ in 0..30 {
            step(&mut state, &input, &[], &rules, level.world(), &mut Scratch::default());
            recorder.step(round as u64, &input, &[], &state);
            recorder.end_tick().unwrap();
        }
    }
    let bytes = recorder.finish().unwrap();
    let first = open::<()>(&bytes);
    let second = first.next_level().unwrap().unwrap();
    assert!(second.next_level().unwrap().is_none());
    for (replay, player, is_grounded) in [(&first, 0, false), (&second, 1, true)] {
        assert_eq!((replay.players(), replay.ending()), (&[player][..], Ending::Complete));
        let (frames, difference) =
            watch(Playback::new(replay), &replay.load_level().unwrap(), player);
        assert_eq!(
            (frames.len(), frames[29].appearance.grounded, difference),
            (30, is_grounded, None)
        );
    }
    let second_header = bytes.windows(7).rposition(|window| window == b"FREERUN").unwrap();
    let within_second_header = open::<()>(&bytes[..second_header + 20]);
    assert_eq!((within_second_header.ticks(), within_second_header.ending()), (30, Ending::CutOff));
}

#[test]
fn a_minute_of_turning_the_view_takes_under_30_kb() {
    // A shaky hand with every button mashed, and a look that is pure noise with sprints and jumps.
    for (shake, buttons) in [(1.0, 0xff), (180.0, 0x03)] {
        let (mut random, mut input) = (Random(5), Input::default());
        let play = minute(|state, _| {
            if state.tick() % 20 == 0 {
                input = input.with_move(random.within(-1.0..1.0) as f32, 1.0);
                input.raw.buttons = random.bits() as u16 & buttons;
            }
            let [yaw, pitch] = [1.0, 0.5].map(|share| random.within(-shake..shake) as f32 * share);
            input.with_look(state.tick() as f32 + yaw, pitch)
        });
        let size = record(&play).len();
        println!("{size} bytes with a shake of {shake}°");
        assert!(size < 30_000);
    }
}

#[test]
fn poses_follow_the_run_without_simulating_it() {
    let mut pilot = Pilot::new();
    let play = minute(|state, rules| pilot.input(state, rules));
    // Without the game's own data, poses are all that a tool can play.
    let replay = open::<()>(&record(&play));
    assert_eq!(replay.cannot_rerun(), Some("recorded by a game with other moves or data"));
    let (frames, _) = watch(Playback::new(&replay), &Stage::default().load().unwrap(), 7);
    assert_eq!(frames.len(), 3600);
    let mut errors = Vec::new();
    for (frame, (input, _, state)) in frames.iter().zip(&play.steps) {
        let seen = &frame.appearance;
        assert_eq!((frame.tick, seen.mode, seen.yaw), (state.tick(), state.mode(), input.yaw()));
        errors.push(seen.position.distance(state.position()));
    }
    errors.sort_by(f64::total_cmp);
    assert!(
        errors[1800] < 0.02 && errors[3599] < 1.0,
        "median {}, worst {}",
        errors[1800],
        errors[3599]
    );
}

#[test]
fn players_come_and_go_and_push_each_other_while_the_tuning_changes() {
    let stage = Stage::level(Level::COURSE, LevelOptions::default());
    let (level, mut tuning) = (stage.load().unwrap(), Tuning::<()>::default());
    tuning.body.others = Others::Push;
    let mut rules = Rules::new(tuning.clone(), 60).unwrap();
    let mut recorder = Recorder::new(Vec::new(), &stage, level.hash(), &rules).unwrap();
    let (mut players, mut crowd) = (Vec::<State>::new(), Crowd::default());
    for tick in 0..200 {
        if tick % 40 == 10 {
            players.insert(
                0,
                level.spawn().state(&rules).with_key(BodyKey(1000 - tick)).with_tick(tick),
            );
            recorder.join(1000 - tick, &players[0]);
        }
        if tick == 120 {
            players.pop();
            tuning.walk.speed = 1.0;
            rules = Rules::new(tuning.clone(), 60).unwrap();
        }
        recorder.retune(&rules);
        crowd.fill(players.iter().map(|state| state.capsule(&rules)));
        for state in players.iter_mut().rev() {
            let input = Input::default().with_move(0.0, 0.1);
            let effects = Vec::from_iter((tick == 150).then(|| Effect::impulse([1.0, 2.0, 0.0])));
            step(
                state,
                &input,
                &effects,
                &rules,
                &crowd.within(level.world()),
                &mut Scratch::default(),
            );
            recorder.step(state.key().0, &input, &effects, state);
        }
        recorder.end_tick().unwrap();
    }
    let replay = open::<()>(&recorder.finish().unwrap());
    assert_eq!((replay.players(), replay.ticks()), (&[830, 870, 910, 950, 990][..], 190));
    assert_eq!(replay.scenario(990).unwrap().steps(), 110);
    for (mut playback, tolerance) in
        [(Playback::new(&replay), 0.0), (Playback::from_poses(&replay), 0.002)]
    {
        while playback.step(level.world()) {}
        assert_eq!((playback.difference(), playback.frames().count()), (None, 4));
        for state in &players {
            assert!(
                playback
                    .frame(state.key().0)
                    .unwrap()
                    .appearance
                    .position
                    .distance(state.position())
                    <= tolerance
            );
        }
    }
}
