//! Avoidance and traffic, through real levels and walls.

mod avoidance;
mod lockstep;
mod searches;
mod world;
