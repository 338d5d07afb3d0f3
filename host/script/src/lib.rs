//! Formulas and scripts: parser, bytecode and interpreter.
