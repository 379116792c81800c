//! Things that a life adds to its level: stairs, decks, belts, presses, volumes and lines.
//!
//! They are written as a scenario's tables, so the scenario that shows a fault has the same bits.

use fastrand::Rng;
use freerun::{DVec3, Quat, Rules, Vec3};
use freerun_files::{Level, Scenario};

use super::between;

/// The fastest that any prop moves or carries, in metres per second.
pub const PROP_SPEED: f32 = 40.0;

/// Scenario tables, placed round one point.
#[derive(Clone)]
pub struct Props {
    pub tables: String,
    origin: DVec3,
    yaw: f32,
    /// When the life begins, in seconds. Every platform is at its home then.
    time: f64,
}

fn list(vector: Vec3) -> String {
    format!("{:?}", vector.to_array())
}

impl Props {
    pub fn around(origin: DVec3, time: f64) -> Self {
        Self { tables: String::new(), origin, yaw: 0.0, time }
    }

    pub fn load(&self) -> Level {
        let text = format!("duration = 1\n{}", self.tables);
        let scenario = <Scenario>::from_bytes("props.toml", text.as_bytes());
        scenario.and_then(|scenario| scenario.stage().load()).expect("generated props are valid")
    }

    /// Adds a few props of any kind. Returns how far the start must rise to be on top of them.
    pub fn scatter(&mut self, random: &mut Rng, rules: &Rules) -> f32 {
        let body = &rules.tuning().body;
        self.yaw = between(random, 0.0, 360.0);
        let raised = match random.u32(..4) {
            0 => self.deck(random),
            1 => self.belt(random),
            _ => 0.0,
        };
        for _ in 0..random.u32(1..4) {
            self.yaw = between(random, 0.0, 360.0);
            match random.u32(..6) {
                3 => self.volume(random),
                4 => self.line(random, body.height),
                5 => self.obstacle(random, body.radius),
                0 => self.press(random, raised + body.height),
                1 => self.piston(random, body.radius),
                _ => {
                    let rise = between(random, 0.2, 1.3) * body.step_height.max(0.1);
                    let tread = between(random, 0.3, 2.0) * body.radius;
                    self.stairs(random.u32(2..9), rise, tread, 3.0, 2.0 * body.radius);
                }
            }
        }
        raised
    }

    /// Stairs that rise toward -Z, from `gap` ahead. The top one is `width` deep too.
    pub fn stairs(&mut self, count: u32, rise: f32, tread: f32, width: f32, gap: f32) {
        let back = gap + count as f32 * tread + width;
        for n in 0..count {
            let (front, top) = (gap + n as f32 * tread, (n + 1) as f32 * rise);
            let centre = Vec3::new(0.0, top - 0.5 * rise, -0.5 * (front + back));
            self.add("box", centre, Vec3::new(width, rise, back - front), "");
        }
    }

    /// A square floor whose top is at the origin, with these keys.
    pub fn floor(&mut self, kind: &str, width: f32, keys: &str) {
        self.add(kind, Vec3::Y * -0.5, Vec3::new(width, 1.0, width), keys);
    }

    fn deck(&mut self, random: &mut Rng) -> f32 {
        let (size, top) = slab(random);
        let travel = Vec3::from([1.0, 0.5, 1.0].map(|most| between(random, -most, most)));
        let seconds = between(random, 1.0, 4.0);
        let travel = list(travel * (seconds * between(random, 0.5, 10.0)));
        let motion = match random.u32(..4) {
            0 => format!("amplitude = {travel}\nperiod = {:?}", 6.0 * seconds),
            1 => format!("spin = [0, {:?}, 0]", between(random, -90.0, 90.0)),
            2 => format!("velocity = {}", list(horizontal(random, 12.0))),
            _ => there_and_back(&travel, seconds, 0.5),
        };
        self.add("platform", Vec3::Y * (top - 0.5 * size.y), size, &motion);
        top
    }

    fn belt(&mut self, random: &mut Rng) -> f32 {
        let (size, top) = slab(random);
        let keys = format!("conveyor = {}", list(horizontal(random, 9.0)));
        self.add("box", Vec3::Y * (top - 0.5 * size.y), size, &keys);
        top
    }

    /// A block that comes down from over the character's head, and often all the way.
    fn press(&mut self, random: &mut Rng, head: f32) {
        let size = Vec3::from([9.0, 5.0, 9.0].map(|most| between(random, 0.2, most)));
        let clear = head + between(random, 0.1, 2.0);
        let travel = list(Vec3::Y * (-clear * between(random, 0.4, 1.3)));
        let motion = there_and_back(&travel, between(random, 0.4, 2.0), random.f32());
        let aside = horizontal(random, 1.5);
        self.add("platform", aside + Vec3::Y * (clear + 0.5 * size.y), size, &motion);
    }

    /// A block that sweeps sideways over the start.
    fn piston(&mut self, random: &mut Rng, radius: f32) {
        let size = Vec3::from([6.0, 4.0, 3.0].map(|most| between(random, 0.2, most)));
        let away = radius + between(random, 0.2, 3.0) + 0.5 * size.z;
        let travel = Quat::from_look(self.yaw, 0.0) * Vec3::Z * (away * between(random, 1.0, 2.5));
        let motion = there_and_back(&list(travel), between(random, 0.4, 3.0), random.f32());
        self.add("platform", Vec3::new(0.0, 0.5 * size.y, -away), size, &motion);
    }

    /// Water, a ladder, a wind, a gravity or a launcher, round the start or near it.
    fn volume(&mut self, random: &mut Rng) {
        let size = Vec3::from([12.0, 8.0, 12.0].map(|most| between(random, 0.05, most)));
        let up_to = |random: &mut Rng, most: f32| {
            horizontal(random, most) + Vec3::Y * between(random, -most, most)
        };
        let keys = match random.u32(..7) {
            0 | 1 => "water = true".into(),
            2 => format!("water = true\ncurrent = {}", list(horizontal(random, 5.0))),
            3 => "ladder = true".into(),
            4 => format!("force = {}", list(up_to(random, 20.0))),
            5 => format!("gravity = {}", list(up_to(random, 20.0))),
            _ => format!("launch = {}", list(up_to(random, 15.0))),
        };
        self.add("volume", horizontal(random, 5.0), size, &keys);
    }

    /// A zipline or a rail with bends, that passes over the start.
    fn line(&mut self, random: &mut Rng, height: f32) {
        let (kind, over) = if random.bool() { ("zipline", height + 0.8) } else { ("rail", 0.5) };
        let points = [-8.0, 0.0, 5.0, 11.0].map(|along| {
            let bend = if along == 0.0 { 0.0 } else { 2.0 };
            let local =
                Vec3::new(between(random, -bend, bend), over + between(random, -bend, bend), along);
            self.origin.offset(Quat::from_look(self.yaw, 0.0) * local).to_array()
        });
        self.tables += &format!("\n[[line]]\nkind = \"{kind}\"\npoints = {points:?}\n");
    }

    /// Something to vault, mantle, hang from or climb, and at times a ladder.
    fn obstacle(&mut self, random: &mut Rng, radius: f32) {
        let size = Vec3::from([8.0, 5.0, 2.0].map(|most| between(random, 0.1, most)));
        let centre =
            Vec3::new(0.0, 0.5 * size.y, -radius - between(random, 0.1, 4.0) - 0.5 * size.z);
        self.add("box", centre, size, if random.bool() { "ladder = true" } else { "" });
    }

    fn add(&mut self, kind: &str, centre: Vec3, size: Vec3, keys: &str) {
        let position = self.origin.offset(Quat::from_look(self.yaw, 0.0) * centre).to_array();
        let (size, yaw) = (list(size), self.yaw);
        self.tables += &format!(
            "\n[[{kind}]]\nposition = {position:?}\nsize = {size}\nrotation = [0, {yaw:?}, 0]\n{keys}\n"
        );
        if kind == "platform" {
            self.tables += &format!("phase = {:?}\n", -self.time);
        }
    }
}

/// The size of a slab to stand on, and the height of its top.
fn slab(random: &mut Rng) -> (Vec3, f32) {
    let size = Vec3::from([12.0, 2.0, 12.0].map(|most| between(random, 0.1 * most, most)));
    (size, between(random, 0.05, 1.5))
}

fn horizontal(random: &mut Rng, longest: f32) -> Vec3 {
    Vec3::from_yaw(between(random, 0.0, 360.0)) * between(random, 0.0, longest)
}

fn there_and_back(offset: &str, seconds: f32, wait: f32) -> String {
    let (offset, back) = (offset.trim_start_matches('['), seconds + wait + 0.1);
    let home = back + seconds;
    format!(
        "path = [[0, 0, 0, 0], [{seconds:?}, {offset}, [{back:?}, {offset}, [{home:?}, 0, 0, 0], [{:?}, 0, 0, 0]]",
        home + 1.0
    )
}
