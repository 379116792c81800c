//! Who is in charge of the characters, and the person who plays one.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Ability, Effect, Loadout, Preset, Rules};
use freerun_files::Place;

use crate::online::Request;
use crate::ui::{Notices, Shortcut, on};
use crate::venue::{Atlas, Furnish, Venue};
use crate::workbench::{Draft, Workbench};

/// What moves the characters.
#[derive(States, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Activity {
    Alone,
    Hosting,
    Joined,
    Watching,
    Scripted,
}

impl Activity {
    pub fn follows_workbench(self) -> bool {
        matches!(self, Self::Alone | Self::Hosting)
    }
}

/// The character that the camera and the HUD follow.
#[derive(Component)]
pub struct Hero;

/// The player's choices in the menu.
#[derive(Resource, Clone, PartialEq)]
pub struct Preferences {
    /// Degrees for each count of the mouse.
    pub sensitivity: f32,
    pub invert_flight_pitch: bool,
    /// The one ability to use. With `None`, all.
    pub pick: Option<Ability>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            sensitivity: Bindings::default().mouse_sensitivity,
            invert_flight_pitch: false,
            pick: None,
        }
    }
}

pub fn loadout(pick: Option<Ability>) -> Loadout {
    pick.map_or(Loadout::ALL, |ability| Loadout::NONE.with(ability))
}

/// The index, among the venue's places, of the one last started from.
#[derive(Resource, Default)]
pub struct LastPlace(pub usize);

impl LastPlace {
    /// A level that was reloaded may have fewer places than it had.
    fn of<'a>(&self, venue: &'a Venue) -> &'a Place {
        venue.places().get(self.0).unwrap_or(venue.level.spawn())
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Preferences>()
        .init_resource::<LastPlace>()
        .add_systems(OnEnter(Activity::Alone), spawn_alone)
        .add_systems(
            Update,
            (apply_preferences, travel, toggle_gizmos.run_if(on(Shortcut::Gizmos))),
        )
        .add_systems(
            Update,
            (follow_workbench, change_level.before(Furnish)).run_if(in_state(Activity::Alone)),
        )
        .add_systems(Update, suit_preset.in_set(Furnish))
        .add_systems(Update, play_clip.run_if(on(Shortcut::Clip)))
        .add_systems(
            FixedUpdate,
            look_after_player.in_set(FreerunSystems::Input).run_if(in_state(Activity::Alone)),
        );
}

/// The person at this machine, for as long as the activity lasts.
pub fn player(activity: Activity, place: &Place) -> impl Bundle {
    let feet = Transform::from_translation(place.position.to_bevy());
    (Player, Hero, feet.looking_to(place.facing().to_bevy(), Vec3::Y), DespawnOnExit(activity))
}

pub fn teleport(place: &Place) -> Effect {
    Effect::teleport_facing(place.position, place.facing())
}

/// Hands [`Hero`] on among a cast by the station keys, and returns who has it. Each of the cast comes
/// with whether it has it now.
pub fn choose_hero(
    commands: &mut Commands,
    shortcuts: &mut MessageReader<Shortcut>,
    cast: &[(Entity, bool)],
) -> Option<usize> {
    let steps =
        shortcuts.read().map(|used| if let Shortcut::StationBy(step) = used { *step } else { 0 });
    let present = cast.iter().position(|&(_, is_hero)| is_hero).unwrap_or(0) as isize;
    let chosen = (present + steps.sum::<isize>()).checked_rem_euclid(cast.len() as isize)? as usize;
    for (index, &(entity, is_hero)) in cast.iter().enumerate() {
        match (is_hero, chosen == index) {
            (true, false) => _ = commands.entity(entity).try_remove::<Hero>(),
            (false, true) => _ = commands.entity(entity).try_insert(Hero),
            _ => {}
        }
    }
    Some(chosen)
}

fn spawn_alone(mut commands: Commands, venue: Res<Venue>, last: Res<LastPlace>) {
    commands.spawn(player(Activity::Alone, last.of(&venue)));
}

fn follow_workbench(bench: Res<Workbench>, mut rules: ResMut<MovementRules>) -> Result {
    let tuning = bench.in_force();
    if *rules.tuning() != *tuning {
        rules.0 = Rules::new(tuning.into_owned(), rules.tick_rate())?;
    }
    Ok(())
}

fn apply_preferences(preferences: Res<Preferences>, mut bindings: Single<&mut Bindings>) {
    bindings.mouse_sensitivity = preferences.sensitivity;
    bindings.invert_flight_pitch = preferences.invert_flight_pitch;
}

/// Keeps the character to the picked ability and the tuning's gravity, and in the world.
fn look_after_player(
    player: Single<(&CharacterState, &mut CharacterEffects), With<Player>>,
    (preferences, rules): (Res<Preferences>, Res<MovementRules>),
    (venue, last): (Res<Venue>, Res<LastPlace>),
) {
    let (state, mut effects) = player.into_inner();
    if state.loadout() != loadout(preferences.pick) {
        effects.push(Effect::loadout(loadout(preferences.pick)));
    }
    // A volume may have a gravity of its own.
    let gravity = rules.for_profile(state.profile()).tuning().gravity;
    if state.volumes().next().is_none() && state.gravity() != gravity {
        effects.push(Effect::gravity(gravity));
    }
    let (least, most) = venue.limits();
    if state.position().max(least).min(most) != state.position() {
        effects.push(teleport(last.of(&venue)));
    }
}

fn travel(
    mut shortcuts: MessageReader<Shortcut>,
    player: Single<(&mut CharacterEffects, &mut Controls), With<Player>>,
    (venue, mut last): (Res<Venue>, ResMut<LastPlace>),
    mut client: Option<ResMut<NetClient>>,
    mut notices: ResMut<Notices>,
) {
    let (mut effects, mut controls) = player.into_inner();
    let places = venue.places();
    for shortcut in shortcuts.read() {
        last.0 = match *shortcut {
            Shortcut::StationBy(step) => {
                (last.0 as isize + step).rem_euclid(places.len() as isize) as usize
            }
            Shortcut::Station(index) => index,
            Shortcut::Restart => last.0,
            _ => continue,
        };
        match &mut client {
            Some(client) => Request::Place(last.0).send(client, &mut notices),
            None => effects.push(teleport(last.of(&venue))),
        }
        controls.pitch = 0.0;
    }
}

fn change_level(
    mut commands: Commands,
    mut shortcuts: MessageReader<Shortcut>,
    player: Single<(&mut CharacterEffects, &mut Controls), With<Player>>,
    (atlas, mut last, mut notices): (Res<Atlas>, ResMut<LastPlace>, ResMut<Notices>),
) {
    let (mut effects, mut controls) = player.into_inner();
    for &shortcut in shortcuts.read() {
        let Shortcut::Level(index) = shortcut else { continue };
        match atlas.load(index) {
            Ok(venue) => {
                (last.0, controls.pitch) = (0, 0.0);
                effects.push(teleport(last.of(&venue)));
                commands.queue(|world: &mut World| venue.install(world));
            }
            Err(error) => notices.warn(error),
        }
    }
}

/// From one built-in level to another, the preset that each is laid out for goes along. A tuning
/// that the player chose stays.
fn suit_preset(venue: Res<Venue>, mut bench: ResMut<Workbench>, mut usual: Local<Option<Preset>>) {
    let Some(preset) = venue.pilot().map(|pilot| pilot.preset()) else { return };
    let before = usual.replace(preset).or((!venue.is_added()).then_some(Preset::Default));
    if before.is_some_and(|before| before != preset && *bench.draft() == Draft::of_preset(before)) {
        bench.replace(Draft::of_preset(preset));
    }
}

/// Each press plays the tuning's next root-motion clip.
fn play_clip(
    mut effects: Single<&mut CharacterEffects, With<Player>>,
    (rules, client, mut notices): (Res<MovementRules>, Option<ResMut<NetClient>>, ResMut<Notices>),
    mut played: Local<usize>,
) {
    let Some(&name) = rules.tuning().clips.keys().cycle().nth(*played) else {
        return notices.tell("The tuning has no clip. --figure and --clip add one");
    };
    *played += 1;
    match client {
        Some(mut client) => Request::Clip(name).send(&mut client, &mut notices),
        None => effects.push(Effect::clip(name.as_str())),
    }
}

fn toggle_gizmos(mut commands: Commands, hero: Single<(Entity, Has<CharacterGizmos>), With<Hero>>) {
    match *hero {
        (entity, true) => commands.entity(entity).remove::<CharacterGizmos>(),
        (entity, false) => commands.entity(entity).insert(CharacterGizmos::default()),
    };
}
