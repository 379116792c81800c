//! A server's recording. It replaces no earlier one, and goes on in a new file when one is full.

use std::path::{Path, PathBuf};

use freerun_files::{Recorder, Result, Stage};
use freerun_net::{Server, ServerEvent};

pub struct Recording {
    recorder: Recorder,
    /// The name that was asked for, from which each file's is made.
    name: PathBuf,
    stage: Stage,
    level_hash: u64,
}

impl Recording {
    pub fn start(name: PathBuf, stage: Stage, level_hash: u64, server: &Server) -> Result<Self> {
        let recorder = Recorder::create_new(&name, &stage, level_hash, server.rules())?;
        Ok(Self { recorder, name, stage, level_hash })
    }

    /// The file that is being written.
    pub fn path(&self) -> &Path {
        self.recorder.path().unwrap_or(&self.name)
    }

    pub fn event(&mut self, event: &ServerEvent, server: &Server) {
        if let ServerEvent::Joined { player, .. } = event
            && let Some(joined) = server.player(*player)
        {
            self.recorder.join(player.0, joined.state());
        }
    }

    /// Records the tick that the server has just stepped. Returns whether a new file has begun.
    pub fn tick(&mut self, server: &Server) -> Result<bool> {
        self.recorder.retune(server.rules());
        for player in server.players() {
            self.recorder.step(player.id().0, player.input(), player.effects(), player.state());
        }
        self.recorder.end_tick()?;
        // What is not a file, such as a pipe, cannot be followed by another.
        if !(self.recorder.is_nearly_full() && self.path().is_file()) {
            return Ok(false);
        }
        let mut next =
            Recorder::create_new(&self.name, &self.stage, self.level_hash, server.rules())?;
        server.players().for_each(|player| next.join(player.id().0, player.state()));
        std::mem::replace(&mut self.recorder, next).finish().map(|_| true)
    }

    pub fn finish(self) -> Result<()> {
        self.recorder.finish().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use freerun::{Input, Rules, Tuning};
    use freerun_files::{Ending, Playback, Replay};
    use freerun_net::{Client, ClientConfig, Conditions, PlayerId, ServerConfig, Simulation};

    use super::*;

    #[test]
    fn a_full_recording_goes_on_in_the_next_file_without_losing_a_tick() {
        let (folder, level) = (tempfile::tempdir().unwrap(), Stage::default().load().unwrap());
        let config =
            ServerConfig::new(level.hash()).with_spawn([0.0, 900.0, 0.0], [0.0, 0.0, -1.0]);
        let server = Server::new(Rules::new(Tuning::default(), 60).unwrap(), config).unwrap();
        let name = folder.path().join("match.replay");
        let mut recording =
            Recording::start(name, Stage::default(), level.hash(), &server).unwrap();
        recording.recorder = recording.recorder.with_size_limit(7000);
        let mut simulation = Simulation::new(server, 1);
        let client = Client::new(ClientConfig::new(level.hash())).unwrap();
        simulation.connect(PlayerId(1), client, Conditions::default());
        let mut played = 0;
        for tick in 0..1500 {
            let look = Input::default().with_look((tick * tick) as f32, 0.0);
            simulation.step(level.world(), |_, _, _| look);
            played += simulation.server().players().count() as u64;
            recording.tick(simulation.server()).unwrap();
        }
        recording.finish().unwrap();

        let ticks = ["match.replay", "match-2.replay"].map(|name| {
            let replay: Replay = Replay::load(folder.path().join(name)).unwrap();
            let mut playback = Playback::new(&replay);
            while playback.step(level.world()) {}
            assert_eq!((replay.ending(), playback.difference()), (Ending::Complete, None));
            replay.ticks()
        });
        // Nobody told it of the join, so it begins after the player's first step.
        assert_eq!(ticks[0] + ticks[1], played - 1);
    }
}
