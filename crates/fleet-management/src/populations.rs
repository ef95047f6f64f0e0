//! Lets pipelines count the collectors they select without listing collectors themselves.

use std::{collections::HashMap, sync::Arc};

use parking_lot::RwLock;

use crate::matcher::Matchers;

/// The collectors of one stack, as last listed.
pub trait Population: Send + Sync {
    /// How many of them the service would select with `matchers`.
    fn count(&self, matchers: &Matchers) -> usize;
}

/// The latest [`Population`] of each stack whose collectors are being listed.
#[derive(Default)]
pub struct Populations(RwLock<HashMap<String, Arc<dyn Population>>>);

impl Populations {
    /// Records a complete list of the collectors of `stack`.
    pub fn publish(&self, stack: &str, population: Arc<dyn Population>) {
        self.0.write().insert(stack.to_owned(), population);
    }

    /// How many collectors a pipeline with `matchers` reaches, if `stack` has been listed.
    ///
    /// Unknown without matchers: the service does not say whether that means all or none.
    pub fn count(&self, stack: &str, matchers: &Matchers) -> Option<usize> {
        let population = self.0.read().get(stack).cloned()?;
        (!matchers.is_empty()).then(|| population.count(matchers))
    }
}
