//! The Sanger reads: whether each was used, and its trace, whose ends the user can drag to trim it.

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
/// The base call at the centre of the peaks that are shown, counted from 1.
const CALL: Key = Key::selection("call").continuous();

/// The view is not rebuilt for each analysis, because every change of a trim starts a new analysis.
pub const VIEW: View = View {
    name: "traces",
    question: "How good is each Sanger read?",
    slider: false,
    keys: &[TRACE, CALL],
    body: Body::Plain(body),
};

fn body() -> AnyView {
    let data = expect_context::<Data>();
    // If every read has failed there is no analysis, but the user still needs to see the traces.
    let run = Memo::new(
        move |_| match data.refused.get().filter(|refused| refused.has_traces) {
            Some(refused) => refused.run(),
            None => data.run(),
        },
    );
    let listed = ask_of(move || Some((run.get()?, ListReads)));
    let plate = listed.most_recent(|answer| answer.clone());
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
                        "Each [[trace]] is trimmed, the reads of an [[isolate]] are joined into one sequence, and \
                         each isolate is named. \
                         You can also drop Sanger reads as FASTQ or FASTA.",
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
            "**{} of {}** can be used. They give sequences for [{}](?view=answer).",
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
                "Bases",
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
        let rows = Rows::new("Choose a read to see its trace", shown);
        Some(rows.saved_as(table).linked(link))
    };
    stack(vec![
        finding(headline),
        viewer(data, run, plate),
        data_table("traces-reads", rows),
        aside(format!(
            "Each read is trimmed to its best stretch, and fails if that stretch is shorter than {SHORTEST} bases. Two \
             reads are joined if their bases agree and their names differ only in primer name, plate well or serial \
             number. [Change the pairing](?view=data)."
        )),
        live(move || Some(downloads::reads(&run.get()?))),
    ])
}

/// Shows the chosen read, with a handle at each end of the stretch that is kept.
fn viewer(data: Data, run: Memo<Option<Run>>, plate: Memo<Option<(Arc<Plate>, Table)>>) -> AnyView {
    let asked = ask_of(move || Some((run.get()?, ShowTrace(TRACE.text()))));
    // The ends as they are being dragged, until the worker has caught up.
    let dragged = RwSignal::new(None::<Range<usize>>);
    let stored = Memo::new(move |last: Option<&Option<Excerpt>>| {
        asked
            .get()
            .map_or(last.cloned().flatten(), |reply| reply.answer.clone())
    });
    Effect::new(move || {
        stored.track();
        dragged.set(None);
    });
    Effect::new(move |is_later: Option<()>| {
        let is_another = TRACE.text() != stored.get_untracked().map(|excerpt| excerpt.read.name);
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
            .map_or(excerpt.call, |call| call.saturating_sub(1))
            .min(last);
        Some(excerpt)
    });
    let trim = move |calls: Option<Calls>| {
        if let Some(excerpt) = stored.get_untracked() {
            // The read stays on screen even if the trim makes it fail.
            address::correct(&TRACE.select(&excerpt.read.name));
            data.change(|settings| OfRead::replace(&mut settings.trims, &excerpt.read.name, calls));
        }
    };
    let handle = move |label: &'static str, is_last: bool| {
        let value = move || match shown.get().map(|excerpt| excerpt.read.plan.used) {
            Some(used) if is_last => used.end,
            Some(used) => used.start + 1,
            None => 1,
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
            dragged.get_untracked().inspect(|range| {
                trim(Some(Calls {
                    first: range.start + 1,
                    last: range.end,
                }))
            });
        };
        let calls = move || stored.get().map_or(1, |excerpt| excerpt.trace.calls.len());
        view! { <input type="range" aria-label=label min="1" max=calls prop:value=value on:input=drag on:change=drop /> }
    };
    let overview = Memo::new_with_compare(
        move |_| {
            shown
                .get()
                .map(|excerpt| Arc::new(draw::qualities(excerpt)))
        },
        |_, _| true,
    );
    let has_calls = Memo::new(move |_| shown.read().is_some());
    let tools = move || {
        let (read, (plate, _)) = (stored.get()?.read, plate.get()?);
        let isolates = plate
            .reads
            .iter()
            .filter_map(|read| Some((read.name.clone(), read.plan.isolate.clone()?)));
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
            view! { <div class="ends">{drawing(overview)}{handle("First base kept", false)}{handle("Last base kept", true)}</div> }.into_any(),
            aside(format!("The chart shows the [[quality]] of each base, and the dashed line marks quality {TRUSTED}. Drag a handle to change the trim, or choose a position to see its peaks.")),
            figure(
                "traces-peaks",
                "Each base is called from the highest peak, and the bar above it shows its quality. Bases in lower case \
                 are not used.",
                move || Some(draw::peaks("The peaks", vec![shown.get()?])),
            ),
        ]))
    };
    view! {
        <section id="traces-viewer" class="panel stack" aria-label="Selected read">
            {announced("prose", (move || stored.get().map(|excerpt| account(&excerpt)).unwrap_or_default()).into())}
            {notice(move || stored.get().and_then(|excerpt| excerpt.read.foreign_ends()).map(|note| literal(&note)).unwrap_or_default())}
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
            "was trimmed to bases **{}–{}** of {}",
            read.plan.used.start + 1,
            read.plan.used.end,
            words::count(trace.calls.len() as u64)
        ),
    };
    let lack = match (&trace.qualities, trace.calls.is_empty()) {
        (None, false) => {
            " This read has no quality scores, so it was trimmed by comparison with the nearest [[type strain]]."
        }
        _ => "",
    };
    format!("**{}** {fate}.{lack}", literal(&read.name))
}
