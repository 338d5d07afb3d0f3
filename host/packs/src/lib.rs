//! Archives, installed mods, profiles and trust.
