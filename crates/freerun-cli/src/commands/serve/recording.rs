//! A server's recording. It replaces no earlier one, and goes on in a new file when one is full.
//!
//! A replay has one step of everyone in each tick. A character that waits for late inputs takes its steps
//! afterwards, so each tick is held back until everyone has taken theirs.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use freerun::{BodyKey, Rules, State};
use freerun_files::{Recorder, Result, Stage};
use freerun_net::{Server, ServerEvent, Step, WorldChange};

pub struct Recording {
    recorder: Recorder,
    /// The name that was asked for, from which each file's is made.
    name: PathBuf,
    stage: Stage,
    level_hash: u64,
    /// When each door last started, which the next file must know too.
    doors: BTreeMap<BodyKey, u64>,
    /// Those who have joined since the last tick.
    joins: Vec<(u64, State)>,
    /// Oldest first, with none missing.
    held: VecDeque<Tick>,
}

/// All that happened in the steps to one tick.
struct Tick {
    number: u64,
    rules: Rules,
    joins: Vec<(u64, State)>,
    steps: Vec<(u64, Step)>,
    doors: Vec<BodyKey>,
}

impl Recording {
    pub fn start(name: PathBuf, stage: Stage, level_hash: u64, server: &Server) -> Result<Self> {
        let recorder = Recorder::create_new(&name, &stage, level_hash, server.rules())?;
        let (doors, joins, held) = Default::default();
        Ok(Self { recorder, name, stage, level_hash, doors, joins, held })
    }

    /// The file that is being written.
    pub fn path(&self) -> &Path {
        self.recorder.path().unwrap_or(&self.name)
    }

    pub fn event(&mut self, event: &ServerEvent, server: &Server) {
        if let ServerEvent::Joined { player, .. } | ServerEvent::Loaded { player, .. } = event
            && let Some(joined) = server.player(*player)
        {
            self.joins.push((player.0, joined.state().clone()));
        }
    }

    /// Records the tick that the server has just stepped. Returns whether a new file has begun.
    pub fn tick(&mut self, server: &Server) -> Result<bool> {
        // With no game on it, this server changes its world in no other way.
        let doors = server.world_changes().iter().filter_map(|change| match *change {
            WorldChange::Triggered { key, .. } => Some(key),
            _ => None,
        });
        self.held.push_back(Tick {
            number: server.tick(),
            rules: server.rules().clone(),
            joins: std::mem::take(&mut self.joins),
            steps: Vec::new(),
            doors: doors.collect(),
        });
        let (first, mut complete) = (self.held[0].number, server.tick());
        for player in server.players() {
            complete = complete.min(player.state().tick());
            for step in player.steps() {
                let index = step.state.tick().checked_sub(first);
                if let Some(tick) = index.and_then(|index| self.held.get_mut(index as usize)) {
                    tick.steps.push((player.id().0, step));
                }
            }
        }
        let mut has_begun_file = false;
        while let Some(tick) = self.held.pop_front_if(|tick| tick.number <= complete) {
            self.write(&tick)?;
            // What is not a file, such as a pipe, cannot be followed by another.
            if self.recorder.is_nearly_full() && self.path().is_file() {
                self.begin_file(&tick)?;
                has_begun_file = true;
            }
        }
        Ok(has_begun_file)
    }

    /// Whoever is still waiting for inputs leaves where it had got to.
    pub fn finish(mut self) -> Result<()> {
        std::mem::take(&mut self.held).iter().try_for_each(|tick| self.write(tick))?;
        self.recorder.finish().map(drop)
    }

    fn write(&mut self, tick: &Tick) -> Result<()> {
        tick.joins.iter().for_each(|(id, state)| self.recorder.join(*id, state));
        self.recorder.retune(&tick.rules);
        for (id, Step { input, effects, state, obstacles, targets, .. }) in &tick.steps {
            self.recorder.step_among(*id, input, effects, state, obstacles, targets);
        }
        self.recorder.end_tick()?;
        for &key in &tick.doors {
            self.recorder.trigger(tick.number, key);
            self.doors.insert(key, tick.number);
        }
        Ok(())
    }

    fn begin_file(&mut self, last: &Tick) -> Result<()> {
        let mut next = Recorder::create_new(&self.name, &self.stage, self.level_hash, &last.rules)?;
        self.doors.iter().for_each(|(&key, &tick)| next.trigger(tick, key));
        last.steps.iter().for_each(|(id, step)| next.join(*id, &step.state));
        std::mem::replace(&mut self.recorder, next).finish().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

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
        assert_eq!(record_and_play_again(Duration::ZERO), 1);
    }

    #[test]
    fn steps_that_waited_for_late_inputs_play_again_exactly() {
        assert!(record_and_play_again(Duration::from_secs(1)) > 15);
    }

    /// One player's link fails for a third of every two seconds. Returns the most steps taken in one tick.
    fn record_and_play_again(late_inputs: Duration) -> usize {
        let pen: Scenario = Scenario::from_bytes("pen.toml", PEN.as_bytes()).unwrap();
        let (folder, level) = (tempfile::tempdir().unwrap(), pen.stage().load().unwrap());
        let config = ServerConfig::new(level.hash()).with_spawn([0.0; 3], [0.0, 0.0, -1.0]);
        let server = Server::new(
            pen.rules(0).clone(),
            config.with_predicted_contact(true).with_late_inputs(late_inputs),
        )
        .unwrap();
        let (name, stage) = (folder.path().join("match.replay"), pen.stage().clone());
        let mut recording = Recording::start(name, stage, level.hash(), &server).unwrap();
        recording.recorder = recording.recorder.with_size_limit(30_000);
        let (mut simulation, mut world) = (Simulation::new(server, 1), level.world().clone());
        for id in [1, 2] {
            let client = Client::new(ClientConfig::new(level.hash())).unwrap();
            simulation.connect(PlayerId(id), client, Conditions::default());
        }
        let (mut played, mut pushed, mut most_steps) = (0, 0, 0);
        for tick in 0..600 {
            let loss = f32::from((60..80).contains(&(tick % 120)));
            simulation.set_conditions(PlayerId(2), Conditions::default().with_loss(loss));
            // Both make for the middle, so they keep pushing each other.
            simulation.step_in(&mut world, |_, state, _| {
                let (yaw, _) = state.angles_toward(-state.position().as_vec3());
                Input::default().with_move(0.0, 0.5).with_look(yaw, 0.0)
            });
            let server = simulation.server();
            played += u64::from(server.players().count() > 0);
            pushed += server.players().filter(|player| !player.obstacles().is_empty()).count();
            most_steps = server.players().map(|it| it.steps().count()).fold(most_steps, usize::max);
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
        most_steps
    }
}
