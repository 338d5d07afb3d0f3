//! Where the walls leave room to back up, step aside or get round.

use super::{MARGIN, Referee};
use crate::{Agent, Collider};
use glam::Vec2;

/// The least and most tiles to back up at a time.
const RETREAT: (f32, f32) = (1.5, 3.5);

impl Referee<'_> {
    /// A place a few tiles further from `mover`, round a bend if need be. `None` in a dead end.
    pub(super) fn retreat(&self, mover: &Agent, stream: Vec2, agent: &Agent) -> Option<Vec2> {
        let length = self.clock.dice(agent.id).between(RETREAT.0, RETREAT.1);
        let body = Collider::circle(agent.position, agent.radius);
        let gain =
            |place: Vec2| place.distance(mover.position) - agent.position.distance(mover.position);
        let away = (agent.position - mover.position).normalize_or_zero();
        let ways = [stream, stream.perp(), -stream.perp(), away].into_iter();
        let places = ways.map(|way| self.walls.slide(&body, way * length, agent.mobility).position);
        let worthwhile = places.filter(|&place| gain(place) > MARGIN);
        worthwhile.max_by(|&a, &b| gain(a).total_cmp(&gain(b)))
    }

    /// Places close to `agent`, best first, where `mover` could get by it along `stream`.
    pub(super) fn sidings(
        &self,
        mover: &Agent,
        stream: Vec2,
        agent: &Agent,
    ) -> impl Iterator<Item = Vec2> {
        let aside = move |place: Vec2| (place - mover.position).dot(stream.perp());
        let (needed, now) = (mover.radius + agent.radius, aside(agent.position));
        let side = (needed + MARGIN).copysign(now);
        let beside = [0.0, 0.5].into_iter().flat_map(move |ahead| {
            [side, -side].map(|side| agent.position + stream.perp() * (side - now) + stream * ahead)
        });
        // A bay may be too small to hit except by aiming for the middle of its tile.
        beside.flat_map(|spot| [spot, spot.floor() + 0.5]).filter(move |&spot| {
            (spot - agent.position).dot(stream) > -MARGIN
                && aside(spot).abs() >= needed
                && self.fits(agent, spot)
                && self.can_see(agent, spot)
        })
    }

    pub(super) fn has_way_round(&self, agent: &Agent, heading: Vec2, blocker: &Agent) -> bool {
        let aside = heading.perp() * (agent.radius + blocker.radius);
        [aside, -aside].into_iter().any(|aside| {
            self.fits(agent, blocker.position + aside)
                && self.can_see(blocker, blocker.position + aside)
        })
    }

    fn fits(&self, agent: &Agent, place: Vec2) -> bool {
        self.walls.is_clear(&Collider::circle(place, agent.radius), agent.mobility)
    }

    pub(super) fn can_see(&self, agent: &Agent, place: Vec2) -> bool {
        let eye = Collider::circle(agent.position, 0.0);
        self.walls.sweep(&eye, place - agent.position, agent.mobility).is_none()
    }
}
