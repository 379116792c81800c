//! Who is in charge of the characters, and the person who plays one.

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Ability, Effect, Loadout, Rules};
use freerun_files::Place;

use crate::online::Request;
use crate::ui::{Notices, Shortcut, on};
use crate::venue::Venue;
use crate::workbench::Workbench;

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
struct LastPlace(usize);

pub fn plugin(app: &mut App) {
    app.init_resource::<Preferences>()
        .init_resource::<LastPlace>()
        .add_systems(OnEnter(Activity::Alone), spawn_alone)
        .add_systems(
            Update,
            (apply_preferences, travel, toggle_gizmos.run_if(on(Shortcut::Gizmos))),
        )
        .add_systems(Update, follow_workbench.run_if(in_state(Activity::Alone)))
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

fn spawn_alone(mut commands: Commands, venue: Res<Venue>, last: Res<LastPlace>) {
    commands.spawn(player(Activity::Alone, &venue.places()[last.0]));
}

fn follow_workbench(bench: Res<Workbench>, mut rules: ResMut<MovementRules>) -> Result {
    let tuning = &bench.draft().tuning;
    if rules.tuning() != tuning {
        rules.0 = Rules::new(tuning.clone(), rules.tick_rate())?;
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
    if state.gravity() != rules.tuning().gravity {
        effects.push(Effect::gravity(rules.tuning().gravity));
    }
    let (least, most) = venue.limits();
    if state.position().max(least).min(most) != state.position() {
        effects.push(teleport(&venue.places()[last.0]));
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
            None => effects.push(teleport(&places[last.0])),
        }
        controls.pitch = 0.0;
    }
}

fn toggle_gizmos(mut commands: Commands, hero: Single<(Entity, Has<CharacterGizmos>), With<Hero>>) {
    match *hero {
        (entity, true) => commands.entity(entity).remove::<CharacterGizmos>(),
        (entity, false) => commands.entity(entity).insert(CharacterGizmos::default()),
    };
}
