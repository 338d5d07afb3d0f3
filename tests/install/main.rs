//! Both installs, made for real and then used from outside the checkout.

#![cfg(target_os = "linux")]

#[allow(dead_code)]
#[path = "../../host/app/tests/window/desk.rs"]
mod desk;
#[path = "../../host/app/tests/window/dragging.rs"]
mod dragging;
mod warm;
mod windows;

use emberkeep_tests::{Finished, Running, Scratch};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

const FIGHT: &str = "sim --seed 7 --rules arena --spawn ogre=2 --ticks 120";

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// A program as a user would start it: with none of what cargo tells the tests.
fn command(program: impl AsRef<std::ffi::OsStr>, folder: &Path, words: &str) -> Command {
    let mut command = Command::new(program);
    let told = ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_", "OUT_DIR", "EMBERKEEP_", "LD_"];
    for (name, _) in std::env::vars().filter(|(name, _)| told.iter().any(|it| name.starts_with(it)))
    {
        command.env_remove(name);
    }
    command.args(words.split_whitespace()).current_dir(folder);
    command
}

/// What it printed.
#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}\n{text}");
    text
}

/// The game, with the platform's usual folders inside `scratch`.
fn game(program: &Path, scratch: &Scratch, words: &str) -> Command {
    let mut game = command(program, scratch.root(), words);
    game.env("XDG_DATA_HOME", scratch.path("data")).env("XDG_CACHE_HOME", scratch.path("cache"));
    game.env_remove("CARGO").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    game
}

fn hash_of(game: &mut Command) -> serde_json::Value {
    Finished::run(game).exited(0).first("summary")["hash"].clone()
}

fn hash_in_checkout(scratch: &Scratch) -> serde_json::Value {
    hash_of(&mut game(env!("CARGO_BIN_EXE_emberkeep").as_ref(), scratch, FIGHT))
}

fn only_entry(folder: &Path) -> PathBuf {
    let mut entries: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert_eq!(entries.len(), 1, "{entries:?}");
    entries.remove(0)
}

/// When each file and folder under `path` last changed.
fn survey(path: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let inside =
        fs::read_dir(path).into_iter().flatten().flat_map(|it| survey(&it.unwrap().path()));
    inside.chain([(path.to_owned(), path.metadata().unwrap().modified().unwrap())]).collect()
}

fn assert_links_lead_somewhere(folder: &Path) {
    for page in survey(folder).into_keys().filter(|it| it.extension() == Some("md".as_ref())) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|it| !it.contains("://")) {
            assert!(page.with_file_name(link).exists(), "{} links to {link}", page.display());
        }
    }
}

/// Makes the mod `imp`, and returns the copy of the SDK that it builds against.
fn make_imp(program: &Path, scratch: &Scratch) -> PathBuf {
    Finished::run(&mut game(program, scratch, "new imp")).exited(0);
    let sdk = only_entry(&scratch.path("cache/emberkeep"));
    assert!(scratch.read("imp/.cargo/config.toml").contains(sdk.join("api").to_str().unwrap()));
    warm::mod_builds(&sdk, scratch);
    sdk
}

fn edit_imp_live(program: &Path, scratch: &Scratch) {
    let mut dev = Running::start(&mut game(program, scratch, "dev imp --headless"));
    dev.expect_log("imp is ready");
    dev.expect("status");
    scratch.replace("imp/src/lib.rs", "imp is ready", "imp has changed");
    dev.expect_log("imp has changed");
    dev.signal("TERM");
    dev.finish().exited(0);
}

#[test]
fn the_archive_plays_anywhere_without_cargo_and_makes_mods_with_it() {
    let scratch = Scratch::default();
    warm::check_features();
    let mut dist = command(env!("CARGO"), &checkout(), "xtask dist --profile dev --out");
    succeed(dist.arg(scratch.path("dist")).args(["--", "--features", warm::FEATURES]));
    fs::create_dir(scratch.path("jeux vidéo")).unwrap();
    let archive = only_entry(&scratch.path("dist"));
    succeed(command("tar", &scratch.path("jeux vidéo"), "-xf").arg(archive));
    let folder = only_entry(&scratch.path("jeux vidéo"));
    for part in ["docs/playing.md", "assets/palette.gpl", "LICENSE-MIT", "sdk/api/src/lib.rs"] {
        assert!(folder.join(part).is_file(), "{part}");
    }

    assert_links_lead_somewhere(&folder);

    // Permissions do not stop root, so this also sees that nothing was written.
    succeed(&mut command("chmod", &folder, "-R a-w ."));
    let (program, before) = (folder.join("emberkeep"), survey(&folder));
    let player = |words| {
        let mut game = game(&program, &scratch, words);
        game.env("PATH", "");
        game
    };
    assert_eq!(hash_of(&mut player(FIGHT)), hash_in_checkout(&scratch));
    assert!(scratch.path("data/emberkeep").is_dir());

    Finished::run(player("lang --out").arg(scratch.path("game.pot"))).exited(0);
    assert!(scratch.read("game.pot").contains("Floor {}, room {}"), "text that a mod's Rust draws");

    let with_examples = |command: &mut Command| {
        Finished::run(command.env("EMBERKEEP_HOME", scratch.path("examples"))).exited(0)
    };
    with_examples(player("mods install").arg(folder.join("examples.zip")));
    let played = with_examples(&mut player(FIGHT));
    assert!(played.first("started")["mods"].as_array().unwrap().contains(&"storm".into()));
    assert!(played.all("problem").is_empty(), "{played:#?}");

    let found = Finished::run(&mut player("mods search")).exited(0);
    assert!(
        found.all("found").len() >= 12
            && found.all("found").iter().all(|it| it["played"].is_object())
    );
    Finished::run(player("mods install storm").env("EMBERKEEP_HOME", scratch.path("browser")))
        .exited(0);

    let sdk = make_imp(&program, &scratch);
    let refused = Finished::run(&mut player("sim --mod imp --ticks 1")).exited(1);
    assert!(refused.first("problem")["help"].as_str().unwrap().contains("rustup.rs"));
    assert_eq!(survey(&folder), before);
    succeed(&mut command("chmod", &folder, "-R u+w ."));

    // The game moves, and the mod was made by an older one whose copy of the SDK has gone.
    fs::rename(&folder, scratch.path("moved")).unwrap();
    let pointer = scratch.read("imp/.cargo/config.toml");
    scratch.write("imp/.cargo/config.toml", pointer.replace(sdk.to_str().unwrap(), "/older"));
    edit_imp_live(&scratch.path("moved/emberkeep"), &scratch);
    assert_eq!(scratch.read("imp/.cargo/config.toml"), pointer);
    fs::remove_dir_all(scratch.path("moved")).unwrap();
    let mut plain = command(env!("CARGO"), &scratch.path("imp"), "build --profile mods --config");
    succeed(plain.arg(sdk.join("api/mod-profile.toml")));
}

/// Puts the checkout's files, as they are now, in a new repository.
fn publish(repository: &Path) {
    let listing = "ls-files -z --cached --others --exclude-standard";
    for name in succeed(&mut command("git", &checkout(), listing)).split('\0') {
        if checkout().join(name).is_file() {
            fs::create_dir_all(repository.join(name).parent().unwrap()).unwrap();
            fs::copy(checkout().join(name), repository.join(name)).unwrap();
        }
    }
    let commit = "-c user.name=test -c user.email=test@example.invalid commit -q -m test";
    for words in ["init -q", "add -A", &format!("{commit} --no-verify --no-gpg-sign")] {
        succeed(&mut command("git", repository, words));
    }
}

/// Deletes what cargo keeps of the repository with this name.
fn forget(name: &str) {
    let usual = || std::env::home_dir().unwrap().join(".cargo");
    let git = std::env::var_os("CARGO_HOME").map_or_else(usual, PathBuf::from).join("git");
    for store in ["checkouts", "db"] {
        let entries = fs::read_dir(git.join(store)).unwrap().map(Result::unwrap);
        let own = entries.filter(|it| it.file_name().to_string_lossy().starts_with(name));
        assert_eq!(own.map(|it| fs::remove_dir_all(it.path()).unwrap()).count(), 1);
    }
}

#[test]
fn cargo_install_gives_a_game_that_needs_no_checkout() {
    let scratch = Scratch::default();
    warm::check_features();
    let name = format!("emberkeep-test-{}-repository", std::process::id());
    publish(&scratch.path(&name));
    let url = format!("file://{}", scratch.path(&name).display()).replace(' ', "%20");
    let mut install = command(env!("CARGO"), scratch.root(), "install emberkeep --locked --git");
    install.arg(url).arg("--root").arg(scratch.path("installed"));
    let target = warm::install(&mut install);
    let installed = install.output().unwrap();
    forget(&name);
    fs::remove_dir_all(target).unwrap();
    fs::remove_dir_all(scratch.path(&name)).unwrap();
    let log = String::from_utf8_lossy(&installed.stderr);
    assert!(installed.status.success() && !log.contains("Compiling wgpu"), "{log}");

    let program = scratch.path("installed/bin/emberkeep");
    make_imp(&program, &scratch);
    let first = Finished::run(&mut game(&program, &scratch, FIGHT)).exited(0);
    assert!(first.errors.contains("compiled ogre"), "{}", first.errors);
    assert_eq!(first.first("summary")["hash"], hash_in_checkout(&scratch));
    // Only the first start needs cargo.
    let again = hash_of(game(&program, &scratch, FIGHT).env("PATH", ""));
    assert_eq!(again, first.first("summary")["hash"]);
    edit_imp_live(&program, &scratch);
}
