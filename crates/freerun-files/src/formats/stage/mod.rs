//! How scenarios and replays say which world they happen in.

mod block;
pub(crate) mod keys;
mod motion;
mod volume;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use freerun::{Moment, World};

use crate::formats::document::{Table, literal, nearest};
use crate::formats::{sink, source};
use crate::{Error, Level, LevelOptions, Part, Result, UpAxis, built_in};

/// The most tables of each kind in a scenario.
const BLOCKS: usize = 10_000;
/// A door is tried at tick 0, which is the same moment at every tick rate.
const ANY_TICK_RATE: u32 = 60;

/// Reads a table into a part, which has the given name unless the table names it.
type Read = fn(Table, &str) -> Result<Part>;
const KINDS: [(&str, Read); 4] = [
    ("box", block::read_box),
    ("platform", block::read_platform),
    ("volume", volume::read_volume),
    ("line", volume::read_line),
];

/// What a name in a scenario must turn out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Body,
    /// A body that waits to be triggered.
    Door,
}

/// How to find a world: a level file, a built-in level or empty space, with a scenario's own boxes,
/// platforms, volumes and lines. The default is empty space.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    level: Option<PathBuf>,
    options: LevelOptions,
    /// An error that points at the line which names the level, in case the level fails to load.
    named_at: Option<Error>,
    /// Why `root` could not be used. It waits for loading, since a replay can do without its level.
    bad_root: Option<Error>,
    blocks: Vec<Part>,
    /// The blocks' original text. Copying it into another file gives exactly the same numbers.
    blocks_toml: String,
    /// The bodies that are referred to, each with the file that does so.
    required: BTreeMap<(String, Need), PathBuf>,
}

impl Stage {
    /// The top-level keys that a file describes it with.
    pub(crate) const KEYS: [&str; 8] =
        ["level", "scale", "up", "root", "box", "platform", "volume", "line"];

    /// What [`Level::load`] gives for these arguments.
    pub fn level(path: impl AsRef<Path>, options: LevelOptions) -> Self {
        Self { options, ..Self::default() }.with_path(path)
    }

    /// The same stage, with its level file in another place.
    #[must_use]
    pub(crate) fn with_path(self, path: impl AsRef<Path>) -> Self {
        Self { level: Some(path.as_ref().to_owned()), named_at: None, bad_root: None, ..self }
    }

    /// The level's file, or `course`. Empty space has none.
    pub fn path(&self) -> Option<&Path> {
        self.level.as_deref()
    }

    /// How the level's file is read.
    pub fn options(&self) -> &LevelOptions {
        &self.options
    }

    /// Loads the level, and adds the scenario's own things to it as parts.
    pub fn load(&self) -> Result<Level> {
        self.load_by(|path, options| Level::load(path, options))
    }

    /// The level as version 0.1.0 read its file, which for a few files differs from today's.
    pub(super) fn load_as_released(&self) -> Result<Level> {
        self.load_by(Level::load_as_released)
    }

    fn load_by(&self, load: fn(&Path, &LevelOptions) -> Result<Level>) -> Result<Level> {
        self.bad_root.clone().map_or(Ok(()), Err)?;
        let locate = |error: Error| match &self.named_at {
            Some(place) => place.because(format_args!("level {error}")),
            None => error,
        };
        let level = match &self.level {
            Some(path) => load(path, &self.options).map_err(locate)?,
            None => Level::empty(),
        };
        let path = self.path().unwrap_or(Path::new("scenario"));
        let level =
            level.with_parts(&self.blocks).map_err(|cause| locate(Error::new(path, cause)))?;
        self.check_required(&level).map(|()| level)
    }

    pub(crate) fn read(root: &Table) -> Result<Self> {
        let mut stage = Self::default();
        if let Some(field) = root.get("level") {
            stage.level = Some(match field.text()? {
                name if built_in::named(Path::new(name)).is_some() => name.into(),
                file => source::beside(field.file(), file),
            });
            stage.named_at = Some(field.locate(""));
        }
        if let Some(field) = root.get("scale") {
            let scale = Some(field.number::<f64>()?).filter(|&scale| scale > 0.0);
            stage.options =
                stage.options.with_scale(scale.ok_or_else(|| field.expected("above 0"))?);
        }
        if let Some(field) = root.get("up") {
            stage.options =
                stage.options.with_up(field.choice("axis", &[UpAxis::Y, UpAxis::Z], axis_name)?);
        }
        if let Some(field) = root.get("root") {
            let level = stage.path().ok_or_else(|| field.error("does nothing without `level`"))?;
            match stage
                .options
                .with_root(level, source::beside(field.file(), field.text()?).join("."))
            {
                Ok(options) => stage.options = options,
                Err(error) => stage.bad_root = Some(field.locate(format_args!("level {error}"))),
            }
        }
        let mut keys = BTreeSet::new();
        for (kind, read) in KINDS {
            for (entry, number) in root.each(kind, BLOCKS)?.iter().zip(1..) {
                entry.read(|table| {
                    stage.note(kind, &table)?;
                    let whole = table.whole().clone();
                    let part = read(table, &format!("scenario {kind} {number}"))?;
                    if !keys.insert(part.key()) {
                        return Err(whole
                            .error(format_args!("is the second to be named `{}`", part.name())));
                    }
                    stage.blocks.push(part);
                    Ok(())
                })?;
            }
        }
        Ok(stage)
    }

    /// Keeps a table's text, and what it needs of the level.
    fn note(&mut self, kind: &str, table: &Table) -> Result<()> {
        self.blocks_toml += &format!("\n[[{kind}]]\n");
        for field in table.fields() {
            self.blocks_toml += &literal::line(&literal::key(field.key()), field.inline());
        }
        if let Some(door) = table.get("triggers") {
            self.require(door.file(), door.text()?.to_owned(), Need::Door);
        }
        Ok(())
    }

    /// Makes [`load`](Self::load) fail unless the world has such a body of this name.
    pub(super) fn require(&mut self, file: &Path, name: String, need: Need) {
        self.required.entry((name, need)).or_insert_with(|| file.to_owned());
    }

    fn check_required(&self, level: &Level) -> Result<()> {
        self.required.iter().try_for_each(|((name, need), file)| {
            let Some(body) = level.world().body(name.as_str(), 0) else {
                let names: Vec<&str> = level.parts().iter().map(Part::name).collect();
                let hint = nearest(name, names).map(|near| format!("; did you mean `{near}`?"));
                let cause =
                    format!("names a body `{name}`, and there is none{}", hint.unwrap_or_default());
                return Err(Error::new(file, cause));
            };
            let mut trial = World::new();
            let waits = trial.insert(0, body.clone()).is_ok()
                && trial.trigger(Moment::new(0, ANY_TICK_RATE), 0);
            if *need == Need::Door && !waits {
                let cause = format!(
                    "has a volume that triggers `{name}`, which needs `triggered` to wait for it"
                );
                return Err(Error::new(file, cause));
            }
            Ok(())
        })
    }

    /// The keys that go at the top of `file`, or of a file that has no place yet.
    pub(crate) fn top_toml(&self, file: Option<&Path>) -> String {
        let Some(level) = &self.level else {
            return String::new();
        };
        let reference = |target: &Path| match file {
            Some(file) => sink::relative(target, file),
            None => std::path::absolute(target).unwrap_or(target.to_owned()).display().to_string(),
        };
        let is_built_in = built_in::named(level).is_some();
        let name = if is_built_in { level.display().to_string() } else { reference(level) };
        let mut text = literal::line("level", literal::text(&name));
        if let Some(scale) = self.options.given_scale() {
            text += &literal::line("scale", literal::number(scale));
        }
        if let Some(up) = self.options.given_up() {
            text += &literal::line("up", literal::text(axis_name(up)));
        }
        if let Some(root) = self.options.root(level) {
            text += &literal::line("root", literal::text(&reference(&root)));
        }
        text
    }

    /// The tables that go below the top-level keys.
    pub(crate) fn tables_toml(&self) -> &str {
        &self.blocks_toml
    }
}

fn axis_name(axis: UpAxis) -> &'static str {
    match axis {
        UpAxis::Y => "y",
        UpAxis::Z => "z",
    }
}
