//! Finds what has changed in a scene.
//!
//! Godot tells of nodes that come and go, and of shapes that are edited. It does not tell when a
//! node is moved, disabled or given other layers, so that is polled. What can move, has moved or
//! was just touched is polled in every tick. The rest take turns, so a large scene stays cheap.

use super::shapes::Shapes;
use super::source::{self, Source};
use crate::driver;
use crate::level::FreerunLevel3D;
use freerun::{Body, BodyKey, Pose};
use godot::classes::{CollisionPolygon3D, CollisionShape3D, RigidBody3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound::{Excluded, Unbounded};
use std::rc::{Rc, Weak};

/// Every node has its turn within this many ticks, and at least this many have theirs in each.
const TICKS_PER_ROUND: usize = 30;
const FEWEST_TURNS: usize = 8;

/// What a body was made from, which decides how it gets to a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Still,
    Movable,
}

/// An insert replaces any body of the same key.
pub enum Change {
    Insert(BodyKey, Box<Body>, Kind),
    Move(BodyKey, Pose),
    Remove(BodyKey),
}

enum Note {
    Node(InstanceId),
    Shape(InstanceId),
}

thread_local! {
    static INBOXES: RefCell<Vec<Weak<RefCell<Vec<Note>>>>> = RefCell::default();
}

fn post(note: impl Fn() -> Note) {
    INBOXES.with_borrow_mut(|inboxes| {
        inboxes
            .retain(|inbox| inbox.upgrade().map(|inbox| inbox.borrow_mut().push(note())).is_some());
    });
}

/// Has a node that came, went or changed read again.
pub fn note_node(node: Gd<Node>) {
    let is_shape = node.clone().try_cast::<CollisionShape3D>().is_ok()
        || node.clone().try_cast::<CollisionPolygon3D>().is_ok();
    if let Some(node) =
        if is_shape { node.get_parent() } else { Some(node) }.filter(source::is_source)
    {
        post(|| Note::Node(node.instance_id()));
    }
}

pub fn note_shape(shape: Option<InstanceId>) {
    if let Some(shape) = shape {
        post(|| Note::Shape(shape));
    }
}

/// What every source writes to.
#[derive(Default)]
pub struct Ledger {
    pub changes: Vec<Change>,
    pub owners: HashMap<BodyKey, InstanceId>,
    pub shapes: Shapes,
}

pub struct Mirror {
    world: InstanceId,
    inbox: Rc<RefCell<Vec<Note>>>,
    is_scanned: bool,
    sources: BTreeMap<InstanceId, Source>,
    /// Those to poll in the next tick, whether or not it is their turn.
    due: BTreeSet<InstanceId>,
    levels: BTreeSet<InstanceId>,
    last_turn: Option<InstanceId>,
    ledger: Ledger,
}

impl Mirror {
    pub fn new(world: InstanceId) -> Self {
        let inbox = Rc::default();
        INBOXES.with_borrow_mut(|inboxes| inboxes.push(Rc::downgrade(&inbox)));
        Self {
            world,
            inbox,
            is_scanned: false,
            sources: BTreeMap::new(),
            due: BTreeSet::new(),
            levels: BTreeSet::new(),
            last_turn: None,
            ledger: Ledger::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    pub fn owner(&self, body: BodyKey) -> Option<InstanceId> {
        self.ledger.owners.get(&body).copied()
    }

    pub fn levels(&self) -> impl Iterator<Item = Gd<FreerunLevel3D>> {
        self.levels.iter().filter_map(|id| Gd::try_from_instance_id(*id).ok())
    }

    /// Notes that a character touched a body, and returns its node if that is a rigid body.
    pub fn touch(&mut self, body: BodyKey) -> Option<Gd<RigidBody3D>> {
        let owner = self.owner(body)?;
        self.due.insert(owner);
        self.sources.get(&owner)?.rigid_body()
    }

    /// Moves a body's node to where the server has it.
    pub fn place(&self, body: BodyKey, pose: Pose) {
        if let Some(source) = self.owner(body).and_then(|owner| self.sources.get(&owner)) {
            source.place(body, pose);
        }
    }

    /// What has changed since the last call. Call it once a tick.
    pub fn changes(&mut self) -> Vec<Change> {
        if !std::mem::replace(&mut self.is_scanned, true) {
            self.scan();
        }
        self.read_notes();
        for _ in
            0..(self.sources.len() / TICKS_PER_ROUND + 1).max(FEWEST_TURNS).min(self.sources.len())
        {
            let after = self.last_turn.map_or(Unbounded, Excluded);
            let next = self.sources.range((after, Unbounded)).chain(&self.sources).next();
            self.last_turn = next.map(|(id, _)| *id);
            self.due.extend(self.last_turn);
        }
        let Self { sources, ledger, due, .. } = self;
        due.retain(|id| sources.get_mut(id).is_some_and(|source| source.poll(ledger)));
        std::mem::take(&mut self.ledger.changes)
    }

    fn scan(&mut self) {
        let root = driver::tree().and_then(|tree| tree.get_root());
        let mut open: Vec<Gd<Node>> = root.into_iter().map(Gd::upcast).collect();
        while let Some(node) = open.pop() {
            open.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            if source::is_source(&node) {
                self.inbox.borrow_mut().push(Note::Node(node.instance_id()));
            }
        }
    }

    fn read_notes(&mut self) {
        for note in self.inbox.take() {
            match note {
                Note::Node(id) => self.review(id),
                Note::Shape(shape) => {
                    self.ledger.shapes.forget(shape);
                    for (id, source) in &mut self.sources {
                        if source.forget_shape(shape) {
                            self.due.insert(*id);
                        }
                    }
                }
            }
        }
    }

    fn review(&mut self, id: InstanceId) {
        let node = Gd::<Node3D>::try_from_instance_id(id).ok().filter(|node| {
            node.is_inside_tree()
                && node.get_world_3d().is_some_and(|world| world.instance_id() == self.world)
        });
        if !self
            .sources
            .get(&id)
            .zip(node.as_ref())
            .is_some_and(|(source, _)| source.is_where_it_was())
        {
            if let Some(source) = self.sources.remove(&id) {
                source.remove(&mut self.ledger);
            }
            self.levels.remove(&id);
            if let Some(source) = node.and_then(Source::new) {
                self.levels.extend(source.is_level().then_some(id));
                self.sources.insert(id, source);
            }
        }
        self.due.insert(id);
    }
}
