//! What a kind can do beyond mirroring: be paused, say who edited it, and be brought back.

use std::collections::BTreeMap;

use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value;

use crate::Failure;
use crate::kind::adapter::{Call, Desired, Imported, Observed};

/// The optional half of an [`Adapter`](crate::Adapter). With the defaults, a kind is still restored
/// from the log and written by `import --managed`, through its adapter's `import`.
#[async_trait]
pub trait Upkeep: Send + Sync {
    /// Whether [`Upkeep::pause`] works. The kind then gets `spec.workloadRef`.
    fn can_pause(&self) -> bool {
        false
    }

    /// Changes what was rendered so that the object raises no alert.
    fn pause(&self, _desired: &mut Desired) {}

    /// Pauses `current`, which was just read and is nobody's, and changes nothing else in it.
    async fn pause_in_place(&self, _call: &Call, _current: &Observed) -> Result<(), Failure> {
        Err(Failure::unsupported("objects of this kind cannot be paused"))
    }

    /// What a person needs to decide about an object, from a read.
    fn particulars(&self, _observed: &Observed) -> Particulars {
        Particulars::default()
    }

    /// Whether the object has an alert that is firing, if the backend tells.
    async fn is_firing(&self, _call: &Call, _observed: &Observed) -> Option<bool> {
        None
    }

    /// Who last changed the object and when, as far as the backend tells.
    async fn last_edit(&self, _call: &Call, _id: &str) -> Edit {
        Edit::default()
    }

    /// A quicker or surer way than `import` to make the manifest that is logged just before the
    /// object is deleted or overwritten. The body of `observed` is redacted.
    async fn copy(&self, _call: &Call, _observed: &Observed) -> Option<Result<Imported, Failure>> {
        None
    }

    /// Fits an imported manifest to create its object anew, and as it was, instead of adopting it.
    fn detach(&self, _imported: &mut Imported) {}

    /// Where a spec can say one thing in several ways: brings both specs to the same way, which is
    /// that of the resource if it can say what the object now holds.
    fn align(&self, _forms: &mut Forms) {}
}

/// The upkeep of a kind that has none.
impl Upkeep for () {}

/// Where an object is, and whom it tells.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Particulars {
    /// The path of its folder.
    pub folder: Option<String>,
    /// Its labels, or its tags with no values.
    pub labels: BTreeMap<String, String>,
    /// Where its alerts go, unless the server's routing decides.
    pub contact_points: Vec<String>,
    /// Whether it is paused.
    pub paused: bool,
    /// The tool that has locked it and would put it back, though it may be adopted.
    pub provisioner: Option<String>,
}

/// The last change to an object.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Edit {
    /// Who made it.
    pub by: Option<String>,
    /// When, as the backend writes it.
    pub at: Option<String>,
}

impl Edit {
    /// From two fields of a reply. What is blank or no text is unknown.
    pub fn of(by: &Value, at: &Value) -> Self {
        const LONGEST: usize = 120;
        let text = |value: &Value| {
            let text = value.as_str().filter(|text| !text.is_empty())?;
            Some(text[..text.floor_char_boundary(LONGEST)].to_owned())
        };
        Self { by: text(by), at: text(at) }
    }
}

/// Two specs for one object; see [`Upkeep::align`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Forms {
    /// The resource's.
    pub own: Value,
    /// What `import` makes of the live object.
    pub live: Value,
    /// The paths in which the object differs from what the resource renders to.
    pub changed: Vec<String>,
    /// What the user should know of the result.
    pub notes: Vec<String>,
    /// Set if `own` was given the text that it really takes from a ConfigMap.
    pub inlined: Option<Inlined>,
}

impl Forms {
    /// The two specs, before they are aligned.
    pub fn new(own: Value, live: Value, changed: Vec<String>) -> Self {
        Self { own, live, changed, ..Self::default() }
    }
}

/// A field that stands in for a reference to a ConfigMap.
#[derive(Clone, Copy, Debug)]
pub struct Inlined {
    /// The field that holds the text.
    pub text: &'static str,
    /// The field of the resource's spec that has the ConfigMap's `name` and `key`.
    pub reference: &'static str,
}
