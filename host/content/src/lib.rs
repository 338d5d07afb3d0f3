//! Reads what a mod's folder holds: manifest, data, sprites and Tiled maps.
