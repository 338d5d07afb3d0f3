//! `emberkeep balance`.

use crate::{emberkeep, run, text};
use emberkeep_tests::{Scratch, fixture};
use serde_json::Value;

/// A short fight, so that many seeds cost little.
const SKIRMISH: &str = "balance --rules arena --spawn slime=4 --spawn wolf=1 --ticks 1800";

fn measure<'a>(findings: &'a Value, name: &str, id: &str) -> &'a Value {
    let is_it = |row: &&Value| row["measure"] == name && row["id"].as_str().unwrap_or("") == id;
    findings["measures"].as_array().unwrap().iter().find(is_it).unwrap()
}

#[test]
fn an_empty_mod_changes_nothing_and_tripled_health_is_real() {
    let scratch = Scratch::default();
    scratch.data_mod("empty", "");
    let patch = |id| format!("[patch.enemy.\"{id}:{id}\"]\nhealth = \"base * 3\"\n");
    scratch.data_mod("tough", &["slime", "wolf"].map(patch).concat());
    run(&scratch, "pack empty --out nothing.zip").exited(0);
    let against = |id| {
        run(&scratch, &format!("{SKIRMISH} --runs 12 --against {id}"))
            .exited(0)
            .first("balance")
            .clone()
    };

    let empty = against("nothing.zip");
    assert_eq!(empty["against"], "empty");
    assert!(empty["runs"] == 12 && empty["win_rate"] == empty["against_win_rate"]);
    for row in empty["measures"].as_array().unwrap() {
        assert!(row["estimate"] == row["against"] && row["change"]["real"] == false, "{row}");
    }
    let tough = against("tough");
    let slime = measure(&tough, "time_to_kill", "slime:slime");
    assert_eq!(slime["estimate"], measure(&empty, "time_to_kill", "slime:slime")["estimate"]);
    assert!(slime["change"]["real"] == true && slime["change"]["interval"][0].as_f64() > Some(0.0));
    assert_eq!(measure(&tough, "depth", "")["change"]["real"], false);
    assert_eq!(tough["endings"]["unfinished"], 12);
}

#[test]
fn a_record_agrees_with_the_same_run_in_sim() {
    let scratch = Scratch::default();
    // A hero who dies of the first wound loses early.
    let flags =
        "--seed 5 --set hero.hero:hero.health=1 --give crit --spawn ogre=12 --spawn wayfarer=1";
    let summary = run(&scratch, &format!("sim {flags}")).exited(0).first("summary").clone();
    let played = run(&scratch, &format!("balance --runs 1 {flags}")).exited(0);
    let findings = played.first("balance");
    let value = |name, id| measure(findings, name, id)["estimate"]["value"].as_f64().unwrap();
    assert!(summary["outcome"] == "lost" && findings["win_rate"] == 0.0);
    assert_eq!((60.0 * value("seconds", "")).round(), summary["tick"].as_f64().unwrap());
    assert_eq!(value("depth", ""), summary["depth"].as_f64().unwrap());
    assert!(value("damage", "") >= 1.0 && value("upgrade_win_rate", "upgrades:crit") == 0.0);
    assert!(value("damage_per_enemy", "ogre:ogre") >= 0.0);
    assert!(!findings.to_string().contains("wayfarer"), "a bystander is no enemy");
}

#[test]
fn shards_merge_into_just_the_whole_and_strangers_are_refused() {
    let scratch = Scratch::default();
    let sweep = |flags: &str| run(&scratch, &format!("{SKIRMISH} --runs 5 {flags}")).exited(0);
    let whole = sweep("--threads 2 --out whole.json --csv whole.csv --report whole.html");
    sweep("--threads 1 --shard 1/2 --out 1.json");
    sweep("--threads 1 --shard 2/2 --out 2.json");
    sweep("--threads 1 --shard 2/2 --out other.json --set enemy.wolf.speed=1");
    let merge = |files: &str| run(&scratch, &format!("balance --merge {files}"));
    let merged = merge("2.json 1.json --out all.json --csv all.csv --report all.html").exited(0);
    assert_eq!(merged.first("balance"), whole.first("balance"));
    for extension in ["json", "csv", "html"] {
        assert_eq!(
            scratch.read(&format!("all.{extension}")),
            scratch.read(&format!("whole.{extension}"))
        );
    }

    let shard = scratch.read("2.json");
    scratch.write("cut.json", &shard[..shard.len() / 2]);
    scratch.write("later.json", shard.replacen("\"version\":1", "\"version\":2", 1));
    scratch.write("short.json", shard.replacen("\"runs\":5", "\"runs\":50", 1));
    for (files, words) in [
        ("1.json", "shard 2/2 is missing"),
        ("1.json 2.json 1.json", "and so is"),
        ("1.json other.json", "another --set"),
        ("1.json whole.json", "number of shards"),
        ("1.json cut.json", "not a whole file"),
        ("1.json later.json", "later version"),
        ("short.json", "damaged"),
    ] {
        let refused = merge(files).exited(1);
        assert!(text(&refused.first("problem")["message"]).contains(words), "{refused:#?}");
    }
    for flags in ["--shard 3/2 --out x", "--shard 1/2", "--runs 0", "--merge 1.json --seed 2"] {
        run(&scratch, &format!("balance {flags}")).exited(2);
    }

    // A file from a stranger can hold any text at all.
    let hostile = r"=cmd|<script>alert(1)</script>\u001b[2J\n";
    scratch.write("hostile.json", scratch.read("whole.json").replace("slime:slime", hostile));
    let mut command =
        emberkeep(&scratch, "balance --merge hostile.json --csv x.csv --report x.html");
    let table = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(table.contains(r"</script>\u{1b}[2J ") && !table.contains('\x1b'), "{table}");
    assert!(scratch.read("x.csv").contains("time_to_kill,'=cmd|"));
    let page = scratch.read("x.html");
    assert!(
        page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("http:")
    );
}

#[test]
fn faulted_runs_are_counted_and_left_out() {
    let scratch = Scratch::default();
    let mut command = emberkeep(
        &scratch,
        &format!(
            "{SKIRMISH} --runs 2 --threads 1 --spawn faulty --set enemy.faulty.fault=abort --mod"
        ),
    );
    let finished = emberkeep_tests::Finished::run(command.arg(fixture("faulty"))).exited(3);
    let findings = finished.first("balance");
    assert_eq!(findings["endings"]["faulted_seeds"], serde_json::json!([1, 2]));
    assert!(findings["win_rate"].is_null() && finished.all("fault").len() == 1);
}
