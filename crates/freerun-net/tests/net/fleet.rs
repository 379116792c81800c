//! The metrics' endpoint, on loopback.

use crate::harness::*;
use freerun_net::fleet::Metrics;

#[test]
fn metrics_count_ticks_players_and_corrections() {
    let mut game: Match = Match::of(2, plain(), steady(50));
    game.server().apply(ANN, freerun::Effect::impulse([0.0, 5.0, 0.0])).unwrap();
    game.idle(1.0);
    let metrics = Metrics::bind("127.0.0.1:0").unwrap();
    [1, 3, 2000].into_iter().for_each(|work| metrics.tick(ms(work), game.net.server()));
    let response = minreq::get(format!("http://{}/metrics", metrics.local_addr())).send().unwrap();
    let text = response.as_str().unwrap();
    for line in [
        "freerun_tick_seconds_bucket{le=\"0.002\"} 1",
        "freerun_tick_seconds_bucket{le=\"1\"} 2",
        "freerun_tick_seconds_count 3",
        "freerun_players 2",
        "freerun_corrections_total 1",
    ] {
        assert!(text.lines().any(|found| found == line), "no {line} in {text}");
    }
}
