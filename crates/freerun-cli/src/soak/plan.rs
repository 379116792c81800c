//! What a life's seed decides before it begins: the rules, the props, the start and the player.

use fastrand::Rng;
use freerun::{Capsule, DVec3, Rules, State, Vec3};
use freerun_files::Level;

use super::oracle::Oracle;
use super::props::Props;
use super::{Soak, between, tunings};

const TICK_RATES: [u32; 7] = [20, 30, 60, 60, 60, 144, 240];
/// The shares of lives that have an odd body, that roam among props, and that are each kind of trial.
const ODD_BODIES: f32 = 0.25;
const AMONG_PROPS: f32 = 0.4;
const TRIALS: f32 = 0.08;
/// How far above the level a trial is held, in metres.
const TRIAL_HEIGHT: f64 = 100.0;
/// The most seconds into the level's time that a life begins, so that platforms are anywhere in their travel.
const LATEST_START: f32 = 600.0;

pub struct Plan {
    pub rules: Rules,
    pub start: State,
    pub props: Props,
    /// The props, loaded.
    pub added: Level,
    pub task: Task,
    /// What is left to decide as the life goes on.
    pub random: Rng,
}

pub enum Task {
    Roam,
    /// Walking down stairs that can be walked up, until the feet are at this height.
    Stairs {
        bottom: f64,
    },
    /// Jumping on a deck or a belt, beside a twin on the same floor at rest.
    Deck {
        velocity: Vec3,
        at_rest: Box<Level>,
    },
}

impl Plan {
    pub fn new(soak: &Soak, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut tuning = soak.tunings[random.u32(..soak.tunings.len() as u32) as usize].clone();
        if soak.extras.odd_bodies && random.f32() < ODD_BODIES {
            tunings::change_body(&mut tuning, &mut random);
        }
        if soak.extras.odd_bodies && random.f32() < ODD_BODIES {
            tunings::add_profile(&mut tuning, &mut random);
        }
        let rate = TICK_RATES[random.u32(..TICK_RATES.len() as u32) as usize];
        let rules =
            Rules::new(tuning, rate).expect("the tunings were checked, and so are odd bodies");
        let tick = random.u64(..u64::from(rules.ticks(LATEST_START)));
        let start = State::new([0.0; 3], &rules);
        let (up, scene) = (start.up(), soak.oracle.at(rules.moment(tick)));
        let feet = soak.floors.pick(&mut random, scene, &rules.tuning().body, up);
        // With no room anywhere that was tried, it drops in from above.
        let feet = feet
            .unwrap_or(DVec3 { y: soak.level.bounds().1.y + 1.0, ..soak.level.spawn().position });
        let props = Props::around(feet, tick as f64 / f64::from(rate));
        let start = State::new(feet, &rules).with_tick(tick).with_facing(Vec3::from_yaw(between(
            &mut random,
            0.0,
            360.0,
        )));
        let draw = random.f32();
        let mut plan = Self { rules, start, added: props.load(), props, task: Task::Roam, random };
        if soak.extras.props && up == Vec3::Y && plan.start.gravity() != Vec3::ZERO {
            let sky = DVec3::new(feet.x, soak.level.bounds().1.y + TRIAL_HEIGHT, feet.z);
            match draw {
                _ if draw < TRIALS => plan.stairs(sky),
                _ if draw < 2.0 * TRIALS => plan.deck(sky),
                _ if draw < 2.0 * TRIALS + AMONG_PROPS => plan.furnish(soak),
                _ => {}
            }
        }
        plan
    }

    fn time(&self) -> f64 {
        self.start.tick() as f64 / f64::from(self.rules.tick_rate())
    }

    fn begin(&mut self, props: Props, feet: DVec3, facing: Vec3) {
        self.start = State::new(feet, &self.rules).with_tick(self.start.tick()).with_facing(facing);
        (self.added, self.props) = (props.load(), props);
    }

    /// Adds props round the start, if they leave room for the character.
    fn furnish(&mut self, soak: &Soak) {
        let mut props = self.props.clone();
        let raised = props.scatter(&mut self.random, &self.rules);
        let (added, capsule) = (props.load(), self.start.capsule(&self.rules));
        let feet = capsule.feet.offset(Vec3::Y * (raised + 1e-3));
        let oracle = Oracle::of_props(&added);
        let scene = soak.oracle.at(self.rules.moment(self.start.tick())).with(&oracle);
        if soak.floors.has_room(scene, &Capsule::new(feet, Vec3::Y, capsule.height, capsule.radius))
        {
            self.begin(props, feet, self.start.look(&Default::default()));
        }
    }

    fn stairs(&mut self, sky: DVec3) {
        const COUNT: u32 = 8;
        let (body, mut props) = (&self.rules.tuning().body, Props::around(sky, self.time()));
        let rise = between(&mut self.random, 0.2, 1.0) * body.step_height;
        let tread = between(&mut self.random, 0.8, 2.0) * body.radius;
        if rise < 0.01 {
            return;
        }
        // A tread as deep as the radius leaves room to stand, whatever the slope limit.
        let tread = if body.max_slope < 45.0 { tread.max(1.1 * body.radius) } else { tread };
        let (length, run_up) = (COUNT as f32 * tread, 1.0 + 2.0 * body.radius);
        props.floor("box", 200.0 + 10.0 * (length + run_up), "");
        props.stairs(COUNT, rise, tread, 6.0 * (length + run_up), 0.0);
        let feet = sky.offset(Vec3::new(0.0, COUNT as f32 * rise, -length - run_up));
        let facing = Vec3::from_yaw(between(&mut self.random, 120.0, 240.0));
        self.task = Task::Stairs { bottom: sky.y + 1e-3 };
        self.begin(props, feet, facing);
    }

    fn deck(&mut self, sky: DVec3) {
        const WIDTH: f32 = 600.0;
        let [mut moving, mut still] = [(); 2].map(|()| Props::around(sky, self.time()));
        let is_belt = self.random.f32() < 0.3;
        let limits = [20.0, if is_belt { 0.0 } else { 12.0 }, 20.0];
        let velocity = limits.map(|most| between(&mut self.random, -most, most));
        let (kind, key) = if is_belt { ("box", "conveyor") } else { ("platform", "velocity") };
        moving.floor(kind, WIDTH, &format!("{key} = {velocity:?}"));
        still.floor("box", WIDTH, "");
        self.task = Task::Deck { velocity: velocity.into(), at_rest: Box::new(still.load()) };
        self.begin(moving, sky, self.start.look(&Default::default()));
    }
}
