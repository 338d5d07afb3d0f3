//! Every page of the base game, in each language and in one that is stretched.

use crate::rig::Rig;
use emberkeep_api::{Kind, Outcome};
use emberkeep_content::{Content, FileCache, ModData, ModTexts};
use emberkeep_files::Problem;
use emberkeep_files::source::Source;
use emberkeep_mods::ModFolder;
use emberkeep_screen::{
    Code, Defaults, Listing, Mismatch, ModCard, ModCards, Origin, Page, RunFile, ScreenOptions,
    Shelf, VIEW, Written,
};
use emberkeep_tests::{Game, Plan};
use emberkeep_text::{Text, Translation, template};
use emberkeep_workshop::{Sdk, mods_in};
use std::sync::{Arc, LazyLock};

static BASE: LazyLock<Vec<ModFolder>> = LazyLock::new(|| {
    let folders = mods_in(&Sdk::locate().unwrap().base_mods());
    folders.iter().map(|it| ModFolder::open(it).unwrap()).collect()
});

fn catalogue(code: &str, text: String) -> Arc<Translation> {
    Arc::new(Translation::read(&Source::new(None, format!("{code}.po"), text)).unwrap())
}

/// The game's template, with each letter made Cyrillic and each text two fifths longer.
fn stretched() -> Arc<Translation> {
    let mut texts = Vec::from_iter(Text::own());
    for folder in BASE.iter() {
        let data = ModData::read(folder, &mut FileCache::default()).unwrap();
        texts.extend(ModTexts::find(folder, &data).unwrap().for_translators());
    }
    let stretch = |english: &str| {
        let (mut is_in_gap, mut letters) = (false, 0);
        String::from_iter(english.chars().map(|it| {
            is_in_gap = it == '{' || (is_in_gap && it != '}');
            if is_in_gap || !it.is_ascii_alphabetic() {
                return it.to_string();
            }
            letters += 1;
            let alike = if it.is_uppercase() {
                "Б"
            } else if "ijlrt".contains(it) {
                "і"
            } else {
                "и"
            };
            alike.repeat(1 + usize::from(letters % 5 == 2 || letters % 5 == 4))
        }))
    };
    let (mut file, mut english) = (String::new(), String::new());
    for line in template(&texts).lines() {
        match line.split_once(' ') {
            Some(("msgid" | "msgid_plural", text)) => english = stretch(text),
            Some((keyword, _)) if keyword.starts_with("msgstr") => {
                file += &format!("{keyword} {english}\n");
                continue;
            }
            _ => {}
        }
        file += &format!("{line}\n");
    }
    catalogue("xx", file)
}

/// The base mods, and others whose own words are in no alphabet.
fn cards() -> ModCards {
    let mut cards = crate::mods::cards();
    for card in &mut cards.mods {
        (card.name, card.description, card.authors) =
            ("洞窟".into(), String::new(), vec!["某".into()]);
        card.other_versions = vec!["0.9.0".into()];
        card.settings.iter_mut().for_each(|it| (it.name, it.description) = Default::default());
    }
    cards.mods[2].code = Code::Sandboxed;
    cards.mods[2].problems = vec![Problem::new("坏").at(3).in_file("1.2")];
    cards.mods.extend(BASE.iter().map(|it| ModCard {
        id: it.id.clone(),
        name: it.name.clone().unwrap(),
        version: it.version.to_string(),
        description: it.description.clone().unwrap(),
        origin: Origin::Base,
        is_on: true,
        code: Code::Trusted,
        ..ModCard::default()
    }));
    cards.mods[0].update = Some("2.0.0".into());
    let listed = |(index, it): (usize, &ModCard)| {
        let (clashes, tick_ms) = (vec!["1".into(); index % 2], (index > 0).then_some(0.01));
        let listing =
            Some(Listing { clashes, adds: vec!["1".into()], changes: vec!["2".into()], tick_ms });
        let id = if index == 3 { "absent" } else { &it.id }.into();
        ModCard {
            id,
            origin: Origin::Listed,
            is_on: false,
            listing,
            problems: Vec::new(),
            ..it.clone()
        }
    };
    let found = cards.mods.iter().take(4).enumerate().map(listed).collect();
    let shelf = Shelf {
        found,
        total: 9000,
        tags: vec!["某".into()],
        indexes: vec!["/1".into()],
        ..Shelf::default()
    };
    ModCards { profile: "hard".into(), shelf, ..cards }
}

fn rig_in(language: &str, game: &Game, extra: &[Arc<Translation>], skip_title: bool) -> Rig {
    let defaults = Defaults { language: language.parse().ok(), ..Defaults::default() };
    let mut rig = Rig::with(ScreenOptions { skip_title, defaults, ..ScreenOptions::default() });
    let mut content = Content::clone(&game.content);
    content.translations.extend_from_slice(extra);
    rig.screen.set_content(Arc::new(content), [("ogre".into(), "1.0.0".into())].into());
    rig.set_mods(cards());
    rig.rules = game.id("dungeon:dungeon");
    rig
}

fn play(rig: &mut Rig, game: &mut Game, ticks: u32) {
    game.sim.set_watched(true);
    game.run(ticks);
    let mut sprites = Vec::new();
    game.sim.sprites(&mut sprites);
    rig.show(game.sim.scene(false), &sprites);
}

/// Gives the text of each page by name. A picture of the first of each name is kept.
fn tour(language: &str, extra: &[Arc<Translation>]) -> Vec<(&'static str, Vec<Written>)> {
    let mut pages = Vec::<(&str, _)>::new();
    let mut look = |rig: &mut Rig, keys: &str, name, page| {
        keys.split_whitespace().for_each(|key| rig.tap(key));
        rig.wait(600);
        assert_eq!(rig.screen.page(), page, "{name}");
        if pages.iter().all(|it| it.0 != name) {
            rig.picture().save(&format!("{language}/{name}"));
        }
        pages.push((name, rig.screen.read_out(rig.now)));
    };
    let mut game = Plan::new("dungeon").start();
    let rig = &mut rig_in(language, &game, extra, false);
    look(rig, "ArrowDown Enter", "no-scores", Page::Scores);
    rig.tap("Escape ArrowUp");
    rig.set_saves(14);
    look(rig, "", "title", Page::Title);
    look(rig, "ArrowDown Enter", "saves", Page::Saves);
    look(rig, "Enter", "save", Page::Question);
    look(rig, "Escape Escape ArrowDown Enter", "modes", Page::Modes);
    look(rig, "Enter", "heroes", Page::Heroes);
    rig.screen.set_unlocked(["hero:floor2", "hero:floor3"].map(Into::into).into());
    look(rig, "", "unlocked", Page::Heroes);
    look(rig, "Escape Escape ArrowDown ArrowDown Enter", "settings", Page::Settings);
    (0..4).for_each(|_| look(rig, "ArrowDown", "settings", Page::Settings));
    (0..3).for_each(|_| look(rig, "ArrowRight", "settings", Page::Settings));
    look(rig, "ArrowDown Enter", "keys", Page::Keys);
    look(rig, "Enter", "keys", Page::Keys);
    look(rig, "Escape Escape Escape ArrowDown Enter Home", "mods", Page::Mods);
    for _ in cards().mods {
        look(rig, "ArrowRight End", "mods", Page::Mods);
        rig.tap("Escape");
        if rig.screen.page() != Page::Mods {
            rig.tap("Enter");
        }
        look(rig, "ArrowDown", "mods", Page::Mods);
    }
    look(rig, "ArrowLeft Enter", "addition", Page::Question);
    look(rig, "ArrowUp ArrowUp Enter", "indexes", Page::Question);
    look(rig, "Escape ArrowLeft Enter", "browse", Page::Browse);
    (0..3).for_each(|_| look(rig, "ArrowRight End Escape ArrowDown", "browse", Page::Browse));
    (0..3).for_each(|_| look(rig, "Home ArrowUp Enter", "browse", Page::Browse));
    let shelf = Shelf { download: Some(0.4), ..Shelf::default() };
    rig.set_mods(ModCards { shelf, ..cards() });
    look(rig, "", "download", Page::Download);
    rig.set_mods(ModCards { shelf: Shelf::default(), ..cards() });
    look(rig, "", "empty-shelf", Page::Browse);
    rig.screen.confirm(&vec!["1".into(); 20], rig.now);
    look(rig, "", "confirmation", Page::Question);
    rig.set_mods(cards());
    look(rig, "Escape Escape ArrowUp Enter", "profiles", Page::Profiles);
    look(rig, "ArrowDown Enter", "naming", Page::NewProfile);
    look(rig, "Escape ArrowDown Enter", "deletion", Page::Question);
    look(rig, "Escape Home ArrowRight End Enter", "removal", Page::Question);
    rig.tap("Escape");
    rig.set_mods(ModCards { is_safe_mode: true, mods: cards().mods.split_off(4), ..cards() });
    look(rig, "Home", "safe-mode", Page::Mods);
    rig.set_mods(cards());
    rig.screen.show_installed(&["engine".into()], rig.now);
    look(rig, "", "consent", Page::Question);
    rig.wait(9000);
    rig.screen.refuse("".into(), vec![Problem::new("坏"); 3], rig.now);
    look(rig, "Escape", "refusal", Page::Question);
    let mismatch =
        Mismatch { changes: vec!["1".into(); 9], lacking: vec!["2".into()], can_fetch: true };
    for file in [None, Some(RunFile::Save), Some(RunFile::Replay)] {
        rig.screen.offer_switch(file, &mismatch, rig.now);
        look(rig, "", "mismatch", Page::Question);
    }

    let rig = &mut rig_in(language, &game, extra, true);
    look(rig, "", "loading", Page::Playing);
    play(rig, &mut game, 10);
    look(rig, "", "dungeon", Page::Playing);
    play(rig, &mut game, 200);
    look(rig, "Escape", "paused", Page::Paused);
    rig.screen.offer_to_drop("ogre", rig.now);
    look(rig, "", "slow", Page::Question);
    rig.tap("Escape Escape");
    let upgrades = Vec::from_iter(game.content.of_kind(Kind::Upgrade).map(|it| it.id()));
    for hand in upgrades.chunks(3) {
        let mut scene = game.sim.scene(false);
        (scene.offer.0.options, scene.offer_title) =
            (hand.iter().copied().collect(), "Choose an upgrade".into());
        rig.show(scene, &[]);
        look(rig, "", "offer", Page::Offer);
    }

    for (name, rules) in [("boss", "dungeon"), ("horde", "horde")] {
        let mut game = Plan::new(rules).set("rules.dungeon.rooms_per_floor=0").start();
        let rig = &mut rig_in(language, &game, extra, true);
        play(rig, &mut game, 200);
        look(rig, "", name, Page::Playing);
        let hero = game.hero();
        game.edit(hero, "emberkeep:Health", |it: &mut emberkeep_api::Health| it.current = 0.001);
        assert!(game.run_until(9000, |game| game.progress().outcome == Outcome::Lost));
        play(rig, &mut game, 0);
        look(rig, "", "ended", Page::Ended);
        look(rig, "ArrowDown Enter", "scores", Page::Scores);
    }
    pages
}

/// Each text that is cut, out of view, or on top of another.
fn flaws(pages: &[(&str, Vec<Written>)]) -> Vec<String> {
    let mut flaws = Vec::new();
    for (name, texts) in pages {
        let texts = Vec::from_iter(texts.iter().filter(|it| !it.line.text.is_empty()));
        assert!(!texts.is_empty(), "{name}");
        for (index, it) in texts.iter().enumerate() {
            let (end, text) = (it.corner + it.size, &it.line.text);
            let overlaps = |other: &&&Written| {
                it.corner.cmplt(other.corner + other.size).all() && other.corner.cmplt(end).all()
            };
            let others = texts[..index].iter().filter(overlaps);
            flaws.extend(
                others.map(|other| format!("{name}: `{text}` is on `{}`", other.line.text)),
            );
            if it.line.is_cut || it.corner.min_element() < 0.0 || end.cmpgt(VIEW).any() {
                flaws.push(format!("{name}: `{text}` is clipped"));
            }
        }
    }
    flaws.sort();
    flaws.dedup();
    flaws
}

#[test]
fn no_page_clips_or_overlaps_in_a_stretched_language_and_no_text_escapes_extraction() {
    let pages = tour("xx", &[stretched()]);
    assert_eq!(flaws(&pages), [""; 0]);
    // Ids and the names of keys are in no language; and some questions keep the game's own words.
    let ids = cards().mods.into_iter().map(|it| it.id).collect::<Vec<_>>().join(" ");
    let ids = ids + " absent gentle enemy health speed default hard profile v";
    let ids = Vec::from_iter(ids.split([' ', '-']));
    for (name, texts) in &pages {
        let all = Vec::from_iter(texts.iter().map(|it| &*it.line.text)).join(" ");
        let words = all.split(|it: char| !it.is_ascii_alphabetic());
        let english = Vec::from_iter(words.filter(|it| it.len() > 1 && !ids.contains(it)));
        let is_vouched =
            ["save", "deletion", "removal", "consent", "indexes", "confirmation"].contains(name);
        assert_eq!(english.is_empty(), !is_vouched, "{name}: {english:?}");
    }
}

#[test]
fn nor_does_any_in_the_languages_that_ship() {
    for language in ["en", "de", "zh_CN"] {
        assert_eq!(flaws(&tour(language, &[])), [""; 0], "{language}");
    }
}

fn words(rig: &mut Rig) -> Vec<String> {
    rig.wait(600);
    rig.screen.read_out(rig.now).into_iter().map(|it| it.line.text).collect()
}

#[test]
fn a_mod_cannot_reword_the_question_about_native_code() {
    let lie = "msgid \"I trust it: let it run\"\nmsgstr \"Nicht jetzt\"".into();
    let mut rig = rig_in("de", &Plan::new("arena").prepare(), &[catalogue("de", lie)], false);
    rig.screen.show_installed(&["engine".into()], rig.now);
    assert!(words(&mut rig).contains(&"Ich vertraue ihr: ausführen / Nicht jetzt".into()));
}

#[test]
fn the_language_starts_as_the_systems_and_a_choice_is_kept() {
    let home = tempfile::TempDir::new().unwrap();
    let open = |language: &str| {
        let (language, system_language) = (language.parse().ok(), "de-AT".parse().unwrap());
        let defaults = Defaults { language, system_language, redraw: None };
        Rig::at_home(home.path(), ScreenOptions { defaults, ..ScreenOptions::default() })
    };
    let mut rig = open("");
    rig.tap("ArrowDown ArrowDown Enter ArrowUp ArrowUp");
    for name in ["Deutsch", "English", "简体中文"] {
        assert!(words(&mut rig).contains(&name.into()), "{name}");
        rig.tap(if name.is_ascii() { "ArrowRight" } else { "Escape" });
    }
    assert!(words(&mut open("")).contains(&"设置".into()));
    assert!(words(&mut open("en")).contains(&"Settings".into()));
}

#[test]
fn more_characters_than_the_atlas_holds_are_each_drawn_in_their_turn() {
    let mut rig = Rig::playing();
    let text = |it: char| {
        let figure =
            emberkeep_api::Figure::text(emberkeep_api::Vec2::ONE).on(emberkeep_api::Plane::Hud);
        emberkeep_sim::frame::Scene {
            figures: vec![crate::rig::shown(figure, &it.to_string())],
            ..crate::rig::scene()
        }
    };
    rig.show(text('魔'), &[]);
    let first = rig.picture();
    for character in ('一'..).take(3000) {
        rig.show(text(character), &[]);
        assert_eq!(rig.list().screen.len(), 1, "{character}");
    }
    rig.show(text('魔'), &[]);
    assert!(rig.picture() == first);
}
