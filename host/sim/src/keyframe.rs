//! Copies of the world: in a quick form for this program, and a lasting one for files.

use crate::command::Setup;
use crate::site::{MAX_ROOM_SIDE, Site};
use crate::world::{Stored, World};
use emberkeep_api::Run;
use emberkeep_spatial::{Terrain, Traffic, TrafficMemory};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The whole world between two ticks, with the schemas needed to read it under other code.
#[derive(Clone)]
pub struct Keyframe {
    /// How many ticks had run.
    pub tick: u32,
    bytes: Arc<Vec<u8>>,
}

/// Everything that can affect a later tick.
#[derive(Serialize, Deserialize)]
struct Parts<W, T, M> {
    world: W,
    terrain: T,
    traffic: M,
}

type Decoded<'a> = Parts<Stored<'a>, Terrain, TrafficMemory>;

const OUR_OWN: &str = "a keyframe of our own making";
/// How deep a stored world's values can nest. Only schemas nest at all.
const MAX_DEPTH: usize = 128;

/// A stored world that no run could have left.
#[derive(Debug, thiserror::Error)]
#[error("its world is not sound: {0}")]
pub struct Unsound(String);

impl Keyframe {
    /// Takes the [`bytes`](Self::bytes) of another.
    pub fn new(tick: u32, bytes: impl Into<Arc<Vec<u8>>>) -> Self {
        Self { tick, bytes: bytes.into() }
    }

    /// The world, encoded by position. Only this very program can read it.
    pub fn bytes(&self) -> &Arc<Vec<u8>> {
        &self.bytes
    }

    pub(crate) fn bytes_of(world: &World, site: &Site, buffer: Vec<u8>) -> Vec<u8> {
        encode(world, site.level.terrain(), site.traffic.memory(), buffer)
    }

    fn parts(&self) -> Decoded<'_> {
        postcard::from_bytes(self.bytes()).expect(OUR_OWN)
    }

    pub(crate) fn open(&self) -> (World, Site) {
        let Parts { world, terrain, traffic } = self.parts();
        (world.open().expect(OUR_OWN), Site::new(terrain, Traffic::restore(traffic)))
    }

    /// The same as MessagePack with named fields, which later versions can read.
    pub fn to_stored(&self) -> Vec<u8> {
        // Growing a buffer of megabytes costs more than filling it.
        let mut stored = Vec::with_capacity(2 * self.bytes.len());
        rmp_serde::encode::write_named(&mut stored, &self.parts())
            .expect("plain data always encodes");
        stored
    }

    /// Reads what [`to_stored`](Self::to_stored) wrote, trusting none of it.
    pub fn from_stored(bytes: &[u8]) -> Result<Self, Unsound> {
        let mut reader = rmp_serde::Deserializer::from_read_ref(bytes).with_human_readable();
        reader.set_max_depth(MAX_DEPTH);
        let Parts { world, terrain, traffic } =
            Decoded::deserialize(&mut reader).map_err(|it| Unsound(it.to_string()))?;
        let world = check_terrain(&terrain).and_then(|()| world.accept(terrain.obstacles.len()));
        let world = world.map_err(|flaw| Unsound(flaw.into()))?;
        Ok(Self::new(world.tick, encode(&world, &terrain, &traffic, Vec::new())))
    }

    /// How the run stood.
    pub fn progress(&self) -> Run {
        self.parts().world.open().expect(OUR_OWN).global()
    }

    /// How the run began.
    pub fn setup(&self) -> Setup {
        self.parts().world.setup
    }
}

fn encode(
    world: &World,
    terrain: &Terrain,
    traffic: &TrafficMemory,
    mut buffer: Vec<u8>,
) -> Vec<u8> {
    buffer.clear();
    let parts = Parts { world: Stored::of(world), terrain, traffic };
    postcard::to_extend(&parts, buffer).expect("plain data always encodes")
}

fn check_terrain(terrain: &Terrain) -> Result<(), &'static str> {
    let Terrain { width, height, tiles, obstacles } = terrain;
    let is_near = |corner: &glam::Vec2| corner.abs().cmple(glam::Vec2::splat(1e6)).all();
    let sound = [width, height].iter().all(|side| (1..=4 * MAX_ROOM_SIDE).contains(side))
        && tiles.len() as u64 == u64::from(*width) * u64::from(*height)
        && tiles.iter().all(|tile| (1e-6..=1e6).contains(&tile.impedance))
        && obstacles.iter().all(|it| it.outline.len() >= 3 && it.outline.iter().all(is_near));
    sound.then_some(()).ok_or("the room is misshapen")
}
