//! The Tiled project that we ship offers what the loader understands.

use crate::support::*;
use emberkeep_maps::{Map, Marker, class};
use serde_json::{Value, json};

fn classes() -> Vec<Value> {
    let project = include_str!("../../../../assets/tiled/emberkeep.tiled-project");
    serde_json::from_str::<Value>(project).unwrap()["propertyTypes"].as_array().unwrap().clone()
}

/// A map that uses a class where the project says that it is used, with these properties set.
fn using(class: &Value, properties: Value) -> Map {
    let (mut tile, mut object) = (json!({ "id": 0 }), json!({ "width": 2, "height": 2 }));
    let owner = if class["useAs"][0] == "object" { &mut object } else { &mut tile };
    (owner["type"], owner["properties"]) = (class["name"].clone(), properties);
    let tileset = json!({
        "firstgid": 1, "image": "sheet.png", "tilewidth": 2, "tileheight": 2, "tiles": [tile],
    });
    let map = json!({
        "width": 1, "height": 1, "tilewidth": 2, "tileheight": 2, "tilesets": [tileset],
        "layers": [{ "data": [1] }, { "type": "objectgroup", "objects": [object] }],
    });
    open(map.to_string())
}

#[test]
fn it_has_every_class() {
    let names: Vec<_> = classes().iter().map(|class| class["name"].clone()).collect();
    let known =
        [class::DOOR, "ground", class::HERO, class::PIT, class::SPAWN, class::WALL, class::ZONE];
    assert_eq!(names, known);
}

/// Tiled does not save a member that is left at its default, so the loader must assume the same.
#[test]
fn each_member_has_an_effect_and_the_loaders_default() {
    let mut members = 0;
    for class in classes() {
        let effect = |properties| {
            let map = using(&class, properties);
            let enemy = map.markers.first().and_then(Marker::enemy);
            (map.terrain, enemy)
        };
        for member in class["members"].as_array().unwrap() {
            let mut changed = member.clone();
            changed["value"] = match member["value"] {
                Value::Bool(value) => json!(!value),
                Value::Number(_) => json!(2.5),
                _ => json!("something"),
            };
            assert_eq!(effect(json!([member])), effect(json!([])), "{member}");
            assert_ne!(effect(json!([changed])), effect(json!([])), "{member}");
            members += 1;
        }
    }
    assert_eq!(members, 6);
}

/// Before 1.9, Tiled fills its menus from a file of object types.
#[test]
fn the_object_types_are_the_same() {
    let types = include_str!("../../../../assets/tiled/object-types.json");
    let types: Vec<Value> = serde_json::from_str(types).unwrap();
    let outline = |all: &[Value], members: &str| {
        all.iter().map(|class| json!([class["name"], class[members]])).collect::<Vec<_>>()
    };
    assert_eq!(outline(&types, "properties"), outline(&classes(), "members"));
}
