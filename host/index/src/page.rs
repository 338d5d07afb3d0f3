//! An index's page for people. It has no script, and all that a mod says stays text.

use crate::listing::{Entry, Listing, Release, picture_path};
use emberkeep_files::html;
use emberkeep_mods::RunsAs;

pub const PAGE: &str = "index.html";

const HEAD: &str = r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file:">
<title>Mods for Emberkeep</title>
<style>
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; background: #15121f; color: #e4e2ee }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr)); gap: 1.5rem }
article { padding: 1rem; background: #221e31; border-radius: .5rem; overflow-wrap: anywhere }
h1, h2, a { color: #ffc23c } h2 { margin: 0 } small, dt { color: #a9a5c0 } dd { margin: 0 0 .4rem }
article > img { width: 100% } h2 img { height: 1.5em; margin-right: .4em; vertical-align: middle; image-rendering: pixelated }
</style>
<h1>Mods for Emberkeep</h1>
<p>Copy this page's address, and paste it under <b>Mods → Add…</b> in the game. Or run <code>emberkeep mods source add ADDRESS</code>.
<main>
"#;

pub fn page(listing: &Listing) -> String {
    let articles = listing.mods.iter().filter_map(|(id, it)| Some(article(id, it, it.newest()?)));
    format!("{HEAD}{}</main></html>\n", String::from_iter(articles))
}

fn article(id: &str, Entry { about, releases }: &Entry, newest: &Release) -> String {
    let image = |hash: Option<_>| {
        hash.map(|it| format!(r#"<img src="{}" alt="" loading="lazy">"#, picture_path(it)))
            .unwrap_or_default()
    };
    let kind = match newest.runs_as {
        RunsAs::Data => "only data and scripts",
        RunsAs::Sandbox => "sandboxed",
        RunsAs::Native => "<b>native code, which is not sandboxed</b>",
    };
    let played = about.played.as_ref().map_or("never".into(), |it| {
        format!("for {} ticks with no fault, taking {:.3} ms of each", it.ticks, it.tick_ms)
    });
    let needs =
        Vec::from_iter(newest.needs.dependencies.iter().map(|(id, range)| format!("{id} {range}")));
    let facts = [
        ("By", about.authors.join(", ")),
        ("Tags", about.tags.join(", ")),
        ("Needs", needs.join(", ")),
        ("Adds", about.defines.join(", ")),
        ("Changes", about.overrides.join(", ")),
        ("Played by the bot", played),
        ("Licence", about.license.clone().unwrap_or_default()),
        ("Home page", about.homepage.clone().unwrap_or_default()),
    ];
    let facts = facts
        .iter()
        .filter(|it| !it.1.is_empty())
        .map(|(label, text)| format!("<dt>{label}<dd>{}", html(text)));
    let link = |it: &Release| {
        format!(r#"<a href="{}" download="{id}-{1}.zip">{1}</a> "#, it.path(), it.version)
    };
    format!(
        "<article id=\"{id}\"><h2>{}{}</h2><p><small>{id} {} · {kind}</small></p>{}<p>{}</p><dl>{}<dt>Download<dd>{}</dl></article>\n",
        image(about.icon),
        html(if about.name.is_empty() { id } else { &about.name }),
        newest.version,
        image(about.picture),
        html(&about.description),
        String::from_iter(facts),
        String::from_iter(releases.iter().rev().filter(|it| !it.yanked).map(link)),
    )
}
