//! The Sanger reads: what became of each, and its trace, whose ends can be dragged.

use std::{ops::Range, sync::Arc};

use leptos::prelude::*;
use otulab::{
    results::{self as draw, Excerpt, ListReads, Run, ShowTrace},
    settings::{Calls, OfRead},
    table::{Cell, Table},
    traces::{Plate, SHORTEST, TRUSTED},
};

use super::{downloads, roles::isolate_controls};
use crate::{
    state::*,
    ui::*,
    views::{Body, View},
};

/// The read on screen, by its name.
const TRACE: Key = Key::selection("trace");
/// The call in the middle of its peaks, from 1.
const CALL: Key = Key::selection("call").continuous();

/// It is not built anew for each analysis, since every move of an end makes one.
pub const VIEW: View = View {
    name: "traces",
    question: "How good is each Sanger read?",
    slider: false,
    keys: &[TRACE, CALL],
    body: Body::Plain(body),
};

fn body() -> AnyView {
    let data = expect_context::<Data>();
    // A plate on which every read has failed has no analysis, but its traces are worth a look.
    let run = Memo::new(
        move |_| match data.refused.get().filter(|it| it.has_traces) {
            Some(refused) => refused.run(),
            None => data.run(),
        },
    );
    let listed = ask_of(move || Some((run.get()?, ListReads)));
    let plate = Memo::new(move |last: Option<&Option<_>>| {
        listed
            .get()
            .map(|it| it.answer.clone())
            .or(last.cloned().flatten())
    });
    let has_reads = Memo::new(move |_| Some(!plate.read().as_ref()?.0.reads.is_empty()));
    stack(vec![
        listed.failure(),
        live(move || {
            Some(match has_reads.get()? {
                true => untrack(|| reads(data, run, plate)),
                false => stack(vec![
                    finding(
                        "This data has no Sanger reads. **Drop a zip of `.ab1` files** anywhere on this page.",
                    ),
                    paragraph(
                        "Each [[trace]] is trimmed, the reads of an [[isolate]] are joined, and each isolate is named. Reads in FASTQ or FASTA will do too.",
                    ),
                ]),
            })
        }),
    ])
}

fn reads(data: Data, run: Memo<Option<Run>>, plate: Memo<Option<(Arc<Plate>, Table)>>) -> AnyView {
    let headline = move || {
        let (plate, _) = plate.get().unwrap_or_default();
        format!(
            "**{} of {}** can be used, for [{}](?view=answer).",
            words::count((plate.reads.len() - plate.failed()) as u64),
            words::counted(plate.reads.len(), "read"),
            words::counted(plate.isolates.len(), "isolate")
        )
    };
    let rows = move || {
        let table = plate.get()?.1;
        let shown = headed(
            table.clone(),
            &[
                "Read",
                "Isolate",
                "Calls",
                "First kept",
                "Last kept",
                "Status",
            ],
        );
        let link = |row: &[Cell], column| match column {
            0 => Some(TRACE.select(&row[0]).with(CALL.name, "")),
            1 if row[1] != Cell::Missing => Some(Select::record(&row[1]).in_view("names")),
            _ => None,
        };
        Some(
            Rows::new("Each read: choose one to see its trace", shown)
                .saved_as(table)
                .linked(link),
        )
    };
    stack(vec![
        finding(headline),
        viewer(data, run, plate),
        data_table("traces-reads", rows),
        aside(format!(
            "A read keeps its best stretch, and fails if that stretch has under {SHORTEST} calls. Two reads are joined if their \
             names differ only in the primer, the well or a serial number, and if their bases agree. [Change the pairing](?view=data)."
        )),
        live(move || Some(downloads::reads(&run.get()?))),
    ])
}

/// The chosen read, with a handle at each end of what is kept.
fn viewer(data: Data, run: Memo<Option<Run>>, plate: Memo<Option<(Arc<Plate>, Table)>>) -> AnyView {
    let asked = ask_of(move || Some((run.get()?, ShowTrace(TRACE.text()))));
    // The ends as they are being dragged, until the worker has caught up.
    let dragged = RwSignal::new(None::<Range<usize>>);
    let stored = Memo::new(move |last: Option<&Option<Excerpt>>| {
        asked
            .get()
            .map_or(last.cloned().flatten(), |it| it.answer.clone())
    });
    Effect::new(move || {
        stored.track();
        dragged.set(None);
    });
    Effect::new(move |is_later: Option<()>| {
        let is_another = TRACE.text() != stored.get_untracked().map(|it| it.read.name);
        is_later
            .filter(|()| is_another)
            .inspect(|()| focus("#traces-viewer"));
    });
    let shown = Signal::derive(move || {
        let mut excerpt = stored.get()?;
        let last = excerpt.trace.calls.len().checked_sub(1)?;
        excerpt.read.plan.used = dragged.get().unwrap_or(excerpt.read.plan.used);
        excerpt.call = CALL
            .get::<usize>()
            .map_or(excerpt.call, |it| it.saturating_sub(1))
            .min(last);
        Some(excerpt)
    });
    let trim = move |calls: Option<Calls>| {
        if let Some(excerpt) = stored.get_untracked() {
            // The read stays on screen even if the trim makes it fail.
            address::correct(&TRACE.select(&excerpt.read.name));
            data.change(|it| OfRead::replace(&mut it.trims, &excerpt.read.name, calls));
        }
    };
    let handle = move |label: &'static str, is_last: bool| {
        let value = move || {
            shown.get().map_or(1, |it| {
                if is_last {
                    it.read.plan.used.end
                } else {
                    it.read.plan.used.start + 1
                }
            })
        };
        let drag = move |event| {
            let (Some(Excerpt { read, .. }), Ok(call @ 1..)) = (
                shown.get_untracked(),
                event_target_value(&event).parse::<usize>(),
            ) else {
                return;
            };
            dragged.set(Some(match is_last {
                true => read.plan.used.start.min(call - 1)..call,
                false => call - 1..read.plan.used.end.max(call),
            }));
            CALL.set(call);
        };
        let drop = move |_| {
            dragged.get_untracked().inspect(|it| {
                trim(Some(Calls {
                    first: it.start + 1,
                    last: it.end,
                }))
            });
        };
        let calls = move || stored.get().map_or(1, |it| it.trace.calls.len());
        view! { <input type="range" aria-label=label min="1" max=calls prop:value=value on:input=drag on:change=drop /> }
    };
    let overview = Memo::new_with_compare(
        move |_| shown.get().map(|it| Arc::new(draw::qualities(it))),
        |_, _| true,
    );
    let has_calls = Memo::new(move |_| shown.read().is_some());
    let tools = move || {
        let (read, (plate, _)) = (stored.get()?.read, plate.get()?);
        let isolates = plate
            .reads
            .iter()
            .filter_map(|it| Some((it.name.clone(), it.plan.isolate.clone()?)));
        let mut tools = isolate_controls(data, &read.name, &Arc::new(isolates.collect()));
        tools.extend(
            read.plan
                .is_trimmed_by_user
                .then(|| button("Undo my trimming", move || trim(None))),
        );
        tools.push(undo_button());
        Some(controls(tools))
    };
    let trace = move || {
        has_calls.get().then(|| stack(vec![
            view! { <div class="ends">{drawing(overview)}{handle("First call kept", false)}{handle("Last call kept", true)}</div> }.into_any(),
            aside(format!("The height is the [[quality]] of each call, and the dashes mark {TRUSTED}. Drag a handle to move an end, or choose a place to see its peaks.")),
            figure(
                "traces-peaks",
                "Each letter is called from the highest peak, and the bar over it is its quality. Small letters are not used.",
                move || Some(draw::peaks("The peaks", vec![shown.get()?])),
            ),
        ]))
    };
    view! {
        <section id="traces-viewer" class="panel stack" aria-label="Selected read">
            {announced("prose", (move || stored.get().map(|it| account(&it)).unwrap_or_default()).into())}
            {notice(move || stored.get().and_then(|it| it.read.foreign_ends()).map(|it| literal(&it)).unwrap_or_default())}
            {live(trace)}
            {live(tools)}
        </section>
    }
    .into_any()
}

fn account(Excerpt { read, trace, .. }: &Excerpt) -> String {
    let fate = match read.plan.failure {
        Some(failure) => format!("is **not used** ({failure})"),
        None => format!(
            "keeps calls **{}–{}** of {}",
            read.plan.used.start + 1,
            read.plan.used.end,
            words::count(trace.calls.len() as u64)
        ),
    };
    let lack = match (&trace.qualities, trace.calls.is_empty()) {
        (None, false) => {
            " It has no qualities, so it is trimmed by how it differs from the nearest [[type strain]]."
        }
        _ => "",
    };
    format!("**{}** {fate}.{lack}", literal(&read.name))
}
