//! What mods add to the screen: groups, pages and actions.

use crate::rig::{Rig, figure_of, scene, shown};
use emberkeep_api::{Actions, Align, Anchor, Figure, FigureKind, Name, Vec2};
use emberkeep_screen::{Button, PadButton, Page, Request, Touch};
use emberkeep_sim::catalog::id_of;
use emberkeep_sim::frame::{PageOwner, Scene, Shown};
use emberkeep_tests::{Plan, Scratch};

fn end() -> Shown {
    shown(figure_of(FigureKind::End, 0.0), "")
}

fn actions(rig: &mut Rig) -> Vec<Actions> {
    rig.screen
        .take_requests()
        .into_iter()
        .filter_map(|it| if let Request::Actions(it) = it { Some(it) } else { None })
        .collect()
}

#[test]
fn panels_wrap_their_text_and_those_at_one_anchor_keep_clear_of_each_other() {
    let (mut rig, text) = (Rig::playing(), Figure::text(Vec2::ZERO));
    let panel = [
        shown(Figure::panel().anchored(Anchor::BottomRight).wide(100.0), ""),
        shown(text, "Several words that need more than one line"),
        shown(Figure::row(), ""),
        shown(text, "Kills"),
        shown(text.aligned(Align::Right), "12"),
        end(),
        end(),
    ];
    rig.show(Scene { figures: [panel.clone(), panel].concat(), ..scene() }, &[]);
    let lines = rig.screen.read_out(rig.now);
    assert_eq!(lines.len(), 10);
    assert!(lines.iter().all(|it| it.corner.x >= 544.0 && it.corner.x + it.size.x <= 628.0));
    assert_eq!(lines[4].corner + lines[4].size, Vec2::new(628.0, 348.0));
    assert!(lines[9].corner.y + 26.0 < lines[0].corner.y);

    let deep = vec![shown(Figure::panel(), ""); 20_000];
    rig.show(Scene { figures: deep, ..scene() }, &[]);
    assert!(rig.list().screen.len() < 200);
}

#[test]
fn keys_the_mouse_and_a_pad_steer_a_page_and_it_cannot_bar_the_pause_menu() {
    let mut rig = Rig::playing();
    let choice =
        |label| shown(figure_of(FigureKind::Choice, 1.0).playing(label, Default::default()), label);
    let figures = vec![
        shown(figure_of(FigureKind::Page, 3.0), "Shrine"),
        choice("Pray"),
        choice("Rob"),
        end(),
    ];
    rig.show(Scene { figures, page: Some(PageOwner::Game), ..scene() }, &[]);
    rig.tap("ArrowDown Enter ArrowUp");
    rig.touch(Touch::Pressed(Button::Pad(PadButton::South)));
    let rob =
        rig.screen.read_out(rig.now).into_iter().find(|it| it.line.text == "Rob").unwrap().corner;
    rig.click(rob.x, rob.y);
    rig.tap("Escape");
    let picked = Vec::from_iter(actions(&mut rig).into_iter().filter_map(|it| it.picked));
    assert_eq!(picked, [Name::new("Rob"), Name::new("Pray"), Name::new("Rob"), Actions::CLOSE]);
    rig.tap("Escape");
    assert_eq!(rig.screen.page(), Page::Paused);
}

#[test]
fn a_mods_action_is_listed_under_its_name_shows_its_clash_and_is_rebound() {
    let scratch = Scratch::default();
    let folder = scratch
        .data_mod("gun", "[action.reload]\nname = 'Reload'\nkeys = ['E']\nbuttons = ['West']");
    let mut rig = Rig::playing();
    rig.screen.set_content(
        Plan::new("arena").with_mod(folder).start().content.into(),
        Default::default(),
    );
    let says = |rig: &mut Rig, text: &str| {
        rig.screen.read_out(rig.now).iter().any(|it| it.line.text == text)
    };
    rig.tap("Escape ArrowDown Enter ArrowUp ArrowUp ArrowUp Enter ArrowUp ArrowUp ArrowUp");
    assert!(
        ["gun", "Reload", "This also does: Use an ability"].iter().all(|it| says(&mut rig, it))
    );
    rig.picture().save("mod-keys");
    rig.tap("Enter KeyR Escape Escape Escape");
    rig.show(
        Scene {
            figures: vec![shown(Figure::text(Vec2::ZERO), "[key:gun:reload] reloads")],
            ..scene()
        },
        &[],
    );
    assert!(says(&mut rig, "R reloads"));
    for button in [Button::key("KeyR"), Button::Pad(PadButton::West)] {
        rig.requests();
        rig.touch(Touch::Pressed(button.clone()));
        assert_eq!(actions(&mut rig)[0].held[..], [id_of("gun:reload")]);
        rig.touch(Touch::Released(button));
    }
}
