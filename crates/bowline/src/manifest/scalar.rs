//! What an unquoted YAML scalar means.

use serde_json::{Number, Value};

/// Whose reading of YAML to follow. They differ on words such as `no` and `on`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// YAML 1.1, in which `y`, `no` and `off` are booleans.
    Kubectl,
    /// As Prometheus and the backends read their files: only `true` and `false` are booleans.
    Modern,
    /// As they read a field that holds text: all but null stays as it is written.
    Verbatim,
}

/// The value of an unquoted scalar, or `None` for the infinities and NaN, which JSON lacks.
pub fn resolve(text: &str, dialect: Dialect) -> Option<Value> {
    let old = dialect == Dialect::Kubectl;
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        _ if dialect == Dialect::Verbatim => Value::String(text.to_owned()),
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" if old => Value::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" if old => Value::Bool(false),
        ".nan" | ".NaN" | ".NAN" => return None,
        _ if matches!(unsigned(text), ".inf" | ".Inf" | ".INF") => return None,
        _ => number(text).map_or_else(|| Value::String(text.to_owned()), Value::Number),
    })
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn number(text: &str) -> Option<Number> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) {
        return None;
    }
    let text = text.replace('_', "");
    integer(&text).or_else(|| float(&text))
}

fn integer(text: &str) -> Option<Number> {
    let digits = unsigned(text);
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x" | "0X", rest)) => (16, rest),
        Some(("0o" | "0O", rest)) => (8, rest),
        Some(("0b" | "0B", rest)) => (2, rest),
        _ if digits.starts_with('0') => (8, digits),
        _ => (10, digits),
    };
    if !digits.chars().all(|c| c.is_digit(radix)) {
        return None;
    }
    let size = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Number::from_i128(if text.starts_with('-') { -size } else { size })
}

fn float(text: &str) -> Option<Number> {
    // Rust also parses `inf` and `nan`, which are plain words in YAML.
    if !unsigned(text).starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let value: f64 = text.parse().ok()?;
    // kubectl sends `5.0` as `5`, so an integer field accepts it.
    if value.fract() == 0.0 && value.abs() < 2f64.powi(53) {
        return Some(Number::from(value as i64));
    }
    Number::from_f64(value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn scalars_mean_what_they_mean_to_kubectl() {
        for (text, meaning) in [
            ("no", json!(false)),
            ("Y", json!(true)),
            ("nO", json!("nO")),
            ("0755", json!(493)),
            ("089", json!(89)),
            ("0x1F", json!(31)),
            ("1_000", json!(1000)),
            ("-12", json!(-12)),
            ("5.0", json!(5)),
            ("1e3", json!(1000)),
            (".5", json!(0.5)),
            ("1e999", json!("1e999")),
            ("-inf", json!("-inf")),
            ("0x+1", json!("0x+1")),
            ("5m", json!("5m")),
            ("1:30", json!("1:30")),
            ("1.2.3", json!("1.2.3")),
            ("2026-01-02", json!("2026-01-02")),
            ("~", json!(null)),
        ] {
            assert_eq!(resolve(text, Dialect::Kubectl), Some(meaning), "{text}");
        }
        assert_eq!(resolve("-.inf", Dialect::Kubectl), None);
        assert_eq!(resolve("no", Dialect::Modern), Some(json!("no")));
    }
}
