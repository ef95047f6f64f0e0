use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn parsed(text: &str) -> Matcher {
    Matcher::parse(text).unwrap()
}

#[test]
fn each_operator_is_read_with_or_without_spaces_and_quotes() {
    for (text, key, op, value) in [
        ("collector.os=linux", "collector.os", Op::Equal, "linux"),
        ("  a != b c ", "a", Op::NotEqual, "b c"),
        (r#"_a=~"x|y""#, "_a", Op::Matches, "x|y"),
        (r#"a!~"\d+""#, "a", Op::NotMatches, r"\d+"),
        (r#"a="say \"hi\"""#, "a", Op::Equal, r#"say "hi""#),
        (r#"a="""#, "a", Op::Equal, ""),
        (r#"a=""#, "a", Op::Equal, "\""),
        ("a=~x=y", "a", Op::Matches, "x=y"),
        ("a=é", "a", Op::Equal, "é"),
        ("host-group=web", "host-group", Op::Equal, "web"),
        (r#"app.kubernetes.io/name="api""#, "app.kubernetes.io/name", Op::Equal, "api"),
        (r#""team name" !~ "a""#, "team name", Op::NotMatches, "a"),
        (r#"unit="ou=tills==1""#, "unit", Op::Equal, "ou=tills==1"),
        (r#"{1é="\t\x41\101\u00e9\xc3\xa9",}"#, "1é", Op::Equal, "\tAAéé"),
    ] {
        let matcher = parsed(text);
        assert_eq!((matcher.key(), matcher.op(), matcher.value()), (key, op, value), "{text}");
    }
}

#[test]
fn malformed_matchers_say_what_is_wrong() {
    for (text, expected) in [
        ("a==b", "use '='"),
        ("a=b,c=d", "more than one"),
        ("", "must begin with a key"),
        ("'a'=b", "must begin with a key"),
        (r#""a=b"#, "must begin with a key"),
        ("=b", "must begin with a key"),
        ("a", "needs one of"),
        ("a b=c", "needs one of"),
        ("a-b=c d", "put it in double quotes"),
        (r#"a-b=~"\d""#, "each backslash doubled"),
        (r#"a-b="\xff""#, "has no value"),
        ("a= ", "has no value"),
        ("a=~", "has no value"),
    ] {
        let message = Matcher::parse(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn the_length_limit_counts_characters() {
    assert!(Matcher::parse(&format!("a={}", "é".repeat(198))).is_ok());
    let too_long = Matcher::parse(&format!("a={}", "é".repeat(199)));
    assert_eq!(too_long, Err(SyntaxError::TooLong(201)));
}

#[test]
fn lists_are_equal_whatever_their_spelling_and_order() {
    let list = |texts: &[&str]| texts.iter().map(|text| parsed(text)).collect::<Matchers>();
    assert_eq!(list(&["a=b", "c!=d"]), list(&["c != d", r#"a="b""#, "a=b"]));
    assert_ne!(list(&["a=b"]), list(&["a=~b"]));
}

#[test]
fn anchoring_decides_whether_part_of_a_value_is_enough() {
    let matcher = parsed("env=~prod|test");
    assert!(matcher.accepts(Anchoring::Anywhere, "production"));
    assert!(!matcher.accepts(Anchoring::Whole, "production"));
    assert!(matcher.accepts(Anchoring::Whole, "test"));
}

#[test]
fn where_the_grammars_disagree_selectors_keep_the_former_reading() {
    for (text, in_selectors, in_pipelines) in
        [(r#"a="C:\temp""#, r"C:\temp", "C:\temp"), ("a=b,", "b,", "b"), (r#"a=~"\bprod""#, "eu prod", "\x08prod")]
    {
        let matcher = parsed(text);
        assert!(matcher.accepts(Anchoring::Anywhere, in_selectors), "{text}");
        assert!(matcher.accepts(Anchoring::Whole, in_pipelines), "{text}");
        let asked = Matchers::from_iter([matcher]).into_selector().iter().map(ToString::to_string).collect::<String>();
        assert!(parsed(&asked).accepts(Anchoring::Whole, in_selectors.trim_start_matches("eu ")), "{asked}");
    }
    assert_ne!(parsed("env!=prod,"), parsed("env!=prod"));
}

#[test]
fn a_missing_attribute_is_empty() {
    let holds = |text| parsed(text).matches(Anchoring::Whole, |_| None);
    assert!(holds("a!=b") && holds(r#"a="""#) && holds("a=~.*"));
    assert!(!holds("a=b") && !holds("a=~.+"));
}

#[test]
fn both_spellings_of_the_id_are_understood() {
    for text in ["collector.id=edge", "collector.ID=edge"] {
        assert!(parsed(text).matches(Anchoring::Whole, |key| (key == ID_KEY).then_some("edge")));
    }
}

#[test]
fn a_broken_or_huge_pattern_matches_nothing_even_when_negated() {
    for text in ["a=~(", "a!~(", "a=~a)|(b", "a!~((a{999}){999}){999}"] {
        let matcher = parsed(text);
        assert!(matcher.regex_error().is_some(), "{text}");
        assert!(!matcher.accepts(Anchoring::Whole, "a"), "{text}");
        assert!(!matcher.accepts(Anchoring::Anywhere, "a"), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_parses_survives_being_printed(text in r#"[ab_. "{-]{0,4}[=!~]{0,2}[abnx1"\\é =~,}\n]{0,8}"#) {
        if let Ok(matcher) = Matcher::parse_stored(&text) {
            prop_assert_eq!(Matcher::parse_stored(&matcher.to_string()), Ok(matcher));
        }
    }

    #[test]
    fn any_key_and_value_are_read_however_alertmanager_lets_them_be_written(
        (key, written_key) in word(),
        op in prop::sample::select(vec![Op::Matches, Op::NotMatches, Op::NotEqual, Op::Equal]),
        (value, written_value) in word(),
        gap in "[ \t]?",
        (open, close) in prop::sample::select(vec![("", ""), ("", ","), ("{", "}"), ("{ ", ", }")]),
    ) {
        let matcher = parsed(&[open, &written_key, op.as_str(), &written_value, close].join(&gap));
        prop_assert_eq!((matcher.key(), matcher.op(), matcher.value()), (key.as_str(), op, value.as_str()));
    }

    #[test]
    fn what_the_former_grammar_admitted_selects_what_it_did(
        key in "[a_][a1_.]{0,3}",
        value in r#"[abnt1"\\é ,{}']{1,8}"#,
    ) {
        let text = format!("{key}={value}");
        if let Some((_, _, former)) = grammar::loose(&text) {
            prop_assert!(parsed(&text).accepts(Anchoring::Anywhere, &former));
        }
    }
}

/// Some text, and one way to write it: bare, or quoted with each character in any of its forms.
fn word() -> impl Strategy<Value = (String, String)> {
    let bare = "[a1_./:*|()é世-]{1,6}".prop_map(|word| (word.clone(), word));
    let character = (prop::sample::select("a é世=!~,{}'`\"\\\n".chars().collect::<Vec<_>>()), 0..4);
    let quoted = prop::collection::vec(character, 0..6).prop_map(|characters| {
        let write = |&(c, form): &(char, i32)| match (c, form) {
            (_, 0) => format!("\\u{:04x}", u32::from(c)),
            (_, 1) => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            ('"' | '\\' | '\n', _) => c.escape_default().to_string(),
            _ => c.to_string(),
        };
        let written: String = characters.iter().map(write).collect();
        (characters.iter().map(|(c, _)| c).collect(), format!("\"{written}\""))
    });
    prop_oneof![bare, quoted]
}
