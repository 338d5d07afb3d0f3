//! The base game, played through its real libraries.
