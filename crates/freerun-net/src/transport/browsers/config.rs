//! How browsers are let in: with which certificate, and from which pages.

use super::certificate::Certificate;
use crate::Error;
use url::{Host, Url};

/// Settings for [`ServerSocket::admit_browsers`](crate::udp::ServerSocket::admit_browsers).
///
/// The default suits one machine: the server makes its own certificate, and takes pages on `localhost`.
#[derive(Clone, Debug, Default)]
pub struct BrowserConfig {
    pub(super) certificate: Option<Certificate>,
    pub(super) origins: Origins,
}

impl BrowserConfig {
    /// Serves with this certificate chain and its private key, each the contents of a PEM file.
    pub fn with_certificate(self, chain: &[u8], private_key: &[u8]) -> Result<Self, Error> {
        Ok(Self { certificate: Some(Certificate::from_pem(chain, private_key)?), ..self })
    }

    /// Takes pages from this origin, such as `https://game.example`, or from any with `*`. It may be
    /// called many times, and pages on `localhost` must then be named too.
    pub fn with_origin(mut self, origin: &str) -> Result<Self, Error> {
        let url = Url::parse(origin).ok().filter(|url| {
            ["http", "https"].contains(&url.scheme())
                && url.host_str().is_some_and(|host| !host.contains(ANY))
        });
        self.origins.0.push(match url {
            Some(url) => url.origin().ascii_serialization(),
            None if origin == ANY => ANY.into(),
            None => {
                let cause = format_args!("must be like https://game.example, or *, not `{origin}`");
                return Err(Error::invalid("an origin", cause));
            }
        });
        Ok(self)
    }

    pub(crate) fn has_certificate(&self) -> bool {
        self.certificate.is_some()
    }
}

const ANY: &str = "*";

/// As browsers write them. With none, pages on this machine are taken.
#[derive(Clone, Debug, Default)]
pub(super) struct Origins(Vec<String>);

impl Origins {
    /// Judges a request's `Origin` header. Browsers always send one, and other programs could send any.
    pub fn allow(&self, header: Option<impl AsRef<[u8]>>) -> bool {
        let Some(header) = header else { return true };
        let origin = String::from_utf8_lossy(header.as_ref());
        let is_allowed = if self.0.is_empty() {
            Url::parse(&origin).is_ok_and(|url| url.host().is_some_and(is_loopback))
        } else {
            self.0.iter().any(|allowed| allowed == ANY || *allowed == origin)
        };
        if !is_allowed {
            tracing::debug!(?origin, "a page was refused");
        }
        is_allowed
    }
}

fn is_loopback(host: Host<&str>) -> bool {
    match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(ip) => ip.is_loopback(),
        Host::Ipv6(ip) => ip.is_loopback(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_only_pages_on_this_machine_are_taken() {
        let allow = |origin| Origins::default().allow(Some(origin));
        assert!(
            ["http://localhost:5173", "https://127.0.0.1", "http://[::1]:80"]
                .into_iter()
                .all(allow)
        );
        let others =
            ["null", "", "http://localhost.example", "http://127.0.0.1.example", "file://"];
        assert!(!others.into_iter().any(allow));
    }

    #[test]
    fn a_named_origin_matches_by_scheme_host_and_port_however_it_was_typed() {
        let config =
            BrowserConfig::default().with_origin("HTTPS://Game.Example:443/play/").unwrap();
        let allow = |origin| config.origins.allow(Some(origin));
        assert!(allow("https://game.example"));
        let others = [
            "http://game.example",
            "https://game.example:8",
            "https://game.example.net",
            "http://localhost",
        ];
        assert!(!others.into_iter().any(allow));
        assert!(BrowserConfig::default().with_origin("*").unwrap().origins.allow(Some("null")));
        for bad in ["game.example", "localhost:5173", "https://*.example", ""] {
            assert!(BrowserConfig::default().with_origin(bad).is_err(), "{bad}");
        }
    }
}
