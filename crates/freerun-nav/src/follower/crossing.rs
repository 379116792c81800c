//! The follower off its feet: rehearsing a crossing, waiting for it, playing it, and recovering from a push.

use freerun::{Button, Game, Input, Vec3};

use super::{Activity, Follower, View, WALKING};
use crate::Aim;
use crate::manoeuvre::{Attempt, Ending, Memory, Progress, Stage, Trial};
use crate::map::{Crossing, Way};
use crate::route::is_straight;
use crate::steering::{across, go_to, is_afoot};

/// The seconds between rehearsals of a manoeuvre that fails.
const RETRY_INTERVAL: f32 = 0.4;
/// After this many seconds of failing, another way is looked for.
const RETRY_PATIENCE: f32 = 1.0;
/// The longest wait for a cooldown before another way is looked for, in seconds.
const COOLDOWN_PATIENCE: f32 = 10.0;

impl<G: Game> Follower<G> {
    /// The crossing that is `ahead` legs after the present one, and the place that it leads to.
    pub(super) fn crossing<'a>(
        &self,
        view: &View<'a, G>,
        ahead: usize,
    ) -> Option<(&'a Crossing, u32)> {
        let leg = self.plan.as_ref().and_then(|plan| plan.route.legs.get(plan.leg + ahead))?;
        let Way::Crossing(crossing) = leg.way else { return None };
        Some((&view.graph.map.crossings[crossing as usize], leg.place))
    }

    /// Whether a crossing would land as it should, if it began now.
    pub(super) fn rehearse(
        &mut self,
        view: &View<'_, G>,
        (crossing, to): (&Crossing, u32),
    ) -> bool {
        let View { graph, state, rules, geometry } = *view;
        let play = (&*graph.manoeuvres[crossing.manoeuvre as usize], &crossing.aim);
        let trial = Trial::play(
            play,
            state.clone(),
            rules,
            &graph.map,
            &mut Stage::Fixed(geometry),
            &mut self.scratch,
        );
        matches!(trial.ending, Ending::At(place) if graph.map.lands_as(crossing, to, trial.end, place))
    }

    pub(super) fn is_ready(view: &View<'_, G>, crossing: &Crossing) -> bool {
        view.graph.manoeuvres[crossing.manoeuvre as usize].is_ready(
            &crossing.aim,
            view.state,
            view.rules,
        )
    }

    /// Stands at the start of a crossing until it would work.
    pub(super) fn wait(&mut self, view: &View<'_, G>, since: u64) -> Option<Input<G>> {
        let (crossing, to) = self.crossing(view, 0)?;
        let (interval, waited) =
            (u64::from(view.rules.ticks(RETRY_INTERVAL)), view.seconds_since(since));
        let is_due = view.state.tick().abs_diff(since) % interval == 1 % interval;
        if across(view.state, crossing.aim.start).length() > view.graph.spacing() {
            self.abandon_plan();
        } else if !Self::is_ready(view, crossing) {
            if waited > COOLDOWN_PATIENCE {
                self.fail_leg(view);
            }
        // A lift may have to be set off, which no rehearsal can do.
        } else if crossing.aim.deck.is_some() || (is_due && self.rehearse(view, (crossing, to))) {
            self.activity = Activity::Crossing(Memory::starting(view.state));
        } else if is_due && waited > RETRY_PATIENCE {
            self.fail_leg(view);
        }
        Some(go_to(view.state, view.tuning(), view.rules.dt(), crossing.aim.start, 0.0))
    }

    /// Plays the crossing that is under way, if one is.
    pub(super) fn cross(&mut self, view: &View<'_, G>) -> Option<Input<G>> {
        let (crossing, to) = self.crossing(view, 0)?;
        let Activity::Crossing(memory) = &mut self.activity else { return None };
        let mut attempt =
            Attempt::observe(&crossing.aim, view.state, view.rules, view.geometry, memory);
        match attempt.memory.progress {
            Progress::Going => {
                return Some(
                    view.graph.manoeuvres[crossing.manoeuvre as usize].input(&mut attempt),
                );
            }
            Progress::Failed => self.fail_leg(view),
            Progress::Landed => self.land(view, crossing, to),
        }
        None
    }

    /// Goes on with the route if it is in a straight line from here, and otherwise plans anew.
    fn land(&mut self, view: &View<'_, G>, crossing: &Crossing, to: u32) {
        let (map, feet) = (&view.graph.map, view.state.position());
        self.next_leg(view);
        let next = self.plan.as_ref().map(|plan| plan.route.legs[plan.leg]);
        let goes_on = view.locate(feet).zip(next).is_some_and(|(place, next)| {
            let is_close = place == to || feet.to(crossing.end).length() < map.lattice.spacing;
            (is_close && map.place(place).region == map.place(to).region)
                || is_straight(map, (place, feet), (next.place, next.end))
        });
        if !goes_on {
            self.abandon_plan();
        }
    }

    /// Steers for where it was going while it is off its feet, as after a push.
    pub(super) fn recover(&mut self, view: &View<'_, G>) -> Option<Input<G>> {
        if is_afoot(view.state) {
            if matches!(self.activity, Activity::Recovering(_)) {
                self.activity = WALKING;
                if self.crossing(view, 0).is_some() {
                    self.abandon_plan();
                }
            }
            return None;
        }
        let mut memory = match self.activity {
            Activity::Recovering(memory) => memory,
            _ => Memory::starting(view.state),
        };
        let feet = view.state.position();
        let target = self.plan.as_ref().map(|plan| plan.route.legs[plan.leg].end);
        let aim = Aim { target, ..Aim::new(feet, feet, Vec3::ZERO) };
        let mut attempt =
            Attempt::observe(&aim, view.state, view.rules, view.geometry, &mut memory);
        let input = match attempt.memory.progress {
            Progress::Going => attempt.fly(),
            // It is stuck, perhaps on a ledge or a ladder. A jump lets go of any of those.
            _ => attempt.press(view.state.last_input().neutral(), Button::Jump),
        };
        self.activity = Activity::Recovering(memory);
        Some(input)
    }
}
