//! An index of 10,000 mods with five versions each, once it has been fetched.

use crate::report::{Measurement, Report, percentile, timed};
use anyhow::{Result, ensure};
use emberkeep_index::{
    About, Address, Entry, Indexes, Listing, Needs, Order, Plan, Progress, Release,
};
use emberkeep_mods::{ContentHash, Library, LibraryChange, RunsAs};
use emberkeep_tests::Scratch;
use emberkeep_workshop::Sdk;
use fastrand::Rng;

const MODS: usize = 10_000;
const WORDS: [&str; 12] = [
    "frost", "ogre", "swarm", "blade", "cursed", "floor", "music", "harder", "relic", "hero",
    "boss", "shrine",
];

pub fn run(report: &Report) -> Result<()> {
    let (scratch, mut dice, mut listing) =
        (Scratch::default(), Rng::with_seed(1), Listing::default());
    listing.mods.extend((0..MODS).map(|number| (format!("mod{number}"), entry(number, &mut dice))));
    scratch.write("index/index.json", listing.to_json());
    let address = Address::typed(&scratch.path("index").to_string_lossy())?;
    let mut library = Library::open(&scratch.path("home"), &Sdk::locate()?.base_mods());
    library.change([LibraryChange::AddSource(address.to_string())])?;
    Indexes::open(&library, None).refresh(&address, &Progress::default())?;
    let print = |name: &str, times: Vec<f64>, budget: f64, details| {
        let (name, peers_ms) = (format!("index/{name}"), vec![("budget", budget)]);
        report.print(&Measurement { name, ours_ms: percentile(&times, 0.5), peers_ms, details });
    };

    let open = || {
        let indexes = Indexes::open(&library, None);
        (indexes.search("", &library).len(), indexes)
    };
    print("open", (0..9).map(|_| timed(open).1).collect(), 300.0, Vec::new());
    let (count, indexes) = open();
    ensure!(count == MODS);
    let typed = "cursed frost blade";
    let times = Vec::from_iter(
        (1..=typed.len()).map(|end| timed(|| indexes.search(&typed[..end], &library).len()).1),
    );
    let slowest = vec![("slowest_ms", percentile(&times, 1.0))];
    print("search", times, 1000.0 / 60.0, slowest);

    let order = Order::Install(
        (1..=200).map(|it| (format!("mod{}", MODS - 7 * it), Default::default())).collect(),
    );
    let chosen = Plan::new(&order, &library, &indexes)?.picks.len();
    let times = (0..5).map(|_| timed(|| Plan::new(&order, &library, &indexes).is_ok()).1).collect();
    print("solve", times, 1000.0, vec![("mods_chosen", chosen as f64)]);
    Ok(())
}

/// It needs up to three earlier mods, mostly popular ones. Each version takes a range of theirs that
/// the first always fits, so that there is a solution, but seldom the newest.
fn entry(number: usize, dice: &mut Rng) -> Entry {
    let mut words =
        |count| Vec::from_iter((0..count).map(|_| WORDS[dice.usize(..WORDS.len())].to_owned()));
    let (name, description, tags, defines) =
        (words(3).join(" "), words(30).join(" "), words(2), words(6));
    let hash = |salt: &str| ContentHash::of_file(format!("{number}{salt}").as_bytes());
    let about = About {
        name,
        description,
        tags,
        defines,
        icon: Some(hash("icon")),
        picture: Some(hash("picture")),
        ..About::default()
    };
    let needed = Vec::from_iter(
        (0..dice.usize(..=3.min(number))).map(|_| (dice.f64().powi(4) * number as f64) as usize),
    );
    let release = |major: u64| {
        let mut range = || {
            format!(">={}, <={}", major.saturating_sub(dice.u64(..3)).max(1), major + dice.u64(..2))
                .parse()
                .unwrap_or_default()
        };
        let needs = Needs {
            dependencies: needed.iter().map(|it| (format!("mod{it}"), range())).collect(),
            ..Needs::default()
        };
        let (version, hash) = (semver::Version::new(major, 0, 0), hash(&major.to_string()));
        Release {
            version,
            hash,
            zip: hash,
            size: 200_000,
            runs_as: RunsAs::Sandbox,
            platforms: vec!["wasm32".into()],
            api: 1,
            yanked: false,
            needs,
        }
    };
    Entry { about, releases: (1..=5).map(release).collect() }
}
