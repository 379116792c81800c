//! What the server knows that one client has of another player, and so what the next entry needs.
//!
//! An entry is a difference from the newest record that the client has acknowledged. In a large match on
//! a link that loses nothing, it is *chained* instead: a difference from the last one sent, which is much
//! smaller. One loss breaks the chain, and the server then goes by acknowledgements for a good while.
//!
//! Snapshots are counted from 1 for each client, which keeps the table small.

use super::scene::Need;
use crate::protocol::delta::Detail;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Presence {
    #[default]
    Unknown,
    Shown,
    /// The client has yet to acknowledge that it is gone.
    Leaving,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Known {
    pub presence: Presence,
    /// Whether an entry was lost, so that the client cannot read those chained to it.
    is_broken: bool,
    sent_detail: Detail,
    acknowledged_detail: Detail,
    /// The snapshot in which the presence last changed. Earlier ones no longer count.
    since: u32,
    pub sent: u32,
    /// The snapshot of the newest record that the client is known to have, or 0.
    acknowledged: u32,
    /// Bit n of each is for the snapshot n before that one: whether it brought a record, and
    /// whether that record had coarse motion.
    arrived: u32,
    coarse: u32,
}

/// How an entry was sent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sent {
    pub detail: Detail,
    pub is_chained: bool,
}

impl Known {
    pub fn set_presence(&mut self, presence: Presence, snapshot: u32) {
        *self = Self { presence, since: snapshot, ..Self::default() };
    }

    /// What the next entry needs, and whether it is chained. `tick_of` gives a snapshot's tick.
    #[inline]
    pub fn need(&self, detail: Detail, chain: bool, tick_of: impl Fn(u32) -> u64) -> (Need, bool) {
        let is_chained = chain && !self.is_broken && (1..self.sent).contains(&self.acknowledged);
        let (snapshot, baseline) = match self.acknowledged {
            0 => (self.since, None),
            _ if is_chained => (self.sent, Some(self.sent_detail)),
            acknowledged => (acknowledged, Some(self.acknowledged_detail)),
        };
        (Need { detail, since: tick_of(snapshot), baseline }, is_chained)
    }

    #[inline]
    pub fn send(&mut self, snapshot: u32, detail: Detail) {
        (self.sent, self.sent_detail) = (snapshot, detail);
    }

    /// Notes whether an entry arrived. Entries must be settled in the order in which they were
    /// sent.
    #[inline]
    pub fn settle(&mut self, snapshot: u32, sent: Sent, has_arrived: bool) {
        if snapshot < self.since {
            return;
        }
        self.is_broken = !has_arrived || self.is_broken && sent.is_chained;
        match self.presence {
            Presence::Shown if !self.is_broken => {
                let later = snapshot - self.acknowledged;
                self.arrived = self.arrived.unbounded_shl(later) | 1;
                self.coarse =
                    self.coarse.unbounded_shl(later) | u32::from(sent.detail == Detail::Coarse);
                (self.acknowledged, self.acknowledged_detail) = (snapshot, sent.detail);
            }
            Presence::Leaving if has_arrived => self.presence = Presence::Unknown,
            _ => {}
        }
    }

    /// Whether the client has the same records of both, the same was sent last, and its newest is
    /// from after `snapshot`.
    pub fn agrees_after(&self, other: &Self, snapshot: u32) -> bool {
        self.acknowledged > snapshot && *self == Self { since: self.since, ..*other }
    }

    /// The latest snapshots that brought a record, newest first, each with the detail of its motion.
    pub fn arrivals(self) -> impl Iterator<Item = (u32, Detail)> {
        (0..u32::BITS).filter(move |back| self.arrived >> back & 1 == 1).map(move |back| {
            let detail = if self.coarse >> back & 1 == 1 { Detail::Coarse } else { Detail::Full };
            (self.acknowledged - back, detail)
        })
    }
}
