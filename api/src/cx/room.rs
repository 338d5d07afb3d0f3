//! The room: its tiles, doors and markers.

use super::{Cx, IntoId, all, one, packed, text};
use crate::glue::call;
use crate::{Ground, Marker, Name, Positioned, Room, Tile, Vec2};

/// # The room
impl Cx {
    /// The room being played.
    pub fn room(&self) -> Room {
        self.global()
    }

    /// Moves on to a `[room]` when the tick ends. Heroes and all else that is `persistent` come
    /// along to its start, and everything else is despawned.
    #[track_caller]
    pub fn enter_room(&mut self, room: impl IntoId) {
        if let Some(id) = room.into_id(self) {
            call!(self.host, enter_room(id.0, 0, 0));
        }
    }

    /// Moves on to an open room of this many tiles, up to 4,096 a side, when the tick ends. Fill
    /// it with [`set_tile`](Self::set_tile) on [`RoomEntered`](crate::RoomEntered).
    pub fn enter_open_room(&mut self, width: u32, height: u32) {
        call!(self.host, enter_room(0, width, height));
    }

    /// The cell at a place. Off the map it is a wall.
    pub fn tile(&self, place: impl Positioned) -> Tile {
        let Vec2 { x, y } = place.position();
        one(|sink| call!(self.host, tile(x, y, sink))).unwrap_or(Tile::new(Ground::Wall, 1.0))
    }

    /// Changes the cell at a place when the tick ends. Walls and routes follow.
    pub fn set_tile(&mut self, place: impl Positioned, tile: Tile) {
        let Vec2 { x, y } = place.position();
        packed(&tile, |tile| call!(self.host, set_tile(x, y, tile)));
    }

    /// The map's objects of a class, such as `"spawn"` or `"door"`.
    pub fn markers(&self, class: impl Into<Name>) -> Vec<Marker> {
        all(|sink| call!(self.host, markers(class.into().0, sink)))
    }

    /// A marker's custom property, as a `bool`, a number or a `String`.
    pub fn property<T: std::str::FromStr>(&self, marker: &Marker, name: &str) -> Option<T> {
        let (index, name) = (marker.index, name.into());
        text(|sink| call!(self.host, marker_property(index, name, sink)))?.parse().ok()
    }

    /// Opens or closes a door, or breaks or mends a wall object, when the tick ends.
    pub fn set_solid(&mut self, marker: &Marker, solid: bool) {
        call!(self.host, set_solid(marker.index, solid));
    }
}
