//! The examples in the manual, and the schemas for editors.

use super::assert_values;
use emberkeep_content::SchemaOf;
use emberkeep_tests::{Game, Plan, Scratch};
use std::collections::BTreeMap;

/// Starts a run with the mod that a page's examples make. Each names its file in its first line.
fn play(page: &str, id: &str, art: &[(&str, &str)]) -> Game {
    let (scratch, mut files) = (Scratch::default(), BTreeMap::<_, String>::new());
    for block in page.split("```toml\n").skip(1).map(|it| it.split_once("```").unwrap().0) {
        let name = block.lines().next().unwrap().strip_prefix("# ").expect(block);
        files.entry(name).or_default().push_str(block);
    }
    files.iter().for_each(|(name, text)| drop(scratch.write(name, text)));
    let base = emberkeep_workshop::Sdk::locate().unwrap().base_mods();
    for (name, original) in art {
        scratch.write(&format!("{id}/{name}"), std::fs::read(base.join(original)).unwrap());
    }
    let game = Plan::new("arena").with_mod(scratch.path(id)).start();
    assert_eq!(game.content.warnings, []);
    game
}

#[test]
fn the_references_examples_do_what_it_says() {
    let art = [
        ("sprites/bat.png", "ogre/sprites/ogre.png"),
        ("sprites/troll.png", "ogre/sprites/ogre.png"),
        ("sounds/growl.wav", "ogre/sounds/roar.wav"),
    ];
    let mut game = play(include_str!("../../../docs/data.md"), "bats", &art);
    assert_values(&game.content, &["enemy.ogre.health = 137.5", "enemy.brute.health = 412.5"]);
    let before = game.health(game.hero()).unwrap().max;
    game.give("thick_skin");
    assert_eq!(game.health(game.hero()).unwrap().max, before + 2.0);
}

#[test]
fn the_guides_examples_do_what_it_says() {
    let game = play(include_str!("../../../docs/designers.md"), "tough", &[]);
    assert_values(&game.content, &["enemy.ogre.health = 125", "enemy.sniper.bow_range = 16"]);
}

#[test]
fn the_schemas_have_each_mods_tuning_and_every_field_of_a_manifest() {
    let content = Plan::new("arena").prepare().content;
    let schema = content.json_schema(SchemaOf::Data);
    let patch = &schema["properties"]["patch"]["properties"]["enemy"]["properties"]["ogre:ogre"];
    let ogre = schema.pointer(&patch["$ref"].as_str().unwrap()[1..]).unwrap();
    let speed = &ogre["properties"]["tuning"]["properties"]["charge_speed"];
    assert!(speed["minimum"] == 0.0 && speed["description"].is_string(), "{speed}");
    assert_eq!(&ogre["properties"]["charge_speed"], speed);

    let setting = &schema["properties"]["setting"]["additionalProperties"]["properties"];
    assert!(setting["choices"].is_object() && setting["value"]["type"][2] == "string", "{setting}");

    // The manifest's reader lists its fields when it meets one that it does not know.
    let (schema, scratch) = (content.json_schema(SchemaOf::Manifest), Scratch::default());
    for (text, table) in [("xyzzy = 1", &schema), ("mod.xyzzy = 1", &schema["properties"]["mod"])] {
        scratch.write("mod.toml", text);
        let problems = emberkeep_mods::ModFolder::open(scratch.root()).unwrap_err();
        let help = problems[0].help.as_deref().unwrap();
        let mut read: Vec<_> = help.strip_prefix("its fields are ").unwrap().split(", ").collect();
        read.sort();
        let mut described: Vec<_> = table["properties"].as_object().unwrap().keys().collect();
        described.sort();
        assert_eq!(described, read);
    }
}

#[test]
fn the_translators_example_says_what_it_should() {
    use emberkeep_text::{Phrase, Translation, Translator, say};
    let page = include_str!("../../../docs/languages.md");
    let text = page.split("```po\n").nth(1).unwrap().split_once("```").unwrap().0;
    let source = emberkeep_files::source::Source::new(None, "fr.po", text.into());
    let french =
        Translator::new(&"fr".parse().unwrap(), &[Translation::read(&source).unwrap().into()]);
    assert_eq!(french.own_name().unwrap(), "Français");
    assert_eq!(french.say(&Phrase::Drawn("Floor 1, room 4".into())), "Salle 4 de l'étage 1");
    assert_eq!(french.say(&say!("{count} mod" | "{count} mods", count = 0_u32)), "0 module");
}
