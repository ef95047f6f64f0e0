//! Finds the logged copy in one line of a log, in JSON or in text, and whatever was put before it.

use bowline_engine::LoggedCopy;
use serde_json::Value;

/// The fields in which log stores and container runtimes keep a whole line.
const WRAPPERS: [&str; 3] = ["log", "line", "message"];

/// A line about a lost object that gives no manifest.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    #[error("this copy is cut short or damaged; get the whole line, as kubectl logs prints it")]
    Damaged,
    #[error("an earlier release logged this copy without a manifest; its field `copy` has the object's content")]
    Old,
}

/// `None` for a line about something else.
pub fn copy_in(line: &str) -> Option<Result<LoggedCopy, Unusable>> {
    if !["deleting the ", "overwriting the "].iter().any(|words| line.contains(words)) {
        return None;
    }
    let parse = |text: &str| serde_json::from_str(text).map_err(|_| Unusable::Damaged);
    let json = line
        .find("{\"")
        .and_then(|at| serde_json::Deserializer::from_str(&line[at..]).into_iter::<Value>().next()?.ok());
    if let Some(fields) = json {
        return match fields[LoggedCopy::FIELD].as_str() {
            Some(text) => Some(parse(text)),
            None if fields["copy"].is_string() => Some(Err(Unusable::Old)),
            // Each level is shorter than the one around it, and doubles its backslashes.
            None => WRAPPERS.iter().find_map(|field| copy_in(fields[field].as_str()?)),
        };
    }
    let opening = format!(" {}=\"{{", LoggedCopy::FIELD);
    match line.find(&opening) {
        Some(at) => {
            Some(unquoted(&line[at + opening.len() - 1..]).ok_or(Unusable::Damaged).and_then(|text| parse(&text)))
        }
        None if line.contains("\"copy\":\"") => Some(Err(Unusable::Damaged)),
        None => line.contains(" copy=\"").then_some(Err(Unusable::Old)),
    }
}

/// The text up to the closing quote, which the text format writes as Rust's `{:?}` does.
fn unquoted(rest: &str) -> Option<String> {
    let (mut chars, mut text) = (rest.chars(), String::new());
    loop {
        text.push(match chars.next()? {
            '"' => return Some(text),
            '\\' => match chars.next()? {
                'u' => {
                    let digits: String = chars.by_ref().skip(1).take_while(|c| *c != '}').collect();
                    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
                }
                // JSON has no raw control character, so nothing else was escaped.
                quoted => quoted,
            },
            plain => plain,
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn lines(title: &str) -> Vec<String> {
        let restore = json!({"time": "2026-01-02T03:04:05Z", "loss": "deleted", "server": "s", "id": "i", "title": title, "manifest": {}});
        let restore = restore.to_string();
        let json =
            json!({"message": "deleting the rule", "copy": "{}", "restore": restore, "title": title}).to_string();
        let text = format!(
            "2026 INFO reconcile{{kind=\"K\"}}: deleting the rule title={title:?} copy=\"{{}}\" restore={restore:?}"
        );
        let wrapped = [json!({"log": json, "stream": "stderr"}).to_string(), json!({"line": text}).to_string()];
        [format!("[pod/a/b] 2026-01-02T03:04:05Z {json}"), json, text].into_iter().chain(wrapped).collect()
    }

    #[test]
    fn other_lines_are_passed_over_and_an_earlier_releases_copy_is_named() {
        assert!(copy_in(r#"{"message":"deleting the rule failed","error":"no"}"#).is_none());
        for old in [r#"{"message":"deleting the rule","copy":"{}"}"#, r#"INFO deleting the rule id="a" copy="{}""#] {
            assert_eq!(copy_in(old).unwrap().unwrap_err(), Unusable::Old);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_title_survives_every_format_and_no_cut_line_passes_for_whole(
            pieces in prop::collection::vec(prop::sample::select(vec![
                "a", "é", "🔥", "\"", "\\", "'", "\n", "\0", "\u{7f}", "\u{202e}", "\u{301}", "{", "}", "{\"", " restore=", " copy=", "\\u{41}",
            ]), 0..8),
            cut in 1..60_usize,
        ) {
            let title = pieces.concat();
            for line in lines(&title) {
                prop_assert_eq!(copy_in(&line).and_then(Result::ok).map(|copy| copy.title), Some(title.clone()), "{}", line);
                let short = &line[..line.floor_char_boundary(line.len() - cut)];
                prop_assert!(!matches!(copy_in(short), Some(Ok(_))), "{}", short);
            }
        }
    }
}
