//! What is assembled.

use crate::data::ModData;
use emberkeep_abi::declare::Declarations;
use emberkeep_abi::schema::Schema;
use emberkeep_mods::ModFolder;

/// One mod, as it is to be run.
#[derive(Clone, Copy)]
pub struct ModInput<'a> {
    /// Its manifest; `None` for what the command line defines.
    pub folder: Option<&'a ModFolder>,
    /// Its files.
    pub data: &'a ModData,
    /// What its code registers, if it has any.
    pub code: Option<&'a Declarations>,
}

impl<'a> ModInput<'a> {
    pub(crate) fn id(&self) -> &'a str {
        self.folder.map_or(ModData::COMMAND_LINE, |folder| &folder.id)
    }

    /// Whether it is a presentation mod.
    pub(crate) fn is_onlooker(&self) -> bool {
        self.folder.is_some_and(|it| it.is_presentation)
    }

    /// What its library or its scripts declare, whichever has this behaviour.
    pub(crate) fn code_for(&self, name: &str) -> Option<&'a Declarations> {
        let mut both = self.code.into_iter().chain([&self.data.scripts.declared]);
        both.find(|code| code.behaviours.iter().any(|it| it.name == name))
    }

    /// The schema of a definition's tuning.
    pub(crate) fn tuning_of(&self, name: &str) -> Option<&'a Schema> {
        let code = self.code_for(name)?;
        let key = code.behaviours.iter().find(|it| it.name == name)?.tuning?;
        code.types.iter().find(|it| it.key == key).map(|it| &it.schema)
    }
}
