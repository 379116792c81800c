//! Datagrams as binary WebSocket messages, for browsers and networks without WebTransport.

use super::certificate::Certificate;
use super::config::Origins;
use super::links::{Link, Links, PATIENCE};
use crate::transport::login::datagram::MAX_DATAGRAM;
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::task::spawn_local;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request};
use tokio_tungstenite::tungstenite::http::{StatusCode, header};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

/// A WebSocket opened at this path is told the hash of the server's own certificate, and closed.
const HASH_PATH: &str = "/certificate";
/// TCP delivers everything, however stale, so little may wait in it.
const SEND_BUFFER: usize = 32 << 10;
/// The pause after a failed accept, which mostly means that the process is out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

pub(super) async fn listen(
    listener: TcpListener,
    certificate: &Certificate,
    origins: &Origins,
    links: &Arc<Links>,
) {
    let tls = TlsAcceptor::from(Arc::new(certificate.tls.clone()));
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        let Some(link) = links.admit(from, "WebSocket") else { continue };
        stream.set_nodelay(true).ok();
        socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER).ok();
        let (tls, origins, hash) = (tls.clone(), origins.clone(), certificate.own_hash.clone());
        spawn_local(async move {
            if hash.is_some() {
                serve(stream, link, &origins, hash).await
            } else {
                let stream = timeout(PATIENCE, tls.accept(stream)).await.ok()?.ok()?;
                serve(stream, link, &origins, None).await
            }
        });
    }
}

async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    link: Link,
    origins: &Origins,
    own_hash: Option<String>,
) -> Option<()> {
    let mut wants_hash = false;
    #[allow(clippy::result_large_err, reason = "the library sets this signature")]
    let judge = |request: &Request, response| {
        wants_hash = request.uri().path() == HASH_PATH;
        if origins.allow(request.headers().get(header::ORIGIN)) {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(Some("pages of this origin may not join".into()));
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    };
    let limits = WebSocketConfig::default()
        .max_frame_size(Some(MAX_DATAGRAM))
        .max_message_size(Some(MAX_DATAGRAM))
        .read_buffer_size(2 * MAX_DATAGRAM)
        .write_buffer_size(0)
        .max_write_buffer_size(SEND_BUFFER);
    let opening = accept_hdr_async_with_config(stream, judge, Some(limits));
    let mut socket = timeout(PATIENCE, opening).await.ok()?.ok()?;
    if wants_hash {
        socket.send(Message::text(own_hash?)).await.ok()?;
        return socket.close(None).await.ok();
    }
    let (mut sink, mut source) = socket.split();
    let receive = async || match source.next().await?.ok()? {
        Message::Binary(datagram) => Some(datagram),
        // Whatever else comes counts against the link's rate too.
        _ => Some(Bytes::new()),
    };
    link.carry(receive, async |datagram| sink.send(Message::Binary(datagram)).await.ok()).await;
    Some(())
}
