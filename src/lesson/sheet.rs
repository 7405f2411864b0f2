//! A student's answers: as the browser stores them, and as the file that is handed in.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Step, as_meant, number, student_key};

/// Starts the file, and is followed by the version of its format.
const FIRST_LINE: &str = "OTU Lab answers, version";
const VERSION: &str = "1";
/// Ends the file, so that a truncated file can be recognised.
const LAST_LINE: &str = "End of the answers";

/// Where one answer is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub lesson: String,
    /// The [id](Step::id) of the step.
    pub step: String,
    /// Distinguishes several answers to one step. A prediction has one for each wording of its question, and
    /// a check has one for each student id.
    pub variant: String,
}

impl Slot {
    pub fn new(lesson: &str, step: &Step, student: &str) -> Self {
        let variant = match step.is_check {
            true => format!("Check for {}", student_key(student)),
            false => step.ask.clone(),
        };
        Self {
            lesson: lesson.to_owned(),
            step: step.id.clone(),
            variant,
        }
    }

    /// Its name in the browser's storage.
    pub fn name(&self) -> String {
        format!("{}\n{}\n{}", self.lesson, self.step, self.variant)
    }

    pub fn named(name: &str) -> Option<Self> {
        let mut parts = name.split('\n').map(str::to_owned);
        Some(Self {
            lesson: parts.next()?,
            step: parts.next()?,
            variant: parts.next()?,
        })
    }
}

/// What was done in one step, with the texts as the student saw them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub question: String,
    /// The student's answer, as prose.
    pub given: String,
    /// Empty for an open question, and for a check whose answer the teacher has hidden.
    pub solution: String,
    pub right: bool,
    /// Whether the student has seen the result.
    pub seen: bool,
    /// The number of the step from 1, or 0 if that was not stored.
    pub number: usize,
}

impl Note {
    /// Its text in the browser's storage.
    pub fn stored(&self) -> String {
        let Self {
            question,
            given,
            solution,
            right,
            seen,
            number,
        } = self;
        format!("{question}\n{given}\n{solution}\n{right}\n{seen}\n{number}")
    }

    pub fn from_stored(text: &str) -> Option<Self> {
        let mut lines = text.split('\n').map(str::to_owned);
        Some(Self {
            question: lines.next()?,
            given: lines.next()?,
            solution: lines.next()?,
            right: lines.next()? == "true",
            seen: lines.next()? == "true",
            number: lines.next().and_then(|line| line.parse().ok()).unwrap_or(0),
        })
    }

    /// How the answer turned out, in prose, once that has been seen.
    pub fn verdict(&self) -> String {
        let solution = self.solution.trim_end_matches('.');
        match self.right {
            _ if !self.seen || solution.is_empty() => String::new(),
            true if as_meant(&self.given, solution) == number(solution) => "**Right.**".to_owned(),
            true => format!("**Near enough.** The answer: {solution}."),
            false => format!("**Not quite.** The answer: {solution}."),
        }
    }
}

/// All of one student's work. Its `Display` text is the file that is handed in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    pub id: String,
    /// When it was saved, in ISO 8601.
    pub saved: String,
    /// The values of the keys `practical` and `feedback` in the teacher's link.
    pub practical: String,
    pub feedback: String,
    /// The answer to [`Self::CLOSING_QUESTION`].
    pub conclusion: String,
    pub notes: Vec<(Slot, Note)>,
}

impl Sheet {
    pub const CLOSING_QUESTION: &str = "In your own words: why is a 97% OTU not a species?";

    /// Whether a text starts like a handed-in file.
    pub fn starts(text: &str) -> bool {
        text.trim_start_matches('\u{feff}')
            .trim_start()
            .starts_with(FIRST_LINE)
    }

    /// The student's note on a step, as the step is worded now.
    pub fn note(&self, lesson: &str, step: &Step) -> Option<&Note> {
        let slot = Slot::new(lesson, step, &self.id);
        self.notes
            .iter()
            .find(|note| note.0 == slot)
            .map(|note| &note.1)
    }

    fn take(&mut self, field: &str, value: String) -> Option<()> {
        // An editor or a course system may add spaces to the ends of lines.
        let line = value.trim_end().replace('\n', " ");
        match field {
            "Name" => self.name = line,
            "Student id" => self.id = line,
            "Saved" => self.saved = line,
            "Practical" => self.practical = line,
            "Feedback" => self.feedback = line,
            "Conclusion" => self.conclusion = value,
            "Lesson" => self.notes.push((
                Slot {
                    lesson: line,
                    ..Slot::default()
                },
                Note::default(),
            )),
            _ => {
                let (slot, note) = self.notes.last_mut()?;
                match field {
                    "Step" => slot.step = line,
                    "Number" => note.number = line.parse().ok()?,
                    "Question" => (slot.variant, note.question) = (line.clone(), line),
                    "Stored as" => slot.variant = line,
                    "Answer" => note.given = line,
                    "Solution" => note.solution = line,
                    "Right" => note.right = true,
                    "Finished" => note.seen = true,
                    _ => return None,
                }
            }
        }
        Some(())
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let block = |out: &mut fmt::Formatter<'_>, fields: &[(&str, &str)]| {
            for (name, value) in fields.iter().filter(|field| !field.1.is_empty()) {
                writeln!(out, "{name}: {}", value.replace('\n', "\n  "))?;
            }
            writeln!(out)
        };
        writeln!(out, "{FIRST_LINE} {VERSION}")?;
        block(
            out,
            &[
                ("Name", &self.name),
                ("Student id", &self.id),
                ("Saved", &self.saved),
                ("Practical", &self.practical),
                ("Feedback", &self.feedback),
                ("Conclusion", &self.conclusion),
            ],
        )?;
        let yes = |holds| if holds { "yes" } else { "" };
        for (slot, note) in &self.notes {
            let variant = if slot.variant == note.question {
                ""
            } else {
                &slot.variant
            };
            block(
                out,
                &[
                    ("Lesson", &slot.lesson),
                    ("Step", &slot.step),
                    ("Number", &note.number.to_string()),
                    ("Question", &note.question),
                    ("Stored as", variant),
                    ("Answer", &note.given),
                    ("Solution", &note.solution),
                    ("Right", yes(note.right)),
                    ("Finished", yes(note.seen)),
                ],
            )?;
        }
        writeln!(out, "{LAST_LINE}")
    }
}

impl FromStr for Sheet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut lines = (1..)
            .zip(text.split(['\n', '\r']))
            .filter(|line| !line.1.is_empty())
            .peekable();
        match lines
            .next()
            .and_then(|line| line.1.trim().strip_prefix(FIRST_LINE))
            .map(str::trim)
        {
            Some(VERSION) => {}
            Some(later) if later.parse::<u32>().is_ok() => return Err(
                "A later version of OTU Lab saved this file. Reload the page to get that version."
                    .to_owned(),
            ),
            _ => return Err("This is not a file of answers that OTU Lab saved.".to_owned()),
        }
        let mut sheet = Self::default();
        while let Some((number, line)) = lines.next() {
            if line.trim_end() == LAST_LINE {
                return match sheet.id.trim().is_empty() {
                    true => Err("The file has no student id.".to_owned()),
                    false => Ok(sheet),
                };
            }
            let (field, value) = line.split_once(": ").unwrap_or((line, ""));
            let mut value = value.to_owned();
            while let Some((_, more)) = lines.next_if(|line| line.1.starts_with("  ")) {
                value.extend(["\n", &more[2..]]);
            }
            if !line.trim().is_empty() && sheet.take(field, value).is_none() {
                // A last line that cannot be read was cut short.
                if lines.peek().is_some() {
                    return Err(format!("Line {number} of the file is damaged."));
                }
            }
        }
        Err("The end of the file is missing.".to_owned())
    }
}
