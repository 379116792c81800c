//! The volumes that set doors, buttons and lifts off.
//!
//! A volume triggers one body, so a place that opens several has a volume for each.

use std::collections::{BTreeMap, BTreeSet};

use freerun::{BodyKey, DVec3, Volume};

use super::brush::Brush;
use super::classes::Class;
use super::index::Index;
use super::keys::Targets;
use super::parts::{self, Builder};
use crate::formats::level::bounds::Bounds;
use crate::formats::level::mesh::Mesh;
use crate::formats::level::{Entity, limits};

/// A door's flags for not opening with those that it touches, and for needing a key.
const UNLINKED: u32 = 4;
const LOCKED: u32 = 8 | 16;
/// The units around a door within which it opens.
const DOOR_REACH: DVec3 = DVec3::new(60.0, 8.0, 60.0);
/// The units within a lift's edge, and above its deck, at which it starts.
const LIFT_INSET: f64 = 25.0;
const LIFT_REACH: f64 = 8.0;
/// The units from a button at which it is pressed.
const BUTTON_REACH: f64 = 2.0;

/// By the index of their entities.
#[derive(Default)]
pub struct Openers {
    /// What waits to be set off: its box at rest, and its bodies.
    pub movers: BTreeMap<usize, (Bounds, Vec<BodyKey>)>,
    pub triggers: BTreeMap<usize, Vec<Brush>>,
}

impl Openers {
    pub fn add(
        &self,
        entities: &[Entity],
        targets: &Targets,
        unit: f64,
        builder: &mut Builder,
    ) -> Result<(), String> {
        let teams = self.teams(entities, unit, builder)?;
        let team_of: BTreeMap<usize, &Vec<usize>> =
            teams.iter().flat_map(|team| team.iter().map(move |&mover| (mover, team))).collect();
        let mut open = |source: usize, movers: BTreeSet<usize>, shape: Mesh| {
            let movers = movers.iter().filter_map(|mover| team_of.get(mover).copied());
            let movers: BTreeSet<usize> = movers.flatten().copied().collect();
            for (number, &key) in movers.iter().flat_map(|mover| &self.movers[mover].1).enumerate()
            {
                limits::check(builder.scene.parts.len(), limits::PLACEMENTS, "placed meshes")?;
                builder.budget.spend(shape.vertices.len())?;
                let mut volume = Volume::default();
                (volume.name, volume.triggers) = ("opener".into(), Some(key));
                let node = builder.nodes[source].member(&format!("opener {}", number + 1));
                builder.add_volume(node, None, volume, shape.clone())?;
            }
            Ok::<(), String>(())
        };
        for (&index, brushes) in &self.triggers {
            let is_touched = matches!(entities[index].class(), "trigger_once" | "trigger_multiple");
            if is_touched && !is_shot(&entities[index]) {
                open(index, targets.set_off(&entities[index]), parts::whole(brushes))?;
            }
        }
        for team in &teams {
            let (first, members) = (team[0], || team.iter().map(|&index| &entities[index]));
            let boxes = team.iter().map(|mover| self.movers[mover].0);
            let bounds = Bounds::of(boxes.flat_map(|bounds| [bounds.min, bounds.max]));
            let field = match Class::of(&entities[first]) {
                _ if members().any(is_shot) => continue,
                Class::Door if members().any(waits_for_another) => continue,
                Class::Door => Bounds {
                    min: bounds.min - DOOR_REACH * unit,
                    max: bounds.max + DOOR_REACH * unit,
                },
                Class::Button => bounds.grown(BUTTON_REACH * unit),
                _ => above_deck(bounds, unit),
            };
            let others = members().flat_map(|entity| targets.set_off(entity));
            open(first, others.chain([first]).collect(), Mesh::cuboid(field))?;
        }
        Ok(())
    }

    /// The movers in groups that go together: doors that touch, and each of the others alone.
    fn teams(
        &self,
        entities: &[Entity],
        unit: f64,
        builder: &mut Builder,
    ) -> Result<Vec<Vec<usize>>, String> {
        let movers: Vec<(usize, Bounds)> =
            self.movers.iter().map(|(&i, mover)| (i, mover.0)).collect();
        let index = Index::of(movers.iter().map(|mover| mover.1));
        let links = |mover: usize| {
            let entity = &entities[movers[mover].0];
            Class::of(entity) == Class::Door && !entity.has_flag(UNLINKED)
        };
        let (mut teams, mut placed) = (Vec::new(), BTreeSet::new());
        for first in 0..movers.len() {
            let mut waiting = Vec::from_iter(placed.insert(first).then_some(first));
            let mut team = Vec::new();
            while let Some(mover) = waiting.pop() {
                team.push(movers[mover].0);
                let near = index.near(movers[mover].1.grown(unit), &mut builder.budget)?;
                waiting.extend(
                    near.into_iter().filter(|&i| links(mover) && links(i) && placed.insert(i)),
                );
            }
            teams.extend((!team.is_empty()).then_some(team));
        }
        Ok(teams)
    }
}

fn is_shot(entity: &Entity) -> bool {
    entity.number("health").is_some()
}

fn waits_for_another(door: &Entity) -> bool {
    door.text("targetname").is_some() || door.has_flag(LOCKED)
}

fn above_deck(lift: Bounds, unit: f64) -> Bounds {
    let half =
        ((lift.max - lift.min) * 0.5 - DVec3::splat(LIFT_INSET * unit)).max(DVec3::splat(unit));
    let (centre, deck) = (lift.centre(), lift.max.y);
    Bounds {
        min: DVec3::new(centre.x - half.x, deck, centre.z - half.z),
        max: DVec3::new(centre.x + half.x, deck + LIFT_REACH * unit, centre.z + half.z),
    }
}
