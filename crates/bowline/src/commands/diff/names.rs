//! Finds what manifests name and neither the backend nor the files have.

use std::collections::{BTreeMap, HashSet};

use bowline_engine::Call;
use bowline_engine::tooling::review::{Check, Name, Presence};
use futures::{StreamExt, stream};

use super::{Pair, Scene};
use crate::commands::link::AT_ONCE;
use crate::manifest::{Checked, Diagnostic, Problem, is_silenced, nearest};

/// The manifests that need one name from one server, each with its field.
type Askers<'a> = (Call, Vec<(&'a Checked<'a>, String)>);

fn check_of(name: &Name) -> Check {
    if name.store.is_some() { Check::NoSeries } else { Check::MissingReference }
}

/// A name as it is compared with those of the files, where a recorded metric has no data source.
fn plain(checked: &Checked<'_>, name: &Name) -> (&'static str, &'static str, String) {
    (checked.kind.backend.name, name.noun, name.text.clone())
}

fn provided(side: &[Checked<'_>]) -> HashSet<(&'static str, &'static str, String)> {
    let of = |it: &Checked<'_>| Vec::from_iter(it.review().provides(it.subject()).iter().map(|name| plain(it, name)));
    side.iter().flat_map(of).collect()
}

/// With `series`, metrics are looked up too.
pub(super) async fn missing(scene: &Scene<'_>, pair: &Pair<'_>, series: bool) -> Vec<Diagnostic> {
    let (before, after) = (provided(pair.old), provided(pair.new));
    let (mut found, mut wanted) = (Vec::new(), BTreeMap::<_, Askers<'_>>::new());
    for checked in pair.new {
        let mut needs = checked.review().needs(checked.subject());
        needs.retain(|(_, name)| {
            !after.contains(&plain(checked, name)) && !is_silenced(&checked.resource, check_of(name))
        });
        needs.dedup();
        for (path, name) in needs {
            if before.contains(&plain(checked, &name)) {
                let message = format!("this change removes the {} {:?} from the files", name.noun, name.text);
                found.push(diagnose(checked, &name, Problem::warning(path, message).hint("keep it, or name another")));
            } else if series || name.store.is_none() {
                // A connection that fails has made its own change an error.
                let Ok(call) = scene.call(checked).await else { break };
                let key = (call.remote.reference().to_string(), name);
                wanted.entry(key).or_insert_with(|| (call, Vec::new())).1.push((checked, path));
            }
        }
    }
    let answers = stream::iter(&wanted).map(|((_, name), askers)| look_up(name, askers));
    found.extend(answers.buffered(AT_ONCE).concat().await);
    found.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    found
}

async fn look_up(name: &Name, (call, askers): &Askers<'_>) -> Vec<Diagnostic> {
    let (Name { noun, text, .. }, Some((first, _))) = (name, askers.first()) else { return Vec::new() };
    let (problem, told) = match (first.review().look_up(call, name).await, &name.store) {
        (Ok(Presence::Absent(_)), Some(store)) => {
            let problem = Problem::warning("", format!("the metric {text:?} has no series in {store}"));
            (problem.hint("check its name; a counter of errors may have none until the first error"), askers.len())
        }
        (Ok(Presence::Absent(known)), None) => {
            let problem =
                Problem::warning("", format!("the {noun} {text:?} is neither in the backend nor in these files"))
                    .hint("create it, or let the credential see it")
                    .suggest(nearest(text, known.iter().map(String::as_str)));
            (problem, askers.len())
        }
        (Ok(_), _) => return Vec::new(),
        (Err(failure), _) => {
            (Problem::warning("", format!("the {noun} {text:?} was not checked: {}", failure.message)), 1)
        }
    };
    let tell = |(checked, path): &(&Checked<'_>, String)| {
        diagnose(checked, name, Problem { field: path.clone(), ..problem.clone() })
    };
    askers.iter().take(told).map(tell).collect()
}

fn diagnose(checked: &Checked<'_>, name: &Name, problem: Problem) -> Diagnostic {
    checked.manifest.diagnose(Problem { check: Some(check_of(name).name()), ..problem })
}
