//! A client that the server has let in.

use crate::prediction::contact::View;
use crate::prediction::input_buffer::starting_input;
use crate::prediction::lead::Lead;
use crate::prediction::predictor::{HISTORY, Predictor, Surroundings};
use crate::prediction::schedule::{EffectSchedule, RulesSchedule};
use crate::protocol::bits::{BitReader, from_bytes, to_bytes};
use crate::protocol::body::BodyRecord;
use crate::protocol::channel::{Channel, Kind};
use crate::protocol::inputs::{Ack, Claim, EARLIER_ACKS, EPOCHS, Inputs, MAX_INPUTS};
use crate::protocol::snapshot::Header;
use crate::protocol::{Exact, MAX_TICK, Notice, Request, Welcome};
use crate::replication::others::Others;
use crate::replication::playout::Playout;
use crate::replication::published::Published;
use crate::replication::world::{Level, WorldReplica};
use crate::{ClientEvent, PlayerId, Viewpoint};
use freerun::{Game, Geometry, Input, Rules, State};

/// Seconds between packets while there are no inputs to send.
const HEARTBEAT: f64 = 0.05;
/// The most packets for the ticks of one frame.
const MAX_COPIES: u64 = 4;
/// After this many seconds without a snapshot, a server that takes late inputs may be waiting for some.
const SUSPICIOUS_SILENCE: f32 = 0.15;

/// Makes a tick's input, given the state that it will act on.
pub(super) type InputSource<'a, G> =
    dyn FnMut(&State<G>, &Rules<G>, &dyn Geometry) -> Input<G> + 'a;

/// A frame's place on the client's clock, in seconds.
#[derive(Clone, Copy)]
pub(super) struct FrameTime {
    pub now: f64,
    pub elapsed: f64,
}

#[derive(Debug)]
pub(super) struct Session<G: Game> {
    pub id: PlayerId,
    pub lead: Lead,
    pub others: Others<G>,
    pub prediction: Option<Predictor<G>>,
    /// The longest gap, in ticks, that the latest snapshot ended.
    pub update_gap: u64,
    pub world: WorldReplica,
    pub published: Published,
    /// The round whose level the game has yet to load.
    pub loading: Option<u32>,
    /// The ticks at which the last life and the last level ended. News from then or earlier is
    /// ignored.
    life_ended_at: u64,
    level_ended_at: u64,
    /// How often the clock has been turned back.
    epoch: u8,
    takes_late_inputs: bool,
    /// The tick that the server's character had reached, if it was waiting for inputs.
    held_at: Option<u64>,
    /// When the newest snapshot came.
    heard_at: f64,
    rules: RulesSchedule<G>,
    effects: EffectSchedule,
    interval: u32,
    ack: Option<Ack>,
    /// These three are what has come since the last frame.
    exact: Option<Exact<G>>,
    stale_from: Option<u64>,
    longest_gap: Option<u64>,
    /// The first tick of the tuning that the game was last told of.
    tuned_at: u64,
    sent_at: f64,
}

impl<G: Game> Session<G> {
    pub fn new(welcome: Welcome<G>) -> Option<Self> {
        let mut tunings = welcome.tunings.into_iter();
        let mut rules = RulesSchedule::new(Rules::new(tunings.next()?.1, welcome.tick_rate).ok()?);
        for (tick, tuning) in tunings {
            rules.add(tick, Rules::new(tuning, welcome.tick_rate).ok()?);
        }
        let interval = welcome.snapshot_interval.clamp(1, welcome.tick_rate);
        Some(Self {
            id: welcome.player,
            lead: Lead::new(welcome.tick_rate),
            others: Others::new(
                welcome.player,
                welcome.common_events,
                Playout::new(welcome.tick_rate, interval),
            ),
            prediction: None,
            update_gap: 0,
            world: WorldReplica::default(),
            published: Published::default(),
            loading: None,
            life_ended_at: 0,
            level_ended_at: 0,
            epoch: 0,
            takes_late_inputs: welcome.takes_late_inputs,
            held_at: None,
            heard_at: 0.0,
            rules,
            effects: EffectSchedule::default(),
            interval,
            ack: None,
            exact: None,
            stale_from: None,
            longest_gap: None,
            tuned_at: 0,
            sent_at: f64::MIN,
        })
    }

    pub fn state(&self) -> Option<&State<G>> {
        self.prediction.as_ref().map(Predictor::state)
    }

    fn tick(&self) -> u64 {
        self.state().map_or(self.heard(), State::tick)
    }

    /// The tick of the newest snapshot.
    fn heard(&self) -> u64 {
        self.ack.map_or(0, |ack| ack.tick)
    }

    pub fn rules(&self) -> &Rules<G> {
        self.rules.at(self.tick())
    }

    /// None if the notice makes no sense, in which case prediction could never be right again.
    pub fn hear_notice(&mut self, notice: Notice<G>, out: &mut Vec<ClientEvent<G>>) -> Option<()> {
        match notice {
            Notice::Welcome(_) => return None,
            Notice::CommonEvent(event) => self.others.common_events.push(event),
            Notice::Effect(tick, effect) => {
                self.effects.add(tick, effect);
                self.learn_of(tick);
            }
            Notice::Tuning(tick, tuning) => {
                self.rules.add(tick, Rules::new(*tuning, self.rules().tick_rate()).ok()?);
                self.learn_of(tick);
            }
            Notice::DropEffects => self.effects = EffectSchedule::default(),
            Notice::Level(change) => {
                self.end_life(change.tick, out);
                self.world.change_level();
                (self.loading, self.level_ended_at) = (Some(change.round), change.tick);
                out.push(ClientEvent::LoadLevel { name: change.name, level: change.level });
            }
            Notice::World(change) => self.world.hear_change(change),
            Notice::Published(about, name, value) => {
                self.published.set(about, &name, value);
                out.push(ClientEvent::Published { about, name });
            }
        }
        Some(())
    }

    /// Takes the server's word that the player had no character at a tick.
    fn end_life(&mut self, tick: u64, out: &mut Vec<ClientEvent<G>>) {
        self.life_ended_at = self.life_ended_at.max(tick);
        self.exact.take_if(|exact| exact.state.tick() <= tick);
        let ended = self.prediction.take_if(|predictor| predictor.basis() <= tick);
        out.extend(ended.map(|_| ClientEvent::Despawned));
    }

    fn learn_of(&mut self, tick: u64) {
        if tick <= self.tick() {
            self.stale_from = Some(self.stale_from.map_or(tick, |known| known.min(tick)));
        }
    }

    pub fn hear_exact(&mut self, bytes: &[u8]) {
        let Some(exact) = from_bytes::<Exact<G>>(bytes) else { return };
        let tick = exact.state.tick();
        if (self.life_ended_at + 1..=MAX_TICK).contains(&tick)
            && self.exact.as_ref().is_none_or(|known| known.state.tick() < tick)
        {
            self.exact = Some(exact);
        }
    }

    /// Ignores a snapshot that has been overtaken, so that baselines only move forward.
    pub fn hear_snapshot(
        &mut self,
        bytes: &[u8],
        now: f64,
        out: &mut Vec<ClientEvent<G>>,
    ) -> Option<()> {
        let mut reader = BitReader::new(bytes);
        let Header { tick, behind, world_changes, report } = Header::read(&mut reader)?;
        if let Some(report) = report {
            self.lead.hear(now, tick, report);
        }
        let earlier = match self.ack {
            Some(ack) if tick <= ack.tick => return None,
            Some(ack) => {
                (u32::from(ack.earlier) << 1 | 1)
                    << (((tick - ack.tick) / u64::from(self.interval))
                        .clamp(1, u64::from(EARLIER_ACKS) + 1)
                        - 1)
            }
            None => 0,
        };
        let (rules, bodies) = (self.rules.at(tick), BodyRecord::read_list(&mut reader, tick)?);
        let gap = self.others.read(&mut reader, (tick, self.interval), rules, out)?;
        for (key, record) in bodies.into_iter().filter(|_| tick > self.level_ended_at) {
            self.world.hear_body(key, record, rules);
        }
        self.world.hear_count(world_changes, tick - behind.unwrap_or(0));
        self.held_at = behind.filter(|&behind| behind > 0).map(|behind| tick - behind);
        if behind.is_none() {
            self.end_life(tick, out);
        }
        self.heard_at = now;
        self.longest_gap = self.longest_gap.max(Some(gap));
        self.ack = Some(Ack { tick, earlier: earlier as u8 });
        Some(())
    }

    /// Moves both clocks on by a frame. Returns how far the character moved, if its clock was turned back.
    pub fn keep_time(
        &mut self,
        FrameTime { now, elapsed }: FrameTime,
        level: &mut Level,
        out: &mut Vec<ClientEvent<G>>,
    ) -> Option<f32> {
        let heard = self.ack?.tick;
        // The clock stays within the history's length of the server, so that the server's next
        // state can still be replayed from.
        let limit = self.held_at.unwrap_or(heard) + u64::from(self.rules().ticks(HISTORY)) - 1;
        let turned_back = self.lead.steer(now, elapsed, limit);
        if let Some(gap) = self.longest_gap.take() {
            self.lead.keep_ahead_of(now, heard);
            self.others.playout.hear(now, heard, gap);
            self.update_gap = gap;
        }
        self.others.playout.advance(now, elapsed);
        self.others.release_events(out);
        let base = self.state().and_then(State::base);
        for (&key, body) in &mut self.world.bodies {
            body.ride(base == Some(key), elapsed as f32);
        }
        self.prediction.as_mut()?.fade(elapsed as f32);
        let clock = self.lead.clock(now).filter(|_| turned_back)?;
        self.epoch = (self.epoch + 1) % EPOCHS;
        let (predictor, mut around) = self.predictor(level)?;
        predictor.turn_back(clock as u64, &mut around, out)
    }

    /// Acts on what the server has said of the world and the character. Returns the size of any correction.
    pub fn reconcile(&mut self, level: &mut Level, out: &mut Vec<ClientEvent<G>>) -> Option<f32> {
        let heard = self.heard();
        if self.loading.is_none()
            && let Some(tick) = self.world.apply(level, heard, self.rules.at(heard))
        {
            self.learn_of(tick);
        }
        let stale_from = self.stale_from.take();
        let exact = self.exact.take_if(|_| self.prediction.is_some());
        let (predictor, mut around) = self.predictor(level)?;
        predictor.reconcile(exact, stale_from, &mut around, out)
    }

    fn predictor<'a, 'w>(
        &'a mut self,
        level: &'a mut Level<'w>,
    ) -> Option<(&'a mut Predictor<G>, Surroundings<'a, 'w, G>)> {
        let Self { prediction, rules, effects, others, interval, world, .. } = self;
        Some((
            prediction.as_mut()?,
            Surroundings { rules, effects, others, interval: *interval, level, world },
        ))
    }

    /// Steps up to the clock, and returns how many ticks that was.
    pub fn predict(
        &mut self,
        now: f64,
        level: &mut Level,
        input: &mut InputSource<G>,
        out: &mut Vec<ClientEvent<G>>,
    ) -> Option<u64> {
        let steps = self.step_to_clock(now, level, input, out);
        let oldest = self.prediction.as_ref().map_or(
            self.heard().saturating_sub(self.rules().ticks(HISTORY).into()),
            Predictor::oldest,
        );
        let tuned_at = self.rules.start_of(self.tick());
        out.extend((tuned_at > self.tuned_at).then_some(ClientEvent::Tuned));
        self.tuned_at = self.tuned_at.max(tuned_at);
        self.effects.forget_before(oldest);
        self.rules.forget_before(oldest);
        steps
    }

    fn step_to_clock(
        &mut self,
        now: f64,
        level: &mut Level,
        input: &mut InputSource<G>,
        out: &mut Vec<ClientEvent<G>>,
    ) -> Option<u64> {
        let clock = self.lead.clock(now).filter(|_| self.loading.is_none())? as u64;
        let (starting, most) = (self.prediction.is_none(), self.rules().ticks(HISTORY));
        if starting {
            self.prediction = Some(Predictor::new(self.exact.take()?, out));
        }
        let (heard, shown) = (self.heard(), self.others.playout.time());
        let (predictor, mut around) = self.predictor(level)?;
        let steps = clock.saturating_sub(predictor.state().tick()).min(most.into());
        for _ in 0..steps {
            let (state, tick) = (predictor.state(), predictor.state().tick() + 1);
            // No input for a new character's first ticks could reach the server in time. So they
            // use the input that the server will assume.
            let input = match starting {
                true => starting_input(*state.last_input()),
                false => input(state, around.rules.at(tick), around.level.geometry()),
            };
            predictor.advance((input, View::new(tick, heard, shown)), &mut around, out);
        }
        Some(steps)
    }

    /// Sends a packet for each of the ticks just stepped, or now and then one without inputs.
    ///
    /// A player without a character says what it holds and where it watches from.
    pub fn send(
        &mut self,
        steps: u64,
        FrameTime { now, elapsed }: FrameTime,
        (held, viewpoint): (Option<Input<G>>, Option<Viewpoint>),
        channel: &mut Channel,
    ) {
        let (stamp, ack, epoch) = (Lead::stamp(now), self.ack, self.epoch);
        let mut frame = Inputs { stamp, tick: self.heard(), epoch, ack, ..Inputs::default() };
        let mut copies = 1;
        match &self.prediction {
            Some(predictor) if steps > 0 => {
                let (tick, hash) = (predictor.state().tick(), predictor.state().hash() as u32);
                // The stamp is the time at which the first of these ticks was due, and not the time
                // of sending. The lead then grows to cover slow frames too.
                frame.stamp =
                    Lead::stamp(self.lead.time_of(tick + 1 - steps).clamp(now - elapsed, now));
                frame.tick = tick;
                frame.claim = Some(Claim { hash, basis: predictor.basis() });
                let awaited = self.awaited_after(now).map_or(0, |after| tick.saturating_sub(after));
                let count = (steps as usize + self.lead.repeats()).max(awaited as usize);
                frame.inputs = predictor.inputs(count.min(MAX_INPUTS));
                copies = (steps * self.lead.copies()).min(MAX_COPIES);
            }
            _ if now - self.sent_at < HEARTBEAT => return,
            Some(_) => {}
            None => {
                frame.is_idle = true;
                frame.inputs.extend(held.map(|input| (input, View::default())));
                if let Some(viewpoint) = viewpoint {
                    channel.send(Kind::Request, &to_bytes(&Request::Viewpoint(viewpoint)));
                }
            }
        }
        self.sent_at = now;
        let frame = frame.encode();
        channel.flush_reliable();
        for _ in 0..copies {
            channel.send(Kind::Inputs, &frame);
            channel.seal();
        }
    }

    /// The tick after which a server that takes late inputs is, or may be, waiting for them.
    fn awaited_after(&self, now: f64) -> Option<u64> {
        let is_cut_off = self.takes_late_inputs && now - self.heard_at > SUSPICIOUS_SILENCE.into();
        self.held_at.or(is_cut_off.then(|| self.heard()))
    }
}
