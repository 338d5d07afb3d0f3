//! Packing, installing and choosing mods.

use crate::{dev, emberkeep, run, text};
use emberkeep_tests::{Finished, Running, Scratch, fixture, library_of};
use serde_json::{Value, json};
use std::fs;
use std::time::{Duration, Instant};

const RATS: &str = "[enemy.rat]\nhealth = 40\nspeed = 3\n";
const FIGHT: &str = "sim --seed 3 --rules arena --ticks 200 --spawn rat=4";

fn started(done: &Finished) -> Vec<&str> {
    done.first("started")["mods"].as_array().unwrap().iter().map(text).collect()
}

/// The `mod` event of each mod that is not the game's own.
fn installed(scratch: &Scratch) -> Vec<Value> {
    let listed = run(scratch, "mods list").exited(0).events.into_iter();
    listed.filter(|it| it["event"] == "mod" && it["base"] == false).collect()
}

fn messages<'a>(done: &'a Finished, event: &str) -> Vec<&'a str> {
    done.all(event).into_iter().map(|it| text(&it["message"])).collect()
}

#[test]
fn whoever_installs_an_export_gets_the_same_state_hash() {
    let (author, player) = (Scratch::default(), Scratch::default());
    let sized = "[setting.size]\nvalue = 1\nmax = 9\n[enemy.rat]\nhealth = \"40 * size\"";
    author.data_mod("rats", sized);
    run(&author, "mods install rats").exited(0);
    let plain = run(&author, FIGHT).exited(0);
    run(&author, "mods set rats size=10").exited(1);
    assert_eq!(run(&author, "mods set rats size=2.5").exited(0).first("setting")["value"], 2.5);
    assert_ne!(run(&author, FIGHT).first("summary")["hash"], plain.first("summary")["hash"]);
    run(&author, "mods disable wolf").exited(0);
    let theirs = run(&author, FIGHT).exited(0);
    assert!(started(&theirs).contains(&"rats") && !started(&theirs).contains(&"wolf"));
    for name in ["a.zip", "b.zip"] {
        run(&author, &format!("mods export --out {name}")).exited(0);
    }
    let pack = fs::read(author.path("a.zip")).unwrap();
    assert_eq!(pack, fs::read(author.path("b.zip")).unwrap());

    player.write("pack.zip", pack);
    player.data_mod("bats", "[enemy.bat]\nhealth = 1");
    let given = run(&player, &format!("{FIGHT} --mod pack.zip")).exited(0);
    run(&player, "mods install bats pack.zip").exited(0);
    for ours in [given, run(&player, FIGHT).exited(0)] {
        assert_eq!(started(&ours), started(&theirs));
        assert_eq!(ours.first("summary")["hash"], theirs.first("summary")["hash"]);
    }

    let own = run(&player, "sim --ticks 1 --profile default").exited(0);
    assert!(started(&own).contains(&"bats") && !started(&own).contains(&"rats"));
    let safe = run(&player, "sim --ticks 1 --safe-mode --mod bats").exited(0);
    assert!(
        started(&safe).contains(&"wolf") && !started(&safe).iter().any(|it| it.ends_with("ats"))
    );
}

#[test]
fn a_folder_packs_to_the_same_bytes_wherever_and_whenever_it_was_written() {
    let zips = [false, true].map(|is_littered| {
        let scratch = Scratch::default();
        scratch.data_mod("rats", RATS);
        if is_littered {
            run(&scratch, "pack rats --out rats/earlier.zip").exited(0);
            scratch.write("rats/.git/HEAD", "x");
            scratch.write("rats/data/rats.toml~", "x");
        }
        let done = run(&scratch, "pack rats").exited(0);
        assert_eq!(done.first("packed")["file"], "rats-1.0.0.zip");
        run(&scratch, "check rats-1.0.0.zip").exited(0);
        fs::read(scratch.path("rats-1.0.0.zip")).unwrap()
    });
    assert_eq!(zips[0], zips[1]);
}

#[test]
fn a_typo_is_not_packed_but_a_mod_that_needs_an_absent_one_is() {
    let scratch = Scratch::default();
    scratch.data_mod("rats", "[enemy.rat]\nhelth = 3\n");
    let done = run(&scratch, "pack rats --out rats.zip").exited(1);
    assert_eq!(done.first("problem")["line"], 2);
    assert!(!scratch.path("rats.zip").exists());
    scratch.replace("rats/data/rats.toml", "helth", "health");
    scratch
        .write("rats/mod.toml", scratch.read("rats/mod.toml") + "[dependencies]\ncats = \"1\"\n");
    run(&scratch, "pack rats --out rats.zip").exited(0);
}

#[test]
fn a_bad_installed_mod_takes_out_only_itself_and_those_that_need_it() {
    let scratch = Scratch::default();
    scratch.data_mod("rats", RATS);
    scratch.data_mod("typo", "[enemy.typo]\nhelth = 1");
    for (id, need) in [("tough-ogres", "ogre = '^1.2'"), ("fan", "typo = '*'")] {
        scratch.data_mod(id, "");
        scratch.replace(
            &format!("{id}/mod.toml"),
            "[mod]",
            &format!("[dependencies]\n{need}\n[mod]"),
        );
    }
    let fix = "Enable ogre 1.2 or later: tough-ogres needs it";
    let done = run(&scratch, "mods install rats typo tough-ogres fan").exited(0);
    assert_eq!(messages(&done, "problem"), [fix, "typo:typo has no field `helth`"]);
    scratch.write("home/mods/cut.zip", "PK\x03\x04");

    let done = run(&scratch, FIGHT).exited(0);
    let extras = ["rats", "typo", "tough-ogres", "fan"].map(|it| started(&done).contains(&it));
    assert_eq!(extras, [true, false, false, false]);
    let problems = messages(&done, "problem").join("\n");
    for part in [fix, "helth", "See to the problem with typo: fan needs it", "cut off"] {
        assert!(problems.contains(part), "{part} is not in {problems}");
    }

    scratch.write("twin/mod.toml", scratch.read("rats/mod.toml"));
    let done = run(&scratch, "sim --ticks 1 --mod rats --mod twin").exited(1);
    assert!(messages(&done, "problem").iter().any(|it| it.ends_with("both have the id rats")));
}

#[test]
fn native_code_neither_builds_nor_runs_before_consent_and_then_plays_with_no_cargo() {
    let scratch = Scratch::default();
    let (built, ran) = (scratch.path("built"), scratch.path("ran"));
    let code = format!(
        "#[emberkeep_api::main]\nfn register(_: &mut emberkeep_api::Registry) {{ std::fs::write({ran:?}, \"\").unwrap() }}"
    );
    scratch.native_mod("tattle", "", &code);
    scratch.write(
        "tattle/build.rs",
        format!("fn main() {{ std::fs::write({built:?}, \"\").unwrap() }}"),
    );
    let take = |path| fs::remove_file(path).is_ok();
    let plays = |done: Finished| started(&done.exited(0)).contains(&"tattle");

    // As source.
    let done = run(&scratch, "mods install tattle").exited(0);
    assert!(messages(&done, "note").iter().any(|it| it.contains("not sandboxed")));
    let listed = &installed(&scratch)[0];
    assert!(listed["native"] == true && listed["trusted"] == false, "{listed}");
    assert!(!plays(run(&scratch, "sim --ticks 1")) && !take(&built) && !take(&ran));
    run(&scratch, "mods trust tattle").exited(0);
    run(&scratch, "mods list").exited(0);
    assert!(!take(&built));
    assert!(plays(run(&scratch, "sim --ticks 1")) && take(&built) && take(&ran));
    assert!(plays(run(&scratch, "sim --ticks 1")) && !take(&built) && take(&ran));
    run(&scratch, "mods remove tattle").exited(0);

    // As a library.
    run(
        &scratch,
        &format!(
            "pack tattle --out home/mods/tattle.zip --target {}",
            emberkeep_mods::Platform::here()
        ),
    )
    .exited(0);
    assert!(take(&ran), "packing a folder is consent to try it");
    run(&scratch, "check home/mods/tattle.zip").exited(0);
    run(&scratch, "mods enable tattle").exited(0);
    assert!(!plays(run(&scratch, "sim --ticks 1")) && !take(&ran));
    let without_cargo = |arguments| {
        Finished::run(emberkeep(&scratch, arguments).env("CARGO", scratch.path("no-cargo")))
    };
    assert!(plays(without_cargo("sim --ticks 1 --mod home/mods/tattle.zip")) && take(&ran));
    run(&scratch, "mods install home/mods/tattle.zip --trust").exited(0);
    assert!(!take(&ran) && plays(without_cargo("sim --ticks 1")) && take(&ran));
}

/// With a cargo that builds for this machine when it is asked for another.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_build_for_another_platform_is_filed_under_it_and_refused_here() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::default();
    scratch.native_mod("far", "", "");
    scratch.replace("far/Cargo.toml", "emberkeep-api = \"0.1\"", "");
    let script = format!("#!/bin/bash\nexec '{}' \"${{@/#riscv64-/x86_64-}}\"", env!("CARGO"));
    let cargo = scratch.write("cargo", script);
    fs::set_permissions(&cargo, fs::Permissions::from_mode(0o755)).unwrap();
    let mut pack = emberkeep(&scratch, "pack far --target linux-riscv64 --out far.zip");
    let done = Finished::run(pack.env("CARGO", cargo)).exited(0);
    assert_eq!(done.first("packed")["platforms"], json!(["linux-riscv64"]));
    let done = run(&scratch, "check far.zip").exited(1);
    assert_eq!(done.first("problem")["help"], "it has libraries for linux-riscv64");
    run(&scratch, "pack far --target amiga").exited(2);
}

#[test]
fn a_packed_build_has_none_of_its_authors_flags_or_paths() {
    let scratch = Scratch::default();
    let code = r#"#[cfg(authors_flag)] compile_error!("it was built with its author's flags");
        #[emberkeep_api::main]
        fn register(game: &mut emberkeep_api::Registry) { game.log("here"); }"#;
    scratch.native_mod("plain", "", code);
    // The trial of a native build takes its author's flags, which would compile everything again.
    let mut pack = crate::with_wasm(&scratch, "pack plain --out plain.zip");
    Finished::run(pack.env("RUSTFLAGS", "--cfg authors_flag")).exited(0);
    let here = emberkeep_mods::Platform::here();
    run(&scratch, &format!("pack plain --out plain.zip --target {here}")).exited(0);
    let bundle = emberkeep_mods::Bundle::read(&scratch.path("plain.zip")).unwrap();
    bundle.packages[0].unpack(&scratch.path("out")).unwrap();
    let library = emberkeep_mods::ModFolder::open(&scratch.path("out")).unwrap().library().unwrap();
    let text = String::from_utf8_lossy(&fs::read(library).unwrap()).into_owned();
    let sdk = emberkeep_workshop::Sdk::locate().unwrap();
    for folder in [&std::env::home_dir().unwrap(), sdk.root(), scratch.root()] {
        assert!(!text.contains(folder.join("").to_str().unwrap()), "{folder:?}");
    }
}

fn install_faulty(scratch: &Scratch) {
    let data = fs::read_to_string(fixture("faulty/data/faulty.toml")).unwrap();
    scratch.prebuilt_mod("faulty", &data, &library_of(&fixture("faulty")).bytes);
    run(scratch, "mods install faulty --trust").exited(0);
}

#[test]
fn an_installed_library_that_begins_to_fail_as_it_loads_costs_only_itself() {
    let scratch = Scratch::default();
    install_faulty(&scratch);
    assert!(started(&run(&scratch, "sim --ticks 1").exited(0)).contains(&"faulty"));
    for how in ["abort", "panic"] {
        let done = Finished::run(emberkeep(&scratch, "sim --ticks 9").env("FAULTY_AT_LOAD", how));
        let blames = |it: &Value| it["mod"] == "faulty" && it["event"] != "log";
        assert!(done.events.iter().any(blames) && !started(&done).contains(&"faulty"), "{done:?}");
        assert_eq!(done.first("summary")["tick"], 9);
    }
}

#[test]
fn a_running_game_goes_on_when_another_copy_removes_its_mod() {
    let scratch = Scratch::default();
    install_faulty(&scratch);
    scratch.data_mod("rats", RATS);
    let mut game = dev(&scratch, "rats --spawn faulty");
    run(&scratch, "mods remove faulty").exited(0);
    assert!(installed(&scratch).is_empty());
    scratch.replace("rats/data/rats.toml", "40", "41");
    assert_eq!(game.expect("reloaded")["mod"], "rats");
    assert_eq!(game.expect("status")["alive"]["faulty:faulty"], 1);
}

#[test]
fn a_kill_during_an_install_leaves_the_old_state_whole() {
    let scratch = Scratch::default();
    let write_set = |version: &str| {
        for id in ["a", "b", "c", "d"] {
            scratch.write(
                &format!("set/{id}/mod.toml"),
                format!("[mod]\nid = '{id}'\nversion = '{version}'"),
            );
            for number in 0..30 {
                fs::write(scratch.path(&format!("set/{id}/{number}.txt")), version).unwrap();
            }
        }
    };
    let folders = || {
        let entries = fs::read_dir(scratch.path("home/library")).unwrap().flatten();
        entries.filter(|it| it.path().is_dir()).count()
    };
    write_set("1.0.0");
    run(&scratch, "mods install set").exited(0);
    let (old, mut interrupted) = (installed(&scratch), 0);
    write_set("2.0.0");
    // Each kill comes once one more of the new mods has begun to be written.
    for begun in [1, 2, 3, 4].repeat(5) {
        let install = Running::start(&mut emberkeep(&scratch, "mods install set"));
        let deadline = Instant::now() + Duration::from_secs(120);
        while folders() < old.len() + begun {
            assert!(Instant::now() < deadline, "the install never began");
            std::thread::yield_now();
        }
        drop(install);
        let now = installed(&scratch);
        if now == old {
            interrupted += 1;
            assert_eq!(folders(), old.len(), "what the kill left has been cleared away");
        } else {
            assert!(now.len() == 4 && now.iter().all(|it| it["version"] == "2.0.0"), "{now:?}");
            run(&scratch, "mods remove a@2.0.0 b@2.0.0 c@2.0.0 d@2.0.0").exited(0);
        }
        if interrupted == 4 {
            break;
        }
    }
    assert!(interrupted > 0);
    assert!(started(&run(&scratch, "sim --ticks 1").exited(0)).contains(&"d"));
}

#[test]
fn a_save_or_a_replay_offers_the_mods_that_it_was_made_with() {
    let scratch = Scratch::default();
    scratch.data_mod("rats", RATS);
    run(&scratch, "mods install rats").exited(0);
    let then = run(&scratch, &format!("{FIGHT} --record run.replay --save run.save")).exited(0);
    scratch.replace("rats/mod.toml", "1.0.0", "2.0.0");
    scratch.replace("rats/data/rats.toml", "health = 40", "health = 1\nradius = 1");
    run(&scratch, "mods install rats").exited(0);

    let offer = "add --switch-mods, which will use rats 1.0.0 in place of 2.0.0";
    for (command, status) in
        [("replay run.replay --headless", 1), ("sim --load run.save --ticks 0", 0)]
    {
        let done = run(&scratch, command).exited(status);
        assert!(messages(&done, "note").iter().any(|it| it.ends_with(offer)), "{done:?}");
        let done = run(&scratch, &format!("{command} --switch-mods")).exited(0);
        assert_eq!(done.first("summary")["hash"], then.first("summary")["hash"]);
    }
    assert_eq!(installed(&scratch)[0]["version"], "2.0.0");
}

#[test]
fn bisect_finds_the_mods_that_only_fault_together() {
    let scratch = Scratch::default();
    install_faulty(&scratch);
    let fuse = "[patch.enemy.\"faulty:faulty\"]\ntuning = { fault = \"panic\", at = 20 }";
    for (id, data) in [("ants", ""), ("bees", ""), ("fuse", fuse), ("rats", RATS)] {
        scratch.data_mod(id, data);
    }
    scratch.replace("fuse/mod.toml", "[mod]", "[dependencies]\nfaulty = '*'\n[mod]");
    run(&scratch, "mods install ants fuse rats").exited(0);
    let flags = "--rules arena --spawn faulty --mod bees";
    run(&scratch, &format!("sim {flags} --ticks 10 --record fine.replay")).exited(0);
    run(&scratch, "mods bisect fine.replay --mod bees").exited(1);

    run(&scratch, &format!("sim {flags} --ticks 40 --record bad.replay")).exited(3);
    let report = fs::read_dir(scratch.path("home/faults")).unwrap().next().unwrap().unwrap().path();
    for replay in [report.join("fault.replay"), scratch.path("bad.replay")] {
        let done =
            Finished::run(emberkeep(&scratch, "mods bisect --mod bees").arg(replay)).exited(0);
        let found = done.first("bisected");
        assert_eq!((&found["mods"], text(&found["mod"])), (&json!(["faulty", "fuse"]), "faulty"));
    }
}
