//! Plays at one tick a frame, saves pictures at given ticks, and quits.
//!
//! Nothing is drawn between pictures, and time stands still during one, so the pictures are the
//! same however slow the renderer is.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::{TimeSystems, TimeUpdateStrategy};
use bevy_freerun::prelude::*;
use freerun_files::FileGuard;

use crate::figure::Cast;
use crate::look::LoadingScenery;
use crate::venue::Venue;

/// Frames that it takes for a change to reach the screen, and for new pipelines to be made.
const SETTLING_FRAMES: u32 = 4;

pub struct Picture {
    /// Ticks from the start.
    pub tick: u64,
    pub perspective: Perspective,
    pub path: PathBuf,
}

#[derive(Resource)]
pub struct Shoot {
    pictures: VecDeque<Picture>,
    played: u64,
    settled: u32,
}

impl Shoot {
    pub fn new(mut pictures: Vec<Picture>) -> Self {
        pictures.sort_by_key(|picture| picture.tick);
        Self { pictures: pictures.into(), played: 0, settled: 0 }
    }
}

pub fn plugin(app: &mut App) {
    let ready = not(resource_exists::<LoadingScenery>).and_then(Cast::is_ready);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
        .add_systems(Last, direct.run_if(ready))
        .add_systems(First, show_whole_ticks.after(TimeSystems));
}

/// A frame shows the way from one tick to the next, so it is kept at the very end of that way.
fn show_whole_ticks(mut fixed: ResMut<Time<Fixed>>) {
    let (overstep, timestep) = (fixed.overstep(), fixed.timestep());
    fixed.discard_overstep(overstep);
    fixed.accumulate_overstep(timestep - Duration::from_nanos(1));
}

fn direct(
    mut commands: Commands,
    mut shoot: ResMut<Shoot>,
    camera: Single<(&mut Camera, &mut CameraRig)>,
    (fixed, mut pace): (Res<Time<Fixed>>, ResMut<TimeUpdateStrategy>),
    mut exit: MessageWriter<AppExit>,
) {
    let (mut camera, mut rig) = camera.into_inner();
    let Some(picture) = shoot.pictures.front() else {
        exit.write(AppExit::Success);
        return;
    };
    rig.perspective = picture.perspective;
    // Characters get their figures on the first tick.
    camera.is_active = shoot.played >= picture.tick.max(1);
    *pace = TimeUpdateStrategy::ManualDuration(if camera.is_active {
        Duration::ZERO
    } else {
        fixed.timestep()
    });
    if camera.is_active {
        shoot.settled += 1;
    } else {
        shoot.played += 1;
    }
    if shoot.settled == SETTLING_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn save(
    captured: On<ScreenshotCaptured>,
    mut shoot: ResMut<Shoot>,
    (images, assets, venue): (Res<Assets<Image>>, Res<AssetServer>, Res<Venue>),
    figure: Option<Res<Cast>>,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(Picture { path, .. }) = shoot.pictures.pop_front() else { return };
    shoot.settled = 0;
    let mut guard = FileGuard::default();
    for texture in images.ids().filter_map(|image| assets.get_path(image)) {
        let of_figure = figure.as_ref().filter(|_| texture.source().as_str() == Some(Cast::SOURCE));
        guard.protect(
            of_figure.map_or(venue.folder(), |cast| cast.folder.clone()).join(texture.path()),
        );
    }
    let mut write = || -> Result<(), Box<dyn std::error::Error>> {
        guard.claim(&path)?;
        Ok(captured.image.clone().try_into_dynamic()?.to_rgb8().save(&path)?)
    };
    if let Err(cause) = write() {
        eprintln!("error: {}: cannot be written: {cause}", path.display());
        exit.write(AppExit::error());
    }
}
