//! Turns a source's records into attributes per collector.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::{Error, MAX_BYTES, MAX_RECORDS};
use crate::attributes::{Attributes, Pool};

/// How one record becomes one collector's attributes.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Mapping {
    /// The field that holds the collector's ID.
    #[serde(rename = "collectorIDField")]
    pub collector_id_field: String,
    /// For each attribute, the field that holds its value.
    pub attribute_fields: BTreeMap<String, String>,
    /// Fields without which a record is skipped.
    pub required_keys: Vec<String>,
}

/// What one fetch returned.
#[derive(Debug, Default, PartialEq)]
pub struct Records {
    /// How many records there were, usable or not.
    pub seen: usize,
    /// The attributes of each collector that has a usable record.
    pub by_collector: HashMap<Box<str>, Attributes>,
}

/// Gathers [`Records`] one at a time, keeping only the mapped fields.
pub(super) struct Reader<'a> {
    mapping: &'a Mapping,
    pool: Pool,
    stored_bytes: usize,
    records: Records,
}

impl<'a> Reader<'a> {
    pub fn new(mapping: &'a Mapping) -> Self {
        Self { mapping, pool: Pool::default(), stored_bytes: 0, records: Records::default() }
    }

    /// Takes one record, given as a look-up from field name to text.
    pub fn push<'r>(&mut self, field: impl Fn(&str) -> Option<Cow<'r, str>>) -> Result<(), Error> {
        self.records.seen += 1;
        if self.records.seen > MAX_RECORDS {
            return Err(Error::TooManyRecords);
        }
        let mapping = self.mapping;
        let Some(id) = field(&mapping.collector_id_field).filter(|id| !id.is_empty()) else {
            return Ok(());
        };
        if mapping.required_keys.iter().any(|key| field(key).is_none()) {
            return Ok(());
        }
        let fields = mapping.attribute_fields.iter();
        let values: Vec<_> = fields.filter_map(|(key, name)| Some((key, field(name)?))).collect();
        // One field may be mapped to many keys, so a small reply can still grow large.
        self.stored_bytes += values.len() * size_of::<(&str, &str)>();
        if self.stored_bytes > 4 * MAX_BYTES {
            return Err(Error::TooLarge);
        }
        if !values.is_empty() {
            let attributes = self.pool.attributes(values);
            self.records.by_collector.insert(id.into(), attributes);
        }
        Ok(())
    }

    pub fn finish(self) -> Records {
        self.records
    }
}
