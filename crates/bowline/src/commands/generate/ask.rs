//! Answers a generator's questions from flags, from a person, or from their defaults.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;

use bowline_engine::tooling::generate::{Ask, Error, Question, Reader};
use bowline_prometheus::promql;
use inquire::autocompletion::{Autocomplete, Replacement};
use inquire::validator::Validation;
use inquire::{Confirm, CustomUserError, InquireError, Text};
use parking_lot::Mutex;

use crate::{manifest, terminal};

/// Whether there is a person to ask.
pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Why a prompt gave no answer.
pub fn unanswered(error: InquireError) -> Error {
    match error {
        InquireError::OperationCanceled | InquireError::OperationInterrupted => Error::Cancelled,
        other => Error::Unusable(other.to_string()),
    }
}

/// Gets answers. It prompts only if the flags left out something that has no default.
pub struct Asker {
    prompts: bool,
    name: Option<String>,
}

impl Asker {
    /// `name` is the resource's, if the command line has it.
    pub fn new(name: Option<String>) -> Self {
        Self { prompts: false, name }
    }

    /// The resource's name. It is asked for once at most.
    pub fn name(&mut self) -> Result<String, Error> {
        let check = |name: &str| match manifest::is_dns_subdomain(name) {
            true => Ok(()),
            false => Err("use lower-case letters, digits and '-', as in high-error-rate".to_owned()),
        };
        let question = Question::new("the name", "Name:", "the resource's name, such as high-error-rate");
        let name = self.required(question.checked(check), self.name.clone())?;
        Ok(self.name.insert(name).clone())
    }

    fn answer(&self, question: &Question<'_>, given: Option<String>, required: bool) -> Result<Option<String>, Error> {
        let answer = match given {
            None if self.prompts => Some(prompt(question, required).map_err(unanswered)?),
            given => given.or(question.default.map(str::to_owned)),
        };
        let answer = answer.map(|answer| answer.trim().to_owned()).filter(|answer| !answer.is_empty());
        answer.as_deref().map_or(Ok(()), &*question.check).map_err(|cause| format!("{}: {cause}", question.flag))?;
        Ok(answer)
    }
}

impl Ask for Asker {
    fn begin(&mut self, needed: &[(&str, bool)]) -> Result<String, Error> {
        let name = [("a name", self.name.is_some())];
        let missing: Vec<_> = name.iter().chain(needed).filter(|(_, given)| !given).map(|(flag, _)| *flag).collect();
        if !missing.is_empty() && !has_terminal() {
            return Err(format!("there is no terminal to ask on; pass {}", missing.join(", ")).into());
        }
        self.prompts = !missing.is_empty();
        self.name()
    }

    fn required(&self, question: Question<'_>, given: Option<String>) -> Result<String, Error> {
        self.answer(&question, given, true)?.ok_or_else(|| format!("{} must not be empty", question.flag).into())
    }

    fn optional(&self, question: Question<'_>, given: Option<String>) -> Result<Option<String>, Error> {
        self.answer(&question, given, false)
    }

    fn yes(&self, prompt: &str, default: bool) -> Result<bool, Error> {
        if self.prompts { Confirm::new(prompt).with_default(default).prompt().map_err(unanswered) } else { Ok(default) }
    }

    fn warn(&self, warning: &str) {
        terminal::note(format!("warning: {warning}"));
    }

    fn reader(&self) -> Reader {
        |path| manifest::read_text(Path::new(path)).map_err(|error| format!("cannot read {path}: {error}"))
    }
}

fn prompt(question: &Question<'_>, required: bool) -> Result<String, InquireError> {
    let check = question.check.clone();
    let verdict = Verdict::default();
    let (validated, shown) = (verdict.clone(), verdict.clone());
    let format = move |answer: &str| shown.typed_or(answer);
    let mut text = Text::new(question.prompt).with_help_message(question.help).with_formatter(&format).with_validator(
        move |answer: &str| {
            let checked = match validated.typed_or(answer).trim() {
                "" if required => Err("this one is needed".to_owned()),
                "" => Ok(()),
                answer => check(answer),
            };
            Ok(checked.map_or_else(|cause| Validation::Invalid(cause.into()), |()| Validation::Valid))
        },
    );
    text.default = question.default;
    if question.is_query {
        text = text.with_autocomplete(verdict.clone());
    }
    Ok(verdict.typed_or(&text.prompt()?))
}

/// Shows under the prompt whether the query parses so far. Suggestions are the only thing that
/// the prompt recomputes at each key press, so the verdict poses as one.
#[derive(Clone, Default)]
struct Verdict {
    typed: Arc<Mutex<String>>,
}

impl Verdict {
    /// What was typed, even if the arrow keys picked the verdict in its place.
    fn typed_or(&self, answer: &str) -> String {
        Some(self.typed.lock().clone()).filter(|typed| !typed.is_empty()).unwrap_or_else(|| answer.to_owned())
    }
}

impl Autocomplete for Verdict {
    fn get_suggestions(&mut self, input: &str) -> Result<Vec<String>, CustomUserError> {
        input.clone_into(&mut self.typed.lock());
        Ok(match promql::check(input) {
            _ if input.trim().is_empty() => Vec::new(),
            Ok(()) => vec!["✓ valid PromQL".to_owned()],
            Err(cause) => vec![format!("✗ {}", cause.replace('\n', " "))],
        })
    }

    fn get_completion(&mut self, _: &str, _: Option<String>) -> Result<Replacement, CustomUserError> {
        Ok(None)
    }
}
