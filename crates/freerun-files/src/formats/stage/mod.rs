//! How scenarios and replays say which world they happen in.

mod block;
pub(crate) mod keys;

use std::path::{Path, PathBuf};

use crate::formats::document::{Table, literal};
use crate::formats::{sink, source};
use crate::{Error, Level, LevelOptions, Part, Result, UpAxis, built_in};

/// The most boxes in a scenario, and the most platforms.
const BLOCKS: usize = 10_000;

/// How to find a world: a level file, the course or empty space, with a scenario's own boxes and
/// platforms. The default is empty space.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    level: Option<PathBuf>,
    options: LevelOptions,
    /// An error at the line that names the level, to give a cause to.
    named_at: Option<Error>,
    blocks: Vec<Part>,
    /// The blocks as they were written, which is how they keep their bits in another file.
    blocks_toml: String,
}

impl Stage {
    /// The top-level keys that a file describes it with.
    pub(crate) const KEYS: [&str; 5] = ["level", "scale", "up", "box", "platform"];

    /// What [`Level::load`] gives for these arguments.
    pub fn level(path: impl AsRef<Path>, options: LevelOptions) -> Self {
        Self { options, ..Self::default() }.with_path(path)
    }

    /// The same stage, with its level file in another place.
    #[must_use]
    pub(crate) fn with_path(self, path: impl AsRef<Path>) -> Self {
        Self { level: Some(path.as_ref().to_owned()), named_at: None, ..self }
    }

    /// The level's file, or `course`. Empty space has none.
    pub fn path(&self) -> Option<&Path> {
        self.level.as_deref()
    }

    /// How the level's file is read.
    pub fn options(&self) -> &LevelOptions {
        &self.options
    }

    /// Loads the level, and adds the boxes and platforms to it as parts.
    pub fn load(&self) -> Result<Level> {
        let locate = |error: Error| match &self.named_at {
            Some(place) => place.because(format_args!("level {error}")),
            None => error,
        };
        let level = match &self.level {
            Some(path) => Level::load(path, &self.options).map_err(locate)?,
            None => Level::empty(),
        };
        let path = self.path().unwrap_or(Path::new("scenario"));
        level.with_parts(&self.blocks).map_err(|cause| locate(Error::new(path, cause)))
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
        for (kind, moves) in [("box", false), ("platform", true)] {
            for (field, number) in root.each(kind, BLOCKS)?.iter().zip(1..) {
                let table = field.table()?;
                stage.blocks_toml += &format!("\n[[{kind}]]\n");
                for field in table.fields() {
                    stage.blocks_toml += &literal::line(field.key(), field.as_written());
                }
                stage.blocks.push(block::read(table, &format!("scenario {kind} {number}"), moves)?);
            }
        }
        Ok(stage)
    }

    /// The keys that go at the top of `file`, or of a file that has no place yet.
    pub(crate) fn top_toml(&self, file: Option<&Path>) -> String {
        let Some(level) = &self.level else {
            return String::new();
        };
        let reference = match file {
            _ if built_in::named(level).is_some() => level.display().to_string(),
            Some(file) => sink::relative(level, file),
            None => {
                std::path::absolute(level).unwrap_or_else(|_| level.clone()).display().to_string()
            }
        };
        let mut text = literal::line("level", literal::text(&reference));
        if self.options.scale() != 1.0 {
            text += &literal::line("scale", literal::number(self.options.scale()));
        }
        if self.options.up() != UpAxis::default() {
            text += &literal::line("up", literal::text(axis_name(self.options.up())));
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
