//! A steady tick allocates nothing.

use crate::golden::{self, Dice};
use freerun::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: both methods pass their arguments straight to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn once_the_buffers_have_grown_no_move_allocates() {
    let (rules, mut world) = (Rules::<()>::new(Tuning::default(), 60).unwrap(), World::new());
    golden::yard().unwrap().into_iter().for_each(|(key, body)| world.insert(key, body).unwrap());
    let (mut scratch, mut view) = (Scratch::default(), View::default());
    let mut play = || {
        let (before, mut state, mut dice) =
            (ALLOCATIONS.get(), State::new([0.0, 3.0, 0.0], &rules), Dice(4));
        for _ in 0..20_000 {
            let input = dice.play(*state.last_input());
            step(&mut state, &input, &[], &rules, &world, &mut scratch);
            view.update(&state.appearance(&rules), rules.tuning(), rules.dt());
            std::hint::black_box(state.clone().hash());
        }
        ALLOCATIONS.get() - before
    };
    assert!(play() > 0, "the counter counts");
    assert_eq!(play(), 0);
}

#[test]
fn effects_crowds_and_volumes_allocate_only_to_grow_their_lists() {
    let (mut steps, mut allocated) = (0, Vec::with_capacity(20_000));
    let mut tuning: Tuning = Preset::Parkour.tuning();
    tuning.body.others = tuning::Others::Block;
    let mut before = 0;
    golden::play(tuning, 60, |_, _| {
        steps += 1;
        allocated.extend((ALLOCATIONS.get() != before).then_some(steps));
        before = ALLOCATIONS.get();
    })
    .unwrap();
    // Four characters have a dozen lists each, and a list doubles when it grows.
    let late = allocated.iter().filter(|&&step| step > steps / 2).count();
    assert!(allocated.len() < 60 && late < 12, "of {steps} steps: {allocated:?}");
}
