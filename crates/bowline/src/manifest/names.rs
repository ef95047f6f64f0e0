//! Finds a name that is nearly that of something else in the same files.

use std::collections::{BTreeSet, HashMap};

use bowline_engine::tooling::review::{Check, Name};

use super::{Checked, Diagnostic, Problem, is_silenced};

/// Longer names are not compared.
const MAX_LENGTH: usize = 200;

/// What the manifests provide, and what they name. Each name follows that of its backend.
#[derive(Default)]
pub struct Names {
    provided: BTreeSet<(&'static str, Name)>,
    needed: Vec<((&'static str, Name), Diagnostic)>,
}

impl Names {
    pub fn note(&mut self, checked: &Checked<'_>) {
        let (review, backend) = (checked.review(), checked.kind.backend.name);
        // Metrics often differ in one letter, and most come from outside the files.
        let is_compared = |name: &Name| name.store.is_none() && name.text.len() <= MAX_LENGTH;
        self.provided
            .extend(review.provides(checked.subject()).into_iter().filter(is_compared).map(|it| (backend, it)));
        if !is_silenced(&checked.resource, Check::NearName) {
            for (path, name) in review.needs(checked.subject()).into_iter().filter(|(_, name)| is_compared(name)) {
                self.needed.push(((backend, name), checked.manifest.diagnose(Problem::warning(path, ""))));
            }
        }
    }

    pub fn near_misses(self) -> impl Iterator<Item = Diagnostic> {
        let (provided, mut meant) = (self.provided, HashMap::new());
        self.needed.into_iter().filter_map(move |(needed, mut found)| {
            let (backend, name) = &needed;
            let search = || {
                let mut alike = provided.iter().filter(|(its, other)| its == backend && other.noun == name.noun);
                alike.find(|(_, other)| is_slip(&name.text, &other.text)).map(|(_, other)| other.text.clone())
            };
            let meant = (!provided.contains(&needed)).then(|| meant.entry(needed.clone()).or_insert_with(search))?;
            found.problem.message = format!("no {} in these files is named {:?}", name.noun, name.text);
            found.problem =
                Problem { check: Some(Check::NearName.name()), ..found.problem.suggest(Some(meant.as_ref()?)) };
            Some(found)
        })
    }
}

/// Whether two names differ as by a slip of the hand, and not as `team-a` does from `team-b`.
fn is_slip(written: &str, known: &str) -> bool {
    let words = |name: &str| Vec::from_iter(name.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase));
    let digits = |name: &str| String::from_iter(name.chars().filter(char::is_ascii_digit));
    let (written_words, known_words) = (words(written), words(known));
    let is_near =
        |(one, other): (&String, &String)| one == other || other.len() > 4 && strsim::osa_distance(one, other) <= 2;
    digits(written) == digits(known)
        && (written_words.concat() == known_words.concat()
            || written_words.len() == known_words.len()
                && written_words.iter().zip(&known_words).all(is_near)
                && strsim::osa_distance(&written_words.concat(), &known_words.concat()) <= 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn siblings_are_no_slips() {
        assert!(is_slip("shop-pagerdooty", "shop-pagerduty") && is_slip("On_Call", "oncall"));
        for (one, other) in
            [("team-a", "team-b"), ("pager-eu", "pager-us"), ("level1", "level2"), ("shop", "shop-mail")]
        {
            assert!(!is_slip(one, other), "{one}");
        }
    }
}
