//! The best run under each tuning. Those under a preset are kept on disk.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use freerun::{Preset, Rules};
use freerun_files::{Ending, Error, Level, Replay, Result};

pub struct Records {
    pub folder: Option<PathBuf>,
    level: u64,
    bests: Vec<Replay>,
}

impl Records {
    pub fn empty(folder: Option<PathBuf>, level: u64) -> Self {
        Self { folder, level, bests: Vec::new() }
    }

    /// A record from another level, or one that cannot be read, is as good as none.
    pub fn open(folder: Option<PathBuf>, level: u64) -> Self {
        let records = Self::empty(folder, level);
        let whole = |best: &Replay| best.level_hash() == level && best.ending() == Ending::Complete;
        let bests =
            records.files().filter_map(|file| Replay::load(file).ok()).filter(whole).collect();
        Self { bests, ..records }
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        Preset::ALL.iter().filter_map(|&preset| self.file(preset))
    }

    pub fn best(&self, rules: &Rules) -> Option<&Replay> {
        self.bests.iter().rev().find(|best| {
            best.rules().tuning() == rules.tuning() && best.rules().tick_rate() == rules.tick_rate()
        })
    }

    /// Keeps a run if it is the best under its rules. If it cannot be written, it still counts until
    /// the playground closes.
    pub fn offer(&mut self, run: Replay, bytes: &[u8]) -> Result<()> {
        if self.best(run.rules()).is_some_and(|best| best.ticks() <= run.ticks()) {
            return Ok(());
        }
        let preset = Preset::ALL.iter().find(|preset| preset.tuning() == *run.rules().tuning());
        self.bests.push(run);
        let (Some(folder), Some(file)) =
            (&self.folder, preset.and_then(|&preset| self.file(preset)))
        else {
            return Ok(());
        };
        let partial = file.with_extension("partial");
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&partial, bytes))
            .and_then(|()| fs::rename(&partial, &file))
            .map_err(|cause| Error::new(&file, format!("cannot be written: {cause}")))
    }

    /// Each level has files of its own, so that a run on one never replaces another's.
    fn file(&self, preset: Preset) -> Option<PathBuf> {
        static COURSE: LazyLock<u64> = LazyLock::new(|| Level::course().hash());
        let level =
            if self.level == *COURSE { String::new() } else { format!("-{:016x}", self.level) };
        Some(self.folder.as_ref()?.join(format!("best-{}{level}.replay", preset.name())))
    }
}

#[cfg(test)]
mod tests {
    use freerun::{Input, State};
    use freerun_files::{Recorder, Stage};

    use super::*;

    #[test]
    fn only_a_faster_run_on_the_same_level_and_tuning_replaces_the_best() {
        let folder = tempfile::tempdir().unwrap();
        let open = |level| Records::open(Some(folder.path().join("new")), level);
        let rules = |preset: Preset| Rules::new(preset.tuning(), 60).unwrap();
        for (level, preset, ticks) in [
            (7, Preset::Default, 30),
            (7, Preset::Default, 20),
            (7, Preset::Default, 25),
            (7, Preset::Arena, 10),
            (9, Preset::Default, 5),
        ] {
            let rules = rules(preset);
            let state = State::new([0.0; 3], &rules);
            let mut recorder = Recorder::new(Vec::new(), &Stage::default(), level, &rules).unwrap();
            recorder.join(0, &state);
            for tick in 1..=ticks {
                recorder.step(0, &Input::default(), &[], &state.clone().with_tick(tick));
                recorder.end_tick().unwrap();
            }
            let bytes = recorder.finish().unwrap();
            open(level).offer(Replay::from_bytes("run", &bytes).unwrap(), &bytes).unwrap();
        }
        assert_eq!(open(7).best(&rules(Preset::Default)).map(Replay::ticks), Some(20));
        assert_eq!(open(7).best(&rules(Preset::Arena)).map(Replay::ticks), Some(10));
        assert!(open(8).best(&rules(Preset::Default)).is_none());
    }
}
