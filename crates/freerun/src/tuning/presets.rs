//! Ready-made tunings. Files store only what differs from these, so their values never change.

use super::{
    AirModel, BlinkDirection, Deploy, FacingMode, HookKind, RopeKind, Tuning, WallRunTrigger,
    WingsuitModel,
};
use crate::{Curve, Game};

/// A ready-made tuning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// Walking, jumping, wall running, sliding, mantling, the wingsuit and the four abilities.
    #[default]
    Default,
    /// Walk, sprint, crouch, jump and fall only.
    Platformer,
    /// The platformer with an arcade wingsuit that opens by itself.
    Glider,
    /// A faster platformer that runs on any wall it passes.
    Runner,
    /// The platformer with an instant hook on a spring rope.
    Swinger,
    /// A movement shooter: wall run and slide for all, and four abilities to pick from.
    Arena,
    /// Every move but Quake's air, tuned to chain well and to gain nothing without limit.
    Parkour,
    /// The air strafing, surfing, ballistic jump and speeds of Quake and Source.
    Quake,
    /// A body that faces its movement, with ledges, ladders, vaults and swimming.
    ThirdPerson,
}

impl Preset {
    /// Every preset.
    pub const ALL: &[Self] = &[
        Self::Default,
        Self::Platformer,
        Self::Glider,
        Self::Runner,
        Self::Swinger,
        Self::Arena,
        Self::Parkour,
        Self::Quake,
        Self::ThirdPerson,
    ];

    /// Its name in files.
    pub const fn name(self) -> &'static str {
        [
            "default",
            "platformer",
            "glider",
            "runner",
            "swinger",
            "arena",
            "parkour",
            "quake",
            "third_person",
        ][self as usize]
    }

    /// The preset with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|preset| preset.name() == name)
    }

    /// Its values.
    pub fn tuning<G: Game>(self) -> Tuning<G> {
        let mut tuning = Tuning::<G>::default();
        let on_in = |presets: &[Self]| {
            matches!(self, Self::Default | Self::Parkour) || presets.contains(&self)
        };
        tuning.wingsuit.enabled = on_in(&[Self::Glider]);
        tuning.wall_run.enabled = on_in(&[Self::Runner, Self::Arena]);
        tuning.grapple.enabled = on_in(&[Self::Swinger, Self::Arena]);
        tuning.slide.enabled = on_in(&[Self::Arena]);
        tuning.slide_jump.enabled = on_in(&[Self::Arena]);
        tuning.blink.enabled = on_in(&[Self::Arena]);
        tuning.stim.enabled = on_in(&[Self::Arena]);
        tuning.mantle.enabled = on_in(&[Self::ThirdPerson]);
        match self {
            Self::Default | Self::Platformer => {}
            Self::Glider => {
                tuning.wingsuit.deploy = Deploy::Auto;
                tuning.wingsuit.model = WingsuitModel::Curves;
            }
            Self::Runner => {
                tuning.walk.speed = 9.0;
                tuning.wall_run.min_approach = 0.0;
            }
            Self::Swinger => {
                tuning.grapple.hook = HookKind::Instant;
                tuning.grapple.rope = RopeKind::Spring;
            }
            Self::Arena => {
                tuning.wall_run.trigger = WallRunTrigger::HoldJump;
                tuning.wall_run.friction = 1.0;
                tuning.blink.keep_speed = 0.0;
                tuning.grapple.rope = RopeKind::Spring;
                tuning.grapple.hold = false;
                tuning.grapple.release_angle = Some(90.0);
                tuning.grapple.break_stretch = Some(3.0);
            }
            Self::Parkour => parkour(&mut tuning),
            Self::Quake => quake(&mut tuning),
            Self::ThirdPerson => third_person(&mut tuning),
        }
        tuning
    }
}

fn parkour<G: Game>(tuning: &mut Tuning<G>) {
    traversal(tuning);
    tuning.wall_climb.enabled = true;
    tuning.zipline.enabled = true;
    tuning.rail.enabled = true;
    tuning.grapple.wrap = true;
    tuning.body.smooth_eyes = true;
    tuning.jump.follows_gravity = true;
    tuning.blink.direction = BlinkDirection::Stick;
    let run = &mut tuning.wall_run;
    (run.max_jump_speed, run.max_climb, run.max_braking) = (Some(11.0), Some(4.0), Some(30.0));
    (run.release_angle, run.crouch_releases) = (Some(40.0), true);
    tuning.wall_run.view_rate = 10.0;
}

/// Source's numbers, at 2.54 cm to its unit.
fn quake<G: Game>(tuning: &mut Tuning<G>) {
    const GRAVITY: f32 = 20.32;
    const JUMP_HEIGHT: f32 = 1.143;
    const TERMINAL_SPEED: f32 = 88.9;
    let (walk, rise_time) = (&mut tuning.walk, (2.0 * JUMP_HEIGHT / GRAVITY).sqrt());
    (walk.speed, walk.sprint_speed, walk.crouch_speed) = (8.128, 8.128, 2.709);
    (walk.acceleration, walk.braking) = (81.28, 32.5);
    tuning.gravity.y = -GRAVITY;
    // Quake's 18 units, at the 32 to the metre of a `.map` file, so that its stairs can be walked.
    tuning.body.step_height = 0.5625;
    // Every curve is the path that gravity would give.
    tuning.jump.curve =
        Curve::from_defaults([[0.0, 0.0], [rise_time, JUMP_HEIGHT], [2.0 * rise_time, 0.0]]);
    tuning.fall.ledge =
        Curve::from_defaults([[0.0, 0.0], [TERMINAL_SPEED / GRAVITY, TERMINAL_SPEED]]);
    (tuning.fall.after_jump, tuning.fall.terminal_speed) =
        (tuning.fall.ledge.clone(), TERMINAL_SPEED);
    (tuning.jump.follows_gravity, tuning.jump.repeat_while_held) = (true, true);
    (tuning.air.model, tuning.air.crouch_lifts_feet) = (AirModel::Quake, true);
    tuning.swim.enabled = true;
    tuning.ladder.enabled = true;
}

fn third_person<G: Game>(tuning: &mut Tuning<G>) {
    traversal(tuning);
    tuning.facing.mode = FacingMode::Movement;
}

fn traversal<G: Game>(tuning: &mut Tuning<G>) {
    tuning.swim.enabled = true;
    tuning.ladder.enabled = true;
    tuning.ledge.enabled = true;
    tuning.vault.enabled = true;
}
