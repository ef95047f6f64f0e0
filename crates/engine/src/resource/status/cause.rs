//! Tells a new cause of failure from the same one in slightly other words.

/// A run of letters this long is an id, not a word.
const LONGEST_WORD: usize = 24;
/// So is a run of hex digits this long.
const SHORTEST_HEX_ID: usize = 8;
const WORDS_BEFORE_A_CUT: usize = 24;

/// Whether two messages have the same [`lasting_cause`].
pub fn same_cause(one: &str, other: &str) -> bool {
    one == other || lasting_cause(one) == lasting_cause(other)
}

/// A message without what changes from one try to the next, such as a port, an address, a time or
/// a trace id.
///
/// Up to its first colon a message is ours, and names the call and the status, so that part stays.
/// What follows may be a server's or the network's.
pub fn lasting_cause(message: &str) -> String {
    match message.split_once(": ") {
        Some((head, detail)) => format!("{head}: {}", lasting_words(detail).collect::<Vec<_>>().join(" ")),
        None => message.to_owned(),
    }
}

fn lasting_words(text: &str) -> impl Iterator<Item = &str> {
    // A message that was cut for its length ends in another place when a number grows.
    let most = if text.ends_with('…') { WORDS_BEFORE_A_CUT } else { usize::MAX };
    text.split([' ', '\n', '\t', ',']).filter(|word| !word.is_empty() && !is_passing(word)).take(most)
}

fn is_passing(word: &str) -> bool {
    let mut runs = word.split(|c: char| !c.is_ascii_alphanumeric());
    let is_id = |run: &str| {
        run.len() >= LONGEST_WORD || (run.len() >= SHORTEST_HEX_ID && run.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let quoted = word.trim_end_matches([';', ':', '.']).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let is_name = quoted.is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains([':', '"']));
    runs.any(is_id) || (!is_name && word.contains(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passing_details_are_the_same_cause_and_anything_else_is_not() {
        for (one, other, same) in [
            ("read tcp 10.0.0.1:5001->10.0.0.9:5432: reset", "read tcp 10.0.0.2:61234->10.0.0.9:5432: reset", true),
            ("failed after 98ms (traceID=00ab12)", "failed after 1.2s (traceID=ffe901)", true),
            (r#"request "deadbeefcafe" failed"#, r#"request "abcdefabcdef" failed"#, true),
            (r#"Get "http://db:5001/x": EOF"#, r#"Get "http://db:5002/x": EOF"#, true),
            ("connection reset", "connection refused", false),
            (r#"Secret "token-v1" is missing"#, r#"Secret "token-v2" is missing"#, false),
        ] {
            let [one, other] = [one, other].map(|detail| format!("GET /a answered 500: {detail}"));
            assert_eq!(same_cause(&one, &other), same, "{one}");
        }
        assert!(!same_cause("GET /a answered 500: no", "GET /a answered 502: no"));
        assert!(!same_cause("cannot reach http://a:3000: refused", "cannot reach http://a:3001: refused"));
        assert!(!same_cause("Mirroring 3 of 5 pipelines", "Mirroring 4 of 5 pipelines"));
    }

    #[test]
    fn where_a_long_message_was_cut_makes_no_difference() {
        let message = |port: u32| crate::Failure::backend(format!("no: port {port} {}", "gone ".repeat(400)));
        assert!(same_cause(&message(9).scrubbed(&[]).message, &message(65_000).scrubbed(&[]).message));
    }
}
