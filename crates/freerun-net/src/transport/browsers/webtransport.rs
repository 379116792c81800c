//! Datagrams by WebTransport: a QUIC connection, opened by one HTTP/3 request.

use super::certificate::Certificate;
use super::config::Origins;
use super::links::{Link, Links, PATIENCE};
use super::window::FixedWindow;
use bytes::Bytes;
use futures_util::future::select;
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{Connection, Endpoint, Incoming, RecvStream, SendStream};
use std::io;
use std::net::UdpSocket;
use std::pin::pin;
use std::sync::Arc;
use tokio::task::spawn_local;
use tokio::time::timeout;
use web_transport_proto::http::{StatusCode, header};
use web_transport_proto::{ConnectRequest, ConnectResponse, Settings};

/// What a datagram starts with: a quarter of the request's stream number, and only stream 0 is allowed.
const SESSION: &[u8] = &[0];
/// HTTP/3 needs three one-way streams, and browsers may open some that mean nothing.
const ONE_WAY_STREAMS: u8 = 8;
/// The most bytes that wait in a connection: of streams, and of datagrams each way.
const BUFFER: u16 = 32 << 10;
/// The receive buffer that is asked for, which all connections share.
const RECEIVE_BUFFER: usize = 4 << 20;
/// HTTP/3's code for an ordinary close.
const NO_ERROR: u16 = 0x100;

pub(super) fn endpoint(socket: UdpSocket, certificate: &Certificate) -> io::Result<Endpoint> {
    socket2::SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER).ok();
    let mut tls = certificate.tls.clone();
    tls.alpn_protocols = vec![b"h3".to_vec()];
    let mut limits = quinn::TransportConfig::default();
    limits
        .max_concurrent_bidi_streams(1u8.into())
        .max_concurrent_uni_streams(ONE_WAY_STREAMS.into())
        .receive_window(BUFFER.into())
        .datagram_receive_buffer_size(Some(BUFFER.into()))
        .datagram_send_buffer_size(BUFFER.into())
        .congestion_controller_factory(Arc::new(FixedWindow))
        .mtu_discovery_config(None);
    let tls = QuicServerConfig::try_from(tls).map_err(io::Error::other)?;
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(tls));
    config.transport_config(Arc::new(limits));
    Endpoint::new(Default::default(), Some(config), socket, Arc::new(quinn::TokioRuntime))
}

pub(super) async fn listen(endpoint: &Endpoint, origins: &Origins, links: &Arc<Links>) {
    while let Some(incoming) = endpoint.accept().await {
        // A round trip proves the address first, so that a forged one takes nobody's place.
        if !incoming.remote_address_validated() {
            incoming.retry().ok();
        } else if let Some(link) = links.admit(incoming.remote_address(), "WebTransport") {
            spawn_local(serve(incoming, link, origins.clone()));
        } else {
            incoming.refuse();
        }
    }
}

/// The session lasts only while its streams are open.
struct Session {
    connection: Connection,
    request: RecvStream,
    _response: SendStream,
    _settings: (SendStream, RecvStream),
}

async fn serve(incoming: Incoming, link: Link, origins: Origins) -> Option<()> {
    let mut session = timeout(PATIENCE, open(incoming, &origins)).await.ok()??;
    let connection = &session.connection;
    let receive = async || {
        let datagram = connection.read_datagram().await.ok()?;
        Some(if datagram.starts_with(SESSION) {
            datagram.slice(SESSION.len()..)
        } else {
            Bytes::new()
        })
    };
    let send =
        async |datagram: Bytes| connection.send_datagram([SESSION, &datagram].concat().into()).ok();
    // A browser ends a session by ending its request.
    let ended = session.request.read_to_end(BUFFER.into());
    select(pin!(link.carry(receive, send)), pin!(ended)).await;
    connection.close(NO_ERROR.into(), b"");
    Some(())
}

async fn open(incoming: Incoming, origins: &Origins) -> Option<Session> {
    let connection = incoming.await.ok()?;
    let (mut settings, mut ours) = (Settings::default(), connection.open_uni().await.ok()?);
    settings.enable_webtransport(1);
    settings.write(&mut ours).await.ok()?;
    let mut theirs = connection.accept_uni().await.ok()?;
    Settings::read(&mut theirs).await.ok()?;

    let (mut response, mut request) = connection.accept_bi().await.ok()?;
    let asked = ConnectRequest::read(&mut request).await.ok()?;
    if !origins.allow(asked.headers.get(header::ORIGIN)) {
        ConnectResponse::new(StatusCode::FORBIDDEN).write(&mut response).await.ok()?;
        response.finish().ok()?;
        response.stopped().await.ok();
        return None;
    }
    ConnectResponse::OK.write(&mut response).await.ok()?;
    Some(Session { connection, request, _response: response, _settings: (ours, theirs) })
}
