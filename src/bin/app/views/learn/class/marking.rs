//! Marks every student's answers to the checks, by computing the right answer for that student's own case.

use std::{collections::BTreeMap, sync::Arc};

use otulab::{
    lesson::{Step, class::Class},
    plot::prose::plain,
};

use crate::{lessons::catalogue::CatalogueItem, views::learn::values::fill};

/// A class with its marks.
pub struct Marked {
    pub class: Arc<Class>,
    pub lessons: Vec<CatalogueItem>,
    pub checks: Vec<MarkedCheck>,
}

/// One check, with what each student answered.
pub struct MarkedCheck {
    /// Its lesson, step and title.
    pub title: String,
    pub answers: Vec<Option<Answer>>,
}

pub struct Answer {
    pub given: String,
    pub is_right: bool,
    /// Whether the question in the student's file differs from the one that the lesson now asks that student.
    pub has_changed_question: bool,
}

impl Marked {
    pub async fn new(class: Arc<Class>, lessons: Vec<CatalogueItem>) -> Result<Self, String> {
        let mut checks = Vec::new();
        for item in &lessons {
            let steps = item.lesson.steps.iter().enumerate();
            for (at, step) in steps.filter(|(_, step)| step.is_check) {
                let title = step_title(item, at);
                let answers = mark(&class, &item.name, step)
                    .await
                    .map_err(|fault| format!("{title}: {fault}"))?;
                checks.push(MarkedCheck { title, answers });
            }
        }
        Ok(Self {
            class,
            lessons,
            checks,
        })
    }

    /// How many checks one student has right.
    pub fn score(&self, student: usize) -> usize {
        let answers = self.checks.iter().flat_map(|check| &check.answers[student]);
        answers.filter(|answer| answer.is_right).count()
    }
}

impl MarkedCheck {
    pub fn right(&self) -> usize {
        let answers = self.answers.iter().flatten();
        answers.filter(|answer| answer.is_right).count()
    }
}

/// A step's title with its number, such as `4.6 Read a tree`.
pub fn step_title(item: &CatalogueItem, at: usize) -> String {
    let lesson = if item.number > 0 {
        format!("{}.", item.number)
    } else {
        format!("{}, ", item.lesson.title)
    };
    format!("{lesson}{} {}", at + 1, item.lesson.steps[at].title)
}

async fn mark(class: &Class, lesson: &str, step: &Step) -> Result<Vec<Option<Answer>>, String> {
    let (mut cases, mut answers) = (BTreeMap::new(), Vec::new());
    for sheet in &class.students {
        let Some(note) = sheet.note(lesson, step) else {
            answers.push(None);
            continue;
        };
        let drawn = step.drawn(&sheet.id);
        if !cases.contains_key(&drawn.set) {
            cases.insert(drawn.set.clone(), fill(&drawn).await?);
        }
        let filled: &Step = &cases[&drawn.set];
        answers.push(Some(Answer {
            given: plain(&note.given),
            is_right: filled.judge(&note.given) == Some(true),
            has_changed_question: filled.ask != note.question,
        }));
    }
    Ok(answers)
}
