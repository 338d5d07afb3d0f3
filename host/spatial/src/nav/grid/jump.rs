//! Jump point search, for grids where every step costs the same.
//!
//! Of the many equal paths, it follows only the one that takes its diagonals first. That one goes
//! straight on except where a wall has just ended, so the cells in between need not be queued.

use super::{NavGrid, diagonal_between};

/// A jump ends here at the latest, so that a search does not scan far the wrong way.
const LONGEST_JUMP: u8 = 32;

impl NavGrid {
    /// The moves worth trying from a cell that was reached by `step`.
    #[inline]
    pub(super) fn onward_moves(&self, index: usize, step: usize) -> u8 {
        let moves = self.cells[index].moves;
        if step >= 4 {
            return moves & (1 << step | 1 << (step % 4) | 1 << ((step + 1) % 4));
        }
        let before = self.cells[self.neighbour(index, step ^ 2)].moves;
        moves & (1 << step | forced_turns(before, moves, step))
    }

    /// The next cell worth queueing in a direction that is open, and how many steps away it is.
    #[inline]
    pub(super) fn jump(&self, mut index: usize, step: usize, goal: usize) -> Option<(usize, u8)> {
        let mut before = self.cells[index].moves;
        for steps in 1..=LONGEST_JUMP {
            index = self.neighbour(index, step);
            let moves = self.cells[index].moves;
            let is_end = step >= 4 || index == goal || steps == LONGEST_JUMP;
            if is_end || forced_turns(before, moves, step) != 0 {
                return Some((index, steps));
            }
            if moves >> step & 1 == 0 {
                break;
            }
            before = moves;
        }
        None
    }
}

/// The turns after a straight `step` that no diagonal from the cell before could have made.
#[inline]
fn forced_turns(before: u8, moves: u8, step: usize) -> u8 {
    let toward = |side: usize| {
        let diagonal = diagonal_between(step, side);
        (moves >> side & !before >> diagonal & 1) * (1 << side | 1 << diagonal)
    };
    toward(step ^ 1) | toward(step ^ 3)
}
