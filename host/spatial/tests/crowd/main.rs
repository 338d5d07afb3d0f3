//! Avoidance and traffic, through real levels and walls.

mod avoidance;
mod goals;
mod lockstep;
mod scenarios;
mod searches;
mod world;
