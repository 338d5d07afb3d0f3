//! The developer's and designer's panels.
