//! Playgrounds on one server, over loopback and in real time.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_freerun::prelude::*;

use super::{Game, Home};
use crate::online::Host;
use crate::play::Hero;
use crate::venue::Venue;

fn run_until(games: &mut [Game], what: &str, done: impl Fn(&mut [Game]) -> bool) {
    let start = Instant::now();
    while !done(games) {
        assert!(start.elapsed() < Duration::from_secs(60), "never happened: {what}");
        for game in &mut *games {
            game.insert_resource(TimeUpdateStrategy::Automatic).update();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn plays_on(game: &mut Game, level: &str) -> bool {
    let mut heroes = game.world_mut().query_filtered::<&CharacterAppearance, With<Hero>>();
    let stands = heroes.iter(game.world()).any(|hero| hero.grounded);
    let mut others = game.world_mut().query::<&RemotePlayer>();
    stands
        && others.iter(game.world()).count() > 0
        && game.world().resource::<Venue>().name() == level
}

#[test]
fn a_hosts_change_of_level_takes_along_those_who_have_it_and_tells_the_rest() {
    let home = Home::with_samples();
    let host = home.start("@/yard.obj --host 127.0.0.1:0 --bots 1").unwrap();
    let address = host.world().resource::<Host>().address();
    let join = |flags: &str| home.start(&format!("{flags} --join {address}")).unwrap();
    let mut games = [host, join("@/yard.obj"), join("@/yard.obj --spectate"), join("course")];
    run_until(&mut games, "all join", |games| {
        games[3].notice().contains("another level (yard.obj)")
            && games[..3].iter_mut().all(|game| plays_on(game, "yard.obj"))
    });
    games[0].choose_level("course");
    run_until(&mut games, "all change", |games| {
        games[..3].iter_mut().all(|game| plays_on(game, "course"))
    });
    assert_eq!(games[2].the::<Player>(), None);
}
