//! The settings of a channel that decide where and when a notification is delivered, in the
//! spelling of either API. The others only say how it reads.

use bowline_engine::compare::Difference;
use serde_json::{Value, json};

use crate::shape::leaves;

/// Paths within one destination, in lower case and without `_`.
const DECIDING: &str = "sendresolved url apiurl webhookurl to channel chatid messagethreadid \
    routingkey servicekey apikey token bottoken password bearertoken \
    httpconfig.basicauth.password httpconfig.authorization.credentials \
    site project issuetype deployment email apitoken auth.email auth.apitoken auth.pat";

/// The path of a setting within its destination, spelt as in [`DECIDING`].
fn setting(path: &str) -> Option<String> {
    let within = path.strip_prefix("config.spec.").or_else(|| Some(path.split_once("].")?.1))?;
    Some(within.replace('_', "").to_lowercase())
}

pub fn decides(Difference { path, desired, observed }: &Difference) -> bool {
    let Some(desired) = desired else {
        // Defaults were taken out before the comparison, so this was stated to be false.
        return observed == &Some(json!(true)) && setting(path).is_some_and(|setting| setting == "sendresolved");
    };
    let decides = |leaf: &String| {
        leaf == "config.kind" || setting(leaf).is_some_and(|it| DECIDING.split_whitespace().any(|known| known == it))
    };
    leaves(path, desired).iter().any(decides)
}

/// Undoes in `observed` what Go does to a setting in passing: it leaves out `false`, and prints an
/// address afresh.
pub fn align(desired: &Value, observed: &mut Value) {
    match (desired, observed) {
        (Value::Object(sent), Value::Object(stored)) => {
            for (name, value) in sent {
                match stored.get_mut(name) {
                    Some(kept) => align(value, kept),
                    None if value == false => drop(stored.insert(name.clone(), json!(false))),
                    None => {}
                }
            }
        }
        (Value::Array(sent), Value::Array(stored)) => {
            sent.iter().zip(stored).for_each(|(value, kept)| align(value, kept));
        }
        (Value::String(sent), Value::String(stored)) if address(sent).is_some_and(|it| Some(it) == address(stored)) => {
            stored.clone_from(sent);
        }
        _ => {}
    }
}

/// An address without its escapes, its scheme's case and a final slash.
fn address(text: &str) -> Option<(String, Vec<u8>)> {
    let (scheme, rest) = text.split_once("://")?;
    Some((scheme.to_lowercase(), percent_encoding::percent_decode_str(rest.trim_end_matches('/')).collect()))
}
