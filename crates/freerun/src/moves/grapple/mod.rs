//! The grappling hook: firing it, and when it lets go. What the rope does is in `rope`.

mod rope;
mod wrap;

pub(crate) use wrap::Wrapping;

use super::permits;
use crate::math::scalar::{self, max, min};
use crate::tuning::{choice, table};
use crate::{
    Ability, Anchor, Appearance, Button, Character, DVec3, Event, Game, Hook, Move, Reason, State,
    Tuning, Vec3,
};
use serde::{Deserialize, Serialize};

pub(crate) const NAME: &str = Ability::Grapple.name();
/// The name in the events of a hook that is in flight.
const HOOK: &str = "hook";

choice! {
    /// How the hook gets to its target.
    HookKind {
        /// It attaches at once.
        Instant = "instant",
        /// It flies, while the character moves on.
        Projectile = "projectile",
    }
}

choice! {
    /// What the rope is like.
    RopeKind {
        /// It does not stretch: a pendulum.
        Rigid = "rigid",
        /// It gives, but does not bounce.
        Spring = "spring",
    }
}

choice! {
    /// What the rope does once it is attached.
    PullKind {
        /// It holds the character within its length.
        Swing = "swing",
        /// It hauls the character straight to the anchor.
        Zip = "zip",
    }
}

table! {
    /// The `grapple` table.
    GrappleTuning in "grapple" {
        /// Whether there is a grappling hook.
        enabled: bool = true;
        /// How far from the eyes it reaches.
        range: f32 = 50.0, "m", 0.0..=10_000.0;
        /// Whether it attaches at once or flies.
        hook: HookKind = HookKind::Projectile;
        /// How fast a projectile hook flies.
        hook_speed: f32 = 80.0, "m/s", 0.1..=10_000.0;
        /// Whether releasing the button lets go. If not, a second press does.
        hold: bool = true;
        /// Whether the rope is rigid or gives.
        rope: RopeKind = RopeKind::Rigid;
        /// How fast a spring rope removes outward speed, for each metre of stretch.
        stiffness: f32 = 40.0, "m/s² per m", 0.1..=100_000.0;
        /// Whether it swings or hauls.
        pull: PullKind = PullKind::Swing;
        /// How fast a zip hauls.
        zip_speed: f32 = 25.0, "m/s", 0.1..=1000.0;
        /// How fast the reel button shortens the rope.
        reel_speed: f32 = 8.0, "m/s", 0.0..=300.0;
        /// The length at which the reel stops.
        min_length: f32 = 1.2, "m", 0.1..=1000.0;
        /// How hard the stick pumps and steers a swing.
        swing_acceleration: f32 = 8.0, "m/s²", 0.0..=1000.0;
        /// The speed past which pumping only steers.
        max_pump_speed: f32 = 22.0, "m/s", 0.0..=1000.0;
        /// Whether a swinging rope bends round what it meets. If not, it passes through.
        wrap: bool = false;
        /// How far it swings from the direction of attachment before it lets go.
        release_angle: Option<f32> = None, "°", 0.0..=180.0;
        /// How far a spring rope stretches before it lets go.
        break_stretch: Option<f32> = None, "m", 0.0..=1000.0;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Memory {
    #[default]
    Stowed,
    Flying(Flight),
    Attached(Rope),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flight {
    origin: DVec3,
    direction: Vec3,
    travelled: f32,
    /// A teleport since it was fired calls it back.
    teleports: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rope {
    anchor: Anchor,
    /// Where the anchor was at the end of the latest tick.
    point: DVec3,
    length: f32,
    /// From the anchor to the character, when it attached.
    direction: Vec3,
    teleports: u8,
}

pub(super) struct Grapple;

impl<G: Game> Move<G> for Grapple {
    fn name(&self) -> &'static str {
        NAME
    }

    fn enabled(&self, tuning: &Tuning<G>) -> bool {
        tuning.grapple.enabled
    }

    #[inline]
    fn prepare(&self, character: &mut Character<'_, G>) {
        if matches!(character.moves().grapple, Memory::Stowed) && !character.held(Button::Grapple) {
            return forget_hook(character);
        }
        let (pressed, swinging) =
            (character.pressed(Button::Grapple), character.state().mode() == NAME);
        let released = if character.tuning().grapple.hold {
            !character.held(Button::Grapple)
        } else {
            pressed
        };
        let withheld = !character.state().loadout().allows(Ability::Grapple);
        let dropped = (released.then_some("released"))
            .or(withheld.then_some("loadout"))
            .or((!character.is_allowed(NAME.into())).then_some("withheld"));
        match (character.moves().grapple, dropped) {
            (Memory::Stowed, _) if pressed && permits(character, Ability::Grapple, &[]) => {
                fire(character)
            }
            (Memory::Attached(_), Some(reason)) if swinging => character.interrupt(reason),
            (
                Memory::Flying(Flight { teleports, .. }) | Memory::Attached(Rope { teleports, .. }),
                _,
            ) if teleports != character.state().teleports => stow(character, "teleported"),
            (Memory::Flying(_) | Memory::Attached(_), Some(reason)) => stow(character, reason),
            (Memory::Flying(flight), None) => {
                let drifted = character.later().hook_drift * character.dt();
                fly(
                    character,
                    Flight { origin: flight.origin.offset(drifted).canonical(), ..flight },
                )
            }
            _ => {}
        }
        match character.moves().grapple {
            Memory::Stowed => forget_hook(character),
            Memory::Attached(_) => character.later().hook_drift = Vec3::ZERO,
            Memory::Flying(_) => {}
        }
    }

    fn prepare_withheld(&self, character: &mut Character<'_, G>) {
        self.prepare(character);
    }

    #[inline]
    fn should_start(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        matches!(character.moves().grapple, Memory::Attached(_)).then_some("attached")
    }

    fn start(&self, character: &mut Character<'_, G>) {
        // A blink or a mantle may have kept the rope waiting, and it pays out for them.
        if let Memory::Attached(rope) = character.moves().grapple {
            let point = character.anchor_point(&rope.anchor).unwrap_or(rope.point);
            let mut rope = Rope { point, ..rope };
            if let Some(reason) = wrap_if_wanted(character, &mut rope) {
                character.interrupt(reason);
            }
            let length = max(rope.length, rope.point.to(character.centre()).length());
            let point = rope.point.offset(-character.carried()).canonical();
            character.moves().grapple = Memory::Attached(Rope { point, length, ..rope });
        }
    }

    fn should_end(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let Memory::Attached(rope) = character.moves().grapple else { return Some("released") };
        if !character.is_grounded() && character.pressed(Button::Jump) {
            character.take_jump();
            return Some("jump");
        }
        let hook = character.state().later.wrapping.hook_anchor().unwrap_or(rope.anchor);
        character.locate(&hook).is_none().then_some("anchor_gone")
    }

    fn advance(&self, character: &mut Character<'_, G>) -> Option<Reason> {
        let (Memory::Attached(mut rope), grapple) =
            (character.moves().grapple, &character.tuning().grapple)
        else {
            return None;
        };
        let point = character.anchor_point(&rope.anchor).unwrap_or(rope.point);
        // The rope is worked out as seen from whatever carries the character.
        let was = std::mem::replace(&mut rope.point, point).offset(character.carried());
        let ending = match grapple.pull {
            PullKind::Swing => rope::swing(character, &mut rope, was),
            PullKind::Zip => rope::zip(character, &mut rope, was),
        };
        let ending = ending.or_else(|| wrap_if_wanted(character, &mut rope));
        character.moves().grapple = Memory::Attached(rope);
        let direction = point.to(character.centre()).normalize_or_zero();
        let swung = grapple
            .release_angle
            .is_some_and(|angle| direction.dot(rope.direction) <= scalar::cos(angle));
        ending.or(swung.then_some("release_angle"))
    }

    fn wait(&self, character: &mut Character<'_, G>) {
        // Otherwise all the way that the anchor goes meanwhile would count as one tick's.
        if let Memory::Attached(rope) = character.moves().grapple {
            let point = character.anchor_point(&rope.anchor).unwrap_or(rope.point);
            character.moves().grapple = Memory::Attached(Rope { point, ..rope });
        }
    }

    fn end(&self, character: &mut Character<'_, G>, reason: Reason) {
        // The hook stays where it is while a mode of higher priority has its turn.
        let taken_over =
            reason != "jump" && character.rules().move_names().contains(&reason.into());
        if !taken_over {
            character.moves().grapple = Memory::Stowed;
        }
        character.leave_curve();
    }

    fn keeps_drift(&self) -> bool {
        true
    }

    fn pushed(&self, character: &mut Character<'_, G>, _impulse: Vec3) -> Option<Reason> {
        character.leave_curve();
        (character.tuning().grapple.pull == PullKind::Zip).then_some("pushed")
    }

    fn follows_curves(&self) -> bool {
        true
    }

    fn show(&self, state: &State<G>, appearance: &mut Appearance<G>) {
        appearance.hook = match state.moves.grapple {
            Memory::Stowed => None,
            Memory::Flying(flight) => Some(Hook::new(flight.tip(), None)),
            Memory::Attached(rope) => Some(state.later.wrapping.hook(&rope)),
        };
    }
}

impl Flight {
    fn tip(&self) -> DVec3 {
        self.origin.offset(self.direction * self.travelled)
    }
}

#[inline]
fn forget_hook<G: Game>(character: &mut Character<'_, G>) {
    character.later().hook_drift = Vec3::ZERO;
    character.later().wrapping.reset(Vec3::ZERO);
}

fn wrap_if_wanted<G: Game>(character: &mut Character<'_, G>, rope: &mut Rope) -> Option<Reason> {
    let grapple = &character.tuning().grapple;
    if grapple.wrap && grapple.pull == PullKind::Swing {
        wrap::follow(character, rope)
    } else {
        None
    }
}

fn stow<G: Game>(character: &mut Character<'_, G>, reason: Reason) {
    character.moves().grapple = Memory::Stowed;
    character.raise(Event::ended(HOOK, reason));
}

fn fire<G: Game>(character: &mut Character<'_, G>) {
    let (origin, teleports) =
        (character.state().eye(character.rules()).canonical(), character.state().teleports);
    character.raise(Event::started(HOOK, "fired"));
    // The hook shares the motion of a deck, unless that would make it miss something off the deck.
    let (carried, range) = (character.state().carried_velocity(), character.tuning().grapple.range);
    if carried != Vec3::ZERO {
        let target = character.cast_ray(origin, character.look(), range);
        if target.is_none_or(|target| character.moves_along_with(&target)) {
            character.later().hook_drift = carried;
        }
    }
    fly(
        character,
        Flight { origin, direction: character.look().canonical(), travelled: 0.0, teleports },
    );
}

fn fly<G: Game>(character: &mut Character<'_, G>, flight: Flight) {
    /// Each stretch overlaps the one before, so that no surface falls between two.
    const OVERLAP: f32 = 0.01;
    let grapple = &character.tuning().grapple;
    let left = grapple.range - flight.travelled;
    let stretch = if grapple.hook == HookKind::Instant {
        left
    } else {
        min(grapple.hook_speed * character.dt(), left)
    };
    let behind = min(flight.travelled, OVERLAP);
    let from = Flight { travelled: flight.travelled - behind, ..flight }.tip();
    let refusal = match character.cast_ray(from, flight.direction, stretch + behind) {
        Some(hit) if hit.surface.no_grapple => "surface",
        Some(hit) => {
            let anchor = character.anchor(hit.id, hit.point);
            let (point, offset) = (hit.point.canonical(), hit.point.to(character.centre()));
            let (length, direction) = (offset.length(), offset.normalize_or_zero().canonical());
            character.moves().grapple = Memory::Attached(Rope {
                anchor,
                point,
                length,
                direction,
                teleports: flight.teleports,
            });
            let flown = if grapple.wrap { point.to(flight.origin) } else { Vec3::ZERO };
            character.later().wrapping.reset(flown);
            return character.raise(Event::ended(HOOK, "attached"));
        }
        None if stretch < left => {
            character.moves().grapple =
                Memory::Flying(Flight { travelled: flight.travelled + stretch, ..flight });
            return;
        }
        None => "miss",
    };
    stow(character, refusal);
    character.raise(Event::refused(NAME, refusal));
}
