//! A teacher's page. It makes the link to a practical, and takes the files that the students hand in.
//!
//! `marking.rs` computes the marks, and `parts.rs` shows them.

mod marking;
mod parts;

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local};
use otulab::{
    lesson::class::{Class, Submission},
    results::{ReadSubmissions, Run},
};
use web_sys::File;

use crate::{
    lessons::{
        catalogue::{self, CatalogueItem},
        guest,
        practical::{self, FEEDBACK, HIDDEN, PRACTICAL},
    },
    state::{backend::named, *},
    ui::*,
    views::{Body, View},
};
use marking::Marked;

/// Which summary of the class is shown.
const PART: Key = Key::new("part");

pub const VIEW: View = View {
    name: "class",
    question: "How did my class do?",
    slider: false,
    keys: &[PART],
    body: Body::Plain(body),
};

thread_local! {
    /// The files that were handed in. They last as long as the tab.
    static SUBMISSIONS: ArcRwSignal<Vec<Submission>> = ArcRwSignal::default();
}

/// Adds files to those that were handed in. A file that is dropped twice counts once.
pub fn take(files: Vec<File>) {
    let read = async move || {
        let files = backend().load(Origin::Files(named(files))).await?;
        let submissions = backend()
            .ask(&Run::new(files, Default::default()), ReadSubmissions)
            .await;
        backend().release(files);
        submissions
    };
    spawn_local(async move {
        match read().await {
            Ok(new) => SUBMISSIONS.with(|all| {
                all.update(|all| {
                    all.retain(|old| !new.contains(old));
                    all.extend(new);
                });
            }),
            Err(failure) => failure.alert(),
        }
    });
}

fn body() -> AnyView {
    let class = Memo::new(|_| Arc::new(SUBMISSIONS.with(|all| Class::new(&all.read()))));
    let lessons = Memo::new(move |_| lessons_to_mark(&class.get()));
    let (marked, latest) = (RwSignal::new(None), Latest::new());
    Effect::new(move || {
        let (class, lessons) = (class.get(), lessons.get());
        marked.set(None);
        latest.spawn(async move {
            marked.set(match lessons {
                _ if class.students.is_empty() => None,
                Some(Ok(lessons)) => Some(Marked::new(class, lessons).await.map(Arc::new)),
                Some(Err(fault)) => Some(Err(fault)),
                None => None,
            });
        });
    });
    let is_empty = Memo::new(move |_| **class.read() == Class::default());
    let summary = move || {
        Some(match marked.get() {
            Some(Ok(marked)) => untrack(|| parts::summary(&marked)),
            Some(Err(fault)) => notice(format!(
                "**The answers could not be marked.** {}",
                literal(&fault)
            )),
            None if class.read().students.is_empty() => parts::problems(&class.read().problems),
            None => aside("Marking the answers…"),
        })
    };
    let open = || file_button("button primary", "Open the students’ files", take);
    let page = move || {
        Some(match is_empty.get() {
            true => stack(vec![
                finding(
                    "Give your class a practical with **one link**, and mark it here from the files that your \
                     students hand in.",
                ),
                columns(vec![
                    section("1. Make the link", link_maker()),
                    section(
                        "2. Collect the answers",
                        vec![
                            paragraph(
                                "Each student saves one small file and uploads it to your course system. Drop those files \
                                 here, or the zip file that Moodle or Canvas makes from them. The files stay on your \
                                 machine.",
                            ),
                            controls(vec![open()]),
                        ],
                    ),
                ]),
            ]),
            false => stack(vec![
                live(summary),
                controls(vec![
                    open(),
                    button("Close these files", || {
                        SUBMISSIONS.with(|all| all.set(Vec::new()))
                    }),
                ]),
                folded("Choose the lessons that are marked", link_maker()),
            ]),
        })
    };
    stack(vec![
        live(page),
        aside(
            "Marks are recalculated here from the answers, so a student cannot type in a mark. However, the app has no \
             server, so it cannot stop a determined student from looking up an answer or editing a file.",
        ),
    ])
}

/// The lessons to mark: those in the address, or else those in the students' links, or else all that any
/// student has worked on.
fn lessons_to_mark(class: &Class) -> Option<Result<Vec<CatalogueItem>, String>> {
    let list = match PRACTICAL.text() {
        Some(list) => list,
        None => {
            let worked_on = |item: &CatalogueItem| {
                class
                    .students
                    .iter()
                    .flat_map(|sheet| &sheet.notes)
                    .any(|note| note.0.lesson == item.name)
            };
            let all = catalogue::get()?.lessons.into_iter().filter(worked_on);
            let list = class
                .practical()
                .unwrap_or(Vec::from_iter(all.map(|item| item.name)).join(","));
            // A student's file must not be able to make the teacher's browser call another site.
            if let Some(address) =
                practical::names(&list).find(|name| guest::origin(name).is_some())
            {
                return Some(Err(format!(
                    "The files name a lesson from another site, {address}. If that lesson is yours, type the lessons from \
                     your link in the box below."
                )));
            }
            list
        }
    };
    let lessons: Result<_, _> = practical::lessons(&list)?.into_iter().collect();
    Some(lessons.map_err(|fault| fault.to_string()))
}

fn link_maker() -> Vec<AnyView> {
    let chosen = || {
        Vec::from_iter(practical::names(&PRACTICAL.text().unwrap_or_default()).map(str::to_owned))
    };
    let switch = move |item: CatalogueItem| {
        let (label, name) = (item.title(), StoredValue::new(item.name));
        let turn = move |is_on: bool| {
            let mut names = untrack(chosen);
            names.retain(|other| *other != name.get_value());
            names.extend(is_on.then(|| name.get_value()));
            PRACTICAL.set(names.join(","));
        };
        switch_with(
            label,
            Signal::derive(move || chosen().contains(&name.get_value())),
            Callback::new(turn),
        )
    };
    let link = || {
        let select = Select::view("lessons").with(PRACTICAL.name, PRACTICAL.text()?);
        let select = FEEDBACK
            .text()
            .into_iter()
            .fold(select, |select, value| select.with(FEEDBACK.name, value));
        let link = format!(
            "{}{}?{select}",
            location().origin().ok()?,
            location().pathname().ok()?
        );
        Some(view! { <p class="aside">"Give your students this link: "<code class="snippet">{link}</code></p> }.into_any())
    };
    vec![
        group(
            "lesson-choice",
            vec![live(move || {
                Some(switch_group(
                    "Lessons",
                    catalogue::get()?.lessons.into_iter().map(switch).collect(),
                ))
            })],
        ),
        controls(vec![
            entry(
                "Or type lesson names or web addresses",
                PRACTICAL,
                "identity,https://…",
            ),
            segments(
                "The correct answer to a check",
                FEEDBACK,
                "",
                choices(&[("", "Shown"), (HIDDEN, "Hidden")]),
            ),
        ]),
        live(link),
    ]
}
