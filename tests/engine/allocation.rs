//! A warm tick allocates nothing in the host. A mod's library has an allocator of its own.

#![allow(unsafe_code)]

use emberkeep_api::Player;
use emberkeep_tests::{Game, Plan};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it only counts, and leaves the rest to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn ticks_that_allocate(game: &mut Game, ticks: u32) -> usize {
    let allocates = |_: &u32| {
        let before = ALLOCATIONS.get();
        game.sim.tick([]).unwrap();
        ALLOCATIONS.get() > before
    };
    (0..ticks).filter(allocates).count()
}

#[test]
fn a_warm_tick_allocates_nothing() {
    let plan = Plan::new("horde").set("rules.horde.enemies=200").set("rules.horde.shots=400");
    let mut game = plan.player(Player::Bot).start();
    game.run(3000);
    // A buffer still grows when some count reaches a new high.
    let growing = ticks_that_allocate(&mut game, 1000);
    assert!(growing <= 10, "{growing} ticks of 1000 allocated");
}
