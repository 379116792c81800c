//! The other characters, as one step of one character meets them.

use crate::PlayerId;
use crate::prediction::contact::{Placed, Viewer, reaches};
use crate::protocol::record::Record;
use crate::replication::history::{Archive, History};
use crate::replication::interest::Interest;
use crate::replication::tree::{Bounds, Tree};
use freerun::{Capsule, Game, Region, Sink};

/// Two who block each other are in contact while they are within this share of their radii together.
/// It is over 1, so that those who lean on each other stay in contact and come to rest.
const CONTACT: f32 = 1.05;
/// How far from the truth a client's idea of a player in contact with it may be, in that player's radii.
/// Any further, and two who run at each other could change places.
const BLOCKING_TOLERANCE: f32 = 0.5;

/// Where everyone is and has been. All are by slot, and from before anyone was stepped.
#[derive(Clone, Copy)]
pub(super) struct Everyone<'a> {
    pub capsules: &'a [Option<Capsule>],
    pub histories: &'a [History],
    pub archive: &'a Archive,
    pub whereabouts: &'a Tree,
}

pub(super) struct Neighbours<'a, G: Game> {
    pub everyone: Everyone<'a>,
    pub own: PlayerId,
    /// The character's capsule before the step, if others block it.
    pub blocked: Option<Capsule>,
    pub predicts_contact: bool,
    /// What its client knew, unless it has none or said nothing that can be believed.
    pub view: Option<(Viewer<'a, G>, &'a mut Interest)>,
    /// Those reported to its body, and those reported to its shots.
    pub met: [Vec<Capsule>; 2],
}

impl<G: Game> Neighbours<'_, G> {
    pub fn gather(&mut self, region: &Region, sink: &mut Sink<'_>) {
        if let Some((viewer, interest)) = &mut self.view {
            interest.settle(viewer.interval);
        }
        self.everyone.whereabouts.visit(Bounds { min: region.min, max: region.max }, |slot| {
            if let Some(capsule) = self.capsule(slot, region).filter(|it| reaches(it, region)) {
                sink.character(&capsule);
                let met = &mut self.met[usize::from(region.for_shot)];
                if met.iter().all(|known| known.key != capsule.key) {
                    met.push(capsule);
                }
            }
        });
    }

    fn capsule(&self, slot: usize, region: &Region) -> Option<Capsule> {
        let Everyone { capsules, histories, archive, .. } = self.everyone;
        let truth = capsules[slot].filter(|capsule| capsule.key != self.own.key())?;
        let as_known = region.for_shot || self.predicts_contact;
        let Some((viewer, interest)) = self.view.as_ref().filter(|_| as_known) else {
            return Some(truth);
        };
        let history = &histories[slot];
        if region.for_shot && history.was_another_life(viewer.view.shown(viewer.tick)) {
            return None;
        }
        let records = interest.arrivals(slot, viewer.interval).filter_map(|(tick, detail)| {
            let record = history.record(slot, tick, archive)?;
            Some(Record { motion: detail.reduce(record.motion), ..record.clone() })
        });
        let blocked = self.blocked.filter(|_| !region.for_shot);
        let must_be_close = blocked.is_some_and(|own| run_into(&own, &truth, viewer.rules.dt()));
        let is_close = |known: &Capsule| {
            known.feet.to(truth.feet).length() <= BLOCKING_TOLERANCE * truth.radius
        };
        match viewer.place(PlayerId::from_key(truth.key), records, region) {
            Placed::At(known) if !must_be_close || is_close(&known) => Some(known),
            Placed::Elsewhere if !must_be_close => None,
            _ => Some(truth),
        }
    }
}

/// Whether two who go on as they are will be in contact within some seconds.
fn run_into(own: &Capsule, other: &Capsule, seconds: f32) -> bool {
    let (offset, radii) = (own.centre().to(other.centre()), own.radius + other.radius);
    let travel = (other.velocity - own.velocity) * seconds;
    let nearest = -offset.dot(travel) / travel.length_squared().max(f32::MIN_POSITIVE);
    let offset = offset + travel * nearest.clamp(0.0, 1.0);
    // From axis to axis, taking both to stand the same way up.
    let (rise, half_axes) = (offset.dot(own.up), (own.height + other.height) / 2.0 - radii);
    let between = offset - own.up * rise.abs().min(half_axes.max(0.0)).copysign(rise);
    between.length() < CONTACT * radii
}
