//! Who overrides whose code, and where two of them cannot both have their way.

use super::input::ModInput;
use super::names::Names;
use super::report::Report;
use crate::tables::kind_of;
use crate::values::Patched;
use emberkeep_abi::declare::Declarations;
use emberkeep_api::__private::declare_vocabulary;
use emberkeep_boundary::{handler_name, meddling};
use emberkeep_files::Problem;
use emberkeep_files::source::{Origin, Source};
use emberkeep_scripted::Scripts;
use std::collections::BTreeMap;

/// What stands for all of a definition's handlers in a key.
const ALL: &str = "all handlers";

/// One mod's part in one handler.
struct Claim<'a> {
    mod_id: &'a str,
    wraps: bool,
    at: Origin,
}

/// By `kind.id`, and then by handler.
type Claims<'a> = BTreeMap<String, BTreeMap<String, Vec<Claim<'a>>>>;

pub fn review(
    mods: &[ModInput<'_>],
    scripts: &[Scripts],
    names: &Names<'_>,
    report: &mut Report,
) -> Vec<Patched> {
    let mut claims = Claims::new();
    for input in mods {
        let is_reviewed = |it: &Scripts| {
            input.is_onlooker() || it.declarations.behaviours.iter().any(|it| it.is_override())
        };
        let scripted = scripts.iter().find(|it| it.mod_id == input.id() && is_reviewed(it));
        let scripted = scripted.map(|it| {
            let mut code = it.declarations.clone();
            // Scripts leave out the API's own types.
            code.types.extend(declare_vocabulary());
            code
        });
        for code in input.code.into_iter().chain(&scripted) {
            if let Some(folder) = input.folder.filter(|it| it.is_presentation)
                && let Some(message) = meddling(code)
            {
                let help = "take that out, or take `presentation` out of mod.toml";
                report.add(
                    Problem::new(message).of_mod(&folder.id).in_file(&folder.path).advise(help),
                );
            }
            for (it, index) in code.behaviours.iter().zip(0..).filter(|it| it.0.is_override()) {
                let at = place_of(input, &it.name);
                let kind = kind_of(&it.kind).unwrap_or_default();
                match names.definition(&it.name, &at, input.id(), kind) {
                    Ok(Some(id)) if id == it.name => {
                        let handlers = claims.entry(format!("{}.{id}", it.kind)).or_default();
                        add_claims(handlers, input.id(), code, index, &at);
                    }
                    Ok(Some(id)) => report.add(at.problem(format!("it is spelt `{id}`"), None)),
                    Ok(None) => {}
                    Err(problem) => report.add(problem),
                }
            }
        }
    }
    settle(claims, report)
}

/// Lists who has a part in each handler, and warns where one mod's leaves no room for another's.
fn settle(claims: Claims<'_>, report: &mut Report) -> Vec<Patched> {
    let mut all = Vec::new();
    for (target, handlers) in claims {
        for (handler, claims) in handlers {
            let (id, mut conflict) = (target.split_once('.').unwrap_or_default().1, false);
            for [lost, won] in
                claims.array_windows().filter(|[a, b]| !b.wraps && a.mod_id != b.mod_id)
            {
                let message =
                    format!("{} and {} both override `{handler}` of {id}", lost.mod_id, won.mod_id);
                let help = format!(
                    "this wins over {}, since it loads later; call `original()` to keep both",
                    lost.at.place()
                );
                report.warn(&won.at, message, help);
                conflict = true;
            }
            let mut by = Vec::from_iter(claims.iter().map(|it| it.mod_id.to_owned()));
            by.dedup();
            let owner = id.split(':').next().unwrap_or_default().into();
            all.push(Patched { key: format!("{target}.{handler}"), owner, by, conflict });
        }
    }
    all
}

fn add_claims<'a>(
    handlers: &mut BTreeMap<String, Vec<Claim<'a>>>,
    mod_id: &'a str,
    code: &Declarations,
    behaviour: u32,
    at: &Origin,
) {
    let mut own = BTreeMap::new();
    if code.outright.contains(&behaviour) {
        own.extend(
            handlers.keys().map(String::as_str).chain([ALL]).map(|it| (it.to_owned(), false)),
        );
    }
    for number in (0..code.systems.len()).filter(|&it| code.behaviour_of(it) == Some(behaviour)) {
        *own.entry(handler_name(code, number)).or_default() |=
            code.wrappers.contains(&(number as u32));
    }
    for (handler, wraps) in own {
        handlers.entry(handler).or_default().push(Claim { mod_id, wraps, at: at.clone() });
    }
}

/// The head of its block, or for a library the mod's source as a whole.
fn place_of(input: &ModInput<'_>, target: &str) -> Origin {
    let scripts = &input.data.scripts;
    let written = scripts.parsed.iter().zip(&scripts.sources).find_map(|(script, source)| {
        let (_, name) = script
            .blocks
            .iter()
            .filter_map(|it| it.head.as_ref())
            .find(|it| it.1.text == target)?;
        Some(Origin { source: source.clone(), span: name.span.clone() })
    });
    written.unwrap_or_else(|| {
        let path = input.folder.map(|it| it.path.join("src/lib.rs")).unwrap_or_default();
        Origin { source: Source::new(Some(input.id()), path, target.into()), span: 0..target.len() }
    })
}
