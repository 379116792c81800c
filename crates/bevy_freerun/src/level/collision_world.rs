//! The resource that holds the simulation's world, and the record of which entity put what in it.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use freerun::{Body, BodyKey, Error, Game, Geometry, Layers, Pose, Revision, Rules, Shape};

use crate::{CharacterState, FreerunClock, MovementRules, ReplicatedBody};

/// How far back the world can be stepped again.
const HISTORY_SECONDS: u64 = 5;

/// What characters collide with. It dereferences to a [`freerun::World`].
///
/// The plugin adds [`Solid`](crate::Solid) meshes, level files and Avian's colliders to it. Add
/// bodies of your own, or insert a whole new resource: those of entities are then added to that.
/// Changes are kept for five seconds, which is how far a rollback can go.
#[derive(Resource, Debug, Default, Deref, DerefMut)]
pub struct CollisionWorld {
    #[deref]
    world: freerun::World,
    mirrors: HashMap<Origin, Mirror>,
    owners: HashMap<BodyKey, Entity>,
    /// Those whose geometry has yet to arrive.
    loading: HashSet<Origin>,
    /// Whether the tuning file, which sets a new character's gravity and size, has yet to arrive.
    pub(crate) awaits_tuning: bool,
    /// Changes when the mirrors are lost, so that each kind of origin knows to add its own again.
    generation: Revision,
    /// The tick from which a change made now holds.
    stamp: u64,
    /// The earliest tick that the history still covers.
    horizon: u64,
    pub(crate) side: Side,
}

/// Which end of a game this app is. Online, the server or the client poses replicated bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "net"), allow(dead_code, reason = "only `net` goes online"))]
pub(crate) enum Side {
    #[default]
    Offline,
    Host,
    Client,
}

/// The component of an entity that some bodies mirror.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Mesh(Entity),
    #[cfg(feature = "files")]
    Level(Entity),
    #[cfg(feature = "avian")]
    Collider(Entity),
}

impl Origin {
    fn entity(self) -> Entity {
        match self {
            Self::Mesh(entity) => entity,
            #[cfg(feature = "files")]
            Self::Level(entity) => entity,
            #[cfg(feature = "avian")]
            Self::Collider(entity) => entity,
        }
    }
}

/// One shape of an entity, and where it is within the entity.
pub(crate) struct Piece {
    pub shape: Shape,
    pub offset: Pose,
}

/// What the keys of an entity's bodies are made from. Never the entity or the order of spawning, so
/// that machines agree on them.
pub(crate) enum Identity<'a> {
    /// Its name, with its first pose and its shapes.
    Named(Option<&'a Name>),
    /// The marker on its `root`, with its pose `within` that and its shapes.
    Replicated { root: Entity, body: ReplicatedBody, within: Pose },
}

#[derive(Debug, Default)]
struct Mirror {
    bodies: Vec<(BodyKey, Pose)>,
    pose: Pose,
    /// Whether its poses come from the engine, which another machine cannot be expected to share.
    driven: bool,
    /// The entity with its [`ReplicatedBody`], and its pose within that.
    root: Option<(Entity, Pose)>,
}

/// A body that the server moves.
#[cfg(feature = "net")]
pub(crate) struct Replica {
    pub key: BodyKey,
    /// Where its entity has it.
    pub pose: Pose,
    /// The entity with the [`ReplicatedBody`].
    pub root: Entity,
    pub in_root: Pose,
}

impl CollisionWorld {
    /// Starts from a ready-made world.
    pub fn new(world: freerun::World) -> Self {
        Self { world, ..default() }
    }

    /// Whether a solid scene, a mesh, a level file or the tuning is still on its way.
    ///
    /// New characters, servers and clients wait until nothing is.
    pub fn is_loading(&self) -> bool {
        self.awaits_tuning || !self.loading.is_empty()
    }

    /// The entity that a body came from, as named by a contact, a ray's hit or the ground.
    pub fn entity(&self, body: BodyKey) -> Option<Entity> {
        self.owners.get(&body).copied()
    }

    /// The bodies that an entity's own mesh, level or collider became.
    pub fn keys_of(&self, entity: Entity) -> impl Iterator<Item = BodyKey> {
        let origins = [
            Origin::Mesh(entity),
            #[cfg(feature = "files")]
            Origin::Level(entity),
            #[cfg(feature = "avian")]
            Origin::Collider(entity),
        ];
        let mirrors = origins.into_iter().filter_map(|origin| self.mirrors.get(&origin));
        mirrors.flat_map(|mirror| &mirror.bodies).map(|&(key, _)| key)
    }

    /// Where to draw a body on this frame, so that it agrees with the characters on it.
    pub fn shown_pose<G: Game>(
        &self,
        body: BodyKey,
        clock: &FreerunClock,
        rules: &Rules<G>,
    ) -> Option<Pose> {
        let moment = clock.moment(rules);
        let latest = self.world.pose(body, moment)?;
        let earlier = self.world.pose(body, moment.previous()).unwrap_or(latest);
        Some(earlier.lerp(&latest, clock.overstep))
    }

    /// A hash of the level as it is now, which a client and its server must share.
    ///
    /// It leaves out Avian's moving bodies and solids that have been moved by their `Transform`.
    /// With one level file and nothing else, it is the hash that `freerun serve` has for that file.
    pub fn identity(&self) -> u64 {
        self.lasting().fingerprint()
    }

    /// The bodies that are there now and that the engine does not move, as if they had always been.
    pub(crate) fn lasting(&self) -> freerun::World {
        let driven = self.mirrors.values().filter(|mirror| mirror.driven);
        let driven: HashSet<BodyKey> =
            driven.flat_map(|mirror| &mirror.bodies).map(|b| b.0).collect();
        let mut lasting = freerun::World::new();
        for (key, body) in self.world.bodies(self.stamp).chain(self.world.volumes(self.stamp)) {
            if !driven.contains(&key) {
                // It cannot fail: the body was accepted once, and the keys are distinct.
                lasting.insert(key, body.clone()).ok();
            }
        }
        lasting
    }

    pub(crate) fn is_solid(&self, key: BodyKey) -> bool {
        let body = self.world.body(key, self.stamp);
        body.is_some_and(|body| body.volume().is_none() && body.layers().intersects(Layers::ALL))
    }

    /// Each body of a [`ReplicatedBody`].
    #[cfg(feature = "net")]
    pub(crate) fn replicas(&self) -> impl Iterator<Item = Replica> {
        let mirrors = self.mirrors.values().filter_map(|mirror| Some((mirror, mirror.root?)));
        mirrors.flat_map(|(mirror, (root, in_root))| {
            mirror.bodies.iter().map(move |&(key, offset)| Replica {
                key,
                pose: within(mirror.pose, offset),
                root,
                in_root: within(in_root, offset),
            })
        })
    }

    /// Whether everything must be added again, for a caller that last saw the generation `seen`.
    pub(crate) fn is_new_to(&self, seen: &mut Option<Revision>) -> bool {
        seen.replace(self.generation) != Some(self.generation)
    }

    pub(crate) fn set_loading(&mut self, origin: Origin, loading: bool) {
        if loading {
            self.loading.insert(origin);
        } else {
            self.loading.remove(&origin);
        }
    }

    /// Makes an entity these pieces at a pose, in place of what it was.
    pub(crate) fn mirror(
        &mut self,
        origin: Origin,
        identity: Identity,
        pose: Pose,
        pieces: Vec<Piece>,
        dress: impl Fn(Body) -> Body,
    ) -> Result<(), Error> {
        let former = self.mirrors.get(&origin).map(|mirror| mirror.bodies.clone());
        let mut former = former.into_iter().flatten().map(|(key, _)| key);
        self.forget(origin);
        let (name, root) = match identity {
            Identity::Named(name) => (name.map_or("", Name::as_str).to_owned(), None),
            Identity::Replicated { root, body, within } => {
                (format!("#{}", body.0.0), Some((root, within)))
            }
        };
        self.mirrors.insert(origin, Mirror { pose, root, driven: root.is_some(), ..default() });
        pieces.into_iter().try_for_each(|Piece { shape, offset }| {
            let at = within(pose, offset);
            let key = match root {
                Some((_, in_root)) => key_of(&name, within(in_root, offset), &shape),
                None => former.next().unwrap_or_else(|| key_of(&name, at, &shape)),
            };
            self.add(origin, key, offset, dress(Body::new(shape).at(at)))
        })
    }

    /// Adds one more body for an entity, under `key` or the next one that is free.
    pub(crate) fn add(
        &mut self,
        origin: Origin,
        mut key: BodyKey,
        offset: Pose,
        body: Body,
    ) -> Result<(), Error> {
        while self.owners.contains_key(&key) {
            key.0 = key.0.wrapping_add(1);
        }
        self.world.insert_at(self.stamp, key, body)?;
        self.owners.insert(key, origin.entity());
        self.mirrors.entry(origin).or_default().bodies.push((key, offset));
        Ok(())
    }

    /// Moves an entity's bodies during the next step, unless they are there already.
    pub(crate) fn follow(&mut self, origin: Origin, pose: Pose) -> Result<(), Error> {
        let moved = self.mirrors.get(&origin).is_some_and(|mirror| mirror.pose != pose);
        if moved { self.drive(origin, pose) } else { Ok(()) }
    }

    /// Makes an entity's bodies moving ones, which are at `pose` after the next step.
    pub(crate) fn drive(&mut self, origin: Origin, pose: Pose) -> Result<(), Error> {
        let mirror = self.mirrors.entry(origin).or_default();
        (mirror.pose, mirror.driven) = (pose, true);
        if mirror.root.is_some() && self.side != Side::Offline {
            return Ok(());
        }
        let mut bodies = mirror.bodies.iter();
        bodies.try_for_each(|&(key, offset)| {
            self.world.set_pose(self.stamp, key, within(pose, offset))
        })
    }

    /// Removes an entity's bodies from the next step on.
    pub(crate) fn forget(&mut self, origin: Origin) {
        for (key, _) in self.mirrors.remove(&origin).into_iter().flat_map(|mirror| mirror.bodies) {
            self.world.remove_at(self.stamp, key);
            self.owners.remove(&key);
        }
    }

    /// Takes every entity's bodies out of all ticks, to be added again, for a new timeline.
    pub(crate) fn restart(&mut self) {
        for (key, _) in self.owners.drain() {
            self.world.remove(key);
        }
        self.mirrors.clear();
        (self.generation, self.stamp, self.horizon) = (Revision::new(), 0, 0);
    }
}

fn within(pose: Pose, offset: Pose) -> Pose {
    Pose::new(pose.to_world(offset.position), pose.rotation * offset.rotation)
}

fn key_of(name: &str, pose: Pose, shape: &Shape) -> BodyKey {
    let position = pose.position.to_array().map(f64::to_bits);
    let rotation = pose.rotation.to_array().map(f32::to_bits);
    let bounds = shape.bounds().map(|corner| corner.to_array().map(f32::to_bits));
    BodyKey::named(&format!("{name} {position:?} {rotation:?} {bounds:?}"))
}

/// Says from which tick this tick's changes hold, and drops those too old to be replayed.
pub(crate) fn keep_history<G: Game>(
    mut world: ResMut<CollisionWorld>,
    characters: Query<(), With<CharacterState<G>>>,
    clock: Res<FreerunClock>,
    rules: Res<MovementRules<G>>,
    mut seen: Local<Option<Revision>>,
) {
    if clock.tick < world.horizon {
        world.restart();
    }
    // What nobody can have met yet has always been there, at whatever tick a character starts.
    let unmet = world.is_new_to(&mut seen) || characters.is_empty() && world.is_loading();
    world.stamp = if unmet { 0 } else { clock.tick + 1 };
    let second = u64::from(rules.tick_rate());
    if clock.tick >= world.horizon + (HISTORY_SECONDS + 1) * second {
        let horizon = clock.tick - HISTORY_SECONDS * second;
        world.horizon = horizon;
        world.forget_before(horizon);
    }
}
