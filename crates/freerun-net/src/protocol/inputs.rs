//! What a client sends on every tick: its latest inputs, and what it has heard from the server.

use super::bits::{BitReader, BitWriter, from_bytes, to_bytes};
use crate::prediction::contact::View;
use freerun::{Game, Input};

/// The most inputs in one frame.
pub(crate) const MAX_INPUTS: usize = 256;
/// How many snapshots before the newest a frame also acknowledges.
pub(crate) const EARLIER_ACKS: u32 = 8;
/// [`Inputs::epoch`] wraps round at this.
pub(crate) const EPOCHS: u8 = 8;
/// The orders of the codes for the ticks back to the acknowledged snapshot and to the claim's
/// basis, for the count of inputs, and for the buttons. Each suits its usual size.
const ACK_ORDER: u32 = 5;
const BASIS_ORDER: u32 = 10;
const COUNT_ORDER: u32 = 3;
const BUTTONS_ORDER: u32 = 8;
/// The orders for the two lags of a frame's first view, and for their small changes after it.
const FIRST_VIEW_ORDERS: [u32; 2] = [5, 10];
const VIEW_CHANGE_ORDERS: [u32; 2] = [0, 1];
/// Bytes that hold most frames.
const USUAL_SIZE: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inputs<G: Game> {
    /// When the frame was due to be sent, by the client's clock.
    pub stamp: u16,
    /// The tick that the last input leads to, or with no inputs, that of the newest snapshot.
    pub tick: u64,
    /// How often the client has turned its clock back, and so made inputs for some ticks again.
    pub epoch: u8,
    /// The client has no character, and the input only says what the player looks at and holds.
    pub is_idle: bool,
    pub ack: Option<Ack>,
    pub claim: Option<Claim>,
    /// Oldest first, one for each tick.
    pub inputs: Vec<(Input<G>, View)>,
}

/// The snapshots that have arrived.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ack {
    pub tick: u64,
    /// Bit n stands for the snapshot n + 1 before that one.
    pub earlier: u8,
}

/// What the client predicted for the frame's tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Claim {
    pub hash: u32,
    /// The tick of the exact state that the prediction started from.
    pub basis: u64,
}

impl<G: Game> Inputs<G> {
    pub fn encode(&self) -> Vec<u8> {
        let mut writer = BitWriter::after(Vec::with_capacity(USUAL_SIZE));
        writer.bits(self.stamp.into(), 16);
        writer.bits(self.tick, 16);
        writer.bits(self.epoch.into(), EPOCHS.ilog2());
        writer.flag(self.is_idle);
        writer.flag(self.ack.is_some());
        if let Some(ack) = self.ack {
            writer.signed(self.tick.wrapping_sub(ack.tick) as i64, ACK_ORDER);
            writer.bits(ack.earlier.into(), EARLIER_ACKS);
        }
        writer.flag(self.claim.is_some());
        if let Some(claim) = self.claim {
            writer.bits(claim.hash.into(), 32);
            writer.number(self.tick - claim.basis, BASIS_ORDER);
        }
        writer.number(self.inputs.len() as u64, COUNT_ORDER);
        let mut deltas = Deltas::default();
        self.inputs.iter().for_each(|(input, view)| deltas.write(&mut writer, input, *view));
        writer.finish()
    }

    /// Only a tick's low bits are sent, so it is taken to be the one nearest to `now`.
    pub fn decode(bytes: &[u8], now: u64) -> Option<Self> {
        let mut reader = BitReader::new(bytes);
        let stamp = reader.bits(16)? as u16;
        let tick = now.checked_add_signed(
            ((reader.bits(16)? as u16).wrapping_sub(now as u16) as i16).into(),
        )?;
        let (epoch, is_idle) = (reader.bits(EPOCHS.ilog2())? as u8, reader.flag()?);
        let ack = reader.optional(|reader| {
            let tick = tick.checked_add_signed(-reader.signed(ACK_ORDER)?)?;
            Some(Ack { tick, earlier: reader.bits(EARLIER_ACKS)? as u8 })
        })?;
        let claim = reader.optional(|reader| {
            let (hash, basis) =
                (reader.bits(32)? as u32, tick.checked_sub(reader.number(BASIS_ORDER)?)?);
            Some(Claim { hash, basis })
        })?;
        let count = reader.number(COUNT_ORDER).filter(|&count| count <= MAX_INPUTS as u64)?;
        let mut deltas = Deltas::default();
        let inputs = (0..count).map(|_| deltas.read(&mut reader)).collect::<Option<_>>()?;
        Some(Self { stamp, tick, epoch, is_idle, ack, claim, inputs })
    }
}

/// Codes each input against the one before. A look is expected to keep turning as it was.
#[derive(Default)]
struct Deltas<G: Game> {
    previous: Option<Input<G>>,
    turn: [u16; 2],
    view: View,
}

impl<G: Game> Deltas<G> {
    const LOOK_ORDER: u32 = 6;

    fn look(input: &Input<G>) -> [u16; 2] {
        [input.raw.yaw, input.raw.pitch as u16]
    }

    /// The orders of the codes for a view's lags, which are small once they are differences.
    fn view_orders(&self) -> [u32; 2] {
        if self.previous.is_some() { VIEW_CHANGE_ORDERS } else { FIRST_VIEW_ORDERS }
    }

    fn expected_look(&self) -> Option<[u16; 2]> {
        let look = Self::look(self.previous.as_ref()?);
        Some([0, 1].map(|axis| look[axis].wrapping_add(self.turn[axis])))
    }

    fn advance(&mut self, input: &Input<G>) {
        if let Some(previous) = self.previous.replace(*input) {
            self.turn = [0, 1]
                .map(|axis| Self::look(input)[axis].wrapping_sub(Self::look(&previous)[axis]));
        }
    }

    fn write(&mut self, writer: &mut BitWriter, input: &Input<G>, view: View) {
        let (previous, expected) = (self.previous.unwrap_or_default(), self.expected_look());
        let (before, orders) = (std::mem::replace(&mut self.view, view), self.view_orders());
        writer.signed(i64::from(view.snapshot_lag) - i64::from(before.snapshot_lag), orders[0]);
        writer.signed(i64::from(view.shown_lag) - i64::from(before.shown_lag), orders[1]);
        for (axis, angle) in Self::look(input).into_iter().enumerate() {
            match expected {
                Some(expected) => writer
                    .signed((angle.wrapping_sub(expected[axis]) as i16).into(), Self::LOOK_ORDER),
                None => writer.bits(angle.into(), 16),
            }
        }
        if writer.flag(input.raw.stick != previous.raw.stick) {
            input.raw.stick.iter().for_each(|&axis| writer.bits((axis as u8).into(), 8));
        }
        if writer.flag(input.raw.buttons != previous.raw.buttons) {
            writer.number(input.raw.buttons.into(), BUTTONS_ORDER);
        }
        // Compared as bytes, since 0.0 equals -0.0 and the hash tells them apart.
        let game = to_bytes(&input.game);
        if writer.flag(game != to_bytes(&previous.game)) {
            writer.blob(&game);
        }
        self.advance(input);
    }

    fn read(&mut self, reader: &mut BitReader) -> Option<(Input<G>, View)> {
        let orders = self.view_orders();
        for (lag, order) in
            [&mut self.view.snapshot_lag, &mut self.view.shown_lag].into_iter().zip(orders)
        {
            *lag = lag.wrapping_add(reader.signed(order)? as u16);
        }
        let (mut input, expected) = (self.previous.unwrap_or_default(), self.expected_look());
        let mut angle = |axis: usize| match expected {
            Some(expected) => {
                Some(expected[axis].wrapping_add(reader.signed(Self::LOOK_ORDER)? as u16))
            }
            None => Some(reader.bits(16)? as u16),
        };
        (input.raw.yaw, input.raw.pitch) = (angle(0)?, angle(1)? as i16);
        if reader.flag()? {
            input.raw.stick = [reader.bits(8)? as i8, reader.bits(8)? as i8];
        }
        if reader.flag()? {
            input.raw.buttons = reader.number(BUTTONS_ORDER)? as u16;
        }
        if reader.flag()? {
            input.game = from_bytes(&reader.blob()?)?;
        }
        self.advance(&input);
        Some((input, self.view))
    }
}
