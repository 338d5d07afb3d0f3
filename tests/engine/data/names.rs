//! A field of the tuning that has the name of one of the game's own.

use super::{content, shown};
use emberkeep_api::__private::root;
use emberkeep_api::prelude::*;
use emberkeep_content::{Content, FileCache, ModData, ModInput, SchemaOf};
use emberkeep_files::Problem;
use emberkeep_mods::ModFolder;
use emberkeep_native::NativeCode;
use emberkeep_tests::Scratch;
use std::collections::BTreeSet;

#[derive(Tuning)]
struct MarshTuning {
    /// How many puddles it has.
    pools: u8,
    /// How far they spread.
    radius: f32,
}

crate::linked_mod!(Marsh, |game| {
    game.prop::<(), MarshTuning>("marsh");
});

const MARSH: &str = "[prop.marsh]\npools.props = 1\ntuning = { pools = 3, radius = 5 }\n";

fn marsh(data: &str, set: &[&str]) -> Result<Content, Vec<Problem>> {
    let (scratch, code) = (Scratch::default(), NativeCode::open(root::<Marsh>(), ()).unwrap());
    let folder = ModFolder::open(&scratch.data_mod("marsh", data))?;
    let data = ModData::read(&folder, &mut FileCache::default())?;
    let input = ModInput { folder: Some(&folder), data: &data, code: Some(code.declarations()) };
    let overrides: Vec<_> = set.iter().map(|it| it.parse().unwrap()).collect();
    emberkeep_content::assemble(&[input], &overrides)
}

fn explained(content: &Content, key: &str) -> Vec<String> {
    let all = content.explain(key).unwrap().into_iter();
    all.map(|it| format!("{} = {}", it.field.join("."), it.value)).collect()
}

#[test]
fn tuning_before_the_name_reaches_it_and_explain_shows_both() {
    let content = marsh(MARSH, &["prop.marsh.tuning.pools=base * 2"]).unwrap();
    assert_eq!(explained(&content, "prop.marsh.tuning.pools"), ["tuning.pools = 6"]);
    assert_eq!(explained(&content, "prop.marsh.pools"), ["pools.props = 1", "tuning.pools = 6"]);
    assert_eq!(explained(&content, "prop.marsh.pools.props"), ["pools.props = 1"]);
    assert_eq!(explained(&content, "prop.marsh.radius"), ["radius = 0.4", "tuning.radius = 5"]);
    assert_eq!(content.warnings, []);
}

#[test]
fn whoever_seems_to_mean_the_tuning_is_told_how_to_write_it() {
    let refused = shown(&marsh(MARSH, &["prop.marsh.pools=9"]).unwrap_err());
    assert!(refused.contains("write `tuning.pools`"), "{refused}");
    let missing = shown(&marsh("[prop.marsh]\nradius = 5", &[]).unwrap_err());
    assert!(missing.contains("add `tuning.radius = …`"), "{missing}");

    let warnings = |more: &str| shown(&marsh(&format!("{MARSH}{more}"), &[]).unwrap().warnings);
    for doubtful in ["[patch.prop.marsh]\nradius = 9", "[prop.bog]\nextends = 'marsh'\nradius = 9"]
    {
        assert!(warnings(doubtful).contains("write `tuning.radius`"), "{doubtful}");
    }
    for plain in [
        "radius = 1\n[patch.prop.marsh]\nradius = 2\npools.props = 2",
        "[patch.prop.marsh]\nradius = 2\ntuning.radius = 'base'",
    ] {
        assert_eq!(warnings(plain), "");
    }
}

const LATER: [&str; 5] =
    ["applies_to", "defeat_title", "unlock_hint", "unlocked_by", "victory_title"];

#[test]
fn a_later_field_gives_way_to_tuning_of_its_name() {
    let scratch = emberkeep_tests::Scratch::default();
    let folder = scratch.data_mod("old", "[upgrade.charm]\napplies_to = 3");
    scratch.write("old/scripts/old.ember", "upgrade charm {\n tuning applies_to = 1\n}");
    let content = emberkeep_tests::Plan::new("arena").with_mod(folder).prepare().content;
    assert_eq!(
        content.explain("upgrade.charm.tuning.applies_to").unwrap()[0].value.number(),
        Some(3.0)
    );
}

/// A field that joined these would take a key from each mod whose tuning has its name. So a later
/// one must give way to such tuning, as docs/data.md promises, and does not belong in this list.
#[test]
fn the_names_that_hide_tuning_are_those_of_the_first_release() {
    let all = "description extends name pools remove sprite stats tags tuning";
    let body = "bounces box contact_damage damage health knockback layers lifetime mass mobility \
                outline persistent pierce radius range senses speed team";
    let effect = "add max_stacks multiply";
    let schema = content(&[], &[]).json_schema(SchemaOf::Data);
    for (kinds, own) in [
        ("hero enemy shot prop", body),
        ("upgrade status", effect),
        ("room", "map"),
        ("rules config", ""),
    ] {
        for kind in kinds.split(' ') {
            let fields = &schema["properties"][kind]["additionalProperties"]["else"]["properties"];
            let names = fields.as_object().unwrap().keys().map(|it| &**it);
            let names: BTreeSet<_> = names.filter(|it| !LATER.contains(it)).collect();
            assert_eq!(names, all.split(' ').chain(own.split_whitespace()).collect(), "{kind}");
        }
    }
}
