//! The Mods screen, and the questions that go with it.

use crate::rig::{BLOCK, RED, Rig, content};
use emberkeep_api::vec2;
use emberkeep_draw::Image;
use emberkeep_files::Problem;
use emberkeep_screen::{
    Button, Code, Icon, Mismatch, ModCard, ModCards, ModRequest, ModSetting, Need, Origin,
    Overridden, PadButton, Page, Request, SettingValue, Tie, Touch,
};
use std::sync::Arc;

const GREEN: [u8; 4] = [0, 255, 0, 255];

fn card(id: &str, name: &str) -> ModCard {
    ModCard { id: id.into(), name: name.into(), version: "1.0.0".into(), ..ModCard::default() }
}

fn need(id: &str, tie: Tie) -> Need {
    Need { id: id.into(), range: "^1".into(), tie, is_in_range: true }
}

fn setting(name: &str, value: SettingValue, range: Option<[f64; 2]>) -> ModSetting {
    ModSetting {
        choices: Vec::new(),
        id: format!("brutal:{}", name.to_lowercase()),
        name: name.into(),
        description: format!("What {name} does."),
        usual: value.clone(),
        value,
        min: range.map(|it| it[0]),
        max: range.map(|it| it[1]),
        step: None,
    }
}

/// In the list's order: `brutal`, `comet` (which needs `engine`), `engine` (native), `troll`.
pub fn cards() -> ModCards {
    let change = |field: &str, by: &[&str], is_contested| Overridden {
        key: format!("enemy.troll:troll.{field}"),
        owner: "troll".into(),
        by: by.iter().map(ToString::to_string).collect(),
        is_contested,
    };
    let brutal = ModCard {
        description: "Everything hits harder, and the deeper floors are much less forgiving."
            .into(),
        authors: vec!["The Emberkeep project".into()],
        is_on: true,
        needs: vec![need("troll", Tie::Required), need("gentle", Tie::Conflict)],
        settings: vec![
            setting("Damage", SettingValue::Number(1.5), Some([0.5, 3.0])),
            setting("Elites", SettingValue::Switch(false), None),
        ],
        overrides: vec![
            change("health", &["brutal"], false),
            change("speed", &["brutal", "comet"], true),
        ],
        ..card("brutal", "Brutal")
    };
    let comet = ModCard { needs: vec![need("engine", Tie::Required)], ..card("comet", "Comet") };
    let engine = ModCard { code: Code::Untrusted("abc".into()), ..card("engine", "Engine") };
    let troll = ModCard {
        origin: Origin::Base,
        is_on: true,
        code: Code::Trusted,
        icon: Some(Icon::Sprite(content().sheets[&BLOCK].clone())),
        ..card("troll", "Troll")
    };
    let (profile, profiles) = ("default".into(), vec!["default".into(), "hard".into()]);
    ModCards { profile, profiles, mods: vec![troll, engine, comet, brutal], ..ModCards::default() }
}

fn browsing(cards: ModCards) -> Rig {
    let mut rig = Rig::on_title();
    rig.set_mods(cards);
    rig.tap("ArrowUp ArrowUp Enter");
    assert_eq!(rig.screen.page(), Page::Mods);
    rig
}

#[track_caller]
fn asked(rig: &mut Rig) -> Vec<ModRequest> {
    let of_mods = |it| if let Request::Mods(it) = it { it } else { panic!("{it:?}") };
    rig.requests().into_iter().map(of_mods).collect()
}

fn enable(ids: &[&str]) -> ModRequest {
    ModRequest::Enable(ids.iter().map(ToString::to_string).collect())
}

fn damage(value: f64) -> ModRequest {
    ModRequest::Set("brutal:damage".into(), SettingValue::Number(value))
}

#[test]
fn keys_the_mouse_and_a_gamepad_each_turn_a_mod_off_and_on() {
    let mut rig = browsing(cards());
    rig.picture().save("mods");
    let both = [ModRequest::Disable("brutal".into()), enable(&["brutal"])];
    rig.tap("Enter Enter");
    assert_eq!(asked(&mut rig), both);
    rig.click(100.0, 78.0);
    assert_eq!(asked(&mut rig), [], "a click on its name only selects it");
    (0..2).for_each(|_| rig.click(232.0, 78.0));
    assert_eq!(asked(&mut rig), both);
    for button in [PadButton::South, PadButton::South, PadButton::East] {
        rig.touch(Touch::Pressed(Button::Pad(button)));
    }
    assert_eq!((asked(&mut rig), rig.screen.page()), (both.into(), Page::Title));
}

#[test]
fn native_code_that_a_mod_needs_takes_consent_which_no_stray_press_gives() {
    let mut rig = browsing(cards());
    rig.tap("ArrowDown Enter ArrowDown Enter");
    assert_eq!((asked(&mut rig), rig.screen.page()), (vec![], Page::Question));
    rig.wait(600);
    rig.picture().save("mods-consent");
    rig.tap("Enter");
    assert_eq!((asked(&mut rig), rig.screen.page()), (vec![], Page::Mods));
    rig.tap("Enter");
    rig.wait(600);
    rig.tap("ArrowDown Enter");
    let trust = ModRequest::Trust { id: "engine".into(), hash: "abc".into() };
    assert_eq!(asked(&mut rig), [trust, enable(&["comet", "engine"])]);
}

#[test]
fn settings_step_in_round_numbers_within_their_range() {
    let mut rig = browsing(cards());
    rig.tap("ArrowRight ArrowRight ArrowRight ArrowLeft");
    assert_eq!(asked(&mut rig), [damage(1.6), damage(1.7), damage(1.6)]);
    rig.picture().save("mods-settings");
    (0..20).for_each(|_| rig.tap("ArrowLeft"));
    assert_eq!((asked(&mut rig).len(), asked(&mut rig)), (11, vec![]));
    rig.click(535.0, 137.0);
    assert_eq!(asked(&mut rig), [damage(3.0)]);
    let elites = |is_on| ModRequest::Set("brutal:elites".into(), SettingValue::Switch(is_on));
    rig.tap("ArrowDown Enter ArrowDown Enter");
    assert_eq!(asked(&mut rig), [elites(true), damage(1.5), elites(false)]);
    rig.tap("End Enter");
    rig.wait(600);
    rig.tap("ArrowDown Enter");
    assert_eq!(asked(&mut rig), [ModRequest::Remove("brutal".into())]);
}

#[test]
fn profiles_are_chosen_and_named() {
    let mut rig = browsing(cards());
    rig.tap("ArrowUp Enter ArrowDown");
    rig.picture().save("mods-profiles");
    rig.tap("Enter Enter ArrowUp ArrowUp Enter");
    for (key, text) in [("KeyS", "S"), ("Space", " "), ("Slash", "/"), ("KeyW", "w2x\u{8}")] {
        rig.tap(key);
        rig.touch(Touch::Wrote(text.into()));
    }
    rig.picture().save("mods-naming");
    rig.tap("Enter Enter ArrowUp ArrowUp Enter Enter");
    let made = |name: &str| ModRequest::NewProfile(name.into());
    let wanted = [ModRequest::UseProfile("hard".into()), made("s-w2"), made("profile-2")];
    assert_eq!((asked(&mut rig), rig.screen.page()), (wanted.into(), Page::Mods));
}

#[test]
fn a_profile_is_deleted_only_after_a_question() {
    let mut rig = browsing(ModCards { profile: "hard".into(), ..cards() });
    rig.tap("ArrowUp");
    let deleted = vec![ModRequest::DeleteProfile("hard".into())];
    for (answer, wanted) in [("Enter", vec![]), ("ArrowDown Enter", deleted)] {
        rig.tap("Enter ArrowDown ArrowDown");
        rig.picture().save("mods-profiles-other");
        rig.tap("Enter");
        rig.wait(600);
        rig.picture().save("mods-deletion");
        rig.tap(answer);
        assert_eq!((asked(&mut rig), rig.screen.page()), (wanted, Page::Mods));
    }
}

#[test]
fn another_installed_version_can_be_chosen() {
    let other_versions = vec!["2.0.0".into(), "0.9.0".into()];
    let mods = vec![ModCard { other_versions, ..card("comet", "Comet") }];
    let mut rig = browsing(ModCards { mods, ..cards() });
    rig.tap("ArrowRight ArrowDown Enter");
    rig.picture().save("mods-versions");
    let wanted = ModRequest::UseVersion { id: "comet".into(), version: "0.9.0".into() };
    assert_eq!(asked(&mut rig), [wanted]);
}

#[test]
fn a_pack_that_arrives_takes_the_selection_into_view() {
    let (mut rig, mut more) = (browsing(cards()), cards());
    let native =
        |it| ModCard { code: Code::Untrusted("abc".into()), ..card(&format!("a{it}"), "") };
    more.mods.extend((10..30).map(native));
    let ids: Vec<_> = more.mods.iter().map(|it| it.id.clone()).collect();
    rig.set_mods(more);
    rig.tap("Enter");
    rig.wait(600);
    rig.tap("ArrowDown Enter");
    assert_eq!(asked(&mut rig).last(), Some(&enable(&["a10"])));
    rig.screen.show_installed(&ids, rig.now);
    rig.wait(600);
    rig.picture().save("mods-consent-many");
    assert_eq!(rig.screen.page(), Page::Question);
}

#[test]
fn two_hundred_mods_with_odd_text_can_all_be_reached_and_stay_in_their_panels() {
    let texts =
        ["W".repeat(300), "日本語のモッド".into(), "a\nb\u{1b}[2J\u{202e}".into(), " ".into()];
    let odd = |index: usize| {
        let (text, side) = (texts[index % 4].clone(), [1, 30, 500, 0][index % 4]);
        let image = Image { width: side, height: 31, rgba: GREEN.repeat(side as usize * 31) };
        let long =
            ModSetting { name: text.clone(), ..setting("x", SettingValue::Number(1e30), None) };
        ModCard {
            version: text.clone(),
            description: format!("{text} ").repeat(12),
            authors: vec![text.clone(); 3],
            icon: Some(Icon::Image(Arc::new(image))),
            code: Code::Trusted,
            needs: vec![Need { range: text.clone(), ..need(&text, Tie::Optional) }; 3],
            problems: vec![Problem::new(&text).advise(&text)],
            settings: vec![long; 2],
            ..card(&format!("m{index:03}"), &text)
        }
    };
    let mut rig = browsing(ModCards { mods: (0..200).map(odd).collect(), ..cards() });
    let empty = browsing(ModCards::default()).picture();
    for (index, keys) in ["End", "ArrowRight End", "Escape Home"].into_iter().enumerate() {
        rig.tap(keys);
        let picture = rig.picture();
        picture.save(&format!("mods-odd-{index}"));
        let edges =
            (34..338).flat_map(|y| [2, 255, 262, 628, 637].map(|x| vec2(x as f32, y as f32)));
        assert!(edges.into_iter().all(|it| picture.at(it) == empty.at(it)), "after {keys}");
        assert!(!picture.find(GREEN).is_empty());
    }
    (0..200).for_each(|_| rig.tap("Enter ArrowDown"));
    let requests = asked(&mut rig);
    assert!((0..200).all(|index| requests.contains(&enable(&[&format!("m{index:03}")]))));
}

#[test]
fn a_dropped_mod_is_shown_and_a_refusal_waits_for_its_consent() {
    let mut rig = Rig::on_title();
    rig.set_mods(cards());
    rig.screen.show_installed(&["troll".into()], rig.now);
    assert_eq!(rig.picture().bounds(RED)[1].x, 314.0, "its picture is in the pane");
    rig.screen.show_installed(&["engine".into()], rig.now);
    let problem = Problem::new("this download was cut off").in_file("/x/My Mod (1).ZIP");
    rig.screen.refuse(
        "Not installed".into(),
        vec![problem.clone().advise("download it again")],
        rig.now,
    );
    rig.wait(600);
    rig.tap("ArrowDown Enter");
    assert!(matches!(rig.requests()[..], [Request::Print(_), Request::Mods(_), Request::Mods(_)]));
    rig.wait(600);
    rig.picture().save("mods-refusal");
    rig.tap("Escape");
    assert_eq!(rig.screen.page(), Page::Mods);

    let mut rig = Rig::playing();
    rig.set_mods(cards());
    rig.screen.show_installed(&["engine".into()], rig.now);
    rig.screen.refuse("Not installed".into(), vec![problem], rig.now);
    assert_eq!(rig.screen.page(), Page::Playing, "a run is not interrupted");
}

#[test]
fn continue_offers_the_mods_of_the_save() {
    let mismatch = Mismatch {
        can_fetch: false,
        changes: (0..9).map(|it| format!("turn on mod-{it} 1.0.0").into()).collect(),
        lacking: vec!["comet 2.0.0, which is not installed".into()],
    };
    let switch = |switches| vec![Request::Resume { switches }];
    for (keys, wanted) in
        [("Enter", switch(true)), ("ArrowDown Enter", switch(false)), ("Escape", vec![])]
    {
        let mut rig = Rig::on_title();
        rig.set_saves(1);
        rig.tap("Enter");
        assert_eq!(rig.requests(), [Request::Continue(0)]);
        rig.screen.offer_switch(None, &mismatch, rig.now);
        rig.wait(600);
        rig.picture().save("mods-mismatch");
        rig.tap(keys);
        assert_eq!((rig.screen.is_at_title(), rig.requests()), (wanted.is_empty(), wanted));
    }
}
