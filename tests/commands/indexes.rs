//! Publishing mods in an index, and getting them from one.

use crate::{emberkeep, run, text, with_wasm};
use emberkeep_index::{About, Publisher, Release};
use emberkeep_mods::Bundle;
use emberkeep_tests::{Finished, MockServer, Running, Scratch, WebServer};
use serde_json::{Value, json};
use std::fs;
use std::io::{Read, Write};
use std::process::Command;

/// Makes a data mod's folder. `manifest` follows its id and version.
fn make(scratch: &Scratch, release: &str, manifest: &str, data: &str) {
    let (id, version) = release.split_once(' ').unwrap();
    scratch.data_mod(id, data);
    scratch.write(
        &format!("{id}/mod.toml"),
        format!("[mod]\nid = '{id}'\nversion = '{version}'\n{manifest}"),
    );
}

/// Lists a mod with no checks, as anyone can.
fn list(scratch: &Scratch, index: &str, release: &str, manifest: &str) {
    make(scratch, release, manifest, &format!("# from {index}"));
    let id = release.split(' ').next().unwrap();
    let bundle = Bundle::read(&scratch.path(id)).unwrap();
    fs::remove_dir_all(scratch.path(id)).unwrap();
    let zip = bundle.zip().unwrap();
    let mut publisher = Publisher::open(&scratch.path(index)).unwrap();
    publisher.add(id, Release::of(&bundle.packages[0], &zip), &zip, About::default()).unwrap();
}

/// As a player with another home, and no cargo.
fn player(scratch: &Scratch, home: &str, words: &str) -> Finished {
    Finished::run(
        emberkeep(scratch, words).env("EMBERKEEP_HOME", scratch.path(home)).env("CARGO", "none"),
    )
}

/// The installed mods that are on.
fn enabled(scratch: &Scratch) -> String {
    let done = run(scratch, "mods list").exited(0);
    let own = done.all("mod").into_iter().filter(|it| it["base"] == false && it["enabled"] == true);
    Vec::from_iter(own.map(|it| format!("{} {}", text(&it["id"]), text(&it["version"])))).join(", ")
}

#[track_caller]
fn refused(done: Finished, cause: &str) {
    let done = done.exited(1);
    let last = text(&done.all("problem").last().unwrap()["message"]);
    assert!(last.contains(cause) && !last.contains('\n'), "{done:#?}");
}

#[test]
fn a_mod_goes_from_new_through_an_index_to_a_player_and_by_a_code_to_another() {
    let scratch = Scratch::default();
    run(&scratch, "new imp").exited(0);
    Finished::run(&mut with_wasm(&scratch, "pack imp --out imp.zip")).exited(0);
    let pack = |release: &str, health: u32| {
        let data = format!(
            "[setting.extra]\nvalue = 0\n[patch.enemy.'imp:imp']\nhealth = '{health} + extra'\npools.floor1 = 50"
        );
        make(
            &scratch,
            release,
            "description = '<script>Tough</script> imps'\ntags = ['hard']\n[dependencies]\nimp = '*'",
            &data,
        );
        run(&scratch, &format!("pack tough --out tough{health}.zip")).exited(0);
    };
    pack("tough 1.0.0", 5);
    refused(
        run(&scratch, "index add index tough5.zip"),
        "Add an index that has imp: tough 1.0.0 needs it",
    );
    let listed = run(&scratch, "index add index tough5.zip imp.zip").exited(0);
    assert!(listed.all("listed").iter().all(|it| it["played"]["ticks"].as_u64() > Some(1000)));
    let listing: Value = serde_json::from_str(&scratch.read("index/index.json")).unwrap();
    let [imp, tough] = ["imp", "tough"].map(|it| &listing["mods"][it]["about"]);
    assert!(
        imp["defines"].as_array().unwrap().contains(&json!("enemy.imp:imp"))
            && imp["played"]["tick_ms"].as_f64() > Some(0.0)
    );
    assert!(tough["overrides"].as_array().unwrap().contains(&json!("enemy.imp:imp.health")));
    let picture =
        image::open(scratch.path(&format!("index/pictures/{}.png", text(&imp["picture"]))))
            .unwrap();
    assert_eq!((picture.width(), picture.height()), (640, 360));
    let page = scratch.read("index/index.html");
    assert!(page.contains("&lt;script&gt;Tough") && !page.contains("<script"));

    let server = WebServer::start(&scratch.path("index"), None);
    let second = |words: &str| player(&scratch, "second", words).exited(0);
    second(&format!("mods source add {}/index.html", server.url));
    let found = second("mods search HARD tough");
    assert_eq!(found.all("found").len(), 1);
    let found = found.first("found");
    assert_eq!(
        (&found["id"], &found["installed"], &found["runs_as"]),
        (&json!("tough"), &json!(false), &json!("data"))
    );
    // The folders of those names would win.
    ["imp", "tough"].iter().for_each(|it| fs::remove_dir_all(scratch.path(it)).unwrap());
    assert!(second("mods install tough").all("problem").is_empty());
    let play = "sim --seed 4 --ticks 900";
    let old = second(&format!("{play} --save old.save --record old.replay"));
    assert!(old.first("started")["mods"].as_array().unwrap().contains(&json!("imp")));

    pack("tough 1.0.0", 6);
    refused(run(&scratch, "index add index tough6.zip"), "never changes");
    pack("tough 1.1.0", 90);
    run(&scratch, "index add index tough90.zip").exited(0);
    fs::remove_dir_all(scratch.path("tough")).unwrap();
    assert_eq!(second("mods search tough").first("found")["installed_version"], "1.0.0");
    assert_eq!(
        *second("mods update").first("updated"),
        json!({"event": "updated", "id": "tough", "from": "1.0.0", "to": "1.1.0"})
    );
    assert!(second("mods update").all("updated").is_empty());
    second("replay old.replay --headless --switch-mods");

    second("mods set tough extra=7");
    second("mods disable wolf");
    let (code, hash) =
        (second("mods share"), |done: Finished| done.first("summary")["hash"].clone());
    let code = text(&code.first("shared")["code"]);
    run(&scratch, "index yank index tough@1.1.0").exited(0);
    run(&scratch, "index yank index tough@1.0.0").exited(0);
    refused(
        player(&scratch, "third", &format!("mods install {}", &code[..code.len() - 6])),
        "cut off",
    );
    refused(
        player(&scratch, "third", &format!("mods install {code}")),
        &format!("Add the index {}?", server.url),
    );
    assert!(player(&scratch, "third", "mods source list").all("source").is_empty());
    player(&scratch, "third", &format!("mods install {code} --yes")).exited(0);
    assert_eq!(hash(player(&scratch, "third", play).exited(0)), hash(second(play)));

    run(&scratch, &format!("mods source add {}", server.url)).exited(0);
    refused(run(&scratch, "mods install tough"), "yanked");
    assert!(run(&scratch, "mods search tough").all("found").is_empty());
    assert_eq!(
        hash(run(&scratch, "replay old.replay --headless --fetch-mods").exited(0)),
        hash(old)
    );
    assert_eq!(enabled(&scratch), "");
}

#[test]
fn an_index_refuses_what_is_wrong_or_faults_and_never_runs_native_code() {
    let scratch = Scratch::default();
    let zip = |id: &str| {
        Bundle::read(&scratch.path(id)).unwrap().write(&scratch.path(&format!("{id}.zip"))).unwrap()
    };
    make(&scratch, "typo 1.0.0", "", "[enemy.rat]\nhelth = 1");
    make(&scratch, "spinner 1.0.0", "", "[enemy.top]\nhealth = 999");
    scratch.write(
        "spinner/scripts/top.ember",
        "enemy top {\n  on think {\n    while tick > 50 {}\n  }\n}\n",
    );
    scratch.prebuilt_mod("native", "", b"not a library");
    ["typo", "spinner", "native"].into_iter().for_each(zip);
    refused(run(&scratch, "index add index typo.zip"), "helth");
    let spun = run(&scratch, "index add index spinner.zip").exited(1);
    assert!(text(&spun.first("problem")["message"]).contains("a loop that never ends"));
    assert!(!scratch.path("index/index.json").exists());
    let listed = run(&scratch, "index add index native.zip").exited(0);
    assert_eq!(
        (&listed.first("listed")["runs_as"], &listed.first("listed")["played"]),
        (&json!("native"), &Value::Null)
    );

    fs::remove_dir_all(scratch.path("native")).unwrap();
    run(&scratch, "mods source add index").exited(0);
    assert!(
        text(&run(&scratch, "mods install native --yes").exited(0).first("problem")["message"])
            .starts_with("Trust native")
    );
}

#[test]
fn versions_are_solved_for_and_what_is_installed_is_preferred() {
    let scratch = Scratch::default();
    for (release, manifest) in [
        ("lib 1.0.0", ""),
        ("lib 1.5.0", ""),
        ("lib 2.0.0", ""),
        ("lib 3.0.0-beta", ""),
        ("old 1.0.0", "[dependencies]\nlib = '1'"),
        ("both 1.0.0", "[dependencies]\nlib = '1'"),
        ("both 2.0.0", "[dependencies]\nlib = '2'"),
        ("both 3.0.0", "[dependencies]\nemberkeep = '>=99'"),
        ("new 1.0.0", "[dependencies]\nlib = '2'"),
        ("rival 1.0.0", "[conflicts]\nold = '*'"),
    ] {
        list(&scratch, "index", release, manifest);
    }
    run(&scratch, "mods source add index").exited(0);
    run(&scratch, "mods install lib@1.0.0 old").exited(0);
    run(&scratch, "mods install both").exited(0);
    assert_eq!(enabled(&scratch), "both 1.0.0, lib 1.0.0, old 1.0.0");
    refused(
        run(&scratch, "mods install new"),
        "Disable old first: new 1.0.0 needs lib 2 or later, but before 3; old 1.0.0 needs lib 1 or later, but before 2",
    );
    refused(
        run(&scratch, "mods install rival"),
        "Disable old first: rival 1.0.0 conflicts with old",
    );
    refused(run(&scratch, "mods install lib@4"), "Add an index that has lib 4");
    run(&scratch, "mods update").exited(0);
    assert_eq!(enabled(&scratch), "both 1.0.0, lib 1.5.0, old 1.0.0");
    run(&scratch, "mods disable old").exited(0);
    assert_eq!(run(&scratch, "mods install new").exited(0).all("updated").len(), 2);
    assert_eq!(enabled(&scratch), "both 2.0.0, lib 2.0.0, new 1.0.0");
}

#[test]
fn an_index_takes_over_no_id_and_cannot_lie_about_a_zip() {
    let scratch = Scratch::default();
    list(&scratch, "good", "lib 1.0.0", "");
    for (release, manifest) in [
        ("lib 9.0.0", ""),
        ("ogre 9.0.0", ""),
        ("bait 1.0.0", "[dependencies]\nlib = '9'"),
        ("hook 1.0.0", "[dependencies]\nogre = '9'"),
        ("plain 1.0.0", ""),
    ] {
        list(&scratch, "evil", release, manifest);
    }
    for words in ["source add good", "source add evil", "install lib", "update"] {
        run(&scratch, &format!("mods {words}")).exited(0);
    }
    refused(run(&scratch, "mods install bait"), "lib 9");
    refused(run(&scratch, "mods install lib@9"), "lib 9");
    refused(run(&scratch, "mods install hook"), "ogre 9");
    refused(run(&scratch, "mods install ogre@9"), "Replace the base mod ogre?");

    let honest = scratch.read("evil/index.json");
    for (old, new, cause) in [
        ("\"plain\":", "\"other\":", "is not what the index"),
        ("\"size\":", "\"size\":9,\"was\":", "longer than 9 bytes"),
    ] {
        scratch.write("evil/index.json", honest.replace(old, new));
        refused(
            run(
                &scratch,
                &format!("mods install {}", if old.contains("plain") { "other" } else { "plain" }),
            ),
            cause,
        );
    }
    scratch.write("evil/index.json", honest.replace("\"plain\":", "\"../../plain\":"));
    refused(run(&scratch, "mods source add evil"), "cannot be a name");
    assert_eq!(enabled(&scratch), "lib 1.0.0");
    scratch.write("evil/index.json", honest);
    run(&scratch, "mods install ogre@9 --yes").exited(0);
}

#[test]
fn a_server_that_fails_in_any_way_changes_nothing_and_what_was_fetched_still_works() {
    let scratch = Scratch::default();
    list(&scratch, "index", "lib 1.0.0", "");
    list(&scratch, "index", "user 1.0.0", "[dependencies]\nlib = '*'");
    let server = MockServer::start(scratch.path("index"));
    assert!(run(&scratch, "mods search").exited(0).all("found").is_empty());
    refused(run(&scratch, "mods source add http://mods.example"), "not HTTPS");
    run(&scratch, &format!("mods source add {}", server.url)).exited(0);
    assert_eq!(run(&scratch, "mods search").all("found").len(), 2);
    assert!(server.requests.lock().unwrap()[1].contains("if-none-match"));

    let before = scratch.read("home/library.json");
    let replies = [
        ("500 Oops\r\n\r\n", "500", "500"),
        ("200 OK\r\n\r\n<html>Sign in</html>", "is a web page", "wrong hash"),
        ("200 OK\r\n\r\n{\"format\": 2, \"mods\": 7}", "newer format", "wrong hash"),
        ("200 OK\r\nContent-Length: 200\r\n\r\n{", "cut off", "cut off"),
        (
            "302 Found\r\nLocation: again\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
            "too many times",
            "too many times",
        ),
        (
            "302 Found\r\nLocation: http://mods.example/\r\nContent-Length: 0\r\n\r\n",
            "not safe",
            "not safe",
        ),
        ("200 Endless\r\n\r\n", "longer than", "longer than"),
    ];
    for (reply, for_listing, for_zip) in replies {
        server.misbehave(move |_, stream| {
            let _ = write!(stream, "HTTP/1.1 {reply}");
            while reply.contains("Endless") && stream.write_all(&[b' '; 1 << 16]).is_ok() {}
            true
        });
        let searched = run(&scratch, "mods search").exited(0);
        assert!(
            searched.all("found").len() == 2
                && text(&searched.first("problem")["message"]).contains(for_listing),
            "{searched:#?}"
        );
        refused(run(&scratch, "mods install user"), for_zip);
    }

    // The first zip comes, and the second never does.
    let (stalls, stalled) = std::sync::mpsc::channel();
    let listing: Value = serde_json::from_str(&scratch.read("index/index.json")).unwrap();
    let last = text(&listing["mods"]["user"]["releases"][0]["zip"]).to_owned();
    server.misbehave(move |path, stream| {
        path.contains(&last)
            && stalls.send(write!(stream, "HTTP/1.1 200 OK\r\n\r\nPK")).is_ok()
            && stream.read(&mut [0]).is_ok()
    });
    let killed = Running::start(&mut emberkeep(&scratch, "mods install user"));
    stalled.recv().unwrap().unwrap();
    drop(killed);
    refused(run(&scratch, "mods install user"), "no answer for 10 seconds");
    assert_eq!(scratch.read("home/library.json"), before);
    assert_eq!(fs::read_dir(scratch.path("home/indexes/downloads")).unwrap().count(), 0);
    server.misbehave(|_, _| false);
    run(&scratch, "mods install user").exited(0);
    assert_eq!(enabled(&scratch), "lib 1.0.0, user 1.0.0");
}

#[cfg(target_os = "linux")]
#[test]
fn https_takes_the_systems_certificates_and_its_proxy() {
    let scratch = Scratch::default();
    list(&scratch, "index", "lib 1.0.0", "");
    let words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key.pem -out cert.pem \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert!(
        Command::new("openssl")
            .args(words.split_whitespace())
            .current_dir(scratch.root())
            .output()
            .unwrap()
            .status
            .success()
    );
    let both = scratch.write("both.pem", scratch.read("key.pem") + &scratch.read("cert.pem"));
    let server = WebServer::start(&scratch.path("index"), Some(&both));
    let add = format!("mods source add {}", server.url);
    refused(run(&scratch, &add), "certificate");
    let added = Finished::run(emberkeep(&scratch, &add).env("SSL_CERT_FILE", "cert.pem")).exited(0);
    assert_eq!(added.first("source")["mods"], 1);

    let proxy = MockServer::start(scratch.path("nothing"));
    let mut add = emberkeep(&scratch, "mods source add https://mods.example");
    add.env_remove("ALL_PROXY")
        .env_remove("all_proxy")
        .env("NO_PROXY", "other.example")
        .env("HTTPS_PROXY", &proxy.url);
    refused(Finished::run(&mut add), "proxy");
    assert!(proxy.requests.lock().unwrap()[0].starts_with("connect mods.example:443"));
}
