//! The `emberkeep` command, run as its users run it.
