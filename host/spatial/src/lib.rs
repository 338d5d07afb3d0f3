//! Collision, navigation and crowds over plain geometry. Knows no entity or mod.
//!
//! One tile is one unit, and y points down. Every result is a pure function of its arguments: the
//! same bits for any thread count, instruction set and build profile.

mod aabb;
mod bvh;
mod dice;
mod float;
mod nav;
mod orca;
mod prefetch;
mod shape;
mod sieve;
mod tally;
mod terrain;
mod traffic;
mod walls;

pub use aabb::Aabb;
pub use bvh::{Bvh, Checks, Pair, Probe, Proxy, Simd};
pub use nav::{
    Clearance, Crowding, DOOR_COST, FlowField, NavGrid, NavMesh, PathOutcome, PathRequest,
    PathResult, Search,
};
pub use orca::{Crowd, OrcaAgent, OrcaParams, Outline, Outlines, Slack};
pub use prefetch::{AHEAD, prefetch};
pub use shape::{Collider, Contact, Impact, Shape, contact, is_convex, sweep};
pub use sieve::{Mesh, Sieve, Trace};
pub use terrain::{Barrier, Mobility, Obstacle, ObstacleId, Terrain, Tile, WallId, Zone};
pub use traffic::{
    Agent, AgentId, Clock, Goal, Level, Progress, Steering, Traffic, TrafficMemory, Work,
};
pub use walls::{Slide, WallHit, Walls};
