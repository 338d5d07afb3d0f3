//! The invariants of docs/architecture.md that can be read off the source.

use emberkeep_workshop::Sdk;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Sdk::locate().unwrap().root().to_owned()
}

/// Each package's folder within the checkout, and the names of its normal dependencies.
fn packages() -> BTreeMap<String, BTreeSet<String>> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--no-deps", "--format-version", "1"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let describe = |package: &Value| {
        let manifest =
            Path::new(package["manifest_path"].as_str().unwrap()).canonicalize().unwrap();
        let folder = manifest.parent().unwrap().strip_prefix(root()).unwrap();
        let normal =
            package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"].is_null());
        let names = normal.map(|it| it["name"].as_str().unwrap().to_owned());
        (folder.to_string_lossy().replace('\\', "/"), names.collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(describe).collect()
}

/// The path and text of each source file of the packages under a folder.
fn sources(under: &str) -> Vec<(String, String)> {
    let folders = packages().into_keys().filter(|folder| folder.starts_with(under));
    let list = |folder| emberkeep_files::list(&root().join(folder), "src", &["rs"]).unwrap();
    let read = |path: PathBuf| {
        let name = path.strip_prefix(root()).unwrap().to_string_lossy().replace('\\', "/");
        (name, std::fs::read_to_string(path).unwrap())
    };
    let sources: Vec<_> = folders.flat_map(list).map(read).collect();
    assert!(!sources.is_empty(), "nothing under {under}");
    sources
}

fn assert_absent(under: &str, words: &[String], allowed: &[&str]) {
    for (path, text) in
        sources(under).iter().filter(|(path, _)| !allowed.iter().any(|it| path.starts_with(it)))
    {
        let code = text.lines().take_while(|line| *line != "#[cfg(test)]");
        for line in code.filter(|line| !line.trim_start().starts_with("//")) {
            assert!(!words.iter().any(|word| line.contains(word)), "{path} has `{}`", line.trim());
        }
    }
}

fn words(list: &[&str]) -> Vec<String> {
    list.iter().map(ToString::to_string).collect()
}

#[test]
fn a_mod_needs_only_the_api_and_nothing_links_a_mod() {
    let packages = packages();
    let mods: Vec<_> = packages.keys().filter_map(|it| it.strip_prefix("mods/base/")).collect();
    assert!(mods.contains(&"ogre"));
    for (folder, dependencies) in &packages {
        assert!(mods.iter().all(|it| !dependencies.contains(*it)), "{folder} links a mod");
        if folder.starts_with("mods/") {
            assert_eq!(Vec::from_iter(dependencies), ["emberkeep-api"], "{folder}");
        }
    }
}

#[test]
fn only_the_renderer_and_the_window_know_the_gpu() {
    let gpu = ["wgpu", "winit", "egui", "emberkeep-render", "emberkeep-window"];
    let allowed = [
        "host/render",
        "host/overlay",
        "host/window",
        "host/commands",
        "host/app",
        "tools/bench-render",
    ];
    for (folder, dependencies) in
        packages().iter().filter(|(it, _)| !allowed.contains(&it.as_str()))
    {
        assert!(gpu.iter().all(|it| !dependencies.contains(*it)), "{folder}: {dependencies:?}");
    }
}

#[test]
fn geometry_and_the_renderer_know_no_game() {
    let packages = packages();
    let ours = |folder: &str| {
        packages[folder].iter().filter(|it| it.starts_with("emberkeep")).collect::<Vec<_>>()
    };
    assert_eq!(ours("host/spatial"), [""; 0]);
    assert_eq!(ours("host/render"), ["emberkeep-draw"]);
}

#[test]
fn the_host_names_no_enemy_upgrade_boss_room_or_rules() {
    let content = emberkeep_tests::Plan::new("arena").prepare().content;
    let mut names = Vec::new();
    for def in &content.catalog.definitions {
        names.push(format!("\"{}\"", def.name));
        if matches!(def.kind, emberkeep_api::Kind::Enemy | emberkeep_api::Kind::Rules) {
            names.push(format!("\"{}\"", def.name.split_once(':').unwrap().1));
        }
    }
    assert_absent("host/", &names, &[]);
}

#[test]
fn the_simulation_touches_no_file_or_clock() {
    for folder in ["host/sim", "host/spatial", "mods/"] {
        assert_absent(
            folder,
            &words(&["std::fs", "std::time", "std::env", "std::net", "std::io"]),
            &[],
        );
    }
}

#[test]
fn nothing_in_a_tick_uses_the_platforms_trigonometry() {
    let calls = words(&[
        ".sin()",
        ".cos()",
        ".tan()",
        ".sin_cos()",
        ".atan2(",
        ".powf(",
        ".exp()",
        ".ln()",
    ]);
    for folder in ["api", "host/sim", "host/spatial", "mods/"] {
        assert_absent(folder, &calls, &[]);
    }
}

#[test]
fn every_mod_forbids_unsafe_code() {
    assert_absent("mods/", &words(&["unsafe"]), &[]);
    for folder in packages().keys().filter(|folder| folder.starts_with("mods/")) {
        let manifest = std::fs::read_to_string(root().join(folder).join("Cargo.toml")).unwrap();
        assert!(manifest.contains("unsafe_code = \"forbid\""), "{folder}");
    }
}

#[test]
fn unsafe_code_stays_at_the_boundaries() {
    let allowed = [
        "api/abi/",
        "api/src/glue/",
        "host/runtimes/native/src/library.rs",
        "host/session/src/marker.rs",
        "host/session/src/process.rs",
        "host/session/src/wire.rs",
        "host/commands/src/console.rs",
        "tools/xtask/src/bin/twin.rs",
        "host/udev/",
        "host/boundary/src/batch.rs",
        "host/boundary/src/table.rs",
        "host/runtimes/native/src/code.rs",
        "host/runtimes/sandbox/src/instance.rs",
        "host/runtimes/sandbox/src/running.rs",
        "host/runtimes/script/src/run/row.rs",
        "host/sim/src/tick/caller.rs",
        "host/sim/src/tick/split.rs",
        "host/spatial/src/bvh/",
        "host/spatial/src/orca/",
        "host/spatial/src/prefetch.rs",
        "host/window/src/sound/",
    ];
    for folder in ["api", "host/", "mods/", "tools/"] {
        assert_absent(
            folder,
            &words(&["unsafe {", "unsafe fn", "unsafe impl", "unsafe extern"]),
            &allowed,
        );
    }
}

/// The folders of all the project's packages that one is built from.
fn built_from(folder: &str) -> BTreeSet<String> {
    let packages = packages();
    let name_of = |folder: &str| {
        emberkeep_files::text_at(&root().join(folder).join("Cargo.toml"), &["package", "name"])
            .unwrap()
    };
    let folders = BTreeMap::from_iter(packages.keys().map(|it| (name_of(it), it)));
    let (mut found, mut pending) = (BTreeSet::new(), vec![folder]);
    while let Some(next) = pending.pop() {
        let ours = packages[next].iter().filter_map(|it| folders.get(it));
        pending.extend(ours.filter(|it| found.insert(it.to_string())).map(|it| it.as_str()));
    }
    found
}

#[test]
fn each_crate_is_built_without_what_it_must_not_know() {
    for (folder, unknown) in [
        ("host/files", &["host/", "api"][..]),
        ("host/mods", &["host/sim", "host/content", "host/runtimes"]),
        ("host/index", &["host/sim", "host/content", "host/runtimes"]),
        ("host/text", &["host/mods", "host/catalog", "api"]),
        ("host/content", &["host/sim"]),
        ("host/workshop", &["host/sim", "host/runtimes/native", "host/runtimes/sandbox"]),
        ("host/sim", &["host/runtimes", "host/content", "host/mods"]),
        ("host/runtimes/native", &["host/sim", "host/workshop"]),
        ("host/runtimes/sandbox", &["host/sim", "host/workshop"]),
        ("host/runtimes/script", &["host/sim", "host/workshop"]),
        ("host/screen", &["host/session"]),
        ("host/app", &["tools/", "tests"]),
    ] {
        let known = built_from(folder);
        assert!(
            !known.iter().any(|it| unknown.iter().any(|start| it.starts_with(start))),
            "{folder}: {known:?}"
        );
    }
    assert!(built_from("host/app").contains("host/spatial"));
}

/// The file that a path such as `crate::front::run::Run` leads to from a file, if that is no `mod.rs`.
fn imported(from: &str, path: &str, files: &BTreeSet<&str>) -> Option<String> {
    let (root, within) = from.split_once("/src/")?;
    let mut place =
        Vec::from_iter(within.trim_end_matches(".rs").trim_end_matches("/mod").split('/'));
    for step in path.split("::") {
        match step {
            "crate" => place.clear(),
            "super" => drop(place.pop()),
            step => place.push(step),
        }
        let file = format!("{root}/src/{}.rs", place.join("/"));
        if files.contains(&*file) {
            return Some(file);
        }
    }
    None
}

#[test]
fn no_files_of_the_host_import_each_other_in_a_circle() {
    let sources = sources("host/");
    let files = BTreeSet::from_iter(sources.iter().map(|(path, _)| path.as_str()));
    let mut imports = BTreeMap::from_iter(sources.iter().map(|(file, text)| {
        let paths = text.lines().filter_map(|line| line.strip_prefix("use ")?.strip_suffix(';'));
        let paths = paths.filter(|it| it.starts_with("crate::") || it.starts_with("super::"));
        let each = paths.flat_map(|path| match path.split_once('{') {
            Some((start, names)) => {
                Vec::from_iter(names.split([',', '}']).map(|it| format!("{start}{}", it.trim())))
            }
            None => vec![path.to_owned()],
        });
        (file.clone(), BTreeSet::from_iter(each.filter_map(|it| imported(file, &it, &files))))
    }));
    assert!(imports["host/sim/src/sim.rs"].contains("host/sim/src/stage.rs"));
    loop {
        let before = imports.clone();
        let is_imported = |file: &String| before.values().any(|it| it.contains(file));
        imports.retain(|file, used| {
            is_imported(file) && used.iter().any(|it| it != file && before.contains_key(it))
        });
        if imports == before {
            break;
        }
    }
    assert_eq!(Vec::from_iter(imports.into_keys()), [""; 0]);
}
