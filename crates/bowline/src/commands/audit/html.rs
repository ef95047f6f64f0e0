//! The audit as one HTML file that loads nothing and runs nothing.

use super::details::Details;
use super::report::{Item, Report, Section};
use crate::commands::html;
use crate::liveness::Verdict;

const STYLE: &str = include_str!("report.css");

pub fn render(report: &Report) -> String {
    let cluster = report.cluster.as_ref().map_or("No cluster".to_owned(), |id| format!("Cluster {}", escape(id)));
    let mut body: String =
        report.gaps.iter().map(|gap| format!("<p class=\"doubt\">Not audited: {}</p>\n", escape(gap))).collect();
    let mut tiles = String::new();
    for section in Section::ALL {
        let (items, title) = (report.section(section), section.title());
        let (count, is_finding) = (items.len(), section.is_finding());
        let class = if is_finding && count > 0 { "dead" } else { "" };
        let link = if count > 0 { format!("<a href=\"#{section:?}\">{title}</a>") } else { title.to_owned() };
        tiles += &format!("<div><dt>{link}</dt><dd class=\"{class}\">{count}</dd></div>");
        if count > 0 {
            let (open, last) = if is_finding { (" open", "Evidence and next step") } else { ("", "Evidence") };
            let (advice, rows) = (advice(section), items.into_iter().map(row).collect::<String>());
            let details = if is_finding { "<th class=\"facts\">Details</th>" } else { "" };
            body += &format!(
                "<details{open}><summary><h2>{title} ({count})</h2></summary><p id=\"{section:?}\">{advice}</p>\n\
                 <table><tr><th class=\"title\">Title</th><th class=\"whose\">Ownership</th>{details}<th>{last}</th></tr>\n{rows}</table></details>\n"
            );
        }
    }
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Bowline audit</title>\n<style>\n{STYLE}</style>\n\
         <h1>Alerts and dashboards</h1>\n<p>{cluster}, audited by Bowline at {}. Nothing was changed. \
         Each of the {} objects is counted once, in the first group that fits.</p>\n<dl>{tiles}</dl>\n{body}</html>\n",
        report.time,
        report.items.len()
    )
}

fn advice(section: Section) -> &'static str {
    match section {
        Section::DeadAlerts => {
            "What these watch seems to be gone. Check with their owners. <code>bowline retire</code> shows its plan \
             and changes nothing without <code>--yes</code>. Remove a managed one from Git, if that is where it comes from."
        }
        Section::DeadDashboards => {
            "No panel of these seems to have data. Import an unmanaged one to keep a copy, then delete it in the backend."
        }
        Section::Orphaned => "This cluster made these, and no resource asks for them now.",
        Section::NotJudged => "These may be live or dead.",
        Section::Unmanaged => "<code>bowline import</code> writes manifests that adopt these.",
        Section::Provisioned => "A plugin generates these, or the server loads them from files.",
        Section::OtherCluster => "Audit these from the cluster that manages them.",
        Section::Managed => "These go when their resource does.",
    }
}

fn row(item: &Item) -> String {
    let title = match &item.url {
        Some(url) => format!("<a href=\"{}\">{}</a>", escape(url), escape(&item.title)),
        None => escape(&item.title),
    };
    let class = match item.verdict {
        Some(Verdict::Live) => "live",
        Some(Verdict::NotJudged) => "doubt",
        _ => "",
    };
    let mut evidence: String =
        item.evidence.iter().map(|line| format!("<div class=\"{class}\">{}</div>", escape(line))).collect();
    let mut details = String::new();
    if item.section().is_finding() {
        details = format!("<td>{}</td>", item.details.as_ref().map(facts).unwrap_or_default());
        evidence += &match &item.next {
            Some(command) => format!("<code class=\"next\">{}</code>", escape(command)),
            None => format!("<small>Next: {}.</small>", item.advice()),
        };
    }
    let (id, owner) = (escape(&item.id), escape(item.owner.as_deref().unwrap_or_default()));
    let (noun, backend, ownership) = (item.noun, item.backend, escape(item.ownership.words()));
    format!(
        "<tr><td>{title}<small>{backend} {noun} {id}</small></td><td>{ownership}<small>{owner}</small></td>{details}<td>{evidence}</td></tr>\n"
    )
}

fn facts(details: &Details) -> String {
    let class = if details.state() == Some("firing") { "dead" } else { "" };
    let state = details.state().map(|state| format!("<div class=\"{class}\">{state}</div>"));
    let facts =
        details.facts().into_iter().map(|(name, value)| format!("<div><span>{name}</span> {}</div>", escape(&value)));
    state.into_iter().chain(facts).collect()
}

fn escape(text: &str) -> String {
    html::escape(text, "\t\n\x0c\r")
}
