//! What can go wrong, and what the user can do about it.

/// Why the renderer could not start, take an image, or draw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    /// No graphics adapter works here, or none can draw to this window.
    #[error("no usable graphics adapter was found ({0})")]
    NoAdapter(String),
    /// The driver failed, and then every adapter failed after a fresh start.
    #[error("the graphics driver failed ({0})")]
    Driver(String),
    /// An image's bytes do not match its size.
    #[error("an image of {width}×{height} pixels came with {bytes} bytes")]
    MalformedImage {
        /// Its columns.
        width: u32,
        /// Its rows.
        height: u32,
        /// The length of its data.
        bytes: usize,
    },
    /// An image was given the id that always means plain white.
    #[error("the last image id is reserved for plain white")]
    ReservedImage,
    /// An image or a view is larger than a texture can be.
    #[error("{what} of {width}×{height} pixels is past the limit of {limit} a side")]
    TooLarge {
        /// `an image` or `a view`.
        what: &'static str,
        /// Its columns.
        width: u32,
        /// Its rows.
        height: u32,
        /// The longest side allowed.
        limit: u32,
    },
    /// The images together do not fit in the largest texture.
    #[error("the images do not all fit in an atlas of {limit}×{limit} pixels")]
    AtlasFull {
        /// The atlas's longest side.
        limit: u32,
    },
    /// A backdrop has, or a view shows, more quads than a buffer holds.
    #[error("{count} quads are past the limit of {limit}")]
    TooManyQuads {
        /// How many there are.
        count: usize,
        /// How many are allowed.
        limit: usize,
    },
}

const DRIVER_ADVICE: &str = if cfg!(windows) {
    "install your graphics card's latest driver; the game needs Direct3D 12, Vulkan or OpenGL 3.3"
} else if cfg!(target_os = "macos") {
    "update macOS; the game needs Metal, which some virtual machines lack"
} else {
    "install a Vulkan driver: `mesa-vulkan-drivers` on Debian, Ubuntu and Fedora, or \
     `vulkan-swrast` on Arch, works even with no graphics card; `vulkaninfo` shows what is found"
};

impl RenderError {
    /// What a driver said, on one line.
    pub(crate) fn reason(&self) -> String {
        match self {
            Self::NoAdapter(why) | Self::Driver(why) => {
                Vec::from_iter(why.split_whitespace()).join(" ")
            }
            other => other.to_string(),
        }
    }

    /// What the user can do about it on this platform.
    pub fn advice(&self) -> &str {
        match self {
            Self::NoAdapter(_) => DRIVER_ADVICE,
            Self::Driver(_) => "update the driver; if memory ran out, use fewer large pictures",
            Self::MalformedImage { .. } => "give four bytes for each pixel, and at least one pixel",
            Self::ReservedImage => "use a lower id",
            Self::TooLarge { .. } => "make it smaller, or split it",
            Self::AtlasFull { .. } => "use fewer or smaller images",
            Self::TooManyQuads { .. } => "use fewer tiles, layers or sprites",
        }
    }
}
