//! The open links, the queues between them and the server, and the limits that both transports keep.
//!
//! A link is a stranger until the server first sends it something, which the server does only for a good
//! token or a player's own datagram. Strangers are few, slow and short-lived.

use crate::MAX_PLAYERS;
use crate::transport::login::datagram::MAX_DATAGRAM;
use bytes::Bytes;
use futures_util::future::select;
use std::cell::Cell;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until, timeout};

/// How long a link may take over each handshake, and then to be answered by the server.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
/// How long a link may then go without sending a datagram. A login cannot move to another link when it is
/// half done, so this outlasts a page that stops to load its level.
const IDLE: Duration = Duration::from_secs(30);
/// A player who has opened a new link has two for a while.
const MAX_LINKS: usize = 2 * MAX_PLAYERS;
/// The most strangers, in all and from one host, so that one host cannot take every place.
const MAX_STRANGERS: usize = 512;
const MAX_STRANGERS_PER_HOST: usize = 64;
/// At most this many datagrams are read from a link in each period. A stranger has a longer period.
const BURST: usize = 32;
const PERIOD: Duration = Duration::from_millis(16);
const STRANGER_PERIOD: Duration = Duration::from_millis(250);
/// The most datagrams that wait for the server, and for one link. Any more are lost.
const MAX_ARRIVALS: usize = 2 * MAX_PLAYERS;
const MAX_OUTGOING: usize = 64;
/// How long a link stays open after the server's last datagram, since closing may overtake it.
const LINGER: Duration = Duration::from_millis(100);

/// Names one link. None is ever used twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LinkId {
    serial: u64,
    /// Where it was opened from.
    pub address: SocketAddr,
    pub transport: &'static str,
}

#[derive(Default)]
pub(super) struct Links(Mutex<Table>);

#[derive(Default)]
struct Table {
    serial: u64,
    outboxes: HashMap<u64, mpsc::Sender<Bytes>>,
    /// The host of each.
    strangers: HashMap<u64, IpAddr>,
    arrivals: Vec<(LinkId, Vec<u8>)>,
}

impl Links {
    /// Makes room for a link that is about to shake hands, unless there are too many.
    pub fn admit(self: &Arc<Self>, address: SocketAddr, transport: &'static str) -> Option<Link> {
        let (mut table, host) = (self.table(), host(address.ip()));
        if table.outboxes.len() >= MAX_LINKS
            || table.strangers.len() >= MAX_STRANGERS
            || table.strangers.values().filter(|&&it| it == host).count() >= MAX_STRANGERS_PER_HOST
        {
            return None;
        }
        table.serial += 1;
        let (serial, (sender, outbox)) = (table.serial, mpsc::channel(MAX_OUTGOING));
        table.outboxes.insert(serial, sender);
        table.strangers.insert(serial, host);
        Some(Link { id: LinkId { serial, address, transport }, links: Arc::clone(self), outbox })
    }

    pub fn take_arrivals(&self) -> Vec<(LinkId, Vec<u8>)> {
        std::mem::take(&mut self.table().arrivals)
    }

    /// A datagram for a link that is closed or behind is one more that is lost.
    pub fn post(&self, to: LinkId, datagram: &[u8]) {
        if let Some(outbox) = self.table().outboxes.get(&to.serial) {
            outbox.try_send(Bytes::copy_from_slice(datagram)).ok();
        }
    }

    /// Has every link send what it holds, and end.
    pub fn close_all(&self) {
        self.table().outboxes.clear();
    }

    fn arrive(&self, from: LinkId, datagram: &[u8]) {
        let mut table = self.table();
        if (1..=MAX_DATAGRAM).contains(&datagram.len()) && table.arrivals.len() < MAX_ARRIVALS {
            table.arrivals.push((from, datagram.to_vec()));
        }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One subscriber has a whole /64 of IPv6 addresses.
fn host(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

/// One link's place, which is given back when it is dropped.
pub(super) struct Link {
    id: LinkId,
    links: Arc<Links>,
    outbox: mpsc::Receiver<Bytes>,
}

impl Link {
    /// Carries datagrams both ways, until `receive` or `send` says with `None` that the connection has
    /// ended, or the server has no more use for it.
    pub async fn carry(
        mut self,
        mut receive: impl AsyncFnMut() -> Option<Bytes>,
        mut send: impl AsyncFnMut(Bytes) -> Option<()>,
    ) {
        let is_stranger = Cell::new(true);
        let up = async {
            loop {
                let began = Instant::now();
                for _ in 0..BURST {
                    let Some(datagram) = receive().await else { return };
                    self.links.arrive(self.id, &datagram);
                }
                sleep_until(began + if is_stranger.get() { STRANGER_PERIOD } else { PERIOD }).await;
            }
        };
        let down = async {
            let mut forward = async || send(self.outbox.recv().await?).await;
            let limit = || if is_stranger.get() { PATIENCE } else { IDLE };
            while let Ok(Some(())) = timeout(limit(), forward()).await {
                if is_stranger.replace(false) {
                    self.links.table().strangers.remove(&self.id.serial);
                }
            }
            sleep(LINGER).await;
        };
        select(pin!(up), pin!(down)).await;
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let mut table = self.links.table();
        table.outboxes.remove(&self.id.serial);
        table.strangers.remove(&self.id.serial);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admit(links: &Arc<Links>, address: &str) -> Option<Link> {
        links.admit(address.parse().unwrap(), "test")
    }

    /// Runs a link that is offered datagrams without end, and returns how many the server got.
    fn flood(datagram: Bytes, is_answered: bool) -> (usize, Duration) {
        let (links, began) = (Arc::default(), Instant::now());
        let link = admit(&links, "127.0.0.1:1").unwrap();
        if is_answered {
            links.post(link.id, b"hello");
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let carry = link.carry(async || Some(datagram.clone()), async |_| Some(()));
        runtime.block_on(async { timeout(Duration::from_millis(300), carry).await }).unwrap_err();
        (links.take_arrivals().len(), began.elapsed())
    }

    #[test]
    fn a_flood_reaches_the_server_at_a_bounded_rate_and_size() {
        for (is_answered, per_second) in [(false, 128.0), (true, 2000.0)] {
            let (count, time) = flood(vec![1; MAX_DATAGRAM].into(), is_answered);
            let most = BURST + (per_second * time.as_secs_f64()) as usize;
            assert!((BURST..=most).contains(&count), "{count} in {time:?}");
        }
        assert_eq!(flood(vec![1; MAX_DATAGRAM + 1].into(), true).0, 0);
    }

    #[test]
    fn one_host_cannot_take_every_place_and_places_are_given_back() {
        let links = Arc::default();
        let from = |host: usize, low: usize| format!("[2001:db8:0:{host:x}::{low:x}]:1");
        let mut held: Vec<_> = (0..1000).filter_map(|low| admit(&links, &from(0, low))).collect();
        assert_eq!(held.len(), MAX_STRANGERS_PER_HOST);
        held.extend((1..1000).filter_map(|host| admit(&links, &from(host, 0))));
        assert_eq!(held.len(), MAX_STRANGERS);
        held.clear();
        assert!(admit(&links, &from(0, 0)).is_some());
    }

    #[test]
    fn what_waits_for_a_stalled_server_or_a_stalled_browser_is_bounded() {
        let links = Arc::default();
        let link = admit(&links, "127.0.0.1:1").unwrap();
        for _ in 0..3 * MAX_ARRIVALS {
            links.arrive(link.id, b"up");
            links.post(link.id, b"down");
        }
        assert_eq!((links.take_arrivals().len(), link.outbox.len()), (MAX_ARRIVALS, MAX_OUTGOING));
    }
}
