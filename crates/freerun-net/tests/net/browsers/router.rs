//! A home router between one client and the server, which can lose datagrams, and change its outer
//! port without telling either.

use freerun_net::{Conditions, Link};
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The bytes of IPv4's and UDP's headers.
const HEADERS: u64 = 28;
const POLL: Duration = Duration::from_millis(1);

pub struct Router {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

struct State {
    outer: UdpSocket,
    /// Up, and down.
    links: [Link; 2],
    bytes: [u64; 2],
}

impl Router {
    /// It runs on the caller's runtime.
    pub fn start(server: SocketAddr) -> io::Result<Self> {
        let links = [0, 1].map(|seed| Link::new(Conditions::default(), seed));
        let state = Arc::new(Mutex::new(State { outer: socket()?, links, bytes: [0; 2] }));
        let (inner, began) = (socket()?, Instant::now());
        let router = Self { address: inner.local_addr()?, state: Arc::clone(&state) };
        tokio::spawn(async move {
            let (mut client, mut buffer) = (None, [0; 2000]);
            loop {
                tokio::time::sleep(POLL).await;
                let State { outer, links: [up, down], bytes } = &mut *state.lock().unwrap();
                let now = began.elapsed();
                while let Ok((size, from)) = inner.recv_from(&mut buffer) {
                    (client, bytes[0]) = (Some(from), bytes[0] + size as u64 + HEADERS);
                    up.send(now, buffer[..size].to_vec());
                }
                while let Ok(size) = outer.recv(&mut buffer) {
                    bytes[1] += size as u64 + HEADERS;
                    down.send(now, buffer[..size].to_vec());
                }
                while let Some(datagram) = up.receive(now) {
                    outer.send_to(&datagram, server).ok();
                }
                while let Some((datagram, client)) = down.receive(now).zip(client) {
                    inner.send_to(&datagram, client).ok();
                }
            }
        });
        Ok(router)
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn set_conditions(&self, conditions: Conditions) {
        self.state
            .lock()
            .unwrap()
            .links
            .iter_mut()
            .for_each(|link| link.set_conditions(conditions));
    }

    /// What has passed since the last call, up and down.
    pub fn take_bytes(&self) -> [u64; 2] {
        std::mem::take(&mut self.state.lock().unwrap().bytes)
    }

    pub fn change_port(&self) -> io::Result<()> {
        socket().map(|outer| self.state.lock().unwrap().outer = outer)
    }
}

pub fn socket() -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.set_nonblocking(true).map(|()| socket)
}
