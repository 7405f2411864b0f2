//! Standard output, and on standard error the messages and, for a terminal, a progress bar.

use std::{
    io::{self, Write},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use otulab::{
    Error, Message, Remedy,
    progress::{Progress, Stage},
    settings::{Settings, quote},
};

const TEMPLATE: &str = "{msg} {wide_bar} {percent:>3}%, {eta} left";

pub struct Console {
    bar: ProgressBar,
    start: Instant,
    /// The time spent on identities so far, and since when that has gone on.
    aligning: Mutex<(Duration, Option<Instant>)>,
}

/// A remedy as a line that ends in its option.
fn worded(
    Remedy {
        action,
        setting,
        value,
    }: &Remedy,
) -> Option<String> {
    let setting = Settings::find(setting)?;
    Some(match value.as_deref() {
        Some("") => format!("\n  {action}: leave out --{}", setting.name),
        Some(value) => format!("\n  {action}: {}", setting.option(&quote(value))),
        None => format!("\n  {action}: {}", setting.option(setting.value_name)),
    })
}

impl Console {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style);
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            start: Instant::now(),
            aligning: Mutex::default(),
        }
    }

    /// Says why the command stopped.
    pub fn fail(&self, error: io::Error) {
        let mut message = Message::from(format!("error: {error}"));
        match error.downcast::<Error>() {
            Ok(Error::TooLarge(_)) => message.text += " Analyse part of the data.",
            Ok(error) => message.remedies = error.remedies().to_vec(),
            Err(_) => {}
        }
        self.note(&message);
    }

    pub fn say_timings(&self) {
        let aligning = self
            .aligning
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .0;
        for (stage, time) in [("identities", aligning), ("analysis", self.start.elapsed())] {
            self.note(&format!("{stage}\t{:.4}", time.as_secs_f64()).into());
        }
    }
}

impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bar.finish_and_clear();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

impl Progress for Console {
    /// Users' text cannot steer the terminal through this, and a closed pipe stops nothing.
    fn note(&self, message: &Message) {
        self.bar.finish_and_clear();
        let remedies: String = message.remedies.iter().filter_map(worded).collect();
        let steers = |it: char| it.is_control() && !matches!(it, '\t' | '\n');
        let _ = writeln!(
            io::stderr(),
            "{}",
            format!("{message}{remedies}").replace(steers, " ")
        );
    }

    fn begin(&self, stage: Stage, total: u64) {
        let (spent, since) = &mut *self.aligning.lock().unwrap_or_else(PoisonError::into_inner);
        match stage {
            Stage::Screening => _ = since.get_or_insert_with(Instant::now),
            Stage::Aligning => {}
            _ => *spent += since.take().map_or(Duration::ZERO, |it| it.elapsed()),
        }
        self.bar.set_length(total);
        self.bar.set_message(stage.label());
        self.bar.reset();
    }

    fn advance(&self, steps: u64) -> otulab::Result<()> {
        if steps > 0 {
            self.bar.inc(steps);
        }
        Ok(())
    }
}
