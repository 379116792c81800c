//! Platform motion as a function of time, which a client can therefore predict.

use super::bvh::Bounds;
use crate::limits::{self, MAX_COORDINATE, MAX_SPEED};
use crate::math::scalar::max;
use crate::{DVec3, Error, Pose, Quat, Vec3};
use std::f64::consts::TAU;
use std::fmt;
use std::sync::Arc;

/// How a [`Body`](crate::Body) moves away from the pose it was given. Directions are the world's.
#[derive(Clone, Debug)]
pub struct Motion {
    pub(super) parts: Vec<Part>,
    /// Seconds by which it is ahead.
    pub(super) phase: f64,
    /// How long it runs each time that it is triggered, if it waits for that.
    pub(super) run: Option<f64>,
}

// Stored by number, so new ones go just before the last.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) enum Part {
    Oscillate {
        amplitude: DVec3,
        period: f64,
    },
    Spin {
        axis: Vec3,
        degrees_per_second: f64,
    },
    Linear {
        velocity: DVec3,
    },
    Path {
        stops: Vec<(f64, DVec3)>,
    },
    #[serde(skip)]
    Function(Function),
}

#[derive(Clone)]
pub(super) struct Function(Arc<dyn Fn(f64) -> Pose + Send + Sync>);

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

impl Motion {
    fn new(part: Part) -> Self {
        Self { parts: vec![part], phase: 0.0, run: None }
    }

    /// To and fro: an offset of `amplitude * sin(2π t / period)`.
    pub fn oscillate(amplitude: impl Into<DVec3>, period: f64) -> Self {
        Self::new(Part::Oscillate { amplitude: amplitude.into(), period })
    }

    /// A steady right-handed turn about an axis through the body's origin.
    pub fn spin(axis: impl Into<Vec3>, degrees_per_second: f64) -> Self {
        Self::new(Part::Spin { axis: axis.into(), degrees_per_second })
    }

    /// A steady velocity, for ever.
    pub fn linear(velocity: impl Into<DVec3>) -> Self {
        Self::new(Part::Linear { velocity: velocity.into() })
    }

    /// Straight lines between offsets at rising times, starting again after the last.
    ///
    /// Start at time 0, and end where you began. Repeat an offset to wait there.
    pub fn path(stops: impl IntoIterator<Item = (f64, impl Into<DVec3>)>) -> Self {
        Self::new(Part::Path {
            stops: stops.into_iter().map(|(time, offset)| (time, offset.into())).collect(),
        })
    }

    /// Any offset and turn, from the time in seconds. For the same bits everywhere, it must use
    /// only `+ - * /`, `sqrt` and the `libm` crate.
    pub fn function(pose: impl Fn(f64) -> Pose + Send + Sync + 'static) -> Self {
        Self::new(Part::Function(Function(Arc::new(pose))))
    }

    /// Both motions at once, with this one's phase.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self
    }

    /// The same motion, ahead by some seconds.
    #[must_use]
    pub fn with_phase(self, seconds: f64) -> Self {
        Self { phase: seconds, ..self }
    }

    /// The same motion for a door or a lift: it rests at time 0 until [`World::trigger`](crate::World::trigger)
    /// starts it, and then runs for `seconds`.
    ///
    /// If it ends where it began, it can be triggered again. If not, it stays where it ends.
    #[must_use]
    pub fn when_triggered(self, seconds: f64) -> Self {
        Self { run: Some(seconds), ..self }
    }

    pub(super) fn run(&self) -> Option<f64> {
        self.run
    }

    /// Where it has taken a body from `home`, at a time.
    pub fn pose(&self, home: &Pose, seconds: f64) -> Pose {
        let moves = self.parts.iter().map(|part| part.pose(seconds + self.phase));
        let moved = moves.fold(*home, |pose, by| {
            Pose::new(pose.position + by.position, by.rotation * pose.rotation)
        });
        if moved.is_finite() { moved } else { *home }
    }

    /// A box that holds a body wherever this takes it, given its box and its origin at home.
    pub(super) fn territory(&self, home: Bounds, origin: DVec3) -> Option<Bounds> {
        let spins = self.parts.iter().any(|part| matches!(part, Part::Spin { .. }));
        let farthest = (home.centre() - origin).map(f64::abs) + home.half();
        let turned =
            if spins { Bounds::around(origin, DVec3::splat(farthest.length())) } else { home };
        self.parts.iter().try_fold(turned, |bounds, part| {
            let stray = match part {
                Part::Oscillate { amplitude, .. } => amplitude.map(f64::abs),
                Part::Spin { .. } => DVec3::ZERO,
                Part::Path { stops } => {
                    stops.iter().fold(DVec3::ZERO, |most, stop| most.max(stop.1.map(f64::abs)))
                }
                Part::Linear { velocity } => {
                    // Far beyond the edge of the world, unless it stops sooner.
                    let forever = 4.0 * MAX_COORDINATE / max(velocity.length(), 1e-9);
                    let at = |time: f64| {
                        let offset = *velocity * (time + self.phase);
                        Bounds::around(bounds.centre() + offset, bounds.half())
                    };
                    return Some(at(0.0).union(&at(self.run.unwrap_or(forever))));
                }
                Part::Function(_) => return None,
            };
            Some(Bounds::around(bounds.centre(), bounds.half() + stray))
        })
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        Error::unless(self.phase.is_finite(), "phase", "must be finite")?;
        let runs = self.run.is_none_or(|seconds| seconds > 0.0 && seconds.is_finite());
        Error::unless(runs, "triggered motion", "must run for a positive and finite time")?;
        self.parts.iter().try_for_each(Part::validate)
    }
}

impl Part {
    fn pose(&self, seconds: f64) -> Pose {
        match self {
            Self::Oscillate { amplitude, period } => {
                (*amplitude * libm::sin(TAU * seconds / period)).into()
            }
            Self::Spin { axis, degrees_per_second } => {
                let degrees = libm::remainder(degrees_per_second * seconds, 360.0);
                Pose::new(DVec3::ZERO, Quat::from_axis_degrees(*axis, degrees as f32))
            }
            Self::Linear { velocity } => (*velocity * seconds).into(),
            Self::Path { stops } => along(stops, seconds).unwrap_or_default().into(),
            Self::Function(function) => function.0(seconds),
        }
    }

    fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Oscillate { amplitude, period } => {
                limits::check_position("amplitude", *amplitude).and(Error::unless(
                    *period > 0.0 && period.is_finite(),
                    "period",
                    "must be positive and finite",
                ))
            }
            Self::Spin { axis, degrees_per_second } => Error::unless(
                axis.try_normalize().is_some() && degrees_per_second.is_finite(),
                "spin",
                "needs an axis with a length, and a finite rate",
            ),
            Self::Linear { velocity } => Error::unless(
                velocity.length() <= MAX_SPEED.into(),
                "velocity",
                format_args!("must be finite and at most {MAX_SPEED} m/s"),
            ),
            Self::Path { stops } => {
                let rising =
                    stops.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[1].0.is_finite());
                let sound = stops.len() >= 2 && stops[0].0 >= 0.0 && rising;
                Error::unless(sound, "path", "needs two or more stops, at rising times from 0 on")?;
                stops.iter().try_for_each(|stop| limits::check_position("path", stop.1))
            }
            Self::Function(_) => Ok(()),
        }
    }
}

fn along(stops: &[(f64, DVec3)], seconds: f64) -> Option<DVec3> {
    let lap = stops.last()?.0;
    let time = seconds - libm::floor(seconds / lap) * lap;
    let next = stops.partition_point(|stop| stop.0 <= time).min(stops.len() - 1);
    let (from, to) = (stops[next.saturating_sub(1)], stops[next]);
    Some(if next == 0 { to.1 } else { from.1.lerp(to.1, (time - from.0) / (to.0 - from.0)) })
}
