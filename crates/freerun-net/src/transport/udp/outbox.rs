//! A tick's datagrams, sent with as few system calls as the system allows.
//!
//! On Linux that saves a tenth of the cost of sending. Receiving is not batched: it saves 0.1 µs a datagram,
//! and the libraries that offer it without `unsafe` either take over the socket's options or are far larger.

use std::net::{SocketAddr, UdpSocket};
use std::ops::Range;

/// How many datagrams wait before they are sent anyway. More would only delay the first.
const BATCH: usize = 64;

#[derive(Default)]
pub(super) struct Outbox {
    bytes: Vec<u8>,
    datagrams: Vec<(SocketAddr, Range<usize>)>,
}

impl Outbox {
    pub fn push(&mut self, socket: &UdpSocket, to: SocketAddr, datagram: &[u8]) {
        self.datagrams.push((to, self.bytes.len()..self.bytes.len() + datagram.len()));
        self.bytes.extend_from_slice(datagram);
        if self.datagrams.len() == BATCH {
            self.flush(socket);
        }
    }

    pub fn flush(&mut self, socket: &UdpSocket) {
        self.send(socket);
        self.datagrams.clear();
        self.bytes.clear();
    }

    #[cfg(target_os = "linux")]
    fn send(&self, socket: &UdpSocket) {
        use rustix::net::{MMsgHdr, SendAncillaryBuffer, SendFlags, SocketAddrAny, sendmmsg};

        let parts = self.datagrams.iter().map(|(to, range)| {
            let bytes = [std::io::IoSlice::new(&self.bytes[range.clone()])];
            (SocketAddrAny::from(*to), bytes, SendAncillaryBuffer::default())
        });
        let mut parts: Vec<_> = parts.collect();
        let headers =
            parts.iter_mut().map(|(to, bytes, options)| MMsgHdr::new_with_addr(to, bytes, options));
        let (mut headers, mut done) = (headers.collect::<Vec<_>>(), 0);
        while done < headers.len() {
            // A call stops before a datagram that cannot be sent, and the next call says why.
            done += sendmmsg(socket, &mut headers[done..], SendFlags::empty()).unwrap_or_else(|error| {
                tracing::debug!(to = %self.datagrams[done].0, %error, "a datagram was not sent");
                1
            });
        }
    }

    #[cfg(not(target_os = "linux"))]
    fn send(&self, socket: &UdpSocket) {
        for (to, range) in &self.datagrams {
            super::write(socket, *to, &self.bytes[range.clone()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_datagram_that_cannot_be_sent_holds_up_no_other() {
        let [from, even, odd] = [(); 3].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
        let (receivers, mut outbox, too_large) = ([even, odd], Outbox::default(), vec![0; 70_000]);
        let numbers = 0..2 * BATCH as u8 + 3;
        for number in numbers.clone() {
            let to = receivers[usize::from(number % 2)].local_addr().unwrap();
            if number % 50 == 0 {
                outbox.push(&from, to, &too_large);
            }
            outbox.push(&from, to, &vec![number; number.into()]);
        }
        outbox.flush(&from);
        for number in numbers {
            let (receiver, mut buffer) = (&receivers[usize::from(number % 2)], [0; 256]);
            receiver.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
            let size = receiver.recv(&mut buffer).unwrap();
            assert_eq!(buffer[..size], vec![number; number.into()]);
        }
    }
}
