//! The banner that shows alerts, and questions about the user's files.

use leptos::{html::Div, prelude::*};
use otulab::open_files::{Answer, OpenFile, Status};

use crate::{
    state::{alerts::Alert, *},
    ui::*,
};

/// Shows every alert, and scrolls a new one into view.
pub fn banner(data: Data) -> AnyView {
    let place = NodeRef::<Div>::new();
    let waiting = Memo::new(|_| open_files(|open| open.waiting.clone()));
    let asking = Memo::new(|_| {
        let trial = open_files(|open| open.trial.clone())?;
        let Status::Asking(rivals) = trial.status else {
            return None;
        };
        Some((trial.added, rivals))
    });
    Effect::new(move || {
        let has_any =
            !alerts::all().is_empty() | !waiting.read().is_empty() | asking.read().is_some();
        if let Some(place) = place.get().filter(|_| has_any) {
            window().scroll_by_with_x_and_y(0.0, place.get_bounding_client_rect().top().min(0.0));
        }
    });
    let all = move || {
        let mut all = Vec::from_iter(alerts::all().into_iter().map(|shown| alert(data, shown)));
        all.extend(
            asking
                .get()
                .map(|(added, rivals)| question(data, &added, &rivals)),
        );
        all.extend((!waiting.read().is_empty()).then(|| reminder(data, &waiting.read())));
        all
    };
    let news = move || {
        let text = Some(data.news.get()).filter(|text| !text.is_empty())?;
        Some(view! { <div class="notice news"><p inner_html=html(&text) />{undo_button()}</div> })
    };
    view! { <div node_ref=place role="alert">{all}</div><div role="status">{news}</div> }.into_any()
}

fn message(
    text: &str,
    replies: Vec<AnyView>,
    dismiss: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    let replies = (!replies.is_empty()).then(|| controls(replies));
    view! { <div class="alert"><div><p inner_html=html(text) />{replies}</div>{button("Dismiss", dismiss)}</div> }.into_any()
}

fn alert(data: Data, Alert { text, remedies }: Alert) -> AnyView {
    let Some(remedies) = remedies else {
        return message(&text.clone(), Vec::new(), move || alerts::dismiss(&text));
    };
    let mut replies = offered(&remedies);
    let has_files = data
        .refused
        .get()
        .is_some_and(|refused| !matches!(refused.reading.source, Source::Example(_)));
    replies
        .extend(has_files.then(|| reply("Show the files", || address::go(&Select::view("data")))));
    message(&text, replies, move || data.discard())
}

fn names(files: &[OpenFile]) -> String {
    literal(&words::listed(files.iter().map(|file| file.0.as_str())))
}

fn question(data: Data, added: &[OpenFile], rivals: &[String]) -> AnyView {
    let text = format!(
        "**Should the new {} replace the earlier {}?** They are the same kind of table. If you choose “Add”, both tables \
         are read, and the counts of any sample that is in both are summed.",
        names(added),
        literal(&words::listed(rivals.iter().map(String::as_str)))
    );
    let answers = [
        ("Replace", Answer::Replace),
        ("Add", Answer::Add),
        ("It belongs to other sequences", Answer::Wait),
    ];
    let replies = answers.map(|(label, answer)| reply(label, move || data.answer(answer)));
    message(&text, replies.into(), move || data.discard())
}

fn reminder(data: Data, tables: &[OpenFile]) -> AnyView {
    let has_own_data = matches!(source(), Source::Own(_));
    let text = match has_own_data {
        true => format!(
            "**No sample or sequence in {} matches the data on screen.** Drop the sequences that go with",
            names(tables)
        ),
        false => format!(
            "**Now add the sequences.** There are no sequences in {}. Drop the FASTA file or distance matrix that goes with",
            names(tables)
        ),
    };
    let tables = agreeing(tables.len(), "this table", "these tables");
    message(
        &format!("{text} {tables}, and the files will be read together."),
        Vec::new(),
        move || data.stop_waiting(),
    )
}
