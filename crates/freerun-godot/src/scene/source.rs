//! One node that gives the world bodies, and what was last made of it.

use super::labels::{self, Entries, Labels};
use super::mirror::{Change, Kind, Ledger};
use super::pieces::{Piece, Reader, Solid};
use crate::character::FreerunCharacter3D;
use crate::convert::{IntoGodot, split};
use crate::errors::Outcome;
use crate::level::FreerunLevel3D;
use freerun::{BodyKey, Pose, World};
use godot::classes::{AnimatableBody3D, Path3D, PhysicsBody3D, RigidBody3D, StaticBody3D};
use godot::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// A node that goes further than this in one tick, in metres, was put there and did not travel.
const LONGEST_MOVE: f32 = 3.0;
/// Scales that differ by less than this share are the same, and the rest is rounding.
const SAME_SCALE: f32 = 1e-4;

/// Whether it may be one, or may have been: a path can have lost its metadata since.
pub fn is_source(node: &Gd<Node>) -> bool {
    Reader::of(node).is_some() || node.clone().try_cast::<Path3D>().is_ok()
}

/// A piece that is in the world.
struct Made {
    key: BodyKey,
    piece: Piece,
    /// The scale that its shape was made with, and the shape's place within the piece.
    scale: Basis,
    offset: Pose,
    /// The node's transform, as the body sees it.
    node: Transform3D,
    is_stale: bool,
}

pub struct Source {
    node: Gd<Node3D>,
    path: NodePath,
    /// Its path within its viewport, which is the same on a server and its clients.
    name: String,
    reader: Reader,
    kind: Kind,
    inherited: Entries,
    labels: Option<Labels>,
    transform: Option<Transform3D>,
    /// Whether it is of a kind that moves, or has moved.
    is_mobile: bool,
    pieces: Vec<Piece>,
    made: BTreeMap<u64, Made>,
    is_stale: bool,
    warned: BTreeSet<String>,
}

impl Source {
    /// Nothing is made of what a character carries, such as its hitboxes.
    pub fn new(node: Gd<Node3D>) -> Option<Self> {
        let ancestors: Vec<Gd<Node>> =
            std::iter::successors(node.get_parent(), |node| node.get_parent()).collect();
        if ancestors.iter().any(|above| above.clone().try_cast::<FreerunCharacter3D>().is_ok()) {
            return None;
        }
        let inherited: Entries = ancestors.iter().rev().flat_map(labels::entries).collect();
        if labels::is_ignored(inherited.iter().chain(&labels::entries(&node.clone().upcast()))) {
            return None;
        }
        let is_still = node.clone().try_cast::<PhysicsBody3D>().is_err()
            || node.clone().try_cast::<StaticBody3D>().is_ok()
                && node.clone().try_cast::<AnimatableBody3D>().is_err();
        Some(Self {
            path: node.get_path(),
            name: node.get_viewport()?.get_path_to(&node).to_string(),
            reader: Reader::of(&node.clone().upcast())?,
            kind: match node.clone().try_cast::<FreerunLevel3D>() {
                Ok(_) => Kind::File,
                Err(_) if is_still => Kind::Still,
                Err(_) => Kind::Movable,
            },
            node,
            inherited,
            labels: None,
            transform: None,
            is_mobile: !is_still,
            pieces: Vec::new(),
            made: BTreeMap::new(),
            is_stale: true,
            warned: BTreeSet::new(),
        })
    }

    pub fn is_level(&self) -> bool {
        self.kind == Kind::File
    }

    pub fn is_where_it_was(&self) -> bool {
        self.node.get_path() == self.path
    }

    pub fn rigid_body(&self) -> Option<Gd<RigidBody3D>> {
        let is_there = self.kind == Kind::Movable && self.node.is_instance_valid();
        is_there.then(|| self.node.clone().try_cast().ok())?
    }

    /// Returns whether it has that shape.
    pub fn forget_shape(&mut self, shape: InstanceId) -> bool {
        let uses =
            |piece: &Piece| matches!(&piece.solid, Solid::Shape(own) if own.instance_id() == shape);
        self.made.values_mut().for_each(|made| made.is_stale |= uses(&made.piece));
        self.is_stale |= self.pieces.iter().any(uses);
        self.is_stale
    }

    pub fn place(&self, key: BodyKey, pose: Pose) {
        let Some(made) = self.made.values().next().filter(|made| made.key == key) else { return };
        let (id, transform) = (self.node.instance_id_unchecked(), pose.godot() * made.node);
        crate::driver::later(move || {
            let Some(mut node) =
                Gd::<Node3D>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree())
            else {
                return;
            };
            if let Ok(mut body) = node.clone().try_cast::<RigidBody3D>() {
                body.set_freeze_enabled(true);
            }
            node.set_global_transform(transform);
        });
    }

    pub fn remove(self, ledger: &mut Ledger) {
        self.made.into_values().for_each(|made| withdraw(made.key, ledger));
    }

    /// Notes what has changed. Returns whether to poll it again in the next tick.
    pub fn poll(&mut self, ledger: &mut Ledger) -> bool {
        let mut faults = Vec::new();
        let labels = Labels::read(&self.node, &self.inherited, &mut faults);
        let transform = self.node.get_global_transform();
        let is_relabelled = self.labels.replace(labels) != Some(labels);
        let is_reshaped = self.reader.read(&mut self.pieces);
        let before = self.transform.replace(transform).unwrap_or(transform);
        let has_moved = before != transform && !self.is_level();
        let travelled = before.origin.distance_to(transform.origin) <= LONGEST_MOVE;
        if has_moved && !std::mem::replace(&mut self.is_mobile, true) && travelled {
            // Riders take hold of a body once it is known to move, so it first stays put for a tick.
            self.transform = Some(before);
        }
        if std::mem::take(&mut self.is_stale) || is_relabelled || is_reshaped || has_moved {
            let old = std::mem::take(&mut self.made);
            self.remake(old, !is_relabelled && travelled, has_moved, ledger, &mut faults);
        }
        for fault in faults {
            if self.warned.insert(fault.clone()) {
                godot_warn!("Freerun: {}: {fault}", self.path);
            }
        }
        self.is_mobile || self.pieces.is_empty()
    }

    fn remake(
        &mut self,
        mut old: BTreeMap<u64, Made>,
        may_keep: bool,
        has_moved: bool,
        ledger: &mut Ledger,
        faults: &mut Vec<String>,
    ) {
        let transform = self.transform.unwrap_or_default();
        for piece in &self.pieces {
            let placed = split(transform * piece.transform);
            let known = old.remove(&piece.id);
            let made = match (known, placed) {
                (Some(made), Some((pose, scale)))
                    if may_keep
                        && !made.is_stale
                        && made.piece == *piece
                        && is_same_scale(scale, made.scale) =>
                {
                    if has_moved {
                        ledger.changes.push(Change::Move(made.key, within(pose, made.offset)));
                    }
                    Ok(made)
                }
                (known, placed) => {
                    known.into_iter().for_each(|made| withdraw(made.key, ledger));
                    self.make(piece, placed, ledger)
                }
            };
            match made {
                Ok(made) => drop(self.made.insert(piece.id, made)),
                Err(fault) => faults.push(format!("{} is left out: {fault}", piece.describe())),
            }
        }
        old.into_values().for_each(|made| withdraw(made.key, ledger));
    }

    fn make(
        &self,
        piece: &Piece,
        placed: Option<(Pose, Basis)>,
        ledger: &mut Ledger,
    ) -> Outcome<Made> {
        let transform = self.transform.unwrap_or_default();
        let (pose, scale) = placed.ok_or("its transform is not finite, or has no size")?;
        let (mut key, body, offset) = match &piece.solid {
            Solid::Ready(body) => (BodyKey(piece.id), body.0.as_ref().clone(), Pose::IDENTITY),
            solid => {
                let (shape, offset) = ledger.shapes.get(solid, scale)?;
                let body =
                    self.labels.unwrap_or_default().body(shape, within(pose, offset), transform);
                (BodyKey::named(&format!("{}#{}", self.name, piece.id)), body, offset)
            }
        };
        World::new().insert(key, body.clone())?;
        // A node that was renamed still holds the key of its old name.
        while ledger.owners.contains_key(&key) {
            key.0 = key.0.wrapping_add(1);
        }
        ledger.owners.insert(key, self.node.instance_id());
        ledger.changes.push(Change::Insert(key, Box::new(body), self.kind));
        ledger.changes.extend(self.is_mobile.then(|| Change::Move(key, within(pose, offset))));
        let node = within(pose, offset).godot().affine_inverse() * transform;
        Ok(Made { key, piece: piece.clone(), scale, offset, node, is_stale: false })
    }
}

fn withdraw(key: BodyKey, ledger: &mut Ledger) {
    ledger.owners.remove(&key);
    ledger.changes.push(Change::Remove(key));
}

fn within(outer: Pose, inner: Pose) -> Pose {
    Pose::new(outer.to_world(inner.position), outer.rotation * inner.rotation)
}

pub fn is_same_scale(a: Basis, b: Basis) -> bool {
    a.rows.into_iter().zip(b.rows).all(|(a, b)| a.distance_to(b) <= SAME_SCALE * a.length())
}
