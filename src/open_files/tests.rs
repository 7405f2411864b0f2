//! Seeded random sequences of all that a user can do, with made-up files whose names say what they hold.

use proptest::prelude::*;

use super::*;
use crate::testing::config;

#[derive(Clone, Debug)]
enum Action {
    Drop(Vec<&'static str>),
    Add(&'static str),
    Answer(Answer),
    Dismiss,
    Remove(prop::sample::Index),
    Trim(usize),
    Undo,
    Back(prop::sample::Index),
    Reload,
}

/// The first letter is the study.
const FILES: [&str; 7] = [
    "a.fasta",
    "b.fasta",
    "a.counts",
    "b.counts",
    "a.metadata",
    "b.metadata",
    "x.pdf",
];

fn action() -> impl Strategy<Value = Action> {
    let file = || prop::sample::select(&FILES[..]);
    prop_oneof![
        4 => prop::sample::subsequence(&FILES[..], 1..3).prop_map(Action::Drop),
        2 => file().prop_map(Action::Add),
        2 => prop::sample::select(&[Answer::Replace, Answer::Add, Answer::Wait][..]).prop_map(Action::Answer),
        1 => Just(Action::Dismiss),
        1 => any::<prop::sample::Index>().prop_map(Action::Remove),
        2 => (1..99_usize).prop_map(Action::Trim),
        1 => Just(Action::Undo),
        1 => any::<prop::sample::Index>().prop_map(Action::Back),
        1 => Just(Action::Reload),
    ]
}

/// A file's study and its kind.
fn content(file: &OpenFile) -> (&str, &str) {
    file.0.rsplit(' ').next().unwrap().split_once('.').unwrap()
}

/// Acts as the worker, until the trial has ended or needs the user.
fn settle(open: &mut OpenFiles) {
    for _ in 0..5 {
        let Some(trial) = open.trial.clone() else {
            return;
        };
        let files = &trial.version.files;
        let has = |kind: &str| files.iter().any(|file| content(file).1 == kind);
        let tables = || {
            files
                .iter()
                .filter(|file| !["fasta", "pdf"].contains(&content(file).1))
        };
        let is_unrelated = |table: &&OpenFile| {
            files
                .iter()
                .all(|file| content(file) != (content(table).0, "fasta"))
        };
        let is_new = |file: &OpenFile| trial.added.iter().any(|new| new.1 == file.1);
        let is_rival = |old: &&OpenFile| {
            !is_new(old) && tables().any(|new| is_new(new) && content(new).1 == content(old).1)
        };
        let fit = Fit {
            lacks_sequences: !has("fasta") && !has("pdf"),
            unrelated: tables()
                .filter(is_unrelated)
                .map(|file| file.0.clone())
                .collect(),
            rivals: tables()
                .filter(is_rival)
                .map(|file| file.0.clone())
                .collect(),
        };
        match trial.status {
            Status::Checking => open.checked(fit),
            Status::Running if has("fasta") && !has("pdf") && fit.unrelated.is_empty() => {
                _ = open.accept()
            }
            Status::Running => open.refuse(&fit),
            Status::Asking(_) | Status::Refused => return,
        }
    }
    panic!("the trial never ends: {open:?}");
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn no_sequence_of_actions_loses_or_mixes_up_the_users_work(actions in prop::collection::vec(action(), 1..25)) {
        let (mut open, mut keys) = (OpenFiles::default(), 1..);
        for action in actions {
            let before = open.clone();
            let shown = |open: &OpenFiles| open.current(open.shown?).cloned();
            let status = |open: &OpenFiles| open.trial.as_ref().map(|trial| trial.status.clone());
            let mut new = Vec::new();
            let mut given = |names: &[&str]| {
                new = Vec::from_iter(names.iter().map(|name| (name.to_string(), keys.next().unwrap())));
                new.clone()
            };
            match &action {
                Action::Drop(names) => open.drop(given(names), Settings::default()),
                Action::Add(name) => open.add(given(&[name])),
                Action::Answer(answer) if matches!(status(&open), Some(Status::Asking(_))) => open.answer(*answer),
                Action::Answer(_) => {}
                Action::Dismiss => open.trial = None,
                Action::Remove(index) => {
                    let version = open.trial.as_ref().map(|trial| trial.version.clone()).or(shown(&open));
                    version.inspect(|version| _ = open.remove(&index.get(&version.files).0, &[]));
                }
                Action::Trim(last) => open.edit(Settings::default().with("trim", &format!("read=1-{last}"))),
                Action::Undo => open.undo(),
                Action::Back(index) => open.show(open.sets.get(index.index(open.sets.len() + 1)).map(|set| set[0].id)),
                Action::Reload => {
                    open = OpenFiles::load(&open.save(), |_| true);
                    open.show(before.shown);
                }
            }
            settle(&mut open);

            // Nothing that is refused, asked about, dismissed, left or reloaded changes any set.
            if open.trial.is_some() || matches!(action, Action::Dismiss | Action::Back(_) | Action::Reload) {
                prop_assert_eq!((&open.sets, &open.waiting), (&before.sets, &before.waiting));
            }
            // A change touches one set, and Undo brings that set back as it was.
            let changed = Vec::from_iter(open.sets.iter().zip(&before.sets).filter(|(now, then)| now != then));
            prop_assert!(open.sets.len() >= before.sets.len() && changed.len() <= 1);
            if !changed.is_empty() && !matches!(action, Action::Undo) {
                let mut undone = open.clone();
                undone.undo();
                prop_assert_eq!(&undone.sets, &before.sets);
            }
            // A new file is never lost silently. A waiting table either joins a set or is replaced by a file of
            // its name.
            let is_held = |file: &OpenFile| open.kept().chain(open.trial.iter().flat_map(|trial| &trial.version.files)).any(|held| held.1 == file.1);
            prop_assert!(new.iter().all(is_held));
            prop_assert!(before.waiting.iter().all(|table| is_held(table) || open.kept().any(|kept| kept.0 == table.0)));
            // A good file opens whatever came before it, and without the edits of other files.
            if let Action::Drop(names) = &action && let ["a.fasta" | "b.fasta"] = names[..] {
                let version = shown(&open).unwrap();
                prop_assert!(open.trial.is_none() && version.files.contains(&new[0]));
                prop_assert_eq!(version.settings, Settings::default());
            }
        }
    }
}

#[test]
fn a_corrected_table_replaces_the_old_one_only_when_the_user_says_so() {
    let file = |name: &str, key| (name.to_owned(), key);
    let mut open = OpenFiles::default();
    open.drop(
        vec![file("a.fasta", 1), file("a.counts", 2)],
        Settings::default().with("as", "a.counts:Gut=measure"),
    );
    settle(&mut open);
    open.drop(vec![file("a.counts", 3)], Settings::default());
    settle(&mut open);
    assert_eq!(
        open.trial.as_ref().unwrap().status,
        Status::Asking(vec!["a.counts".to_owned()])
    );
    open.answer(Answer::Replace);
    settle(&mut open);
    let version = open.current(1).unwrap();
    assert_eq!(version.files, [file("a.fasta", 1), file("a.counts", 3)]);
    assert_eq!(version.settings, Settings::default());
}
