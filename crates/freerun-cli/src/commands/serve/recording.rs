//! A server's recording. It replaces no earlier one, and goes on in a new file when one is full.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use freerun::BodyKey;
use freerun_files::{Recorder, Result, Stage};
use freerun_net::{Server, ServerEvent, WorldChange};

pub struct Recording {
    recorder: Recorder,
    /// The name that was asked for, from which each file's is made.
    name: PathBuf,
    stage: Stage,
    level_hash: u64,
    /// When each door last started, which the next file must know too.
    doors: BTreeMap<BodyKey, u64>,
}

impl Recording {
    pub fn start(name: PathBuf, stage: Stage, level_hash: u64, server: &Server) -> Result<Self> {
        let recorder = Recorder::create_new(&name, &stage, level_hash, server.rules())?;
        Ok(Self { recorder, name, stage, level_hash, doors: BTreeMap::new() })
    }

    /// The file that is being written.
    pub fn path(&self) -> &Path {
        self.recorder.path().unwrap_or(&self.name)
    }

    pub fn event(&mut self, event: &ServerEvent, server: &Server) {
        if let ServerEvent::Joined { player, .. } | ServerEvent::Loaded { player, .. } = event
            && let Some(joined) = server.player(*player)
        {
            self.recorder.join(player.0, joined.state());
        }
    }

    /// Records the tick that the server has just stepped. Returns whether a new file has begun.
    pub fn tick(&mut self, server: &Server) -> Result<bool> {
        self.recorder.retune(server.rules());
        for player in server.players() {
            let (id, input, effects) = (player.id().0, player.input(), player.effects());
            let (obstacles, targets) = (player.obstacles(), player.targets());
            self.recorder.step_among(id, input, effects, player.state(), obstacles, targets);
        }
        self.recorder.end_tick()?;
        // With no game on it, this server changes its world in no other way.
        for change in server.world_changes() {
            if let WorldChange::Triggered { tick, key } = *change {
                self.recorder.trigger(tick, key);
                self.doors.insert(key, tick);
            }
        }
        // What is not a file, such as a pipe, cannot be followed by another.
        if !(self.recorder.is_nearly_full() && self.path().is_file()) {
            return Ok(false);
        }
        let mut next =
            Recorder::create_new(&self.name, &self.stage, self.level_hash, server.rules())?;
        self.doors.iter().for_each(|(&key, &tick)| next.trigger(tick, key));
        server.players().for_each(|player| next.join(player.id().0, player.state()));
        std::mem::replace(&mut self.recorder, next).finish().map(|_| true)
    }

    pub fn finish(self) -> Result<()> {
        self.recorder.finish().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use freerun::Input;
    use freerun_files::{Ending, Playback, Replay, Scenario};
    use freerun_net::{Client, ClientConfig, Conditions, PlayerId, ServerConfig, Simulation};

    use super::*;

    /// A pen whose floor is a lift, which whoever stands on it keeps setting off.
    const PEN: &str = "duration = 0\ntuning.body.others = 'push'
        volume = [{ size = [99, 99, 99], triggers = 'floor' }]
        [[platform]]\nname = 'floor'\nmin = [-40, -1, -40]\nmax = [40, 0, 40]
        amplitude = [0, 1, 0]\nperiod = 4.5\ntriggered = 4.5";

    #[test]
    fn a_full_recording_goes_on_in_the_next_file_with_its_doors_and_without_losing_a_tick() {
        let pen: Scenario = Scenario::from_bytes("pen.toml", PEN.as_bytes()).unwrap();
        let (folder, level) = (tempfile::tempdir().unwrap(), pen.stage().load().unwrap());
        let config = ServerConfig::new(level.hash()).with_spawn([0.0; 3], [0.0, 0.0, -1.0]);
        let server =
            Server::new(pen.rules(0).clone(), config.with_predicted_contact(true)).unwrap();
        let (name, stage) = (folder.path().join("match.replay"), pen.stage().clone());
        let mut recording = Recording::start(name, stage, level.hash(), &server).unwrap();
        recording.recorder = recording.recorder.with_size_limit(30_000);
        let (mut simulation, mut world) = (Simulation::new(server, 1), level.world().clone());
        for id in [1, 2] {
            let client = Client::new(ClientConfig::new(level.hash())).unwrap();
            simulation.connect(PlayerId(id), client, Conditions::default());
        }
        let (mut played, mut pushed) = (0, 0);
        for _ in 0..600 {
            // Both make for the middle, so they keep pushing each other.
            simulation.step_in(&mut world, |_, state, _| {
                let (yaw, _) = state.angles_toward(-state.position().as_vec3());
                Input::default().with_move(0.0, 0.5).with_look(yaw, 0.0)
            });
            let server = simulation.server();
            played += u64::from(server.players().count() > 0);
            pushed += server.players().filter(|player| !player.obstacles().is_empty()).count();
            recording.tick(server).unwrap();
        }
        recording.finish().unwrap();
        assert!(pushed > 500, "{pushed}");

        let ticks = ["match.replay", "match-2.replay"].map(|name| {
            let replay: Replay = Replay::load(folder.path().join(name)).unwrap();
            let (mut playback, mut world) = (Playback::new(&replay), level.world().clone());
            while playback.step_in(&mut world) {}
            assert_eq!((replay.ending(), playback.difference()), (Ending::Complete, None));
            assert!(!world.body("floor", 0).unwrap().triggers().is_empty());
            replay.ticks()
        });
        // Nobody told it of the joins, so it begins after the first step.
        assert_eq!(ticks[0] + ticks[1], played - 1);
    }
}
