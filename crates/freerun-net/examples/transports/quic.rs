//! The least that a server's transport on quinn would be: no tokens, no limits, and no thread of its own.

use crate::pipe::Identity;
use crate::{Outcome, ready};
use freerun_net::{PlayerId, Server, ServerTransport};
use quinn::{Connection, Endpoint};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use tokio::task::JoinHandle;

pub struct Socket {
    endpoint: Endpoint,
    joining: Vec<JoinHandle<Option<Connection>>>,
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
        Ok(Self { endpoint, joining: Vec::new(), connections: Vec::new() })
    }

    pub fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.endpoint.local_addr()
    }
}

impl ServerTransport for Socket {
    fn receive(&mut self, server: &mut Server) {
        while let Some(Some(incoming)) = ready(self.endpoint.accept()) {
            self.joining.push(tokio::spawn(async { incoming.await.ok() }));
        }
        let joined = self.joining.extract_if(.., |task| task.is_finished());
        self.connections.extend(joined.filter_map(|task| ready(task)?.ok()?));
        for (connection, id) in self.connections.iter().zip(0..) {
            while let Some(Ok(packet)) = ready(connection.read_datagram()) {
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
