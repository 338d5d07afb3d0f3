//! Readers of outside test data, shared by the conformance suites and the benchmarks.

pub mod path_maps;
