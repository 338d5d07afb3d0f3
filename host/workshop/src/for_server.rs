//! The parts of a loadout that cross to the server's process.

use emberkeep_catalog::Catalog;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::path::PathBuf;
use std::sync::Arc;

/// A checked library, in a file that never changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LibraryFile {
    /// Whose it is.
    pub mod_id: String,
    /// Names the build.
    pub hash: u64,
    /// Where it is.
    #[serde(with = "native_path")]
    pub path: PathBuf,
    /// Whether it is WebAssembly.
    pub is_sandboxed: bool,
    /// Whether it is an edit to a mod in play, which goes through hot-lib-reloader.
    pub is_rebuilt: bool,
}

/// A catalog that crosses as plain bytes, so that no tick waits while it is encoded or decoded.
#[derive(Clone, Serialize, Deserialize)]
pub struct EncodedCatalog(Arc<ByteBuf>);

impl EncodedCatalog {
    pub(crate) fn new(catalog: &Catalog) -> Self {
        Self(Arc::new(postcard::to_stdvec(catalog).expect("plain data always encodes").into()))
    }

    /// The catalog again.
    pub fn decode(&self) -> Arc<Catalog> {
        postcard::from_bytes(&self.0).expect("a catalog of our own making")
    }
}

impl Default for EncodedCatalog {
    fn default() -> Self {
        Self::new(&Catalog::default())
    }
}

/// serde refuses a path that is not UTF-8, but takes the same as an `OsString`.
mod native_path {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(deserializer).map(Into::into)
    }
}
