//! The command line: the page's analysis, for scripts and large data.

mod bar;
mod borrowing;
mod commands;
mod few;
mod files;
mod options;
mod pipeline;
mod raw;
mod session;

use std::{io, num::NonZeroUsize, process::ExitCode};

use clap::Parser;

use commands::Command;
use session::Session;

const EXAMPLES: &str = "\
Examples:
  otulab optimum --example familiar
  otulab sweep isolates.fasta --region v4 > sweep.tsv
  otulab cluster asvs.fasta --method an --threshold 99
  otulab export asvs.fasta counts.tsv --format table --threshold 97

Tables go to standard output as TSV, messages to standard error.";

/// Which 16S identity threshold matches species, and what does 97% cost?
#[derive(Parser)]
#[command(name = "otulab", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", help_heading = "Running")]
    threads: Option<NonZeroUsize>,
    /// Print the seconds spent on `identities` and on the whole `analysis` to standard error
    #[arg(long, global = true, help_heading = "Running")]
    timings: bool,
    /// Put no apostrophe before text that a spreadsheet would run, such as =1+1
    #[arg(long, global = true, help_heading = "Running")]
    verbatim: bool,
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            session::say(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(cli: Cli) -> io::Result<()> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, NonZeroUsize::get))
        .build_global()
        .map_err(io::Error::other)?;
    let session = Session::new(cli.verbatim);
    cli.command.run(&session)?;
    if cli.timings {
        session.say_timings();
    }
    Ok(())
}
