//! A client that the server has let in.

use crate::prediction::lead::Lead;
use crate::prediction::predictor::{HISTORY, Predictor, Surroundings};
use crate::prediction::schedule::{EffectSchedule, RulesSchedule};
use crate::protocol::bits::{BitReader, from_bytes};
use crate::protocol::channel::{Channel, Kind};
use crate::protocol::inputs::{Ack, Claim, Inputs, LAG_UNITS, MAX_INPUTS};
use crate::protocol::snapshot::Header;
use crate::protocol::{Exact, MAX_TICK, Notice, Welcome};
use crate::replication::others::Others;
use crate::replication::playout::Playout;
use crate::{ClientEvent, PlayerId, Sight};
use freerun::{Appearance, Game, Geometry, Input, Rules, State};

/// Seconds between packets while there are no inputs to send.
const HEARTBEAT: f64 = 0.05;
/// The most packets for the ticks of one frame.
const MAX_COPIES: u64 = 4;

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
        let interval = welcome.snapshot_interval.max(1);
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
        self.state().map_or(0, State::tick)
    }

    pub fn rules(&self) -> &Rules<G> {
        self.rules.at(self.tick())
    }

    pub fn sight(&self, now: f64) -> Sight {
        let others = self.others.playout.time();
        let clock = self.lead.clock(now).unwrap_or(others);
        let tick = self.state().map_or(clock, |state| state.tick() as f64);
        Sight { others, own: (clock.clamp(tick, tick + 1.0) - 1.0).max(0.0) }
    }

    pub fn appearance(&self, now: f64) -> Option<Appearance<G>> {
        let share = self.sight(now).own + 1.0 - self.tick() as f64;
        Some(self.prediction.as_ref()?.appearance(share as f32, self.rules()))
    }

    /// None if the notice makes no sense, in which case prediction could never be right again.
    pub fn hear_notice(&mut self, notice: Notice<G>) -> Option<()> {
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
        }
        Some(())
    }

    fn learn_of(&mut self, tick: u64) {
        if tick <= self.tick() {
            self.stale_from = Some(self.stale_from.map_or(tick, |known| known.min(tick)));
        }
    }

    pub fn hear_exact(&mut self, bytes: &[u8]) {
        let Some(exact) = from_bytes::<Exact<G>>(bytes) else { return };
        let tick = exact.state.tick();
        if tick <= MAX_TICK && self.exact.as_ref().is_none_or(|known| known.state.tick() < tick) {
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
        let Header { tick, report } = Header::read(&mut reader)?;
        if let Some(report) = report {
            self.lead.hear(now, tick, report);
        }
        let earlier = match self.ack {
            Some(ack) if tick <= ack.tick => return None,
            Some(ack) => {
                (u32::from(ack.earlier) << 1 | 1)
                    << (((tick - ack.tick) / u64::from(self.interval)).clamp(1, 9) - 1)
            }
            None => 0,
        };
        let gap = self.others.read(&mut reader, tick, self.rules.at(tick), out)?;
        self.longest_gap = self.longest_gap.max(Some(gap));
        self.ack = Some(Ack { tick, earlier: earlier as u8 });
        Some(())
    }

    /// Moves both clocks on by a frame.
    pub fn keep_time(
        &mut self,
        FrameTime { now, elapsed }: FrameTime,
        out: &mut Vec<ClientEvent<G>>,
    ) {
        let Some(Ack { tick: heard, .. }) = self.ack else { return };
        // Stopping short of the history's length keeps the server's next state within reach.
        self.lead.steer(now, elapsed, heard + u64::from(self.rules().ticks(HISTORY)) - 1);
        if let Some(gap) = self.longest_gap.take() {
            self.lead.keep_ahead_of(now, heard);
            self.others.playout.hear(now, heard, gap);
            self.update_gap = gap;
        }
        self.others.playout.advance(now, elapsed);
        self.others.release_events(out);
        if let Some(prediction) = &mut self.prediction {
            prediction.fade(elapsed as f32);
        }
    }

    /// Acts on what the server has said of the player's own character. Returns the size of any correction.
    pub fn reconcile(
        &mut self,
        geometry: &dyn Geometry,
        out: &mut Vec<ClientEvent<G>>,
    ) -> Option<f32> {
        let around = Surroundings {
            rules: &self.rules,
            effects: &self.effects,
            others: &self.others,
            geometry,
        };
        self.prediction.as_mut()?.reconcile(self.exact.take(), self.stale_from.take(), &around, out)
    }

    /// Steps up to the clock, and returns how many ticks that was.
    pub fn predict(
        &mut self,
        now: f64,
        geometry: &dyn Geometry,
        mut input: impl FnMut(&State<G>, &Rules<G>) -> Input<G>,
        out: &mut Vec<ClientEvent<G>>,
    ) -> Option<u64> {
        let clock = self.lead.clock(now)? as u64;
        let (starting, most) = (self.prediction.is_none(), self.rules().ticks(HISTORY));
        if starting {
            self.prediction = Some(Predictor::new(self.exact.take()?, out));
        }
        let prediction = self.prediction.as_mut()?;
        let around = Surroundings {
            rules: &self.rules,
            effects: &self.effects,
            others: &self.others,
            geometry,
        };
        let steps = clock.saturating_sub(prediction.state().tick()).min(most.into());
        for _ in 0..steps {
            let state = prediction.state();
            // The first ticks will be over before an input for them could arrive, so they get the server's guess.
            let input = if starting {
                state.last_input().neutral()
            } else {
                input(state, self.rules.at(state.tick() + 1))
            };
            prediction.advance(input, &around, out);
        }
        let (oldest, tuned_at) =
            (prediction.oldest(), self.rules.start_of(prediction.state().tick()));
        out.extend((tuned_at > self.tuned_at).then_some(ClientEvent::Tuned));
        self.tuned_at = tuned_at;
        self.effects.forget_before(oldest);
        self.rules.forget_before(oldest);
        Some(steps)
    }

    /// Sends a packet for each of the ticks just stepped, or now and then one without inputs.
    pub fn send(
        &mut self,
        steps: u64,
        FrameTime { now, elapsed }: FrameTime,
        channel: &mut Channel,
    ) {
        let mut frame = Inputs { stamp: Lead::stamp(now), ack: self.ack, ..Inputs::default() };
        match &self.prediction {
            Some(prediction) if steps > 0 => {
                let (tick, hash) = (prediction.state().tick(), prediction.state().hash() as u32);
                let view_lag =
                    ((tick as f64 - self.others.playout.time()) * LAG_UNITS).round() as u16;
                // Stamped as due, not as sent, so that the lead covers slow frames too.
                frame.stamp =
                    Lead::stamp(self.lead.time_of(tick + 1 - steps).clamp(now - elapsed, now));
                frame.tick = tick;
                frame.claim = Some(Claim { hash, basis: prediction.basis(), view_lag });
                frame.inputs =
                    prediction.inputs((steps as usize + self.lead.repeats()).min(MAX_INPUTS));
            }
            _ if now - self.sent_at >= HEARTBEAT => frame.tick = self.ack.map_or(0, |ack| ack.tick),
            _ => return,
        }
        self.sent_at = now;
        let frame = frame.encode();
        channel.flush_reliable();
        for _ in 0..steps.clamp(1, MAX_COPIES) {
            channel.send(Kind::Inputs, &frame);
            channel.seal();
        }
    }
}
