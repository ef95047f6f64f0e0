use proptest::prelude::*;

use super::Language::{LogQl, PromQl};
use super::*;

fn scoped(query: &str, language: Language) -> Result<String, Error> {
    apply(query, language, &[("c".to_owned(), "eu".to_owned())].into())
}

/// In `expected`, `%` stands for the matcher and `<<…>>` for what is given the label.
fn assert_scoped(language: Language, cases: &[(&str, &str)]) {
    for (query, expected) in cases {
        let expected =
            expected.replace('%', r#"c="eu""#).replace("<<", "label_replace(").replace(">>", r#", "c", "eu", "", "")"#);
        assert_eq!(scoped(query, language).as_ref(), Ok(&expected), "{query}");
        assert_eq!(scoped(&expected, language).as_ref(), Ok(&expected), "again: {query}");
    }
}

#[test]
fn every_vector_of_promql_carries_the_label() {
    assert_scoped(
        PromQl,
        &[
            ("up == 0", "up{%} == 0"),
            ("a:b{j='x',} offset 5m # up\n> Inf", "a:b{j='x',%} offset 5m # up\n> Inf"),
            (r#"{__name__="a", c=~"eu|us", c!=""}"#, r#"{__name__="a", %}"#),
            ("sum(rate(a[5m:1m]))", "sum by (c) (rate(a{%}[5m:1m]))"),
            ("SUM(a) BY (j) / count without (c, i) (b)", "SUM(a{%}) BY (j, c) / count without (i) (b{%})"),
            ("topk(3, a) or quantile(0.9, b)", "topk(3, a{%}) or quantile by (c) (0.9, b{%})"),
            ("a * on() group_left(c, v) b", "a{%} * on(c) group_left(v) b{%}"),
            ("a > bool ignoring(c) group_right b", "a{%} > bool ignoring() group_right b{%}"),
            ("absent(a{j='x'}) or absent_over_time(b[5m])", "absent(a{j='x', %}) or absent_over_time(b{%}[5m])"),
            ("absent(a == 1)", "<<absent(a{%} == 1)>>"),
            ("absent_over_time(a[5m:])", "<<absent_over_time(a{%}[5m:])>>"),
            ("sum(a) or vector(0)", "sum by (c) (a{%}) or <<vector(0)>>"),
            ("a and on() hour() > hour(b)", "a{%} and on(c) <<hour()>> > hour(b{%})"),
            ("count > time() - a @ end()", "count{%} > time() - a{%} @ end()"),
            ("rate(a[$__rate_interval]) / $__range_s", "rate(a{%}[$__rate_interval]) / $__range_s"),
        ],
    );
}

#[test]
fn every_vector_of_logql_carries_the_label() {
    assert_scoped(
        LogQl,
        &[
            (r#"sum(rate({a="b"} |= "{x}" [5m]))"#, r#"sum by (c) (rate({a="b", %} |= "{x}" [5m]))"#),
            (
                r#"max_over_time({a="b"} | json | unwrap t [5m]) by (p) or vector(0)"#,
                r#"max_over_time({a="b", %} | json | unwrap t [5m]) by (p, c) or <<vector(0)>>"#,
            ),
            (r#"rate({a="b"} | keep p | c="eu" [1m])"#, r#"rate({a="b", %} | keep c, p | c="eu" [1m])"#),
        ],
    );
}

#[test]
fn what_would_leave_the_scope_is_refused_with_its_cause() {
    for (language, query, cause) in [
        (PromQl, r#"a{c="us"}"#, r#"the matcher c="us""#),
        (PromQl, r#"a / b{"c"!~"e."}"#, "leaves out"),
        (PromQl, r#"a{c=""}"#, "leaves out"),
        (PromQl, r#"label_replace(a, "c", "$1", "i", "(.*)")"#, "with label_replace"),
        (PromQl, r#"label_join(a, ("c"), "-", "i")"#, "would be lost"),
        (PromQl, r#"count_values by (j) ("c", a)"#, "with count_values"),
        (PromQl, r#"a{j="x" or j="y"}"#, "`or`"),
        (PromQl, "sum($metric)", "would be lost"),
        (PromQl, "sum(a", "does not parse"),
        (LogQl, r#"rate({a="b"} | drop p, c [1m])"#, "with drop"),
        (LogQl, r#"rate({a="b"} | label_format d=c [1m])"#, "with label_format"),
        (LogQl, r#"rate({a="b"} | keep c="us" [1m])"#, "with keep"),
        (LogQl, r#"rate({a="b"} | json | c="us" [1m])"#, "leaves out"),
        (LogQl, r#"rate({a="b"[1m])"#, "brackets"),
    ] {
        let error = scoped(query, language).unwrap_err().to_string();
        assert!(error.contains(cause), "{query}: {error}");
    }
}

#[test]
fn values_stay_text_and_several_labels_add_up() {
    let labels = [("a", "$1\"}\n\\"), ("b", "é")].map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    let once = apply("sum(x) or vector(1)", PromQl, &labels).unwrap();
    let wrapped = r#"label_replace(label_replace(vector(1), "b", "é", "", ""), "a", "$$1\"}\n\\", "", "")"#;
    assert_eq!(once, format!(r#"sum by (a, b) (x{{a="$1\"}}\n\\", b="é"}}) or {wrapped}"#));
    assert_eq!(apply(&once, PromQl, &labels), Ok(once));
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 3000, ..crate::seeded() })]

    #[test]
    fn no_text_panics(query in r#"([c é\[\]{}()",=|#]|sum|by|on|keep|absent|vector|label_replace|count_values|\(\)){0,14}"#) {
        let _ = (scoped(&query, PromQl), scoped(&query, LogQl));
    }
}
