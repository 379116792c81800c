//! Agones against a stand-in for its sidecar, on loopback.

use super::Agones;
use std::time::{Duration, Instant};

/// The time between rounds of requests, which is shorter than a real server's to save waiting.
const PERIOD: Duration = Duration::from_millis(50);
/// How long the stand-in waits for a request before the game ticks again.
const POLL: Duration = Duration::from_millis(20);
const SCHEDULED: &str = r#"{"status": {"state": "Scheduled", "address": "127.0.0.2",
    "ports": [{"name": "metrics", "port": 9}, {"name": "default", "port": 7042}]}}"#;

/// Answers requests until one is `last`, and returns them all. The game ticks with some players meanwhile.
fn answer_until(
    sidecar: &tiny_http::Server,
    agones: &mut Agones,
    players: Option<usize>,
    (state, last): (&str, &str),
) -> Vec<String> {
    let (start, mut calls) = (Instant::now(), Vec::new());
    while calls.last().is_none_or(|call| call != last) {
        assert!(start.elapsed() < Duration::from_secs(60), "no {last} in {calls:?}");
        players.into_iter().for_each(|players| agones.tick(players));
        let Some(mut request) = sidecar.recv_timeout(POLL).unwrap() else { continue };
        let body = std::io::read_to_string(request.as_reader()).unwrap();
        calls.push(format!("{} {} {body}", request.method(), request.url()).trim().to_owned());
        request
            .respond(tiny_http::Response::from_string(SCHEDULED.replace("Scheduled", state)))
            .unwrap();
    }
    calls
}

#[test]
fn a_server_rides_out_a_sidecar_that_starts_late_or_fails_and_never_undoes_an_allocation() {
    let sidecar = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let mut agones = Agones::start_on(sidecar.server_addr().to_ip().unwrap().port(), PERIOD);
    let fail = |agones: &Agones| {
        while agones.trouble().is_none() {
            let request = sidecar.recv_timeout(POLL).unwrap();
            request.into_iter().for_each(|it| it.respond(tiny_http::Response::empty(503)).unwrap());
        }
    };
    fail(&agones);
    assert!(agones.trouble().unwrap().ends_with("503") && agones.address().is_none());
    let loading = answer_until(&sidecar, &mut agones, None, ("Scheduled", "GET /gameserver"));
    assert_eq!(loading, ["POST /health {}", "GET /gameserver"]);

    let count = r#"PATCH /v1beta1/counters/players {"count":"3"}"#;
    let playing = answer_until(&sidecar, &mut agones, Some(3), ("Scheduled", count));
    assert!(playing.contains(&"POST /ready {}".into()));
    assert_eq!(agones.address(), "127.0.0.2:7042".parse().ok());

    answer_until(&sidecar, &mut agones, Some(3), ("Allocated", "POST /health {}"));
    fail(&agones);
    let again = answer_until(&sidecar, &mut agones, Some(3), ("Allocated", count));
    assert!(!again.contains(&"POST /ready {}".into()) && !agones.is_over());

    let ending = std::thread::spawn(|| agones.shut_down());
    for request in sidecar.incoming_requests() {
        let is_last = request.url() == "/shutdown";
        request.respond(tiny_http::Response::from_string("{}")).unwrap();
        if is_last {
            break;
        }
    }
    assert!(ending.join().unwrap());
}
