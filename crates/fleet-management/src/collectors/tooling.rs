//! What the commands need to know of a Collector.

use bowline_engine::Resource;
use bowline_engine::tooling::Tooling;

pub(super) struct Collectors;

impl Tooling for Collectors {
    fn claim(&self, resource: &Resource) -> Option<String> {
        resource.spec["id"].as_str().map(str::to_owned)
    }
}
