//! Chooses how much of each animation to show, and the time in it.

use bevy::prelude::*;
use freerun::Name;

/// Stands in for the unnamed modes on the ground, and for those off it.
const WALK: Name = Name::new("walk");
const AIR: Name = Name::new("air");
/// No mode, but a walk with the capsule low.
const CROUCH: Name = Name::new("crouch");

/// What the character is doing on one frame.
pub(super) struct Doing {
    pub mode: Name,
    pub grounded: bool,
    pub crouched: bool,
    /// Over whatever carries it.
    pub speed: f32,
    /// The root-motion clip that it follows, and the seconds into it.
    pub clip: Option<(Name, f32)>,
}

/// One use of an animation.
pub(super) struct Track {
    pub mode: Name,
    pub speed: f32,
    pub duration: f32,
    pub weight: f32,
    pub time: f32,
    /// Whether its time is that of a clip. It then holds its last pose while it fades.
    pub follows_clip: bool,
}

/// The tracks of each mode are in order of speed.
#[derive(Default)]
pub(super) struct Mixer {
    pub tracks: Vec<Track>,
    /// The share of a stride that has passed, which all gaits have in common.
    stride: f32,
}

impl Track {
    pub fn new(mode: Name, speed: f32, duration: f32) -> Self {
        let duration = duration.max(f32::EPSILON);
        Self { mode, speed, duration, weight: 0.0, time: 0.0, follows_clip: false }
    }
}

impl Mixer {
    /// Advances by `dt`. A change of animation takes `fade` seconds.
    pub fn advance(&mut self, doing: &Doing, dt: f32, fade: f32) {
        let clip = doing.clip.filter(|&(name, _)| self.has(name));
        let shown = clip.map_or_else(|| self.mode_for(doing), |(name, _)| name);
        let shares = self.nearest(shown, doing.speed);
        let is_first = self.tracks.iter().all(|track| track.weight == 0.0);
        let change = if is_first || dt >= fade { 1.0 } else { dt / fade };
        self.stride = (self.stride + self.pace(doing.speed) * dt).fract();
        for (index, track) in self.tracks.iter_mut().enumerate() {
            let wanted: f32 =
                shares.iter().flatten().filter(|share| share.0 == index).map(|share| share.1).sum();
            if track.mode == shown {
                track.follows_clip = clip.is_some();
            }
            track.time = match clip {
                Some((name, time)) if name == track.mode => time.min(track.duration),
                _ if track.follows_clip => track.time,
                _ if track.speed > 0.0 => self.stride * track.duration,
                _ if track.weight == 0.0 => 0.0,
                _ => (track.time + dt) % track.duration,
            };
            track.weight += (wanted - track.weight).clamp(-change, change);
        }
    }

    pub fn has(&self, mode: Name) -> bool {
        self.tracks.iter().any(|track| track.mode == mode)
    }

    fn mode_for(&self, doing: &Doing) -> Name {
        let on_foot = if doing.crouched && self.has(CROUCH) { CROUCH } else { WALK };
        match doing.mode {
            mode if mode != WALK && self.has(mode) => mode,
            _ if !doing.grounded && self.has(AIR) => AIR,
            _ => on_foot,
        }
    }

    /// The mode's tracks on either side of a speed, each with its share.
    fn nearest(&self, mode: Name, speed: f32) -> Option<[(usize, f32); 2]> {
        let own = || self.tracks.iter().enumerate().filter(|(_, track)| track.mode == mode);
        let below = own().rfind(|(_, track)| track.speed <= speed);
        let above = own().find(|(_, track)| track.speed > speed);
        let ((slower, low), (faster, high)) = (below.or(above)?, above.or(below)?);
        let share =
            if slower == faster { 0.0 } else { f32::inverse_lerp(low.speed, high.speed, speed) };
        Some([(slower, 1.0 - share), (faster, share)])
    }

    /// Strides a second, at which the gaits that show cover the ground at `speed`.
    fn pace(&self, speed: f32) -> f32 {
        let sum = |of: fn(&Track) -> f32| -> f32 {
            self.tracks.iter().map(|track| track.weight * of(track)).sum()
        };
        // A blend with rest has shorter steps, and so keeps the gait's own pace.
        let stride = sum(|track| track.speed * track.duration);
        if stride > 0.0 { speed * sum(|_| 1.0) / stride } else { 0.0 }
    }
}
