//! Each mistake says what is wrong, and where.

use super::{Bats, assemble_in, assemble_with, content, shown};
use emberkeep_api::__private::root;
use emberkeep_files::Problem;
use emberkeep_native::NativeCode;
use emberkeep_tests::Scratch;

fn problems(data: &str) -> Vec<Problem> {
    assemble_in(&Scratch::default(), &[("a", data)], &[]).expect_err(data)
}

/// The last line of `data` holds its one mistake.
#[track_caller]
fn assert_refused(data: &str, expected: &str) {
    let found = problems(data);
    let text = shown(&found);
    assert!(found.len() == 1 && text.contains(expected), "`{expected}` is not all of\n{text}");
    let place = (found[0].mod_id.as_deref(), found[0].line);
    assert_eq!(place, (Some("a"), Some(data.lines().count() as u32)), "{text}");
}

#[test]
fn a_mistake_in_a_patch_is_blamed_on_the_patch() {
    for (line, expected) in [
        ("helth = 'base * 2'", "^^^^^ did you mean `health`?"),
        ("sihgt = 1", "did you mean `sight`?"),
        ("luck = 1", "write `stats.luck = …`"),
        ("stats.health = 1", "without `stats.`"),
        ("health = 'bsae * 2'", "^^^^ did you mean `base`?"),
        ("health = 'base / (depth - 1)'", "zero"),
        ("health = 'sqrt(-base)'", "sqrt(-base)"),
        ("health = 'base * 1,5'", "point"),
        ("health = 1,5", "write a decimal with a point"),
        ("health = .5", "a digit before the point"),
        ("health = base * 2", "put a formula in quotes"),
        ("health = 'base *'", "base *"),
        ("health = ''", "health"),
        ("health = 'base - 20'", "at least 0.001, but this gives -10 for bats:bat"),
        ("health = -inf", "must be finite"),
        ("health = 1979-05-27", "this is a date"),
        ("health = [1]", "expected a number, but this is a list"),
        ("lifetime = 'base * 2'", "no `lifetime` so far"),
        ("sight = 51", "`sight` must be at most 50"),
        ("bites = 1.5", "expected a whole number"),
        ("bites = 256", "at most 255"),
        ("swoops.2.time = 1", "an index from 0 to 1"),
        ("swoops.add = [{ tmie = 1 }]", "did you mean `time`?"),
        ("swoops.add = [{}]", "needs `time`"),
        ("tags.ad = ['x']", "did you mean `add`?"),
        ("friends.add = ['bats:rta']", "did you mean `bats:rat`?"),
        ("friends.add = ['rat']", "did you mean `bats:rat`?"),
        ("friends.add = ['bats:rat', 'bats:rat', 'bats:rat']", "3 items at most"),
        ("remove = ['sight']", "needs `sight`"),
        ("remove = ['sped']", "did you mean `speed`?"),
        ("extends = 'bats:rat'", "a patch cannot say"),
    ] {
        assert_refused(&format!("[patch.enemy.'bats:bat']\n{line}"), expected);
    }
}

#[test]
fn a_mistake_in_a_table_says_what_was_meant() {
    for (data, expected) in [
        ("[patch.enemy.'bats:bta']", "did you mean `bats:bat`?"),
        ("[patch.enemy.bat]", "did you mean `bats:bat`?"),
        ("[patch.enemy.bats:bat]", "put the id in quotes"),
        ("[patch.enemy.'bast:bat']", "did you mean `bats`?"),
        ("[patch.enemy.'wolves:wolf']", "[optional-dependencies]"),
        ("[patch.shot.'bats:bat']", "it is defined as `[enemy]`"),
        ("[patch.enemys.'bats:bat']", "did you mean `enemy`?"),
        ("[patch.stat.lcuk]", "did you mean `luck`?"),
        ("[enemy.'bats:bat']", "write `[patch.enemy.\"bats:bat\"]`"),
        ("[patch.enemy.'*']\nhelth = 1", "did you mean `health`?"),
        ("[patch.enemy.'*']\nhealth = 'base * -1'", "must be at least"),
        ("[patch.enemy.'*']\nhealth = 'base / 0'", "zero"),
        ("[patch.enemy.'@monster']", "did you mean `monsters`?"),
        ("[patch.upgrade.'@hostile']", "has a team"),
        ("[patch.enemy.'bats:bat #beast']", "`bats:bat` is not a condition"),
        ("[patch.enemy.'!bast:*']", "did you mean `bats`?"),
        ("[enemy.big]\nextends = 'bats:bta'", "did you mean `bats:bat`?"),
        ("[enemy.big]\nextends = 'big'", "a:big → a:big"),
        ("[setting.power]\nmax = 3\nvalue = 4", "must be at most 3"),
        ("[setting.power]\nvalue = [1]", "expected a number, true or false, or text"),
        ("[setting.power]\nmax = 3\nvalue = 'high'", "expected a number"),
        ("[setting.power]\nchoices = ['low']\nvalue = 'high'", "not one of the `choices`"),
        ("[setting.depth]", "would mean something else"),
        ("[variable.my-heat]", "write `_` for `-`"),
        ("[stat.grit]\nmax = 'depth'", "cannot follow `depth`"),
        ("[stat.grit]\nmax = 1\ndefault = 2", "must be at most 1"),
        ("[stat.speed]", "the game's own"),
        ("[replace]\n'bats:sprites/bat.png' = 'sprites/none.png'", "there is no sprite"),
        ("[replace.text]\n'Floor {}' = '{2}'", "only 1"),
    ] {
        assert_refused(data, expected);
    }
}

#[test]
fn a_cycle_is_reported_at_each_of_its_members_and_a_long_line_is_refused() {
    let found =
        problems("[enemy.x]\nextends = 'y'\n[enemy.y]\nextends = 'x'\n[enemy.z]\nextends = 'x'");
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.line)), [Some(2), Some(4)]);
    assert!(found[0].message.ends_with("a:x → a:y → a:x"), "{}", found[0]);

    let line = (1..=17).map(|index| format!("[enemy.e{index}]\nextends = 'e{}'\n", index - 1));
    assert_refused(&format!("[enemy.e0]\n{}", String::from_iter(line)), "16 deep at most");
}

#[test]
fn mistakes_of_syntax_and_of_meaning_are_reported_together() {
    let data = "[patch.enemy.'bats:bat']\nhelth = 1\nhealth = 1,5\nspeed = nan\nmass = “2”\nsight = 99\n\
                [patch.enemy.'bats:rta']\n[enemys.x]\n";
    let lines = Vec::from_iter(problems(data).iter().map(|it| it.line.unwrap()));
    assert_eq!(lines, [2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn a_misspelt_table_comes_before_the_code_that_misses_it() {
    let code = NativeCode::open(root::<Bats>(), ()).unwrap();
    let found = assemble_with(&Scratch::default(), &code, &[("bats", "[enemys.bat]")], &[]);
    let [cause, effect] = &found.unwrap_err()[..] else { panic!("there are not two problems") };
    assert_eq!(cause.help.as_deref(), Some("did you mean `enemy`?"));
    assert!(effect.message.ends_with("no data file defines it"), "{effect}");
}

#[test]
fn a_patch_that_does_nothing_is_a_warning() {
    let data =
        "[patch.enemy.'#baest']\nhealth = 1\n[patch.enemy.'bats:bat']\npools.remove = ['cavee']";
    let text = shown(&content(&[("a", data)], &[]).warnings);
    assert!(
        text.contains("did you mean `beast`?") && text.contains("did you mean `cave`?"),
        "{text}"
    );
    let spared = content(&[("a", "[patch.enemy.'!#baest']\nmass = 2")], &[]);
    assert!(shown(&spared.warnings).contains("did you mean `beast`?"));
}

#[test]
fn no_cut_or_garbled_file_causes_a_panic() {
    let data = "[setting.p]\nvalue = 2\n[variable.v]\n[stat.s]\nmin = 0\n[enemy.é]\n[enemy.big]\n\
                extends = 'bats:bat'\noutline = [[0, 0], ['p', 0], [0, 'v + 1']]\n[replace.text]\n'a{}' = '{1}'\n\
                [patch.enemy.'*']\nswoops = { 0 = { time = 'base / 2' }, add = [{ time = 1 }] }\nbox = [1, 'base']\n";
    let (scratch, mut random) = (Scratch::default(), fastrand::Rng::with_seed(6));
    let pieces: Vec<_> = data.split_inclusive([' ', '\n', '.', '[', '\'']).collect();
    let mut refused = 0;
    for _ in 0..300 {
        let mut garbled = pieces.clone();
        for _ in 0..random.usize(1..3) {
            let (from, to) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
            garbled[to] = if random.bool() { pieces[from] } else { "" };
        }
        garbled.truncate(random.usize(pieces.len() / 2..2 * pieces.len()));
        let text = garbled.concat().replace("[enemy.é]\n", "");
        refused += usize::from(assemble_in(&scratch, &[("a", &text)], &[]).is_err());
    }
    assert!((1..300).contains(&refused), "{refused}");
}

#[test]
fn a_pool_that_is_all_but_another_mods_gets_a_warning() {
    let warnings = |pools: &str| {
        let data = format!("[enemy.cat]\npools = {{ {pools} }}");
        super::shown(&super::content(&[("cats", &data)], &[]).warnings)
    };
    let slip = warnings("crpyt = 1");
    assert!(slip.contains("cats.toml:2") && slip.contains("did you mean `crypt`?"), "{slip}");
    assert_eq!(warnings("crypt = 1, cave2 = 1, attic = 1, attics = 1"), "");
}
