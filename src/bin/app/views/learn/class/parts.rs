//! The four summaries of a marked class.

use std::sync::Arc;

use leptos::prelude::*;
use otulab::{
    lesson::{Step, class::tally, number, sheet::Sheet, student_key},
    plot::prose::plain,
    table::{Cell, Table},
};

use super::{
    PART,
    marking::{Marked, MarkedCheck, step_title},
};
use crate::{
    lessons::{catalogue::CatalogueItem, notebook},
    ui::*,
};

/// The most answers to one prediction that are drawn as bars.
const BARS: usize = 5;

pub fn summary(marked: &Arc<Marked>) -> AnyView {
    let (students, checks) = (marked.class.students.len(), marked.checks.len());
    let right: usize = marked.checks.iter().map(MarkedCheck::right).sum();
    let headline = format!(
        "**{}** handed in answers. On average, a student got **{:.1} of {}** right.",
        words::counted(students, "student"),
        right as f64 / students as f64,
        words::counted(checks, "check")
    );
    let own = marked.clone();
    let part = move || {
        let part = PART.text();
        Some(untrack(|| match part.as_deref() {
            // This part is meant for the projector, so it shows no student names and no file names.
            Some("predictions") => predictions(&own),
            Some("written") => written(&own),
            Some("marks") => stack(vec![problems(&own.class.problems), marks(&own)]),
            _ => stack(vec![problems(&own.class.problems), questions(&own)]),
        }))
    };
    let parts = choices(&[
        ("", "Checks"),
        ("predictions", "Predictions"),
        ("written", "Written answers"),
        ("marks", "Marks"),
    ]);
    stack(vec![
        finding(headline),
        controls(vec![segments("Show", PART, "", parts)]),
        live(part),
    ])
}

/// Lists each file that is damaged, is a duplicate, or is not a file of answers.
pub fn problems(files: &[(String, String)]) -> AnyView {
    let line = |(file, reason): &(String, String)| {
        paragraph(format!("**{}**: {}", literal(file), literal(reason)))
    };
    let verb = agreeing(files.len(), "needs", "need");
    let heading = format!("{} {verb} checking", words::counted(files.len(), "file"));
    view! { <details class="folded problems" open={files.len() <= 5} hidden=files.is_empty()><summary>{heading}</summary>{files.iter().map(line).collect_view()}</details> }.into_any()
}

fn questions(marked: &Marked) -> AnyView {
    let (students, mut checks) = (marked.class.students.len(), Vec::from_iter(&marked.checks));
    checks.sort_by_key(|check| check.right());
    let row = |check: &&MarkedCheck| {
        let answers = || check.answers.iter().flatten();
        let wrong = tally(
            answers()
                .filter(|answer| !answer.is_right)
                .map(|answer| answer.given.clone()),
        );
        let commonest = wrong.first().map_or("None".to_owned(), |(given, count)| {
            format!("{given} ({})", words::counted(*count, "student"))
        });
        [
            check.title.as_str().into(),
            words::percent(check.right() as f64 / students as f64).into(),
            (students - answers().count()).into(),
            commonest.into(),
        ]
    };
    let table = Table::new(
        ["Check", "Right", "Not answered", "Most common wrong answer"],
        checks.iter().map(row),
    );
    let changed = checks
        .iter()
        .flat_map(|check| check.answers.iter().flatten())
        .filter(|answer| answer.has_changed_question)
        .count();
    let warning = match changed {
        0 => String::new(),
        _ => format!(
            "The question has changed for {}. Either the lesson was rewritten or a file was edited, so check those marks.",
            words::counted(changed, "answer")
        ),
    };
    stack(vec![
        notice(warning),
        fixed_table("class-checks", "The checks, with the hardest first", table),
    ])
}

/// The steps that ask a question but are not checks: the open questions if `is_open`, and otherwise the predictions.
fn unmarked(
    marked: &Marked,
    is_open: bool,
) -> impl Iterator<Item = (&CatalogueItem, usize, &Step)> {
    let steps = marked.lessons.iter().flat_map(|item| {
        let steps = item.lesson.steps.iter().enumerate();
        steps.map(move |(at, step)| (item, at, step))
    });
    steps.filter(move |(.., step)| {
        !step.is_check
            && !step.ask.is_empty()
            && is_open == (step.choices.is_empty() && step.answer.is_empty())
    })
}

fn predictions(marked: &Marked) -> AnyView {
    let chart = |(item, at, step): (&CatalogueItem, usize, &Step)| {
        let sheets = marked.class.students.iter();
        let notes = Vec::from_iter(sheets.filter_map(|sheet| sheet.note(&item.name, step)));
        let questions = tally(notes.iter().map(|note| plain(&note.question)));
        let (question, _) = questions.into_iter().next()?;
        // “95”, “95 %” and “95.0” are one prediction.
        let as_number = |given: &str| number(given).filter(|_| step.choices.is_empty());
        let mut counts = tally(notes.iter().map(|note| {
            as_number(&note.given).map_or(plain(&note.given), |value| value.to_string())
        }));
        if counts.len() > BARS {
            let others = counts.drain(BARS - 1..).map(|count| count.1).sum();
            counts.push(("Other answers".to_owned(), others));
        }
        let bar = |(given, count): (String, usize)| {
            view! { <li style=format!("--share:{}%", 100 * count / notes.len())><span>{given}</span><strong>{count}</strong></li> }
        };
        let bars = counts.into_iter().map(bar).collect_view();
        Some(view! { <section class="poll"><h2>{step_title(item, at)}</h2><p>{question}</p><ul>{bars}</ul></section> }.into_any())
    };
    columns(unmarked(marked, false).filter_map(chart).collect())
}

/// Each open question, with every student's answer and the storage key of the teacher's mark for that answer.
fn writings(marked: &Marked) -> Vec<(String, Vec<(String, String)>)> {
    let with_marks = |question: String, name: &str, answer: &dyn Fn(&Sheet) -> String| {
        let entry = |sheet: &Sheet| {
            let (id, student) = (student_key(&sheet.id), student_key(&sheet.name));
            (answer(sheet), format!("mark {id} {student} {name}"))
        };
        (
            question,
            Vec::from_iter(marked.class.students.iter().map(entry)),
        )
    };
    let open = unmarked(marked, true).map(|(item, at, step)| {
        let answer = |sheet: &Sheet| {
            sheet
                .note(&item.name, step)
                .map(|note| plain(&note.given))
                .unwrap_or_default()
        };
        with_marks(
            step_title(item, at),
            &format!("{} {}", item.name, step.id),
            &answer,
        )
    });
    let closing = with_marks(
        Sheet::CLOSING_QUESTION.to_owned(),
        notebook::CONCLUSION,
        &|sheet| sheet.conclusion.clone(),
    );
    open.chain([closing]).collect()
}

fn written(marked: &Marked) -> AnyView {
    let question = |(question, answers): (String, Vec<(String, String)>)| {
        let all = marked.class.students.iter().zip(answers);
        let given = all.filter(|(_, (answer, _))| !answer.trim().is_empty());
        let entry = |(sheet, (answer, name)): (&Sheet, (String, String))| {
            let student = format!("{} ({})", sheet.name, sheet.id);
            let mark = untrack(|| notebook::text(&name));
            view! {
                <li>
                    <div><p class="aside">{student.clone()}</p><p>{answer}</p></div>
                    <input type="number" min="0" step="any" placeholder="Mark" aria-label=format!("Mark for {student}") value=mark
                        on:input=move |event| notebook::write(&name, &event_target_value(&event)) />
                </li>
            }
        };
        view! { <section class="stack"><h2>{question}</h2><ul class="essays">{given.map(entry).collect_view()}</ul></section> }.into_any()
    };
    let help = aside(
        "The marks that you type are added to each student’s total. This browser stores the marks, and restores them when \
         you open the files again.",
    );
    let questions = writings(marked).into_iter().map(question);
    stack([help].into_iter().chain(questions).collect())
}

fn marks(marked: &Arc<Marked>) -> AnyView {
    let (students, writings) = (&marked.class.students, writings(marked));
    let for_writing = |student: usize| {
        writings
            .iter()
            .filter_map(|(_, answers)| number(&notebook::text(&answers[student].1)))
            .fold(0.0, |sum, mark| sum + mark.max(0.0))
    };
    let totals = Vec::from_iter(
        (0..students.len()).map(|student| marked.score(student) as f64 + for_writing(student)),
    );
    let decimal = |value: f64| Cell::Number {
        value,
        decimals: if value.fract() == 0.0 { 0 } else { 2 },
    };
    let rows = students.iter().enumerate().map(|(student, sheet)| {
        [
            sheet.name.as_str().into(),
            sheet.id.as_str().into(),
            marked.score(student).into(),
            decimal(for_writing(student)),
            decimal(totals[student]),
        ]
    });
    let table = Table::new(
        [
            "Name",
            "Student id",
            "Checks right",
            "Written answers",
            "Total",
        ],
        rows,
    );
    let own = marked.clone();
    let save = move || {
        download::save(
            "marks.csv",
            "text/csv",
            own.class.csv("OTU Lab", &totals).as_bytes(),
        )
    };
    stack(vec![
        controls(vec![
            button("Download marks.csv", save),
            aside("Import this file into the gradebook of Moodle or Canvas."),
        ]),
        fixed_table("class-marks", "Each student’s marks", table),
    ])
}
