//! The server's end of one client's connection.

use super::{Player, ServerConfig};
use crate::prediction::agreement::Agreement;
use crate::prediction::contact::View;
use crate::prediction::input_buffer::InputBuffer;
use crate::protocol::bits::to_bytes;
use crate::protocol::channel::{Channel, Kind};
use crate::protocol::inputs::{Claim, Inputs};
use crate::protocol::reliable::RESEND_AFTER;
use crate::protocol::snapshot::Header;
use crate::protocol::{Change, Notice};
use crate::replication::draft::Workspace;
use crate::replication::interest::Interest;
use crate::replication::scene::Scene;
use crate::{Disconnect, Sight, Viewpoint};
use freerun::{DVec3, Game, Input, Loadout, Rules};
use std::time::Duration;

/// The bytes that a client may send in a second. Any more are dropped unread.
const BYTES_PER_SECOND: f32 = 1e6;
/// The least that a packet counts as.
const PACKET_COST: f32 = 400.0;
/// The most bytes of a client's messages that may wait for the game.
const MAX_UNREAD: usize = 4 << 20;
/// What a waiting message costs beside its bytes.
const MESSAGE_COST: usize = 64;
/// The most notice that any client is given of an effect or a tuning, in seconds.
const MAX_NOTICE: f32 = 1.0;
/// An acknowledgement that is this many snapshots later than usual suggests that they are being lost.
const PROMPT_SNAPSHOTS: u32 = 3;
/// How long the inputs of a client that has yet to send any are expected to wait, in seconds.
const USUAL_WAIT: f32 = 0.1;
/// The most bytes that a client may save up and send at once.
const MAX_BURST: f32 = BYTES_PER_SECOND / 4.0;
/// The weight of the newest sample in the round trip.
const ROUND_TRIP_SMOOTHING: f32 = 0.1;
/// A lead rises at once, and falls by this share of the difference with each sample.
const LEAD_DECAY: f32 = 0.02;
/// Above this share of loss, a notice allows time to be sent twice.
const LOSSY: f32 = 0.01;
/// Added to every notice, in ticks and in seconds, for rounding to whole ticks and for jitter.
const NOTICE_MARGIN_TICKS: u32 = 3;
const NOTICE_MARGIN: f32 = 0.02;

#[derive(Debug)]
pub(super) struct Connection<G: Game> {
    pub channel: Channel,
    pub agreement: Agreement<G>,
    pub interest: Interest,
    pub joined_at: u64,
    pub inputs: InputBuffer<G>,
    pub loadout: Loadout,
    pub is_spectator: bool,
    /// Whether the client has the present level.
    pub is_loaded: bool,
    /// Where the client has asked to watch from while it has no character, and where that last was.
    pub viewpoint: Option<Viewpoint>,
    pub position: DVec3,
    world_changes: u8,
    allowance: f32,
    unread: usize,
    acknowledged: u64,
    view: View,
    /// These two count ticks.
    round_trip: f32,
    /// How far the client has predicted past a snapshot when it gets it, at worst.
    lead: Option<f32>,
}

impl<G: Game> Connection<G> {
    pub fn new(
        channel: Channel,
        slot: usize,
        tick: u64,
        loadout: Loadout,
        is_spectator: bool,
    ) -> Self {
        Self {
            channel,
            agreement: Agreement::default(),
            interest: Interest::new(slot),
            joined_at: tick,
            inputs: InputBuffer::default(),
            loadout,
            is_spectator,
            is_loaded: false,
            viewpoint: None,
            position: DVec3::ZERO,
            world_changes: 0,
            allowance: MAX_BURST,
            unread: 0,
            acknowledged: 0,
            round_trip: 0.0,
            view: View::default(),
            lead: None,
        }
    }

    pub fn notify(&mut self, notice: &Notice<G>) {
        self.channel.send_reliably(Kind::Notice, &to_bytes(notice));
    }

    pub fn notify_of_world(&mut self, change: &Change) {
        self.world_changes = self.world_changes.wrapping_add(1);
        self.notify(&Notice::World(change.clone()));
    }

    /// Starts a character at a tick. `first` is its last input, if the client had none until now.
    pub fn begin_life(&mut self, tick: u64, first: Option<Input<G>>) {
        self.inputs.restart(tick, first);
        if first.is_some() {
            self.agreement = Agreement::default();
        }
        self.agreement.break_at(tick + 1);
    }

    /// Whether the client may still send a packet of this size.
    pub fn affords(&mut self, size: usize) -> bool {
        let affordable = self.allowance > 0.0;
        if affordable {
            self.allowance -= PACKET_COST.max(size as f32);
        }
        affordable
    }

    /// Counts a message that now waits for the game, and says whether there is room for it.
    pub fn hold_message(&mut self, size: usize) -> bool {
        self.unread += size + MESSAGE_COST;
        self.unread <= MAX_UNREAD
    }

    pub fn release_messages(&mut self) {
        if self.unread <= MAX_UNREAD {
            self.unread = 0;
        }
    }

    pub fn receive_inputs(
        &mut self,
        bytes: &[u8],
        tick: u64,
        interval: u32,
        has_character: bool,
        rules: &Rules<G>,
    ) {
        let Some(frame) = Inputs::<G>::decode(bytes, tick) else { return };
        if self.inputs.add(&frame, tick, has_character, rules) {
            self.lead = None;
        }
        if let Some(claim) = frame.claim.filter(|claim| claim.basis <= tick) {
            self.agreement.acknowledge(claim.basis);
        }
        let Some(ack) = frame.ack.filter(|ack| ack.tick > self.acknowledged && ack.tick <= tick)
        else {
            return;
        };
        self.interest.acknowledge(ack, interval);
        let share = if self.acknowledged == 0 { 1.0 } else { ROUND_TRIP_SMOOTHING };
        self.round_trip += ((tick - ack.tick) as f32 - self.round_trip) * share;
        self.acknowledged = ack.tick;
        if frame.claim.is_some() {
            let lead = frame.tick.saturating_sub(ack.tick) as f32;
            self.lead =
                Some(self.lead.map_or(lead, |known| lead.max(known + (lead - known) * LEAD_DECAY)));
        }
    }

    /// How many ticks ahead something must be stamped for the client to hear of it in time.
    pub fn notice(&self, rules: &Rules<G>) -> u64 {
        let resend = if self.channel.loss() > LOSSY { RESEND_AFTER.as_secs_f32() } else { 0.0 };
        let most = rules.ticks(MAX_NOTICE);
        let expected =
            (self.acknowledged > 0).then(|| self.round_trip + rules.ticks(USUAL_WAIT) as f32);
        self.lead
            .or(expected)
            .map_or(most, |lead| {
                (lead as u32)
                    .saturating_add(NOTICE_MARGIN_TICKS + rules.ticks(resend + NOTICE_MARGIN))
                    .min(most)
            })
            .into()
    }

    /// Moves on by a tick, and says why the connection must end, if it must.
    pub fn advance(&mut self, rules: &Rules<G>, config: &ServerConfig) -> Option<Disconnect> {
        self.channel.advance(Duration::from_secs_f32(rules.dt()));
        self.allowance = (self.allowance + BYTES_PER_SECOND * rules.dt()).min(MAX_BURST);
        if self.channel.reliable().is_broken() || self.unread > MAX_UNREAD {
            return Some(Disconnect::Overflow);
        }
        let loading = if self.is_loaded { Duration::ZERO } else { config.load_timeout };
        (self.channel.silence() > config.timeout.max(loading)).then_some(Disconnect::TimedOut)
    }

    /// Gives the player the input for the step to `tick`. Returns what the client knew and claimed of it.
    pub fn drive(
        &mut self,
        player: &mut Player<G>,
        tick: u64,
        rules: &Rules<G>,
    ) -> (Option<View>, Option<Claim>) {
        let (input, view, claim) = match self.inputs.take(rules) {
            Ok((input, view, claim)) => (input, Some(view), claim),
            Err(guess) => {
                self.agreement.break_at(tick);
                (guess, None, None)
            }
        };
        self.view = view.unwrap_or(self.view);
        player.input = input;
        player.sight = Sight { others: self.view.shown(tick), own: tick as f64 - 1.0 };
        player.round_trip = Duration::from_secs_f32(self.round_trip * rules.dt());
        (view, claim)
    }

    pub fn send_snapshot(
        &mut self,
        own: Option<&Player<G>>,
        scene: &Scene<G>,
        work: &mut Workspace,
    ) {
        let mut writer = std::mem::take(&mut work.writer);
        let header = Header {
            tick: scene.tick,
            behind: own.map(|own| scene.tick - own.state.tick()),
            world_changes: self.world_changes,
            report: self.inputs.report(self.channel.loss()),
        };
        header.write(&mut writer);
        if let Some(own) = own {
            self.agreement.send(&own.state, scene.rules, &mut self.channel);
        }
        let overdue = self.round_trip as u64 + u64::from(PROMPT_SNAPSHOTS * scene.interval);
        let is_prompt = scene.tick <= self.acknowledged + overdue;
        self.interest.write(
            &mut writer,
            (self.is_loaded.then_some(self.position), is_prompt),
            scene,
            work,
        );
        self.channel.flush_reliable();
        self.channel.send(Kind::Snapshot, writer.align());
        writer.align().clear();
        work.writer = writer;
    }
}
