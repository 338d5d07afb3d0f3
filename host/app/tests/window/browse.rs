//! The Browse tab, over a real index.

use crate::desk::{Desk, find};
use crate::mods::{asks, run, wait_for_title};
use crate::{GOLD, ROBE, hero};
use emberkeep_tests::MockServer;
use std::io::{Read, Write};
use std::process::Stdio;

/// Its heading is dimmed while anything is in front.
fn shows_mods(picture: &image::RgbImage) -> bool {
    find(picture, GOLD, 14..66, 8..28).len() > 150
}

fn copy(desk: &Desk, text: &str) {
    let mut xclip = desk.command("xclip");
    let mut xclip = xclip
        .args(["-selection", "clipboard"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    xclip.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    assert!(xclip.wait().unwrap().success());
}

#[test]
fn a_player_adds_an_index_installs_from_it_and_has_a_saves_mods_fetched() {
    let desk = Desk::new();
    desk.scratch.write("all/apples/mod.toml", "[mod]\nid = 'apples'\nversion = '1.0.0'");
    desk.scratch.write("all/apples/data/apples.toml", "[enemy.apple]\nhealth = 50");
    desk.scratch.write(
        "all/wasps/mod.toml",
        "[mod]\nid = 'wasps'\nversion = '1.0.0'\n[dependencies]\napples = '*'",
    );
    desk.scratch.write("all/wasps/data/wasps.toml", "[enemy.wasp]\nhealth = 50");
    run(&desk, "pack all --out all.zip");
    run(&desk, "index add index all.zip");
    let server = MockServer::start(desk.scratch.path("index"));

    let mut game = desk.start(desk.emberkeep().arg("play"));
    wait_for_title(&desk, 264);
    copy(&desk, &server.url);
    desk.hands("key Up key Up key Return key Up key Left key Return");
    desk.wait_for("the ways to add a mod", asks);
    desk.hands("key Down key Down key Return");
    desk.wait_for("the question about the index", |it| {
        asks(it) && find(it, GOLD, 200..440, 100..118).is_empty()
    });
    assert!(server.requests.lock().unwrap().is_empty());
    desk.hands("key Down key Return");
    desk.wait_for("the index added", |it| {
        !server.requests.lock().unwrap().is_empty() && shows_mods(it)
    });
    desk.hands("key Left key Return");
    desk.wait_for("a picture of the first mod", |it| {
        (150..280).all(|y| it[(283, y)] == it[(283, 150)] && it[(283, y)] != it[(274, y)])
    });

    // The window goes on while the server says nothing, and Escape gives up.
    let (stalls, stalled) = std::sync::mpsc::channel();
    server.misbehave(move |path, stream| {
        path.ends_with(".zip") && stalls.send(()).is_ok() && stream.read(&mut [0]).is_ok()
    });
    desk.hands("type wasp");
    desk.wait_for("one mod", |it| it[(25, 100)] == it[(25, 200)] && it[(30, 102)] == it[(25, 200)]);
    desk.hands("key Return");
    stalled.recv().unwrap();
    desk.wait_for("the download", |it| !shows_mods(it));
    server.misbehave(|_, _| false);
    desk.hands("key Escape");
    desk.wait_for("the list again", shows_mods);
    desk.hands("key Return");
    game.expect_where("reloaded", |it| it["mod"] == "wasps");
    desk.hands("key Escape key Escape key Up key Up key Up key Return key Return key Return");
    desk.wait_for("the hero", |it| {
        hero(it).is_some() && find(it, ROBE, 64..200, 280..332).is_empty()
    });
    desk.hands("key Escape key Up key Return");
    game.finish().exited(0);

    run(&desk, "mods remove wasps apples");
    let mut game = desk.start(desk.emberkeep().arg("play"));
    wait_for_title(&desk, 250);
    desk.hands("key Return");
    let offer = desk.wait_for("the offer to fetch", asks);
    let answers = |it: &_| find(it, GOLD, 200..440, 160..280);
    desk.hands("key Return");
    desk.wait_for("the offer to switch", |it| asks(it) && answers(it) != answers(&offer));
    desk.hands("key Return");
    game.expect_where("reloaded", |it| it["mod"] == "wasps");
}
