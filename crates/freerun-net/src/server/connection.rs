//! The server's end of one client's connection.

use super::{Player, ServerConfig};
use crate::prediction::agreement::Agreement;
use crate::prediction::input_buffer::InputBuffer;
use crate::protocol::Notice;
use crate::protocol::bits::{BitWriter, to_bytes};
use crate::protocol::channel::{Channel, Kind};
use crate::protocol::inputs::{Claim, Inputs, LAG_UNITS};
use crate::protocol::reliable::RESEND_AFTER;
use crate::protocol::snapshot::Header;
use crate::replication::interest::Interest;
use crate::replication::scene::Scene;
use crate::{Disconnect, Sight};
use freerun::{Game, Rules};
use std::time::Duration;

/// Bytes that a client may send in a second, and save up. The rest is dropped unread.
const BYTES_PER_SECOND: f32 = 1e6;
/// The least that a packet counts as.
const PACKET_COST: f32 = 400.0;
/// The most bytes of a client's messages that may wait for the game.
const MAX_UNREAD: usize = 4 << 20;
/// What a waiting message costs beside its bytes.
const MESSAGE_COST: usize = 64;
/// The most notice that any client is given of an effect or a tuning, in seconds.
const MAX_NOTICE: f32 = 1.0;

#[derive(Debug)]
pub(super) struct Connection<G: Game> {
    pub channel: Channel,
    pub agreement: Agreement<G>,
    pub interest: Interest,
    pub joined_at: u64,
    inputs: InputBuffer<G>,
    allowance: f32,
    unread: usize,
    acknowledged: u64,
    /// These three count ticks.
    round_trip: f32,
    view_lag: f64,
    /// How far the client has predicted past a snapshot when it gets it, at worst.
    lead: Option<f32>,
}

impl<G: Game> Connection<G> {
    pub fn new(channel: Channel, tick: u64) -> Self {
        Self {
            channel,
            agreement: Agreement::default(),
            interest: Interest::default(),
            joined_at: tick,
            inputs: InputBuffer::default(),
            allowance: BYTES_PER_SECOND / 4.0,
            unread: 0,
            acknowledged: 0,
            round_trip: 0.0,
            view_lag: 0.0,
            lead: None,
        }
    }

    pub fn notify(&mut self, notice: &Notice<G>) {
        self.channel.send_reliably(Kind::Notice, &to_bytes(notice));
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

    pub fn receive_inputs(&mut self, bytes: &[u8], tick: u64, interval: u32, rules: &Rules<G>) {
        let Some(frame) = Inputs::<G>::decode(bytes, tick) else { return };
        self.inputs.add(&frame, tick + 1, rules);
        if let Some(claim) = frame.claim.filter(|claim| claim.basis <= tick) {
            self.agreement.acknowledge(claim.basis);
        }
        let Some(ack) = frame.ack.filter(|ack| ack.tick > self.acknowledged && ack.tick <= tick)
        else {
            return;
        };
        self.interest.acknowledge(ack, interval);
        let share = if self.acknowledged == 0 { 1.0 } else { 0.1 };
        self.round_trip += ((tick - ack.tick) as f32 - self.round_trip) * share;
        self.acknowledged = ack.tick;
        if frame.claim.is_some() {
            let lead = frame.tick.saturating_sub(ack.tick) as f32;
            self.lead =
                Some(self.lead.map_or(lead, |known| lead.max(known + (lead - known) * 0.02)));
        }
    }

    /// How many ticks ahead something must be stamped for the client to hear of it in time.
    pub fn notice(&self, rules: &Rules<G>) -> u64 {
        let resend = if self.channel.loss() > 0.01 { RESEND_AFTER.as_secs_f32() } else { 0.0 };
        let most = rules.ticks(MAX_NOTICE);
        self.lead
            .map_or(most, |lead| {
                (lead as u32).saturating_add(3 + rules.ticks(resend + 0.02)).min(most)
            })
            .into()
    }

    /// Moves on by a tick, and says why the connection must end, if it must.
    pub fn advance(&mut self, rules: &Rules<G>, config: &ServerConfig) -> Option<Disconnect> {
        self.channel.advance(Duration::from_secs_f32(rules.dt()));
        self.allowance =
            (self.allowance + BYTES_PER_SECOND * rules.dt()).min(BYTES_PER_SECOND / 4.0);
        if self.channel.reliable().is_broken() || self.unread > MAX_UNREAD {
            return Some(Disconnect::Overflow);
        }
        (self.channel.silence() > config.timeout).then_some(Disconnect::TimedOut)
    }

    /// Gives the player the input for the step to `tick`, and returns the client's claim about it.
    pub fn drive(
        &mut self,
        player: Option<&mut Player<G>>,
        tick: u64,
        rules: &Rules<G>,
    ) -> Option<Claim> {
        let (taken, player) = (self.inputs.take(), player?);
        let edited =
            player.unedited.as_ref().is_some_and(|unedited| *unedited != player.state.game);
        if taken.is_none() || edited {
            self.agreement.break_at(tick);
        }
        let (input, claim) =
            taken.unwrap_or_else(|| (self.inputs.guess(player.input, rules), None));
        self.view_lag = claim.map_or(self.view_lag, |claim| f64::from(claim.view_lag) / LAG_UNITS);
        player.input = input;
        player.sight = Sight { others: tick as f64 - self.view_lag, own: tick as f64 - 1.0 };
        player.round_trip = Duration::from_secs_f32(self.round_trip * rules.dt());
        claim
    }

    pub fn send_snapshot(&mut self, own: Option<&Player<G>>, scene: &mut Scene<G>) {
        let mut writer = BitWriter::after(Vec::with_capacity(scene.budget + 8));
        Header { tick: scene.tick, report: self.inputs.report(self.channel.loss()) }
            .write(&mut writer);
        if let Some(own) = own {
            self.agreement.send(&own.state, scene.rules, &mut self.channel);
            self.interest.write(&mut writer, own.state.position(), scene);
        }
        self.channel.flush_reliable();
        self.channel.send(Kind::Snapshot, &writer.finish());
    }
}
