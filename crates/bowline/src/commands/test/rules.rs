//! Reads what a test's `rule_files` name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bowline_engine::Registry;
use bowline_engine::tooling::review::Untranslated;
use bowline_prometheus::alert::Rule;
use serde_json::{Value, json};

use super::suite::is_test;
use crate::manifest::{Checker, Diagnostic, Dialect, Manifest, Origins, Problem, Sources, holds_rules};

/// The rules that one test file runs on.
#[derive(Default)]
pub struct Rules {
    /// The `groups` of each file that is tested as it is written.
    pub plain: Vec<Value>,
    /// The rules of manifests, each after a diagnostic that only says where it is.
    pub sent: Vec<(Diagnostic, Result<Rule, Untranslated>)>,
    pub problems: Vec<Diagnostic>,
}

impl Rules {
    pub async fn read(
        test: &Manifest,
        checker: &mut Checker<'_>,
        registry: &Registry,
        namespace: &str,
    ) -> Result<Self> {
        let mut rules = Self::default();
        let paths = rules.paths(test);
        let (mut manifests, mut resources) = (Vec::new(), Vec::new());
        for read in Sources::read(&paths, Dialect::Kubectl).with_verbatim() {
            match read.map(|(manifest, verbatim)| (verbatim.unwrap_or_else(|| manifest.value.clone()), manifest)) {
                Err(unread) if unread.is_of_no_documents => {}
                Err(unread) => rules.problems.push(*unread),
                Ok((verbatim, manifest)) if holds_rules(registry, &manifest) => {
                    resources.push((manifests.len(), verbatim["spec"]["groups"].clone()));
                    manifests.push(manifest);
                }
                Ok((_, manifest)) if !manifest.kind().is_empty() => manifests.push(manifest),
                // promtool judges whatever else is named outright. A folder may hold anything.
                Ok((verbatim, manifest)) => {
                    let is_named = paths.iter().any(|path| *path == Path::new(&manifest.file)) && !is_test(&manifest);
                    rules.plain.extend((is_named || verbatim["groups"].is_array()).then_some(verbatim));
                }
            }
        }

        let mut origins = Origins::new(registry, namespace);
        manifests.iter().for_each(|manifest| origins.note(manifest, None));
        let expanded = origins.expand(checker.cluster_id(), None).await?;
        let has_source = manifests.iter().any(|manifest| {
            let known = registry.find(manifest.api_version(), manifest.kind());
            known.is_some_and(|known| known.kind.tooling().expander().is_some())
        });
        let served: HashSet<_> = expanded.manifests.iter().map(Manifest::start).collect();
        for (index, groups) in resources.into_iter().filter(|(index, _)| !served.contains(&manifests[*index].start())) {
            rules.note_unserved(&manifests[index], groups, has_source);
        }

        manifests.extend(expanded.manifests);
        let outcome = checker.check_all(&manifests).await;
        rules
            .problems
            .extend(expanded.diagnostics.into_iter().chain(outcome.diagnostics).filter(|it| it.problem.is_error()));
        for checked in &outcome.valid {
            let place = checked.manifest.diagnose(Problem::warning("", ""));
            rules.sent.extend(checked.review().rule(checked.subject()).map(|rule| (place, rule)));
        }
        Ok(rules)
    }

    /// For a resource with rules, from which nothing is derived.
    fn note_unserved(&mut self, manifest: &Manifest, groups: Value, has_source: bool) {
        let place = manifest.diagnose(Problem::warning("", ""));
        if !has_source {
            let problem = Problem::warning("", "is tested as it is written, since no source is among the rule_files");
            self.problems
                .push(Diagnostic { problem: problem.hint("add its source, to test what would be sent"), ..place });
            return self.plain.push(json!({"groups": groups}));
        }
        let groups = bowline_prometheus::rules::File::read(&json!({"groups": groups})).groups;
        for rule in groups.into_iter().flat_map(|group| group.rules).flatten() {
            let cause = "no source among the rule_files sends it".to_owned();
            self.sent.push((place.clone(), Err(Untranslated { name: rule.name, record: rule.record, cause })));
        }
    }

    /// The files and folders that the patterns match. As in promtool, they start at the test's folder.
    fn paths(&mut self, test: &Manifest) -> Vec<PathBuf> {
        let folder = Path::new(&test.file).parent().unwrap_or(Path::new(""));
        let folder = PathBuf::from(glob::Pattern::escape(&folder.to_string_lossy()));
        let patterns = &test.value["rule_files"];
        if !patterns.is_array() && !patterns.is_null() {
            self.problems
                .push(test.diagnose(Problem::error("rule_files", "must be a list").hint("start each file with -")));
        }
        let mut paths = Vec::new();
        for (index, pattern) in patterns.as_array().into_iter().flatten().enumerate() {
            let matches = pattern.as_str().and_then(|pattern| glob::glob(&folder.join(pattern).to_string_lossy()).ok());
            let before = paths.len();
            paths.extend(matches.into_iter().flatten().flatten());
            if paths.len() == before {
                let problem = Problem::error(format!("rule_files[{index}]"), format!("{pattern} matches no file"));
                self.problems.push(test.diagnose(problem.hint("a path starts at the folder of the test file")));
            }
        }
        paths
    }
}
