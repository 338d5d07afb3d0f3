//! What the Mods screen is to say of each mod.

use emberkeep_content::{Content, Datum, ModData, Setting};
use emberkeep_mods::{Library, Links, ModFolder, RunsAs, accepts, awaiting_consent};
use emberkeep_screen::{
    Code, Icon, ModCard, ModCards, ModSetting, Need, Origin, Overridden, SettingValue, Tie,
};
use emberkeep_text::{Phrase, say};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// What is read once from a mod's folder.
struct Contents {
    icon: Option<Icon>,
    settings: Vec<Setting>,
}

#[derive(Default)]
pub struct Cards {
    pub content: Arc<Content>,
    /// By the id of each mod that has a part in them.
    overrides: BTreeMap<String, Vec<Overridden>>,
    contents: BTreeMap<PathBuf, Contents>,
    /// Each setting's value until the player chooses.
    usual: BTreeMap<String, SettingValue>,
}

impl Cards {
    pub fn set_content(&mut self, content: Arc<Content>) {
        self.overrides.clear();
        for it in content.patched() {
            let (key, owner, by, is_contested) = (it.key, it.owner, it.by, it.conflict);
            let change = Overridden { key, owner, by, is_contested };
            for id in change.by.iter().filter(|id| **id != change.owner).chain([&change.owner]) {
                self.overrides.entry(id.clone()).or_default().push(change.clone());
            }
        }
        self.content = content;
    }

    /// What a profile is to keep for a setting: nothing, if this is its usual value.
    pub fn text_of(&self, id: &str, value: SettingValue) -> Option<String> {
        (self.usual.get(id) != Some(&value)).then(|| match value {
            SettingValue::Switch(is_on) => is_on.to_string(),
            SettingValue::Text(text) => Datum::Text(text).to_string(),
            SettingValue::Number(number) => Datum::Number(number).to_string(),
        })
    }

    pub fn of(&mut self, library: &Library) -> ModCards {
        let listed = library.roster().mods();
        let mut mods = Vec::new();
        for it in listed {
            let code = match it.hash() {
                _ if it.runs_as() == RunsAs::Data => Code::Data,
                _ if it.runs_as() == RunsAs::Sandbox => Code::Sandboxed,
                Some(hash) if !it.trusted => Code::Untrusted(hash.to_string()),
                _ => Code::Trusted,
            };
            let origin = match it.origin {
                given if given.is_given() => Origin::Given,
                _ if it.is_base() => Origin::Base,
                _ => Origin::Installed,
            };
            let (is_on, mut problems) = (it.enabled, it.problems.clone());
            // The screen has its own way to ask.
            problems.retain(|problem| *problem != awaiting_consent(&it.folder.id));
            let card = self.card(&it.folder, library);
            let others = it.versions.iter().rev().filter(|other| **other != it.folder.version);
            let other_versions = others.map(ToString::to_string).collect();
            mods.push(ModCard { origin, is_on, code, problems, other_versions, ..card });
        }
        let (profile, profiles) = (library.profile().into(), library.profiles());
        ModCards { profile, profiles, mods, ..ModCards::default() }
    }

    fn card(&mut self, folder: &ModFolder, library: &Library) -> ModCard {
        let contents = self.contents.entry(folder.path.clone()).or_insert_with(|| {
            let settings = ModData::settings_in(folder);
            Contents { icon: folder.read_icon().map(|it| Icon::Image(Arc::new(it))), settings }
        });
        if contents.icon.is_none() {
            contents.icon = self.content.emblem(&folder.id).cloned().map(Icon::Sprite);
        }
        let settings =
            contents.settings.iter().filter_map(|it| setting(it, &self.content, library));
        let settings: Vec<_> = settings.collect();
        self.usual.extend(settings.iter().map(|it| (it.id.clone(), it.usual.clone())));

        ModCard {
            id: folder.id.clone(),
            name: folder.name.clone().unwrap_or_default(),
            version: folder.version.to_string(),
            description: folder.description.clone().unwrap_or_default(),
            authors: folder.authors.clone(),
            links: links(&folder.links),
            icon: contents.icon.clone(),
            needs: needs(
                [&folder.dependencies, &folder.optional_dependencies, &folder.conflicts],
                library,
            ),
            overrides: self.overrides.get(&folder.id).cloned().unwrap_or_default(),
            settings,
            ..ModCard::default()
        }
    }
}

pub fn needs(named: [&BTreeMap<String, semver::VersionReq>; 3], library: &Library) -> Vec<Need> {
    let mut needs = Vec::new();
    for (tie, named) in [Tie::Required, Tie::Optional, Tie::Conflict].into_iter().zip(named) {
        for (id, range) in named {
            let listed = library.roster().get(id);
            let is_in_range = listed.is_some_and(|it| accepts(range, &it.folder.version));
            needs.push(Need { id: id.clone(), range: range.to_string(), tie, is_in_range });
        }
    }
    needs
}

pub fn links(Links { homepage, repository, license, tags }: &Links) -> Vec<(Phrase, String)> {
    let all = [
        (say!("Home page"), homepage.clone()),
        (say!("Source"), repository.clone()),
        (say!("Licence"), license.clone()),
        (say!("Tags"), (!tags.is_empty()).then(|| tags.join(", "))),
    ];
    all.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

fn setting(setting: &Setting, content: &Content, library: &Library) -> Option<ModSetting> {
    // Another mod may have patched it.
    let mut steps = content.explain(&setting.key()).into_iter().flatten().flat_map(|it| it.steps);
    let patched = steps.rfind(|it| it.mod_id.is_some()).map(|it| it.value);
    let (mod_id, name) = setting.id.split_once(':')?;
    let chosen = library.roster().get(mod_id)?.settings.get(name).map_or("", |it| it.trim());
    let (usual, chosen) = match *patched.as_ref().unwrap_or(&setting.value) {
        Datum::Switch(it) => {
            (SettingValue::Switch(it), chosen.parse().ok().map(SettingValue::Switch))
        }
        Datum::Number(it) => {
            (SettingValue::Number(it), chosen.parse().ok().map(SettingValue::Number))
        }
        Datum::Text(ref it) => {
            let chosen = match setting.text(chosen) {
                Some(Datum::Text(text)) if !chosen.is_empty() => Some(SettingValue::Text(text)),
                _ => None,
            };
            (SettingValue::Text(it.clone()), chosen)
        }
        _ => return None,
    };
    let Setting { id, name, description, min, max, step, choices, .. } = setting.clone();
    Some(ModSetting {
        id,
        name,
        description,
        value: chosen.unwrap_or(usual.clone()),
        choices,
        usual,
        min,
        max,
        step,
    })
}
