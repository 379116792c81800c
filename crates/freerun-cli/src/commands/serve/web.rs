//! Letting browsers in, if that was asked for.

use std::io::Read;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use freerun_files::FileGuard;
use freerun_net::udp::{Access, BrowserConfig, ServerSocket};

use crate::failure::{Failure, Outcome};
use crate::online;

/// More than any chain of certificates takes.
const MAX_PEM_FILE: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct WebArgs {
    /// Also take browsers, on this UDP port by WebTransport and on the same TCP port by WebSocket [default: 127.0.0.1:7778]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "127.0.0.1:7778")]
    web: Option<String>,
    /// The certificate chain that browsers are shown, as PEM. On loopback the server can make its own
    #[arg(long, value_name = "FILE", requires_all = ["web", "web_private_key"])]
    web_certificate: Option<PathBuf>,
    /// That certificate's private key, as PEM
    #[arg(long, value_name = "FILE", requires = "web_certificate")]
    web_private_key: Option<PathBuf>,
    /// Take pages from this origin, such as https://game.example, or from any with '*'. May be repeated [default: pages on localhost]
    #[arg(long, value_name = "URL", requires = "web")]
    #[allow(rustdoc::bare_urls, reason = "it is help text")]
    web_origin: Vec<String>,
}

/// What the flags ask for, checked before the level is loaded.
pub struct Web {
    address: SocketAddr,
    config: BrowserConfig,
    scheme: &'static str,
}

impl WebArgs {
    pub fn prepare(&self, access: &Access, guard: &mut FileGuard) -> Outcome<Option<Web>> {
        let Some(address) = &self.web else { return Ok(None) };
        let address = online::resolve(address)?;
        let files = self.web_certificate.as_ref().zip(self.web_private_key.as_ref());
        let lacks = match access {
            _ if address.ip().is_loopback() => None,
            Access::Loopback => Some("--key FILE and a certificate, or --insecure"),
            Access::Key { .. } if files.is_none() => {
                Some("--web-certificate FILE and --web-private-key FILE")
            }
            _ => None,
        };
        if let Some(flags) = lacks {
            return Err(Failure::Usage(format!(
                "{address} can be reached from other machines. Give {flags}"
            )));
        }
        let mut config = self
            .web_origin
            .iter()
            .try_fold(BrowserConfig::default(), |config, origin| config.with_origin(origin))
            .map_err(|error| Failure::Usage(format!("--web-origin: {error}")))?;
        if let Some((chain, key)) = files {
            [chain, key].into_iter().for_each(|path| guard.protect(path));
            config = config.with_certificate(&read(chain)?, &read(key)?).map_err(|error| {
                Failure::Input(format!("{} and {}: {error}", chain.display(), key.display()))
            })?;
        }
        Ok(Some(Web { address, config, scheme: if files.is_some() { "https" } else { "http" } }))
    }
}

impl Web {
    /// Returns the address that a page gives to join.
    pub fn open(self, socket: &mut ServerSocket) -> Outcome<String> {
        if self.address.port() == socket.local_addr().port() {
            return Err(Failure::Usage("--web and --listen need different ports".into()));
        }
        Ok(format!("{}://{}", self.scheme, socket.admit_browsers(self.address, self.config)?))
    }
}

fn read(path: &Path) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_PEM_FILE).read_to_end(&mut bytes))
        .map_err(|error| Failure::Input(format!("{}: {error}", path.display())))?;
    Ok(bytes)
}
