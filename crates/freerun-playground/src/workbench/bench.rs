//! The tuning that is being worked on: its history, and its file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui::util::undoer::{Settings, Undoer};
use freerun::tuning::Value;
use freerun::{Clip, Name, Preset, Tuning};
use freerun_files::{JumpStyle, TuningFile, TuningWatcher};

/// Where tuning is saved if no file was named.
const DEFAULT_FILE: &str = "tuning.toml";

/// A tuning, and the preset that it is saved as differences from.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub preset: String,
    pub base: Tuning,
    pub tuning: Tuning,
}

impl Draft {
    pub fn of_preset(preset: Preset) -> Self {
        Self { preset: preset.name().into(), base: preset.tuning(), tuning: preset.tuning() }
    }

    fn of_file(file: &TuningFile) -> Self {
        Self {
            preset: file.preset().into(),
            base: file.base().clone(),
            tuning: file.tuning().clone(),
        }
    }
}

/// Its draft is always valid.
#[derive(Resource)]
pub struct Workbench {
    draft: Draft,
    history: Undoer<Draft>,
    settled: bool,
    /// The draft as it was before a jump style was tried over it.
    before_style: Option<Tuning>,
    watcher: Option<TuningWatcher>,
    path: PathBuf,
    /// Clips from the command line, which outlast a change of preset and are never saved.
    clips: Vec<(Name, Clip)>,
}

impl Workbench {
    pub fn new(draft: Draft) -> Self {
        let mut history = Undoer::with_settings(Settings { stable_time: 0.0, ..default() });
        history.add_undo(&draft);
        Self {
            draft,
            history,
            settled: true,
            before_style: None,
            watcher: None,
            path: unused(DEFAULT_FILE),
            clips: Vec::new(),
        }
    }

    /// Opens a preset or a jump style by its name, or a file, which is then watched.
    pub fn open(source: &str) -> freerun_files::Result<Self> {
        if Preset::from_name(source).is_some() || JumpStyle::from_name(source).is_some() {
            return Ok(Self::new(Draft::of_file(&TuningFile::load(source)?)));
        }
        let watcher = TuningWatcher::new(source)?;
        let draft = Draft::of_file(watcher.file());
        Ok(Self { watcher: Some(watcher), path: source.into(), ..Self::new(draft) })
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    pub fn add_clip(&mut self, name: Name, clip: Clip) {
        self.clips.push((name, clip));
    }

    /// The tuning to play with: the draft's, with the added clips.
    pub fn in_force(&self) -> Cow<'_, Tuning> {
        let mut tuning = Cow::Borrowed(&self.draft.tuning);
        for (name, clip) in &self.clips {
            tuning.to_mut().clips.insert(*name, clip.clone());
        }
        tuning
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_saved(&self) -> bool {
        self.watcher.as_ref().is_some_and(|watcher| *watcher.file().tuning() == self.draft.tuning)
    }

    /// What is wrong with the file as it now stands.
    pub fn file_error(&self) -> Option<&freerun_files::Error> {
        self.watcher.as_ref()?.error()
    }

    pub fn set(&mut self, key: &str, value: Value) -> Result<(), freerun::Error> {
        let mut tuning = self.draft.tuning.clone();
        tuning.set(key, value)?;
        tuning.validate()?;
        self.replace(Draft { tuning, ..self.draft.clone() });
        Ok(())
    }

    pub fn replace(&mut self, draft: Draft) {
        (self.draft, self.before_style, self.settled) = (draft, None, false);
    }

    /// Tries a jump style. With `None`, goes back to the jump from before the first was tried.
    pub fn try_style(&mut self, style: Option<JumpStyle>) {
        let own = self.before_style.get_or_insert_with(|| self.draft.tuning.clone());
        self.draft.tuning = own.clone();
        if let Some(style) = style {
            style.apply(&mut self.draft.tuning);
        }
        self.settled = false;
    }

    /// Ends a step of the history. All changes since the last call are undone together.
    pub fn settle(&mut self) {
        self.history.feed_state(0.0, &self.draft);
        self.history.add_undo(&self.draft);
        self.settled = true;
    }

    pub fn is_settled(&self) -> bool {
        self.settled
    }

    pub fn can_undo(&self) -> bool {
        self.history.has_undo(&self.draft)
    }

    pub fn can_redo(&self) -> bool {
        self.history.has_redo(&self.draft)
    }

    pub fn undo(&mut self) {
        if let Some(draft) = self.history.undo(&self.draft).cloned() {
            self.replace(draft);
        }
    }

    pub fn redo(&mut self) {
        if let Some(draft) = self.history.redo(&self.draft).cloned() {
            self.replace(draft);
        }
    }

    pub fn save(&mut self) -> freerun_files::Result<()> {
        TuningFile::save(&self.path, &self.draft.preset, &self.draft.tuning)?;
        self.watcher = Some(TuningWatcher::new(&self.path)?);
        Ok(())
    }

    /// Takes in a change to the file, if there was one. Unsaved edits are then one undo away.
    pub fn reload(&mut self) -> Option<Result<(), String>> {
        let loaded = self.watcher.as_mut()?.poll()?.map(Draft::of_file);
        Some(loaded.map(|draft| self.replace(draft)).map_err(|error| error.to_string()))
    }
}

/// `name`, or the first of `stem-2.ext`, `stem-3.ext`… that no file has yet.
pub fn unused(name: &str) -> PathBuf {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let numbered = (2..).map(|number: u32| format!("{stem}-{number}.{extension}"));
    let mut paths = std::iter::once(name.to_owned()).chain(numbered).map(PathBuf::from);
    paths.find(|path| !path.exists()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bench() -> Workbench {
        Workbench::new(Draft::of_preset(Preset::Default))
    }

    #[test]
    fn a_whole_drag_is_one_step_of_undo() {
        let mut bench = bench();
        for speed in [6.5, 7.0, 7.5] {
            bench.set("walk.speed", Value::Number(speed)).unwrap();
        }
        bench.settle();
        bench.undo();
        assert_eq!(bench.draft().tuning.walk.speed, 6.0);
        bench.settle();
        bench.redo();
        assert_eq!(bench.draft().tuning.walk.speed, 7.5);
    }

    #[test]
    fn an_edit_that_breaks_another_key_changes_nothing() {
        let mut bench = bench();
        assert!(bench.set("body.radius", Value::Number(1.5)).is_err());
        assert_eq!(bench.draft().tuning, Tuning::default());
    }

    #[test]
    fn trying_styles_loses_no_edit() {
        let mut bench = bench();
        bench.set("air.acceleration", Value::Number(33.0)).unwrap();
        let own = bench.draft().tuning.clone();
        bench.try_style(Some(JumpStyle::Floaty));
        bench.try_style(Some(JumpStyle::Heavy));
        assert_ne!(bench.draft().tuning.jump, own.jump);
        bench.try_style(None);
        assert_eq!(bench.draft().tuning, own);
    }
}
