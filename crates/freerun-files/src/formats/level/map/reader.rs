//! Turns each entity into parts, volumes and spawn points.

use std::collections::BTreeMap;

use freerun::Volume;

use super::brush::{self, Brush};
use super::classes::{self, Class};
use super::contents::Contents;
use super::index::Budget;
use super::keys::Targets;
use super::movers::{self, Mover};
use super::openers::Openers;
use super::parse::WrittenBrush;
use super::parts::{self, Builder, Matter};
use crate::formats::level::affine::Affine;
use crate::formats::level::node::Node;
use crate::formats::level::options::check_position;
use crate::formats::level::scene::Scene;
use crate::formats::level::{Entity, Place, extras, volumes};

/// Brushes, by what they are.
#[derive(Default)]
struct Heaps {
    solid: Vec<Brush>,
    /// By the names of their volumes.
    liquids: BTreeMap<&'static str, Vec<Brush>>,
    trigger: Vec<Brush>,
    origin: Vec<Brush>,
}

pub struct Reader<'e, 's> {
    builder: Builder<'s>,
    targets: Targets<'e>,
    to_level: Affine,
    unit: f64,
    /// How many of each class there have been, since that names them.
    counts: BTreeMap<&'e str, usize>,
    world: Heaps,
    openers: Openers,
}

impl<'e, 's> Reader<'e, 's> {
    pub fn new(entities: &'e [Entity], faces: usize, scene: &'s mut Scene) -> Self {
        Self {
            to_level: scene.options().transform(),
            unit: scene.options().scale(),
            builder: Builder { scene, nodes: Vec::new(), budget: Budget::for_faces(faces) },
            targets: Targets::of(entities),
            counts: BTreeMap::new(),
            world: Heaps::default(),
            openers: Openers::default(),
        }
    }

    pub fn add(&mut self, entity: &'e Entity, written: &[WrittenBrush]) -> Result<(), String> {
        let (class, index) = (Class::of(entity), self.builder.nodes.len());
        let count = self.counts.entry(entity.class()).or_default();
        *count += 1;
        let name = match (entity.class(), *count) {
            ("worldspawn", 1) => "worldspawn".into(),
            (class, count) => format!("{class} {count}"),
        };
        let mut node = self.builder.scene.root().member(&name);
        if !written.is_empty() {
            extras::read(&entity.extras(), &mut node, self.builder.scene)?;
        }
        node.labels.surface.ladder |= class == Class::Ladder;
        if let Some(key) = entity.unreadable_key().filter(|_| class != Class::Other) {
            self.warn(
                entity,
                &format!("has a `{key}` that cannot be read as numbers, and was ignored"),
            );
        }
        if let Some(origin) = entity.position.filter(|_| class == Class::Spawn) {
            let feet = classes::feet(entity, origin, self.unit);
            check_position(feet, &name)?;
            self.builder.scene.spawns.push(Place::new(&node.path, feet, entity.yaw));
        }
        let class = if node.labels.is_solid() { class } else { Class::Illusion };
        // A group with none of our keys joins the world, and gets no parts of its own.
        let is_plain = node.labels.is_visible() && node.labels.surface == Default::default();
        let is_merged = class == Class::World && is_plain && self.starts_with_world();
        self.builder.nodes.push(node);
        let owner = if is_merged { 0 } else { index };

        let mut heaps = self.sort(written, class, owner)?;
        self.add_trigger(entity, index, std::mem::take(&mut heaps.trigger))?;
        if class == Class::World {
            self.world.solid.append(&mut heaps.solid);
            for (name, mut brushes) in heaps.liquids {
                self.world.liquids.entry(name).or_default().append(&mut brushes);
            }
            return Ok(());
        }
        self.add_liquids(std::mem::take(&mut heaps.liquids), Some(entity), index)?;
        self.add_solid(entity, class, index, heaps)
    }

    fn starts_with_world(&self) -> bool {
        self.builder.nodes.first().is_some_and(|node| node.path == "worldspawn")
    }

    fn sort(
        &mut self,
        written: &[WrittenBrush],
        class: Class,
        owner: usize,
    ) -> Result<Heaps, String> {
        let mut heaps = Heaps::default();
        for WrittenBrush { line, sides } in written {
            let Some(brush) = Brush::new(sides, &self.to_level, owner) else {
                let warning =
                    format!("line {line}: a brush is open or encloses nothing, and was left out");
                self.builder.scene.warn(warning);
                continue;
            };
            let heap = match (Contents::of(sides), class) {
                (Contents::Origin, _) => &mut heaps.origin,
                (_, Class::Trigger) => &mut heaps.trigger,
                (Contents::Liquid(name), Class::Water) => heaps.liquids.entry(name).or_default(),
                (_, Class::Water) => heaps.liquids.entry("water").or_default(),
                (Contents::Nothing, _) | (_, Class::Hint) => continue,
                (Contents::Trigger, _) => &mut heaps.trigger,
                (Contents::Solid, _) | (_, Class::Illusion) => &mut heaps.solid,
                (Contents::Liquid(name), _) => heaps.liquids.entry(name).or_default(),
            };
            for corner in [brush.bounds.min, brush.bounds.max] {
                check_position(corner, &format!("the brush on line {line}"))?;
            }
            heap.push(brush);
        }
        Ok(heaps)
    }

    fn add_solid(
        &mut self,
        entity: &Entity,
        class: Class,
        index: usize,
        heaps: Heaps,
    ) -> Result<(), String> {
        let Heaps { mut solid, origin, .. } = heaps;
        if solid.is_empty() {
            return Ok(());
        }
        let (bounds, unit) = (brush::bounds(&solid), self.unit);
        let mover = match class {
            Class::Door => movers::DOOR.mover(entity, bounds, unit),
            Class::Button => movers::BUTTON.mover(entity, bounds, unit),
            Class::Lift => movers::lift(entity, bounds, unit),
            Class::Train => {
                let corner = movers::least_corner(bounds, &self.to_level);
                let anchor = origin.first().map_or(corner, |brush| brush.bounds.centre());
                movers::train(entity, anchor, &self.targets, unit)
            }
            Class::Unmoved => None,
            Class::Illusion => return self.builder.add_outside(&solid, Matter::Illusion).map(drop),
            _ => return self.builder.add_outside(&solid, Matter::Fixed).map(drop),
        };
        let bodies = if let Some(Mover { shift, motion }) = mover {
            solid.iter_mut().for_each(|brush| brush.shift(shift));
            self.builder.add_outside(&solid, Matter::Moving(&motion))?
        } else {
            match class {
                Class::Unmoved => {
                    self.warn(entity, "moves in a way that is not read, and stands still")
                }
                Class::Button => {}
                _ => self.warn(entity, "has nowhere to go, or no speed, and stands still"),
            }
            self.builder.add_outside(&solid, Matter::Fixed)?;
            Vec::new()
        };
        if matches!(class, Class::Door | Class::Button | Class::Lift) {
            self.openers.movers.insert(index, (brush::bounds(&solid), bodies));
        }
        Ok(())
    }

    fn add_trigger(
        &mut self,
        entity: &Entity,
        index: usize,
        brushes: Vec<Brush>,
    ) -> Result<(), String> {
        if brushes.is_empty() {
            return Ok(());
        }
        let is_world = Class::of(entity) == Class::World;
        let mut volume = Volume::default();
        let name = entity.text("targetname").or(entity.text("classname").filter(|_| !is_world));
        volume.name = name.unwrap_or("trigger").into();
        let bounds = brush::bounds(&brushes);
        if let Err(lack) =
            classes::apply_trigger(&mut volume, entity, bounds, &self.targets, self.unit)
        {
            self.warn(entity, lack);
        }
        self.add_volume("trigger", volume, Some(entity).filter(|_| !is_world), index, &brushes)?;
        self.openers.triggers.insert(index, brushes);
        Ok(())
    }

    fn add_liquids(
        &mut self,
        liquids: BTreeMap<&str, Vec<Brush>>,
        entity: Option<&Entity>,
        index: usize,
    ) -> Result<(), String> {
        for (name, brushes) in liquids {
            let mut volume = Volume::default();
            (volume.name, volume.water) = (name.into(), true);
            self.add_volume(name, volume, entity, index, &brushes)?;
            self.builder.add_outside(&brushes, Matter::Liquid)?;
        }
        Ok(())
    }

    /// The keys of `entity` may add to what the volume does.
    fn add_volume(
        &mut self,
        name: &str,
        mut volume: Volume,
        entity: Option<&Entity>,
        index: usize,
        brushes: &[Brush],
    ) -> Result<(), String> {
        let mut node = self.builder.nodes[index].member(name);
        if let Some(entity) = entity {
            volume = volumes::with_extras(volume, &entity.extras(), &mut node, self.builder.scene);
        }
        self.builder.add_volume(node, Some(index), volume, parts::whole(brushes))
    }

    pub fn finish(mut self, entities: &[Entity]) -> Result<(), String> {
        let world = std::mem::take(&mut self.world);
        self.builder.add_outside(&world.solid, Matter::Fixed)?;
        self.add_liquids(world.liquids, None, 0)?;
        self.openers.add(entities, &self.targets, self.unit, &mut self.builder)
    }

    fn warn(&mut self, entity: &Entity, what: &str) {
        let class = Node::clip(entity.class());
        self.builder.scene.warn(format!("line {}: this `{class}` {what}", entity.line));
    }
}
