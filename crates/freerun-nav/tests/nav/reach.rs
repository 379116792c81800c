//! What is reached, the pits, and the ways out.

use freerun::*;
use freerun_nav::{Access, Reach};

use crate::rig::*;

/// A corridor 4 m wide: a pit 5 m deep, a floor, a step of 1 m, and a shelf 3 m above that.
fn corridor(tuning: Tuning, is_closed: bool) -> Yard {
    let floors = [(-6.0..0.0, -5.0), (0.0..8.0, 0.0), (8.0..12.0, 1.0), (12.0..15.0, 4.0)]
        .map(|(x, top)| block(x, -6.0..top, -2.0..2.0));
    let sides = [-3.0..-2.0, 2.0..3.0].map(|z| block(-7.0..16.0, -6.0..20.0, z));
    let ends = [15.0..16.0, -7.0..-6.0].map(|x| block(x, -6.0..20.0, -2.0..2.0));
    Yard::new(
        tuning,
        floors.into_iter().chain(sides).chain(ends.into_iter().take(1 + usize::from(is_closed))),
    )
}

fn reach(yard: &Yard) -> Reach {
    yard.graph.reach(&[DVec3::new(4.0, 0.0, 0.0)], Loadout::ALL).unwrap()
}

/// The area at a height that is got to in some way, and by some move.
fn area(reach: &Reach, height: f64, access: Access, by: Option<&str>) -> f32 {
    let tiles = reach.tiles().iter().filter(|tile| (tile.position.y - height).abs() < 0.1);
    tiles
        .filter(|tile| (tile.access, tile.by) == (access, by.map(Name::new)))
        .map(|tile| tile.area)
        .sum()
}

#[test]
fn tells_how_each_floor_is_reached() {
    let plain = reach(&corridor(Preset::Platformer.tuning(), true));
    assert_eq!(area(&plain, 0.0, Access::Walking, Some("walk")), 8.0 * 4.0);
    assert_eq!(area(&plain, 1.0, Access::Moves, Some("jump")), 4.0 * 4.0);
    assert_eq!(area(&plain, 4.0, Access::NotFound, None), 3.0 * 4.0);
    let mantling = reach(&corridor(platformer_with(|tuning| tuning.mantle.enabled = true), true));
    assert_eq!(area(&mantling, 4.0, Access::Moves, Some("mantle")), 3.0 * 4.0);
}

#[test]
fn finds_the_pit_and_no_way_out_of_a_closed_level() {
    let reach = reach(&corridor(Preset::Platformer.tuning(), true));
    let [pit] = reach.pits() else { panic!("{:?}", reach.pits()) };
    assert!((pit.position.y + 5.0).abs() < 0.01 && pit.area == 6.0 * 4.0, "{pit:?}");
    assert_eq!(reach.escapes(), []);
}

#[test]
fn a_way_out_comes_with_the_inputs_that_take_it() {
    let yard = corridor(Preset::Platformer.tuning(), false);
    let reach = reach(&yard);
    let [escape] = reach.escapes() else { panic!("{:?}", reach.escapes()) };
    let mut bot = yard.bot([4.0, 0.0, 0.0], escape.position.into());
    bot.arrive();
    let mut state = bot.state;
    for input in yard.graph.escape_inputs(escape, &state, &yard.rules, &yard.world).unwrap() {
        step(&mut state, &input, &[], &yard.rules, &yard.world, &mut Scratch::default());
    }
    assert!(state.position().x < -6.0 && state.position().y < -10.0);
}
