//! What the Browse tab is to say of the mods that match a search.

use super::cards;
use emberkeep_content::Content;
use emberkeep_draw::Image;
use emberkeep_index::{Found, Indexes, Release};
use emberkeep_mods::{ContentHash, GAME, Library, Links, RunsAs, accepts};
use emberkeep_screen::{Code, Filter, Icon, Listing, ModCard, Origin, Query, Shelf};
use emberkeep_text::{Phrase, say};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

const MOST_FOUND: usize = 200;
const MOST_TAGS: usize = 12;

/// `None` for one that is on its way, or cannot be had.
pub type Pictures = BTreeMap<ContentHash, Option<Arc<Image>>>;

pub fn fill(
    query: &Query,
    indexes: &Indexes,
    library: &Library,
    content: &Content,
    pictures: &Pictures,
) -> Shelf {
    let mut found = indexes.search(&query.words, library);
    let mut counts = BTreeMap::<_, usize>::new();
    for tag in found.iter().flat_map(|it| &it.entry.about.tags) {
        *counts.entry(tag).or_default() += 1;
    }
    let mut tags = Vec::from_iter(counts);
    tags.sort_by_key(|it| Reverse(it.1));
    let tags = tags.into_iter().take(MOST_TAGS).map(|it| it.0.clone()).collect();
    found.retain(|it| match &query.filter {
        Filter::All => true,
        Filter::Updates => indexes.update_for(it.id, library).is_some(),
        Filter::Tag(tag) => it.entry.about.tags.contains(tag),
    });
    let picture_of = |hash: Option<ContentHash>| pictures.get(&hash?)?.clone();
    let changed = BTreeMap::from_iter(content.patched().into_iter().map(|it| (it.key, it.by)));
    let cards = found.iter().take(MOST_FOUND).filter_map(|it| {
        let icon = picture_of(it.entry.about.icon).map(Icon::Image);
        Some(ModCard { icon, ..card(it, it.entry.newest()?, library, &changed) })
    });
    let selected = query.in_view.first().and_then(|id| indexes.offer(id, library));
    let picture = selected.and_then(|it| Some((it.id.into(), picture_of(it.entry.about.picture)?)));
    Shelf { found: cards.collect(), total: found.len(), tags, picture, ..Shelf::default() }
}

/// `changed` has the mods that are on and override each key.
fn card(
    Found { index, id, entry }: &Found<'_>,
    release: &Release,
    library: &Library,
    changed: &BTreeMap<String, Vec<String>>,
) -> ModCard {
    let about = entry.about.clone();
    let (roster, needs) = (library.roster(), &release.needs);
    let rivals = roster.enabled().map(|it| &it.folder).filter(|it| {
        let ours = needs.conflicts.get(&it.id).is_some_and(|range| accepts(range, &it.version));
        it.id != *id
            && (ours || it.conflicts.get(*id).is_some_and(|range| accepts(range, &release.version)))
    });
    let mut clashes = Vec::from_iter(rivals.map(|it| say!("It conflicts with {id}", id = &it.id)));
    clashes.extend(release.unfitness().map(Phrase::from));
    clashes.extend(
        roster.get(id).filter(|it| it.is_base()).map(|_| say!("It takes the place of a base mod")),
    );
    let shared = about
        .overrides
        .iter()
        .filter_map(|key| Some((key, changed.get(key)?.iter().find(|by| by != id)?)));
    clashes.extend(shared.map(|(key, id)| say!("{id} also overrides {key}", id, key)));

    let (homepage, license, tags) = (about.homepage, about.license, about.tags);
    let mut links = cards::links(&Links { homepage, repository: None, license, tags });
    links.extend([
        (say!("Size"), format!("{} kB", release.size.div_ceil(1000))),
        (say!("Index"), index.to_string()),
    ]);
    let mut needs = cards::needs(needs.lists(), library);
    needs.retain(|it| it.id != GAME);
    ModCard {
        id: id.to_string(),
        version: release.version.to_string(),
        origin: Origin::Listed,
        code: match release.runs_as {
            RunsAs::Data => Code::Data,
            RunsAs::Sandbox => Code::Sandboxed,
            RunsAs::Native => Code::Untrusted(String::new()),
        },
        listing: Some(Listing {
            clashes,
            adds: about.defines,
            changes: about.overrides,
            tick_ms: about.played.map(|it| it.tick_ms),
        }),
        name: about.name,
        description: about.description,
        authors: about.authors,
        links,
        needs,
        ..ModCard::default()
    }
}
