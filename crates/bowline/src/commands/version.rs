//! Tells whether an object is still as it was when someone looked at it.

use bowline_engine::Observed;
use bowline_engine::fingerprint::Fingerprint;

/// A token for the state of `object`, from a list or a read. `None` if it shows neither its content
/// nor a revision.
pub fn of(object: &Observed) -> Option<String> {
    tokens(object).next()
}

/// Whether `object`, from a read, is in the state that `token` was taken of.
pub fn is(object: &Observed, token: &str) -> bool {
    tokens(object).any(|own| own == token)
}

fn tokens(object: &Observed) -> impl Iterator<Item = String> {
    let states = object.content().map(|content| content.to_string()).into_iter().chain(object.revision.clone());
    states.map(|state| Fingerprint::of_parts(&[&state, object.incarnation.as_deref().unwrap_or_default()]).to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_token_from_any_list_fits_the_same_object_and_no_edited_or_remade_one() {
        let some = |text: &str| Some(text.to_owned());
        let read =
            Observed { body: Some(json!(1)), revision: some("r"), incarnation: some("i"), ..Observed::default() };
        let edited = Observed { body: Some(json!(2)), revision: some("s"), ..read.clone() };
        let remade = Observed { incarnation: some("j"), ..read.clone() };
        for listed in [read.clone().summarised(), Observed { body: None, ..read.clone() }] {
            let token = of(&listed).unwrap();
            assert_eq!([&read, &edited, &remade].map(|now| is(now, &token)), [true, false, false]);
        }
        assert_eq!(of(&Observed::default()), None);
    }
}
