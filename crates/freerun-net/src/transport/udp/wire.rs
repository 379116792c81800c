//! Where a server's datagrams come from and go to.

use super::outbox::Outbox;
use super::{MAX_PACKET, read, write};
use crate::PlayerId;
#[cfg(feature = "browsers")]
use crate::transport::browsers::{self, Gateway, LinkId};
use crate::transport::login::datagram::split;
use std::net::{SocketAddr, UdpSocket};

/// The way to one client.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Route {
    Udp(SocketAddr),
    #[cfg(feature = "browsers")]
    Browser(LinkId),
}

impl Route {
    pub fn address(self) -> SocketAddr {
        match self {
            Self::Udp(address) => address,
            #[cfg(feature = "browsers")]
            Self::Browser(link) => link.address,
        }
    }

    pub fn transport(self) -> &'static str {
        match self {
            Self::Udp(_) => "UDP",
            #[cfg(feature = "browsers")]
            Self::Browser(link) => link.transport,
        }
    }
}

pub(super) struct Wire {
    socket: UdpSocket,
    outbox: Outbox,
    #[cfg(feature = "browsers")]
    pub gateway: Option<Gateway>,
}

impl Wire {
    pub fn new(socket: UdpSocket) -> Self {
        Self {
            socket,
            outbox: Outbox::default(),
            #[cfg(feature = "browsers")]
            gateway: None,
        }
    }

    /// The largest packet that every route can carry.
    pub fn max_packet(&self) -> usize {
        #[cfg(feature = "browsers")]
        if self.gateway.is_some() {
            return browsers::MAX_PACKET;
        }
        MAX_PACKET
    }

    /// Hands over what is waiting, up to `most` from UDP, each with the player that it names, if any.
    pub fn read(
        &self,
        most: usize,
        mut take: impl FnMut(&Self, Route, Option<PlayerId>, &mut [u8]),
    ) {
        let mut take = |from, datagram: &mut [u8]| {
            if let Some((named, datagram)) = split(datagram) {
                take(self, from, named, datagram);
            }
        };
        #[cfg(feature = "browsers")]
        if let Some(gateway) = &self.gateway {
            gateway.read(|from, datagram| take(Route::Browser(from), datagram));
        }
        read(&self.socket, most, |from, datagram| take(Route::Udp(from), datagram));
    }

    /// Sends a datagram no later than the next [`flush`](Self::flush).
    pub fn queue(&mut self, to: Route, datagram: &[u8]) {
        match to {
            Route::Udp(address) => self.outbox.push(&self.socket, address, datagram),
            #[cfg(feature = "browsers")]
            Route::Browser(_) => self.write(to, datagram),
        }
    }

    pub fn flush(&mut self) {
        self.outbox.flush(&self.socket);
    }

    pub fn write(&self, to: Route, datagram: &[u8]) {
        match to {
            Route::Udp(address) => write(&self.socket, address, datagram),
            #[cfg(feature = "browsers")]
            Route::Browser(link) => self.gateway.iter().for_each(|it| it.write(link, datagram)),
        }
    }
}
