//! `--trace` and `--plot`, shared by the commands that play a run.

use std::io;
use std::path::{Path, PathBuf};

use freerun_files::{FileGuard, Frame, Level, Plot, Summary, Trace};

use crate::failure::{Failure, Outcome};

/// What to make of a run, besides its summary.
#[derive(clap::Args)]
pub struct ReportArgs {
    /// Write every tick as JSON Lines, or as CSV for a .csv name; `-` prints only the trace
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Draw the path from above and from the side, and height and speed over time
    #[arg(long, value_name = "FILE.svg", value_parser = svg_name)]
    plot: Option<PathBuf>,
}

/// The reports of a run that is under way.
pub struct Reports<'a> {
    summary: Summary,
    trace: Option<Trace<'static>>,
    plot: Option<(Plot, &'a Path)>,
}

impl ReportArgs {
    /// Whether standard output is the trace's alone.
    pub fn prints_trace(&self) -> bool {
        self.trace.as_deref() == Some(Path::new("-"))
    }

    /// The files that it will write.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let trace = self.trace.iter().filter(|_| !self.prints_trace());
        trace.chain(&self.plot).map(PathBuf::as_path)
    }

    /// Opens the reports of a run of `file`.
    pub fn open(&self, file: &Path) -> Outcome<Reports<'_>> {
        let trace = match &self.trace {
            Some(_) if self.prints_trace() => Some(Trace::json_lines(io::stdout())),
            path => path.as_ref().map(Trace::create).transpose()?,
        };
        let title = file.file_name().unwrap_or_default().to_string_lossy();
        let plot = self.plot.as_deref().map(|path| (Plot::new(&title), path));
        Ok(Reports { summary: Summary::default(), trace, plot })
    }
}

impl Reports<'_> {
    /// Adds the next frame to each.
    pub fn add(&mut self, frame: &Frame) -> io::Result<()> {
        self.summary.add(frame);
        self.plot.iter_mut().for_each(|(plot, _)| plot.add(frame));
        self.trace.iter_mut().try_for_each(|trace| trace.write(frame))
    }

    /// Completes the files.
    pub fn finish(self, level: &Level) -> Outcome<Summary> {
        self.plot.map(|(plot, path)| plot.save(path, level)).transpose()?;
        self.trace.map(Trace::finish).transpose()?;
        Ok(self.summary)
    }
}

/// Refuses a name that promises another kind of picture.
pub fn svg_name(name: &str) -> Result<PathBuf, &'static str> {
    let is_svg =
        Path::new(name).extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(name.into()) } else { Err("plots are SVG, so the name must end in .svg") }
}

/// Refuses to write over a file that the command has read, or to write one file twice.
pub fn claim_outputs<'a>(
    mut guard: FileGuard,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Outcome {
    let claimed = outputs.into_iter().try_for_each(|output| guard.claim(output));
    claimed.map_err(|error| Failure::Usage(error.to_string()))
}
