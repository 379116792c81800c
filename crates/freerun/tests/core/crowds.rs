//! Characters that block or push one another.

use crate::golden::Dice;
use crate::rig::*;
use freerun::tuning::Others;
use freerun::*;

struct Party {
    rules: Rules,
    world: World,
    crowd: Crowd,
    members: Vec<(State, Input, Scratch)>,
}

impl Party {
    /// Each member has a place and a yaw to walk along, if it walks.
    fn new(others: Others, members: impl IntoIterator<Item = ([f64; 3], Option<f32>)>) -> Self {
        let rules = Rules::new(tuned(Preset::Platformer, |tuning| tuning.body.others = others), 60)
            .unwrap();
        let mut world = World::new();
        world.insert("floor", floor()).unwrap();
        let members = members.into_iter().zip(0..).map(|((position, yaw), key)| {
            let input = yaw.map_or(Input::default(), |yaw| {
                Input::default().with_move(0.0, 1.0).with_look(yaw, 0.0)
            });
            (State::new(position, &rules).with_key(BodyKey(key)), input, Scratch::default())
        });
        Self { members: members.collect(), rules, world, crowd: Crowd::default() }
    }

    fn step(&mut self, threads: usize) {
        let Self { rules, world, crowd, members } = self;
        crowd.fill(members.iter().map(|member| member.0.capsule(rules)));
        let (rules, geometry, share) =
            (&*rules, &crowd.within(&*world), members.len().div_ceil(threads));
        let step_all = |part: &mut [(State, Input, Scratch)]| {
            part.iter_mut().for_each(|(state, input, scratch)| {
                _ = step(state, input, &[], rules, geometry, scratch)
            });
        };
        if threads == 1 {
            return step_all(members);
        }
        std::thread::scope(|scope| {
            members.chunks_mut(share).for_each(|part| _ = scope.spawn(move || step_all(part)))
        });
    }

    fn least_distance(&self) -> f64 {
        let feet: Vec<_> = self.members.iter().map(|member| member.0.position()).collect();
        (0..feet.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| feet[a].distance(feet[b]))
            .fold(f64::MAX, f64::min)
    }

    /// Forty characters in a ring, who all walk to its middle.
    fn converging(others: Others) -> Self {
        let mut dice = Dice(3);
        Self::new(
            others,
            (0..40).map(|member| {
                let yaw = 9.0 * member as f32;
                ((Vec3::from_yaw(yaw) * -dice.between(6.0, 9.0)).as_dvec3().to_array(), Some(yaw))
            }),
        )
    }
}

#[test]
fn two_who_meet_head_on_block_without_overlap_unless_they_ignore_each_other() {
    for (others, blocked) in [(Others::Block, true), (Others::Ignore, false)] {
        let mut party =
            Party::new(others, [([0.0, 0.0, 3.03], Some(0.0)), ([0.0, 0.0, -3.0], Some(180.0))]);
        let mut least = f64::MAX;
        for _ in 0..120 {
            party.step(1);
            least = least.min(party.least_distance());
        }
        assert_eq!((least > 0.699, party.least_distance() < 0.71), (blocked, blocked));
    }
}

#[test]
fn a_pressing_crowd_stays_apart_and_on_the_ground() {
    let mut party = Party::converging(Others::Block);
    for _ in 0..240 {
        party.step(1);
        assert!(party.least_distance() > 0.65, "{}", party.least_distance());
        assert!(party.members.iter().all(|member| member.0.position().y.abs() < 1e-3));
    }
}

#[test]
fn characters_in_one_place_ease_apart_and_a_walker_shoves_a_bystander() {
    for others in [Others::Push, Others::Block] {
        let mut party = Party::new(others, [([0.0; 3], None); 5]);
        (0..180).for_each(|_| party.step(1));
        assert_near(party.least_distance(), 0.72, 0.03);
    }
    let mut party = Party::new(Others::Push, [([0.1, 0.0, 2.0], Some(0.0)), ([0.0; 3], None)]);
    (0..60).for_each(|_| party.step(1));
    assert!(party.members[1].0.position().length() > 0.2 && party.members[0].0.position().z < -2.0);
}

#[test]
fn one_can_stand_on_anothers_head() {
    let mut party = Party::new(Others::Block, [([0.0, 3.0, 0.0], None), ([0.0; 3], None)]);
    (0..120).for_each(|_| party.step(1));
    assert_near(party.members[0].0.position().y, 1.8, 2e-3);
    assert!(party.members[0].0.is_grounded() && party.members[1].0.position().length() < 1e-3);
}

#[test]
fn neither_order_nor_threads_change_a_bit() {
    for others in [Others::Block, Others::Push] {
        let hashes = |threads, reversed| {
            let mut party = Party::converging(others);
            if reversed {
                party.members.reverse();
            }
            (0..120).for_each(|_| party.step(threads));
            party.members.sort_by_key(|member| member.0.key());
            party.members.iter().map(|member| member.0.hash()).collect::<Vec<_>>()
        };
        let expected = hashes(1, false);
        assert!(
            [(1, true), (2, false), (5, true)]
                .into_iter()
                .all(|(threads, reversed)| hashes(threads, reversed) == expected)
        );
    }
}
