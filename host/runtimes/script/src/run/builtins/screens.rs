//! Panels and pages.

use super::present::{FIGURE, write};
use crate::run::caller::Caller;
use emberkeep_abi::Sink;
use emberkeep_api::{Actions, Align, Anchor, Color, Figure, FigureKind, Name, Plane, State, Vec2};

functions! {
    "begin_panel(anchor: top_left|top|top_right|left|center|right|bottom_left|bottom|bottom_right, width: number)",
        10 * FIGURE, |it, _, anchor: u64, width: f32| {
            it.row.cx().draw(Figure::panel().anchored(Anchor::read(&[anchor as u8 + 1])).wide(width))
        };
    "begin_column(anchor: top_left|top|top_right|left|center|right|bottom_left|bottom|bottom_right)",
        FIGURE, |it, _, anchor: u64| it.row.cx().draw(Figure::column().anchored(Anchor::read(&[anchor as u8 + 1])));
    "begin_column()", FIGURE, |it, _| it.row.cx().draw(Figure::column());
    "begin_row()", FIGURE, |it, _| it.row.cx().draw(Figure::row());
    "begin_area(size: vector)", FIGURE, |it, _, size: Vec2| it.row.cx().draw(Figure::area(size));
    "begin_page(title: text) -> bool", 10 * FIGURE, |it, memory| {
        let (mut actions, mut page) = (Actions::default(), Figure::panel().spaced(3.0));
        it.row.host().actions(0, Sink::new(&mut |bytes| actions = Actions::read(bytes)));
        let stays = actions.picked != Some(Actions::CLOSE);
        if stays {
            page.kind = FigureKind::Page;
            write(it, page, memory);
        }
        stays
    };
    "end_group()", FIGURE, |it, _| end(it);
    "label(color: color, text: text)", FIGURE, |it, memory, color: Color| {
        write(it, Figure::text(Vec2::ZERO).color(color).on(Plane::Hud), memory)
    };
    "pair(label: name, value: text)", 4 * FIGURE, |it, memory, label: Name| {
        it.row.cx().draw(Figure::row());
        it.with_text(label, |_, _| ());
        it.row.cx().label(&it.scratch.text);
        write(it, Figure::text(Vec2::ZERO).aligned(Align::Right), memory);
        end(it)
    };
    "bar(size: vector, fraction: number, color: color)", 10 * FIGURE,
        |it, _, size: Vec2, fraction: f32, color: Color| it.row.cx().draw(Figure::bar(size, fraction).color(color));
    "choice(label: text) -> bool", 10 * FIGURE, |it, memory| {
        memory.charge(FIGURE / 2 * memory.text().len());
        it.row.cx().choice(memory.text())
    };
}

fn end(caller: &mut Caller<'_>) {
    let mut end = Figure::default();
    end.kind = FigureKind::End;
    caller.row.cx().draw(end);
}
