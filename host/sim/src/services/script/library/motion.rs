//! How `me` moves and looks.

use super::super::caller::GONE;
use emberkeep_api::{Body, Color, Entity, Intent, Name, Seconds, Vec2};

const MAX_HASTE: f32 = 1000.0;

functions! {
    "drive(velocity: vector)", 4, |it, _, velocity: Vec2| it.link.actor().drive(velocity);
    "steer(velocity: vector)", 4, |it, _, velocity: Vec2| it.link.actor().steer(velocity);
    "go_to(place: place)", 4, |it, _, place: Vec2| it.link.actor().go_to(place);
    "step_to(place: place)", 4, |it, _, place: Vec2| it.link.actor().step_to(place);
    "chase(prey: entity)", 6, |it, _, prey: Entity| {
        it.stage().world.get::<Body>(prey).ok_or(GONE).map(|body| {
            it.link.actor().update_motor(|motor| {
                (motor.intent, motor.goal, motor.prey) = (Intent::Chase, body.position, prey);
            });
        })
    };
    "flee(threat: place)", 4, |it, _, threat: Vec2| it.link.actor().flee(threat);
    "wander()", 4, |it, _| it.link.actor().wander();
    "hasten(factor: number)", 4, |it, _, factor: f32| {
        it.link.actor().update_motor(|motor| motor.haste = (motor.haste * factor).clamp(0.0, MAX_HASTE))
    };
    "face(direction: vector)", 4, |it, _, direction: Vec2| it.link.actor().face(direction);
    "pose(clip: name)", 4, |it, _, clip: Name| it.link.actor().pose(clip);
    "play(clip: name, seconds: number)", 4, |it, _, clip: Name, time: Seconds| it.link.actor().play(clip, time);
    "outline(color: color)", 4, |it, _, color: Color| it.link.actor().outline(color);
}
