//! Reading and saving tuning files.

use std::fs;

use freerun::tuning::{KeyKind, Value, WingsuitModel};
use freerun::{Curve, CurveKey, Game, Interpolation, Preset, Tuning, Vec3};
use freerun_files::{Error, JumpStyle, Measurements, TuningFile};
use tempfile::TempDir;

use crate::own_game::{Jetpack, Tank};
use crate::random::Random;

pub fn read<G: Game>(text: &str) -> Result<Tuning<G>, Error> {
    TuningFile::from_bytes("feel.toml", text.as_bytes()).map(TuningFile::into_tuning)
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The text of a file after it has been loaded, changed and saved.
pub fn saved<G: Game>(text: &str, change: impl FnOnce(&mut Tuning<G>)) -> String {
    let folder = folder(&[("feel.toml", text)]);
    let path = folder.path().join("feel.toml");
    let file = TuningFile::<G>::load(&path).unwrap();
    let mut tuning = file.tuning().clone();
    change(&mut tuning);
    TuningFile::save(&path, file.preset(), &tuning).unwrap();
    assert_eq!(TuningFile::load(&path).unwrap().tuning(), &tuning);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no draft is left behind");
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_file_changes_only_what_it_names() {
    let text =
        "preset = 'arena'\ngravity = [0, -9.5, 0]\nwalk.speed = 7\njump = { air_jumps = 2.0 }
        [wingsuit]\nmodel = 'curves'\n[grapple]\nrelease_angle = 'never'";
    let mut expected: Tuning = Preset::Arena.tuning();
    expected.gravity = Vec3::new(0.0, -9.5, 0.0);
    expected.walk.speed = 7.0;
    expected.jump.air_jumps = 2;
    expected.wingsuit.model = WingsuitModel::Curves;
    expected.grapple.release_angle = None;
    assert_eq!(read(text), Ok(expected));
    assert_eq!(read::<()>(""), Ok(Tuning::default()));
}

#[test]
fn curves_have_a_short_and_a_long_form() {
    let keys = [CurveKey::new(0.0, 0.0).with_slopes(0.0, 9.0), CurveKey::new(1.0, 4.0)];
    let linear = Curve::with_interpolation(keys, Interpolation::Linear).unwrap();
    for (text, curve) in [
        ("fall.ledge = [[0, 0], [1, 4]]", Curve::new([[0.0, 0.0], [1.0, 4.0]]).unwrap()),
        ("fall.ledge = { keys = [[0, 0, 0, 9], [1, 4]] }", Curve::new(keys).unwrap()),
        ("[fall.ledge]\nkeys = [[0, 0, 0, 9], [1, 4]]\ninterpolation = 'linear'", linear),
    ] {
        assert_eq!(read::<()>(text).unwrap().fall.ledge, curve);
    }
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    for (text, cause) in [
        ("[walk]\nsped = 7", "unknown key `walk.sped`; did you mean `speed`?"),
        ("\n[wallrun]", "did you mean `wall_run`?"),
        ("\nsprint_speed = 7", "did you mean `walk.sprint_speed`?"),
        ("\nduration = 1", "duration makes this file a scenario"),
        ("[walk]\ngravity = [0, -9, 0]", "goes above the first table"),
        ("[walk]\nspeed = nan", "walk.speed must be a finite number, not nan"),
        ("[walk]\nspeed = 1e39", "must be a finite number"),
        ("[walk]\nspeed = 18446744073709551615", "must be small enough for TOML"),
        ("[walk]\nspeed = '7'", "walk.speed must be a number, not '7'"),
        ("[walk]\nspeed = 7,5", "is not valid TOML"),
        ("[body]\nradius = -1", "body.radius must be from 0.05 to 10, not -1"),
        ("[body]\nradius = 2", "body.height must be at least twice body.radius"),
        ("[jump]\nair_jumps = 1.5", "must be a whole number"),
        ("[jump]\ncurve = []", "jump.curve needs at least one key"),
        ("[jump]\ncurve = [[1, 0], [0, 1]]", "must be sorted"),
        ("jump.curve = [[0, 0],\n[1, 2, 3]]", "[x, y, slope in, slope out]"),
        ("[grapple]\nrope = 'rigd'", "did you mean `rigid`?"),
        ("[grapple]\nrelease_angle = inf", "or \"never\""),
        ("\npreset = 'platfromer'", "did you mean `platformer`?"),
        ("\nversion = 2\n[new_move]", "reads only up to 1"),
    ] {
        let error = read::<()>(text).unwrap_err().to_string();
        assert!(error.starts_with("feel.toml:2: ") && error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn editors_encodings_read_as_the_clean_file() {
    let text = "# für später\nwalk.speed = 7\n";
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
    for bytes in [utf16, windows, b"# f\xfcr\nwalk.speed = 7".to_vec()] {
        assert_eq!(
            TuningFile::<()>::from_bytes("FEEL.TOML", &bytes).unwrap().tuning().walk.speed,
            7.0
        );
    }
}

#[test]
fn presets_chain_through_files_and_never_in_a_circle() {
    let folder = folder(&[
        ("mine.toml", "preset = 'shared/team.toml'\nwalk.speed = 7"),
        ("shared/team.toml", "preset = 'base.toml'\nwalk.speed = 5\nwalk.braking = 30"),
        ("shared/base.toml", "preset = 'heavy'"),
        ("a.toml", "preset = 'shared/b.toml'"),
        ("shared/b.toml", "\npreset = '../a.toml'"),
        ("lost.toml", "preset = 'gone.toml'"),
    ]);
    let load = |name| TuningFile::<()>::load(folder.path().join(name));
    let mut expected = TuningFile::<()>::load("heavy").unwrap().into_tuning();
    (expected.walk.speed, expected.walk.braking) = (7.0, 30.0);
    assert_eq!(load("mine.toml").unwrap().tuning(), &expected);
    assert!(
        load("a.toml").unwrap_err().to_string().contains("b.toml:2: preset `../a.toml` leads back")
    );
    assert!(
        load("lost.toml")
            .unwrap_err()
            .to_string()
            .contains("lost.toml:1: preset `gone.toml` cannot be read")
    );
}

#[test]
fn a_jump_style_is_its_file_and_undoes_any_other() {
    for &style in JumpStyle::ALL {
        let path = format!("{}/styles/{}.toml", env!("CARGO_MANIFEST_DIR"), style.name());
        let mut tuning: Tuning = Tuning::default();
        JumpStyle::ALL.iter().chain([&style]).for_each(|style| style.apply(&mut tuning));
        assert_eq!(TuningFile::load(path).unwrap().tuning(), &tuning);
    }
}

#[test]
fn the_jump_styles_feel_clearly_different() {
    let measure = |name| Measurements::of(TuningFile::<()>::load(name).unwrap().tuning()).unwrap();
    let [snappy, floaty, heavy] = ["snappy", "floaty", "heavy"].map(measure);
    assert!(floaty.air_time > 2.0 * snappy.air_time.max(heavy.air_time));
    assert!(
        floaty.jump_height > 1.4 * snappy.jump_height
            && snappy.jump_height > 1.4 * heavy.jump_height
    );
}

#[test]
fn a_games_own_tuning_is_the_game_table() {
    let text = "[game]\nrefill_after = 2\nburn = [[0, 5]]\ntank.twin = { left = 1, right = 2 }";
    let own = read::<Jetpack>(text).unwrap().game;
    assert_eq!((own.thrust, own.refill_after, own.burn.value(1.0)), (30.1, Some(2.0), 5.0));
    assert_eq!(own.tank, Tank::Twin { left: 1, right: 2 });
    assert_eq!(
        read::<()>(text),
        Ok(Tuning::default()),
        "tools without the game can still read the file"
    );

    for (text, cause) in [
        ("[game]\nthurst = 1", "did you mean `thrust`?"),
        ("[game]\nthrust = 'lots'", "game.thrust is wrong"),
        ("[game]\nthrust = nan", "must be a finite number"),
        ("[game]\nthrust = -1", "game.thrust must be above 0"),
    ] {
        let error = read::<Jetpack>(text).unwrap_err();
        assert!(error.line() == Some(2) && error.cause().contains(cause), "{text}: {error}");
    }
}

#[test]
fn saving_keeps_comments_and_order_and_only_differences() {
    let before = "# Our feel.\n\n[jump]\n# Tested with players.\ncut = true # keep\ncoyote_time = 0.20\n\n\
        # On foot.\n[walk]\nspeed = 7    # was 6\nbraking = 30\n\n[air]\nacceleration = 5\n";
    let after = saved(before, |tuning: &mut Tuning| {
        tuning.gravity.y = -10.0;
        (tuning.jump.cut, tuning.air.acceleration) = (false, 15.0);
        (tuning.walk.speed, tuning.walk.crouch_speed, tuning.blink.charges) = (7.5, 2.0, 1);
    });
    let expected = "# Our feel.\n\ngravity = [0, -10, 0]\n\n[jump]\n# Tested with players.\n# keep\ncoyote_time = 0.20\n\n\
        # On foot.\n[walk]\nspeed = 7.5    # was 6\nbraking = 30\ncrouch_speed = 2\n\n[blink]\ncharges = 1\n";
    assert_eq!(after, expected);
    assert_eq!(saved(before, |_: &mut Tuning| {}), before);
}

#[test]
fn saving_keeps_the_way_that_a_file_is_written() {
    let change = |tuning: &mut Tuning| {
        (tuning.walk.speed, tuning.walk.braking) = (6.0, 9.0);
        tuning.fall.ledge = Curve::new([[0.0, 3.0]]).unwrap();
    };
    for (before, after) in [
        ("walk.speed = 7\r\n", "walk.braking = 9\r\n\r\n[fall]\r\nledge = [[0, 3]]\r\n"),
        (
            "walk = { braking = 1 } # a\nfall.ledge = [\n  [0, 1], # b\n]\n",
            "walk = { braking = 9 } # a\n# b\nfall.ledge = [[0, 3]]\n",
        ),
        (
            "[walk]\nbraking = 1\n# c\n[fall.ledge]\nkeys = [[0, 1]] # d\n",
            "[walk]\nbraking = 9\n\n[fall]\n# c\n# d\nledge = [[0, 3]]\n",
        ),
    ] {
        assert_eq!(saved(before, change), after);
    }
    assert_eq!(saved("[game]\nthrust = 2\n", |_: &mut Tuning| {}), "[game]\nthrust = 2\n");
    let own = saved(
        "[game]\nrefill_after = 2\ntank.small.litres = 1\n",
        |tuning: &mut Tuning<Jetpack>| {
            (tuning.game.thrust, tuning.game.refill_after) = (0.1, None);
            tuning.game.tank = Tank::Twin { left: 1, right: 2 };
        },
    );
    assert!(
        own.contains("thrust = 0.1\n") && !own.contains("refill") && !own.contains("small"),
        "{own}"
    );
}

#[test]
fn saving_makes_a_new_file_and_spares_a_broken_one() {
    let folder = folder(&[("broken.toml", "[walk\n# precious"), ("scenario.toml", "duration = 1")]);
    let mut tuning: Tuning = Preset::Runner.tuning();
    tuning.walk.speed = 6.0;
    let save = |name| {
        let path = folder.path().join(name);
        (TuningFile::save(&path, "runner", &tuning).is_ok(), fs::read_to_string(path).unwrap())
    };
    assert_eq!(
        save("new.toml"),
        (true, "version = 1\npreset = \"runner\"\n\n[walk]\nspeed = 6\n".into())
    );
    assert_eq!(save("broken.toml"), (false, "[walk\n# precious".into()));
    assert_eq!(save("scenario.toml"), (false, "duration = 1".into()));
}

#[test]
fn any_tuning_is_saved_to_the_same_bits() {
    let (mut random, mut text) = (Random(1), "# kept\nwalk.speed = 7 # kept\n".to_owned());
    let keys: Vec<_> = Tuning::<()>::default().keys().collect();
    for _ in 0..40 {
        text = saved(&text, |tuning: &mut Tuning| {
            for _ in 0..10 {
                let (key, before) = (*random.pick(&keys), tuning.clone());
                let mut number = || {
                    random.within(f64::from(*key.range.start())..f64::from(*key.range.end()) + 1e-9)
                        as f32
                };
                let value = match key.kind {
                    KeyKind::Number | KeyKind::NumberOrNever => Value::Number(number()),
                    KeyKind::Curve => Value::Curve(
                        Curve::new([[0.0, 0.0], [0.1 + number().abs(), number()]]).unwrap(),
                    ),
                    _ => random.pick(Preset::ALL).tuning::<()>().get(key.name).unwrap(),
                };
                if tuning.set(key.name, value).and_then(|()| tuning.validate()).is_err() {
                    *tuning = before;
                }
            }
        });
        assert_eq!(text.matches("# kept").count(), 2);
    }
}
