use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// JSON text whose keys come in any order, repeat and may be escaped.
fn json() -> impl Strategy<Value = String> {
    let text = r#""(a|b|ab|é|\\u0061|\\n|\\ud83d\\ude00){0,2}""#;
    let scalar = prop_oneof!["null|true|false", r"-?(0|[1-9][0-9]{0,21})(\.[0-9]{1,2})?(e-?[0-9])?", text];
    scalar.prop_recursive(4, 48, 5, move |inner| {
        let field = (text, inner.clone()).prop_map(|(key, value)| format!("{key}: {value}"));
        prop_oneof![
            prop::collection::vec(inner, 0..5).prop_map(|items| format!("[{}]", items.join(","))),
            prop::collection::vec(field, 0..5).prop_map(|fields| format!("{{{}}}", fields.join(",\r\n"))),
        ]
    })
}

/// The stored format, spelt out as plainly as can be.
fn spelt(value: &Value) -> Vec<u8> {
    let text = |tag: u8, text: &str| [&[tag][..], &(text.len() as u64).to_be_bytes(), text.as_bytes()].concat();
    match value {
        Value::Null => b"0".to_vec(),
        Value::Bool(flag) => if *flag { b"t" } else { b"f" }.to_vec(),
        Value::String(string) => text(b's', string),
        Value::Number(number) if number.is_f64() => text(b'n', &number.as_f64().unwrap().to_string()),
        Value::Number(number) => text(b'n', &number.to_string()),
        Value::Array(items) => [b"[".to_vec(), items.iter().flat_map(spelt).collect(), b"]".to_vec()].concat(),
        Value::Object(fields) => {
            let sorted: std::collections::BTreeMap<_, _> = fields.iter().collect();
            let fields = sorted.into_iter().flat_map(|(key, field)| [text(b'k', key), spelt(field)].concat());
            [b"{".to_vec(), fields.collect(), b"}".to_vec()].concat()
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_and_tree_both_give_the_stored_format(json in json()) {
        let value: Value = serde_json::from_str(&json).unwrap();
        let expected = Fingerprint::finish(Sha256::new_with_prefix(spelt(&value)));
        prop_assert_eq!(Fingerprint::of(&value), expected);
        prop_assert_eq!(Fingerprint::of_json(&json).unwrap(), expected);
    }
}

#[test]
fn what_is_not_json_has_no_fingerprint() {
    for text in ["", "{\"a\":", "{} {}", "1e999", &"[".repeat(100_000)] {
        assert!(Fingerprint::of_json(text).is_err(), "{text:.20}");
    }
}
