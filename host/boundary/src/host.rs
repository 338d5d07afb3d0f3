//! What a running system can ask of the host.

use emberkeep_abi::Sink;
use emberkeep_api::{Entity, Vec2};
use emberkeep_catalog::MarkerPlan;

type Text<'a> = &'a str;
type Bytes<'a> = &'a [u8];

/// Where one record lives. Code that is not trusted writes with [`HostSide::write`] instead.
#[derive(Default)]
pub enum Place<'a> {
    /// The mod never declared the type.
    Undeclared,
    /// There is no such record.
    #[default]
    Absent,
    /// As the host has it, which may be longer than the mod's idea of it.
    Record(&'a mut [u8]),
}

impl<'a> Place<'a> {
    /// The record, if there is one.
    #[inline]
    pub fn record(self) -> Option<&'a mut [u8]> {
        if let Self::Record(bytes) = self { Some(bytes) } else { None }
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* fn $function:ident(
        $($(#[unnamed])? $name:ident: $type:ty),*
    ) $(-> $result:ty)?;)*) => {
        /// The [`host_functions`](emberkeep_abi::host_functions). Each is safe for any arguments:
        /// what makes no sense does nothing, and is reported as the caller's problem.
        #[allow(missing_docs, mismatched_lifetime_syntaxes)]
        pub trait HostFunctions {
            $($(#[$doc])* fn $function(&mut self, $($name: $type),*) $(-> $result)?;)*
        }

        /// The same, for a host that has only some of them. The rest do nothing.
        #[allow(missing_docs, mismatched_lifetime_syntaxes, unused_variables)]
        pub trait SomeFunctions {
            $(fn $function(&mut self, $($name: $type),*) $(-> $result)? {
                Default::default()
            })*
        }

        #[allow(mismatched_lifetime_syntaxes)]
        impl<T: SomeFunctions> HostFunctions for T {
            $(#[inline] fn $function(&mut self, $($name: $type),*) $(-> $result)? {
                SomeFunctions::$function(self, $($name),*)
            })*
        }
    };
}

emberkeep_abi::host_functions!(methods);

/// Which of a row's records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The actor's `Body`.
    Body,
    /// The actor's `Motor`.
    Motor,
    /// The actor's `Look`.
    Look,
    /// The entity's record in the system's own column of this index.
    Own(usize),
}

/// Records of one component, those of doomed and dormant entities included.
#[derive(Default)]
pub struct Records<'a> {
    /// Whose each is.
    pub entities: &'a [Entity],
    /// The records, end to end.
    pub bytes: &'a [u8],
}

/// How many bodies queries can find, by team and then by the bit of a layer.
pub type Census = [[usize; 8]; 4];

/// The host's side of one call: its functions, and what a runtime needs to keep a mod in bounds.
pub trait HostSide: HostFunctions {
    /// Takes the work that the functions have done or set off since this was last called, in steps
    /// of a few nanoseconds. It is the same on every machine, watched or not, restored or not.
    fn take_work(&mut self) -> u64;

    /// Writes over the start of an entity's component, first adding the default if it lacks one.
    /// If no mod may write that value there, it changes nothing and says why.
    fn write(&mut self, key: u64, entity: u64, bytes: &[u8]) -> Result<(), &'static str>;

    /// The same for a row of one of the call's columns. See [`Batch::write`](crate::Batch::write).
    fn write_row(&mut self, source: Source, row: u32, bytes: &[u8]) -> Result<(), &'static str>;

    /// Reports a problem of the caller's in these very words, at a file and line.
    fn report(&mut self, message: String, place: Option<(&str, u32)>);

    /// All of a component, in two pieces. There are none if the mod never declared it.
    fn records(&self, key: u64) -> [Records<'_>; 2];

    /// How many those are.
    fn count_records(&self, key: u64) -> usize {
        self.records(key).iter().map(|it| it.entities.len()).sum()
    }

    /// How many upgrades and statuses an entity has a place for, if it is in play.
    fn holdings(&self, holder: Entity) -> Option<usize>;

    /// Counts the bodies that queries can find now.
    fn census(&mut self) -> Census;

    /// Whether no wall hides one place from another, as a `Filter` has it.
    fn sees(&self, from: Vec2, to: Vec2) -> bool;

    /// The room's objects, by their index.
    fn marker_plans(&self) -> &[MarkerPlan];

    /// Whether the object of this index is in the way.
    fn is_solid(&self, marker: usize) -> bool;

    /// Whether any change to the room waits for the end of the tick.
    fn has_edits(&self) -> bool;
}
