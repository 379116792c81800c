//! `freerun token`: makes keys and connect tokens.

use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use freerun_net::PlayerId;
use freerun_net::udp::{Key, Token};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::online::{self, DEFAULT_ADDRESS};
use crate::output::{Output, note};

#[derive(clap::Args)]
#[command(
    after_help = "With no options, it prints a new key.\n\nA token is good for one connection within five minutes, and must be made after the server has started."
)]
pub struct Args {
    /// Write a new key to this file, which must not exist and which only you can read
    #[arg(long, value_name = "FILE", conflicts_with = "key")]
    new_key: Option<PathBuf>,
    /// Print tokens for the server that has this key
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The server's public address
    #[arg(long, value_name = "ADDRESS", default_value = DEFAULT_ADDRESS, requires = "key")]
    server: SocketAddr,
    /// The id of the first token's player. The next token's is one more
    #[arg(long, value_name = "ID", default_value_t = 1, requires = "key")]
    player: u64,
    /// How many tokens
    #[arg(long, value_name = "N", default_value_t = 1, requires = "key", value_parser = online::player_count())]
    count: u64,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let (lines, object) = match (&args.key, &args.new_key) {
        (Some(path), _) => {
            let key = online::read_key(path)?;
            let token = |index| {
                Ok(key.token(PlayerId(args.player.wrapping_add(index)), args.server)?.to_string())
            };
            let tokens = (0..args.count).map(token).collect::<Outcome<Vec<String>>>()?;
            let object = json!({ "tokens": tokens, "lifetime_seconds": Token::LIFETIME.as_secs() });
            (tokens, object)
        }
        (None, Some(path)) => {
            write_key(path).map_err(|error| {
                Failure::Input(format!("cannot write {}: {error}", path.display()))
            })?;
            note(format_args!("wrote a new key to {}", path.display()));
            (Vec::new(), json!({ "key_file": path.to_string_lossy() }))
        }
        (None, None) => {
            let key = Key::generate().to_string();
            note(
                "This is a new key. Keep it secret, in a file, for `serve --key FILE` and `token --key FILE`.",
            );
            (vec![key.clone()], json!({ "key": key }))
        }
    };
    if out.wants_json() {
        return Ok(out.json(&object)?);
    }
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{line}"))?)
}

fn write_key(path: &Path) -> std::io::Result<()> {
    let mut options = std::fs::File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    writeln!(options.open(path)?, "{}", Key::generate())
}
