//! The text of a lesson → its steps.

use std::str::FromStr;

use super::{Choice, Lesson, Step, number, query};

const FIELDS: [&str; 14] = [
    "set", "show", "reveal", "say", "ask", "choice", "right", "answer", "within", "do", "then",
    "same", "free", "why",
];

/// A heading or a field, with the lines that continue it.
struct Part {
    line: usize,
    /// `#`, `##` or one of [`FIELDS`].
    kind: &'static str,
    text: String,
}

impl Part {
    /// Whether it may have several paragraphs.
    fn is_prose(&self) -> bool {
        ["say", "why"].contains(&self.kind)
    }

    fn fault(&self, fault: &str) -> String {
        format!("Line {}: {fault}", self.line)
    }
}

/// The kind of part that a line starts, and the rest of it.
fn opening(line: &str) -> Option<(&'static str, &str)> {
    let heading = ["##", "#"].into_iter();
    if let Some(found) = heading
        .filter_map(|it| Some((it, line.strip_prefix(it)?)))
        .next()
    {
        return Some(found);
    }
    let (name, rest) = line.split_once(':')?;
    let field = FIELDS
        .iter()
        .find(|it| it.eq_ignore_ascii_case(name.trim_end()))?;
    Some((field, rest))
}

fn parts(text: &str) -> Result<Vec<Part>, String> {
    let (mut parts, mut after_blank) = (Vec::<Part>::new(), false);
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    for (line, written) in (1..).zip(text.split(['\n', '\r'])) {
        let words: Vec<_> = written.split_whitespace().collect();
        let written = words.join(" ");
        match (opening(&written), parts.last_mut()) {
            _ if written.is_empty() => {}
            (Some((kind, rest)), _) => {
                let text = rest.trim().to_owned();
                parts.push(Part { line, kind, text });
            }
            (None, Some(last)) if is_misspelt(words[0]) && (after_blank || !last.is_prose()) => {
                return Err(format!(
                    "Line {line}: “{}” is no field. Use one of {}; or, if it starts a sentence, \
                     put “Say:” before it.",
                    words[0],
                    FIELDS.join(", ")
                ));
            }
            (None, Some(last)) if after_blank && last.is_prose() => {
                last.text.extend(["\n", &written]);
            }
            (None, Some(last))
                if after_blank
                    || ["#", "##", "set", "show", "reveal", "free"].contains(&last.kind) =>
            {
                let (kind, text) = ("say", written.clone());
                parts.push(Part { line, kind, text });
            }
            (None, Some(last)) => last.text.extend([" ", &written]),
            (None, None) => return Err(format!("Line {line}: Start with “# ” and the title.")),
        }
        after_blank = written.is_empty();
    }
    Ok(parts)
}

/// Whether a line starts as a field does: with a capitalised word and a colon.
fn is_misspelt(first_word: &str) -> bool {
    first_word.starts_with(char::is_uppercase) && first_word.ends_with(':')
}

impl FromStr for Lesson {
    type Err = String;

    /// The error names the line.
    fn from_str(text: &str) -> Result<Self, String> {
        let (mut lesson, mut shared) = (Self::default(), String::new());
        for part in parts(text)? {
            let mut braces = part
                .text
                .matches(['{', '}'])
                .zip(["{", "}"].into_iter().cycle());
            if part.text.matches(['{', '}']).count() % 2 == 1 || braces.any(|(a, b)| a != b) {
                return Err(part.fault("Its braces do not pair up. Write a value as {otus}."));
            }
            match (part.kind, lesson.steps.last_mut()) {
                _ if part.text.is_empty() => return Err(part.fault("Nothing follows its name.")),
                ("#", None) if lesson.title.is_empty() => lesson.title = part.text,
                _ if lesson.title.is_empty() => {
                    return Err(part.fault("Start with “# ” and the title."));
                }
                ("#", _) => return Err(part.fault("There is a title already. A step has “## ”.")),
                ("##", _) => lesson.steps.push(Step {
                    line: part.line,
                    title: part.text,
                    set: shared.clone(),
                    ..Step::default()
                }),
                ("say", None) => lesson.summary += &part.text.replace('\n', " "),
                ("set", None) => shared = query(&format!("{shared} {}", query(&part.text))),
                (_, None) => return Err(part.fault("This belongs in a step, under “## ”.")),
                (_, Some(step)) => step.take(&part).map_err(|fault| part.fault(fault))?,
            }
        }
        if lesson.steps.is_empty() {
            return Err("It has no step. Start one with “## ” and its title.".to_owned());
        }
        for step in &lesson.steps {
            step.check()
                .map_err(|fault| format!("Line {}: {fault}", step.line))?;
        }
        Ok(lesson)
    }
}

impl Step {
    fn take(&mut self, Part { kind, text, .. }: &Part) -> Result<(), &'static str> {
        let once = |field: &mut String| match std::mem::replace(field, text.clone()).is_empty() {
            true => Ok(()),
            false => Err("This field is given twice."),
        };
        let is_name = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        let names = text.split([',', ';', ' ']).filter(|name| !name.is_empty());
        match *kind {
            "set" => self.set = query(&format!("{} {}", self.set, query(text))),
            "show" | "reveal" if !names.clone().all(|name| name.chars().all(is_name)) => {
                return Err("Name parts of the view, such as tree-heat, with commas between them.");
            }
            "show" => self.show.extend(names.map(str::to_ascii_lowercase)),
            "reveal" => self.reveal.extend(names.map(str::to_ascii_lowercase)),
            "free" => self.free.extend(names.map(str::to_ascii_lowercase)),
            "say" if self.say.is_empty() => self.say.clone_from(text),
            "say" => self.say.extend(["\n", text]),
            "ask" => once(&mut self.ask)?,
            "choice" if text.contains("[[") || text.contains("](") => {
                return Err("A choice is a button, and can hold no link and no term.");
            }
            "choice" => self.choices.push(Choice {
                text: text.clone(),
                right: String::new(),
            }),
            "right" => once(
                &mut self
                    .choices
                    .last_mut()
                    .ok_or("Put it under its choice.")?
                    .right,
            )?,
            "answer" => once(&mut self.answer)?,
            "within" => self.within = number(text).ok_or("Give a number, such as 0.5.")?.abs(),
            "do" => once(&mut self.action)?,
            "then" => once(&mut self.then)?,
            "same" if !text.contains('{') => return Err("Name values in braces, such as {otus}."),
            "same" => once(&mut self.same)?,
            _ => once(&mut self.why)?,
        }
        Ok(())
    }

    fn check(&self) -> Result<(), &'static str> {
        let (has_choices, has_answer) = (!self.choices.is_empty(), !self.answer.is_empty());
        let faults = [
            (
                !self
                    .set
                    .split('&')
                    .any(|pair| pair.to_ascii_lowercase().starts_with("view=")),
                "This step names no view. Add a line such as “Set: view=tree”.",
            ),
            (
                has_choices && has_answer,
                "Give this step choices or an answer, not both.",
            ),
            (
                (has_choices || has_answer) && self.ask.is_empty(),
                "This step has an answer but no “Ask:”.",
            ),
            (
                has_choices && self.choices.iter().all(|it| it.right.is_empty()),
                "No choice of this step has a “Right:” under it.",
            ),
            (
                !self.then.is_empty() && self.action.is_empty(),
                "This step waits for its “Then:”, but has no “Do:” that tells the student what to do.",
            ),
            (
                !self.same.is_empty() && self.then.is_empty(),
                "This step has a “Same:” but no “Then:” to compare with.",
            ),
        ];
        faults
            .iter()
            .find(|fault| fault.0)
            .map_or(Ok(()), |fault| Err(fault.1))
    }
}
