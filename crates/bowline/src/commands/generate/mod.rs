//! `bowline generate`: a first manifest, from prompts or from flags.

mod ask;
mod first_test;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use bowline_engine::Registry;
use bowline_engine::tooling::generate::{Error, Generator};
use clap::{ArgMatches, Args as _, Command, FromArgMatches};
use inquire::Confirm;
use serde_json::json;

use self::ask::Asker;
use super::saving;
use crate::manifest::{self, Checker, Problem};
use crate::plugins::Plugins;
use crate::terminal;

/// What a shell reports for a command that was interrupted.
const INTERRUPTED: u8 = 130;

#[derive(Debug, clap::Args)]
struct Common {
    /// The resource's name
    name: Option<String>,
    /// The namespace to write into the manifest [default: none]
    #[arg(short, long, value_parser = super::parse_namespace)]
    namespace: Option<String>,
    /// Where to write it; - is stdout [default: <name>-<what>.yaml]
    #[arg(short, long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

fn generators(plugins: &Plugins) -> impl Iterator<Item = Generator> {
    plugins.iter().flat_map(|plugin| plugin.generators())
}

/// One subcommand for each generator.
pub fn commands(plugins: &Plugins) -> impl Iterator<Item = Command> {
    generators(plugins).map(|generator| {
        let flags = generator.flags.into_iter().chain(first_test::flag(generator.noun));
        Common::augment_args(Command::new(generator.noun)).args(flags).about(generator.help)
    })
}

pub async fn run(noun: &str, matches: &ArgMatches, plugins: &Plugins) -> Result<ExitCode> {
    let generator = generators(plugins).find(|generator| generator.noun == noun);
    let generator = generator.with_context(|| format!("nothing generates a {noun}"))?;
    match generate(&generator, matches, &plugins.defaults(&[])?).await {
        Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => {
            terminal::note("Nothing was written.");
            Ok(ExitCode::from(INTERRUPTED))
        }
        other => other.map(|()| ExitCode::SUCCESS),
    }
}

async fn generate(generator: &Generator, matches: &ArgMatches, registry: &Registry) -> Result<()> {
    let (noun, kind, common) = (generator.noun, &generator.kind, Common::from_arg_matches(matches)?);
    let mut asker = Asker::new(common.name);
    let mut spec = generator.draft(matches, &mut asker)?;
    let name = asker.name()?;
    spec.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    let mut value =
        json!({"apiVersion": kind.api.api_version, "kind": kind.name(), "metadata": {"name": name}, "spec": spec});
    if let Some(namespace) = &common.namespace {
        value["metadata"]["namespace"] = json!(namespace);
    }

    let problems = Checker::new(registry, None, "default").linting().check_made(&value).await;
    problems.iter().for_each(|problem| terminal::note(problem.line()));
    if problems.iter().any(Problem::is_error) {
        bail!("the {noun} would be refused, so nothing was written");
    }

    let known = registry.find(&kind.api.api_version, kind.name());
    let yaml = manifest::to_yaml(&value, known.map(|known| known.kind.tooling().key_order()).unwrap_or_default());
    let path = common.file.unwrap_or_else(|| format!("{name}-{noun}.yaml").into());
    let test = first_test::draft(matches, &value, &path, registry, common.force).await?;
    if path == Path::new("-") {
        return Ok(terminal::print(&yaml)?);
    }
    let ask = !common.force && path.exists() && ask::has_terminal();
    let question = format!("{} exists. Replace it?", path.display());
    if ask && !Confirm::new(&question).with_default(false).prompt().map_err(ask::unanswered)? {
        terminal::note("It stays as it is. This is the manifest:");
        return Ok(terminal::print(&yaml)?);
    }
    saving::save(&path, &yaml, common.force || ask)?;
    terminal::note(format!("Wrote {0}. Apply it with: kubectl apply -f {0}", path.display()));
    test.map_or(Ok(()), |test| test.save(common.force))
}
