//! What a backend adds to `bowline doctor`.

use serde::Serialize;
use serde_json::Value;

use crate::KindId;
use crate::remote::http::{Reply, Request};

/// A name that nothing has, for probes.
pub const NOTHING: &str = "bowline_doctor_nothing";

/// How a check ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// All is well.
    Ok,
    /// How the backend behaves, where Bowline copes either way.
    Fact,
    /// Something is limited, or could not be checked.
    Warning,
    /// Something will not work. The command exits with 1.
    Failed,
}

/// One line of the report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What was checked.
    pub name: String,
    /// How it ended.
    pub outcome: Outcome,
    /// What was found.
    pub detail: String,
    /// What to do about it.
    pub fix: Option<String>,
}

impl Check {
    /// A check from its parts.
    pub fn new(outcome: Outcome, name: &str, detail: impl ToString, fix: Option<&str>) -> Self {
        Self { name: name.to_owned(), outcome, detail: detail.to_string(), fix: fix.map(str::to_owned) }
    }
}

/// What [`super::Plugin::examine`] found out about one server.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Examination {
    /// The lines for the report.
    pub checks: Vec<Check>,
    /// The kinds that the server lacks. The write test leaves them out.
    pub lacking: Vec<KindId>,
}

impl Examination {
    /// Adds a check that passed.
    pub fn ok(&mut self, name: &str, detail: impl ToString) {
        self.checks.push(Check::new(Outcome::Ok, name, detail, None));
    }

    /// Adds a warning.
    pub fn warn(&mut self, name: &str, detail: impl ToString, fix: &str) {
        self.checks.push(Check::new(Outcome::Warning, name, detail, Some(fix)));
    }

    /// Adds a check that failed.
    pub fn fail(&mut self, name: &str, detail: impl ToString, fix: &str) {
        self.checks.push(Check::new(Outcome::Failed, name, detail, Some(fix)));
    }
}

/// What [`super::Tooling::scratch`] makes a spec from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scratch<'a> {
    /// The object's title: lower-case letters, digits and `_`, made up for this run.
    pub name: &'a str,
    /// `first` for the create and `second` for the update. The two specs must differ.
    pub edition: &'a str,
    /// The datasource, for a kind that needs one.
    pub datasource: &'a str,
}

impl<'a> Scratch<'a> {
    /// One edition of a scratch object.
    pub fn new(name: &'a str, edition: &'a str, datasource: &'a str) -> Self {
        Self { name, edition, datasource }
    }

    /// A sentence for whoever finds the object. It differs between the editions.
    pub fn description(&self) -> String {
        format!("The {} edition of a scratch object of bowline doctor; safe to delete.", self.edition)
    }
}

/// A question about a server that its vendor's documentation leaves open.
pub struct Probe {
    /// What is asked, such as "the answer for a missing folder".
    pub question: &'static str,
    /// The call. It must store nothing.
    pub request: Request,
    /// Puts the reply in words.
    pub answer: fn(&Reply) -> String,
}

impl Probe {
    /// Asks which status a call gets.
    pub fn status(question: &'static str, request: Request) -> Self {
        Self { question, request, answer: status }
    }

    /// Asks whether the server has the newer of two APIs.
    pub fn served(question: &'static str, request: Request) -> Self {
        let answer = |reply: &Reply| match reply.status {
            200 if !reply.is_html() => "served".to_owned(),
            200 | 404 | 501 => "not served, so the older API is used".to_owned(),
            _ => status(reply),
        };
        Self { question, request, answer }
    }

    /// Asks whether the server accepts a call.
    pub fn accepted(question: &'static str, request: Request) -> Self {
        let answer = |reply: &Reply| {
            if reply.is_success() { "accepted".to_owned() } else { format!("refused with {}", status(reply)) }
        };
        Self { question, request, answer }
    }
}

/// A reply's status, with the error code in its body if it has one.
pub fn status(reply: &Reply) -> String {
    let code = reply.json::<Value>().ok().and_then(|error| Some(format!(" ({})", error["code"].as_str()?)));
    format!("HTTP {}{}", reply.status, code.unwrap_or_default())
}
