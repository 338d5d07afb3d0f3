//! Warnings about what a designer probably meant to block or slow, and that would not.

use crate::document::Element;
use crate::map::class;
use emberkeep_files::{Problem, excerpt, suggest};
use std::path::Path;

/// A map has no more warnings than this.
const MOST: usize = 20;
/// Each of our properties, its type, and the names that other engines give it.
const OURS: [(&str, &str, &[&str]); 3] = [
    (
        "solid",
        "bool",
        &[
            "collides",
            "collide",
            "collision",
            "collidable",
            "collider",
            "blocked",
            "blocking",
            "blocks",
            "wall",
            "obstacle",
            "impassable",
            "passable",
            "walkable",
            "is_solid",
            "issolid",
        ],
    ),
    ("pit", "bool", &["pits", "hole", "chasm", "is_pit", "ispit"]),
    ("impedance", "float", &[]),
];
/// The elements on which they mean something.
const GROUND: [&str; 5] = ["tile", "object", "layer", "objectgroup", "group"];

#[derive(Default)]
pub struct Warnings(pub Vec<Problem>);

impl Warnings {
    pub fn add(&mut self, problem: Problem) {
        let warning = problem.into_warning();
        if self.0.len() < MOST && !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    /// Looks at the classes and properties in one of a map's files. An embedded tileset's are there too.
    pub fn review(&mut self, owner: &Element, file: &Path) {
        let name_of = |it: &Element| it.get("name").unwrap_or_default().to_lowercase();
        let names = Vec::from_iter(owner.properties().map(name_of));
        let has = OURS.map(|(ours, ..)| names.iter().any(|it| it == ours));
        // The map's own are for mods to read.
        for property in owner.properties().filter(|_| owner.name != "map") {
            let slip =
                OURS.iter().zip(has).find_map(|(ours, has)| slip(owner, property, ours, has));
            slip.into_iter().for_each(|it| self.add(it.in_file(file)));
        }
        let written = owner.class().unwrap_or_default().trim();
        let singular = written.strip_suffix(['s', 'S']).unwrap_or_default().to_lowercase();
        if [class::WALL, class::PIT, class::DOOR, class::SPAWN, class::ZONE].contains(&&*singular) {
            let problem = owner.error(format!("the class `{written}` means nothing to the game"));
            self.add(problem.advise(format!("did you mean `{singular}`?")).in_file(file));
        }
        owner.children.iter().for_each(|child| self.review(child, file));
    }
}

/// `has` says whether the owner has our property under its proper name.
fn slip(
    owner: &Element,
    property: &Element,
    &(ours, wanted, synonyms): &(&str, &str, &[&str]),
    has: bool,
) -> Option<Problem> {
    let (written, stated) = (property.get("name")?, property.get("type").unwrap_or("string"));
    let (name, shown) = (written.trim().to_lowercase(), excerpt(written));
    let warn = |message: String, help: String| Some(property.error(message).advise(help));
    if name != ours {
        let is_typo = name.len() > 4 && suggest(&name, [ours]).is_some();
        let is_near = !has && (is_typo || synonyms.contains(&&*name));
        let message = format!("the property `{shown}` means nothing to the game");
        return warn(message, format!("did you mean `{ours}`?")).filter(|_| is_near);
    } else if !GROUND.contains(&&*owner.name) {
        let message = format!("`{shown}` does nothing on the {}", owner.name);
        return warn(message, "put it on a tile, an object, or a layer of either".into());
    } else if written != written.trim() {
        return warn(
            format!("the property `{shown}` has a space in its name"),
            format!("call it `{ours}`"),
        );
    } else if stated != wanted && (stated, wanted) != ("int", "float") {
        let message = format!("the property `{shown}` is of the type {}", excerpt(stated));
        return warn(message, format!("make it a {wanted} property"));
    }
    None
}
