//! A mod's own types may share a name with one that the derives warn of.

use emberkeep_api::prelude::*;

#[derive(State, Default)]
struct Cell {
    walls: u8,
}

#[derive(State, Default)]
struct Maze {
    cells: List<Option<Cell>, 4>,
}

fn main() {
    assert!(Maze::default().cells.is_empty());
}
