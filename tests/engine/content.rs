//! Manifests and data files as people write them, mistakes included.

use emberkeep_content::{Content, FileCache, ModData, ModFolder, ModInput, Problem};
use emberkeep_tests::{Plan, Scratch};
use std::path::Path;

fn assemble(folder: &Path) -> Result<Content, Vec<Problem>> {
    let folder = ModFolder::open(folder)?;
    let data = ModData::read(&folder, &mut FileCache::default())?;
    emberkeep_content::assemble(&[ModInput { folder: Some(&folder), data: &data, code: None }], &[])
}

fn problems(data: &str) -> Vec<Problem> {
    assemble(&Scratch::default().data_mod("bats", data)).expect_err(data)
}

#[test]
fn a_typo_gives_the_file_the_line_and_a_suggestion() {
    let [problem] = &problems("[enemy.bat]\nspeed = 2\nhelth = 5\n")[..] else { panic!() };
    assert_eq!((problem.line, problem.mod_id.as_deref()), (Some(3), Some("bats")));
    let text = problem.to_string();
    assert!(text.starts_with("error: bats:bat has no field `helth`\n"), "{text}");
    assert!(
        text.contains("bats.toml:3:1") && text.contains("^^^^^ did you mean `health`?"),
        "{text}"
    );
}

#[test]
fn every_mistake_is_reported_at_once() {
    let found = problems(
        "[enemy.a]\nhelth = 1\nspeed = true\nteam = \"heros\"\n[shot.b]\nsprite = \"x.png\"\n",
    );
    let mut lines: Vec<_> = found.iter().map(|it| it.line.unwrap()).collect();
    lines.sort();
    assert_eq!(lines, [2, 3, 4, 6]);
}

#[test]
fn each_kind_of_mistake_says_what_is_wrong() {
    let nested = format!("tags = {}", "[".repeat(10_000));
    for (line, expected) in [
        ("health = 1,5", "write a decimal with a point"),
        ("health = \"1,5\"", "point"),
        ("health = nan", "must be finite"),
        ("health = 1e300", "too large"),
        ("health = -1", "must be at least"),
        ("name = “Bat”", "use plain quotes"),
        ("radius = 9999", "must be at most 256"),
        ("outline = [[0, 0], [2, 0], [1, 0.2], [1, 2]]", "must be convex"),
        ("box = [1]", "of length 2"),
        ("stats.lcuk = 1", "there is no stat `lcuk`"),
        ("add.health = 1", "does nothing in `[enemy]`"),
        ("tuning.sight = 1", "has no field `sight`"),
        ("sprite = \"../../secret.png\"", "there is no sprite"),
        ("[enemys.rat]", "did you mean `enemy`?"),
        ("[shot.bat]", "is defined twice"),
        ("[enemy.\"Big Bat\"]", "cannot be a name"),
        ("[room.cave]", "needs `map`"),
        (&nested, "not valid TOML"),
    ] {
        let text: String =
            problems(&format!("[enemy.bat]\n{line}\n")).iter().map(Problem::to_string).collect();
        assert!(text.contains(expected), "`{expected}` is not in\n{text}");
    }
}

#[test]
fn tuning_is_checked_against_the_mods_own_struct() {
    let ogre = Plan::new("arena").prepare().mods.into_iter().find(|it| it.id == "ogre").unwrap();
    let real = std::fs::read_to_string(
        emberkeep_loader::Sdk::locate().unwrap().base_mods().join("ogre/data/ogre.toml"),
    );
    let tuning = real.unwrap().split_once("[enemy.ogre.tuning]").unwrap().1.to_owned();
    for (old, new, expected) in [
        ("charge_speed =", "charge_sped =", "did you mean `charge_speed`?"),
        ("charge_speed =", "# ", "needs `charge_speed`"),
        ("charge_speed =", "charge_speed = -1 #", "must be at least 0"),
        ("stun =", "stun = true #", "expected a number of seconds"),
    ] {
        let scratch = Scratch::default();
        let data = format!("[enemy.ogre]\n[enemy.ogre.tuning]{}", tuning.replacen(old, new, 1));
        let folder = ModFolder::open(&scratch.data_mod("ogre", &data)).unwrap();
        let data = ModData::read(&folder, &mut FileCache::default()).unwrap();
        let input =
            ModInput { folder: Some(&folder), data: &data, code: Some(ogre.code.declarations()) };
        let [problem] = &emberkeep_content::assemble(&[input], &[]).unwrap_err()[..] else {
            panic!("{new}")
        };
        assert!(problem.to_string().contains(expected), "{problem}");
    }
}

#[test]
fn files_as_people_save_them_mean_the_same() {
    let clean = "[enemy.bat]\nname = \"Chauve-souris ailée\"\nhealth = 60\nspeed = 2.0\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect()
    };
    let scratch = Scratch::default();
    let expected = assemble(&scratch.data_mod("bats", clean)).unwrap().catalog;
    std::fs::remove_file(scratch.path("bats/data/bats.toml")).unwrap();
    for litter in [".bats.toml.swp", "bats.toml~", "#bats.toml#", ".#bats.toml", "._bats.toml"] {
        scratch.write(&format!("bats/data/{litter}"), b"\0\x01 not TOML");
    }
    for saved in [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace("60", "60.0").replace("2.0", "2").trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        scratch.write("bats/data/Bats.TOML", saved);
        assert_eq!(assemble(&scratch.path("bats")).unwrap().catalog, expected);
    }
}

#[test]
fn text_from_a_mod_cannot_steer_the_terminal() {
    let text = problems("[enemy.bat]\n\"\\u001b[2J\\u202e\" = 1\n")[0].to_string();
    assert!(!text.contains(['\u{1b}', '\u{202e}']), "{text:?}");
}

#[test]
fn a_mod_that_cannot_load_takes_out_only_itself_and_those_that_need_it() {
    let scratch = Scratch::default();
    let mods = [
        ("a", "[dependencies]\nz = \"^1\""),
        ("b", "[dependencies]\nmissing = \"*\""),
        ("c", "[dependencies]\nb = \"*\""),
        ("d", "[optional-dependencies]\nb = \"*\"\ny = \"^1\""),
        ("e", "[dependencies]\nf = \"*\""),
        ("f", "[dependencies]\ne = \"*\""),
        ("g", "[dependencies]\nz = \"^2\""),
        ("h", "[conflicts]\nz = \"*\""),
        ("y", ""),
        ("z", ""),
    ];
    let folders = mods.map(|(id, rest)| {
        scratch.write(
            &format!("{id}/mod.toml"),
            format!("[mod]\nid = \"{id}\"\nversion = \"1.0.0\"\n{rest}"),
        );
        ModFolder::open(&scratch.path(id)).unwrap()
    });
    let (order, problems) = emberkeep_content::load_order(folders.iter().rev());
    assert_eq!(order.iter().map(|it| it.id.as_str()).collect::<Vec<_>>(), ["y", "d", "z", "a"]);
    let mut blamed: Vec<_> = problems.iter().map(|it| it.mod_id.as_deref().unwrap()).collect();
    blamed.sort();
    assert_eq!(blamed, ["b", "c", "e", "f", "g", "h"]);
}
