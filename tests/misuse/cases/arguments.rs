use emberkeep_api::prelude::*;

fn think(cx: &mut Cx, me: &mut Actor, hero: Entity) {
    me.go_to(hero);
    cx.spawn(cx.id("imp"), Vec2::ZERO);
}

fn main() {}
