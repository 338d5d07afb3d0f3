//! Turns the `tiled` crate's map into terrain, markers and a backdrop.

mod backdrop;
mod blocks;
mod convex;
mod ground;
mod placement;
mod rules;
mod shapes;
mod tiles;

use crate::classes::Classes;
use crate::limits::{self, Budget, check_pixel_size};
use crate::map::{Map, Marker, Properties, class};
use crate::normalise::{Normalised, Tables};
use backdrop::{Canvas, Look};
use emberkeep_files::{Problem, excerpt};
use emberkeep_spatial::{Aabb, Barrier};
use glam::{Affine2, Vec2};
use ground::Ground;
use placement::Placement;
use rules::{Rules, flag, properties};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use tiled::{DrawOrder, Layer, LayerType, Object, ObjectLayer, RenderOrder, TileLayer};
use tiles::{TileKind, Tiles};

type PlacedTile<'a> = (Rc<TileKind<'a>>, Placement);

struct Builder<'a> {
    map: &'a tiled::Map,
    tables: &'a Tables,
    classes: &'a Classes,
    /// Pixels in a cell.
    cell: Vec2,
    /// Where the terrain's top-left corner is in the file's pixels.
    origin: Vec2,
    tiles: Tiles<'a>,
    canvas: Canvas<'a>,
    ground: Ground,
    markers: Vec<Marker>,
    last_id: u32,
    inherited_bytes: Budget,
}

/// The map, but for its path and sources.
pub fn build(normalised: Normalised) -> Result<Map, Problem> {
    let Normalised { map, origin, tables, classes, warnings } = &normalised;
    let tile_size = [map.tile_width, map.tile_height];
    let pixel_size = [map.width * map.tile_width, map.height * map.tile_height];
    let cell = Vec2::from(tile_size.map(|side| side as f32));
    let mut layers = Vec::new();
    let mut inherited_bytes =
        Budget::new(limits::FILE_BYTES, "bytes of properties taken from tiles and classes");
    let mut rules_of = |layer: &Layer<'_>, outer: Rules| {
        let (mut own, class) = (properties(&layer.properties), &*layer.user_type);
        let rules = classes
            .fill(&mut own, class, &mut inherited_bytes)
            .and_then(|()| outer.within(&own, class));
        rules.map_err(|it| {
            it.at(tables.line_of(layer)).about(format!("layer `{}`", excerpt(&layer.name)))
        })
    };
    flatten(map.layers(), (Look::PLAIN, Rules::OPEN), &mut rules_of, &mut layers)?;
    let mut own = properties(&map.properties);
    classes.fill(&mut own, &map.user_type, &mut inherited_bytes)?;

    let offsets = || layers.iter().map(|(_, look, _)| look.offset);
    let before = -offsets().fold(Vec2::ZERO, Vec2::min).floor();
    let after = offsets().fold(Vec2::ZERO, Vec2::max).ceil();
    let margins = [before.x, before.y, after.x, after.y].map(|margin| margin as u32);
    check_pixel_size([0, 1].map(|i| u64::from(pixel_size[i] + margins[i] + margins[i + 2])))?;
    let far_corner = Vec2::from(pixel_size.map(|side| side as f32)) + after;

    let mut builder = Builder {
        map,
        tables,
        classes,
        cell,
        origin: Vec2::from(origin.map(|start| start as f32)) * cell,
        tiles: Tiles::new(tables, classes),
        canvas: Canvas::new(tables, Aabb { min: -before, max: far_corner }),
        ground: Ground::new(map.width, map.height, cell),
        markers: Vec::new(),
        last_id: tables.highest_object_id(),
        inherited_bytes,
    };
    for (layer, look, rules) in layers {
        // Tile layers were moved to the terrain's corner when they were rewritten.
        let moved = Look { offset: look.offset - builder.origin, ..look };
        match layer.layer_type() {
            LayerType::Tiles(cells) => {
                builder.tile_layer(&cells, look, rules, tables.line_of(&layer))?
            }
            LayerType::Objects(objects) => builder.object_layer(objects, moved, rules)?,
            LayerType::Image(picture) => builder.canvas.image_layer(&picture, moved)?,
            LayerType::Group(_) => {}
        }
    }
    Ok(Map {
        path: PathBuf::new(),
        terrain: builder.ground.finish(),
        tile_size,
        pixel_size,
        margins,
        background: map.background_color.map(backdrop::rgba),
        backdrop: Arc::new(builder.canvas.finish()),
        markers: builder.markers,
        properties: own,
        warnings: warnings.clone(),
        sources: Vec::new(),
    })
}

/// Lists the layers that are not groups from the bottom up, each with what its groups hand down.
fn flatten<'a>(
    layers: impl Iterator<Item = Layer<'a>>,
    outer: (Look, Rules),
    rules_of: &mut impl FnMut(&Layer<'a>, Rules) -> Result<Rules, Problem>,
    flat: &mut Vec<(Layer<'a>, Look, Rules)>,
) -> Result<(), Problem> {
    for layer in layers {
        let (look, rules) = (outer.0.within(&layer), rules_of(&layer, outer.1)?);
        match layer.as_group_layer() {
            Some(group) => flatten(group.layers(), (look, rules), rules_of, flat)?,
            None => flat.push((layer, look, rules)),
        }
    }
    Ok(())
}

impl<'a> Builder<'a> {
    fn tile_layer(
        &mut self,
        layer: &TileLayer<'a>,
        look: Look,
        rules: Rules,
        line: u32,
    ) -> Result<(), Problem> {
        let mut marked = BTreeMap::new();
        let (width, height, order) = (self.map.width, self.map.height, self.map.render_order);
        let leftward = matches!(order, RenderOrder::LeftDown | RenderOrder::LeftUp);
        let upward = matches!(order, RenderOrder::RightUp | RenderOrder::LeftUp);
        for y in (0..height).map(|y| if upward { height - 1 - y } else { y }) {
            for x in (0..width).map(|x| if leftward { width - 1 - x } else { x }) {
                let Some(cell) = layer.get_tile(x as i32, y as i32) else { continue };
                let tile = self.tiles.get(cell.get_tileset(), cell.id())?;
                let corner = Vec2::new(x as f32, y as f32) * self.cell + look.offset;
                let flips = [cell.flip_h, cell.flip_v, cell.flip_d];
                let placement = Placement::in_cell(&tile, corner, self.cell, flips);
                self.canvas.tile(&tile, placement, look)?;
                if tile.is_marker {
                    self.inherited_bytes.spend(tile.bytes + size_of::<Marker>() as u64)?;
                    marked.insert([y, x], tile);
                } else {
                    self.ground.tile(&tile, corner, placement, rules)?;
                }
            }
        }
        let is_alike = |a: &Rc<TileKind>, b: &Rc<TileKind>| {
            (&a.class, &a.properties) == (&b.class, &b.properties)
        };
        for (corner, size, tile) in blocks::join(marked, is_alike) {
            let [corner, size] = [corner, size].map(|it| glam::UVec2::from(it).as_vec2());
            self.tile_marker(&tile, corner + look.offset / self.cell, size, line)?;
        }
        Ok(())
    }

    /// Makes a marker of a block of cells.
    fn tile_marker(
        &mut self,
        tile: &TileKind,
        corner: Vec2,
        size: Vec2,
        line: u32,
    ) -> Result<(), Problem> {
        let (class, first) = (tile.class.trim(), self.ground.obstacle_count());
        let properties = self.with_defaults(tile.properties.clone(), class)?;
        if class.eq_ignore_ascii_case(class::DOOR) {
            let outline = shapes::rectangle(size * self.cell);
            let place = Affine2::from_translation(corner * self.cell);
            let is_open = flag(&properties, "open").map_err(|it| it.at(line))?;
            self.ground.obstacle(&outline, place, Barrier::Door, !is_open)?;
        }
        let id = self.next_id();
        self.markers.push(Marker {
            id,
            class: class.to_lowercase(),
            written_class: class.into(),
            name: String::new(),
            center: corner + size / 2.0,
            size,
            angle: 0.0,
            obstacles: first..self.ground.obstacle_count(),
            quad: None,
            properties,
            line,
        });
        Ok(())
    }

    /// An id for a marker that its file gives none.
    fn next_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    fn with_defaults(&mut self, mut own: Properties, class: &str) -> Result<Properties, Problem> {
        self.classes.fill(&mut own, class, &mut self.inherited_bytes).map(|()| own)
    }

    fn object_layer(
        &mut self,
        layer: ObjectLayer<'a>,
        look: Look,
        rules: Rules,
    ) -> Result<(), Problem> {
        let mut to_draw = Vec::new();
        for object in layer.objects() {
            let position = Vec2::new(object.x, object.y) + look.offset;
            let tile = self.place_tile(&object, position)?;
            // From the pixels of the object's own shape, or of its tile, to the map's.
            let place = match &tile {
                Some((tile, placement)) => placement.transform(tile.size),
                None => shapes::turned_about(position, object.rotation),
            };
            let mut marker = self.marker(&object, tile.as_ref(), place)?;
            let kind = tile.as_ref().map(|(tile, _)| &**tile);
            let added = self.add_to_ground(&object, kind, place, &marker, rules);
            added.map_err(|error| error.at(marker.line).about(&marker))?;
            marker.obstacles.end = self.ground.obstacle_count();
            let index = (!marker.class.is_empty()).then_some(self.markers.len());
            self.markers.extend(index.map(|_| marker));
            to_draw.extend(tile.filter(|_| object.visible).map(|tile| (object, tile, index)));
        }
        if layer.draw_order == DrawOrder::TopDown {
            to_draw.sort_by(|(one, ..), (other, ..)| one.y.total_cmp(&other.y));
        }
        for (object, (tile, placement), marker) in to_draw {
            let quad = self.canvas.tile(&tile, placement, look.faded(object.opacity))?;
            if let Some(marker) = marker {
                self.markers[marker].quad = quad;
            }
        }
        Ok(())
    }

    fn place_tile(
        &mut self,
        object: &Object<'a>,
        position: Vec2,
    ) -> Result<Option<PlacedTile<'a>>, Problem> {
        let Some(cell) = object.get_tile() else { return Ok(None) };
        let tile = self.tiles.get(cell.get_tileset(), cell.id())?;
        let Aabb { min, max } = shapes::bounds(&object.shape);
        // Old files give a tile object no size.
        let size = Vec2::select((min + max).cmpeq(Vec2::ZERO), tile.size, min + max);
        let flips = [cell.flip_h, cell.flip_v, cell.flip_d];
        let placement = Placement::as_object(&tile, position, size, object.rotation, flips);
        Ok(Some((tile, placement)))
    }

    /// The object as a marker, whether or not it has a class.
    fn marker(
        &mut self,
        object: &Object,
        tile: Option<&PlacedTile>,
        place: Affine2,
    ) -> Result<Marker, Problem> {
        let mut properties = properties(&object.properties);
        let mut class = object.user_type.trim();
        let Aabb { min, max } = shapes::bounds(&object.shape);
        let (mut center, mut size) = (place.transform_point2(min.midpoint(max)), max - min);
        if let Some((tile, placement)) = tile {
            self.inherited_bytes.spend(tile.bytes)?;
            for (name, value) in &tile.properties {
                properties.entry(name.clone()).or_insert_with(|| value.clone());
            }
            if class.is_empty() {
                class = tile.class.trim();
            }
            (center, size) = (placement.center, placement.size);
        }
        let properties = self.with_defaults(properties, class)?;
        let facts = self.tables.object(object);
        let id = facts.id.unwrap_or_else(|| self.next_id());
        Ok(Marker {
            id,
            class: class.to_lowercase(),
            written_class: class.to_owned(),
            name: object.name.clone(),
            center: center / self.cell,
            size: size / self.cell,
            angle: object.rotation.to_radians(),
            obstacles: self.ground.obstacle_count()..self.ground.obstacle_count(),
            quad: None,
            properties,
            line: facts.line,
        })
    }

    fn add_to_ground(
        &mut self,
        object: &Object,
        tile: Option<&TileKind>,
        place: Affine2,
        marker: &Marker,
        layer: Rules,
    ) -> Result<(), Problem> {
        let rules = Rules::read(&marker.properties)?.on(layer);
        if marker.class == class::ZONE || rules.impedance != 1.0 {
            let outline = match tile {
                Some(tile) => shapes::rectangle(tile.size),
                None => shapes::outline(&object.shape, self.cell),
            };
            self.ground.zone(&outline, place, rules.impedance)?;
        }
        let has_shapes = tile.is_some_and(|tile| !tile.pieces.is_empty());
        let (barrier, solid) = match marker.class.as_str() {
            class::HERO | class::SPAWN | class::ZONE => return Ok(()),
            class::DOOR => (Barrier::Door, !flag(&marker.properties, "open")?),
            class::WALL => (Barrier::Wall, true),
            class::PIT => (Barrier::Pit, true),
            _ if rules.solid || rules.pit || has_shapes => (rules.barrier(), true),
            _ => return Ok(()),
        };
        let pieces = match tile {
            Some(tile) if has_shapes && !rules.solid => &tile.pieces,
            Some(tile) => &vec![shapes::rectangle(tile.size)],
            None => &shapes::pieces(&object.shape, self.cell, &mut self.ground.corners)?,
        };
        pieces.iter().try_for_each(|piece| self.ground.obstacle(piece, place, barrier, solid))
    }
}
