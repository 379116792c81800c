//! Each move gets a bot somewhere that walking does not.

use freerun::*;
use freerun_files::Measurements;

use crate::rig::*;

const START: [f64; 3] = [-4.0, 0.0, 0.0];

fn gap(tuning: Tuning, rate: u32, width: f64) -> (Yard, [f64; 3]) {
    (
        Yard::at_rate(rate, tuning, [deck(-8.0..0.3, 0.0), deck(0.3 + width..width + 6.0, 0.0)]),
        [width + 3.0, 0.0, 0.0],
    )
}

#[test]
fn jumps_95_percent_of_the_measured_gap_at_any_speed_and_rate() {
    let slow = platformer_with(|tuning| (tuning.walk.speed, tuning.walk.sprint_speed) = (3.0, 4.0));
    let fast =
        platformer_with(|tuning| (tuning.walk.sprint_speed, tuning.jump.coyote_time) = (16.0, 0.0));
    let sluggish = platformer_with(|tuning| tuning.walk.acceleration = 10.0);
    for tuning in [Preset::Platformer.tuning(), Preset::Quake.tuning(), slow, fast, sluggish] {
        let width = f64::from(Measurements::of(&tuning).unwrap().sprint_jump_gap);
        for rate in [20, 60, 144] {
            let (yard, goal) = gap(tuning.clone(), rate, 0.95 * width);
            yard.assert_crosses(START, goal, "jump");
        }
        let (yard, goal) = gap(tuning, 60, 1.3 * width + 1.0);
        assert!(
            !yard.joins(START, goal, Loadout::ALL),
            "beyond coyote time and the capsule's width"
        );
    }
}

#[test]
fn an_ability_crosses_95_percent_of_its_gap_and_only_in_a_loadout_that_has_it() {
    let measured = Measurements::of(&Tuning::<()>::default()).unwrap();
    for (ability, width) in
        [(Ability::Blink, measured.blink_gap), (Ability::SlideJump, measured.slide_jump_gap)]
    {
        let tuning = platformer_with(|tuning| {
            (tuning.blink.enabled, tuning.blink.charges) = (ability == Ability::Blink, 1);
            (tuning.slide.enabled, tuning.slide_jump.enabled) =
                (true, ability == Ability::SlideJump);
        });
        let (yard, goal) = gap(tuning, 60, 0.95 * f64::from(width));
        yard.assert_crosses(START, goal, ability.name());
        assert_eq!(
            yard.graph.route(START, goal, Loadout::ALL).unwrap().needs(),
            Loadout::NONE.with(ability)
        );
        assert!(!yard.joins(START, goal, Loadout::NONE.with(Ability::Stim)));
    }
}

#[test]
fn hops_along_posts_that_are_narrower_than_the_spacing() {
    let posts = [(3.1, 0.4), (7.4, -1.2), (10.2, 1.3)]
        .map(|(x, z)| block(x..x + 0.6, -3.0..0.0, z..z + 0.6));
    let ends = [deck(-8.0..0.0, 0.0), deck(14.0..18.0, 0.0)];
    let yard = Yard::new(Preset::Platformer.tuning(), posts.into_iter().chain(ends));
    yard.assert_crosses(START, [16.0, 0.0, 0.0], "jump");
}

#[test]
fn climbs_95_percent_of_each_measured_height() {
    let mantle = platformer_with(|tuning| tuning.mantle.enabled = true);
    let ledge =
        platformer_with(|tuning| (tuning.mantle.enabled, tuning.ledge.enabled) = (true, true));
    let climb =
        platformer_with(|tuning| (tuning.mantle.enabled, tuning.wall_climb.enabled) = (true, true));
    let plain = Preset::Platformer.tuning();
    let measure = |tuning: &Tuning| Measurements::of(tuning).unwrap();
    for (by, height, tuning) in [
        ("jump", measure(&plain).jump_height, &plain),
        ("mantle", measure(&mantle).mantle_height, &mantle),
        ("ledge", measure(&ledge).ledge_height, &ledge),
        ("wall_climb", measure(&climb).wall_climb_height + 1.0, &climb),
    ] {
        let top = 0.95 * f64::from(height);
        let yard = Yard::new(tuning.clone(), [deck(-8.0..0.0, 0.0), tower(0.0..4.0, top)]);
        yard.assert_crosses(START, [2.0, top, 0.0], by);
        yard.assert_crosses([2.0, top, 0.0], START, "drop");
    }
}

#[test]
fn jumps_a_gap_that_a_fall_and_a_mantle_would_also_cross() {
    let (yard, goal) = gap(platformer_with(|tuning| tuning.mantle.enabled = true), 60, 4.0);
    yard.assert_crosses(START, goal, "jump");
}

#[test]
fn uses_an_air_jump() {
    let (yard, goal) = gap(platformer_with(|tuning| tuning.jump.air_jumps = 1), 60, 10.0);
    yard.assert_crosses(START, goal, "air_jump");
}

#[test]
fn runs_along_a_wall_over_a_gap() {
    for preset in [Preset::Runner, Preset::Arena] {
        let mut tuning: Tuning = preset.tuning();
        (tuning.blink.enabled, tuning.grapple.enabled, tuning.slide.enabled) =
            (false, false, false);
        let wall = block(-2.0..16.0, -2.0..6.0, 2.0..3.0);
        let yard = Yard::new(tuning, [deck(-8.0..0.0, 0.0), deck(14.0..22.0, 0.0), wall]);
        yard.assert_crosses(START, [18.0, 0.0, 0.0], "wall_run");
    }
}

#[test]
fn crouches_or_slides_under_a_low_roof() {
    for (slides, by) in [(false, "crouch"), (true, "slide")] {
        let tuning =
            platformer_with(|tuning| (tuning.slide.enabled, tuning.slide.friction) = (slides, 0.1));
        let yard = Yard::new(tuning, [deck(-8.0..10.0, 0.0), block(0.0..4.0, 1.2..5.0, -9.0..9.0)]);
        yard.assert_crosses(START, [8.0, 0.0, 0.0], by);
    }
}

#[test]
fn swings_from_a_beam() {
    let beam = block(9.0..12.0, 12.0..14.0, -6.0..6.0);
    let yard =
        Yard::new(Preset::Swinger.tuning(), [deck(-8.0..0.0, 0.0), deck(20.0..30.0, -2.0), beam]);
    yard.assert_crosses(START, [25.0, -2.0, 0.0], "grapple");
}

#[test]
fn reels_up_a_tower() {
    let tuning =
        platformer_with(|tuning| (tuning.grapple.enabled, tuning.mantle.enabled) = (true, true));
    let yard = Yard::new(tuning, [deck(-8.0..0.0, 0.0), tower(0.0..4.0, 12.0)]);
    yard.assert_crosses(START, [2.0, 12.0, 0.0], "grapple");
}

#[test]
fn glides_to_an_island_that_no_jump_reaches() {
    let level = || [deck(-8.0..0.0, 0.0), block(45.0..65.0, -41.0..-40.0, -10.0..10.0)];
    let goal = [55.0, -40.0, 0.0];
    Yard::new(platformer_with(|tuning| tuning.wingsuit.enabled = true), level())
        .assert_crosses(START, goal, "wingsuit");
    assert!(!Yard::new(Preset::Platformer.tuning(), level()).joins(START, goal, Loadout::ALL));
}

#[test]
fn works_under_any_gravity() {
    let tuning = platformer_with(|tuning| tuning.gravity = Vec3::Z * -20.0);
    let floors = [block(-8.0..0.0, -2.0..2.0, -1.0..0.0), block(5.0..9.0, -2.0..2.0, -1.0..0.0)];
    Yard::new(tuning, floors).assert_crosses(START, [7.0, 0.0, 0.0], "jump");
}
