//! The options that define a run: its files, and one option for each setting.

use std::{io, path::PathBuf};

use clap::{
    Arg, ArgAction, ArgMatches, Args, FromArgMatches,
    builder::{PossibleValue, PossibleValuesParser},
};
use otulab::{
    cluster::Method,
    input::examples,
    results::command::Terminal,
    settings::{Setting, Settings, Step},
};

use crate::files;

#[derive(Args)]

struct Files {
    /// Sequences, taxonomies, count tables or distances, in any combination. Use - for standard input
    #[arg(value_name = "FILE", required_unless_present = "example")]
    files: Vec<PathBuf>,
    /// A built-in dataset
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = example_names())]
    example: Option<String>,
    /// Your own reference sequences of known species, instead of the built-in type strains. If their names
    /// are in a separate table, give that table with a second --reference
    #[arg(long, value_name = "FILE", help_heading = "Naming")]
    reference: Vec<PathBuf>,
}

fn example_names() -> PossibleValuesParser {
    (examples::ALL.iter())
        .map(|example| PossibleValue::new(example.name).help(example.title))
        .into()
}

fn option(setting: &'static Setting) -> Arg {
    let heading = match setting.step {
        Step::Recognising | Step::Reading => "Reading",
        Step::Denoising => "Raw reads",
        Step::Preparing => "Preparing",
        Step::Aligning => "Aligning",
        Step::Naming => "Naming",
    };
    let option = Arg::new(setting.name)
        .long(setting.name)
        .help_heading(heading);
    if setting.is_switch() {
        return option
            .help(setting.help)
            .num_args(0)
            .default_missing_value("1")
            .action(ArgAction::Set);
    }
    let default = (setting.get)(&Settings::default()).map(|value| format!(" [default: {value}]"));
    let check =
        |text: &str| (setting.set)(&mut Settings::default(), text).map(|()| text.to_owned());
    (option.help(format!("{}{}", setting.help, default.unwrap_or_default())))
        .value_name(setting.value_name)
        .value_parser(check)
        .action(if setting.is_list() {
            ArgAction::Append
        } else {
            ArgAction::Set
        })
}

/// Adds the files, and the settings that a command `takes`.
pub fn add(command: clap::Command, takes: fn(&Setting) -> bool) -> clap::Command {
    Files::augment_args(command).args(
        Settings::ALL
            .iter()
            .filter(|setting| takes(setting))
            .map(option),
    )
}

/// Opens the files and reads the settings into the terminal's run.
pub fn apply(matches: &ArgMatches, terminal: &mut Terminal) -> io::Result<()> {
    let Files {
        files,
        example,
        reference,
    } = Files::from_arg_matches(matches).map_err(io::Error::other)?;
    terminal.example = example.as_deref().map(examples::find).transpose()?;
    terminal.pipeline = terminal.pipeline.of(files::open(terminal.example, files));
    terminal.pipeline.reference = (!reference.is_empty()).then(|| files::open(None, reference));
    terminal.has_floor = false;
    let methods = matches.try_get_many::<Method>("method").ok().flatten();
    terminal.pipeline.by_probability = methods
        .into_iter()
        .flatten()
        .any(|method| *method == Method::Conspecific);
    if terminal.pipeline.by_probability
        && matches.ids().any(|id| id == "threshold")
        && matches.value_source("threshold") == Some(clap::parser::ValueSource::CommandLine)
    {
        terminal.note("--threshold has no effect on the OTUs of --method conspecific.");
    }
    for setting in Settings::ALL {
        if let Ok(Some(values)) = matches.try_get_many::<String>(setting.name) {
            let text = &values.cloned().collect::<Vec<_>>().join("\n");
            (setting.set)(&mut terminal.pipeline.settings, text).map_err(io::Error::other)?;
            terminal.has_floor |= setting.name == "floor";
        }
    }
    Ok(())
}
