//! The playground as its command line starts it, with no window and one tick to a frame.

mod online;
mod outputs;
mod reloading;
mod routes;
mod samples;

use std::fs;
use std::path::Path;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_freerun::prelude::*;
use tempfile::TempDir;

use crate::args::Args;
use crate::look::{Paint, scenery};
use crate::play::Hero;
use crate::setup::{Outcome, Setup};
use crate::ui::{Notices, Shortcut};
use crate::venue::{Atlas, Venue};

/// A user's folder. In a command line, `@` stands for its path.
struct Home(TempDir);

impl Home {
    /// It holds what the first release's playground wrote. Add samples, and never edit them.
    fn with_samples() -> Self {
        let home = TempDir::new().unwrap();
        for file in
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples")).unwrap()
        {
            let file = file.unwrap();
            fs::copy(file.path(), home.path().join(file.file_name())).unwrap();
        }
        Self(home)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn start(&self, line: &str) -> Outcome<Game> {
        let words = ["play", "--data", "@"].into_iter().chain(line.split_whitespace());
        let args =
            Args::read(words.map(|word| word.replace('@', self.0.path().to_str().unwrap())))?;
        let mut setup = Setup::read(&args)?;
        setup.shoot(&args)?;
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, StatesPlugin, AssetPlugin::default(), scenery::plugin))
            .init_asset::<Mesh>()
            .init_asset::<Paint>();
        crate::add_game(&mut app, &args, setup)?;
        let tick = Time::<Fixed>::from_hz(crate::TICK_RATE.into()).timestep();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(tick));
        app.finish();
        // Tests run side by side, and waking threads would be most of a frame's time.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let mut game = Game(app);
        game.frames(2);
        Ok(game)
    }

    fn refusal(&self, line: &str) -> String {
        self.start(line).err().unwrap_or_else(|| panic!("accepted: {line}")).to_string()
    }
}

#[derive(Deref, DerefMut)]
struct Game(App);

impl Game {
    fn frames(&mut self, count: u64) {
        (0..count).for_each(|_| self.update());
    }

    fn the<C: Component>(&mut self) -> Option<Entity> {
        self.world_mut().query_filtered::<Entity, With<C>>().single(self.world()).ok()
    }

    fn feet_of<C: Component>(&mut self) -> Option<Vec3> {
        let entity = self.the::<C>()?;
        Some(self.world().get::<CharacterAppearance>(entity)?.latest().position.to_bevy())
    }

    fn hero(&mut self) -> Vec3 {
        self.feet_of::<Hero>().unwrap()
    }

    fn choose_level(&mut self, wanted: &str) {
        let (atlas, venue) = (self.world().resource::<Atlas>(), self.world().resource::<Venue>());
        let index = atlas.names(venue).position(|(name, _)| name == wanted).unwrap();
        self.world_mut().write_message(Shortcut::Level(index));
    }

    fn notice(&self) -> &str {
        self.world().resource::<Notices>().text()
    }
}
