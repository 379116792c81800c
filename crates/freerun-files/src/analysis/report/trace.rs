//! Every tick of a run, as JSON Lines or CSV.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use freerun::{Appearance, DVec3, Game, Name, Quat, Vec3};
use serde::Serialize;

use super::event::FlatEvent;
use crate::formats::{sink, source};
use crate::{Frame, Result, plain};

const CSV_HEADER: &str = "tick,time,position_x,position_y,position_z,velocity_x,velocity_y,velocity_z,\
                          mode,grounded,height,camera_roll,events,facing\n";

/// Writes one line for each [`Frame`], with numbers that read back to the same bits.
pub struct Trace<'w> {
    writer: BufWriter<Box<dyn Write + 'w>>,
    is_csv: bool,
    path: Option<PathBuf>,
}

#[derive(Serialize)]
struct Line {
    tick: u64,
    time: f64,
    position: DVec3,
    velocity: Vec3,
    mode: Name,
    grounded: bool,
    height: f32,
    camera_roll: f32,
    events: Vec<FlatEvent>,
    facing: f32,
}

impl<'w> Trace<'w> {
    /// Starts a file: CSV for a `.csv` name, and JSON Lines for any other.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let unwritable = |cause| sink::unwritable(path, cause);
        let mut trace = Self::json_lines(File::create(path).map_err(unwritable)?);
        (trace.is_csv, trace.path) = (source::extension(path) == "csv", Some(path.to_owned()));
        if trace.is_csv {
            trace.writer.write_all(CSV_HEADER.as_bytes()).map_err(unwritable)?;
        }
        Ok(trace)
    }

    /// JSON Lines to any writer, which need not be buffered.
    pub fn json_lines(writer: impl Write + 'w) -> Self {
        Self { writer: BufWriter::new(Box::new(writer)), is_csv: false, path: None }
    }

    /// Adds a line.
    pub fn write<G: Game>(&mut self, frame: &Frame<G>) -> io::Result<()> {
        let seen = &frame.appearance;
        let line = Line {
            tick: frame.tick,
            time: frame.time,
            position: seen.position,
            velocity: seen.velocity,
            mode: seen.mode,
            grounded: seen.grounded,
            height: seen.height,
            camera_roll: frame.camera_roll,
            events: frame.events.iter().map(FlatEvent::from).collect(),
            facing: facing(seen),
        };
        let text = if self.is_csv { line.to_csv()? } else { serde_json::to_string(&line)? };
        writeln!(self.writer, "{text}").map_err(|error| self.name(error))
    }

    /// Writes what is still buffered.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.name(error))
    }

    fn name(&self, error: io::Error) -> io::Error {
        match &self.path {
            Some(path) => io::Error::new(error.kind(), sink::unwritable(path, &error)),
            None => error,
        }
    }
}

impl Line {
    fn to_csv(&self) -> io::Result<String> {
        let Self {
            tick,
            time,
            position: at,
            velocity: v,
            grounded,
            height,
            camera_roll,
            facing,
            ..
        } = self;
        let events = if self.events.is_empty() {
            String::new()
        } else {
            cell(&serde_json::to_string(&self.events)?)
        };
        let (mode, motion) = (
            cell(self.mode.as_str()),
            format!("{},{},{},{},{},{}", at.x, at.y, at.z, v.x, v.y, v.z),
        );
        Ok(format!(
            "{tick},{time},{motion},{mode},{grounded},{height},{camera_roll},{events},{facing}"
        ))
    }
}

/// Degrees to the left of -Z that the body is turned. Under tilted gravity, -Z tilts along with up.
fn facing<G: Game>(seen: &Appearance<G>) -> f32 {
    let ahead = Quat::from_arc(seen.up(), Vec3::Y) * (seen.frame * -Vec3::Z);
    let frame_yaw = libm::atan2f(-ahead.x, -ahead.z).to_degrees();
    libm::remainderf(frame_yaw + seen.body_yaw(), 360.0) + 0.0
}

/// Text that stays one cell, and that a spreadsheet does not take for a formula.
fn cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let text = format!("{guard}{}", plain(text));
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_one_cell_of_text() {
        let cells = ["walk", "=1+1", "a,\"b\"", "two\nlines"].map(super::cell);
        assert_eq!(cells, ["walk", "'=1+1", "\"a,\"\"b\"\"\"", r"two\nlines"]);
    }
}
