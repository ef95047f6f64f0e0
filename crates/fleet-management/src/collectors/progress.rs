//! How far each rule has got, which passes count and the rules' own controllers report.

use std::collections::{BTreeMap, HashMap};

use bowline_engine::Failure;

use crate::attributes::{Attributes, Text};

/// The most collectors that a rule's status lists.
pub(super) const SAMPLE: usize = 1000;

/// What one pass found for each version of each rule, or why it could not look.
pub(super) type ProgressByRule = HashMap<u64, Result<Progress, Failure>>;

/// One rule's reach.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Progress {
    /// Collectors that it selects and has attributes for.
    pub reached: usize,
    /// The first of them by ID.
    pub sample: BTreeMap<Text, Attributes>,
    /// Collectors that keep its earlier attributes because it has nothing usable now.
    pub held: usize,
    /// Collectors that lack an attribute which it wins.
    pub behind: usize,
    /// Why, for the first of them that has a reason other than waiting its turn.
    pub trouble: Option<(Text, Failure)>,
}

impl Progress {
    pub fn reach(&mut self, id: &Text, attributes: &Attributes) {
        self.reached += 1;
        self.add_to_sample(id, attributes);
    }

    pub fn fall_behind(&mut self, id: &Text, cause: Option<&Failure>) {
        self.behind += 1;
        if let Some(cause) = cause {
            self.blame(id, cause);
        }
    }

    /// Adds what another connection's pass found.
    pub fn add(&mut self, other: &Self) {
        self.reached += other.reached;
        self.held += other.held;
        self.behind += other.behind;
        for (id, attributes) in &other.sample {
            self.add_to_sample(id, attributes);
        }
        if let Some((id, cause)) = &other.trouble {
            self.blame(id, cause);
        }
    }

    /// Why the rule is not yet in force everywhere.
    pub fn shortfall(&self) -> Option<Failure> {
        match &self.trouble {
            Some((id, cause)) => {
                let (behind, why) = (self.behind, &cause.message);
                let message = format!("not applied to {behind} of its collectors; {id}: {why}");
                Some(Failure::recoverable(cause.reason, message).scrubbed(&[]))
            }
            None => (self.behind > 0).then(|| Failure::pending("the attributes are being written")),
        }
    }

    fn add_to_sample(&mut self, id: &Text, attributes: &Attributes) {
        self.sample.insert(id.clone(), attributes.clone());
        if self.sample.len() > SAMPLE {
            self.sample.pop_last();
        }
    }

    fn blame(&mut self, id: &Text, cause: &Failure) {
        if self.trouble.as_ref().is_none_or(|(first, _)| id < first) {
            self.trouble = Some((id.clone(), cause.clone()));
        }
    }
}
