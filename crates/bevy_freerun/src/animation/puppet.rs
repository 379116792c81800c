//! Spawns a figure's scene, and works its animation players.

use bevy::animation::AnimationTargetId;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use freerun::Game;

use super::AnimatedFigure;
use super::mixer::{Doing, Mixer, Track};
use super::travel::Travel;
use crate::{CharacterAppearance, CharacterCues, CharacterRules, MovementRules};

/// On a character whose figure's scene has been spawned.
#[derive(Component)]
pub(super) struct Puppet {
    scene: Entity,
    /// The file's animation players. There are none until the scene is ready.
    players: Vec<Entity>,
    /// The bones that may carry the whole figure, from the top down.
    bones: Vec<Travel>,
    graph: Handle<AnimationGraph>,
    mixer: Mixer,
    /// One for each of the mixer's tracks.
    sources: Vec<Source>,
}

struct Source {
    animation: Handle<AnimationClip>,
    node: AnimationNodeIndex,
    travel: Option<Travel>,
}

#[derive(SystemParam)]
pub(super) struct Library<'w> {
    files: Res<'w, Assets<Gltf>>,
    animations: Res<'w, Assets<AnimationClip>>,
    graphs: ResMut<'w, Assets<AnimationGraph>>,
}

impl Puppet {
    /// Adds a track, if the file has an animation of this name.
    fn add(
        &mut self,
        library: &mut Library,
        figure: &AnimatedFigure,
        name: &str,
        (mode, speed): (freerun::Name, f32),
    ) -> Option<()> {
        let handle = library.files.get(&figure.file)?.named_animations.get(name)?;
        let animation = library.animations.get(handle)?;
        let mut graph = library.graphs.get_mut(&self.graph)?;
        let root = graph.root;
        let node = graph.add_clip(handle.clone(), 1.0, root);
        let travel = self.bones.iter().find(|bone| bone.is_in(animation)).copied();
        self.sources.push(Source { animation: handle.clone(), node, travel });
        self.mixer.tracks.push(Track::new(mode, speed, animation.duration()));
        Some(())
    }
}

pub(super) fn spawn_scenes(
    mut commands: Commands,
    figures: Query<(Entity, &AnimatedFigure), Without<Puppet>>,
    mut library: Library,
) {
    for (character, figure) in &figures {
        let Some(file) = library.files.get(&figure.file) else { continue };
        if let Err(error) = figure.check(file) {
            error!("{error}");
        }
        let Some(scene) = file.default_scene.as_ref().or(file.scenes.first()).cloned() else {
            error_once!("the file of an AnimatedFigure has no scene");
            continue;
        };
        let scene = (WorldAssetRoot(scene), figure.transform, ChildOf(character));
        let scene = commands.spawn(scene).observe(find_bones).id();
        commands.entity(character).insert(Puppet {
            scene,
            players: Vec::new(),
            bones: Vec::new(),
            graph: library.graphs.add(AnimationGraph::new()),
            mixer: Mixer::default(),
            sources: Vec::new(),
        });
    }
}

/// A figure that is removed or replaced takes its scene with it.
pub(super) fn discard_scene(
    discarded: On<Discard, AnimatedFigure>,
    mut commands: Commands,
    puppets: Query<&Puppet>,
) {
    if let Ok(puppet) = puppets.get(discarded.entity) {
        commands.entity(puppet.scene).try_despawn();
        commands.entity(discarded.entity).try_remove::<Puppet>();
    }
}

fn find_bones(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    mut figures: Query<(&AnimatedFigure, &mut Puppet)>,
    (parents, children): (Query<&ChildOf>, Query<&Children>),
    nodes: Query<(&Transform, Option<&AnimationTargetId>, Has<AnimationPlayer>)>,
    mut library: Library,
) -> Result {
    let scene = ready.entity;
    let Ok((figure, mut puppet)) = figures.get_mut(parents.get(scene)?.parent()) else {
        return Ok(());
    };
    // A file that is reloaded is ready again, with new entities.
    (puppet.players, puppet.bones, puppet.sources, puppet.mixer) = default();
    puppet.graph = library.graphs.add(AnimationGraph::new());
    for node in children.iter_descendants(scene) {
        let Ok((rest, Some(&target), is_player)) = nodes.get(node) else { continue };
        if is_player {
            commands.entity(node).insert(AnimationGraphHandle(puppet.graph.clone()));
            puppet.players.push(node);
        }
        // Below the hips are the limbs, which may end where they like.
        if puppet.bones.iter().any(|bone| bone.is_hips) {
            continue;
        }
        let above = parents.iter_ancestors(node).take_while(|&above| above != scene);
        let parent =
            nodes.iter_many(above).fold(Transform::IDENTITY, |below, (&above, ..)| above * below);
        puppet.bones.push(Travel::new(node, target, parent, rest));
    }
    for used in &figure.uses {
        puppet.add(&mut library, figure, &used.animation, (used.mode, used.speed));
    }
    Ok(())
}

type Cued<'a, G> = (&'a CharacterAppearance<G>, &'a CharacterCues, Option<&'a CharacterRules<G>>);

pub(super) fn play<G: Game>(
    mut figures: Query<(&AnimatedFigure, &mut Puppet, Option<Cued<G>>)>,
    mut scenes: Query<(&mut Transform, &mut Visibility)>,
    mut players: Query<&mut AnimationPlayer>,
    mut library: Library,
    (rules, time): (Res<MovementRules<G>>, Res<Time>),
) {
    for (figure, mut puppet, cued) in &mut figures {
        if let Ok((mut transform, mut visibility)) = scenes.get_mut(puppet.scene) {
            transform.set_if_neq(figure.transform);
            visibility.set_if_neq(if figure.visible && cued.is_some() {
                Visibility::Inherited
            } else {
                Visibility::Hidden
            });
        }
        let Some((seen, cues, own_rules)) = cued else { continue };
        let tuning = rules.unless(own_rules).for_profile(seen.profile).tuning();
        // Ahead of their use, since Bevy takes a frame to notice a change to a graph.
        for &clip in tuning.clips.keys() {
            if !puppet.mixer.has(clip) {
                puppet.add(&mut library, figure, clip.as_str(), (clip, 0.0));
            }
        }
        let doing = Doing {
            mode: seen.mode,
            grounded: seen.grounded,
            crouched: cues.weights.crouch > 0.5,
            speed: (seen.velocity - seen.base_velocity).length(),
            clip: (!seen.clip.as_str().is_empty()).then_some((seen.clip, cues.clip_time)),
        };
        puppet.mixer.advance(&doing, time.delta_secs(), tuning.view.pose_time);
        let mut players = players.iter_many_mut(&puppet.players);
        while let Some(mut player) = players.fetch_next() {
            for (track, source) in puppet.mixer.tracks.iter().zip(&puppet.sources) {
                if track.weight > 0.0 {
                    player
                        .play(source.node)
                        .pause()
                        .set_weight(track.weight)
                        .set_seek_time(track.time);
                } else {
                    player.stop(source.node);
                }
            }
        }
    }
}

pub(super) fn stay_in_place(
    puppets: Query<&Puppet>,
    animations: Res<Assets<AnimationClip>>,
    mut poses: Query<&mut Transform>,
) {
    for puppet in &puppets {
        let shown = || {
            let tracks = puppet.mixer.tracks.iter().zip(&puppet.sources);
            let shown = tracks.filter(|(track, _)| track.weight > 0.0);
            shown.filter_map(|(track, source)| {
                Some((track, animations.get(&source.animation)?, source.travel))
            })
        };
        for (track, animation, travel) in shown() {
            let Some(travel) = travel else { continue };
            // Bevy shares a bone among those animations that move it.
            let moving = shown().filter(|(_, other, _)| travel.is_moved_by(other));
            let share = track.weight
                / moving.map(|(other, ..)| other.weight).sum::<f32>().max(track.weight);
            if let Ok(mut pose) = poses.get_mut(travel.bone) {
                travel.undo(animation, (track.time, track.follows_clip), share, &mut pose);
            }
        }
    }
}
