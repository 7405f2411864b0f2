//! The command line, which runs the same analysis as the page, for scripts and large data. Start with
//! [`run`].

mod commands;
mod console;
mod files;
mod help;
mod options;

use std::{
    io::{self, BufWriter, Write},
    num::NonZeroUsize,
    process::ExitCode,
    sync::LazyLock,
};

use clap::{ArgMatches, CommandFactory, FromArgMatches};
use otulab::{
    engine::{Session, Visitor},
    limits::Limits,
    results::{
        Pipeline, Run,
        command::{Command, Step, Terminal},
    },
    tsv::Tsv,
};

use console::Console;

static SESSION: LazyLock<Session> = LazyLock::new(|| Session::new(Limits::COMMAND_LINE));

const EXAMPLES: &str = "\
Examples:
  otulab optimum --example familiar
  otulab sweep isolates.fasta --region v4 > sweep.tsv
  otulab cluster asvs.fasta --method an --threshold 99
  otulab export asvs.fasta counts.tsv --format table --threshold 97

Tables go to standard output as TSV, messages to standard error.";

/// Which 16S identity threshold matches species, and what does 97% cost?
#[derive(clap::Parser)]
#[command(name = "otulab", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(subcommand_required = true, arg_required_else_help = true)]
struct Cli {
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Running")]
    threads: Option<NonZeroUsize>,
    /// Print the seconds spent on `identities` and on the whole `analysis` to standard error
    #[arg(long, global = true, help_heading = "Running")]
    timings: bool,
    /// Do not put an apostrophe before text that a spreadsheet would run as a formula, such as =1+1
    #[arg(long, global = true, help_heading = "Running")]
    verbatim: bool,
}

type Runner = fn(&ArgMatches, &mut Terminal) -> io::Result<()>;

/// Each subcommand, with the function that runs it.
#[derive(Default)]
struct Subcommands(Vec<(clap::Command, Runner)>);

impl Visitor for Subcommands {
    fn visit<C: Command>(&mut self, name: &'static str) {
        let mut command = clap::Command::new(name);
        if C::LAST_STEP.is_some() {
            command = options::add(command, C::takes);
        }
        command = C::augment_args(command);
        command = match C::EXAMPLES {
            [] => command.hide(true),
            examples => command.after_help(format!("Examples:\n  {}", examples.join("\n  "))),
        };
        self.0.push((command, |matches, terminal| {
            if let Some(last) = C::LAST_STEP {
                options::apply(matches, terminal)?;
                let last = if terminal.pipeline.by_probability {
                    Step::Naming
                } else {
                    last
                };
                terminal.note_unused("here", |_, step| step > last);
                if last < Step::Naming && terminal.pipeline.reference.is_some() {
                    terminal.note("--reference has no effect here.");
                }
            }
            C::from_arg_matches(matches)
                .map_err(io::Error::other)?
                .run(terminal)
        }));
    }
}

fn main() -> ExitCode {
    let console = Console::new();
    match run(&console) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            console.fail(error);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(console: &Console) -> io::Result<()> {
    let mut all = Subcommands::default();
    otulab::engine::subcommands(&mut all);
    commands::subcommands(&mut all);
    let (commands, runners): (Vec<_>, Vec<_>) = all.0.into_iter().unzip();
    let names: Vec<String> = commands
        .iter()
        .map(|command| command.get_name().to_owned())
        .collect();
    let cli = Cli::command().help_template(help::template(&commands));
    let matches = cli.subcommands(commands).get_matches();
    let cli = Cli::from_arg_matches(&matches).map_err(io::Error::other)?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, NonZeroUsize::get))
        .build_global()
        .map_err(io::Error::other)?;

    let mut out = BufWriter::with_capacity(1 << 16, console);
    let mut terminal = Terminal {
        pipeline: Pipeline {
            store: &files::Disk,
            ..SESSION.pipeline(Run::default(), console)
        },
        example: None,
        has_floor: false,
        out: if cli.verbatim {
            Tsv::verbatim(&mut out)
        } else {
            Tsv::new(&mut out)
        },
    };
    for (name, run) in names.iter().zip(runners) {
        if let Some(matches) = matches.subcommand_matches(name) {
            run(matches, &mut terminal)?;
        }
    }
    out.flush()?;
    if cli.timings {
        console.say_timings();
    }
    Ok(())
}
