//! The command line.

use std::path::PathBuf;

use bevy_freerun::prelude::Perspective;
use clap::{ArgGroup, Parser, ValueEnum};
use freerun::DVec3;
use freerun_files::{Level, LevelOptions, Stage, UpAxis};

/// The most bots that a host runs.
pub const MAX_BOTS: usize = 32;

/// Play every Freerun move, alone or online, and tune them as you go.
#[derive(Parser)]
#[command(name = "freerun-playground", version)]
#[command(group(ArgGroup::new("activity").args(["host", "join", "scenario", "demo", "replay"])))]
#[command(group(ArgGroup::new("recorded").args(["scenario", "demo", "replay"])))]
pub struct Args {
    /// A .glb, .gltf or .obj file, or `course`
    #[arg(default_value = Level::COURSE, conflicts_with_all = ["scenario", "replay"])]
    level: PathBuf,
    /// Metres in one unit of the level file
    #[arg(long, value_name = "N", default_value_t = 1.0, conflicts_with_all = ["scenario", "replay"])]
    scale: f64,
    /// The axis that points up in the level file
    #[arg(long, value_enum, default_value_t = Up::Y, conflicts_with_all = ["scenario", "replay"])]
    up: Up,
    /// Where the feet start
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["scenario", "replay"])]
    spawn: Option<DVec3>,
    /// A preset, a jump style, or a tuning file, which is reloaded when it changes
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    #[arg(conflicts_with_all = ["scenario", "replay", "join"])]
    pub tuning: String,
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
    pub data: Option<PathBuf>,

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

    /// Record from the first tick to a replay file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["host", "join", "replay"], help_heading = "Scripted")]
    pub record: Option<PathBuf>,
    /// Play a scenario file
    #[arg(long, value_name = "FILE", help_heading = "Scripted")]
    pub scenario: Option<PathBuf>,
    /// Watch the demo pilot run the course
    #[arg(long, conflicts_with = "level", help_heading = "Scripted")]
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
    pub fn stage(&self) -> Stage {
        let up = [UpAxis::Y, UpAxis::Z][self.up as usize];
        let options = LevelOptions::default().with_scale(self.scale).with_up(up);
        Stage::level(&self.level, self.spawn.map_or(options, |feet| options.with_spawn(feet)))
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
        Args::try_parse_from(["play"].into_iter().chain(line.split_whitespace()))
    }

    #[test]
    fn what_goes_together_is_accepted() {
        for line in [
            "",
            "map.obj --spawn -1,2,-3 --up z",
            "--host --bots 3",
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
            "--demo --pictures nan",
        ] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
