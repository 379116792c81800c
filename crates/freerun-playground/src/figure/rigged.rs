//! A rigged figure from the command line, in place of the jointed one.

use std::f32::consts::PI;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bevy::asset::{AssetPath, RecursiveDependencyLoadState as LoadState};
use bevy::prelude::*;
use bevy_freerun::prelude::*;

use super::{Figure, Ghost};
use crate::ui::{Notices, brief};

/// A mode and a speed, with the words that its animation is known by, the likeliest first. Any other
/// mode takes an animation that has the mode's own name in it.
const USUAL: &[(&str, f32, &[&str])] = &[
    ("walk", 0.0, &["idle"]),
    ("walk", 1.2, &["walk"]),
    ("walk", 5.4, &["jog", "run"]),
    ("walk", 8.3, &["sprint"]),
    ("crouch", 0.0, &["crouch idle", "crouch"]),
    ("crouch", 1.5, &["crouch fwd", "crouch walk"]),
    ("air", 0.0, &["fall", "jump loop", "jump"]),
    ("swim", 0.0, &["swim idle", "tread", "swim"]),
    ("swim", 2.5, &["swim fwd", "swim"]),
];

/// An animation for a mode, as `MODE=NAME` or `MODE=NAME@SPEED`.
#[derive(Clone)]
pub struct Casting {
    mode: String,
    animation: String,
    speed: f32,
}

impl FromStr for Casting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected MODE=NAME or MODE=NAME@SPEED, such as walk=Run@6";
        let (mode, rest) = text.split_once('=').ok_or(EXPECTED)?;
        let gait = rest
            .rsplit_once('@')
            .and_then(|(name, speed)| Some((name, speed.parse::<f32>().ok()?)));
        let (animation, speed) = gait.unwrap_or((rest, 0.0));
        let is_sound = speed.is_finite() && speed >= 0.0;
        is_sound
            .then(|| Self { mode: mode.into(), animation: animation.into(), speed })
            .ok_or(EXPECTED)
    }
}

/// The figure that characters get.
#[derive(Resource)]
pub struct Cast {
    pub folder: PathBuf,
    file: Handle<Gltf>,
    given: Vec<Casting>,
    /// There once the file has loaded.
    figure: Option<AnimatedFigure>,
}

impl Cast {
    /// The asset source that is the figure's folder.
    pub const SOURCE: &str = "figure";

    pub fn folder_of(file: &Path) -> PathBuf {
        let file = std::path::absolute(file).unwrap_or_default();
        file.parent().map(Path::to_owned).unwrap_or_default()
    }

    /// A run condition: whether no figure is still on its way.
    pub fn is_ready(cast: Option<Res<Self>>) -> bool {
        cast.is_none_or(|cast| cast.figure.is_some())
    }
}

pub fn cast(world: &mut World, file: &Path, given: &[Casting]) {
    let name = PathBuf::from(file.file_name().unwrap_or_default());
    let handle =
        world.resource::<AssetServer>().load(AssetPath::from(name).with_source(Cast::SOURCE));
    let folder = Cast::folder_of(file);
    world.insert_resource(Cast { folder, file: handle, given: given.to_vec(), figure: None });
}

pub(super) fn choose_animations(
    mut commands: Commands,
    mut cast: If<ResMut<Cast>>,
    (assets, files, rules): (Res<AssetServer>, Res<Assets<Gltf>>, Res<MovementRules>),
    mut notices: ResMut<Notices>,
) {
    let file = match assets.recursive_dependency_load_state(&cast.file) {
        LoadState::Loaded if cast.figure.is_none() => files.get(&cast.file),
        LoadState::Failed(error) => {
            notices.warn(format!("The figure cannot be shown: {}", brief(&error)));
            return commands.remove_resource::<Cast>();
        }
        _ => None,
    };
    let Some(file) = file else { return };
    let names: Vec<&str> = file.named_animations.keys().map(|name| &**name).collect();
    let mut castings = guess(&names, rules.move_names());
    castings.retain(|guessed| cast.given.iter().all(|given| given.mode != guessed.mode));
    let figure = castings
        .iter()
        .chain(&cast.given)
        .fold(AnimatedFigure::new(cast.file.clone()), |figure, casting| {
            figure.with_gait(&casting.mode, &casting.animation, casting.speed)
        });
    if let Err(error) = figure.check(file) {
        notices.warn(error);
    }
    cast.figure = Some(figure);
}

/// Of the animations with the right words the shortest is the plainest: `Idle`, not `Sword_Idle`.
fn guess(animations: &[&str], modes: &[freerun::Name]) -> Vec<Casting> {
    let find = |words: &str| {
        let has_all =
            |name: &&&str| words.split([' ', '_']).all(|word| name.to_lowercase().contains(word));
        animations.iter().filter(has_all).min_by_key(|name| (name.len(), **name)).copied()
    };
    let usual = USUAL
        .iter()
        .map(|&(mode, speed, words)| (mode, speed, words.iter().find_map(|words| find(words))));
    let others = modes
        .iter()
        .map(freerun::Name::as_str)
        .filter(|mode| USUAL.iter().all(|usual| usual.0 != *mode));
    let found = usual.chain(others.map(|mode| (mode, 0.0, find(mode))));
    found
        .filter_map(|(mode, speed, name)| {
            Some(Casting { mode: mode.into(), animation: name?.into(), speed })
        })
        .collect()
}

/// A ghost keeps its jointed figure, which can be seen through.
type Unrigged = (With<Figure>, Without<AnimatedFigure>, Without<Ghost>);

pub(super) fn dress(mut commands: Commands, cast: If<Res<Cast>>, figures: Query<Entity, Unrigged>) {
    let Some(figure) = &cast.figure else { return };
    for character in &figures {
        commands.entity(character).insert(figure.clone());
    }
}

/// It stands, turns and is hidden as the jointed figure would be.
pub(super) fn follow(mut figures: Query<(&Figure, &mut AnimatedFigure)>) {
    for (jointed, mut rigged) in &mut figures {
        rigged.transform = jointed.root * Transform::from_rotation(Quat::from_rotation_y(PI));
        rigged.visible = !jointed.inside;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn animations_are_chosen_by_their_plainest_names() {
        let animations =
            ["Sword_Idle", "Idle", "Run", "WallRun", "Jump_Start", "Jump_Loop", "Dance"];
        let castings = guess(&animations, &["wall_run".into(), "slide".into()]);
        let chosen: Vec<_> =
            castings.iter().map(|it| (it.mode.as_str(), it.animation.as_str())).collect();
        assert_eq!(
            chosen,
            [("walk", "Idle"), ("walk", "Run"), ("air", "Jump_Loop"), ("wall_run", "WallRun")]
        );
    }
}
