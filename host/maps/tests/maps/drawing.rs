//! What the backdrop shows.

use crate::support::*;
use emberkeep_maps::{paint, paint_outlines};
use glam::Vec2;

/// A map of 2-pixel cells whose one tile is 2 × 4 pixels.
fn tall(size: [u32; 2], map: &str, tileset: &str, body: &str) -> String {
    let tile = r#"<tile id="0"><image source="tall.png"/></tile>"#;
    tmx(size, 2, map, &format!(r#"<tileset firstgid="1" {tileset}>{tile}</tileset>{body}"#))
}

#[test]
fn all_eight_flips() {
    let cells: Vec<_> = (0..8).map(|flips| 1 | (flips * DIAGONAL)).collect();
    assert_eq!(drawn(small([8, 1], "", &layer("", &cells))), "abaccdbdbacadcdb cdbdabacdcdbbaca");
}

#[test]
fn an_oversized_tile_stands_on_its_cell() {
    assert_eq!(drawn(tall([2, 2], "", "", &layer("", &[0, 0, 1, 0]))), "qr.. st.. uv.. wx..");
    let lying = layer("", &[0, 0, 1 | DIAGONAL, 0]);
    assert_eq!(drawn(tall([2, 2], "", "", &lying)), ".... .... qsuw rtvx");
}

#[test]
fn render_order_decides_overlaps() {
    for (order, expected) in [("right-down", "qr st uv wx"), ("left-up", "uv wx uv wx")] {
        let map = tall([1, 2], &format!("renderorder=\"{order}\""), "", &layer("", &[1, 1]));
        assert_eq!(drawn(map), expected);
    }
    for (order, expected) in [("right-up", "qsqs rtrt"), ("left-down", "qsuw rtvx")] {
        let cells = layer("", &[1 | DIAGONAL; 2]);
        assert_eq!(drawn(tall([2, 1], &format!("renderorder=\"{order}\""), "", &cells)), expected);
    }
}

#[test]
fn tile_offset_render_size_and_fill_mode() {
    let offset = r#"<tileoffset x="1" y="-1"/>"#;
    assert_eq!(drawn(small([2, 1], offset, &layer("", &[1, 0]))), ".cd. ....");
    let size = |tileset| open(tall([1, 1], "", tileset, &layer("", &[1]))).backdrop.quads[0].size;
    assert_eq!(size(r#"tilerendersize="grid""#), [2.0, 2.0]);
    assert_eq!(size(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#), [1.0, 2.0]);
}

#[test]
fn offsets_add_up_and_widen_the_picture() {
    let inner = layer(r#"offsetx="-3" offsety="0.6""#, &[2]);
    let body = format!(r#"{}<group offsetx="1">{inner}</group>"#, layer("", &[1]));
    assert_eq!(drawn(small([1, 1], "", &body)), "..ab efcd gh..");
    assert_eq!(open(small([1, 1], "", &body)).margins, [2, 0, 0, 1]);
}

#[test]
fn hidden_things_and_shapes_are_not_drawn() {
    let body = [
        layer(r#"visible="0""#, &[1]),
        format!(r#"<group visible="0">{}</group>"#, layer("", &[1])),
        objects(r#"<object gid="1" y="2" visible="0"/><object type="wall" width="2" height="2"/>"#),
        r#"<imagelayer/><imagelayer><image source=""/></imagelayer>"#.into(),
    ];
    let map = open(small([1, 1], "", &body.concat()));
    assert_eq!(*map.backdrop, Default::default());
}

#[test]
fn opacity_and_tint_multiply_through_groups() {
    let inner = layer(r##"opacity="0.5" tintcolor="#ff8000""##, &[1]);
    let group = format!(r##"<group opacity="0.8" tintcolor="#80ffff">{inner}</group>"##);
    assert_eq!(paint(&open(small([1, 1], "", &group))).rgba[..4], [49, 50, 0, 102]);
    let over = paint(&open(small([1, 1], "", &(layer("", &[1]) + &group))));
    assert_eq!(over.rgba[..4], [78, 80, 120, 255]);
}

#[test]
fn a_tint_lightens_translucent_pixels_as_in_tiled() {
    let shade = image::RgbaImage::from_pixel(1, 1, [0, 0, 0, 128].into());
    let body = r##"<imagelayer tintcolor="#ff0000"><image source="shade.png"/></imagelayer>"##;
    let shade = encode(&shade, image::ImageFormat::Png);
    let map = try_open(tmx([1, 1], 1, "", body), &[("shade.png", &shade)]).unwrap();
    assert!(matches!(paint(&map).rgba[..], [127 | 128, 0, 0, 128]));
}

#[test]
fn image_layers_move_and_repeat() {
    let with = |attributes| {
        let body = format!(r#"<imagelayer {attributes}><image source="tall.png"/></imagelayer>"#);
        drawn(small([2, 1], "", &body))
    };
    assert_eq!(with(r#"parallaxx="0.5""#), "qr.. st..");
    assert_eq!(with(r#"x="1""#), ".qr.. .st..");
    assert_eq!(with(r#"offsetx="1" repeatx="1""#), "rqrqr tstst");
    assert_eq!(with(r#"offsetx="0" offsety="1" repeaty="1""#), "wx.. qr.. st..");
}

#[test]
fn tile_objects_scale_turn_and_flip() {
    let with =
        |attributes: &str| drawn(small([2, 2], "", &objects(&format!("<object {attributes}/>"))));
    assert_eq!(with(r#"gid="1" x="1" y="3""#), ".... .ab. .cd. ....");
    assert_eq!(with(r#"gid="1" x="0.5" y="2.5""#), ".... .ab. .cd. ....");
    assert_eq!(with(r#"gid="1" y="4" width="4" height="2""#), ".... .... aabb ccdd");
    assert_eq!(with(r#"gid="1" x="1" y="1" rotation="90""#), ".... .ca. .db. ....");
    assert_eq!(with(&format!(r#"gid="{}" y="2""#, 1 | VERTICAL)), "cd.. ab.. .... ....");
}

#[test]
fn object_alignment() {
    let names = "topleft top topright left center right bottomleft bottom bottomright".split(' ');
    for (index, name) in names.enumerate() {
        let alignment = format!("objectalignment=\"{name}\"");
        let map = open(tall([1, 1], "", &alignment, &objects(r#"<object gid="1"/>"#)));
        let expected = [1.0 - (index % 3) as f32, 2.0 - 2.0 * (index / 3) as f32];
        assert_eq!(map.backdrop.quads[0].center, expected, "{name}");
    }
}

#[test]
fn objects_draw_from_the_top_down_unless_told() {
    let pair = r#"<object gid="1" y="3" type="chest"/><object gid="2" y="2"/>"#;
    let top_down = small([1, 2], "", &objects(pair));
    assert_eq!(open(&*top_down).markers[0].quad, Some(1));
    assert_eq!(drawn(top_down), "ef ab cd ..");
    let by_index = format!(r#"<objectgroup draworder="index">{pair}</objectgroup>"#);
    assert_eq!(drawn(small([1, 2], "", &by_index)), "ef gh cd ..");
}

#[test]
fn animated_tiles_share_frames_and_start_at_the_first() {
    let tiles = r#"<tile id="0"><animation>
        <frame tileid="3" duration="80"/><frame tileid="1" duration="120"/></animation></tile>
        <tile id="1"><animation>
        <frame tileid="2" duration="0"/><frame tileid="1" duration="0"/></animation></tile>"#;
    let map = open(small([3, 1], tiles, &layer("", &[1, 2, 1])));
    assert_eq!(letters(&paint(&map)), "mnijmn opklop");
    let [animation] = &map.backdrop.animations[..] else { panic!("one tile is animated") };
    let frames: Vec<_> =
        animation.frames.iter().map(|frame| (frame.source, frame.millis)).collect();
    assert_eq!(frames, [([2, 2, 2, 2], 80), ([2, 0, 2, 2], 120)]);
    assert_eq!(animation.quads, [0, 2]);
}

#[test]
fn outlines_follow_margins_and_are_clipped() {
    let map = open(small([2, 2], "", r#"<objectgroup offsetx="-1"/>"#));
    let mut picture = paint(&map);
    let whole = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]].map(Vec2::from);
    paint_outlines(&mut picture, &map, [whole], colour(b'x'));
    let far = [[[-900.0, 0.5], [900.0, 0.5]], [[1e30, 9.0], [f32::NAN, 9.0]]];
    paint_outlines(&mut picture, &map, far.map(|ends| ends.map(Vec2::from)), colour(b'y'));
    assert_eq!(letters(&picture), ".xxxx yyyyy .x..x .xxxx");
}
