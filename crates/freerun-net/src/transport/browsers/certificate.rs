//! The certificate that browsers are shown.

use crate::Error;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use std::sync::Arc;
use std::{fmt, io};
use time::{Duration, OffsetDateTime};

/// Browsers take a certificate by its hash only if it is valid for less than two weeks in all.
const OWN_LIFE: Duration = Duration::days(13);
/// The certificate is valid from this long ago, in case a browser's clock is slow.
const CLOCK_SKEW: Duration = Duration::hours(1);

#[derive(Clone)]
pub(super) struct Certificate {
    pub tls: rustls::ServerConfig,
    /// If we made it, its SHA-256 in hexadecimal. Nobody vouches for it, so WebTransport needs the
    /// hash, and WebSocket, which takes no hash, goes without TLS.
    pub own_hash: Option<String>,
}

impl Certificate {
    pub fn from_pem(chain: &[u8], private_key: &[u8]) -> Result<Self, Error> {
        let [chain, private_key] =
            [chain, private_key].map(|pem| pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem));
        let chain: Option<Vec<_>> = CertificateDer::pem_slice_iter(chain).map(Result::ok).collect();
        let chain = chain.filter(|chain| !chain.is_empty()).ok_or_else(|| {
            Error::invalid("the certificate", "must be PEM text, with `BEGIN CERTIFICATE`")
        })?;
        let private_key = PrivateKeyDer::from_pem_slice(private_key).map_err(|_| {
            Error::invalid("the private key", "must be PEM text, without a passphrase")
        })?;
        let tls = tls(chain, private_key).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                Error::invalid("the private key", "does not belong to the first certificate")
            }
            _ => Error::invalid("the certificate", format_args!("cannot be used: {error}")),
        })?;
        Ok(Self { tls, own_hash: None })
    }

    pub fn make_own() -> io::Result<Self> {
        let key = rcgen::KeyPair::generate().map_err(io::Error::other)?;
        let mut terms =
            rcgen::CertificateParams::new(["localhost".into()]).map_err(io::Error::other)?;
        let now = OffsetDateTime::now_utc();
        (terms.not_before, terms.not_after) = (now - CLOCK_SKEW, now + OWN_LIFE);
        let certificate = terms.self_signed(&key).map_err(io::Error::other)?;
        let hash = ring::digest::digest(&ring::digest::SHA256, certificate.der());
        let private_key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        Ok(Self {
            tls: tls(vec![certificate.into()], private_key).map_err(io::Error::other)?,
            own_hash: Some(hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()),
        })
    }
}

fn tls(
    chain: Vec<CertificateDer<'static>>,
    private_key: PrivateKeyDer<'static>,
) -> Result<rustls::ServerConfig, rustls::Error> {
    #[allow(
        deprecated,
        reason = "it lacks post-quantum key exchange, but AWS-LC is a far larger build"
    )]
    let provider = rustls::crypto::ring::default_provider();
    rustls::ServerConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, private_key)
}

impl fmt::Debug for Certificate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Certificate").finish_non_exhaustive()
    }
}
