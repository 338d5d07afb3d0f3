//! Writing changes back to real files.

use crate::rig::{Rig, with};
use emberkeep_tests::Scratch;

const FILE: &str = "rats/data/rats.toml";
const RATS: &str = "# Vermin, «all of them».

[enemy.rat]   # the small one
health   =   10  # two bites
speed = 2.0
pools = { floor1 = 1 }

# The king takes after the rest.
[enemy.king]
extends = 'rat'
contact_damage = \"1 + depth\"

[enemy.crate]
box = [1,  0.5]";

/// Whether the game has a value from the files alone.
fn is_from_files(rig: &Rig, key: &str) -> bool {
    rig.content.explain(key).unwrap()[0].steps.iter().all(|step| step.mod_id.is_some())
}

#[test]
fn a_save_changes_no_other_byte_however_the_file_was_written() {
    let scratch = Scratch::default();
    type Form = fn(&str) -> Vec<u8>;
    let forms: [(&str, Form); 3] = [
        ("plain", |text| text.into()),
        ("marked", |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
        ("notepad", |text| {
            let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }),
    ];
    for (id, form) in forms {
        scratch.data_mod(id, "");
        scratch.write(&format!("{id}/data/{id}.toml"), form(RATS));
    }
    let mut rig = Rig::start(&scratch, &forms.map(|(id, _)| id), with(&[], &[]));
    for (id, _) in forms {
        rig.tune(&format!("enemy.{id}:rat.speed"), "3");
        rig.tune(&format!("enemy.{id}:king.health"), "99");
    }
    for (key, value) in
        [("rat.health", "12.5"), ("rat.pools.floor1", "4"), ("rat.mass", "2"), ("crate.mass", "9")]
    {
        rig.tune(&format!("enemy.plain:{key}"), value);
    }
    rig.click("Save");
    rig.see("Saved 10 in");

    let each = RATS.replace("2.0", "3.0").replace("depth\"", "depth\"\nhealth = 99");
    let plain = each.replace("10  #", "12.5  #").replace("= 1 }", "= 4 }\nmass = 2") + "\nmass = 9";
    for (id, form) in forms {
        let bytes = std::fs::read(scratch.path(&format!("{id}/data/{id}.toml"))).unwrap();
        let expected = form(if id == "plain" { &plain } else { &each });
        assert!(bytes == expected, "{id}: {}", String::from_utf8_lossy(&bytes));
        let key = format!("enemy.{id}:king.health");
        rig.wait(&key, |rig| is_from_files(rig, &key) && rig.value(&key) == "99");
    }
}

#[test]
fn a_formula_or_an_edit_made_meanwhile_is_replaced_only_when_asked() {
    let scratch = Scratch::default();
    scratch.data_mod("rats", RATS);
    let mut rig = Rig::start(&scratch, &["rats"], with(&[], &[]));
    rig.tune("enemy.rat.health", "20");
    rig.tune("enemy.rat.speed", "2.5");
    rig.tune("enemy.king.contact_damage", "7");
    scratch.replace(FILE, "10  # two bites", "15  # three bites");
    rig.click("Save");
    rig.see("now has 15");
    rig.see("would replace the formula \"1 + depth\"");
    let kept = RATS.replace("10  # two", "15  # three").replace("2.0", "2.5");
    assert_eq!(scratch.read(FILE), kept);

    rig.click("was 10; revert");
    rig.wait("the file's value", |rig| rig.value("enemy.rat.health") == "15");
    rig.click("Overwrite");
    assert_eq!(scratch.read(FILE), kept.replace("\"1 + depth\"", "7"));

    rig.tune("enemy.rat.speed", "4");
    scratch.write(FILE, "[enemy.rat");
    rig.click("Save");
    rig.see("it has a mistake");
    assert!(scratch.read(FILE) == "[enemy.rat" && rig.shows("1 changed"));
}

#[test]
fn changes_become_a_mod_that_is_loaded_and_takes_later_saves() {
    let scratch = Scratch::default();
    scratch.data_mod("rats", RATS);
    scratch.data_mod("zealous", "[patch.enemy.\"rats:rat\"]\nhealth = \"base * 2\"");
    scratch.write(
        "zealous/mod.toml",
        "[mod]\nid = \"zealous\"\nversion = \"2.1.0\"\n[dependencies]\nrats = \"1\"",
    );
    scratch.write("my-tuning/notes.txt", "mine");
    let mut rig = Rig::start(&scratch, &["rats", "zealous"], with(&[], &[]));
    rig.tune("enemy.rat.health", "33");
    rig.tune("enemy.ogre.charge_speed", "6");
    rig.click("Save as mod");
    rig.click("Create");
    rig.see("already a mod or folder");
    for (typed, is_fit) in [("../up", false), ("brutal", true)] {
        let field = rig.find("Create").center() - emberkeep_overlay::egui::vec2(100.0, 0.0);
        rig.type_at(field, typed);
        rig.click("Create");
        assert_eq!(rig.shows("It is loaded now"), is_fit, "{:#?}", rig.lines());
    }
    rig.wait("the new mod", |rig| is_from_files(rig, "enemy.rat.health"));
    assert_eq!([rig.value("enemy.rat.health"), rig.value("enemy.ogre.charge_speed")], ["33", "6"]);
    let patches = "[patch.enemy.\"ogre:ogre\"]\ncharge_speed = 6\n\n[patch.enemy.\"rats:rat\"]\nhealth = 33\n";
    assert_eq!(scratch.read("brutal/data/brutal.toml"), patches);
    assert!(
        scratch
            .read("brutal/mod.toml")
            .ends_with("[optional-dependencies]\nzealous = \"^2.1.0\"\n")
    );

    rig.tune("enemy.rat.health", "44");
    rig.click("Save");
    assert_eq!(scratch.read("brutal/data/brutal.toml"), patches.replace("33", "44"));
    rig.wait("the saved value", |rig| is_from_files(rig, "enemy.rat.health"));
    assert_eq!(scratch.read(FILE), RATS);
}

#[test]
fn an_installed_mod_and_a_read_only_file_are_left_alone() {
    let scratch = Scratch::default();
    scratch.write("home/mods/mice/mod.toml", "[mod]\nid = \"mice\"\nversion = \"1.0.0\"");
    scratch.write("home/mods/mice/data/mice.toml", "[enemy.mouse]\nhealth = 1");
    scratch.data_mod("rats", RATS);
    let mut permissions = scratch.path(FILE).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(scratch.path(FILE), permissions).unwrap();
    let mut rig = Rig::start(&scratch, &["rats"], with(&[], &[]));
    rig.tune("enemy.mouse.health", "2");
    rig.tune("enemy.rat.health", "20");
    rig.click("Save");
    rig.see("mice is installed or packed");
    rig.see("it is read-only");
    assert!(rig.shows("2 changed") && scratch.read(FILE) == RATS);
}
