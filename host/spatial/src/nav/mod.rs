//! Finding a way across a [`Terrain`](crate::Terrain): on a mesh, on the tile grid, or down a flow
//! field. docs/navigation.md gives the guarantees.

mod clearing;
mod convex;
mod grid;
mod ground;
mod mesh;
mod request;

pub use grid::{FlowField, NavGrid};
pub use ground::{Clearance, DOOR_COST};
pub use mesh::NavMesh;
pub use request::{Crowding, PathOutcome, PathRequest, PathResult, Search};
