//! `netsim`, `serve`, `bots` and `token`. Servers listen on loopback, on a port that the system picks.

use std::io::{BufRead, BufReader, Lines, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Stdio};

use serde_json::Value;

use crate::run::Folder;

const FLOOR: &str = "v -50 0 -50\nv -50 0 50\nv 50 0 50\nv 50 0 -50\nf 1 2 3 4\n";

/// A running `freerun serve`, which stops by itself should a test hang.
struct Serve {
    child: Child,
    log: Lines<BufReader<ChildStderr>>,
    address: String,
}

impl Serve {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command =
            folder.command(&format!("serve {arguments} --listen 127.0.0.1:0 --seconds 120 --json"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(child.stderr.take().unwrap()).lines();
        let mut serve = Self { child, log, address: String::new() };
        serve.address = serve.wait_for("listening on").rsplit(' ').next().unwrap().into();
        serve
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) -> String {
        self.log.by_ref().map(Result::unwrap).find(|line| line.contains(text)).expect(text)
    }

    /// Sends a signal, and returns the summary of a clean stop.
    #[cfg(unix)]
    fn stop(mut self, signal: &str) -> Value {
        let kill = format!("kill -{signal} {}", self.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let summary = serde_json::from_reader(self.child.stdout.take().unwrap()).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
        summary
    }
}

impl Drop for Serve {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

fn number(object: &Value, key: &str) -> f64 {
    object[key].as_f64().unwrap_or_else(|| panic!("no {key} in {object}"))
}

#[test]
fn netsim_repeats_for_a_seed_and_counts_bytes_as_on_the_wire() {
    let run = |seed| {
        Folder::with(&[]).json(&format!(
            "netsim course --players 3 --seconds 5 --rtt 200 --jitter 0 --loss 0 --seed {seed}"
        ))
    };
    let report = run(1);
    assert!(report == run(1) && report != run(2));
    assert_eq!(number(&report, "corrections_per_minute"), 0.0);
    // The headers alone are 48 bytes a packet.
    assert!((60.0 * 48.0..6000.0).contains(&number(&report, "up_bytes_per_second")));
    assert!((30.0 * 48.0..4000.0).contains(&number(&report, "down_bytes_per_second")));
}

#[test]
fn netsim_reports_a_blackout_and_a_dead_link() {
    let folder = Folder::with(&[("floor.obj", FLOOR)]);
    let report = folder.json("netsim floor.obj --players 2 --seconds 6 --blackout 2");
    assert!((1.0..1000.0).contains(&number(&report, "last_correction_after_blackout_ms")));
    folder.run("netsim floor.obj --players 2 --seconds 1 --loss 100").assert_fails(1, "timed out");
    for bad in ["--loss 101", "--rtt -5", "--players 0", "--seconds nan"] {
        folder.run(&format!("netsim floor.obj {bad}")).assert_fails(2, "invalid value");
    }
}

#[test]
fn demo_runs_its_line_through_a_laggy_link() {
    let online = &Folder::with(&[]).json("demo")["online"];
    assert!(online["finished"] == true && number(online, "corrections") <= 2.0, "{online}");
}

#[cfg(unix)]
#[test]
fn serve_plays_with_bots_reloads_its_tuning_and_records() {
    let folder =
        Folder::with(&[("feel.toml", "[body]\nothers = \"push\"\n"), ("floor.obj", FLOOR)]);
    let mut serve =
        Serve::start(&folder, "course --tuning feel.toml --record match.replay --log-every 0.5");
    let arguments = format!("bots {} course --players 3 --seconds 3 --json", serve.address);
    let bots =
        folder.command(&arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    serve.wait_for("3 players; tick median");
    std::fs::write(folder.path("feel.toml"), "[walk]\nspede = 3\n").unwrap();
    assert!(serve.wait_for("keeping the last good tuning").contains("feel.toml"));
    std::fs::write(folder.path("feel.toml"), "[walk]\nspeed = 3\n").unwrap();
    serve.wait_for("new tuning from tick");
    let report: Value = serde_json::from_slice(&bots.wait_with_output().unwrap().stdout).unwrap();
    assert!(report["connected"] == 3 && number(&report, "down_bytes_per_second") > 0.0, "{report}");
    folder
        .run(&format!("bots {} floor.obj --players 1", serve.address))
        .assert_fails(1, "different levels");

    let summary = serve.stop("TERM");
    assert_eq!(["joined", "refused", "dropped"].map(|key| number(&summary, key)), [3.0, 1.0, 0.0]);
    folder.run("replay match.replay").success();
}

#[cfg(unix)]
#[test]
fn a_keyed_server_takes_tokens_from_the_command() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with(&[("floor.obj", FLOOR)]);
    folder.run("token --new-key server.key").success();
    assert_eq!(folder.path("server.key").metadata().unwrap().permissions().mode() & 0o077, 0);
    folder.run("token --new-key server.key").assert_fails(1, "exists");

    let mut serve = Serve::start(&folder, "floor.obj --key server.key");
    let address = serve.address.clone();
    let tokens = folder
        .run(&format!("token --key server.key --server {address} --player 41 --count 2"))
        .success();
    std::fs::write(folder.path("tokens"), tokens.replace('\n', "\r\n")).unwrap();
    for pass in ["--tokens tokens", "--key server.key"] {
        assert_eq!(
            folder.json(&format!("bots {address} floor.obj --players 2 --seconds 0.2 {pass}"))["connected"],
            2
        );
    }
    serve.wait_for("player 42 joined");
    folder
        .run(&format!("bots {address} floor.obj --players 3 --tokens tokens"))
        .assert_fails(1, "has 2 tokens");
    assert_eq!(serve.stop("INT")["joined"], 4);
}

#[test]
fn serve_takes_browsers_from_the_origins_that_it_is_given() {
    let folder = Folder::with(&[("floor.obj", FLOOR)]);
    let mut serve =
        Serve::start(&folder, "floor.obj --web 127.0.0.1:0 --web-origin https://game.example");
    let line = serve.wait_for("browsers join at http://");
    for (origin, status) in [("https://game.example", "101"), ("http://localhost", "403")] {
        let mut stream = TcpStream::connect(line.rsplit('/').next().unwrap()).unwrap();
        let request = format!(
            "GET / HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
             Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let answer = BufReader::new(stream).lines().next().unwrap().unwrap();
        assert!(answer.contains(status), "{answer}");
    }
}

#[test]
fn serve_says_what_browsers_need() {
    let folder = Folder::with(&[("floor.obj", FLOOR), ("empty.pem", "")]);
    folder.run("token --new-key server.key").success();
    for (flags, status, cause) in [
        ("--web 0.0.0.0:0", 2, "Give --key"),
        ("--web 0.0.0.0:0 --key server.key", 2, "Give --web-certificate"),
        ("--web --web-origin game.example", 2, "must be like https://"),
        ("--web --web-certificate empty.pem --web-private-key absent.pem", 1, "absent.pem"),
        ("--web --web-certificate empty.pem --web-private-key empty.pem", 1, "must be PEM"),
    ] {
        folder
            .run(&format!("serve floor.obj --listen 127.0.0.1:0 --seconds 0 {flags}"))
            .assert_fails(status, cause);
    }
}

#[test]
fn serve_says_what_running_without_a_key_gives_up() {
    let folder = Folder::with(&[("bad.key", "secret")]);
    folder.run("serve course --listen 0.0.0.0:0").assert_fails(2, "anyone can join");
    folder
        .run("serve course --listen 127.0.0.1:0 --key bad.key")
        .assert_fails(1, "bad.key: the key must start with");
    folder.run("serve course --listen 127.0.0.1").assert_fails(1, "cannot use 127.0.0.1");
    let serve = Serve::start(&folder, "course");
    folder.run(&format!("serve course --listen {}", serve.address)).assert_fails(1, "cannot use");
}
