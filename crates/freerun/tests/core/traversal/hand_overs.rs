use super::*;
use crate::ladder::{LADDER, LadderGame};
use freerun::tuning::HookKind;

#[test]
fn a_wingsuit_dives_into_water_and_stays_there_with_glide_held() {
    for setup in everywhere() {
        let mut run = setup.at([0.0, 8.0, 0.0]).moving([20.0, -8.0, 0.0]).among([sea()]);
        assert_eq!(modes(run.hold(Button::Glide).look(0.0, -30.0).wait(6.0)), ["wingsuit", "swim"]);
    }
}

#[test]
fn a_ladder_leads_out_of_water_and_back_into_it() {
    for setup in everywhere() {
        let scene = [sea(), tower(3.0), as_ladder(block([0.95, -2.0, -0.4], [1.0, 3.0, 0.4]))];
        let mut run = setup.at([-1.0, -1.4, 0.0]).among(scene);
        run.forward().until(|now| now.position.x > 2.0).stick(0.0, -1.0).wait(4.0);
        assert_eq!(modes(&run), ["swim", "ladder", "walk", "ladder", "swim"]);
    }
}

/// A run that has just got into each of the seven modes, under a roof to hook.
fn in_each_mode(setup: &Setup) -> [(&'static str, Run); 7] {
    let along = |kind, y: f32| line(kind, &[[-30.0, y, 0.0], [30.0, y, 0.0]]);
    let deep = volume("sea", [-99.0, -9.0, -99.0], [99.0, 4.4, 99.0], |sea| sea.water = true);
    let scenes = [
        ("swim", vec![deep]),
        ("ladder", vec![as_ladder(tower(9.0))]),
        ("ledge", vec![tower(5.2)]),
        ("vault", vec![tower(3.0), block([9.0, 3.0, -3.0], [10.4, 4.0, 3.0])]),
        ("wall_climb", vec![tower(11.0)]),
        ("zipline", vec![along(Line::Zipline, 5.0)]),
        ("rail", vec![along(Line::Rail, 2.9)]),
    ];
    scenes.map(|(mode, scene)| {
        let roof = block([-40.0, 12.0, -40.0], [40.0, 13.0, 40.0]);
        let start = [if mode == "vault" { 2.0 } else { 0.6 }, 3.0, 0.0];
        let setup = setup.clone().tune(|tuning| tuning.grapple.hook = HookKind::Instant);
        let mut run = setup.at(start).among(scene.into_iter().chain([roof]));
        run.input = run.input.with_button(Button::Jump, mode == "wall_climb");
        run.forward().hold(Button::Sprint).until(|now| now.mode == mode).ticks(2).stick(0.0, 0.0);
        (mode, run)
    })
}

#[test]
fn every_mode_answers_every_interruption_as_the_manual_says() {
    let endings = ["grapple", "blink", "glide", "teleported", "withheld", "pushed"];
    for (setup, ending) in everywhere().flat_map(|setup| endings.map(|it| (setup.clone(), it))) {
        for (mode, mut run) in in_each_mode(&setup) {
            match ending {
                "grapple" => run.look(180.0, 60.0).hold(Button::Grapple),
                "blink" => run.look(180.0, 0.0).hold(Button::Blink),
                "glide" => run.hold(Button::Glide),
                "teleported" => run.apply(Effect::teleport([0.0, 20.0, 0.0])),
                "withheld" => run.apply(Effect::withhold(mode)),
                _ => run.apply(Effect::impulse([-3.0, 0.0, 0.0])),
            };
            let goes_on = ending == "glide" || (mode, ending) == ("swim", "pushed");
            let reason = (!goes_on).then_some(ending);
            let ending = run.ticks(1).now().events.iter().find_map(|event| match event {
                Event::Ended { name, reason, .. } if *name == mode => Some(*reason),
                _ => None,
            });
            assert_eq!(ending, reason.map(Name::new), "{mode}");
            assert_eq!(run.now().mode == mode, reason.is_none(), "{mode} after {reason:?}");
        }
    }
}

#[test]
fn water_holds_up_a_character_on_a_rope_which_then_reels_it_out() {
    for setup in everywhere() {
        let mut run = setup
            .at([0.0, -1.4, 0.0])
            .among([sea(), block([-40.0, 12.0, -40.0], [40.0, 13.0, 40.0])]);
        run.look(0.0, 30.0).hold(Button::Grapple).wait(3.0);
        assert_near(run.now().position.y, -1.4, 0.2);
        assert!(run.hold(Button::Reel).wait(2.0).now().position.y > 1.0);
        assert_eq!(modes(&run), ["swim", "grapple"]);
    }
}

#[test]
fn a_vault_lands_in_a_slide_when_crouch_is_held() {
    for setup in everywhere() {
        let mut run = setup.among([floor(), block([8.0, 0.0, -9.0], [8.5, 1.0, 9.0])]);
        run.forward()
            .hold(Button::Sprint)
            .until(|now| now.mode == "vault")
            .hold(Button::Crouch)
            .wait(0.8);
        assert_eq!(modes(&run), ["walk", "vault", "air", "slide"]);
    }
}

#[test]
fn a_wall_climb_hands_over_to_a_mantle_or_a_ledge() {
    for setup in everywhere() {
        for (top, next) in [(4.5, "mantle"), (5.7, "ledge")] {
            let mut run = setup.clone().among([floor(), tower(top)]);
            run.forward().wait(0.3).hold(Button::Jump).wait(0.9);
            assert_eq!(modes(&run)[..4], ["walk", "air", "wall_climb", next]);
        }
    }
}

#[test]
fn a_zipline_drops_onto_a_rail_which_ends_in_water() {
    for setup in everywhere() {
        let zipline = line(Line::Zipline, &[[-1.0, 9.0, 0.0], [10.0, 7.0, 0.0]]);
        let rail = line(Line::Rail, &[[5.0, 4.0, 0.0], [25.0, 2.0, 0.0]]);
        let mut run = setup.at([0.0, 7.0, 0.0]).among([zipline, rail, sea()]);
        assert_eq!(modes(run.forward().wait(5.0)), ["zipline", "air", "rail", "air", "swim"]);
    }
}

#[test]
fn a_games_own_ladder_displaces_the_built_in_one_in_any_preset() {
    let rungs = tower(6.0).with_surface(Surface::default().with_tag(LADDER));
    let mut run = setup(Preset::Parkour.tuning::<LadderGame>()).among([floor(), rungs]);
    assert_near(run.forward().wait(1.0).state.game, run.now().position.y, 1e-3);
    assert!(run.now().mode == "ladder" && run.now().position.y > 2.0);
    assert_eq!(run.rules.move_names().iter().filter(|&&name| name == "ladder").count(), 1);
}
