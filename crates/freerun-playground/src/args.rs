//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use bevy_freerun::prelude::Perspective;
use clap::{ArgGroup, Parser, ValueEnum};
use freerun::{DVec3, Preset};
use freerun_files::{Level, LevelOptions, Pilot, Stage, UpAxis};

use crate::figure::Casting;

/// The most bots that a host runs.
pub const MAX_BOTS: usize = 32;

/// Play every Freerun move, alone or online, and tune them as you go.
#[derive(Parser)]
#[command(name = "freerun-playground", version)]
#[command(group(ArgGroup::new("activity").args(["host", "join", "scenario", "demo", "replay"])))]
#[command(group(ArgGroup::new("recorded").args(["scenario", "demo", "replay"])))]
pub struct Args {
    /// A .glb, .gltf, .obj or .map file, `course` or `harbour`. With no argument at all, the harbour
    #[arg(default_value = Level::COURSE, conflicts_with_all = ["scenario", "replay"])]
    level: PathBuf,
    /// Metres in one unit of the level file [default: 1, or 1/32 in a .map]
    #[arg(long, value_name = "N", conflicts_with_all = ["scenario", "replay"])]
    scale: Option<f64>,
    /// The axis that points up in the level file [default: y, or z in a .map]
    #[arg(long, value_enum, conflicts_with_all = ["scenario", "replay"])]
    up: Option<Up>,
    /// A folder above the level's own, anywhere in which a glTF file may have its buffers
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["scenario", "replay"])]
    root: Option<PathBuf>,
    /// Where the feet start
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["scenario", "replay"])]
    spawn: Option<DVec3>,
    /// A preset, a jump style, or a tuning file, which is reloaded when it changes [default: `parkour` on the harbour, else `default`]
    #[arg(long, value_name = "NAME|FILE")]
    #[arg(conflicts_with_all = ["scenario", "replay", "join"])]
    tuning: Option<String>,
    /// The view to start in. With --pictures, each view that is listed gets one
    #[arg(long, value_enum, value_delimiter = ',', default_value = "third")]
    pub view: Vec<View>,
    /// The size of the window
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    pub size: [u32; 2],
    /// Simpler graphics, for a software renderer
    #[arg(long)]
    pub low: bool,
    /// Where best runs are kept [default: `freerun` in the user's data folder]
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,

    /// A rigged .glb or .gltf figure for the characters. Its animations are chosen by their names
    #[arg(long, value_name = "FILE", help_heading = "Figure")]
    pub figure: Option<PathBuf>,
    /// The figure's animation for a mode, with the speed that it shows if it is a gait
    #[arg(long, value_name = "MODE=NAME[@SPEED]", requires = "figure", help_heading = "Figure")]
    pub animation: Vec<Casting>,
    /// An animation of the figure whose root motion Z plays
    #[arg(long, value_name = "NAME", requires = "figure", help_heading = "Figure")]
    #[arg(conflicts_with_all = ["scenario", "replay", "join"])]
    pub clip: Vec<String>,

    /// Run a server, and play on it
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = crate::online::DEFAULT_ADDRESS)]
    #[arg(help_heading = "Online")]
    pub host: Option<String>,
    /// Host beyond this machine with no key: anyone who can reach it can join, read and forge its packets
    #[arg(long, requires = "host", help_heading = "Online")]
    pub insecure: bool,
    /// Bots to add to the hosted game
    #[arg(long, value_name = "N", default_value_t = 0, requires = "host", help_heading = "Online")]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(..=MAX_BOTS as u64))]
    pub bots: usize,
    /// Play on the server at an address, or on the one that a connect token's file names
    #[arg(long, value_name = "ADDRESS|TOKEN", help_heading = "Online")]
    pub join: Option<String>,
    /// Watch the others on that server, with no character
    #[arg(long, requires = "join", help_heading = "Online")]
    pub spectate: bool,

    /// Record from the first tick to a replay file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["host", "join", "replay"], help_heading = "Scripted")]
    pub record: Option<PathBuf>,
    /// Play a scenario file
    #[arg(long, value_name = "FILE", help_heading = "Scripted")]
    pub scenario: Option<PathBuf>,
    /// Watch the demo pilot run a built-in level
    #[arg(long, help_heading = "Scripted")]
    pub demo: bool,
    /// Play a replay file
    #[arg(long, value_name = "FILE", help_heading = "Scripted")]
    pub replay: Option<PathBuf>,
    /// Play at a fixed step, save a PNG at each of these times, and quit
    #[arg(long, value_name = "SECONDS,...", value_delimiter = ',', value_parser = seconds)]
    #[arg(requires = "recorded", help_heading = "Scripted")]
    pub pictures: Vec<f32>,
    /// The folder for the pictures
    #[arg(
        long,
        value_name = "FOLDER",
        default_value = ".",
        requires = "pictures",
        help_heading = "Scripted"
    )]
    pub out: PathBuf,
    /// Leave the HUD out
    #[arg(long, help_heading = "Scripted")]
    pub no_hud: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Up {
    Y,
    Z,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum View {
    First,
    Third,
}

impl View {
    pub fn name(self) -> &'static str {
        ["first", "third"][self as usize]
    }

    pub fn perspective(self) -> Perspective {
        [Perspective::FirstPerson, Perspective::ThirdPerson][self as usize]
    }
}

impl Args {
    /// Parses a command line. A bare one opens the harbour; with any flag, the level is the course.
    pub fn read(words: impl IntoIterator<Item: Into<OsString>>) -> Result<Self, clap::Error> {
        let mut words: Vec<OsString> = words.into_iter().map(Into::into).collect();
        if words.len() == 1 {
            words.push(Level::HARBOUR.into());
        }
        Self::try_parse_from(words)
    }

    /// A built-in level is played with the preset that it is laid out for.
    pub fn tuning(&self) -> &str {
        let preset = Pilot::of_level(&self.level).map_or(Preset::Default, |pilot| pilot.preset());
        self.tuning.as_deref().unwrap_or(preset.name())
    }

    pub fn stage(&self) -> freerun_files::Result<Stage> {
        let mut options = LevelOptions::default();
        if let Some(scale) = self.scale {
            options = options.with_scale(scale);
        }
        if let Some(up) = self.up {
            options = options.with_up([UpAxis::Y, UpAxis::Z][up as usize]);
        }
        if let Some(feet) = self.spawn {
            options = options.with_spawn(feet);
        }
        if let Some(root) = &self.root {
            options = options.with_root(&self.level, root)?;
        }
        Ok(Stage::level(&self.level, options))
    }

    pub fn data_folder(&self) -> Option<PathBuf> {
        self.data.clone().or_else(|| Some(dirs::data_local_dir()?.join("freerun")))
    }
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str, separator: char) -> Option<[T; N]> {
    let parts: Option<Vec<T>> =
        text.split(separator).map(|part| part.trim().parse().ok()).collect();
    parts?.try_into().ok()
}

fn point(text: &str) -> Result<DVec3, &'static str> {
    numbers::<f64, 3>(text, ',').map(DVec3::from).ok_or("expected three numbers, such as 0,1.5,-4")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let fits = |size: &[u32; 2]| size.iter().all(|side| (200..=8192).contains(side));
    numbers(text, 'x')
        .filter(fits)
        .ok_or("expected a width and a height from 200 to 8192, such as 1280x720")
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    let time = text.trim().parse().ok().filter(|time: &f32| time.is_finite() && *time >= 0.0);
    time.ok_or("expected a number of seconds from 0 up")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Args, clap::Error> {
        Args::read(["play"].into_iter().chain(line.split_whitespace()))
    }

    #[test]
    fn only_a_bare_command_line_opens_the_harbour() {
        for (line, level, tuning) in [
            ("", "harbour", "parkour"),
            ("--low", "course", "default"),
            ("--demo", "course", "default"),
            ("harbour --demo", "harbour", "parkour"),
            ("harbour --tuning quake", "harbour", "quake"),
            ("map.obj", "map.obj", "default"),
        ] {
            let args = parse(line).unwrap();
            assert_eq!((args.level.to_str().unwrap(), args.tuning()), (level, tuning), "{line}");
        }
    }

    #[test]
    fn what_goes_together_is_accepted() {
        for line in [
            "",
            "map.obj --spawn -1,2,-3 --up z",
            "--host --bots 3",
            "--figure a.glb --animation walk=Run@6 --animation air=Fall --clip Roll",
            "--demo --pictures 1,2.5 --view first,third",
        ] {
            assert!(parse(line).is_ok(), "{line}");
        }
    }

    #[test]
    fn what_would_be_ignored_is_refused() {
        for line in [
            "--pictures 1",
            "--bots 2",
            "--host --join a",
            "map.obj --replay a",
            "--size 0x0",
            "--clip Roll",
            "--figure a.glb --animation walk",
            "--figure a.glb --animation walk=Run@-1",
            "--demo --pictures nan",
        ] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
