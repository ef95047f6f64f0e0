//! What an audit found, and its form for a terminal.

use serde::Serialize;

use super::details::Details;
use super::standing::Standing;
use crate::liveness::Verdict;
use crate::terminal::{Table, Tone, count};

/// The parts of a report, findings first. Each object is in exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    DeadAlerts,
    DeadDashboards,
    Orphaned,
    NotJudged,
    Unmanaged,
    Provisioned,
    OtherCluster,
    Managed,
}

impl Section {
    pub const ALL: [Self; 8] = [
        Self::DeadAlerts,
        Self::DeadDashboards,
        Self::Orphaned,
        Self::NotJudged,
        Self::Unmanaged,
        Self::Provisioned,
        Self::OtherCluster,
        Self::Managed,
    ];

    /// Whether its objects call for a decision.
    pub fn is_finding(self) -> bool {
        self <= Self::Orphaned
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::DeadAlerts => "Likely dead alerts",
            Self::DeadDashboards => "Likely dead dashboards",
            Self::Orphaned => "Orphaned",
            Self::NotJudged => "Alerts not judged",
            Self::Unmanaged => "Unmanaged",
            Self::Provisioned => "Provisioned",
            Self::OtherCluster => "Another cluster's",
            Self::Managed => "Managed",
        }
    }
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::LikelyDead => "likely dead",
            Self::NotJudged => "not judged",
            Self::Live => "live",
        }
    }
}

/// One alert or dashboard.
#[derive(Debug, Serialize)]
pub struct Item {
    pub backend: &'static str,
    pub server: String,
    /// As `--connection` takes it.
    pub connection: String,
    #[serde(rename = "type")]
    pub noun: &'static str,
    #[serde(skip)]
    pub is_alert: bool,
    pub id: String,
    pub title: String,
    pub url: Option<String>,
    /// By this `bowline retire` knows that it has not changed since.
    pub version: Option<String>,
    pub ownership: Standing,
    /// The resource that manages it, or what else is known of its owner.
    pub owner: Option<String>,
    /// `None` for another cluster's.
    pub verdict: Option<Verdict>,
    pub evidence: Vec<String>,
    /// Only for findings.
    #[serde(flatten)]
    pub details: Option<Details>,
    /// The command that deals with a finding, if one does.
    pub next: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub cluster: Option<String>,
    pub time: String,
    /// In the order of their sections.
    pub items: Vec<Item>,
    /// What could not be audited at all.
    pub gaps: Vec<String>,
}

impl Item {
    pub fn section(&self) -> Section {
        match (self.verdict, self.ownership) {
            (Some(Verdict::LikelyDead), _) if self.is_alert => Section::DeadAlerts,
            (Some(Verdict::LikelyDead), _) => Section::DeadDashboards,
            (_, Standing::Orphaned) => Section::Orphaned,
            (_, Standing::Provisioned) => Section::Provisioned,
            (Some(Verdict::NotJudged), _) if self.is_alert => Section::NotJudged,
            (_, Standing::Unmanaged) => Section::Unmanaged,
            (_, Standing::OtherCluster) => Section::OtherCluster,
            (_, Standing::Managed) => Section::Managed,
        }
    }

    pub fn rank(&self) -> impl Ord + use<> {
        (self.section(), self.ownership, self.noun, self.verdict, self.title.to_lowercase(), self.id.clone())
    }

    /// What to do about a finding for which there is no command.
    pub fn advice(&self) -> &'static str {
        match self.ownership {
            Standing::Orphaned => "delete it in the backend once it is no longer wanted",
            Standing::Managed => "delete its resource",
            _ => "remove it where it is defined, or it will come back",
        }
    }

    fn finding(&self) -> String {
        let whose = self.owner.as_ref().map(|owner| format!(": {owner}")).unwrap_or_default();
        let state =
            self.details.as_ref().and_then(Details::state).map(|state| format!(", {state}")).unwrap_or_default();
        let about = format!("({} {}, {}{whose}{state})", self.backend, self.noun, self.ownership.words());
        let facts = self.details.iter().flat_map(Details::facts).map(|(name, value)| format!("{name}: {value}"));
        let facts = Some(facts.collect::<Vec<_>>().join("; ")).filter(|facts| !facts.is_empty());
        let evidence = self.evidence.iter().filter(|_| self.verdict == Some(Verdict::LikelyDead));

        let mut out = format!("  {} {}\n", Tone::Strong.paint(&self.title), Tone::Plain.paint(about));
        out.extend(evidence.map(|line| format!("    {}\n", Tone::Plain.paint(line))));
        out.extend(facts.iter().chain(&self.url).map(|line| format!("    {}\n", Tone::Faint.paint(line))));
        out + &format!("    next: {}\n", Tone::Good.paint(self.next.as_deref().unwrap_or(self.advice())))
    }
}

impl Report {
    pub fn section(&self, section: Section) -> Vec<&Item> {
        self.items.iter().filter(|item| item.section() == section).collect()
    }

    /// The findings, with `all` a table of the rest, and the counts.
    pub fn text(&self, all: bool) -> String {
        let (mut out, mut counts) = (String::new(), Vec::new());
        for section in Section::ALL {
            let items = self.section(section);
            if section.is_finding() && !items.is_empty() {
                out += &Tone::Bad.paint(format!("{} ({})", section.title(), items.len()));
                out.extend(items.iter().map(|item| format!("\n{}", item.finding())));
                out.push('\n');
            }
            if section.is_finding() || !items.is_empty() {
                counts.push(format!("{}: {}", section.title().to_lowercase(), items.len()));
            }
        }
        let rest: Vec<_> = self.items.iter().filter(|item| !item.section().is_finding()).collect();
        if all && !rest.is_empty() {
            out += &(table(&rest) + "\n");
        }
        out.extend(
            self.gaps
                .iter()
                .map(|gap| format!("{} {}\n", Tone::Doubtful.paint("not audited:"), Tone::Plain.paint(gap))),
        );
        out += &format!("{}. Of those, {}.\n", count(self.items.len(), "object"), counts.join("; "));
        if !all && !rest.is_empty() {
            out += &format!("--all also lists the other {}.\n", rest.len());
        }
        out
    }
}

fn table(items: &[&Item]) -> String {
    let mut table = Table::new(["BACKEND", "TYPE", "TITLE", "OWNERSHIP", "VERDICT", "DETAIL"]);
    for item in items {
        let is_doubtful = item.verdict == Some(Verdict::NotJudged);
        let doubts = item.evidence.iter().filter(|_| is_doubtful);
        let detail = item.owner.iter().chain(doubts).map(String::as_str).collect::<Vec<_>>().join("; ");
        table.row([
            (Tone::Plain, item.backend),
            (Tone::Plain, item.noun),
            (Tone::Plain, &shortened(&item.title)),
            (Tone::Plain, item.ownership.words()),
            (if is_doubtful { Tone::Doubtful } else { Tone::Good }, item.verdict.map_or("", Verdict::words)),
            (Tone::Faint, &detail),
        ]);
    }
    table.render()
}

pub fn shortened(title: &str) -> String {
    match title.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &title[..end]),
        None => title.to_owned(),
    }
}
