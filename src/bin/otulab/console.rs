//! Writes tables to standard output, and messages and a progress bar to standard error.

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
    /// The time spent computing identities so far, and the start of the current stretch of that work.
    aligning: Mutex<(Duration, Option<Instant>)>,
}

/// Words a remedy as one line that ends with the option to use.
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
    /// Prints a message. Control characters are removed, so that a user's text cannot control the terminal. A
    /// closed pipe is ignored.
    fn note(&self, message: &Message) {
        self.bar.finish_and_clear();
        let remedies: String = message.remedies.iter().filter_map(worded).collect();
        let is_control_code =
            |character: char| character.is_control() && !matches!(character, '\t' | '\n');
        let _ = writeln!(
            io::stderr(),
            "{}",
            format!("{message}{remedies}").replace(is_control_code, " ")
        );
    }

    fn begin(&self, stage: Stage, total: u64) {
        let (spent, since) = &mut *self.aligning.lock().unwrap_or_else(PoisonError::into_inner);
        match stage {
            Stage::Screening => _ = since.get_or_insert_with(Instant::now),
            Stage::Aligning => {}
            _ => *spent += since.take().map_or(Duration::ZERO, |start| start.elapsed()),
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
