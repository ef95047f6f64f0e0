//! The backtest as one HTML file that loads nothing and runs nothing.

use std::ops::Range;

use bowline_prometheus::alert::Labels;

use super::chart::{Chart, Line};
use super::history::time;
use super::text::{figures, length};
use super::{Outcome, Report, Window};
use crate::commands::html;

const STYLE: &str = include_str!("report.css");
/// The plot, within a picture of 1000 by 230.
const LEFT: f64 = 64.0;
const WIDTH: f64 = 926.0;
const TOP: f64 = 10.0;
const HEIGHT: f64 = 190.0;
/// The most episodes that are listed for one rule.
const MAX_ROWS: usize = 100;

pub(super) fn render(report: &Report) -> String {
    let problems = report.problems.iter().map(|it| format!("<p class=\"bad\">{}</p>\n", escape(&it.to_string())));
    let sections = report.rules.iter().map(|rule| section(rule, report.window));
    let fired = report.rules.iter().filter(|rule| !rule.episodes.is_empty()).count();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Bowline backtest</title>\n<style>\n{STYLE}</style>\n<h1>When these alerts would have fired</h1>\n\
         <p>{fired} of {} would have, from {} to {}. Red bands show when, grey ones missing data, and the dashed line the threshold. \
         Times are in UTC.</p>\n{}</html>\n",
        report.rules.len(),
        report.from,
        report.to,
        problems.chain(sections).collect::<String>()
    )
}

fn section(rule: &Outcome, window: Window) -> String {
    let mut out = format!("<section><h2>{}</h2><small>{}</small>\n", escape(&rule.name), escape(&rule.source));
    out += &match &rule.error {
        Some(cause) => format!("<p class=\"bad\">Not replayed: {}</p>\n", escape(cause)),
        None => format!("<p>{}</p>\n", figures(rule)),
    };
    out.extend(rule.notes.iter().map(|note| format!("<p>Note: {}</p>\n", escape(note))));
    if let Some(chart) = &rule.chart {
        let key = |(index, labels)| format!("<li class=\"s{}\">{}</li>", index % 6, escape(&written(labels)));
        let more = if chart.is_partial { "<li>and more, which are not drawn</li>" } else { "" };
        let (query, condition) = (escape(&chart.rule.query), escape(&chart.rule.condition.to_string()));
        out += &format!("<pre>{query} <b>{condition}</b></pre>\n{}\n", picture(rule, chart, window));
        out += &format!("<ul>{}{more}</ul>\n", chart.lines.keys().enumerate().map(key).collect::<String>());
    }
    if !rule.episodes.is_empty() {
        let rows = rule.episodes.iter().take(MAX_ROWS).map(|it| {
            let lasted = length(it.end.duration_since(it.start).as_secs().unsigned_abs());
            let end = if it.ongoing { "still firing".to_owned() } else { it.end.to_string() };
            format!("<tr><td>{}<td>{end}<td>{lasted}<td>{}\n", it.start, escape(&written(&it.labels)))
        });
        let title =
            if rule.episodes.len() > MAX_ROWS { format!("The first {MAX_ROWS} episodes") } else { "Episodes".into() };
        out += &format!(
            "<details><summary>{title}</summary><table><tr><th>Fired<th>Resolved<th>Lasted<th>Labels\n{}</table></details>\n",
            rows.collect::<String>()
        );
    }
    out + "</section>\n"
}

fn picture(rule: &Outcome, chart: &Chart, window: Window) -> String {
    let thresholds = chart.rule.condition.thresholds();
    let values =
        chart.lines.values().flat_map(|line| line.columns.iter().flatten()).flat_map(|(low, high)| [*low, *high]);
    let values = values.chain(thresholds.iter().copied()).filter(|value| value.is_finite());
    let (low, high) = values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
    let (low, high) = if low == high { (low - 1.0, high + 1.0) } else { (low, high) };
    let x = |time: u64| LEFT + WIDTH * window.share(time);
    let y = |value: f64| TOP + HEIGHT * (0.95 - 0.9 * share(value, low, high));

    let mut out = String::from("<svg viewBox=\"0 0 1000 230\" role=\"img\" aria-label=\"The series over time\">");
    let band = |span: &Range<u64>| {
        format!("M{:.1} {TOP}h{:.1}v{HEIGHT}H{0:.1}z", x(span.start), (x(span.end) - x(span.start)).max(1.5))
    };
    for (class, spans) in [("gap", &rule.gaps), ("firing", &rule.firing)] {
        out += &format!("<path class=\"{class}\" d=\"{}\"/>", spans.iter().map(band).collect::<String>());
    }
    for value in [low, low.midpoint(high), high] {
        let (y, label) = (y(value), number(value));
        out += &format!("<path class=\"grid\" d=\"M{LEFT} {y:.1}h{WIDTH}\"/>");
        out += &format!("<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{label}</text>", LEFT - 8.0, y + 4.0);
    }
    for (quarter, anchor) in (0..).zip(["start", "middle", "middle", "middle", "end"]) {
        let at = window.from + (window.to - window.from) * quarter / 4;
        out += &format!(
            "<text x=\"{:.1}\" y=\"220\" text-anchor=\"{anchor}\">{}</text>",
            x(at),
            time(at).strftime("%b %-d %H:%M")
        );
    }
    for (index, (labels, line)) in chart.lines.iter().enumerate() {
        let (class, title) = (index % 6, escape(&written(labels)));
        out += &format!("<path class=\"line s{class}\" d=\"{}\"><title>{title}</title></path>", path(line, &y));
    }
    out.extend(thresholds.iter().map(|it| format!("<path class=\"threshold\" d=\"M{LEFT} {:.1}h{WIDTH}\"/>", y(*it))));
    out + "</svg>"
}

/// How far `value` is on the way from `low` to `high`, from 0 to 1.
fn share(value: f64, low: f64, high: f64) -> f64 {
    // The difference of two halves cannot overflow.
    let share = (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0);
    if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) }
}

/// A line that is broken where the series had no value.
fn path(line: &Line, y: &impl Fn(f64) -> f64) -> String {
    let (mut out, mut last) = (String::new(), None);
    for (index, column) in line.columns.iter().enumerate() {
        let x = LEFT + WIDTH * (index as f64 + 0.5) / line.columns.len() as f64;
        last = column.map(|(low, high)| {
            let is_falling = last.is_some_and(|last: f64| (last - high).abs() < (last - low).abs());
            let (near, far) = if is_falling { (high, low) } else { (low, high) };
            out += &format!("{}{x:.1} {:.1}V{:.1}", if last.is_some() { 'L' } else { 'M' }, y(near), y(far));
            far
        });
    }
    out
}

/// Three significant digits.
fn number(value: f64) -> String {
    let short = format!("{value:.2e}");
    let rounded: f64 = short.parse().unwrap_or(value);
    if rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs()) { rounded.to_string() } else { short }
}

fn written(labels: &Labels) -> String {
    let pairs = labels.iter().filter(|(name, _)| *name != "__name__").map(|(name, value)| format!("{name}={value:?}"));
    format!("{{{}}}", Vec::from_iter(pairs).join(", "))
}

fn escape(text: &str) -> String {
    html::escape(text, "\t\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_values_have_a_place_in_the_picture() {
        assert_eq!([-1e308, 0.0, 1e308].map(|value| share(value, -1e308, 1e308)), [0.0, 0.5, 1.0]);
        assert_eq!([share(1e308, 1e308, 1e308), share(3.0, 2.0, 6.0)], [0.5, 0.25]);
    }
}
