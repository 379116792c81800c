//! The numbers and curves that give movement its feel, in metres, seconds and degrees.

mod body;
mod keys;
mod presets;
mod profile;

pub use crate::character::{FacingMode, FacingTuning};
pub use crate::moves::air::{AirModel, AirTuning, FallTuning};
pub use crate::moves::blink::{BlinkDirection, BlinkTuning};
pub use crate::moves::grapple::{GrappleTuning, HookKind, PullKind, RopeKind};
pub use crate::moves::jump::JumpTuning;
pub use crate::moves::mantle::MantleTuning;
pub use crate::moves::slide::SlideTuning;
pub use crate::moves::slide_jump::SlideJumpTuning;
pub use crate::moves::stim::StimTuning;
pub use crate::moves::walk::WalkTuning;
pub use crate::moves::wall_run::{WallRunTrigger, WallRunTuning};
pub use crate::moves::wingsuit::{Deploy, WingsuitModel, WingsuitTuning};
pub use crate::view::ViewTuning;
pub use body::{BodyTuning, Others};
pub(crate) use keys::{Field, Table, choice, table};
pub use keys::{Key, KeyKind, Value};
pub use presets::Preset;
pub use profile::Profile;

use crate::limits::MAX_ACCELERATION;
use crate::moves::with_built_in_moves;
use crate::{Clip, Error, Game, Name, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

static GRAVITY: Key = Key::new::<Vec3>(
    "gravity",
    "Each character's starting gravity. Up is its opposite.",
    "m/s²",
    0.0..=MAX_ACCELERATION,
);

macro_rules! tuning {
    ($($(#[$doc:meta])* $table:ident: $type:ty,)*) => {
        /// Every tuning key. The default is [`Preset::Default`].
        ///
        /// Change fields freely: [`Rules::new`](crate::Rules::new) checks them before any step runs.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(bound = "", default)]
        #[non_exhaustive]
        pub struct Tuning<G: Game = ()> {
            /// Each character's starting gravity. Up is its opposite.
            pub gravity: Vec3,
            $($(#[$doc])* pub $table: $type,)*
            /// The game's own tuning.
            pub game: G::Tuning,
            /// What differs for each kind of character.
            pub profiles: BTreeMap<Name, Profile<G>>,
            /// Root-motion clips, for [`Effect::clip`](crate::Effect::clip).
            pub clips: BTreeMap<Name, Clip>,
        }

        impl<G: Game> Default for Tuning<G> {
            fn default() -> Self {
                Self {
                    gravity: Vec3::new(0.0, -20.0, 0.0),
                    $($table: <$type>::default(),)*
                    game: G::Tuning::default(),
                    profiles: BTreeMap::new(),
                    clips: BTreeMap::new(),
                }
            }
        }

        impl<G: Game> Tuning<G> {
            /// The same built-in keys, for another game.
            pub fn with_game<H: Game>(self, game: H::Tuning) -> Tuning<H> {
                let profiles = self.profiles.into_iter();
                let profiles = profiles.map(|(name, profile)| (name, profile.for_game())).collect();
                let Self { gravity, clips, .. } = self;
                Tuning { gravity, $($table: self.$table,)* game, profiles, clips }
            }

            fn without_profiles(&self) -> Self {
                Self {
                    gravity: self.gravity,
                    $($table: self.$table.clone(),)*
                    game: self.game.clone(),
                    profiles: BTreeMap::new(),
                    clips: self.clips.clone(),
                }
            }

            fn tables(&self) -> impl Iterator<Item = &dyn Table> {
                [$(&self.$table as &dyn Table),*].into_iter()
            }

            fn tables_mut(&mut self) -> impl Iterator<Item = &mut dyn Table> {
                [$(&mut self.$table as &mut dyn Table),*].into_iter()
            }
        }
    };
}

macro_rules! tables {
    ($($module:ident::$move:ident $({ $tuning:ident, $memory:ident })?,)*) => {
        $($(pub use crate::moves::$module::$tuning;)?)*

        tuning! {
            /// The capsule.
            body: BodyTuning,
            /// Walking.
            walk: WalkTuning,
            /// Jumping.
            jump: JumpTuning,
            /// Falling.
            fall: FallTuning,
            /// Steering in the air.
            air: AirTuning,
            /// The wingsuit.
            wingsuit: WingsuitTuning,
            /// Wall running.
            wall_run: WallRunTuning,
            /// The grappling hook.
            grapple: GrappleTuning,
            /// Sliding.
            slide: SlideTuning,
            /// The jump out of a slide.
            slide_jump: SlideJumpTuning,
            /// The dash.
            blink: BlinkTuning,
            /// The speed stim.
            stim: StimTuning,
            /// Climbing onto ledges.
            mantle: MantleTuning,
            $($(
                #[doc = concat!("The `", stringify!($module), "` move.")]
                $module: $tuning,
            )?)*
            /// Which way the body is turned.
            facing: FacingTuning,
            /// The camera and the pose, which never affect movement.
            view: ViewTuning,
        }
    };
}

with_built_in_moves!(tables);

impl<G: Game> Tuning<G> {
    /// Every built-in key, table by table.
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + use<G> {
        let keys: Vec<&'static Key> = self.tables().flat_map(Table::keys).collect();
        std::iter::once(&GRAVITY).chain(keys)
    }

    /// The value of a key, by its dotted name. That of a profile is such as `profile.heavy.walk.speed`.
    pub fn get(&self, name: &str) -> Option<Value> {
        match profile::split(name) {
            Some((profile, key)) => self.get_in_profile(profile, key),
            None => self.get_own(name),
        }
    }

    fn get_own(&self, name: &str) -> Option<Value> {
        if name == GRAVITY.name {
            return Some(self.gravity.to_value());
        }
        self.tables().find_map(|table| table.get(name))
    }

    /// Sets a key by its dotted name, if the value passes [`Key::check`]. A profile that it names is added.
    pub fn set(&mut self, name: &str, value: Value) -> Result<(), Error> {
        if let Some((profile, key)) = profile::split(name) {
            return self.set_in_profile(profile, key, value);
        }
        self.check(name, &value)?;
        match value {
            Value::Vector(gravity) if name == GRAVITY.name => self.gravity = gravity,
            value => _ = self.tables_mut().find_map(|table| table.set(name, value.clone())),
        }
        Ok(())
    }

    fn check(&self, name: &str, value: &Value) -> Result<(), Error> {
        let key = self.keys().find(|key| key.name == name);
        key.ok_or_else(|| Error::new(name, "is not a tuning key"))?.check(value)
    }

    /// Checks every key against its range, and keys that depend on one another against each other.
    pub fn validate(&self) -> Result<(), Error> {
        for key in self.keys() {
            self.get(key.name).map_or(Ok(()), |value| key.check(&value))?;
        }
        self.body.validate()?;
        self.jump.validate()?;
        self.wall_run.validate()?;
        for (name, clip) in &self.clips {
            clip.validate(&format!("clip.{}", Name::checked("clip", name.as_str())?))?;
        }
        G::validate(&self.game)?;
        self.validate_profiles()
    }
}
