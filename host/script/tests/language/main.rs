//! Formulas and scripts, with no game around them.

mod formulas;
mod fuzz;
mod mistakes;
mod programs;
mod rig;
