//! What `dev` shows of the mod that it is given.

use super::Options;
use emberkeep_api::Kind;
use emberkeep_content::Content;
use emberkeep_sim::catalog::{Def, stats};

/// How many of other mods' enemies are shown at most.
const TARGETS: usize = 3;

impl Options {
    /// The definitions of one kind in the mod on show.
    pub(super) fn on_show<'a>(
        &'a self,
        content: &'a Content,
        kind: Kind,
    ) -> impl Iterator<Item = &'a Def> {
        content.of_kind(kind).filter(|def| def.name.split(':').next() == self.showcase.as_deref())
    }

    /// The enemies to keep in the room: the mod's own; or else some that it patches; or else some
    /// frail ones to try its upgrades on. Rules of its own bring their own enemies.
    pub(super) fn showcased<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = &'a Def> {
        let has = |kind| self.on_show(content, kind).next().is_some();
        let mut enemies = Vec::from_iter(self.on_show(content, Kind::Enemy));
        if let Some(shown) = &self.showcase
            && enemies.is_empty()
            && !has(Kind::Rules)
        {
            let mut patched = content.patched();
            patched.retain(|it| it.by.contains(shown));
            enemies.extend(content.of_kind(Kind::Enemy).filter(|def| {
                patched.iter().any(|it| it.key.starts_with(&format!("enemy.{}.", def.name)))
            }));
            if enemies.is_empty() && has(Kind::Upgrade) {
                enemies.extend(content.of_kind(Kind::Enemy).filter(|def| !def.pools.is_empty()));
            }
            enemies.sort_by(|a, b| health(a).total_cmp(&health(b)));
            enemies.truncate(TARGETS);
        }
        enemies.into_iter()
    }
}

fn health(def: &Def) -> f32 {
    def.stats.iter().find(|it| it.0 == stats::HEALTH).map_or(f32::MAX, |it| it.1)
}
