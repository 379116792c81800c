//! The route to wherever the player points, a bot that runs it, and what can be reached.
//!
//! A graph takes seconds to build, so none is until something needs it.

pub mod drawing;

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{DVec3, Tuning};
use freerun_nav::{Follower, NoRoute, Reach, Route};

use crate::online::Host;
use crate::play::{Activity, Hero, Preferences, loadout};
use crate::ui::{Notices, Shortcut, on};
use crate::venue::{Furnish, Scenery, Venue};

/// How far the player can point, in metres.
const POINTING_RANGE: f32 = 500.0;
/// Seconds between two searches for the route that is shown.
const SEARCH_INTERVAL: f32 = 0.2;

pub fn plugin(app: &mut App) {
    let send_bot = send_bot.run_if(on(Shortcut::SendBot).and_then(in_state(Activity::Alone)));
    app.init_resource::<Shown>().init_resource::<Survey>().add_systems(
        Update,
        (toggle, send_bot, keep_graph, share_graph, find_route, survey).chain().after(Furnish),
    );
}

/// What the player has switched on, and the route that was found.
#[derive(Resource, Default)]
pub struct Shown {
    wants_route: bool,
    wants_reach: bool,
    pub route: Option<Route>,
}

/// What can be reached from the spawn points, while that is shown.
#[derive(Resource, Default)]
pub struct Survey(pub Option<Reach>);

/// The bot that the player sent.
#[derive(Component)]
pub struct Runner;

fn toggle(mut shortcuts: MessageReader<Shortcut>, mut shown: ResMut<Shown>) {
    for &shortcut in shortcuts.read() {
        shown.wants_route ^= shortcut == Shortcut::Route;
        shown.wants_reach ^= shortcut == Shortcut::Reach;
    }
}

fn keep_graph(
    (mut nav, mut notices): (ResMut<NavGraph>, ResMut<Notices>),
    (shown, venue, rules): (Res<Shown>, Res<Venue>, Res<MovementRules>),
    (host, runners): (Option<Res<Host>>, Query<(), With<Runner>>),
    mut built_for: Local<Option<Tuning>>,
) {
    if venue.is_changed() {
        (*nav, *built_for) = default();
    }
    let is_awaited = shown.wants_route || shown.wants_reach || !runners.is_empty();
    let has_bots = host.is_some_and(|host| host.bots() > 0);
    if (is_awaited || has_bots) && built_for.as_ref() != Some(rules.tuning()) {
        *built_for = Some(rules.tuning().clone());
        nav.rebuild();
    }
    if let Some(share) = nav.progress().filter(|_| is_awaited) {
        notices.tell(format!("Trying every move all over the level: {:.0}%", 100.0 * share));
    }
}

fn share_graph(nav: Res<NavGraph>, host: If<Res<Host>>) {
    if nav.is_changed() || host.is_added() {
        host.set_graph(nav.get().cloned());
    }
}

/// The point that the hero looks at. From a wall, it is the floor below.
fn pointed_at(
    state: &CharacterState,
    cues: &CharacterCues,
    rules: &MovementRules,
    world: &CollisionWorld,
) -> Option<DVec3> {
    let moment = rules.moment(state.tick());
    let cast =
        |from, direction| freerun::Ray::new(from, direction, POINTING_RANGE, moment).cast(&**world);
    let hit = cast(cues.eye.position, cues.eye.rotation * -freerun::Vec3::Z)?;
    let off_the_surface = hit.point.offset(hit.normal * rules.tuning().body.radius);
    Some(cast(off_the_surface, -state.up())?.point)
}

fn find_route(
    hero: Single<(&CharacterState, &CharacterCues), With<Hero>>,
    (nav, rules, world): (Res<NavGraph>, Res<MovementRules>, Res<CollisionWorld>),
    (mut shown, mut notices): (ResMut<Shown>, ResMut<Notices>),
    (time, mut wait): (Res<Time>, Local<f32>),
) {
    let (state, cues) = *hero;
    let Some(graph) = nav.get().filter(|_| shown.wants_route) else { return shown.route = None };
    *wait -= time.delta_secs();
    if *wait > 0.0 {
        return;
    }
    *wait = SEARCH_INTERVAL;
    let goal = pointed_at(state, cues, &rules, &world).ok_or(NoRoute::GoalOffFloor);
    let found = goal.and_then(|goal| graph.route(state.position(), goal, state.loadout()));
    match &found {
        Ok(route) => {
            let moves: Vec<&str> = route.moves().iter().map(|name| name.as_str()).collect();
            notices.tell(format!("{:.1} s: {}", route.seconds(), moves.join(", ")));
        }
        // In the middle of a jump, the last route stays.
        Err(NoRoute::StartOffFloor) => return,
        Err(why) => notices.tell(format!("No route: {why}")),
    }
    shown.route = found.ok();
}

fn send_bot(
    mut commands: Commands,
    hero: Single<(&CharacterState, &CharacterCues), With<Hero>>,
    (rules, world, mut notices): (Res<MovementRules>, Res<CollisionWorld>, ResMut<Notices>),
    earlier: Query<Entity, With<Runner>>,
) {
    let (state, cues) = *hero;
    let Some(goal) = pointed_at(state, cues, &rules, &world) else {
        return notices.tell("Point at a floor to send a bot there");
    };
    earlier.iter().for_each(|runner| commands.entity(runner).despawn());
    commands.spawn((
        (Runner, Scenery, DespawnOnExit(Activity::Alone)),
        Character::default().with_loadout(state.loadout()),
        Navigator::<()>(Follower::to(goal)),
        Transform::from_translation(state.position().to_bevy()),
    ));
}

fn survey(
    (nav, shown): (Res<NavGraph>, Res<Shown>),
    (venue, preferences): (Res<Venue>, Res<Preferences>),
    (mut survey, mut notices): (ResMut<Survey>, ResMut<Notices>),
    mut was_wanted: Local<bool>,
) {
    let toggled = std::mem::replace(&mut *was_wanted, shown.wants_reach) != shown.wants_reach;
    if !(toggled || nav.is_changed() || preferences.is_changed()) {
        return;
    }
    let spawns: Vec<DVec3> = venue.level.spawns().iter().map(|spawn| spawn.position).collect();
    let graph = nav.get().filter(|_| shown.wants_reach);
    let found = graph.map(|graph| graph.reach(&spawns, loadout(preferences.pick)));
    match &found {
        Some(Ok(_)) => notices.tell(drawing::LEGEND),
        Some(Err(why)) => notices.warn(format!("Nothing can be reached: {why}")),
        None => {}
    }
    survey.0 = found.and_then(Result::ok);
}
