//! What the data files define.

use super::{Cx, all, one, text};
use crate::glue::call;
use crate::{Definition, Entity, FieldValue, Id, Identity, Kind, Name, PoolEntry, Tuning};
use std::panic::Location;

/// An [`Id`], or its text: `"mod:name"`, or `"name"` for the mod's own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an id",
    label = "expected an `Id`, or text such as `\"bolt\"`",
    note = "take an `Option<Id>` apart with `if let Some(id)`, and borrow a `String` with `.as_str()`",
    note = "the id of an `Entity` is `cx.id_of(entity)`"
)]
pub trait IntoId {
    /// The id. Text that names nothing is reported as a problem.
    #[track_caller]
    fn into_id(self, cx: &Cx) -> Option<Id>;
}

impl IntoId for Id {
    #[inline]
    fn into_id(self, _: &Cx) -> Option<Id> {
        Some(self)
    }
}

impl IntoId for &str {
    fn into_id(self, cx: &Cx) -> Option<Id> {
        let at = Location::caller();
        cx.resolve(self, at.file(), at.line())
    }
}

impl IntoId for &String {
    fn into_id(self, cx: &Cx) -> Option<Id> {
        self.as_str().into_id(cx)
    }
}

/// # Definitions
impl Cx {
    /// The id of a definition, sprite or sound, if any enabled mod has it.
    pub fn id(&self, name: &str) -> Option<Id> {
        self.resolve(name, "", 0)
    }

    fn resolve(&self, name: &str, file: &str, line: u32) -> Option<Id> {
        Some(Id(call!(self.host, resolve(name.into(), file.into(), line)))).filter(|id| id.0 != 0)
    }

    /// A definition of any mod, named as a person would: `mod:name`, or `name` if only one has it.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Id> {
        Some(Id(call!(self.host, find(kind as u8, name.into())))).filter(|id| id.0 != 0)
    }

    /// The [`stat`](Self::stat) that an entity of this definition starts with.
    #[track_caller]
    pub fn base_stat(&self, id: impl IntoId, stat: impl Into<Name>) -> f32 {
        let Some(id) = id.into_id(self) else { return 0.0 };
        self.declared_stat(call!(self.host, base_stat(id.0, stat.into().0)))
    }

    /// The definition that an entity was made from.
    pub fn id_of(&self, entity: Entity) -> Option<Id> {
        self.get::<Identity>(entity).map(|identity| identity.id)
    }

    /// The common fields of a definition.
    #[track_caller]
    pub fn definition(&self, id: impl IntoId) -> Option<Definition> {
        let id = id.into_id(self)?;
        one(|sink| call!(self.host, describe(id.0, sink)))
    }

    /// What the player calls a definition.
    #[track_caller]
    pub fn name_of(&self, id: impl IntoId) -> String {
        self.definition(id).map(|it| self.text(it.name)).unwrap_or_default()
    }

    /// The tuning of one of this mod's definitions, if `T` is its type.
    #[track_caller]
    pub fn tuning<T: Tuning>(&self, id: impl IntoId) -> Option<T> {
        self.host.tuning(id.into_id(self)?.0)
    }

    /// Any value of any mod's definition as it is now, by its path in a data file: `"health"`,
    /// `"add.damage"`, `"tuning.waves.count"`. `"tags.undead"` is 1 or 0.
    #[track_caller]
    pub fn field(&self, id: impl IntoId, path: &str) -> Option<FieldValue> {
        self.field_of(&self.text(Name(id.into_id(self)?.0)), path)
    }

    pub(super) fn field_of(&self, id: &str, path: &str) -> Option<FieldValue> {
        one(|sink| call!(self.host, field(id.into(), path.into(), sink)))
    }

    /// Every definition of a kind, in load order.
    pub fn definitions(&self, kind: Kind) -> Vec<Id> {
        all(|sink| call!(self.host, definitions(kind as u8, sink)))
    }

    /// Every definition, from any mod, that put itself in a pool.
    pub fn pool(&self, pool: impl Into<Name>) -> Vec<PoolEntry> {
        all(|sink| call!(self.host, pool(pool.into().0, sink)))
    }

    /// A name whose [`text`](Self::text) can be read back.
    pub fn name(&mut self, text: &str) -> Name {
        Name(call!(self.host, intern(text.into())))
    }

    /// The text of a name from a data file or from [`name`](Self::name); otherwise empty.
    pub fn text(&self, name: Name) -> String {
        text(|sink| call!(self.host, text(name.0, sink))).unwrap_or_default()
    }
}
