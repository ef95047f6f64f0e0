//! The syntax of Go's regular expressions, which Prometheus uses and which is not quite Rust's.

const MAX_REPEAT: u32 = 1000;
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word",
    "xdigit",
];

/// What an escape stands for.
enum Escaped {
    Character(u32),
    Class,
}

/// Says why Go would refuse `pattern`. The names of Unicode classes are not judged.
pub(crate) fn check(pattern: &str) -> Result<(), &'static str> {
    let (mut rest, mut depth) = (pattern, 0_usize);
    let (mut has_operand, mut is_repeated) = (false, false);
    while !rest.is_empty() {
        if let Some(after) = repetition(rest)? {
            if !has_operand || is_repeated {
                return Err(if is_repeated { "a repetition is repeated" } else { "a repetition follows nothing" });
            }
            (rest, is_repeated) = (after.strip_prefix('?').unwrap_or(after), true);
            continue;
        }
        is_repeated = false;
        match next(&mut rest) {
            Some('(') => {
                if group(&mut rest)? {
                    (depth, has_operand) = (depth + 1, false);
                }
                continue;
            }
            Some('|') => {
                has_operand = false;
                continue;
            }
            Some(')') => depth = depth.checked_sub(1).ok_or("a ) closes nothing")?,
            Some('[') => class(&mut rest)?,
            Some('\\') if rest.starts_with('Q') => {
                let (quoted, after) = rest[1..].split_once(r"\E").unwrap_or((&rest[1..], ""));
                (rest, has_operand) = (after, has_operand || !quoted.is_empty());
                continue;
            }
            Some('\\') if rest.starts_with(['A', 'b', 'B', 'z']) => rest = &rest[1..],
            Some('\\') => escape(&mut rest).map(|_| ())?,
            _ => {}
        }
        has_operand = true;
    }
    if depth == 0 { Ok(()) } else { Err("a ( is not closed") }
}

fn next(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

/// What follows the repetition that `text` starts with. A brace that starts none is a literal.
fn repetition(text: &str) -> Result<Option<&str>, &'static str> {
    if let Some(after) = text.strip_prefix(['*', '+', '?']) {
        return Ok(Some(after));
    }
    let Some(inner) = text.strip_prefix('{') else { return Ok(None) };
    let (counts, after) = inner.split_at(inner.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(inner.len()));
    let (least, most) = counts.split_once(',').filter(|(_, most)| !most.is_empty()).unwrap_or_else(|| {
        let only = counts.strip_suffix(',').unwrap_or(counts);
        (only, only)
    });
    let number = |digits: &str| {
        let is_number = digits == "0" || !(digits.is_empty() || digits.starts_with('0') || digits.contains(','));
        is_number.then(|| digits.parse().unwrap_or(u32::MAX))
    };
    match (number(least), number(most), after.strip_prefix('}')) {
        (Some(least), Some(most), Some(_)) if least > most || most > MAX_REPEAT => {
            Err("a repetition counts backwards, or past 1000")
        }
        (Some(_), Some(_), after) => Ok(after),
        _ => Ok(None),
    }
}

/// Reads what follows a `(`, and says whether it opens a group rather than only setting flags.
fn group(rest: &mut &str) -> Result<bool, &'static str> {
    const UNKNOWN: &str = "Go has no such (? group: it cannot look ahead or behind, and its flags are i, m, s and U";
    let Some(options) = rest.strip_prefix('?') else { return Ok(true) };
    if let Some(named) = options.strip_prefix("P<").or_else(|| options.strip_prefix('<')) {
        let (name, after) = named.split_once('>').ok_or(UNKNOWN)?;
        *rest = after;
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        return if is_name { Ok(true) } else { Err(UNKNOWN) };
    }
    let (flags, after) = options.split_at(options.find([':', ')']).ok_or(UNKNOWN)?);
    *rest = &after[1..];
    let are_known = flags.chars().all(|flag| "imsU-".contains(flag)) && flags.matches('-').count() < 2;
    if are_known && !flags.ends_with('-') { Ok(after.starts_with(':')) } else { Err(UNKNOWN) }
}

/// Reads what follows a `[`.
fn class(rest: &mut &str) -> Result<(), &'static str> {
    let member = |rest: &mut &str| match next(rest).ok_or("a [ is not closed")? {
        '\\' => escape(rest),
        other => Ok(Escaped::Character(other.into())),
    };
    *rest = rest.strip_prefix('^').unwrap_or(rest);
    loop {
        if let Some((name, after)) = rest.strip_prefix("[:").and_then(|inner| inner.split_once(":]")) {
            if !POSIX_CLASSES.contains(&name.strip_prefix('^').unwrap_or(name)) {
                return Err("there is no such [:class:]");
            }
            *rest = after;
        } else if let Escaped::Character(low) = member(rest)?
            && let Some(after) = rest.strip_prefix('-').filter(|after| !after.starts_with(']'))
        {
            *rest = after;
            if !matches!(member(rest)?, Escaped::Character(high) if high >= low) {
                return Err("a range in [ ] does not run from one character to a later one");
            }
        }
        if let Some(after) = rest.strip_prefix(']') {
            *rest = after;
            return Ok(());
        }
    }
}

/// Reads what follows a backslash.
fn escape(rest: &mut &str) -> Result<Escaped, &'static str> {
    const UNKNOWN: &str = "Go has no such escape";
    let is_octal = |c: char| c.is_digit(8);
    let braced = |rest: &mut &str, digits: usize| {
        let (inner, after) = match rest.strip_prefix('{') {
            Some(inner) => inner.split_once('}'),
            None => rest.split_at_checked(digits),
        }?;
        let inner = inner.to_owned();
        *rest = after;
        Some(inner).filter(|inner| !inner.is_empty())
    };
    Ok(Escaped::Character(match next(rest).ok_or("it ends with a backslash")? {
        'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Ok(Escaped::Class),
        'p' | 'P' => return braced(rest, 1).map(|_| Escaped::Class).ok_or(UNKNOWN),
        'x' => {
            let digits = braced(rest, 2).filter(|digits| !digits.starts_with('+')).ok_or(UNKNOWN)?;
            u32::from_str_radix(&digits, 16).ok().filter(|code| *code <= char::MAX.into()).ok_or(UNKNOWN)?
        }
        first @ '0'..='7' if first == '0' || rest.starts_with(is_octal) => {
            let (more, after) = rest.split_at(rest.chars().take(2).take_while(|c| is_octal(*c)).count());
            *rest = after;
            u32::from_str_radix(&format!("{first}{more}"), 8).map_err(|_| UNKNOWN)?
        }
        sign if sign.is_ascii() && !sign.is_ascii_alphanumeric() => sign.into(),
        // The control characters from 7 on.
        letter => (7..).zip("a_tnvfr".chars()).find(|(_, name)| *name == letter).ok_or(UNKNOWN)?.0,
    }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn patterns_are_judged_as_go_judges_them() {
        for good in [r"[\w-.]+", r"\Q(\E*", "a{b}", "a{,3}", "[[]", "[]a]", r"\101\<", "(?i)a|(?P<n>b)", r"\w{1,1000}"]
        {
            assert_eq!(check(good), Ok(()), "{good}");
        }
        for bad in
            ["*a", "a**", "a++", "(?x)a", "(?!a)", r"(a)\1", r"\u0041", "a{1001}", "[z-a]", r"[a-\d]", "(a", "[a"]
        {
            assert!(check(bad).is_err(), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_panics(pattern in r"[\\\[\](){}?*:<>^,é0-2xpQE-]{0,16}") {
            let _ = check(&pattern);
        }
    }
}
