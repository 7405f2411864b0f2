//! Parses the text of a lesson into its steps.

use std::str::FromStr;

use super::{Choice, Lesson, Line, Lines, Step, number, query};

const FIELDS: [&str; 17] = [
    "set", "show", "reveal", "say", "ask", "choice", "right", "answer", "within", "do", "then",
    "same", "free", "why", "id", "check", "case",
];

/// A heading or a field, with the lines that continue it.
struct Part {
    lines: Vec<Line>,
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
        format!("Line {}: {fault}", self.lines[0].number)
    }
}

/// The kind of part that a line starts, and the rest of the line.
fn opening(line: &str) -> Option<(&'static str, &str)> {
    let heading = ["##", "#"].into_iter();
    if let Some(found) = heading
        .filter_map(|mark| Some((mark, line.strip_prefix(mark)?)))
        .next()
    {
        return Some(found);
    }
    let (name, rest) = line.split_once(':')?;
    let field = FIELDS
        .iter()
        .find(|field| field.eq_ignore_ascii_case(name.trim_end()))?;
    Some((field, rest))
}

/// Recognises a field whose colon was forgotten. Ordinary sentences start with the same words, so the rest of
/// the line must also look like that field's content.
fn without_colon<'a>(line: &'a str, parts: &[Part]) -> Option<(&'static str, &'a str)> {
    let (word, rest) = line
        .split_once(' ')
        .filter(|_| line.starts_with(char::is_uppercase))?;
    let field = *FIELDS
        .iter()
        .find(|field| field.eq_ignore_ascii_case(word))?;
    let mut of_step = parts.iter().rev().take_while(|part| part.kind != "##");
    let is_asked = of_step.any(|part| ["ask", "check"].contains(&part.kind));
    let last = parts.last()?;
    let is_meant = match field {
        "set" | "then" | "case" => rest.split(' ').next()?.contains('='),
        "show" | "reveal" | "free" => {
            !last.is_prose()
                && rest
                    .split(',')
                    .all(|name| !name.trim().contains([' ', '.']))
        }
        "answer" | "right" | "same" | "within" => {
            is_asked
                && last.kind != "why"
                && (rest == "yes"
                    || rest.starts_with(|first: char| first == '{' || first.is_ascii_digit()))
        }
        "ask" | "check" => !is_asked && rest.starts_with(char::is_uppercase),
        "choice" | "do" | "why" => is_asked && last.kind != "why" && !rest.ends_with('?'),
        _ => false,
    };
    is_meant.then_some((field, rest))
}

fn parts(text: &str, warnings: &mut Vec<String>) -> Result<Vec<Part>, String> {
    let (mut parts, mut after_blank) = (Vec::<Part>::new(), false);
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    for (number, written) in (1..).zip(text.split(['\n', '\r'])) {
        let words: Vec<_> = written.split_whitespace().collect();
        let written = words.join(" ");
        let start = opening(&written).or_else(|| {
            let field = without_colon(&written, &parts)?;
            warnings.push(format!(
                "Line {number}: “{}” has no colon after it, so a colon was assumed.",
                words[0]
            ));
            Some(field)
        });
        let part = |kind, text: &str| Part {
            kind,
            text: text.trim().to_owned(),
            lines: Vec::new(),
        };
        match (start, parts.last_mut()) {
            _ if written.is_empty() => {}
            (Some((kind, rest)), _) => parts.push(part(kind, rest)),
            (None, Some(last)) if is_misspelt(words[0]) && (after_blank || !last.is_prose()) => {
                return Err(format!(
                    "Line {number}: “{}” is not a field. The fields are {}. If this word starts a \
                     sentence, put “Say:” before it.",
                    words[0],
                    FIELDS.join(", ")
                ));
            }
            (None, Some(last)) if after_blank && last.is_prose() => {
                last.text.extend(["\n", &written]);
            }
            (None, Some(last))
                if after_blank
                    || ["#", "##", "set", "show", "reveal", "free", "id", "case"]
                        .contains(&last.kind) =>
            {
                parts.push(part("say", &written));
            }
            (None, Some(last)) => last.text.extend([" ", &written]),
            (None, None) => return Err(format!("Line {number}: Start with “# ” and the title.")),
        }
        after_blank = written.is_empty();
        if let Some(last) = parts.last_mut().filter(|_| !after_blank) {
            last.lines.push(Line {
                number,
                field: last.kind,
                text: written,
            });
        }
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
        let mut shared_lines = Vec::new();
        for part in parts(text, &mut lesson.warnings)? {
            let mut braces = part
                .text
                .matches(['{', '}'])
                .zip(["{", "}"].into_iter().cycle());
            if part.text.matches(['{', '}']).count() % 2 == 1 || braces.any(|(a, b)| a != b) {
                return Err(part.fault("The braces do not pair up. Write a value as {otus}."));
            }
            match (part.kind, lesson.steps.last_mut()) {
                _ if part.text.is_empty() => {
                    return Err(part.fault("This field or heading is empty."));
                }
                ("#", None) if lesson.title.is_empty() => lesson.title = part.text,
                _ if lesson.title.is_empty() => {
                    return Err(part.fault("Start with “# ” and the title."));
                }
                ("#", _) => {
                    return Err(
                        part.fault("The lesson already has a title. Start a step with “## ”.")
                    );
                }
                ("##", _) => lesson.steps.push(Step {
                    lines: Lines([&part.lines[..], &shared_lines].concat()),
                    title: part.text,
                    set: shared.clone(),
                    ..Step::default()
                }),
                ("say", None) => lesson.summary += &part.text.replace('\n', " "),
                ("set", None) => {
                    shared = query(&format!("{shared} {}", query(&part.text)));
                    shared_lines.extend(part.lines);
                }
                (_, None) => return Err(part.fault("This belongs in a step, under “## ”.")),
                (_, Some(step)) => step.take(&part).map_err(|fault| part.fault(fault))?,
            }
        }
        if lesson.steps.is_empty() {
            return Err("The lesson has no steps. Start one with “## ” and its title.".to_owned());
        }
        let mut ids = Vec::new();
        for step in &mut lesson.steps {
            step.check()?;
            if ids.contains(&step.id) {
                return Err(step
                    .lines
                    .blame(&["id"], "", "An earlier step has this id."));
            } else if step.id.is_empty() {
                let numbered = (2..).map(|number| format!("{} ({number})", step.title));
                let mut names = [step.title.clone()].into_iter().chain(numbered);
                step.id = names.find(|name| !ids.contains(name)).unwrap_or_default();
            }
            ids.push(step.id.clone());
        }
        Ok(lesson)
    }
}

impl Step {
    fn take(&mut self, Part { kind, text, lines }: &Part) -> Result<(), &'static str> {
        self.lines.0.extend_from_slice(lines);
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
            "ask" | "check" => {
                self.is_check = *kind == "check";
                once(&mut self.ask)?;
            }
            "id" => once(&mut self.id)?,
            "case" => self.cases.push(query(text)),
            "choice" if text.contains("[[") || text.contains("](") => {
                return Err(
                    "A choice is a button, so it cannot contain a link or a glossary term.",
                );
            }
            "choice" => self.choices.push(Choice {
                text: text.clone(),
                right: String::new(),
            }),
            "right" => once(
                &mut self
                    .choices
                    .last_mut()
                    .ok_or("Put “Right:” under the choice that it belongs to.")?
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

    /// Finds the fields that do not go together.
    fn check(&self) -> Result<(), String> {
        let (has_choices, has_answer) = (!self.choices.is_empty(), !self.answer.is_empty());
        let has_view = self
            .set
            .split('&')
            .any(|pair| pair.to_ascii_lowercase().starts_with("view="));
        let faults: [(bool, &[&str], &str); _] = [
            (
                !has_view,
                &["set"],
                "This step names no view. Add a line such as “Set: view=tree”.",
            ),
            (
                has_choices && has_answer,
                &["answer"],
                "Give this step choices or an answer, not both.",
            ),
            (
                (has_choices || has_answer) && self.ask.is_empty(),
                &["choice", "answer"],
                "This step has an answer but no “Ask:”.",
            ),
            (
                has_choices && self.choices.iter().all(|choice| choice.right.is_empty()),
                &["choice"],
                "No choice of this step has a “Right:” under it.",
            ),
            (
                !self.then.is_empty() && self.action.is_empty(),
                &["then"],
                "This step waits for its “Then:”, but has no “Do:” that tells the student what to do.",
            ),
            (
                !self.same.is_empty() && self.then.is_empty(),
                &["same"],
                "This step has a “Same:” but no “Then:” to compare with.",
            ),
            (
                self.is_check && !has_choices && !has_answer,
                &["check"],
                "A check is marked, so it needs choices or an “Answer:”.",
            ),
            (
                self.is_check && !self.action.is_empty(),
                &["do"],
                "A check ends with its answer, so it cannot have a “Do:”.",
            ),
            (
                !self.is_check && !self.cases.is_empty(),
                &["case"],
                "Only a step with a “Check:” can have cases.",
            ),
        ];
        if let Some((_, fields, fault)) = faults.into_iter().find(|fault| fault.0) {
            return Err(self.lines.blame(fields, "", fault));
        }
        let mut values =
            (0..self.cases.len().max(1)).flat_map(|case| self.with_case(case).values());
        match values.find(|value| value.starts_with('$')) {
            Some(key) => Err(self.lines.blame(
                &[],
                &key,
                &format!("“Set:” or every “Case:” must give the key “{}”.", &key[1..]),
            )),
            None => Ok(()),
        }
    }
}
