//! Structured logs on standard error.

mod json;

use std::{fmt, io::IsTerminal};

use clap::ValueEnum;
use jiff::Timestamp;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{
    Layer, Registry,
    filter::Targets,
    fmt::{format::Writer, time::FormatTime},
};

use super::Switch;

/// What every module path of our crates starts with.
pub(super) const OUR_TARGETS: &str = "bowline";

/// What is logged, and in which form. The `--zap-*` flags are those of controller-runtime.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Logs")]
#[group(id = "logging")]
pub struct Flags {
    /// The least severe level logged: debug, info, warn, error or panic [default: info]
    #[arg(long, value_name = "LEVEL", value_parser = level)]
    log_level: Option<LevelFilter>,

    /// The form of a log line [default: console on a terminal, else json]
    #[arg(long, value_name = "FORMAT")]
    log_format: Option<Format>,

    /// As --log-level, which wins; a number above 0 means debug
    #[arg(long, value_name = "LEVEL", value_parser = level)]
    zap_log_level: Option<LevelFilter>,

    /// As --log-format, which wins
    #[arg(long, value_name = "FORMAT")]
    zap_encoder: Option<Format>,

    /// Make debug the default level and console the default format
    #[arg(long, switch = false)]
    zap_devel: bool,

    /// How the time of a log line is written
    #[arg(long, value_name = "ENCODING", default_value = "iso8601")]
    zap_time_encoding: TimeEncoding,

    /// Accepted and ignored: errors carry their causes, not stack traces
    #[arg(long, value_name = "LEVEL", value_parser = level)]
    zap_stacktrace_level: Option<LevelFilter>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Format {
    Json,
    #[value(alias = "text")]
    Console,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TimeEncoding {
    Epoch,
    Millis,
    #[value(alias = "nano")]
    Nanos,
    Iso8601,
    Rfc3339,
    Rfc3339nano,
}

impl FormatTime for TimeEncoding {
    fn format_time(&self, out: &mut Writer<'_>) -> fmt::Result {
        let now = Timestamp::now();
        match self {
            Self::Epoch => write!(out, "{}.{:06}", now.as_second(), now.subsec_microsecond()),
            Self::Millis => write!(out, "{}", now.as_millisecond()),
            Self::Nanos => write!(out, "{}", now.as_nanosecond()),
            Self::Iso8601 => write!(out, "{now:.3}"),
            Self::Rfc3339 => write!(out, "{now:.0}"),
            Self::Rfc3339nano => write!(out, "{now:.9}"),
        }
    }
}

fn level(text: &str) -> Result<LevelFilter, &'static str> {
    match text.trim().to_ascii_lowercase().as_str() {
        "trace" => Ok(LevelFilter::TRACE),
        "debug" => Ok(LevelFilter::DEBUG),
        "info" | "0" => Ok(LevelFilter::INFO),
        "warn" | "warning" => Ok(LevelFilter::WARN),
        "error" => Ok(LevelFilter::ERROR),
        // What ends the process is printed whatever the level.
        "panic" => Ok(LevelFilter::OFF),
        number if number.parse::<u8>().is_ok() => Ok(LevelFilter::DEBUG),
        _ => Err("expected debug, info, warn, error, panic or a verbosity number"),
    }
}

impl Flags {
    fn level(&self) -> LevelFilter {
        let devel = self.zap_devel.then_some(LevelFilter::DEBUG);
        let chosen = self.log_level.or(self.zap_log_level).or(devel);
        chosen.unwrap_or(LevelFilter::INFO)
    }

    fn format(&self, terminal: bool) -> Format {
        match self.log_format.or(self.zap_encoder) {
            Some(format) => format,
            None if self.zap_devel || terminal => Format::Console,
            None => Format::Json,
        }
    }

    /// Libraries are held to warnings at any level, because below that they print requests,
    /// replies and SQL, credentials included.
    fn filter(&self) -> Targets {
        Targets::new().with_default(self.level().min(LevelFilter::WARN)).with_target(OUR_TARGETS, self.level())
    }

    /// The layer that writes the log.
    pub(super) fn layer(&self) -> Box<dyn Layer<Registry> + Send + Sync> {
        let terminal = std::io::stderr().is_terminal();
        let coloured = terminal && crate::terminal::is_coloured(&std::io::stderr());
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(move || crate::terminal::Escaping { coloured })
            .log_internal_errors(false)
            .with_timer(self.zap_time_encoding);
        let lines = match self.format(terminal) {
            Format::Json => lines.json().event_format(json::Flat(self.zap_time_encoding)).boxed(),
            Format::Console => lines.with_ansi(coloured).with_target(false).boxed(),
        };
        lines.with_filter(self.filter()).boxed()
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};
    use tracing::Level;

    use super::*;

    fn flags(line: &str) -> Flags {
        let command = Flags::augment_args(Command::new("run").no_binary_name(true));
        let matches = command.try_get_matches_from(line.split_whitespace());
        Flags::from_arg_matches(&matches.unwrap()).unwrap()
    }

    #[test]
    fn our_flags_beat_zap_flags_which_beat_development_mode() {
        for (line, level, format) in [
            ("", LevelFilter::INFO, Format::Json),
            ("--zap-devel", LevelFilter::DEBUG, Format::Console),
            ("--zap-devel=false", LevelFilter::INFO, Format::Json),
            ("--zap-log-level=2", LevelFilter::DEBUG, Format::Json),
            ("--zap-devel --zap-log-level=error --zap-encoder=json", LevelFilter::ERROR, Format::Json),
            (
                "--zap-log-level=debug --log-level=panic --zap-encoder=json --log-format=console",
                LevelFilter::OFF,
                Format::Console,
            ),
        ] {
            let flags = flags(line);
            assert_eq!((flags.level(), flags.format(false)), (level, format), "{line}");
        }
    }

    #[test]
    fn libraries_stay_quiet_at_debug_level() {
        let filter = flags("--log-level=debug").filter();
        assert!(filter.would_enable("bowline_engine::http", &Level::DEBUG));
        assert!(filter.would_enable("kube_client::client", &Level::WARN));
        assert!(!filter.would_enable("kube_client::client", &Level::INFO));
    }
}
