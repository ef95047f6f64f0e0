//! One module per command, and what several of them share.

pub mod audit;
pub mod backtest;
pub mod crds;
pub mod diff;
pub mod doctor;
pub mod generate;
pub mod import;
pub mod of_backend;
pub mod rbac;
pub mod retire;
pub mod run;
pub mod schemas;
pub mod status;
pub mod sweep;
pub mod sync;
pub mod test;
pub mod validate;

mod html;
pub mod installed;
pub mod link;
pub mod namespace;
mod pages;
mod report;
mod saving;
mod servers;
mod version;

/// Reads the value of `-n`.
pub fn parse_namespace(text: &str) -> Result<String, &'static str> {
    if crate::manifest::is_dns_label(text) {
        Ok(text.to_owned())
    } else {
        Err("a namespace has up to 63 lower-case letters, digits and '-'")
    }
}
