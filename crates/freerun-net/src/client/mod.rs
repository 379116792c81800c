//! The client: it predicts its own character, and shows the others a little in the past.

mod config;
mod display;
mod latch;
mod report;
mod session;

pub use config::ClientConfig;
pub use report::{ClientEvent, ClientStats};

use crate::common::check_connection;
use crate::protocol::bits::{from_bytes, to_bytes};
use crate::protocol::channel::{Channel, Kind, Packet};
use crate::protocol::{Hello, Identity, Notice, Request};
use crate::replication::world::Level;
use crate::{Delivery, Disconnect, Error, PlayerId, Viewpoint};
use freerun::{Game, Geometry, Input, Rules, State, Tuning, World};
use latch::InputLatch;
use report::Meter;
use session::{FrameTime, InputSource, Session};
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

/// Seconds between requests to join.
const HELLO_INTERVAL: f64 = 0.1;
/// The most packets that wait for the next update. One more drops the oldest.
const MAX_INBOX: usize = 1024;
/// The most events that wait for a game that does not take them.
const MAX_EVENTS: usize = 1 << 16;
/// A longer frame counts as this long, so that the clock cannot overflow.
const LONGEST_FRAME: Duration = Duration::from_secs(86_400);
/// For rules that are made only to list their moves, which the tick rate does not affect.
const ANY_TICK_RATE: u32 = 60;

/// One player's end of a connection. It does no I/O, and its only clock is the time that it is given.
///
/// Once a frame: [`receive`](Self::receive) what has come, [`update`](Self::update), take the
/// [`events`](Self::events), and send the [`packets`](Self::packets). To join again, make a new one.
#[derive(Debug)]
pub struct Client<G: Game = ()> {
    hello: Hello,
    next_hello: f64,
    timeout: Duration,
    now: Duration,
    channel: Channel,
    inbox: VecDeque<Vec<u8>>,
    session: Option<Session<G>>,
    latch: InputLatch<G>,
    /// The latest frame's yaw and pitch, which are shown without waiting for a tick.
    look: Option<(f32, f32)>,
    viewpoint: Option<Viewpoint>,
    ending: Option<Disconnect>,
    events: Vec<ClientEvent<G>>,
    stats: ClientStats,
    up: Meter,
    down: Meter,
}

impl<G: Game> Client<G> {
    /// A client that starts asking to join on its first update.
    ///
    /// It fails if the config is out of range, or if the game's default tuning is not valid.
    pub fn new(config: ClientConfig) -> Result<Self, Error> {
        check_connection(config.packet_size, config.timeout)?;
        // The set of moves does not depend on the tuning, which the server has yet to send.
        let identity = Identity::new(
            &Rules::<G>::new(Tuning::default(), ANY_TICK_RATE)?,
            config.level.unwrap_or_default(),
        );
        // It tells this connection's packets from those of an earlier one, and affects nothing else.
        let session = RandomState::new().hash_one(config.level) as u16;
        Ok(Self {
            hello: Hello {
                loadout: config.loadout,
                ghost: config.ghost,
                spectator: config.spectator,
                any_level: config.level.is_none(),
                ..Hello::new(identity)
            },
            next_hello: 0.0,
            timeout: config.timeout,
            now: Duration::ZERO,
            channel: Channel::new(session, config.packet_size),
            inbox: VecDeque::new(),
            session: None,
            latch: InputLatch::default(),
            look: None,
            viewpoint: None,
            ending: None,
            events: Vec::new(),
            stats: ClientStats::default(),
            up: Meter::default(),
            down: Meter::default(),
        })
    }

    /// Takes a packet from the server, to be acted on in the next update.
    pub fn receive(&mut self, bytes: &[u8]) {
        if self.ending.is_none() && Packet::parse(bytes).is_some() {
            if self.inbox.len() == MAX_INBOX {
                self.inbox.pop_front();
            }
            self.down.count(bytes);
            self.inbox.push_back(bytes.to_vec());
        }
    }

    /// Moves on by one frame of `elapsed` real time, which may hold any number of ticks.
    ///
    /// A press that is shorter than a tick still gets a tick, as does a change to the game's own input.
    pub fn update(&mut self, elapsed: Duration, input: Input<G>, geometry: &dyn Geometry) {
        self.run_latched(elapsed, input, Level::Fixed(geometry));
    }

    /// As [`update`](Self::update), but asks for each tick's input, given the state that it will act on.
    ///
    /// It cannot ask while there is no character. Call `update` then, so that a respawn knows the look.
    pub fn update_with(
        &mut self,
        elapsed: Duration,
        geometry: &dyn Geometry,
        mut input: impl FnMut(&State<G>, &Rules<G>) -> Input<G>,
    ) {
        self.run(elapsed, Level::Fixed(geometry), None, &mut |state, rules, _| input(state, rules));
    }

    /// As [`update`](Self::update), and keeps the world in step with one that the server
    /// [changes](crate::Server::step_in). What the player triggers starts at once.
    pub fn update_in(&mut self, elapsed: Duration, input: Input<G>, world: &mut World) {
        self.run_latched(elapsed, input, Level::Changing(world));
    }

    /// [`update_with`](Self::update_with) and [`update_in`](Self::update_in) together.
    pub fn update_with_in(
        &mut self,
        elapsed: Duration,
        world: &mut World,
        mut input: impl FnMut(&State<G>, &Rules<G>, &dyn Geometry) -> Input<G>,
    ) {
        self.run(elapsed, Level::Changing(world), None, &mut input);
    }

    /// Answers [`ClientEvent::LoadLevel`] with the number of the level that is now loaded.
    ///
    /// If that is not the server's, the connection ends with [`Disconnect::OtherLevel`].
    pub fn level_loaded(&mut self, level: u64) {
        if let Some(round) = self.session.as_mut().and_then(|session| session.loading.take()) {
            self.channel.send_reliably(Kind::Request, &to_bytes(&Request::Loaded { round, level }));
        }
    }

    /// Says where the player watches from while it has no character. At first, from where it last had one.
    pub fn spectate(&mut self, viewpoint: Viewpoint) {
        self.viewpoint = Some(viewpoint);
    }

    /// A value that the server has [published](crate::Server::publish), if there is one and it can be read as a `T`.
    pub fn published<T: serde::de::DeserializeOwned>(
        &self,
        about: impl Into<Option<PlayerId>>,
        name: &str,
    ) -> Option<T> {
        self.session.as_ref()?.published.get(about.into(), name)
    }

    /// Takes what has happened since the last call.
    pub fn events(&mut self) -> impl Iterator<Item = ClientEvent<G>> + use<G> {
        std::mem::take(&mut self.events).into_iter()
    }

    /// Takes the packets that are ready to be sent to the server.
    pub fn packets(&mut self) -> impl Iterator<Item = Vec<u8>> + use<G> {
        let packets: Vec<Vec<u8>> = self.channel.take_packets().collect();
        packets.iter().for_each(|packet| self.up.count(packet));
        packets.into_iter()
    }

    /// Sends a message of the game's own, along with the next input. It fails until the client has an [`id`](Self::id).
    pub fn send(&mut self, delivery: Delivery, message: &[u8]) -> Result<(), Error> {
        if self.session.is_none() || self.ending.is_some() {
            return Err(Error::NotConnected);
        }
        self.channel.send_message(delivery, message)
    }

    /// Leaves. Send the [`packets`](Self::packets) once more, so that the server need not wait for a time-out.
    pub fn disconnect(&mut self) {
        self.close(Disconnect::Left);
    }

    /// Ends the connection for a reason of the transport's. A reason that the server has sent comes first.
    pub fn close(&mut self, reason: Disconnect) {
        if self.ending.is_some() {
            return;
        }
        let reason =
            if self.inbox.is_empty() { reason } else { self.listen().err().unwrap_or(reason) };
        self.channel.send_bye(&[]);
        self.events.push(ClientEvent::Disconnected(reason.clone()));
        self.ending = Some(reason);
    }

    /// Why the connection ended, if it has.
    pub fn disconnected(&self) -> Option<&Disconnect> {
        self.ending.as_ref()
    }

    /// Who this player is, once the server has let it in.
    pub fn id(&self) -> Option<PlayerId> {
        Some(self.session.as_ref()?.id)
    }

    /// The server's rules at the predicted tick, once it has let the player in.
    pub fn rules(&self) -> Option<&Rules<G>> {
        self.session.as_ref().map(Session::rules)
    }

    /// The predicted state of the player's character, once it has one.
    pub fn state(&self) -> Option<&State<G>> {
        self.session.as_ref()?.state()
    }

    /// How the connection is doing.
    pub fn stats(&self) -> ClientStats {
        let seconds = |of: fn(&Session<G>) -> f64| {
            self.session
                .as_ref()
                .and_then(|session| Duration::try_from_secs_f64(of(session)).ok())
                .unwrap_or_default()
        };
        ClientStats {
            round_trip: seconds(|session| session.lead.round_trip()),
            input_delay: seconds(|session| session.lead.input_delay()),
            interpolation_delay: seconds(|session| {
                session.others.playout.delay() * f64::from(session.rules().dt())
            }),
            update_gap: seconds(|session| {
                session.update_gap as f64 / f64::from(session.rules().tick_rate())
            }),
            updates: self.session.as_ref().map_or(0, |session| session.others.updates),
            update_bytes: self.session.as_ref().map_or(0, |session| session.others.update_bits / 8),
            loss: self.channel.loss(),
            up_bytes: self.up.total,
            down_bytes: self.down.total,
            up_bytes_per_second: self.up.per_second,
            down_bytes_per_second: self.down.per_second,
            ..self.stats
        }
    }

    #[cfg(feature = "login")]
    pub(crate) fn limit_packet_size(&mut self, most: usize) {
        self.channel.limit_packet_size(most);
    }

    fn run_latched(&mut self, elapsed: Duration, input: Input<G>, level: Level) {
        let mut latch = std::mem::take(&mut self.latch);
        latch.frame(input);
        self.run(elapsed, level, Some(input), &mut |_, _, _| latch.tick());
        if self.state().is_none() {
            // Presses from before there was a character are not saved up for it.
            latch.tick();
        }
        (self.latch, self.look) = (latch, Some((input.yaw(), input.pitch())));
    }

    /// `held` is the frame's own input, if the game gave one.
    fn run(
        &mut self,
        elapsed: Duration,
        mut level: Level,
        held: Option<Input<G>>,
        input: &mut InputSource<G>,
    ) {
        if self.ending.is_some() {
            return;
        }
        let time = self.advance(elapsed.min(LONGEST_FRAME));
        if let Err(reason) = self.listen() {
            return self.close(reason);
        }
        let Some(session) = &mut self.session else { return self.say_hello(time.now) };
        let turned_back = session.keep_time(time, &mut level, &mut self.events);
        for distance in
            turned_back.into_iter().chain(session.reconcile(&mut level, &mut self.events))
        {
            self.stats.corrections += 1;
            self.stats.correction_distance += distance;
            self.stats.largest_correction = self.stats.largest_correction.max(distance);
            self.events.push(ClientEvent::Corrected { distance });
        }
        let steps = session.predict(time.now, &mut level, input, &mut self.events);
        session.send(steps.unwrap_or(0), time, (held, self.viewpoint), &mut self.channel);
    }

    fn advance(&mut self, elapsed: Duration) -> FrameTime {
        // The first frame may include loading the level. Nothing has been sent yet, so its time
        // must not count toward a time-out.
        let elapsed = if self.next_hello == 0.0 { Duration::ZERO } else { elapsed };
        self.now += elapsed;
        self.channel.advance(elapsed);
        self.look = None;
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
        let now = self.now.as_secs_f64();
        self.up.advance(now);
        self.down.advance(now);
        FrameTime { now, elapsed: elapsed.as_secs_f64() }
    }

    fn say_hello(&mut self, now: f64) {
        if now >= self.next_hello {
            self.next_hello = now + HELLO_INTERVAL;
            self.channel.send(Kind::Hello, &to_bytes(&self.hello));
            self.channel.seal();
        }
        self.channel.flush_reliable();
        self.channel.seal();
    }

    /// Acts on every packet that has come, and fails if the connection is over.
    fn listen(&mut self) -> Result<(), Disconnect> {
        for bytes in std::mem::take(&mut self.inbox) {
            let Some(packet) =
                Packet::parse(&bytes).filter(|packet| packet.session == self.channel.session())
            else {
                continue;
            };
            // A refusal has no sequence number, so it is looked for before duplicates are dropped.
            let refusal = packet.frames().next().filter(|&(kind, _)| kind == Kind::Bye);
            let frames = self
                .channel
                .receive(packet)
                .into_iter()
                .chain(refusal.map(|(kind, why)| (kind, why.into())));
            for (kind, frame) in frames {
                self.hear(kind, &frame)?;
            }
        }
        if self.channel.reliable().is_broken() {
            return Err(Disconnect::Overflow);
        }
        if self.channel.silence() > self.timeout { Err(Disconnect::TimedOut) } else { Ok(()) }
    }

    fn hear(&mut self, kind: Kind, frame: &[u8]) -> Result<(), Disconnect> {
        const NONSENSE: Disconnect = Disconnect::OtherProtocol;
        match (kind, &mut self.session) {
            (Kind::Bye, _) => return Err(from_bytes(frame).unwrap_or(NONSENSE)),
            (Kind::Message, _) => self.events.push(ClientEvent::Message(frame.to_vec())),
            (Kind::Notice, None) => {
                let Some(Notice::Welcome(welcome)) = from_bytes(frame) else {
                    return Err(Disconnect::OtherMoves);
                };
                self.session = Some(Session::new(welcome).ok_or(Disconnect::OtherMoves)?);
            }
            (Kind::Notice, Some(session)) => {
                from_bytes(frame)
                    .and_then(|notice| session.hear_notice(notice, &mut self.events))
                    .ok_or(NONSENSE)?;
            }
            (Kind::Exact, Some(session)) => session.hear_exact(frame),
            (Kind::Snapshot, Some(session)) => {
                session.hear_snapshot(frame, self.now.as_secs_f64(), &mut self.events);
            }
            _ => {}
        }
        Ok(())
    }
}
