//! `bowline generate pipeline`.

use bowline_engine::tooling::generate::{Ask, Error, Question};
use serde_json::{Value, json};

use crate::matcher::Matcher;

/// Valid, and harmless on any collector: it only names a source that nothing scrapes yet.
const STARTER: &str = "// Add a prometheus.scrape and a prometheus.remote_write to send these metrics somewhere.\nprometheus.exporter.self \"alloy\" { }\n";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Alloy configuration, or OpenTelemetry Collector configuration in a .yaml file [default: an Alloy starter]
    #[arg(long, value_name = "FILE")]
    from_file: Option<String>,
    /// Which collectors run it, such as env=prod; repeat it to require several
    #[arg(long, value_name = "MATCHER")]
    matcher: Vec<String>,
}

pub fn draft(args: Args, ask: &mut dyn Ask) -> Result<Value, Error> {
    let name = ask.begin(&[("--matcher", !args.matcher.is_empty())])?;
    let read = ask.reader();
    let file = Question::new(
        "--from-file",
        "Configuration file:",
        "Alloy, or OpenTelemetry Collector YAML; empty for an Alloy starter",
    );
    let file = ask.optional(file.checked(move |path| read(path).map(drop)), args.from_file)?;
    let check = |text: &str| Matcher::parse(text).map(drop).map_err(|error| error.to_string());
    let mut matchers = args.matcher;
    if matchers.is_empty() {
        matchers.push(ask.required(
            Question::new("--matcher", "Matcher:", "which collectors run it, such as env=prod").checked(check),
            None,
        )?);
        while let Some(another) =
            ask.optional(Question::new("--matcher", "And matcher:", "empty when done").checked(check), None)?
        {
            matchers.push(another);
        }
    }
    let is_otel = file.as_ref().is_some_and(|path| path.ends_with(".yaml") || path.ends_with(".yml"));
    // Alloy turns a pipeline's name into an identifier, which has no hyphens or dots.
    let remote_name = Some(name.replace(['-', '.'], "_")).filter(|remote| *remote != name);
    Ok(json!({
        "name": remote_name,
        "configType": is_otel.then_some("OpenTelemetryCollector"),
        "matchers": matchers,
        "contents": file.as_deref().map_or(Ok(STARTER.to_owned()), read)?,
    }))
}
