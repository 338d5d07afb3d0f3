//! Definitions and names.

use super::{Services, answer};
use crate::catalog::id_of;
use crate::program::qualified;
use emberkeep_abi::{Place, Sink};
use emberkeep_api::{Definition, Entity, Id, Name};
use emberkeep_script::suggest;

impl Services<'_> {
    /// Leaves `mod:name` in the scratch text.
    pub(super) fn qualify(&mut self, name: &str) {
        let text = &mut self.stage.scratch.text;
        text.clear();
        text.extend([&self.caller.id, ":", name]);
    }

    /// The id that a name means to the caller, whether or not anything has it.
    pub(super) fn id_for(&mut self, name: &str) -> Id {
        if name.contains(':') {
            return id_of(name);
        }
        self.qualify(name);
        id_of(&self.stage.scratch.text)
    }

    pub(super) fn resolve(&mut self, name: &str, file: &str, line: u32) -> u64 {
        let id = self.id_for(name);
        if self.stage.defs.knows(id) {
            return id.0;
        }
        if line > 0 && self.stage.output.notices.is_first_miss(id) {
            self.report_miss(name, (file, line));
        }
        0
    }

    #[cold]
    fn report_miss(&mut self, name: &str, place: (&str, u32)) {
        let (full, catalog) = (qualified(&self.caller.id, name), self.stage.defs.catalog());
        let (own, ending) = (format!("{}:", self.caller.id), format!(":{name}"));
        let known = catalog.definitions.iter().map(|it| &it.name).chain(&catalog.assets);
        let elsewhere = known.clone().find(|id| id.ends_with(&ending));
        let near = || suggest(name, known.map(|id| id.strip_prefix(&own).unwrap_or(id)));
        let help = elsewhere.map(|id| format!("did you mean `{id}`?")).or_else(near);
        let help = help.map(|it| format!("; {it}")).unwrap_or_default();
        let message = format!("no enabled mod has a definition, sprite or sound `{full}`{help}");
        self.stage.output.notices.problem(Some(&self.caller.id), message, Some(place));
    }

    pub(super) fn intern(&mut self, text: &str) -> u64 {
        if let Err(error) = self.stage.world.names.intern(text) {
            self.complain(error);
        }
        Name::new(text).0
    }

    pub(super) fn text(&mut self, name: u64, mut sink: Sink<'_>) {
        if let Some(text) = self.stage.world.names.text(Name(name)) {
            sink.send(text.as_bytes());
        }
    }

    pub(super) fn describe(&mut self, id: u64, mut sink: Sink<'_>) {
        let Some(def) = self.stage.defs.find(Id(id)) else { return };
        let (def, mut it) = (&self.stage.defs[def], Definition::default());
        (it.id, it.kind, it.sprite) = (Id(id), def.kind, def.sprite);
        (it.name, it.description) = (Name::new(&def.title), Name::new(&def.description));
        (it.radius, it.max_stacks) = (def.body.0.radius, def.max_stacks);
        answer(&mut sink, &it);
    }

    pub(super) fn tuning(&mut self, key: u64, id: u64) -> Place {
        let defs = &self.stage.defs;
        let wanted = Some((self.mod_index, key));
        let def =
            defs.find(Id(id)).filter(|&it| defs.traits(it).code.and_then(|it| it.tuning) == wanted);
        // The API only reads through this pointer.
        let record = |tuning: &[u8]| (tuning.as_ptr().cast_mut(), tuning.len() as u32);
        let (bytes, length) = def.map(|def| record(&defs[def].tuning)).unwrap_or_default();
        Place { bytes, length, declared: true }
    }

    pub(super) fn find(&mut self, kind: u8, name: &str) -> u64 {
        let is_named = |id: &str| id == name || id.split_once(':').is_some_and(|it| it.1 == name);
        let definitions = self.stage.defs.catalog().definitions.iter();
        let mut found = definitions.filter(|def| def.kind as u8 == kind && is_named(&def.name));
        found.next().filter(|_| found.next().is_none()).map_or(0, |def| def.id().0)
    }

    pub(super) fn base_stat(&mut self, id: u64, name: u64) -> f32 {
        let defs = &self.stage.defs;
        let value = defs.find(Id(id)).map_or(0.0, |def| defs.base(def, Name(name)));
        defs.if_declared(Name(name), value)
    }

    pub(super) fn has_tag(&mut self, entity: u64, tag: u64) -> bool {
        let def = self.stage.def_of(Entity(entity));
        def.is_some_and(|def| self.stage.defs[def].tags.contains(&Name(tag)))
    }

    pub(super) fn pool(&mut self, name: u64, mut sink: Sink<'_>) {
        self.stage.defs.pool(Name(name)).iter().for_each(|entry| answer(&mut sink, entry));
    }
}
