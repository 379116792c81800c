//! The vocabulary of the tests: an app whose frames last as long as we say.

use std::time::Duration;

use bevy::app::Plugins;
use bevy::ecs::component::Mutable;
use bevy::ecs::schedule::{Schedules, SingleThreadedExecutor};
use bevy::input::keyboard::{Key, KeyboardInput, NativeKey};
use bevy::input::{ButtonState, InputPlugin};
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_freerun::prelude::*;
use freerun::{Event, Input, Motion, State, Volume};

#[derive(Deref, DerefMut)]
pub struct Rig(pub App);

#[derive(Resource, Deref, DerefMut)]
struct Heard<M>(Vec<M>);

impl Rig {
    /// The default plugin, at 60 frames and ticks a second.
    pub fn new() -> Self {
        Self::with(FreerunPlugin::default())
    }

    pub fn with<M>(plugins: impl Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins(AssetPlugin::default());
        Self::around(app, plugins)
    }

    /// Completes an app that has its asset plugin.
    pub fn around<M>(mut app: App, plugins: impl Plugins<M>) -> Self {
        app.add_plugins((MinimalPlugins, TransformPlugin, InputPlugin, MeshPlugin, plugins));
        app.finish();
        // Tests run side by side, and waking threads would be most of a frame's time.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let mut rig = Self(app).at_frame_rate(60);
        // Time starts with the first frame.
        rig.update();
        rig
    }

    /// Rounded up, so that each frame at 20 a second holds exactly three ticks of 60.
    pub fn at_frame_rate(mut self, rate: u64) -> Self {
        let tick = Time::<Fixed>::from_hz(60.0).timestep().as_nanos() as u64;
        let frame = Duration::from_nanos((tick * 60).div_ceil(rate));
        self.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        self
    }

    /// Adds a floor whose top is at y = 0.
    pub fn floored(mut self) -> Self {
        self.block([0.0, -0.5, 0.0], [200.0, 1.0, 200.0]);
        self
    }

    pub fn mesh(&mut self, mesh: impl Into<Mesh>) -> Mesh3d {
        Mesh3d(self.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
    }

    /// A solid box.
    pub fn block(&mut self, centre: [f32; 3], size: [f32; 3]) -> Entity {
        let mesh = self.mesh(Cuboid::from_size(size.into()));
        self.spawn((mesh, Solid::default(), at(centre)))
    }

    /// A volume in the shape of a box.
    pub fn volume(&mut self, volume: MovementVolume, centre: [f32; 3], size: [f32; 3]) -> Entity {
        let mesh = self.mesh(Cuboid::from_size(size.into()));
        self.spawn((mesh, volume, at(centre)))
    }

    /// A door across the way at z = -4, which rises by 4 m in half a second, and its trigger at z = -1.
    pub fn door(&mut self) -> Entity {
        let door = self.block([0.0, 1.5, -4.0], [9.0, 3.0, 0.2]);
        self.insert(door, Platform::new(Motion::linear([0.0, 8.0, 0.0]).when_triggered(0.5)));
        let mat = MovementVolume::new(Volume::new("mat").unwrap()).triggering(door);
        self.volume(mat, [0.0, 1.0, -1.0], [2.0, 2.0, 0.2]);
        door
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn character(&mut self, feet: [f32; 3]) -> Entity {
        self.spawn((Character::default(), at(feet)))
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    #[track_caller]
    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn state(&self, character: Entity) -> &State {
        self.get::<CharacterState>(character)
    }

    pub fn feet(&self, character: Entity) -> Vec3 {
        self.state(character).position().to_bevy()
    }

    pub fn tick(&self) -> u64 {
        self.world().resource::<FreerunClock>().tick
    }

    pub fn hold(&mut self, character: Entity, input: Input) {
        self.insert(character, CharacterInput(input));
    }

    /// Where a new character is after a second's walk forward from the origin.
    pub fn walk_from_origin(&mut self) -> Vec3 {
        let walker = self.character([0.0; 3]);
        self.hold(walker, forward());
        self.ticks(63);
        let end = self.feet(walker);
        self.world_mut().despawn(walker);
        end
    }

    pub fn key(&mut self, key_code: KeyCode, down: bool) {
        self.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key: Key::Unidentified(NativeKey::Unidentified),
            state: if down { ButtonState::Pressed } else { ButtonState::Released },
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    /// Runs frames until this many more ticks have passed.
    pub fn ticks(&mut self, ticks: u64) {
        let end = self.tick() + ticks;
        while self.tick() < end {
            self.update();
        }
    }

    /// Runs frames while other threads load or build something.
    #[cfg(any(feature = "files", feature = "nav"))]
    pub fn until(&mut self, what: &str, done: impl Fn(&mut Self) -> bool) {
        for _ in 0..60_000 {
            self.update();
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("never happened: {what}");
    }

    /// Keeps every message of a kind from now on.
    pub fn listen<M: Message + Clone>(&mut self) {
        let keep = |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.extend(messages.read().cloned());
        };
        self.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, keep);
    }

    pub fn heard<M: Message>(&self) -> &[M] {
        self.world().resource::<Heard<M>>()
    }

    /// The ticks at which a character was heard to do this.
    pub fn when(&self, character: Entity, wanted: impl Fn(&Event) -> bool) -> Vec<u64> {
        let heard = self.heard::<CharacterEvent>().iter();
        let own = heard.filter(|heard| heard.entity == character && wanted(&heard.event));
        own.map(|heard| heard.tick).collect()
    }
}

pub fn at(position: [f32; 3]) -> Transform {
    Transform::from_translation(position.into())
}

/// Along -Z.
pub fn forward() -> Input {
    Input::default().with_move(0.0, 1.0)
}

pub fn is_jump(event: &Event) -> bool {
    matches!(event, Event::TakeOff { .. })
}

pub fn is_blink(event: &Event) -> bool {
    matches!(event, Event::Started { name, .. } if *name == "blink")
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}
