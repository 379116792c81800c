//! Damaged tuning files, scenarios and replays either load and run, or get an error.
//!
//! `FUZZ_ROUNDS=200000 cargo test -p freerun-files -- --skip level fuzz` runs it for longer.

use freerun::{Rules, Tuning};
use freerun_files::{Error, Level, Playback, Replay, Run, Scenario, Stage, TuningFile};

use crate::own_game::Jetpack;
use crate::play::Play;
use crate::random::Random;
use crate::replay::record;
use crate::samples::{SCENARIO, TUNING};

/// Calls `read` with many damaged copies, some of which must load and some not.
fn fuzz(
    sample: &[u8],
    damage: fn(&mut Random, &[u8]) -> Vec<u8>,
    mut read: impl FnMut(&[u8]) -> Result<(), Error>,
) {
    let rounds: u64 = std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let refused = (0..rounds).filter_map(|seed| read(&damage(&mut Random(seed), sample)).err());
    let refused = refused.inspect(|error| {
        assert!(!error.to_string().contains(char::is_control) && error.cause().len() < 1000)
    });
    assert!((1..rounds).contains(&(refused.count() as u64)));
}

/// Damages bytes, or swaps a value for an awkward one, which gets past the TOML parser.
fn damage_text(random: &mut Random, text: &[u8]) -> Vec<u8> {
    const AWKWARD: &[&str] = &[
        "0",
        "-0.0",
        "-1",
        "1",
        "1e-30",
        "999",
        "1e7",
        "-1e7",
        "3e38",
        "1e308",
        "nan",
        "-inf",
        "18446744073709551615",
        "[]",
        "[[]]",
        "{}",
        "''",
        "'never'",
        "true",
        "1979-05-27",
        "[0, 0, 0]",
        "\"\\u001b[2J\"",
    ];
    if random.below(3) == 0 {
        return random.damage(text);
    }
    let mut pieces: Vec<&[u8]> = text.split_inclusive(|byte| b" ,[]\n".contains(byte)).collect();
    let numbers: Vec<usize> = (0..pieces.len())
        .filter(|&at| pieces[at][0].is_ascii_digit() || pieces[at][0] == b'-')
        .collect();
    let at = *random.pick(&numbers);
    let swapped = [random.pick(AWKWARD).as_bytes(), &pieces[at][pieces[at].len() - 1..]].concat();
    pieces[at] = &swapped;
    pieces.concat()
}

#[test]
fn damaged_tuning_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("feel.toml");
    let mut loaded = 0;
    fuzz(TUNING.as_bytes(), damage_text, |bytes| {
        let file = TuningFile::<Jetpack>::from_bytes("feel.toml", bytes)?;
        Rules::new(file.tuning().clone(), 60).expect("what loads is valid");
        loaded += 1;
        if loaded % 10 == 0 && str::from_utf8(bytes).is_ok() {
            std::fs::write(&path, bytes).unwrap();
            TuningFile::<Jetpack>::save(&path, "glider", &Tuning::default())
                .expect("what loads can be saved over");
        }
        Ok(())
    });
}

#[test]
fn damaged_scenarios() {
    fuzz(SCENARIO.as_bytes(), damage_text, |bytes| {
        let scenario = Scenario::<()>::from_bytes("run.toml", bytes)?;
        let level = scenario.stage().load()?;
        let mut run = Run::new(&scenario, &level)?;
        while run.steps_taken() < 100 && run.step(level.world()) {
            assert!(run.state().position().is_finite() && run.state().velocity().is_finite());
        }
        Ok(())
    });
}

#[test]
fn damaged_replays() {
    let level: Level = Stage::default().load().unwrap();
    // Without its last bytes, no checksum guards a short recording's records from the reader.
    let mut sample = record(&Play::random(4, 59));
    sample.truncate(sample.len() - 5);
    fuzz(&sample, Random::damage, |bytes| {
        let replay = Replay::<Jetpack>::from_bytes("run.replay", bytes)?;
        for mut playback in [Playback::new(&replay), Playback::from_poses(&replay)] {
            let ticks = std::iter::from_fn(|| playback.step(level.world()).then_some(())).count();
            assert_eq!(ticks as u64, replay.ticks());
        }
        replay.scenario(7).map(drop)
    });
}

#[test]
fn files_past_a_limit_are_refused() {
    let tuning =
        |text: String| TuningFile::<()>::from_bytes("feel.toml", text.as_bytes()).unwrap_err();
    let scenario =
        |text: String| Scenario::<()>::from_bytes("run.toml", text.as_bytes()).unwrap_err();
    let keys: String = (0..257).map(|x| format!("[{x}, 1],")).collect();
    for (error, cause) in [
        (tuning("#".repeat((1 << 20) + 1)), "limit of 1 MiB"),
        (tuning(format!("fall.ledge = [{keys}]")), "the limit is 256"),
        (tuning(format!("game = {}", "[".repeat(100_000))), "not valid TOML"),
        (tuning(format!("{}a = 1", "a.".repeat(100_000))), "not valid TOML"),
        (scenario("#".repeat((16 << 20) + 1)), "limit of 16 MiB"),
        (scenario("a.b.c.d.e.f = 1.5\n".repeat(100_001)), "limit of 500000 tables"),
        (scenario("[[box]]\n".repeat(10_001)), "the limit is 10000"),
        (scenario("[[retune]]\n".repeat(10_001)), "the limit is 10000"),
    ] {
        assert!(error.cause().contains(cause), "{error}");
    }
}
