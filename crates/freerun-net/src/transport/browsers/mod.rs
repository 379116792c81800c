//! A server's gateway for browsers, which have no UDP: WebTransport and WebSocket on one port number.
//!
//! It only carries datagrams. They are the ones that native clients send, so the server's socket logs
//! everyone in alike, and the gateway knows nothing of keys or players. TLS, QUIC and waiting for slow
//! peers happen on a thread of its own, so that none of them can hold up a tick.

mod certificate;
mod config;
mod links;
mod websocket;
mod webtransport;
mod window;

pub use config::BrowserConfig;
pub(super) use links::LinkId;

use certificate::Certificate;
use futures_util::future::{join, select};
use links::Links;
use std::io;
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::pin::pin;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;
use tokio::sync::oneshot;
use tokio::task::LocalSet;

pub(super) use super::login::BROWSER_PACKET as MAX_PACKET;

/// The longest that a gateway which is dropped waits for its last datagrams to leave.
const FLUSH: Duration = Duration::from_millis(500);
/// How many ports that the system picks for TCP are tried for UDP too.
const PORT_TRIES: usize = 16;

pub(super) struct Gateway {
    address: SocketAddr,
    links: Arc<Links>,
    /// The thread, and what stops it by being dropped.
    running: Option<(JoinHandle<()>, oneshot::Sender<()>)>,
}

// These keep `ServerSocket` unwind-safe with the feature `browsers` too. They hold because a panic
// in the caller cannot interrupt the gateway's own thread.
impl std::panic::UnwindSafe for Gateway {}
impl std::panic::RefUnwindSafe for Gateway {}

impl Gateway {
    pub fn start(address: SocketAddr, config: BrowserConfig) -> io::Result<Self> {
        let BrowserConfig { certificate, origins } = config;
        let certificate = certificate.map_or_else(Certificate::make_own, Ok)?;
        let (tcp, udp) = bind_both(address)?;
        let address = tcp.local_addr()?;
        tcp.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (listener, endpoint) = {
            let _inside = runtime.enter();
            (tokio::net::TcpListener::from_std(tcp)?, webtransport::endpoint(udp, &certificate)?)
        };
        let (links, (stop, stopped)) = (Arc::new(Links::default()), oneshot::channel());
        let shared = Arc::clone(&links);
        let run = async move || {
            let listening = join(
                websocket::listen(listener, &certificate, &origins, &shared),
                webtransport::listen(&endpoint, &origins, &shared),
            );
            let tasks = LocalSet::new();
            tasks.run_until(select(pin!(listening), stopped)).await;
            shared.close_all();
            tokio::time::timeout(FLUSH, join(tasks, endpoint.wait_idle())).await.ok();
        };
        let thread = std::thread::Builder::new().name("freerun browsers".into());
        let thread = thread.spawn(move || runtime.block_on(run()))?;
        Ok(Self { address, links, running: Some((thread, stop)) })
    }

    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Hands over the datagrams that are waiting.
    pub fn read(&self, mut take: impl FnMut(LinkId, &mut [u8])) {
        for (link, mut datagram) in self.links.take_arrivals() {
            take(link, &mut datagram);
        }
    }

    pub fn write(&self, to: LinkId, datagram: &[u8]) {
        self.links.post(to, datagram);
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        if let Some((thread, stop)) = self.running.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

fn bind_both(address: SocketAddr) -> io::Result<(TcpListener, UdpSocket)> {
    let bind = || {
        let tcp = TcpListener::bind(address)?;
        let udp = UdpSocket::bind(tcp.local_addr()?)?;
        Ok((tcp, udp))
    };
    let tries = if address.port() == 0 { PORT_TRIES } else { 1 };
    (1..tries).fold(bind(), |bound, _| bound.or_else(|_| bind()))
}
