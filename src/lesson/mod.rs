//! Lessons, which are guided paths through the page, written as text files. Start with [`Step`]. `read.rs`
//! parses a lesson, [`sheet`] holds one student's answers, and [`class`] holds a class's. `docs/lesson-format.md`
//! describes the format.
//!
//! ```
//! let text = "# Counting\n## Guess\nSet: view=otus\nAsk: How many?\nAnswer: {otus}\n";
//! let lesson: otulab::lesson::Lesson = text.parse()?;
//! assert_eq!(lesson.steps[0].values(), ["otus"]);
//! let step = lesson.steps[0].filled(&|_| "4".to_owned())?;
//! assert_eq!((step.judge("4"), step.judge("5")), (Some(true), Some(false)));
//! # Ok::<(), String>(())
//! ```

pub mod class;
mod read;
pub mod sheet;
#[cfg(test)]
mod tests;

/// A lesson as it is written, with `{values}` still to be computed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lesson {
    pub title: String,
    /// The paragraph that is shown in the list of lessons.
    pub summary: String,
    /// A lesson has at least one step.
    pub steps: Vec<Step>,
    /// Mistakes that did not stop the lesson from being read, each with its line number.
    pub warnings: Vec<String>,
}

/// One idea and one thing to do. The texts are [prose](crate::plot::prose), in which each line is a
/// paragraph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub lines: Lines,
    pub title: String,
    /// The name under which its answers are stored. It is the title, unless the lesson gives another.
    pub id: String,
    /// Whether the question is a marked check, rather than a prediction.
    pub is_check: bool,
    /// Alternative query strings. Each student gets one of them, added to `set`.
    pub cases: Vec<String>,
    /// The query string of the page at the start of the step.
    pub set: String,
    /// The parts of the view that are shown from the start, and after the prediction.
    pub show: Vec<String>,
    pub reveal: Vec<String>,
    pub say: String,
    pub ask: String,
    pub choices: Vec<Choice>,
    /// The number that is asked for, and how far off an answer may be.
    pub answer: String,
    pub within: f64,
    /// What the student is to do, and the query string that it leads to.
    pub action: String,
    pub then: String,
    /// `{values}` to compare. If the student changes the keys in `then` differently but these values come out
    /// the same, the step counts as done.
    pub same: String,
    /// The keys that the text does not depend on.
    pub free: Vec<String>,
    pub why: String,
}

/// The lines of the file that make up a step, kept so that an error can name its line.
#[derive(Clone, Debug, Default)]
pub struct Lines(Vec<Line>);

#[derive(Clone, Debug)]
struct Line {
    number: usize,
    /// The heading or field that it is part of.
    field: &'static str,
    text: String,
}

/// Line numbers are ignored when two steps are compared.
impl PartialEq for Lines {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Lines {
    /// Prefixes `fault` with a line number. That is the first line that contains `text` and belongs to one of
    /// `fields` (to any field, if `fields` is empty). If no line fits, it is the step's heading.
    pub fn blame(&self, fields: &[&str], text: &str, fault: &str) -> String {
        let own = || {
            self.0
                .iter()
                .filter(|line| fields.is_empty() || fields.contains(&line.field))
        };
        let heading = self.0.iter().find(|line| line.field == "##");
        let is_shared = |line: &&Line| heading.is_some_and(|heading| line.number < heading.number);
        // The step's own lines are blamed before those that all steps share.
        let has = |text: &str| {
            let lines =
                own().filter(|line| line.text.to_lowercase().contains(&text.to_lowercase()));
            lines.min_by_key(is_shared)
        };
        // The text may run over two lines.
        let found = has(text).or_else(|| has(text.split(' ').next()?));
        let line = found.or(heading);
        format!("Line {}: {fault}", line.map_or(1, |line| line.number))
    }
}

/// A possible prediction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub text: String,
    /// The condition under which this choice is right. A choice without a condition is wrong.
    pub right: String,
}

impl Step {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let own = [
            &mut self.say,
            &mut self.ask,
            &mut self.answer,
            &mut self.action,
            &mut self.then,
            &mut self.same,
            &mut self.why,
        ];
        let choices = self.choices.iter_mut();
        (own.into_iter()).chain(choices.flat_map(|choice| [&mut choice.text, &mut choice.right]))
    }

    /// The distinct `{values}` in the step's texts. Each is a name, optionally followed by `key=value`
    /// settings.
    pub fn values(&self) -> Vec<String> {
        let mut values = Vec::new();
        for text in self.clone().texts() {
            for (value, _) in text
                .split('{')
                .skip(1)
                .filter_map(|rest| rest.split_once('}'))
            {
                if values.iter().all(|known| known != value) {
                    values.push(value.to_owned());
                }
            }
        }
        values
    }

    /// Every `[[term]]` of its texts.
    pub fn terms(&self) -> Vec<String> {
        let mut step = self.clone();
        let marked = step.texts().flat_map(|text| text.split("[[").skip(1));
        marked
            .filter_map(|rest| Some(rest.split([']', '|']).next()?.to_owned()))
            .collect()
    }

    /// The step as one student gets it. The student's id picks the case, and `{$key}` becomes that key's value.
    pub fn drawn(&self, student: &str) -> Self {
        // This is FNV-1a. It must never change, or handed-in answers would be marked against other cases.
        let text = format!("{}\n{}", student_key(student), self.id);
        let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        self.with_case((hash >> 32) as usize % self.cases.len().max(1))
    }

    /// The step with one of its cases, if it has any.
    pub fn with_case(&self, case: usize) -> Self {
        let set = query(&format!(
            "{} {}",
            self.set,
            self.cases.get(case).map_or("", String::as_str)
        ));
        let mut step = self.clone();
        for (key, value) in set.rsplit('&').filter_map(|pair| pair.split_once('=')) {
            let (hole, value) = (format!("{{${key}}}"), value.replace('+', " "));
            step.texts()
                .for_each(|text| *text = text.replace(&hole, &value));
        }
        Self { set, ..step }
    }

    /// The step with its [`values`](Self::values) filled in. Fails if the step then has no right answer.
    pub fn filled(&self, value: &dyn Fn(&str) -> String) -> Result<Self, String> {
        let mut step = self.clone();
        for name in self.values() {
            let (hole, value) = (format!("{{{name}}}"), value(&name));
            step.then = step.then.replace(&hole, &value.replace(['%', ','], ""));
            step.texts()
                .for_each(|text| *text = text.replace(&hole, &value));
        }
        step.then = query(&step.then);
        if !step.answer.is_empty() && number(&step.answer).is_none() {
            let fault = format!("The answer “{}” is not a number.", step.answer);
            return Err(self.lines.blame(&["answer"], "", &fault));
        }
        for (choice, written) in step.choices.iter().zip(&self.choices) {
            holds(&choice.right)
                .map_err(|fault| self.lines.blame(&["right"], &written.right, &fault))?;
        }
        if !step.choices.is_empty() && step.solution().is_none() {
            return Err(self.lines.blame(
                &["right"],
                "",
                "None of the choices is right for this data.",
            ));
        }
        Ok(step)
    }

    /// The query string of the page at the end of a filled step.
    pub fn end(&self) -> String {
        query(&format!("{} {}", self.set, self.then))
    }

    /// Whether the student is asked to change this key of a filled step.
    pub fn changes(&self, key: &str) -> bool {
        let mut names = self
            .then
            .split('&')
            .filter_map(|pair| pair.split('=').next());
        names.any(|name| name.eq_ignore_ascii_case(key))
    }

    /// Whether the step's text stays true for any value of this key. If the step has an action but no
    /// `Then:`, that is so for every key except `view`.
    pub fn leaves_free(&self, key: &str) -> bool {
        let is_open = !self.action.is_empty() && self.then.is_empty();
        is_open && key != "view" || self.free.iter().any(|free| free == key)
    }

    /// A step that starts at `set` and contains only the values of [`same`](Self::same), for computing them.
    pub fn probe(&self, set: String) -> Self {
        Self {
            set,
            say: self.same.clone(),
            ..Self::default()
        }
    }

    /// The right answer of a filled step, unless its question is an open one.
    pub fn solution(&self) -> Option<&str> {
        let right = self
            .choices
            .iter()
            .find(|choice| holds(&choice.right) == Ok(true));
        Some(right.map_or(&self.answer, |choice| &choice.text).as_str())
            .filter(|text| !text.is_empty())
    }

    /// Whether `given` is the right answer to a filled step. Returns `None` for an open question.
    pub fn judge(&self, given: &str) -> Option<bool> {
        self.solution()?;
        let is_near = |(given, answer): (f64, f64)| (given - answer).abs() <= self.within + 1e-9;
        Some(
            match self.choices.iter().find(|choice| choice.text == given) {
                Some(choice) => holds(&choice.right) == Ok(true),
                None => as_meant(given, &self.answer)
                    .zip(number(&self.answer))
                    .is_some_and(is_near),
            },
        )
    }
}

/// Settings as a query string. They are written `key=value` with spaces between them, or pasted as
/// an address of the page.
pub fn query(settings: &str) -> String {
    let settings = match settings.split_once('?') {
        Some((page, query)) if !page.contains('=') => query,
        _ => settings,
    };
    let pairs = settings.split(|letter: char| letter == '&' || letter.is_whitespace());
    pairs
        .filter(|pair| !pair.is_empty())
        .collect::<Vec<_>>()
        .join("&")
}

/// A number as the page writes it or a student types it: `1,608`, `99,4`, `97 %`, `<1%`.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || "%<>".contains(letter));
    let mut parts = text.split(['.']).next()?.split(',');
    let is_grouped = parts.next() != Some("0") && parts.all(|digits| digits.len() == 3);
    let plain = text.replace(',', if is_grouped { "" } else { "." });
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The number that a student means. Where the answer is a percentage, a fraction such as 0.95 means 95%.
fn as_meant(given: &str, answer: &str) -> Option<f64> {
    let value = number(given)?;
    let is_fraction =
        answer.ends_with('%') && !given.contains('%') && value <= 1.0 && given.contains(['.', ',']);
    Some(if is_fraction {
        (1e8 * value).round() / 1e6
    } else {
        value
    })
}

/// A student's id, without the letter case and the spaces that may differ each time that it is typed.
pub fn student_key(id: &str) -> String {
    id.to_lowercase().replace(char::is_whitespace, "")
}

/// Whether a text looks like a lesson, rather than a file of data.
pub fn is_lesson(text: &str) -> bool {
    let mut lines = text
        .trim_start_matches('\u{feff}')
        .split(['\n', '\r'])
        .map(|line| line.trim().to_lowercase());
    lines.clone().any(|line| line.starts_with('#'))
        && lines.any(|line| line.starts_with("set") && line.contains('='))
}

/// Whether two values are the same number or, in any letter case and spacing, the same text.
pub fn same(a: &str, b: &str) -> bool {
    let letters = |text: &str| text.to_ascii_lowercase().replace(char::is_whitespace, "");
    number(a)
        .zip(number(b))
        .map_or_else(|| letters(a) == letters(b), |(a, b)| a == b)
}

/// Decides `yes`, `no`, or comparisons that are joined by `and`.
fn holds(condition: &str) -> Result<bool, String> {
    let decide = |part: &str| {
        if ["", "no", "yes"].iter().any(|word| same(part, word)) {
            return Some(same(part, "yes"));
        }
        let signs = [" < ", " <= ", " = ", " != ", " >= ", " > "].into_iter();
        let (sign, (a, b)) = signs
            .filter_map(|sign| Some((sign.trim(), part.split_once(sign)?)))
            .next()?;
        Some(match sign {
            "=" | "!=" => same(a, b) == (sign == "="),
            _ if number(a)? == number(b)? => sign.ends_with('='),
            _ => (number(a)? < number(b)?) == sign.starts_with('<'),
        })
    };
    condition.split(" and ").try_fold(true, |all, part| {
        decide(part).map(|holds| all && holds).ok_or_else(|| {
            format!("“{part}” is not a condition. Write yes, or compare two numbers, as in 4 < 6.")
        })
    })
}
