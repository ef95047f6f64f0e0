//! Prometheus's languages and file formats, for every backend and command that meets them.
//!
//! Nothing here does I/O or depends on another crate of Bowline.

pub mod alert;
pub mod duration;
mod go_regex;
pub mod go_template;
pub mod logql;
pub mod matcher;
mod newer;
pub mod promql;
pub mod rules;
pub mod scope;
pub mod selectors;
pub mod template;
mod templated;
mod tokens;

pub use promql_parser;

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}
