//! Scripts as they are read and bound, and the manual's.

use super::{plan, scripted};
use emberkeep_api::vec2;
use emberkeep_content::{FileCache, ModData, ModInput};
use emberkeep_files::Problem;
use emberkeep_mods::ModFolder;
use emberkeep_tests::{Plan, Scratch};

const MANUAL: &str = include_str!("../../../docs/scripts.md");

fn problems(scratch: &Scratch) -> Vec<Problem> {
    let folder = ModFolder::open(&scratch.path("m")).unwrap();
    let assemble = |data| {
        emberkeep_content::assemble(
            &[ModInput { folder: Some(&folder), data: &data, code: None }],
            &[],
        )
    };
    ModData::read(&folder, &mut FileCache::default()).and_then(assemble).err().unwrap_or_default()
}

fn with_script(script: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::default();
    scratch.data_mod("m", "[enemy.bat]\n[shot.dart]\n[upgrade.charm]\n[enemy.elk.tuning]\n");
    scratch.write("m/scripts/m.ember", script);
    scratch
}

#[test]
fn what_the_game_does_not_have_is_refused_with_advice() {
    for (script, said) in [
        ("enemy bta {}", "did you mean `bat`?"),
        ("prop bat {}", "`[enemy.bat]`"),
        ("enemy 'ogre:ogre' {}", "put `override` first"),
        ("enemy bat {}; enemy bat {}", "two blocks"),
        ("on thinc {}", "did you mean `think`?"),
        ("on tick {}", "one of: input, think"),
        ("on Damaged {}", "did you mean `Damage`?"),
        ("on caused Damage {}", "block of an entity"),
        ("enemy bat { on caused RoomEntered {} }", "no field `by`"),
        ("use 'gone:Event'", "the mod gone is not enabled"),
        ("on think { fire('drat', [1, 0]) }", "did you mean `dart`?"),
        ("on think { spawn('charm', me) }", "this upgrade"),
        ("on think { log(stat(me, 'sped')) }", "did you mean `speed`?"),
        ("on think { log(setting('loud')) }", "[setting.loud]"),
        ("on think { me.team = 'heros' }", "did you mean `Heroes`?"),
        ("on think { me.Body.previous = [0, 0] }", "only the game itself"),
        ("on think { emit RunStarted() }", "only the game itself"),
        ("on Damage { cancel() }", "`modify`"),
        ("enemy bat { tuning x = 1; on think { x = 2 } }", "data files"),
        ("enemy bat { tuning shot: id = 'drat' }", "did you mean `dart`?"),
        ("enemy bat { tuning t: timer }", "make it `state`"),
        ("tuning x = 1", "config NAME"),
        ("enemy bat { state a: list of 99 vector; state b: list of 99 id }", "1024 bytes"),
    ] {
        let found = problems(&with_script(format!("# First.\n{script}\n")));
        let [problem] = &found[..] else { panic!("{script}: {found:#?}") };
        assert!(problem.to_string().contains(said), "{script}: {problem}");
        assert_eq!((problem.line, problem.mod_id.as_deref()), (Some(2), Some("m")), "{script}");
        assert!(problem.file.as_ref().unwrap().ends_with("scripts/m.ember"));
    }
}

#[test]
fn a_data_file_is_held_to_the_scripts_tuning() {
    let scratch = with_script("enemy elk {\n  tuning sight = 5 from 0 to 9  # How far it sees.\n}");
    for (line, said) in [("sight = 10", "How far it sees."), ("sigth = 1", "did you mean `sight`?")]
    {
        scratch.data_mod("m", &format!("[enemy.elk.tuning]\n{line}\n"));
        let found = problems(&scratch);
        assert!(
            matches!(&found[..], [it] if it.line == Some(2) && it.to_string().contains(said)),
            "{found:#?}"
        );
    }
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let text = "on think {\n    log(\"né\")\n}\n";
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (name, bytes) in [
        ("a.ember", windows.clone().into_bytes()),
        ("a.ember", utf16(&windows)),
        ("deep/A.EMBER", text.trim_end().into()),
    ] {
        let (scratch, folder) = scripted("", "");
        scratch.write(&format!("test/scripts/{name}"), bytes);
        for litter in [".a.ember.swp", "a.ember~", "#a.ember#", ".#a.ember", "a.ember.bak"] {
            scratch.write(&format!("test/scripts/{litter}"), "on think { log(");
        }
        assert_eq!(Plan::new("arena").with_mod(folder).start().logs, ["né"], "{name}");
    }
}

#[test]
fn a_script_caught_in_mid_save_changes_nothing() {
    let text = "on think { log(1) }\non draw { log(2) }\n";
    let scratch = with_script(text);
    let (folder, mut cache) = (ModFolder::open(&scratch.path("m")).unwrap(), FileCache::default());
    let whole = ModData::read(&folder, &mut cache).unwrap();
    for end in 0..text.len() - 1 {
        std::fs::write(scratch.path("m/scripts/m.ember"), &text[..end]).unwrap();
        assert!(ModData::read(&folder, &mut cache).unwrap().is_same_as(&whole), "cut at {end}");
    }
}

#[test]
fn the_manuals_examples_run() {
    let examples: Vec<_> =
        MANUAL.split("```ember\n").skip(1).map(|it| it.split("```").next().unwrap()).collect();
    assert_eq!(examples.len(), 5);
    for example in examples {
        let data = if example.contains("tuning nap") { "[enemy.bat.tuning]\nnap = 1" } else { "" };
        let mut game = plan(data, example).1.start();
        game.spawn("bat", vec2(16.0, 12.0));
        game.run(100);
    }
}

#[test]
fn the_manuals_status_adds_to_another_mods_enemy() {
    let example = MANUAL.split("```ember\n").find(|it| it.contains("status hex")).unwrap();
    let example = example.split("```").next().unwrap();
    let slayer = "on Spawned(it) { if it.id == 'ogre:ogre' { kill(it.entity) } }";
    let mut game = plan("", &format!("{example}{slayer}")).1.start();
    game.command(emberkeep_sim::Command::SpawnAt(game.id("ogre"), vec2(16.0, 8.0)));
    game.run(1);
    assert_eq!((game.bodies("ogre").len(), game.bodies("dart").len()), (0, 8));
}

#[test]
fn the_manual_names_every_function() {
    let hosts = emberkeep_scripted::signatures().iter().map(|it| it.name);
    for name in hosts.chain(emberkeep_script::built_in_names()) {
        let spellings = [format!("`{name}("), format!("`{name}`"), format!("`.{name}`")];
        assert!(spellings.iter().any(|it| MANUAL.contains(it)), "it lacks {name}");
    }
}
