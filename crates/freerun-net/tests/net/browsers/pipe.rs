//! What a browser does to open a link, done with the same libraries as the server's.

use bytes::Bytes;
use futures_util::{FutureExt, SinkExt, StreamExt};
use quinn::crypto::rustls::QuicClientConfig;
use std::any::Any;
use std::error::Error;
use std::net::SocketAddr;
use std::sync::Arc;
use tokio::net::TcpStream;
use tokio_rustls::client::TlsStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use web_transport_proto::http::header::ORIGIN;
use web_transport_proto::{ConnectRequest, ConnectResponse, Settings};

pub const TRANSPORTS: [&str; 2] = ["WebTransport", "WebSocket"];

/// A certificate for `localhost` as PEM files, and a client that trusts it.
pub struct Identity {
    pub chain: Vec<u8>,
    pub private_key: Vec<u8>,
    pub trust: rustls::ClientConfig,
}

impl Identity {
    pub fn new() -> Self {
        let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        // As an editor on Windows saves it.
        let pem = |label: &str, der: &[u8]| {
            let body = data_encoding::BASE64_MIME.encode(der);
            format!("\u{feff}-----BEGIN {label}-----\r\n{body}-----END {label}-----\r\n")
                .into_bytes()
        };
        #[allow(deprecated, reason = "it is the server's")]
        let provider = rustls::crypto::ring::default_provider();
        let mut roots = rustls::RootCertStore::empty();
        roots.add(made.cert.der().clone()).unwrap();
        Self {
            chain: pem("CERTIFICATE", made.cert.der()),
            private_key: pem("PRIVATE KEY", &made.signing_key.serialize_der()),
            trust: rustls::ClientConfig::builder_with_provider(Arc::new(provider))
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_root_certificates(roots)
                .with_no_client_auth(),
        }
    }

    pub async fn connect(&self, server: SocketAddr) -> Result<quinn::Connection, Box<dyn Error>> {
        let mut tls = self.trust.clone();
        tls.alpn_protocols = vec![b"h3".to_vec()];
        let config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
        let endpoint = quinn::Endpoint::client("127.0.0.1:0".parse()?)?;
        Ok(endpoint.connect_with(config, server, "localhost")?.await?)
    }
}

pub enum Pipe {
    WebSocket(Box<WebSocketStream<TlsStream<TcpStream>>>),
    WebTransport { connection: quinn::Connection, _streams: Box<dyn Any> },
}

impl Pipe {
    pub async fn open(
        transport: &str,
        server: SocketAddr,
        identity: &Identity,
        origin: &str,
    ) -> Result<Self, Box<dyn Error>> {
        if transport == "WebSocket" {
            let stream = TcpStream::connect(server).await?;
            stream.set_nodelay(true)?;
            let tls = tokio_rustls::TlsConnector::from(Arc::new(identity.trust.clone()));
            let stream = tls.connect("localhost".try_into()?, stream).await?;
            let mut request = "wss://localhost/".into_client_request()?;
            request.headers_mut().insert(ORIGIN, origin.parse()?);
            let (socket, _) = tokio_tungstenite::client_async(request, stream).await?;
            return Ok(Self::WebSocket(Box::new(socket)));
        }
        let connection = identity.connect(server).await?;
        let (mut settings, mut control) = (Settings::default(), connection.open_uni().await?);
        settings.enable_webtransport(1);
        settings.write(&mut control).await?;
        let (mut request, mut response) = connection.open_bi().await?;
        let asking = ConnectRequest::new(url::Url::parse("https://localhost/")?);
        asking.with_header(ORIGIN, origin.parse()?).write(&mut request).await?;
        match ConnectResponse::read(&mut response).await?.status {
            status if status.is_success() => Ok(Self::WebTransport {
                connection,
                _streams: Box::new((control, request, response)),
            }),
            status => Err(status.to_string().into()),
        }
    }

    /// Sends without waiting, so a datagram that finds no room is lost.
    pub fn send(&mut self, datagram: &[u8]) {
        match self {
            Self::WebSocket(socket) => {
                socket.send(Message::binary(datagram.to_vec())).now_or_never();
            }
            Self::WebTransport { connection, .. } => {
                connection.send_datagram([&[0], datagram].concat().into()).ok();
            }
        }
    }

    /// The next datagram, or None once the server has closed the link.
    pub async fn receive(&mut self) -> Option<Bytes> {
        match self {
            Self::WebSocket(socket) => Some(socket.next().await?.ok()?.into_data()),
            Self::WebTransport { connection, .. } => {
                Some(connection.read_datagram().await.ok()?.slice(1..))
            }
        }
    }
}
