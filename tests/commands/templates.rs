//! `emberkeep new`, and the tutorial that starts with it.

use crate::{dev, emberkeep, run, text};
use emberkeep_tests::{Running, Scratch};

#[test]
fn every_template_passes_its_own_tests_and_is_shown_off() {
    let scratch = Scratch::default();
    let kinds = ["upgrade", "boss", "rules", "data", "script"];
    for kind in kinds {
        let made = run(&scratch, &format!("new my-{kind} --kind {kind}")).exited(0);
        assert!(text(&made.first("note")["message"]).contains(&format!("emberkeep dev my-{kind}")));
        assert!(scratch.read(&format!("my-{kind}/README.md")).contains("emberkeep test"));
        let is_native = !["data", "script"].contains(&kind);
        for file in ["Cargo.toml", ".cargo/config.toml", ".github/workflows/pack.yml"] {
            assert_eq!(scratch.path(&format!("my-{kind}/{file}")).exists(), is_native, "{kind}");
        }
    }
    run(&scratch, "new tear --kind boss").exited(1);
    run(&scratch, "new fine --kind hat").exited(2);
    let tested = run(&scratch, "test .").exited(0);
    for id in kinds.map(|kind| format!("my-{kind}")) {
        assert!(tested.all("test").iter().filter(|it| it["mod"] == id).count() >= 2, "{id}");
    }

    let alive = |id: &str| dev(&scratch, id).expect("status")["alive"].clone();
    assert_eq!(alive("my-rules")["my-rules:relic"], 1);
    scratch.data_mod("tough", "[patch.enemy.\"ogre:ogre\"]\nhealth = 99");
    assert_eq!(alive("tough")["ogre:ogre"], 1);
    assert!(alive("my-upgrade").as_object().unwrap().len() > 1, "it has nothing to be tried on");
}

/// Does what each block of the page says: `sh` is run, and `diff` is made in the file that it names.
#[test]
fn the_tutorial_works_as_written() {
    let scratch = Scratch::default();
    let (mut game, mut edits) = (None::<Running>, 0);
    let page = include_str!("../../docs/first-enemy.md");
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", lines) => {
                for line in lines.lines().map(|line| line.split('#').next().unwrap().trim()) {
                    match line.strip_prefix("emberkeep ") {
                        Some(command) if command.starts_with("dev ") => {
                            let running =
                                game.insert(Running::start(&mut emberkeep(&scratch, command)));
                            running.expect_log("imp is ready");
                            running.expect_where("status", |it| it["alive"]["imp:imp"] == 1);
                        }
                        Some(command) => {
                            game = None;
                            run(&scratch, command).exited(0);
                        }
                        None => {
                            assert!(scratch.path(line.strip_prefix("$EDITOR ").unwrap()).is_file())
                        }
                    }
                }
            }
            ("diff", lines) => {
                let (file, lines) = lines.strip_prefix("--- ").unwrap().split_once('\n').unwrap();
                let mut contents = scratch.read(file);
                for hunk in lines.split("@@\n") {
                    let side = |other| {
                        let kept = hunk.lines().filter(|line| !line.starts_with(other));
                        kept.map(|line| format!("{}\n", &line[1..])).collect::<String>()
                    };
                    assert!(contents.contains(&side('+')), "{file} has no\n{}", side('+'));
                    contents = contents.replacen(&side('+'), &side('-'), 1);
                }
                scratch.write(file, contents);
                let what = if file.ends_with(".rs") { "code" } else { "data" };
                if let Some(game) = game.as_mut().filter(|_| !file.contains("/tests/")) {
                    game.expect_where("reloaded", |it| it["mod"] == "imp" && it["what"] == what);
                    edits += 1;
                }
            }
            (other, _) => panic!("a block of {other} is not tested"),
        }
    }
    assert!(edits >= 3 && scratch.path("imp.zip").is_file());
}
