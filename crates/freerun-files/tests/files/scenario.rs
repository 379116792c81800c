//! Reading, running and writing scenarios.

use freerun::{Ability, Button, DVec3, Effect, Game, Input, Loadout, Preset, Rules, State, Vec3};
use freerun_files::{Error, Level, Run, Scenario, Stage};

use crate::own_game::Jetpack;
use crate::play::Play;
use crate::tuning::folder;

pub fn read(text: &str) -> Result<Scenario, Error> {
    Scenario::from_bytes("run.toml", text.as_bytes())
}

/// The state at the start and after every step.
pub fn states<G: Game>(scenario: &Scenario<G>) -> Vec<State<G>> {
    let level = scenario.stage().load().unwrap();
    let (mut run, mut world) = (Run::new(scenario, &level).unwrap(), level.into_world());
    let start = run.state().clone();
    std::iter::once(start)
        .chain(std::iter::from_fn(|| run.step_in(&mut world).then(|| run.state().clone())))
        .collect()
}

pub fn end_of(text: &str) -> State {
    states(&read(text).unwrap()).pop().unwrap()
}

/// The scenario after a trip through a file, and that file's text.
pub fn reloaded<G: Game>(scenario: &Scenario<G>) -> (Scenario<G>, String) {
    let folder = folder(&[]);
    let path = folder.path().join("run.toml");
    scenario.save(&path).unwrap();
    (Scenario::load(&path).unwrap(), std::fs::read_to_string(path).unwrap())
}

#[test]
fn an_input_holds_from_its_nearest_tick_and_changes_only_what_it_names() {
    let text = "duration = 1\ntick_rate = 20
        [[input]]\nat = 0.53\nhold = ['jump']\npitch = 10
        [[input]]\nmove = [0, 1]\nyaw = 270\nhold = ['sprint']";
    let scenario = read(text).unwrap();
    let running = Input::default().with_move(0.0, 1.0).with_look(-90.0, 0.0);
    assert_eq!(scenario.steps(), 20);
    assert_eq!([0, 10].map(|step| scenario.input(step)), [running.holding(Button::Sprint); 2]);
    assert_eq!(scenario.input(11), running.with_look(-90.0, 10.0).holding(Button::Jump));
}

#[test]
fn effects_and_changes_of_tuning_come_on_their_tick() {
    let text = "duration = 2\npreset = 'runner'\ntuning.walk.braking = 5
        [[effect]]\nat = 1\ngravity = [0, -5, 0]\n[[effect]]\nat = 1\nimpulse = [1, 2, 3]
        [[retune]]\nat = 0.5\ntuning.walk.speed = 4";
    let scenario = read(text).unwrap();
    assert_eq!(
        scenario.effects(60),
        [Effect::gravity([0.0, -5.0, 0.0]), Effect::impulse([1.0, 2.0, 3.0])]
    );
    assert!(scenario.effects(59).is_empty() && scenario.effects(61).is_empty());
    let walk = [29, 30]
        .map(|step| &scenario.rules(step).tuning().walk)
        .map(|walk| (walk.speed, walk.braking));
    assert_eq!(walk, [(9.0, 5.0), (4.0, 5.0)]);
}

#[test]
fn the_start_is_the_levels_spawn_point_unless_it_is_given() {
    let (level, rules) = (Level::course(), Rules::new(Preset::Default.tuning(), 60).unwrap());
    let station = &level.stations()[1];
    assert_eq!(end_of("duration = 0\nlevel = 'course'"), level.spawn().state(&rules));
    assert_eq!(
        end_of(&format!("duration = 0\nlevel = 'course'\nstart.place = {:?}", station.name)),
        station.state(&rules)
    );
    let given =
        end_of("duration = 0\nlevel = 'course'\nloadout = ['stim']\nstart.position = [1, 2, 3]");
    assert_eq!(
        given,
        State::new([1.0, 2.0, 3.0], &rules).with_loadout(Loadout::NONE.with(Ability::Stim))
    );
    assert_eq!(end_of("duration = 0").position(), DVec3::ZERO);
}

#[test]
fn boxes_ramps_and_platforms_are_where_they_are_said_to_be() {
    let height = |solid: &str| {
        end_of(&format!("duration = 2\nstart.position = [1, 6, 0]\n{solid}")).position().y
    };
    // A sphere on a slope rests above the point below its centre.
    let on_slope = |height: f64, tangent: f64| height + 0.35 * (tangent.hypot(1.0) - 1.0);
    let slab = "position = [0, -0.5, 0]\nsize = [9, 1, 9]";
    for (solid, expected) in [
        ("[[box]]\nmin = [0, 0, -2]\nmax = [4, 2, 2]".to_owned(), 2.0),
        ("[[box]]\nmin = [0, 0, -2]\nmax = [4, 2, 2]\nrises = '-x'".to_owned(), on_slope(1.5, 0.5)),
        (
            "[[box]]\nsize = [9, 0.001, 9]\nrotation = [0, 0, 30]".to_owned(),
            on_slope(0.5774, 0.5774),
        ),
        (format!("[[platform]]\n{slab}\nvelocity = [0, 1, 0]"), 2.0),
        (format!("[[platform]]\n{slab}\namplitude = [0, 3, 0]\nperiod = 16\nphase = 2"), 3.0),
        (format!("[[platform]]\n{slab}\npath = [[0, 0, 0, 0], [4, 0, 2, 0], [8, 0, 0, 0]]"), 1.0),
    ] {
        assert!((height(&solid) - expected).abs() < 0.02, "{solid}: {}", height(&solid));
    }
    let turned = end_of(&format!(
        "duration = 2\nstart.position = [2, 0, 0]\n[[platform]]\n{slab}\nspin = [0, 45, 0]"
    ));
    assert!(
        turned.position().distance(DVec3::new(0.0, 0.0, -2.0)) < 0.05,
        "{:?}",
        turned.position()
    );
}

#[test]
fn a_bad_scenario_gets_its_line_and_cause() {
    for (text, cause) in [
        ("\nduration = -1", "duration must be from 0 to 86400, not -1"),
        ("\nduraton = 1", "did you mean `duration`?"),
        ("\ntick_rate = 0", "whole number from 10 to 1000"),
        ("\nscale = 0", "scale must be above 0"),
        ("\ngravity = [0, -9, 0]", "did you mean `tuning.gravity`?"),
        ("\nloadout = ['blnk']", "did you mean `blink`?"),
        ("[tuning.walk]\nsped = 1", "unknown key `tuning.walk.sped`; did you mean `speed`?"),
        ("[start]\nposition = [0, 1]", "start.position must be [x, y, z], not [0, 1]"),
        ("[start]\nposition = [0, 1e30, 0]", "out of range"),
        ("[start]\nvelocity = [0, 2000, 0]", "out of range"),
        ("[[input]]\nhold = ['jmup']", "did you mean `jump`?"),
        ("[[input]]\nhold = 'jump'", "a list of buttons"),
        ("[[input]]\nyaw = nan", "finite"),
        ("[[input]]\nat = -1", "input.at must be from 0"),
        ("\n[input]\nat = 1", "[[input]]"),
        ("\n[[effect]]\nat = 1", "needs one of `impulse`"),
        ("\n[[effect]]\nforce = [1, 0, 0]", "needs `duration`"),
        ("effect = [{ freeze = 1 },\n{ freeze = 1, speed = 2 }]", "does not go with `freeze`"),
        ("[[effect]]\nimpulse = [0, 1e9, 0]", "at most 1000"),
        ("[[box]]\nsize = [1, -1, 1]", "longer than 0"),
        ("\n[[platform]]\nsize = [1, 1, 1]", "needs a motion"),
        (
            "[[platform]]\nperiod = 0\namplitude = [1, 0, 0]\nsize = [1, 1, 1]",
            "period must be positive",
        ),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.starts_with("run.toml:2: ") && error.contains(cause), "{text}: {error}");
    }
    assert!(read("").unwrap_err().cause().contains("`duration` is missing"));
    let lost = read("duration = 1\nlevel = 'gone.obj'").unwrap().stage().load().unwrap_err();
    assert!(lost.to_string().starts_with("run.toml:2: level gone.obj: cannot be read"), "{lost}");
}

#[test]
fn a_written_scenario_gives_the_same_bits_from_any_state() {
    for seed in 0..4 {
        let play = Play::random(seed, 900);
        let skipped = seed as usize * 100;
        let start = skipped.checked_sub(1).map_or(&play.start, |last| &play.steps[last].2);
        let mut scenario: Scenario<Jetpack> = Scenario::new(play.stage.clone(), &play.rules, start);
        play.steps[skipped..].iter().for_each(|(input, effects, _)| scenario.push(input, effects));
        let expected = [start].into_iter().chain(play.steps[skipped..].iter().map(|step| &step.2));
        assert!(
            states(&reloaded(&scenario).0).iter().map(State::hash).eq(expected.map(State::hash)),
            "seed {seed}"
        );
    }
}

#[test]
fn a_written_scenario_reads_like_a_typed_one() {
    let rules: Rules = Rules::new(Preset::Glider.tuning(), 60).unwrap();
    let start = State::new([0.1, 2.0, 1e-9], &rules).with_velocity(Vec3::X * 0.3).with_tick(77);
    let mut scenario = Scenario::new(Stage::default(), &rules, &start);
    let input = Input::default().with_move(0.5, 0.0).with_look(33.3, -10.0);
    [input, input, input.holding(Button::Jump)].iter().for_each(|input| scenario.push(input, &[]));
    let expected = "version = 1\npreset = \"glider\"\ntick_rate = 60\nduration = 0.05\n\n\
        [start]\nposition = [0.1, 2, 1e-9]\nvelocity = [0.3, 0, 0]\ntick = 77\n\n\
        [[input]]\nat = 0\nmove = [0.5, 0]\nyaw = 33.3\npitch = -10\n\n[[input]]\nat = 0.0333\nhold = [\"jump\"]\n";
    assert_eq!(reloaded(&scenario).1, expected);
}

#[test]
fn a_written_scenario_keeps_its_stage_from_another_folder() {
    let text = "level = '../maps/floor.obj'\nscale = 2\nup = 'z'\nduration = 1
        [[platform]]\nsize = [1, 1, 1]\nspin = [\n0, 9, 0, # slowly\n]\n[[retune]]\nat = 0.5\ntuning.walk.speed = 1";
    let folder = folder(&[
        ("runs/a.toml", text),
        ("maps/floor.obj", "v -5 -5 0\nv 5 -5 0\nv 0 5 0\nf 1 2 3"),
    ]);
    let (first, path) = (
        Scenario::<()>::load(folder.path().join("runs/a.toml")).unwrap(),
        folder.path().join("b.toml"),
    );
    first.save(&path).unwrap();
    let second = Scenario::<()>::load(&path).unwrap();
    assert!(std::fs::read_to_string(path).unwrap().contains("level = \"maps/floor.obj\""));
    assert_eq!(second.stage().load().unwrap().hash(), first.stage().load().unwrap().hash());
    assert_eq!([29, 30].map(|step| second.rules(step).tuning().walk.speed), [6.0, 1.0]);
}
