//! Which alerts the command line means: ids, or the likely dead ones of an audit's report.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use serde::Deserialize;

use crate::manifest::{Dialect, Sources};

/// A service may have come back since, which no field of its alert would show.
const OLDEST_REPORT: Duration = Duration::from_secs(7 * 24 * 3600);

/// One alert that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub id: String,
    /// What a report says of it.
    pub audited: Option<Audited>,
    /// Its id was given, so it is an error if it is not retired.
    pub named: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Audited {
    pub backend: String,
    pub server: String,
    pub connection: String,
    pub version: Option<String>,
}

#[derive(Deserialize)]
struct Report {
    time: jiff::Timestamp,
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    id: String,
    #[serde(rename = "type")]
    noun: String,
    verdict: Option<String>,
    #[serde(flatten)]
    audited: Audited,
}

/// No backend has a dot or a slash in an alert's id.
fn is_file(word: &str) -> bool {
    word == "-" || word.contains(['.', '/'])
}

/// With a report, ids choose among its likely dead alerts.
pub fn read(words: &[String]) -> Result<Vec<Target>> {
    let (files, ids): (Vec<_>, Vec<_>) = words.iter().map(|word| word.trim()).partition(|word| is_file(word));
    let mut targets = match files.as_slice() {
        [] => ids.iter().map(|id| Target { id: (*id).to_owned(), audited: None, named: true }).collect(),
        [file] => {
            let sources = Sources::read(&[PathBuf::from(file)], Dialect::Modern);
            let documents: Vec<_> =
                sources.manifests().collect::<Result<_, _>>().map_err(|error| anyhow!("{error}"))?;
            let [document] = documents.as_slice() else { bail!("{file} holds several documents; give one report") };
            let report = Report::deserialize(&document.value)
                .with_context(|| format!("{file} is not this version's audit; write one with bowline audit -o json"))?;
            chosen(report, &ids).with_context(|| format!("cannot use {file}"))?
        }
        _ => bail!("give one report, not {}", files.join(" and ")),
    };
    targets.sort();
    targets.dedup();
    Ok(targets)
}

fn chosen(report: Report, ids: &[&str]) -> Result<Vec<Target>> {
    let is_recent = bowline_engine::status::age(report.time) <= OLDEST_REPORT;
    ensure!(is_recent, "it is from {}, over seven days ago; audit again", report.time);
    let dead =
        report.items.into_iter().filter(|item| item.noun == "alert" && item.verdict.as_deref() == Some("likelyDead"));
    let asked = dead.filter(|item| ids.is_empty() || ids.contains(&item.id.as_str()));
    let targets: Vec<_> =
        asked.map(|item| Target { id: item.id, audited: Some(item.audited), named: !ids.is_empty() }).collect();
    if let Some(id) = ids.iter().find(|id| targets.iter().all(|target| target.id != **id)) {
        bail!("it has no likely dead alert with the id {id:?}; to retire that anyway, give only its id");
    }
    Ok(targets)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn ids(time: &str, named: &[&str]) -> Result<Vec<String>> {
        let item = |id: &str, noun: &str, verdict: Option<&str>| json!({"id": id, "type": noun, "verdict": verdict, "backend": "b", "server": "s", "connection": "default"});
        let dead = Some("likelyDead");
        let items = [
            item("a", "alert", dead),
            item("b", "alert", dead),
            item("live", "alert", Some("live")),
            item("unsure", "alert", Some("notJudged")),
            item("foreign", "alert", None),
            item("board", "dashboard", dead),
        ];
        let report = serde_json::from_value(json!({"time": time, "items": items}))?;
        Ok(chosen(report, named)?.into_iter().map(|target| target.id).collect())
    }

    #[test]
    fn a_report_gives_only_its_likely_dead_alerts_and_only_while_it_is_recent() {
        let now = bowline_engine::status::now();
        assert_eq!(ids(&now, &[]).unwrap(), ["a", "b"]);
        assert_eq!(ids(&now, &["b"]).unwrap(), ["b"]);
        assert!(ids(&now, &["b", "live"]).unwrap_err().to_string().contains("\"live\""));
        assert!(ids("2020-01-01T00:00:00Z", &[]).unwrap_err().to_string().contains("audit again"));
    }
}
