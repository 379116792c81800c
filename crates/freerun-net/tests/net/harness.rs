//! The vocabulary of these tests: an arena, a match on simulated links, and a duel run frame by frame.

use freerun::{Appearance, Body, Event, Game, Input, Motion, Rules, Shape, State, Tuning, World};
use freerun_net::{
    Bot, Client, ClientConfig, ClientEvent, Conditions, Link, Player, PlayerId, Server,
    ServerConfig, ServerEvent, Simulation, Tally,
};
use std::collections::BTreeMap;
use std::time::Duration;

pub const LEVEL: u64 = 7;
pub const ANN: PlayerId = PlayerId(1);
pub const BOB: PlayerId = PlayerId(2);
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn steady(round_trip: u64) -> Conditions {
    Conditions::default().with_round_trip(ms(round_trip))
}

pub fn rough() -> Conditions {
    steady(150).with_jitter(ms(20)).with_loss(0.05)
}

pub fn forward<G: Game>() -> Input<G> {
    Input::default().with_move(0.0, 1.0)
}

pub fn block(size: [f32; 3], centre: [f64; 3]) -> Body {
    Body::new(Shape::cuboid(size).unwrap()).at(centre)
}

pub fn plain() -> World {
    let mut world = World::new();
    world.insert("floor", block([2000.0, 1.0, 2000.0], [0.0, -0.5, 0.0])).unwrap();
    world
}

/// A walled yard with something for every move, a lift and a turntable.
pub fn arena() -> World {
    let mut world = plain();
    let bodies = [
        block([40.0, 12.0, 1.0], [0.0, 6.0, 20.0]),
        block([40.0, 12.0, 1.0], [0.0, 6.0, -20.0]),
        block([1.0, 12.0, 40.0], [20.0, 6.0, 0.0]),
        block([1.0, 12.0, 40.0], [-20.0, 6.0, 0.0]),
        block([8.0, 2.2, 8.0], [10.0, 1.1, 10.0]),
        block([40.0, 1.0, 6.0], [0.0, 12.0, 0.0]),
        block([6.0, 0.3, 6.0], [-10.0, 0.5, 10.0])
            .with_motion(Motion::oscillate([0.0, 0.5, 0.0], 4.0)),
        block([8.0, 0.3, 8.0], [-10.0, 0.15, -10.0])
            .with_motion(Motion::spin([0.0, 1.0, 0.0], 40.0)),
    ];
    bodies.into_iter().zip(0u64..).for_each(|(body, key)| world.insert(key, body).unwrap());
    world
}

pub fn rules<G: Game>() -> Rules<G> {
    Rules::new(Tuning::default(), 60).unwrap()
}

/// Players start at the origin, looking along -Z.
pub fn config() -> ServerConfig {
    ServerConfig::new(LEVEL).with_spawn([0.0, 0.0, 0.0], [0.0, 0.0, -1.0])
}

pub fn client<G: Game>() -> Client<G> {
    Client::new(ClientConfig::new(LEVEL)).unwrap()
}

/// A simulation, with a record of all that happens in it.
pub struct Match<G: Game = ()> {
    pub world: World,
    pub net: Simulation<G>,
    pub tally: Tally,
    pub server_events: Vec<ServerEvent>,
    heard: BTreeMap<PlayerId, Vec<ClientEvent<G>>>,
    happened: BTreeMap<PlayerId, Vec<Event<G>>>,
    bots: BTreeMap<PlayerId, Bot>,
    /// The hash of each state that a client has stepped from.
    predicted: BTreeMap<(PlayerId, u64), u64>,
    /// The latest tick that a client had wrong when it got there.
    pub last_disagreement: u64,
    /// While this is set, time passes for all but the server.
    pub is_stalled: bool,
}

impl<G: Game> Match<G> {
    pub fn with(world: World, rules: Rules<G>, config: ServerConfig) -> Self {
        let net = Simulation::new(Server::new(rules, config).unwrap(), 1);
        let (tally, server_events, heard, happened, bots, predicted) = Default::default();
        Self {
            world,
            net,
            tally,
            server_events,
            heard,
            happened,
            bots,
            predicted,
            last_disagreement: 0,
            is_stalled: false,
        }
    }

    /// Players 1 to `count`, who have joined and stand still.
    pub fn of(count: u64, world: World, link: Conditions) -> Self {
        Self::with(world, rules(), config()).joined_by(count, link)
    }

    /// One player on each link, each with a world of its own.
    pub fn apart(world: World, links: &[Conditions]) -> Self {
        let mut game = Self::with(world, rules(), config());
        for (&link, id) in links.iter().zip(1..) {
            game.net.connect_in(PlayerId(id), client(), link, game.world.clone());
        }
        game.idle(4.0);
        game
    }

    pub fn joined_by(mut self, count: u64, link: Conditions) -> Self {
        (1..=count).for_each(|id| self.net.connect(PlayerId(id), client(), link));
        self.idle(2.0);
        self
    }

    pub fn server(&mut self) -> &mut Server<G> {
        self.net.server_mut()
    }

    pub fn player(&self, player: PlayerId) -> &Player<G> {
        self.net.server().player(player).unwrap()
    }

    pub fn client(&self, player: PlayerId) -> &Client<G> {
        self.net.client(player).unwrap()
    }

    /// How one client shows another player.
    pub fn seen(&self, viewer: PlayerId, other: PlayerId) -> Option<Appearance<G>> {
        let world = self.net.world(viewer).unwrap_or(&self.world);
        self.client(viewer).others(world).find(|&(id, _)| id == other).map(|(_, seen)| seen)
    }

    pub fn corrections(&self, player: PlayerId) -> u64 {
        self.client(player).stats().corrections
    }

    /// All the events that a client has given.
    pub fn heard(&self, player: PlayerId) -> &[ClientEvent<G>] {
        self.heard.get(&player).map_or(&[], Vec::as_slice)
    }

    /// All the events of a character on the server.
    pub fn happened(&self, player: PlayerId) -> &[Event<G>] {
        self.happened.get(&player).map_or(&[], Vec::as_slice)
    }

    pub fn idle(&mut self, seconds: f32) {
        self.play(seconds, |_, state| state.last_input().neutral());
    }

    pub fn play(&mut self, seconds: f32, mut input: impl FnMut(PlayerId, &State<G>) -> Input<G>) {
        for _ in 0..self.net.server().rules().ticks(seconds) {
            self.step(|player, state, _, _| input(player, state));
            for (player, client) in self.net.clients_mut() {
                self.heard.entry(player).or_default().extend(client.events());
            }
        }
    }

    /// Bots play, and `dress` adds the game's own input. The clients' events go to the tally.
    pub fn measure_with(
        &mut self,
        seconds: f32,
        mut dress: impl FnMut(Input<G>, &State<G>) -> Input<G>,
    ) {
        let mut bots = std::mem::take(&mut self.bots);
        for _ in 0..self.net.server().rules().ticks(seconds) {
            self.step(|player, state, rules, world| {
                dress(
                    bots.entry(player)
                        .or_insert_with(|| Bot::new(player.0))
                        .input(state, rules, world),
                    state,
                )
            });
            let tick = Duration::from_secs_f32(self.net.server().rules().dt());
            self.net.clients_mut().for_each(|(_, client)| self.tally.add(client, tick));
        }
        self.bots = bots;
    }

    pub fn measure(&mut self, seconds: f32) {
        self.measure_with(seconds, |input, _| input);
    }

    /// Every client predicted every tick of the last `seconds` right to the bit, when it got there.
    #[track_caller]
    pub fn assert_agreement(&self, seconds: f32) {
        let server = self.net.server();
        assert!(server.players().count() > 0, "nobody is playing");
        let agreed = server.tick() - self.last_disagreement;
        assert!(agreed >= server.rules().ticks(seconds).into(), "wrong {agreed} ticks ago");
    }

    fn step(&mut self, mut input: impl FnMut(PlayerId, &State<G>, &Rules<G>, &World) -> Input<G>) {
        self.net.step_clients(&self.world, |player, state, rules| {
            self.predicted.insert((player, state.tick()), state.hash());
            input(player, state, rules, &self.world)
        });
        if self.is_stalled {
            return;
        }
        self.net.step_server(|server| server.step_in(&mut self.world));
        self.server_events.extend(self.net.server_mut().events());
        for player in self.net.server().players() {
            let (id, state) = (player.id(), player.state());
            self.happened.entry(id).or_default().extend_from_slice(player.events());
            if self.predicted.remove(&(id, state.tick())) != Some(state.hash())
                && self.net.server().is_connected(id)
            {
                self.last_disagreement = state.tick();
            }
        }
    }
}

/// One client, whose frames the test runs itself, and a server on a 100 ms round trip.
pub struct Duel {
    pub world: World,
    pub server: Server,
    pub client: Client,
    /// Each end's events, with the tick that they came at.
    pub on_server: Vec<(u64, Event)>,
    pub on_client: Vec<(u64, Event)>,
    pub largest_packet: usize,
    up: Link,
    down: Link,
    now: Duration,
}

impl Duel {
    pub fn new(server: ServerConfig, client: ClientConfig) -> Self {
        let (server, client) =
            (Server::new(rules(), server).unwrap(), Client::new(client).unwrap());
        let [up, down] = [1, 2].map(|seed| Link::new(steady(100), seed));
        let (on_server, on_client) = Default::default();
        Self {
            world: plain(),
            server,
            client,
            on_server,
            on_client,
            largest_packet: 0,
            up,
            down,
            now: Duration::ZERO,
        }
    }

    /// Time passes for the server alone.
    pub fn wait(&mut self, time: Duration) {
        self.now += time;
        while TICK * (self.server.tick() as u32 + 1) <= self.now {
            let now = TICK * (self.server.tick() as u32 + 1);
            std::iter::from_fn(|| self.up.receive(now))
                .for_each(|packet| self.server.receive(ANN, &packet));
            self.server.step(&self.world);
            let events = self.server.player(ANN).map_or(&[][..], Player::events);
            self.on_server.extend(events.iter().map(|event| (self.server.tick(), event.clone())));
            for (_, packet) in self.server.packets() {
                self.largest_packet = self.largest_packet.max(packet.len());
                self.down.send(now, packet);
            }
        }
    }

    /// The client runs one frame, which it is told took `elapsed`.
    pub fn frame(&mut self, elapsed: Duration, input: Input) -> Vec<ClientEvent> {
        std::iter::from_fn(|| self.down.receive(self.now))
            .for_each(|packet| self.client.receive(&packet));
        let next = self.client.state().map_or(0, State::tick) + 1;
        self.client.update(elapsed, input, &self.world);
        for packet in self.client.packets() {
            self.largest_packet = self.largest_packet.max(packet.len());
            self.up.send(self.now, packet);
        }
        let events: Vec<ClientEvent> = self.client.events().collect();
        for event in &events {
            if let ClientEvent::Own(event) = event {
                self.on_client.push((next, event.clone()));
            }
        }
        events
    }

    pub fn play(&mut self, frames: u32, rate: u32, input: Input) -> Vec<ClientEvent> {
        let frame = Duration::from_secs(1) / rate;
        let mut run = |_| {
            self.wait(frame);
            self.frame(frame, input)
        };
        (0..frames).flat_map(&mut run).collect()
    }
}

/// The player's own events that have been given and not undone.
pub fn own_events<G: Game>(heard: &[ClientEvent<G>]) -> Vec<Event<G>> {
    let mut standing = Vec::new();
    for event in heard {
        match event {
            ClientEvent::Own(event) => standing.push(event.clone()),
            ClientEvent::Undone(event) => {
                standing.remove(
                    standing
                        .iter()
                        .rposition(|given| given == event)
                        .expect("only what was given is undone"),
                );
            }
            _ => {}
        }
    }
    standing
}
