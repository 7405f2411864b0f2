//! One run's output, messages and timings.

use std::{
    cell::Cell,
    fmt::Display,
    io::{self, BufWriter, Write},
    time::{Duration, Instant, SystemTime},
};

use otulab::{export::Tsv, limits::Limits, progress::Progress, table::Table};

use crate::bar::Bar;

pub const LIMITS: &Limits = &Limits::COMMAND_LINE;

/// Writes a line to standard error. Users' text cannot steer the terminal through it, and a
/// closed pipe there stops nothing.
pub fn say(message: impl Display) {
    let steers = |letter: char| letter.is_control() && !matches!(letter, '\t' | '\n');
    let _ = writeln!(io::stderr(), "{}", message.to_string().replace(steers, " "));
}

/// The time in ISO 8601.
pub fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

/// One run of a command.
pub struct Session {
    bar: Bar,
    verbatim: bool,
    start: Instant,
    aligning: Cell<Duration>,
}

impl Session {
    pub fn new(verbatim: bool) -> Self {
        Self {
            bar: Bar::new(),
            verbatim,
            start: Instant::now(),
            aligning: Cell::default(),
        }
    }

    pub fn progress(&self) -> &dyn Progress {
        &self.bar
    }

    /// Tells the user something.
    pub fn note(&self, message: impl Display) {
        self.bar.clear();
        say(message);
    }

    /// Says of each of the `given` options, such as `--floor=90`, that it has no effect if it has one
    /// of these `names`. `when` ends the sentence.
    pub fn note_unused(&self, given: impl Iterator<Item = String>, names: &[&str], when: &str) {
        for option in given {
            let name = option.split('=').next().unwrap_or_default();
            if names.contains(&name.trim_start_matches('-')) {
                self.note(format_args!("{name} has no effect {when}."));
            }
        }
    }

    /// Counts the time of `work` as that of finding identities.
    pub fn time_identities<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let found = work();
        self.aligning.set(self.aligning.get() + start.elapsed());
        found
    }

    pub fn say_timings(&self) {
        let times = [
            ("identities", self.aligning.get()),
            ("analysis", self.start.elapsed()),
        ];
        for (stage, time) in times {
            self.note(format_args!("{stage}\t{:.4}", time.as_secs_f64()));
        }
    }

    /// A writer of tables.
    pub fn tsv<'a>(&self, out: &'a mut dyn Write) -> Tsv<'a> {
        if self.verbatim {
            Tsv::verbatim(out)
        } else {
            Tsv::new(out)
        }
    }

    /// Writes to standard output.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        self.bar.clear();
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out)?;
        out.flush()
    }

    /// Writes rows there as they are made.
    pub fn stream(&self, write: impl FnOnce(&mut Tsv) -> io::Result<()>) -> io::Result<()> {
        self.write(|out| write(&mut self.tsv(out)))
    }

    pub fn print(&self, table: &Table) -> io::Result<()> {
        self.stream(|tsv| tsv.table(table))
    }
}
