//! Formulas and scripts, with no game around them.

mod formulas;
