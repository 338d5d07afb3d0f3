//! Getting about the menus by keyboard, mouse and gamepad.

use crate::rig::{Rig, content, scene};
use emberkeep_api::{Id, Outcome, Player, Vec2};
use emberkeep_screen::{
    Action, Button, Defaults, Key, Moment, PadButton, Page, RedrawMode, Request, ScreenOptions,
    Stick, Touch,
};
use emberkeep_sim::catalog::{Catalog, Def};
use std::sync::Arc;

fn begin(rules: &str) -> Request {
    Request::Begin(rules.to_owned(), None)
}

fn pad(rig: &mut Rig, button: PadButton) {
    rig.touch(Touch::Pressed(Button::Pad(button)));
    rig.touch(Touch::Released(Button::Pad(button)));
}

#[test]
fn the_default_mode_comes_first_whatever_the_load_order() {
    let mut rig = Rig::on_title();
    rig.tap("Enter Enter");
    assert_eq!((rig.screen.page(), rig.requests()), (Page::Playing, vec![begin("test:quest")]));
}

#[test]
fn the_mode_for_developers_comes_last() {
    let mut content = content();
    let mut definitions = content.catalog.definitions.clone();
    let tags = vec![emberkeep_api::Name::new("dev")];
    definitions.insert(0, Def { name: "test:lab".into(), tags, ..definitions[0].clone() });
    content.catalog = Arc::new(Catalog { definitions, ..Catalog::default() });
    let mut rig = Rig::on_title();
    rig.screen.set_content(Arc::new(content), Default::default());
    rig.tap("Enter ArrowDown ArrowDown Enter");
    assert_eq!(rig.requests(), [begin("test:lab")]);
}

#[test]
fn the_mouse_and_a_gamepad_start_a_run_too() {
    let mut rig = Rig::on_title();
    rig.click(20.0, 278.0);
    assert_eq!(rig.screen.page(), Page::Title, "a click beside the items does nothing");
    rig.click(320.0, 278.0);
    rig.click(320.0, 200.0);
    assert_eq!(rig.requests(), [begin("test:flood")]);

    let mut rig = Rig::on_title();
    pad(&mut rig, PadButton::South);
    pad(&mut rig, PadButton::East);
    assert_eq!(rig.screen.page(), Page::Title);
    pad(&mut rig, PadButton::Start);
    for tilt in [0.6, 0.9, 1.0, 0.0] {
        rig.touch(Touch::Tilted(Stick::Left, Vec2::Y * tilt));
    }
    pad(&mut rig, PadButton::South);
    assert_eq!(rig.requests(), [begin("test:flood")], "one push is one step");
}

#[test]
fn continue_is_offered_only_with_a_save() {
    let mut rig = Rig::on_title();
    rig.set_saves(1);
    rig.tap("Enter");
    assert_eq!(rig.requests(), [Request::Continue(0)]);

    let mut rig = Rig::on_title();
    rig.tap("ArrowUp Enter");
    assert_eq!(rig.requests(), [Request::Quit], "the list wraps");
}

#[test]
fn the_title_keeps_its_selection_as_continue_comes_and_goes() {
    let mut rig = Rig::on_title();
    rig.tap("ArrowUp ArrowUp Enter");
    for count in [1, 1, 3, 0] {
        rig.set_saves(count);
        rig.tap("Escape Enter");
        assert_eq!((rig.screen.page(), rig.requests()), (Page::Mods, vec![]));
    }
}

#[test]
fn any_number_of_modes_can_be_reached() {
    for count in [0, 1, 4, 5, 23] {
        let (mut rig, mut content) = (Rig::on_title(), content());
        let model = content.catalog.definitions[0].clone();
        let definitions = (0..count).map(|it| Def { name: format!("many:{it}"), ..model.clone() });
        content.catalog =
            Arc::new(Catalog { definitions: definitions.collect(), ..Catalog::default() });
        rig.screen.set_content(Arc::new(content), [].into());
        rig.tap("Enter ArrowUp ArrowUp");
        rig.list();
        rig.tap("Enter");
        let last = (count > 0).then(|| begin(&format!("many:{}", count - 1)));
        assert_eq!(rig.requests(), Vec::from_iter(last));
    }
}

#[test]
fn escape_and_losing_the_focus_pause() {
    let mut rig = Rig::playing();
    rig.tap("Escape ArrowDown Enter");
    assert_eq!((rig.screen.page(), rig.requests()), (Page::Settings, vec![Request::Pause(true)]));
    rig.tap("Escape Escape");
    assert_eq!((rig.screen.page(), rig.requests()), (Page::Playing, vec![Request::Pause(false)]));

    rig.hold("KeyD");
    assert_eq!(rig.input().movement, Vec2::X);
    rig.touch(Touch::Interrupted);
    assert_eq!(rig.requests(), [Request::Pause(true)]);
    rig.click(320.0, 150.0);
    assert_eq!(rig.requests()[0], Request::Pause(false));
    rig.hold("KeyW");
    let input = rig.input();
    assert!(input.movement == Vec2::NEG_Y && !input.fire, "no key sticks: {input:?}");
}

#[test]
fn a_modder_s_game_plays_on_behind_the_editor() {
    let mut rig =
        Rig::with(ScreenOptions { skip_title: true, dev: true, ..ScreenOptions::default() });
    rig.show(scene(), &[]);
    rig.touch(Touch::Interrupted);
    assert_eq!(rig.screen.page(), Page::Playing);
}

#[test]
fn leaving_a_paused_run_lets_the_next_one_play() {
    let mut rig = Rig::playing();
    rig.tap("Escape ArrowUp ArrowUp Enter");
    assert_eq!(rig.requests(), [Request::Pause(true), Request::End, Request::Pause(false)]);
    rig.offer();
    assert_eq!(rig.screen.page(), Page::Title, "a late frame is of no interest");
}

#[test]
fn a_fighting_player_cannot_take_a_card_by_accident() {
    let mut rig = Rig::playing();
    ["Space", "MouseLeft", "ArrowRight"].into_iter().for_each(|key| rig.hold(key));
    rig.requests();
    rig.offer();
    rig.wait(200);
    rig.tap("Enter Digit2 KeyD");
    rig.click(320.0, 20.0);
    rig.wait(5000);
    rig.list();
    assert_eq!((rig.screen.page(), rig.requests()), (Page::Offer, vec![]));
    rig.tap("Digit4 Digit0 Enter");
    let Request::Input(answer) = rig.requests().remove(0) else { panic!() };
    assert_eq!(answer.choice, Some(0), "the held arrow did not steer");
}

#[test]
fn a_card_is_taken_once_and_a_second_offer_opens_anew() {
    let mut rig = Rig::playing();
    type Choose = fn(&mut Rig);
    let choices: [(Choose, u8); 3] = [
        (|rig| rig.tap("ArrowLeft Space"), 2),
        (|rig| rig.tap("Escape Escape Digit2"), 1),
        (|rig| rig.click(170.0, 200.0), 0),
    ];
    for (choose, index) in choices {
        rig.offer();
        rig.tap("Enter");
        assert_eq!(rig.screen.page(), Page::Offer);
        rig.wait(600);
        choose(&mut rig);
        rig.tap("Enter KeyW");
        let inputs = rig.requests().into_iter().filter_map(|it| match it {
            Request::Input(input) => input.choice,
            _ => None,
        });
        assert_eq!(inputs.collect::<Vec<_>>(), [index]);
    }
}

#[test]
fn the_bot_is_shown_no_cards() {
    let (mut rig, mut scene) = (Rig::playing(), scene());
    (scene.run.0.player, scene.offer.0.options) =
        (Player::Bot, crate::rig::CARDS.into_iter().collect());
    rig.show(scene, &[]);
    assert_eq!(rig.screen.page(), Page::Playing);
}

#[test]
fn the_end_of_a_run_leads_to_another_of_its_mode() {
    let mut rig = Rig::playing();
    let at = rig.now;
    rig.end(Outcome::Won, 10);
    assert_eq!(rig.screen.page(), Page::Ended);
    let mut ending = Moment { scene: scene(), sprites: Vec::new(), rules: Id(0), seed: 1, at };
    ending.scene.run.0.outcome = Outcome::Won;
    rig.tap("Enter");
    rig.screen.show(ending, rig.now);
    assert_eq!((rig.screen.page(), rig.requests()), (Page::Playing, vec![begin("test:quest")]));
}

#[test]
fn settings_answer_to_keys_held_keys_and_drags() {
    let defaults = Defaults { redraw: Some(RedrawMode::Full), ..Defaults::default() };
    let mut rig = Rig::with(ScreenOptions { defaults, ..ScreenOptions::default() });
    rig.tap("ArrowDown ArrowDown Enter ArrowRight ArrowRight ArrowRight");
    assert_eq!(rig.screen.settings().volume, 100);
    rig.hold("KeyA");
    while let Some(due) =
        (rig.list(), rig.screen.next_change()).1.filter(|_| rig.screen.settings().volume > 30)
    {
        rig.now = due;
    }
    rig.release("KeyA");
    rig.wait(1000);
    rig.list();
    assert_eq!(rig.screen.settings().volume, 30);

    rig.point(420.0, 168.0);
    rig.hold("MouseLeft");
    assert_eq!(rig.screen.settings().shake, 80);
    rig.point(0.0, 300.0);
    rig.release("MouseLeft");
    rig.point(420.0, 168.0);
    assert_eq!((rig.screen.settings().shake, rig.screen.settings().redraw), (0, RedrawMode::Full));
    rig.tap("ArrowDown Enter ArrowDown ArrowLeft");
    assert!(rig.screen.settings().fullscreen);
    assert_eq!(rig.screen.settings().redraw, RedrawMode::Merged);
}

#[test]
fn a_rebound_key_works_and_leaves_no_action_without_one() {
    let mut rig = Rig::playing();
    let keys = |rig: &Rig, action| rig.screen.settings().keys.keys(action).to_vec();
    rig.tap("Escape ArrowDown Enter ArrowUp ArrowUp ArrowUp Enter Enter Escape");
    assert_eq!(
        (rig.screen.page(), keys(&rig, Action::MoveUp)),
        (Page::Keys, vec![Key("KeyW".into())])
    );
    rig.tap("Enter KeyS");
    assert_eq!(keys(&rig, Action::MoveDown), [Key("KeyW".into())]);
    rig.tap("Enter Space");
    assert_eq!(keys(&rig, Action::Dash), [Key("Shift".into())]);
    rig.tap("Escape Escape Escape");
    rig.requests();
    rig.hold("Space");
    let input = rig.input();
    assert!(input.movement == Vec2::NEG_Y && !input.dash);
}

#[test]
fn any_saved_run_can_be_continued_or_deleted() {
    for (keys, wanted) in
        [("Enter", Request::Continue(13)), ("ArrowUp Enter", Request::DeleteSave(13))]
    {
        let mut rig = Rig::on_title();
        rig.set_saves(15);
        rig.tap("ArrowDown Enter");
        rig.picture().save("saves");
        rig.tap("ArrowUp ArrowUp ArrowUp Enter");
        rig.wait(600);
        rig.picture().save("save");
        rig.tap(keys);
        assert_eq!(rig.requests(), [wanted]);
    }
}

#[test]
fn a_slow_mod_pauses_the_run_and_can_be_done_without() {
    let drop = Request::DoWithout("swarm".into());
    for (keys, wanted) in [("Enter", vec![]), ("Escape", vec![]), ("ArrowDown Enter", vec![drop])] {
        let mut rig = Rig::on_title();
        rig.tap("Enter Enter");
        rig.show(crate::rig::scene(), &[]);
        rig.requests();
        rig.screen.offer_to_drop("swarm", rig.now);
        assert_eq!(rig.requests(), [Request::Pause(true)]);
        rig.wait(600);
        rig.picture().save("slow");
        rig.tap(keys);
        assert_eq!((rig.screen.page(), rig.requests()), (Page::Paused, wanted));
    }
}
