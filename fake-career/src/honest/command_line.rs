use std::{ffi::OsString, path::PathBuf};

use career_matrix::{Descriptor, Operation, Release, Schema, Transport};
use clap::{Arg, Command, builder::PossibleValuesParser, value_parser};

use super::format::Format;

pub(super) enum Parsed<'a> {
    CommandLine(CommandLine<'a>),
    /// The answer to `--help` or `--version`.
    Help(String),
    Invalid,
}

pub(super) struct CommandLine<'a> {
    pub descriptor: &'a Descriptor,
    pub format: Format,
    pub schema: Option<&'a Schema>,
    pub input: Option<OsString>,
}

pub(super) fn descriptor<'a>(release: &'a Release, args: &[OsString]) -> Option<&'a Descriptor> {
    release.operations.iter().find(|Descriptor { cli_path, .. }| {
        cli_path.len() <= args.len() && cli_path.iter().zip(args).all(|(word, arg)| arg == &**word)
    })
}

pub(super) fn parse<'a>(release: &'a Release, args: &[OsString]) -> Parsed<'a> {
    let selected = descriptor(release, args);
    // Building every command costs more than answering most calls.
    let offered = selected.map_or_else(|| release.operations.iter().collect(), |one| vec![one]);
    let root = Command::new("career").version(release.version.to_string()).no_binary_name(true);
    let matches = match add_subcommands(root, release, &offered, 0).try_get_matches_from(args) {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => return Parsed::Invalid,
        Err(help) => return Parsed::Help(help.to_string()),
    };
    let Some(descriptor) = selected else { return Parsed::Invalid };
    let mut options = &matches;
    while let Some((_, inner)) = options.subcommand() {
        options = inner;
    }
    let text = |name| options.try_get_one::<String>(name).ok().flatten();
    Parsed::CommandLine(CommandLine {
        descriptor,
        format: text("format").map_or(Format::Pretty, |name| Format::named(name)),
        schema: text("id").and_then(|id| release.schema(id)),
        input: options.try_get_one::<PathBuf>("input").ok().flatten().map(Into::into),
    })
}

/// Gives `command` the operations that share its first `depth` words.
fn add_subcommands(
    mut command: Command,
    release: &Release,
    offered: &[&Descriptor],
    depth: usize,
) -> Command {
    if let Some(descriptor) = offered.iter().find(|one| one.cli_path.len() == depth) {
        return add_operation_arguments(command, release, descriptor);
    }
    for word in offered.iter().map(|one| &one.cli_path[depth]) {
        if command.find_subcommand(word).is_none() {
            let below: Vec<_> =
                offered.iter().copied().filter(|one| one.cli_path[depth] == *word).collect();
            command =
                command.subcommand(add_subcommands(Command::new(word), release, &below, depth + 1));
        }
    }
    command.subcommand_required(true)
}

fn add_operation_arguments(
    command: Command,
    release: &Release,
    descriptor: &Descriptor,
) -> Command {
    let json_only = descriptor.operation_id == Operation::CoreOperations
        || descriptor.input_transport == Transport::SchemaId;
    let formats = ["json", "json-pretty", "json-compact"].into_iter();
    let formats = PossibleValuesParser::new(formats.chain((!json_only).then_some("text")));
    let option = |name: &'static str| Arg::new(name).long(name);
    command
        .about(format!("Answer {} with synthetic data", descriptor.operation_id))
        .args(match descriptor.input_transport {
            Transport::None => None,
            Transport::SchemaId => {
                let ids = PossibleValuesParser::new(release.schemas.iter().map(|one| &one.id));
                Some(option("id").required(true).value_parser(ids))
            }
            Transport::Document => {
                Some(option("input").required(true).value_parser(value_parser!(PathBuf)))
            }
        })
        .arg(option("format").value_parser(formats))
}
