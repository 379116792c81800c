//! The plugin, which puts every module's systems in their sets. Nothing imports it.

use bevy::app::{FixedMain, RunFixedMainLoopSystems};
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use freerun::{Game, Preset, Rules};

use crate::sets::Prepare;
use crate::{
    Character, CharacterEvent, CharacterInput, CharacterState, CollisionWorld, FreerunClock,
    FreerunSystems, MovementRules, UnusableShape, VolumeEvent, camera, clock, effects, events,
    input, level, present, start, step,
};

/// Character movement. It needs only Bevy's `MinimalPlugins`, and uses input devices, assets,
/// gizmos and Avian where the app has them.
///
/// `G` is the game's own moves and data: see [`freerun::Game`].
#[derive(Clone, Debug)]
pub struct FreerunPlugin<G: Game = ()> {
    rules: Option<Rules<G>>,
    preset: Preset,
    schedule: InternedScheduleLabel,
}

// Only for `()`, so that `FreerunPlugin::default()` needs no type written out.
impl Default for FreerunPlugin {
    fn default() -> Self {
        Self::for_game()
    }
}

impl<G: Game> FreerunPlugin<G> {
    /// The plugin for a game with moves of its own: `FreerunPlugin::<MyGame>::for_game()`.
    ///
    /// Like the default one, it has every move, at 60 ticks a second in `FixedUpdate`.
    pub fn for_game() -> Self {
        Self { rules: None, preset: Preset::Default, schedule: FixedUpdate.intern() }
    }

    /// Starts with a preset's tuning, at 60 ticks a second.
    #[must_use]
    pub fn with_preset(self, preset: Preset) -> Self {
        Self { preset, rules: None, ..self }
    }

    /// Starts with this tuning and tick rate.
    #[must_use]
    pub fn with_rules(self, rules: Rules<G>) -> Self {
        let rules = Some(rules);
        Self { rules, ..self }
    }

    /// Runs the ticks in another schedule: one tick each time that it runs.
    ///
    /// In any of Bevy's fixed schedules, the plugin keeps `Time<Fixed>` at the rules' tick rate.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        let schedule = schedule.intern();
        Self { schedule, ..self }
    }

    fn has_fixed_schedule(&self) -> bool {
        let fixed = [
            FixedFirst.intern(),
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
            FixedMain.intern(),
        ];
        fixed.contains(&self.schedule)
    }

    fn add_tick(&self, app: &mut App) {
        use FreerunSystems::{Finish, Input, Report, Step};
        let prepare = (Prepare::History, Prepare::Geometry, Prepare::Characters);
        let solids = (level::find_homes, level::mark_stale, level::mirror_meshes);
        let start =
            start::start_characters::<G>.run_if(|world: Res<CollisionWorld>| !world.is_loading());
        app.configure_sets(self.schedule, prepare.chain().in_set(FreerunSystems::Prepare))
            .configure_sets(
                self.schedule,
                (FreerunSystems::Prepare, Input, Step, Report, Finish).chain(),
            )
            .add_systems(
                self.schedule,
                (
                    level::keep_history::<G>.in_set(Prepare::History),
                    solids.chain().in_set(Prepare::Geometry),
                    (start, present::show_new_characters::<G>).chain().in_set(Prepare::Characters),
                    input::sample_controls::<G>.in_set(Input),
                    (
                        step::count_effects::<G>,
                        step::step_characters::<G>,
                        step::start_triggered::<G>,
                    )
                        .chain()
                        .in_set(Step),
                    (events::report_events::<G>, present::record_appearances::<G>).in_set(Report),
                    (
                        effects::drop_used_effects,
                        present::rest_appearances::<G>,
                        clock::advance_clock,
                    )
                        .in_set(Finish),
                ),
            );
    }

    fn add_frame(&self, app: &mut App) {
        use FreerunSystems::{Camera, Devices, Present};
        use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};
        let sets = (Devices.in_set(BeforeFixedMainLoop), Present.in_set(AfterFixedMainLoop));
        let devices = (input::read_devices::<G>, input::grab_cursor);
        let show = (level::show_platforms::<G>, present::present_characters::<G>);
        app.configure_sets(RunFixedMainLoop, sets)
            .add_systems(
                RunFixedMainLoop,
                (devices.chain().in_set(Devices), show.chain().in_set(Present)),
            )
            .configure_sets(PostUpdate, Camera.before(TransformSystems::Propagate))
            .add_systems(PostUpdate, camera::move_cameras::<G>.in_set(Camera));
        if self.has_fixed_schedule() {
            let timestep = clock::set_timestep::<G>.run_if(resource_changed::<MovementRules<G>>);
            let overstep = clock::read_overstep.in_set(AfterFixedMainLoop).before(Present);
            app.add_systems(RunFixedMainLoop, (timestep.in_set(BeforeFixedMainLoop), overstep));
        }
    }
}

impl<G: Game> Plugin for FreerunPlugin<G> {
    /// # Panics
    ///
    /// If the game's own list of moves or its default tuning is invalid, which is a fault in its code.
    fn build(&self, app: &mut App) {
        let rules = self.rules.clone().unwrap_or_else(|| {
            let rules = Rules::new(self.preset.tuning(), 60);
            rules.unwrap_or_else(|error| panic!("the game's default rules are invalid: {error}"))
        });
        app.insert_resource(MovementRules(rules))
            .init_resource::<CollisionWorld>()
            .init_resource::<FreerunClock>()
            .init_resource::<level::StaleSolids>()
            .add_message::<CharacterEvent<G>>()
            .add_message::<UnusableShape>()
            .add_message::<VolumeEvent>()
            .add_observer(level::mark_disabled)
            .add_observer(level::mark_removed)
            .register_required_components::<Character, CharacterInput<G>>()
            .register_type::<CharacterState<G>>()
            .register_type::<CharacterInput<G>>()
            .register_type::<crate::CharacterRules<G>>()
            .register_type::<crate::CharacterAppearance<G>>()
            .register_type::<MovementRules<G>>();
        self.add_tick(app);
        self.add_frame(app);
        #[cfg(feature = "animation")]
        crate::animation::build::<G>(app);
        #[cfg(feature = "avian")]
        crate::avian::build::<G>(app, self.schedule);
        #[cfg(feature = "files")]
        crate::files::build::<G>(app, self.schedule);
        #[cfg(feature = "gizmos")]
        crate::gizmos::build::<G>(app);
        #[cfg(feature = "nav")]
        crate::nav::build::<G>(app, self.schedule);
        #[cfg(feature = "net")]
        crate::net::build::<G>(app, self.schedule);
    }

    #[cfg(feature = "files")]
    fn finish(&self, app: &mut App) {
        crate::files::finish::<G>(app);
    }
}
