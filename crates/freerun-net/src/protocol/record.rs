//! What others see of a character, as whole numbers that are sent as differences.
//!
//! A rider's position and frame are relative to its platform. Only a few numbers change in every tick, so
//! records share the rest. That keeps a server's history of a thousand players within the processor's cache.

use super::bits::{from_bytes, to_bytes};
use freerun::packing;
use freerun::{
    Appearance, BodyKey, DVec3, Game, Geometry, Hook, Layers, Pose, Quat, Rules, State, Vec3,
};
use std::ops::Range;
use std::sync::{Arc, LazyLock};

/// How many units make one of each quantity. A position is right to 4 mm, and an angle to 0.05°.
pub(super) const PER_METRE: f64 = 128.0;
pub(super) const PER_METRE_PER_SECOND: f64 = 8.0;
const PER_DEGREE: f64 = 4096.0 / 360.0;
const PER_NORMAL: f64 = 64.0;
const PER_QUATERNION: f64 = 4096.0;

/// Fields that tend to change together, and the order of the code for their differences.
pub(super) struct Group(pub Range<usize>, pub u32);

/// These three change all the time, and their codes depend on the baseline's age.
pub(super) const VELOCITY: Group = Group(0..3, 0);
pub(super) const POSITION: Group = Group(3..6, 0);
pub(super) const LOOK: Group = Group(6..8, 0);
/// The mode's number, then whether it is grounded and boosted.
const MODE: Group = Group(8..11, 0);
const HEIGHT: Group = Group(11..12, 7);
const BANK: Group = Group(12..13, 5);
const WALL: Group = Group(13..16, 4);
const HOOK: Group = Group(16..19, 8);
/// 0 with no hook, 1 with one in flight, and otherwise 2 more than the rope's length.
const ROPE: Group = Group(19..20, 5);
const FRAME: Group = Group(20..24, 4);
/// 0 with no base, 1 on one that stays put, such as a conveyor, or [`PLATFORM`]; then the halves of its key.
const BASE: Group = Group(24..27, 0);
const BASE_VELOCITY: Group = Group(27..30, 3);
/// The count of teleports, then the layers.
const RARE: Group = Group(30..32, 0);

/// The cues that the core packs come after all of those, each a group of its own.
const CUES: usize = 32;
const CUE_ORDER: u32 = 2;
const FIELDS: usize = CUES + packing::LEN;
/// How many fields, from the first, change all the time.
pub(super) const MOTION: usize = LOOK.0.end;

pub(crate) type Motion = [i32; MOTION];

/// The first field of [`BASE`] for a base that moves.
const PLATFORM: i32 = 2;
/// Each new life adds this to the wrapping count of teleports. It is odd, so the count takes 256
/// lives to repeat, and large, so a few real teleports cannot undo it.
const TELEPORTS_PER_LIFE: u8 = 97;

const OWN_GROUPS: [Group; 10] =
    [MODE, HEIGHT, ROPE, BANK, HOOK, WALL, FRAME, BASE, BASE_VELOCITY, RARE];

/// The groups that seldom change, by their places in [`Rest::fields`].
pub(super) static RARE_GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let cues = packing::WIDTHS.iter().scan(CUES, |end, width| {
        *end += width;
        Some(Group(*end - width..*end, CUE_ORDER))
    });
    let within_rest = |Group(range, order)| Group(range.start - MOTION..range.end - MOTION, order);
    OWN_GROUPS.into_iter().chain(cues).map(within_rest).collect()
});

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub tick: u64,
    pub motion: Motion,
    pub rest: Arc<Rest>,
}

/// The fields that seldom change, and the bytes of the game's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rest {
    pub fields: [i32; FIELDS - MOTION],
    pub game: Box<[u8]>,
}

/// The baseline for a player of whom the client has no record yet.
pub(crate) static BLANK: LazyLock<Record> = LazyLock::new(|| Record {
    tick: 0,
    motion: [0; MOTION],
    rest: Arc::new(Rest { fields: [0; FIELDS - MOTION], game: Box::default() }),
});

/// All the fields, while they are filled in.
struct Fields([i32; FIELDS]);

impl Fields {
    #[inline]
    fn set<const N: usize>(&mut self, group: Group, values: [i32; N]) {
        self.0[group.0].copy_from_slice(&values);
    }

    #[inline]
    fn round<const N: usize>(&mut self, group: Group, values: [impl Into<f64>; N], scale: f64) {
        let nearest = |value: f64| (value + 0.5f64.copysign(value)) as i32;
        self.set(group, values.map(|value| nearest(value.into() * scale)));
    }

    fn into_record(self, tick: u64, game: Vec<u8>, previous: Option<&Record>) -> Record {
        let fields = &self.0[MOTION..];
        let same = previous.filter(|it| it.rest.fields == fields && it.rest.game.iter().eq(&game));
        let rest = same.map_or_else(
            || Arc::new(Rest { fields: std::array::from_fn(|at| fields[at]), game: game.into() }),
            |same| Arc::clone(&same.rest),
        );
        Record { tick, motion: std::array::from_fn(|at| self.0[at]), rest }
    }
}

impl Record {
    /// `lives` count as teleports, so that nothing is interpolated from one life into the next.
    pub fn capture<G: Game>(
        state: &State<G>,
        tick: u64,
        (lives, previous): (u32, Option<&Self>),
        rules: &Rules<G>,
        geometry: &dyn Geometry,
    ) -> Self {
        let seen = state.appearance(rules);
        let now = rules.moment(state.tick());
        let platform = seen.base.and_then(|body| {
            geometry
                .pose(body, now)
                .filter(|&pose| geometry.pose(body, now.previous()) != Some(pose))
        });
        let (position, frame, carried) = match platform {
            Some(pose) => (
                pose.to_local(seen.position),
                pose.rotation.inverse() * seen.frame,
                seen.base_velocity,
            ),
            None => (seen.position, seen.frame, Vec3::ZERO),
        };
        let base = |BodyKey(key)| {
            [if platform.is_some() { PLATFORM } else { 1 }, key as i32, (key >> 32) as i32]
        };
        let mode =
            rules.move_names().iter().position(|&name| name == seen.mode).unwrap_or_default();
        let rope = |hook: Hook| {
            hook.rope_length.map_or(1, |length| 2 + (f64::from(length) * PER_METRE) as i32)
        };

        let mut fields = Fields([0; FIELDS]);
        fields.round(VELOCITY, (seen.velocity - carried).to_array(), PER_METRE_PER_SECOND);
        fields.round(POSITION, position.to_array(), PER_METRE);
        fields.round(LOOK, [seen.yaw, seen.pitch], PER_DEGREE);
        fields.set(MODE, [mode as i32, seen.grounded.into(), seen.boosted.into()]);
        fields.round(HEIGHT, [seen.height], PER_METRE);
        fields.round(BANK, [seen.bank], PER_DEGREE);
        fields.round(WALL, seen.wall_normal.unwrap_or_default().to_array(), PER_NORMAL);
        fields.round(HOOK, seen.hook.unwrap_or_default().position.to_array(), PER_METRE);
        fields.set(ROPE, [seen.hook.map_or(0, rope)]);
        fields.round(FRAME, frame.to_array(), PER_QUATERNION);
        fields.set(BASE, seen.base.map_or([0; 3], base));
        fields.round(BASE_VELOCITY, seen.base_velocity.to_array(), PER_METRE_PER_SECOND);
        fields.set(
            RARE,
            [
                seen.teleports.wrapping_add((lives as u8).wrapping_mul(TELEPORTS_PER_LIFE)).into(),
                state.capsule(rules).layers.0 as i32,
            ],
        );
        fields.0[CUES..].copy_from_slice(&packing::pack(&seen));
        fields.into_record(tick, to_bytes(&seen.game), previous)
    }

    /// The appearance, with a rider wherever `pose_of` puts its platform. None if that is unknown.
    pub fn appearance<G: Game>(
        &self,
        rules: &Rules<G>,
        pose_of: impl FnOnce(BodyKey) -> Option<Pose>,
    ) -> Option<Appearance<G>> {
        let ([mode, grounded, boosted], [rope]) = (self.get(MODE), self.get(ROPE));
        let (mut seen, platform) = (Appearance::<G>::default(), self.platform());
        seen.base = self.base();
        let pose = platform.map_or(Some(Pose::IDENTITY), pose_of)?;
        seen.position = pose.to_world(self.vector(POSITION, PER_METRE));
        seen.base_velocity = self.vector(BASE_VELOCITY, PER_METRE_PER_SECOND).as_vec3();
        seen.velocity = self.own_velocity() + platform.map_or(Vec3::ZERO, |_| seen.base_velocity);
        seen.frame =
            pose.rotation * Quat::from(self.scaled::<4>(FRAME, PER_QUATERNION)).normalize();
        [seen.yaw, seen.pitch] = self.scaled(LOOK, PER_DEGREE);
        seen.mode = *rules.move_names().get(mode as usize)?;
        (seen.grounded, seen.boosted) = (grounded != 0, boosted != 0);
        [seen.height] = self.scaled(HEIGHT, PER_METRE);
        [seen.bank] = self.scaled(BANK, PER_DEGREE);
        seen.wall_normal = self.vector(WALL, PER_NORMAL).as_vec3().try_normalize();
        let rope_length = (rope > 1).then(|| (f64::from(rope - 2) / PER_METRE) as f32);
        seen.hook = (rope > 0).then(|| Hook::new(self.vector(HOOK, PER_METRE), rope_length));
        seen.teleports = self.get::<2>(RARE)[0] as u8;
        seen.game = from_bytes(&self.rest.game).unwrap_or_default();
        packing::unpack(&self.rest.fields[CUES - MOTION..], &mut seen);
        Some(seen)
    }

    /// Where the feet are, at less cost than the whole appearance.
    pub fn position(&self, pose_of: impl FnOnce(BodyKey) -> Option<Pose>) -> Option<DVec3> {
        let position = self.vector(POSITION, PER_METRE);
        self.platform().map_or(Some(position), |body| Some(pose_of(body)?.to_world(position)))
    }

    pub fn height(&self) -> f32 {
        self.scaled::<1>(HEIGHT, PER_METRE)[0]
    }

    fn base(&self) -> Option<BodyKey> {
        let [riding, low, high] = self.get(BASE);
        (riding != 0).then_some(BodyKey(u64::from(low as u32) | (high as u64) << 32))
    }

    fn platform(&self) -> Option<BodyKey> {
        self.base().filter(|_| self.get(BASE) == [PLATFORM])
    }

    /// The velocity that it would have if its platform were held still.
    pub fn own_velocity(&self) -> Vec3 {
        self.vector(VELOCITY, PER_METRE_PER_SECOND).as_vec3()
    }

    pub fn layers(&self) -> Layers {
        Layers(self.get::<2>(RARE)[1] as u32)
    }

    #[inline]
    fn get<const N: usize>(&self, group: Group) -> [i32; N] {
        std::array::from_fn(|index| match group.0.start + index {
            at @ ..MOTION => self.motion[at],
            at => self.rest.fields[at - MOTION],
        })
    }

    fn scaled<const N: usize>(&self, group: Group, scale: f64) -> [f32; N] {
        self.get(group).map(|field| (f64::from(field) / scale) as f32)
    }

    fn vector(&self, group: Group, scale: f64) -> DVec3 {
        self.get::<3>(group).map(|field| f64::from(field) / scale).into()
    }
}
