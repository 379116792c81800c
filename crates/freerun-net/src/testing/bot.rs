//! A player for tests and for filling a server.

use freerun::{Button, DVec3, Game, Geometry, Input, Random, Ray, RayHit, Region, Rules, State};

/// The fastest that the view turns, in degrees per second.
const TURN_SPEED: f32 = 540.0;
/// How far the view trembles on each tick, in degrees, as under a hand on a mouse.
const TREMOR: f32 = 0.3;
/// How many directions are tried when looking for something to use.
const GLANCES: usize = 16;
/// How far away it notices ladders, volumes and lines, in metres.
const SIGHT: f64 = 15.0;
/// Below its top speed, the view turns this many degrees a second for each degree that is left.
const TURN_EAGERNESS: f32 = 10.0;
/// A hopping bot holds jump for [`HOP_HELD`] seconds in every this many, so that it is pressed
/// anew.
const HOP_PERIOD: f32 = 0.9;
const HOP_HELD: f32 = 0.8;

/// A seeded player that tries every built-in move on any level, and turns its view on every tick.
///
/// It leaves a game's own input at its default: add that with [`Input::with_game`].
#[derive(Clone, Debug)]
pub struct Bot {
    random: Random,
    /// If set, it presses at random about this often a second, in place of any routine.
    mashing: Option<f32>,
    routine: Routine,
    /// Seconds into the routine, and its length.
    time: f32,
    length: f32,
    look: [f32; 2],
    aim: [f32; 2],
}

#[derive(Clone, Copy, Debug)]
enum Routine {
    Stroll {
        stick: [f32; 2],
        crouch: bool,
    },
    Slide,
    Blink,
    WallRun,
    Mantle,
    Swing,
    Glide,
    /// Runs at water, a ladder or a line, and jumps if that is above it.
    Seek {
        height: f32,
    },
    Vault,
}

impl Bot {
    /// A bot that always plays the same way for the same seed and states.
    pub fn new(seed: u64) -> Self {
        Self {
            random: Random::new(seed),
            mashing: None,
            routine: Routine::Glide,
            time: 0.0,
            length: 0.0,
            look: [0.0; 2],
            aim: [0.0; 2],
        }
    }

    /// A bot with no plan, which changes the stick, the look and each button about `rate` times a
    /// second. It is for `freerun soak`, and is not a stable API.
    #[doc(hidden)]
    pub fn masher(seed: u64, rate: f32) -> Self {
        Self { mashing: Some(rate), ..Self::new(seed) }
    }

    /// The input for the next tick.
    pub fn input<G: Game>(
        &mut self,
        state: &State<G>,
        rules: &Rules<G>,
        geometry: &dyn Geometry,
    ) -> Input<G> {
        if let Some(rate) = self.mashing {
            return self.mash(*state.last_input(), rate * rules.dt());
        }
        let senses = Senses { state, rules, geometry };
        self.time += rules.dt();
        if self.time >= self.length {
            self.choose(&senses);
        }
        self.turn(rules.dt());
        let input = Input::default().with_move(0.0, 1.0).with_look(self.look[0], self.look[1]);
        self.press(input, &senses)
    }

    fn mash<G: Game>(&mut self, last: Input<G>, chance: f32) -> Input<G> {
        let (random, mut input) = (&mut self.random, last.with_game(G::Input::default()));
        if random.chance(2.0 * chance) {
            input = input.with_move(random.between(-1.0, 1.0), random.between(-0.7, 2.0));
        }
        if random.chance(chance) {
            input = input.with_look(random.between(-180.0, 180.0), random.between(-90.0, 90.0));
        }
        for &button in Button::ALL {
            let held = input.held(button);
            let eagerness = if held || button == Button::Jump { 2.0 } else { 0.7 };
            input = input.with_button(button, held != random.chance(eagerness * chance));
        }
        input
    }

    fn choose<G: Game>(&mut self, senses: &Senses<G>) {
        self.aim =
            [self.look[0] + self.random.between(-120.0, 120.0), self.random.between(-25.0, 15.0)];
        // Out of 12. The last share strolls, as does a search that finds nothing.
        let found = match self.random.bits() % 12 {
            0 => Some(Routine::Slide),
            1 => Some(Routine::Blink),
            2 => Some(Routine::Glide),
            3 | 4 => self.find_wall(senses),
            5 | 6 => self.find_ledge(senses),
            7 => self.find_anchor(senses),
            8 | 9 => self.find_fixture(senses),
            10 => self.find_hurdle(senses),
            _ => None,
        };
        let stick = [self.random.between(-1.0, 1.0), self.random.between(-0.5, 1.0)];
        self.routine = found.unwrap_or(Routine::Stroll { stick, crouch: self.random.chance(0.3) });
        (self.time, self.length) =
            (0.0, self.random.between(1.0, 2.0) + if found.is_some() { 1.5 } else { 0.0 });
    }

    /// Aims at the nearest hit among some glances, and returns it.
    fn glance(
        &mut self,
        pitches: [f32; 2],
        look: impl Fn([f32; 2]) -> Option<RayHit>,
    ) -> Option<RayHit> {
        let mut glance =
            || [self.random.between(-180.0, 180.0), self.random.between(pitches[0], pitches[1])];
        let hits = (0..GLANCES).map(|_| glance()).filter_map(|aim| Some((aim, look(aim)?)));
        let (aim, hit) = hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
        self.aim = aim;
        Some(hit)
    }

    fn find_wall<G: Game>(&mut self, senses: &Senses<G>) -> Option<Routine> {
        let wall = self.glance([0.0; 2], |aim| senses.cast(2.5, aim, 10.0))?;
        let side = if self.random.chance(0.5) { 1.0 } else { -1.0 };
        self.aim[0] =
            senses.state.angles_toward(-wall.normal).0 + side * self.random.between(50.0, 65.0);
        Some(Routine::WallRun)
    }

    fn find_ledge<G: Game>(&mut self, senses: &Senses<G>) -> Option<Routine> {
        let open_above = |aim, hit: &RayHit| senses.cast(3.2, aim, hit.distance + 1.0).is_none();
        self.glance([0.0; 2], |aim| {
            senses.cast(1.3, aim, 18.0).filter(|hit| open_above(aim, hit))
        })?;
        Some(Routine::Mantle)
    }

    fn find_anchor<G: Game>(&mut self, senses: &Senses<G>) -> Option<Routine> {
        let far_enough = |hit: &RayHit| hit.distance > 4.0 && !hit.surface.no_grapple;
        let anchor = |aim| senses.cast(1.6, aim, 45.0).filter(far_enough);
        self.glance([10.0, 60.0], anchor).or_else(|| self.glance([-15.0, 0.0], anchor))?;
        Some(Routine::Swing)
    }

    fn find_hurdle<G: Game>(&mut self, senses: &Senses<G>) -> Option<Routine> {
        let is_low = |aim, hit: &RayHit| senses.cast(1.4, aim, hit.distance + 2.0).is_none();
        self.glance([0.0; 2], |aim| senses.cast(0.6, aim, 18.0).filter(|hit| is_low(aim, hit)))?;
        Some(Routine::Vault)
    }

    /// Aims at a ladder that it can see, or else at a volume or a line that is near.
    fn find_fixture<G: Game>(&mut self, senses: &Senses<G>) -> Option<Routine> {
        let ladder = |aim| senses.cast(1.0, aim, SIGHT as f32).filter(|hit| hit.surface.ladder);
        if self.random.chance(0.5) && self.glance([0.0; 2], ladder).is_some() {
            return Some(Routine::Seek { height: 0.0 });
        }
        let (state, mut target, mut count) = (senses.state, None, 0.0);
        let (feet, sight) = (state.position(), DVec3::splat(SIGHT));
        let region = Region::new(feet - sight, feet + sight, senses.rules.moment(state.tick()));
        region.volumes(senses.geometry, |_, pose, _, shape| {
            // Picks one of the volumes at random, without collecting them.
            count += 1.0;
            let [low, high] = shape.bounds();
            let nearest = pose.to_local(feet).as_vec3().max(low).min(high);
            let start = shape.points().map_or(nearest, |points| points[0].lerp(points[1], 0.1));
            target =
                self.random.chance(1.0 / count).then(|| pose.to_world(start.as_dvec3())).or(target);
        });
        let way = feet.to(target?);
        self.aim = [state.angles_toward(way).0, 0.0];
        Some(Routine::Seek { height: way.dot(state.up()) })
    }

    fn turn(&mut self, dt: f32) {
        for (look, aim) in self.look.iter_mut().zip(self.aim) {
            let wanted = (aim - *look + 180.0).rem_euclid(360.0) - 180.0;
            let tremor = self.random.between(0.1, 1.0)
                * if self.random.chance(0.5) { TREMOR } else { -TREMOR };
            *look =
                (*look + (wanted * TURN_EAGERNESS).clamp(-TURN_SPEED, TURN_SPEED) * dt + tremor)
                    % 360.0;
        }
    }

    fn press<G: Game>(&self, input: Input<G>, senses: &Senses<G>) -> Input<G> {
        let during = |start: f32, end: f32| (start..end).contains(&self.time);

        let hopping = self.time % HOP_PERIOD < HOP_HELD;
        let sprinting = input.holding(Button::Sprint);
        match self.routine {
            Routine::Stroll { stick: [right, forward], crouch } => input
                .with_move(right, forward)
                .with_button(Button::Crouch, crouch)
                .with_button(Button::Stim, during(0.2, 0.3)),
            Routine::Slide => sprinting
                .with_button(Button::Crouch, during(0.8, 1.8))
                .with_button(Button::Jump, during(1.2, 1.6)),
            Routine::Blink => input
                .with_button(Button::Blink, during(0.6, 0.7))
                .with_button(Button::Jump, during(1.4, 1.7)),
            Routine::WallRun | Routine::Mantle if senses.state.mode() == "ledge" => input
                .with_move(1.0, 0.0)
                .with_button(Button::Jump, self.time % HOP_PERIOD > HOP_HELD),
            Routine::WallRun | Routine::Mantle => {
                let near =
                    !senses.state.is_grounded() || senses.cast(1.0, self.look, 2.5).is_some();
                sprinting.with_button(Button::Jump, near && hopping)
            }
            Routine::Vault => sprinting,
            Routine::Seek { height } => {
                let hanging = ["ladder", "zipline", "rail"].contains(&senses.state.mode().as_str());
                sprinting.with_button(Button::Jump, height > 0.2 && hopping && !hanging)
            }
            Routine::Swing => input
                .with_move(0.0, if self.time < 0.5 { 0.0 } else { 1.0 })
                .with_button(Button::Grapple, during(0.5, 2.4))
                .with_button(Button::Reel, during(0.9, 2.0))
                .with_button(Button::Glide, self.time > 2.5),
            Routine::Glide => sprinting
                .with_button(Button::Jump, during(0.5, 0.9))
                .with_button(Button::Glide, self.time > 0.8),
        }
    }
}

struct Senses<'a, G: Game> {
    state: &'a State<G>,
    rules: &'a Rules<G>,
    geometry: &'a dyn Geometry,
}

impl<G: Game> Senses<'_, G> {
    /// Looks along a yaw and a pitch, from this far above the feet.
    fn cast(&self, height: f32, [yaw, pitch]: [f32; 2], length: f32) -> Option<RayHit> {
        let origin = self.state.position().offset(self.state.up() * height);
        let direction = self.state.look(&Input::default().with_look(yaw, pitch));
        Ray::new(origin, direction, length, self.rules.moment(self.state.tick()))
            .cast(self.geometry)
    }
}
