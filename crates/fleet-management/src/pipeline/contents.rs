//! A pipeline's text: checking it, and comparing it by meaning, since the service reformats it.

use std::sync::LazyLock;

use bowline_engine::{
    Finding,
    compare::{self, MASK},
};
use regex::Regex;
use serde_json::Value;

use super::spec::{ConfigType, Contents};

const FIELD: &str = "spec.contents";
const OTEL_SECTIONS: [&str; 4] = ["receivers:", "processors:", "exporters:", "service:"];
const ALLOY_COMPONENTS: [&str; 7] =
    ["prometheus.", "loki.", "otelcol.", "pyroscope.", "discovery.", "remote.http", "local.file"];
const ONLY_IN_ALLOY: [&str; 3] = ["prometheus.scrape", "loki.source", "otelcol.receiver"];

/// Catches text that is of the other `configType`. The service checks the syntax in depth.
pub(super) fn check(config_type: ConfigType, contents: &Contents) -> Option<Finding> {
    let text = contents.as_str();
    if text.trim().is_empty() {
        return Some(Finding::error(FIELD, "is blank; put the pipeline's configuration here"));
    }
    match config_type {
        ConfigType::Alloy => check_alloy(text.trim()),
        ConfigType::OpenTelemetryCollector => check_otel(text),
    }
}

fn check_alloy(text: &str) -> Option<Finding> {
    if let Some(section) = OTEL_SECTIONS.iter().find(|section| text.starts_with(*section)) {
        return Some(Finding::error(
            FIELD,
            format!("begins with {section:?}, which is not Alloy; set configType to OpenTelemetryCollector"),
        ));
    }
    let known = ALLOY_COMPONENTS.iter().any(|component| text.contains(component));
    (!known).then(|| Finding::warning(FIELD, "names none of the usual Alloy components; check configType"))
}

fn check_otel(text: &str) -> Option<Finding> {
    let problem = match parse_yaml(text) {
        Ok(config) if config.get("service").is_some() => {
            let component = ONLY_IN_ALLOY.iter().find(|component| text.contains(*component))?;
            let message = format!("mentions the Alloy component {component}; check configType");
            return Some(Finding::warning(FIELD, message));
        }
        Ok(Value::Object(_)) => "has no \"service\" section".to_owned(),
        Ok(_) => "is not a YAML map".to_owned(),
        Err(error) => format!("is not valid YAML ({error})"),
    };
    Some(Finding::error(
        FIELD,
        format!("{problem}, which configType OpenTelemetryCollector needs; if this is Alloy, set configType to Alloy"),
    ))
}

fn parse_yaml(text: &str) -> Result<Value, String> {
    // A snippet would copy the user's text, which may hold a credential, into messages.
    let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| error.to_string())
}

/// Whether two texts differ only in layout.
pub(super) fn equivalent(config_type: ConfigType, a: &str, b: &str) -> bool {
    a == b
        || match config_type {
            ConfigType::Alloy => alloy_tokens(a) == alloy_tokens(b),
            ConfigType::OpenTelemetryCollector => parse_yaml(a).is_ok_and(|a| Ok(a) == parse_yaml(b)),
        }
}

/// Whether a collector would do the same under both texts, whichever language they are in. Beyond
/// [`equivalent`], this allows for all that a formatter might do: move or drop comments, and quote
/// or retype a YAML scalar.
pub(super) fn behave_alike(a: &str, b: &str) -> bool {
    let code = |text: &str| {
        let text = text.replace('\r', "");
        let tokens = raw_tokens(&text).filter(|token| !token.starts_with("//") && !token.starts_with("/*"));
        without_final_commas(tokens).join(" ")
    };
    match (parse_yaml(a), parse_yaml(b)) {
        (Ok(a), Ok(b)) if a.get("service").is_some() => compare::differences(&a, &b).iter().all(|difference| {
            let [sent, stored] = [&difference.desired, &difference.observed].map(|side| side.as_ref().map(scalar));
            sent == stored
        }),
        _ => code(a) == code(b),
    }
}

/// A YAML value as text, with YAML 1.1's words for true and false.
fn scalar(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" | "y" => "true".to_owned(),
        "false" | "no" | "off" | "n" => "false".to_owned(),
        _ => text,
    }
}

/// The words, strings, comments and signs of Alloy text, less commas before a closing bracket.
fn alloy_tokens(text: &str) -> Vec<&str> {
    without_final_commas(raw_tokens(text))
}

fn raw_tokens(text: &str) -> impl Iterator<Item = &str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"//[^\n]*|/\*(?s:.*?)\*/|"(?:[^"\\]|\\.)*"|`[^`]*`|[0-9A-Za-z_]+|\S"#)
            .expect("the pattern is constant")
    });
    TOKEN.find_iter(text).map(|found| found.as_str().trim_end())
}

fn without_final_commas<'a>(all: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut tokens = Vec::new();
    for token in all {
        if matches!(token, "]" | "}" | ")") {
            tokens.pop_if(|last| *last == ",");
        }
        tokens.push(token);
    }
    tokens
}

/// Hides credentials that were written into the text itself, as far as their keys give them away.
pub(super) fn redact(text: &str) -> String {
    static SETTING: LazyLock<Regex> = LazyLock::new(|| {
        let key = r#"(?:password|passwd|token|secret|credentials|authorization|[_-]key|apikey|key_pem|data_source_names?|dsn|connection_string)["']?"#;
        // A raw string or a list may span lines, as may a YAML block scalar.
        let value = r"`[^`]*`|\[[^\]]*\]|[|>][+-]?(?:\n[ \t]+[^\n:]*$)+|[^\n]+";
        Regex::new(&format!(r"(?im)({key}[ \t]*[=:][ \t]*)(?:{value})")).expect("the pattern is constant")
    });
    static LOGIN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"://[^/\s@]+@").expect("the pattern is constant"));
    let text = SETTING.replace_all(text, format!("${{1}}{MASK}"));
    LOGIN.replace_all(&text, format!("://{MASK}@")).into_owned()
}

#[cfg(test)]
mod tests {
    use bowline_engine::registry::Severity;

    use super::{ConfigType::*, *};

    fn check(config_type: ConfigType, text: &str) -> Option<Finding> {
        super::check(config_type, &text.to_owned().into())
    }

    #[test]
    fn alloy_layout_is_not_a_difference() {
        let written = "a.b \"x\" {\r\n  list   = [\r\n    1,\r\n    2,\r\n  ] // why \r\n}\r\n";
        assert!(equivalent(Alloy, written, "a.b \"x\" {\n\tlist = [1, 2] // why\n}"));
    }

    #[test]
    fn alloy_strings_words_and_comments_are_differences() {
        for (a, b) in [
            (r#"a = "x  y""#, r#"a = "x y""#),
            (r#"a = "\"  y""#, r#"a = "\" y""#),
            ("a = `x\n y`", "a = `x y`"),
            ("a b", "ab"),
            ("// a\nb = 1", "// a b = 1"),
            ("a = [1, 2]", "a = [1 2]"),
        ] {
            assert!(!equivalent(Alloy, a, b), "{a} and {b}");
        }
    }

    #[test]
    fn otel_is_compared_as_yaml() {
        assert!(equivalent(OpenTelemetryCollector, "b: [1]\na: x # why", "a: 'x'\nb:\n- 1\n"));
        assert!(!equivalent(OpenTelemetryCollector, "a: no", "a: false"));
        assert!(!equivalent(OpenTelemetryCollector, "a: [", "b: ["));
    }

    #[test]
    fn only_what_a_collector_reads_changes_its_behaviour() {
        for (sent, stored, alike) in [
            ("a = [1, // one\n]\n/* b\n   c */", "// managed\na = [1]\n/* b\n c */", true),
            ("a = `x\r\ny`", "a = `x\ny`", true),
            ("service: {a: on, b: 1.0, c: 8, d: }", "service: {a: true, b: 1, c: '8', d: {}}", true),
            ("x: &x {a: 1}\nservice: {<<: *x}", "x: {a: 1}\nservice: {a: 1}", true),
            ("url = \"http://a\"", "url = \"http://b\"", false),
            ("a {}\nb {}", "a {}", false),
            ("service: {url: http://a}", "service: {url: http://b}", false),
            ("service: {a: 1}", "service: {}", false),
            ("service: {a: 1}", "", false),
        ] {
            assert_eq!(behave_alike(sent, stored), alike, "{sent} as {stored}");
        }
    }

    #[test]
    fn text_of_the_other_type_is_refused() {
        for (config_type, text) in [
            (Alloy, " \n"),
            (Alloy, "\u{feff}\nreceivers:\n  otlp: {}"),
            (OpenTelemetryCollector, "prometheus.exporter.self \"alloy\" { }"),
            (OpenTelemetryCollector, "receivers: {}"),
            (OpenTelemetryCollector, "service: ["),
            (OpenTelemetryCollector, &"[".repeat(100_000)),
        ] {
            assert!(check(config_type, text).is_some_and(|f| f.severity == Severity::Error), "{text:.40}");
        }
    }

    #[test]
    fn doubtful_text_is_only_warned_about() {
        for (config_type, text) in
            [(Alloy, "logging {}"), (OpenTelemetryCollector, "service: {} # was loki.source.file")]
        {
            assert!(check(config_type, text).is_some_and(|f| f.severity == Severity::Warning), "{text}");
        }
        assert!(check(OpenTelemetryCollector, "\u{feff}  service:\r\n  receivers: {}\r\n").is_none());
    }

    #[test]
    fn inline_credentials_are_hidden() {
        for text in [
            "basic_auth {\n  password = \"hunter2\"\n}",
            "headers:\n  Authorization: Bearer hunter2",
            "headers = { \"X-Api-Key\" = \"hunter2\" }",
            "key_pem = `a\nhunter2`",
            "key_pem: |\n  a\n  hunter2\nnext: 1",
            "url = \"https://me:hunter2@example.com\"",
        ] {
            assert!(!redact(text).contains("hunter2"), "{}", redact(text));
        }
        assert_eq!(redact("password_file = \"/run/p\""), "password_file = \"/run/p\"");
    }
}
