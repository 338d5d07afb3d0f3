//! A warm tick allocates nothing in the host. A mod's library has an allocator of its own.

#![allow(unsafe_code)]

use emberkeep_api::Player;
use emberkeep_tests::Plan;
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

#[test]
fn a_warm_tick_allocates_nothing() {
    let plan = Plan::new("horde").set("rules.horde.enemies=200").set("rules.horde.shots=400");
    let mut game = plan.player(Player::Bot).start();
    game.run(3000);
    let allocates = |_: &u32| {
        let before = ALLOCATIONS.get();
        game.sim.tick([]).unwrap();
        ALLOCATIONS.get() > before
    };
    // A buffer still grows when some count reaches a new high.
    let growing = (0..1000).filter(allocates).count();
    assert!(growing <= 10, "{growing} ticks of 1000 allocated");
}
