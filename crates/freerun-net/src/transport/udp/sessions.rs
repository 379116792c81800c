//! Netcode's handshakes and encryption, for any number of clients at addresses that may change.
//!
//! One `NetcodeServer` searches its clients one by one, ties each to an address, and takes 2,048 tokens
//! in five minutes. So this keeps several small ones, and shows each client to them under an alias that
//! never changes. Which tokens have been used is then remembered here.

use super::wire::Route;
use super::{Key, Token, wall_clock};
use crate::transport::login::PROTOCOL_ID;
use crate::{MAX_PLAYERS, PlayerId};
use renetcode2::{
    NetcodeServer, Packet, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig,
};
use std::collections::{BTreeMap, HashMap};
use std::net::{Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

/// The most clients, joined or joining, in one `NetcodeServer`. It searches them one by one.
const GROUP_SIZE: usize = 8;
/// The most tokens that one is ever given, which is under its limit of 2,048.
const GROUP_LIFE: usize = 2000;
/// How far a token's issuer may be behind the server's clock.
const CLOCK_SKEW: Duration = Duration::from_secs(60);
/// How often old handshakes and tokens are looked for.
const SWEEP_PERIOD: Duration = Duration::from_secs(5);

/// What tells one token from another. It is covered by the token's own tag.
type Nonce = [u8; 24];

/// One client's place in netcode.
#[derive(Clone, Copy)]
pub(super) struct Session {
    group: u64,
    alias: SocketAddr,
    slot: usize,
}

/// What a datagram from an address without a connection has led to.
#[derive(Default)]
pub(super) struct Progress {
    pub answer: Option<Vec<u8>>,
    pub joined: Option<(PlayerId, Session)>,
}

struct Group {
    netcode: Box<NetcodeServer>,
    updated: Instant,
    clients: usize,
    tokens: usize,
}

struct Handshake {
    nonce: Nonce,
    session: Session,
    started: Instant,
}

pub(super) struct Sessions {
    key: Option<Key>,
    public_address: SocketAddr,
    /// When the server started, by both clocks.
    started: (Instant, Duration),
    swept: Instant,
    groups: BTreeMap<u64, Group>,
    /// Counts groups and aliases, so that none is ever used twice.
    serial: u64,
    handshakes: HashMap<Route, Handshake>,
    /// Each with the second at which it expires.
    used_tokens: HashMap<Nonce, u64>,
    /// Tokens that expire in this second or earlier are refused, as if they had been used.
    refused_until: u64,
}

impl Sessions {
    pub fn new(key: Option<Key>, public_address: SocketAddr) -> Self {
        // Without a key a token proves nothing, so a clock that starts at 0 lets none expire.
        let clock = if key.is_some() { wall_clock() } else { Duration::ZERO };
        let (groups, handshakes, used_tokens) = Default::default();
        let (started, swept) = ((Instant::now(), clock), Instant::now());
        Self {
            key,
            public_address,
            started,
            swept,
            groups,
            serial: 0,
            handshakes,
            used_tokens,
            refused_until: 0,
        }
    }

    pub fn refuse_earlier_tokens(&mut self) {
        if self.key.is_some() {
            self.refused_until = (wall_clock() + Token::LIFETIME).as_secs();
        }
    }

    /// Moves netcode's clocks on, and forgets what has expired.
    pub fn update(&mut self, now: Instant) {
        for group in self.groups.values_mut() {
            group.netcode.update(now.saturating_duration_since(group.updated));
            group.updated = now.max(group.updated);
        }
        if now - self.swept >= SWEEP_PERIOD {
            self.swept = now;
            let second = (self.started.1 + (now - self.started.0)).as_secs();
            self.used_tokens.retain(|_, &mut expires| expires >= second);
            let stale = self.handshakes.extract_if(|_, it| now - it.started > Token::LIFETIME);
            let stale: Vec<Session> = stale.map(|(_, handshake)| handshake.session).collect();
            stale.into_iter().for_each(|session| self.release(session));
        }
    }

    /// Takes a step of a handshake. A player who `is_connected` gets no second connection.
    pub fn handshake(
        &mut self,
        from: Route,
        datagram: &mut [u8],
        is_connected: impl Fn(PlayerId) -> bool,
    ) -> Option<Progress> {
        let request = match Packet::decode(datagram, PROTOCOL_ID, None, None, true) {
            Ok((_, Packet::ConnectionRequest { xnonce, expire_timestamp, .. })) => {
                Some((xnonce, expire_timestamp))
            }
            _ => None,
        };
        let known = self.handshakes.get(&from);
        let known = known.filter(|known| request.is_none_or(|(nonce, _)| nonce == known.nonce));
        let (mut session, fresh) = match known {
            Some(known) => (known.session, None),
            None => {
                let request = request.filter(|(nonce, expires)| {
                    *expires > self.refused_until && !self.used_tokens.contains_key(nonce)
                })?;
                (self.vacancy(), Some(request))
            }
        };
        let netcode = &mut self.groups.get_mut(&session.group)?.netcode;
        match netcode.process_packet(0, session.alias, datagram) {
            ServerResult::ConnectionAccepted { client_id, payload, .. } => {
                let answer = (!is_connected(PlayerId(client_id))).then(|| payload.to_vec());
                if let Some(request) = fresh {
                    self.begin(from, session, request);
                }
                Some(Progress { answer, joined: None })
            }
            ServerResult::ClientConnected { client_id, payload, .. } => {
                let (player, answer) = (PlayerId(client_id), Some(payload.to_vec()));
                session.slot = netcode.clients_id_iter_with_slots().find(|it| it.1 == client_id)?.0;
                self.handshakes.remove(&from);
                if is_connected(player) {
                    self.close(player, session);
                    return None;
                }
                Some(Progress { answer, joined: Some((player, session)) })
            }
            _ => None,
        }
    }

    /// Authenticates and decrypts a datagram, wherever it came from. One that has come before is refused.
    pub fn open<'a>(&mut self, session: Session, datagram: &'a mut [u8]) -> ServerResult<'a, '_> {
        let group = self.groups.get_mut(&session.group);
        group.map_or(ServerResult::None, |it| it.netcode.process_packet(0, session.alias, datagram))
    }

    pub fn seal(&mut self, player: PlayerId, session: Session, packet: &[u8]) -> Option<&[u8]> {
        let netcode = &mut self.groups.get_mut(&session.group)?.netcode;
        Some(netcode.generate_payload_packet(session.slot, player.0, packet).ok()?.2)
    }

    /// A datagram that keeps the connection open, if nothing has been sent for a while.
    pub fn keep_alive(&mut self, player: PlayerId, session: Session) -> Option<&[u8]> {
        let netcode = &mut self.groups.get_mut(&session.group)?.netcode;
        match netcode.generate_client_ping(session.slot, player.0) {
            ServerResult::PacketToSend { payload, .. } => Some(payload),
            _ => None,
        }
    }

    /// Ends a session, and returns the datagram that says so unless the client ended it.
    pub fn close(&mut self, player: PlayerId, session: Session) -> Option<Vec<u8>> {
        let farewell = match self.groups.get_mut(&session.group)?.netcode.disconnect(player.0) {
            ServerResult::ClientDisconnected { payload, .. } => payload.map(|it| it.to_vec()),
            _ => None,
        };
        self.release(session);
        farewell
    }

    fn begin(&mut self, from: Route, session: Session, (nonce, expires): (Nonce, u64)) {
        self.groups.entry(session.group).and_modify(|group| {
            (group.clients, group.tokens) = (group.clients + 1, group.tokens + 1);
        });
        if self.key.is_some() {
            self.used_tokens.insert(nonce, expires);
        }
        let handshake = Handshake { nonce, session, started: Instant::now() };
        let mut dropped = self.handshakes.insert(from, handshake);
        if self.handshakes.len() > MAX_PLAYERS {
            let oldest = self.handshakes.iter().min_by_key(|(_, it)| it.started).map(|it| *it.0);
            dropped = oldest.and_then(|address| self.handshakes.remove(&address));
        }
        dropped.into_iter().for_each(|handshake| self.release(handshake.session));
    }

    fn release(&mut self, session: Session) {
        self.groups.entry(session.group).and_modify(|group| group.clients -= 1);
        self.groups.retain(|_, group| group.clients > 0 || group.tokens < GROUP_LIFE);
    }

    /// A fresh alias, in a group that has room.
    fn vacancy(&mut self) -> Session {
        self.serial += 1;
        let has_room = |group: &Group| group.clients < GROUP_SIZE && group.tokens < GROUP_LIFE;
        let found = self.groups.iter().find(|(_, group)| has_room(group)).map(|(&id, _)| id);
        if found.is_none() {
            self.groups.insert(self.serial, self.new_group());
        }
        let alias = SocketAddr::new(Ipv6Addr::from_bits(self.serial.into()).into(), 0);
        Session { group: found.unwrap_or(self.serial), alias, slot: 0 }
    }

    fn new_group(&self) -> Group {
        let (authentication, lifetime) = match &self.key {
            // Netcode refuses a token that expires within this lifetime of its start. So it takes
            // none that was made over `CLOCK_SKEW` before, which an earlier run of the server may
            // have seen.
            Some(key) => {
                (ServerAuthentication::Secure { private_key: key.0 }, Token::LIFETIME - CLOCK_SKEW)
            }
            None => (ServerAuthentication::Unsecure, Duration::ZERO),
        };
        let mut netcode = Box::new(NetcodeServer::new(ServerConfig {
            current_time: self.started.1,
            max_token_lifetime: lifetime.as_secs() as u16,
            max_clients: GROUP_SIZE,
            protocol_id: PROTOCOL_ID,
            sockets: vec![ServerSocketConfig::new(vec![self.public_address])],
            authentication,
        }));
        let updated = Instant::now();
        netcode.update(updated - self.started.0);
        Group { netcode, updated, clients: 0, tokens: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transport::login::{Login, datagram::split};
    use crate::{Client, ClientConfig};
    use freerun::{Input, World};
    use renetcode2::{ClientAuthentication, NetcodeClient};

    const SERVER: &str = "127.0.0.1:7777";

    /// Shakes hands without sockets, by a token that was made at a time.
    fn join(sessions: &mut Sessions, key: &Key, made: Duration, id: u64) -> Option<Session> {
        let token = Token::generate(&key.0, made, PlayerId(id), SERVER.parse().unwrap()).unwrap();
        let authentication = ClientAuthentication::Secure { connect_token: *token.token };
        let mut client = NetcodeClient::new(made, authentication).unwrap();
        let from = Route::Udp("127.0.0.1:9".parse().unwrap());
        let challenge = sessions.handshake(from, client.generate_ping()?.0, |_| false)?;
        client.process_packet(&mut challenge.answer?);
        Some(sessions.handshake(from, client.generate_ping()?.0, |_| false)?.joined?.1)
    }

    #[test]
    fn thousands_can_join_and_leave_within_five_minutes_in_bounded_memory() {
        let key = Key::generate();
        let mut sessions = Sessions::new(Some(key.clone()), SERVER.parse().unwrap());
        for id in 0..4500 {
            let session = join(&mut sessions, &key, wall_clock(), id).expect("every token is good");
            sessions.close(PlayerId(id), session);
        }
        assert_eq!((sessions.groups.len(), sessions.handshakes.len()), (1, 0));
    }

    #[test]
    fn a_restarted_server_can_refuse_every_token_that_its_last_run_may_have_taken() {
        let (key, before) = (Key::generate(), wall_clock());
        let mut sessions = Sessions::new(Some(key.clone()), SERVER.parse().unwrap());
        sessions.refuse_earlier_tokens();
        assert!(join(&mut sessions, &key, before, 1).is_none());
        assert!(join(&mut sessions, &key, wall_clock() + Duration::from_secs(1), 2).is_some());
        let mut keyless = Sessions::new(None, SERVER.parse().unwrap());
        keyless.refuse_earlier_tokens();
        assert!(join(&mut keyless, &Key([0; 32]), before, 3).is_some());
    }

    /// Netcode's own time-outs are off, so only those of the `Client` and the `Server` count.
    #[test]
    fn a_login_outlasts_a_minute_of_loading_and_then_a_minute_of_silence() {
        let (key, start) = (Key::generate(), Instant::now());
        let mut sessions = Sessions::new(Some(key.clone()), SERVER.parse().unwrap());
        let token = key.token(PlayerId(1), SERVER.parse().unwrap()).unwrap();
        let (mut login, from) =
            (Login::new(&token).unwrap(), Route::Udp("127.0.0.1:9".parse().unwrap()));
        let mut client: Client = Client::new(ClientConfig::new(0)).unwrap();
        let (world, mut session, mut heard_at) = (World::new(), None, Vec::new());
        for second in [66, 67, 68, 132] {
            let (now, mut datagrams) = (Duration::from_secs(second), Vec::new());
            sessions.update(start + now);
            client.update(Duration::from_secs(1), Input::default(), &world);
            login.send(now, &mut client, |datagram| datagrams.push(datagram.to_vec()));
            for datagram in &mut datagrams {
                let datagram = split(datagram).unwrap().1;
                if let Some(session) = session {
                    let is_heard =
                        matches!(sessions.open(session, datagram), ServerResult::Payload { .. });
                    heard_at.extend(is_heard.then_some(second));
                } else if let Some(progress) = sessions.handshake(from, datagram, |_| false) {
                    login.receive(&mut progress.answer.unwrap(), &mut client);
                    session = progress.joined.map(|(_, session)| session);
                }
            }
        }
        assert_eq!((heard_at, client.disconnected()), (vec![68, 132], None));
    }

    /// If none of those that are held back panics any more, the check can go.
    #[test]
    fn datagrams_that_would_panic_netcode_are_held_back() {
        let decode =
            |datagram: &mut [u8]| _ = Packet::decode(datagram, 0, Some(&[0; 32]), None, true);
        for (prefix, size) in (0..u8::MAX).flat_map(|it| (0..40).map(move |size| (it, size))) {
            let mut datagram: Vec<u8> = [prefix].into_iter().chain([0xfe; 40]).take(size).collect();
            split(&mut datagram).into_iter().for_each(|(_, datagram)| decode(datagram));
        }
        let mut long_sequence = [0x95; 40];
        assert!(split(&mut long_sequence).is_none());
        assert!(std::panic::catch_unwind(move || decode(&mut long_sequence)).is_err());
    }

    #[test]
    fn a_slow_clock_matters_only_with_a_key_and_then_only_past_a_minute() {
        let slow = |seconds| wall_clock() - Duration::from_secs(seconds);
        let mut keyless = Sessions::new(None, SERVER.parse().unwrap());
        assert!(join(&mut keyless, &Key([0; 32]), slow(100_000), 1).is_some());
        let key = Key::generate();
        let mut keyed = Sessions::new(Some(key.clone()), SERVER.parse().unwrap());
        assert!(join(&mut keyed, &key, slow(30), 1).is_some());
        assert!(join(&mut keyed, &key, slow(90), 2).is_none());
    }
}
