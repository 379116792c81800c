//! The least that a server's transport on quinn would be: no tokens, no limits, and no thread of its own.

use crate::Outcome;
use crate::pipe::Identity;
use freerun_net::{PlayerId, Server, ServerTransport};
use futures_util::FutureExt;
use quinn::{Connection, Endpoint};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use tokio::sync::mpsc;

pub struct Socket {
    endpoint: Endpoint,
    joined: mpsc::UnboundedReceiver<Connection>,
    /// A player's id is their place here.
    connections: Vec<Connection>,
}

impl Socket {
    pub fn bind(identity: &Identity) -> Outcome<Self> {
        let [chain, key] =
            [&identity.chain, &identity.private_key].map(|pem| &pem["\u{feff}".len()..]);
        let (chain, key) =
            (CertificateDer::from_pem_slice(chain)?, PrivateKeyDer::from_pem_slice(key)?);
        let mut tls =
            rustls::ServerConfig::builder_with_provider(identity.trust.crypto_provider().clone())
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(vec![chain], key)?;
        tls.alpn_protocols = vec![b"h3".to_vec()];
        let tls = quinn::crypto::rustls::QuicServerConfig::try_from(tls)?;
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        // As large as the other contenders ask for.
        socket2::SockRef::from(&socket).set_recv_buffer_size(4 << 20)?;
        let config = Some(quinn::ServerConfig::with_crypto(Arc::new(tls)));
        let endpoint =
            Endpoint::new(Default::default(), config, socket, Arc::new(quinn::TokioRuntime))?;
        let (listener, (join, joined)) = (endpoint.clone(), mpsc::unbounded_channel());
        tokio::spawn(async move {
            while let Some(incoming) = listener.accept().await {
                incoming.await.ok().and_then(|connection| join.send(connection).ok());
            }
        });
        Ok(Self { endpoint, joined, connections: Vec::new() })
    }

    pub fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.endpoint.local_addr()
    }
}

impl ServerTransport for Socket {
    fn receive(&mut self, server: &mut Server) {
        self.connections.extend(std::iter::from_fn(|| self.joined.try_recv().ok()));
        for (connection, id) in self.connections.iter().zip(0..) {
            while let Some(Ok(packet)) = connection.read_datagram().now_or_never() {
                server.receive(PlayerId(id), &packet);
            }
        }
    }

    fn send(&mut self, server: &mut Server) {
        for (player, packet) in server.packets() {
            self.connections[player.0 as usize].send_datagram(packet.into()).ok();
        }
    }
}
