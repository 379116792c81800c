//! Reads the level again when its file is saved, while playing alone.
//!
//! It polls, as tuning files do: that needs no thread, and survives editors that save by renaming.

use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::Venue;
use crate::play::Activity;
use crate::ui::Notices;

const POLL: Duration = Duration::from_millis(200);

/// When each of a level's files was written, and its length.
type Stamps = Vec<Option<(SystemTime, u64)>>;

#[derive(Default)]
pub(super) struct Watch {
    /// The files as they were last read, and at the last poll.
    read: Stamps,
    polled: Stamps,
    next_poll: Duration,
    reading: Option<Task<freerun_files::Result<Venue>>>,
    /// Whether the venue was last replaced from here.
    reloaded: bool,
}

fn stamps(venue: &Venue) -> Stamps {
    let stamp = |file: &std::path::PathBuf| {
        let about = file.metadata().ok()?;
        Some((about.modified().ok()?, about.len()))
    };
    venue.level.files().iter().map(stamp).collect()
}

pub(super) fn follow_file(
    mut commands: Commands,
    (venue, activity, time): (Res<Venue>, Res<State<Activity>>, Res<Time<Real>>),
    mut notices: ResMut<Notices>,
    mut watch: Local<Watch>,
) {
    // After a reload the old stamps stay, so that a save during it is not missed.
    if venue.is_changed() && !std::mem::take(&mut watch.reloaded) {
        (watch.read, watch.reading) = (stamps(&venue), None);
    }
    if **activity != Activity::Alone {
        return;
    }
    if let Some(outcome) = watch.reading.as_mut().and_then(check_ready) {
        (watch.reading, watch.reloaded) = (None, outcome.is_ok());
        match outcome {
            Ok(new) => {
                match new.level.warnings().first() {
                    Some(warning) => notices.warn(freerun_files::plain(warning)),
                    None => notices.tell(format!("Reloaded {}", new.name())),
                }
                commands.queue(|world: &mut World| new.install(world));
            }
            Err(error) => notices.warn(format!("{error}\nThe last good level stays")),
        }
    } else if watch.reading.is_none() && time.elapsed() >= watch.next_poll {
        watch.next_poll = time.elapsed() + POLL;
        let now = stamps(&venue);
        // A file that is still being written differs from one poll to the next.
        if now == watch.polled && now != watch.read {
            let stage = venue.stage.clone();
            watch.read.clone_from(&now);
            watch.reading = Some(AsyncComputeTaskPool::get().spawn(async { Venue::load(stage) }));
        }
        watch.polled = now;
    }
}
