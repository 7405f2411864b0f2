//! Compares two runs side by side: a pinned run, and the run that the page shows now.

use std::cell::RefCell;

use leptos::prelude::*;
use otulab::{
    cluster::Method,
    metrics::Metric,
    plot::{Ink, Marks, Style},
    results::{self as draw, Analyse, Results, Run},
    settings::Settings,
    span::{Coverage, Span},
};

use crate::{
    state::*,
    ui::*,
    views::{Body, View, pairs::conspecific::curve},
};

/// The pinned run: the keys of its data as a query string, or [`KEPT`].
const PINNED: Key = Key::new("pinned");
/// Stands for a run on the user's own files. Its settings may quote those files, so they stay out of the address.
const KEPT: &str = "own";

pub const VIEW: View = View {
    name: "runs",
    question: "How does the result change with other data or settings?",
    slider: true,
    keys: &[PINNED],
    body: Body::Analysis(body),
};

thread_local! {
    static OWN_RUN: RefCell<String> = const { RefCell::new(String::new()) };
    static REPINNED: ArcTrigger = ArcTrigger::new();
}

/// The keys of an address that are settings, each with its value.
fn set_keys(address: &impl Keys) -> impl Iterator<Item = (&'static str, String)> {
    let with_value = move |name: &'static str| Some((name, address.text(Key::new(name))?));
    Settings::ALL
        .iter()
        .filter_map(move |setting| with_value(setting.name))
}

/// The algorithm of an address, or the default if that is not one of the paper's five.
fn method_of(address: &impl Keys) -> Method {
    address
        .get::<Method>(METHOD)
        .filter(|method| method.extra().is_none())
        .unwrap_or_default()
}

/// A short description of the run that an address names.
fn title(address: &impl Keys, method: Method) -> String {
    let start = format!(
        "{}, {}",
        Source::of(address).title(),
        words::algorithm(method)
    );
    set_keys(address).fold(start, |title, (key, value)| {
        format!("{title}, {key} {value}")
    })
}

/// The pinned run's source, settings, title and algorithm, or why that run cannot be shown. Reactive.
fn pinned_run() -> Option<Result<(Source, Settings, String, Method), String>> {
    REPINNED.with(Track::track);
    let query = PINNED.text()?;
    let query = if query == KEPT {
        OWN_RUN.with_borrow(String::clone)
    } else {
        query
    };
    Some(Address::parse(&query).and_then(|pinned| {
        let run = (
            Source::of(&pinned),
            settings(&pinned),
            title(&pinned, method_of(&pinned)),
            method_of(&pinned),
        );
        let is_open = !query.is_empty() && run.0.is_available();
        is_open
            .then_some(run)
            .ok_or("The files of that run are not open in this tab.".to_owned())
    }))
}

/// Pins the current run, and then applies `change` to the address.
fn pin(change: Select) {
    let mut query = set_keys(&Current)
        .fold(
            source().key().with(METHOD.name, method()),
            |all, (key, value)| all.with(key, value),
        )
        .to_string();
    if let Source::Own(_) = source() {
        OWN_RUN.set(std::mem::replace(&mut query, KEPT.to_owned()));
        REPINNED.with(Notify::notify);
    }
    address::go(&change.with(PINNED.name, query));
}

fn body(analysis: &Analysis) -> AnyView {
    let recipe = Memo::new(|_| pinned_run());
    withhold_embeds(|| PINNED.text().is_some_and(|query| query == KEPT));
    let (run, fault, latest) = (RwSignal::new(None), RwSignal::new(None), Latest::new());
    Effect::new(move || {
        let recipe = recipe.get();
        run.set(None);
        latest.spawn(async move {
            fault.set(recipe.clone().and_then(Result::err));
            if let Some(Ok((source, settings, ..))) = recipe {
                match source.load().await {
                    Ok(files) => run.set(Some(Run::new(files, settings))),
                    Err(failure) => fault.set(Some(failure.to_string())),
                }
            }
        });
    });
    let asked = ask_of(move || Some((run.get()?, Analyse::default())));
    let pinned = move || Some(asked.get()?.answer.clone());
    let methods = move || {
        let pinned = recipe.get().and_then(Result::ok);
        [method(), pinned.map_or(method(), |(.., method)| method)]
    };
    let title = || title(&Current, method());
    // A downloaded figure is seen without the page, so its legend must describe each run.
    let keys = move || {
        let pinned = recipe.get().and_then(Result::ok).map(|run| run.2);
        [
            format!("Now: {}", title()),
            format!("Pinned: {}", pinned.unwrap_or_default()),
        ]
    };
    let names = move || match recipe.get() {
        Some(Ok((_, _, pinned, _))) => format!(
            "**Now:** {}. **Pinned:** {}.",
            literal(&title()),
            literal(&pinned)
        ),
        _ => format!("**Now:** {}.", literal(&title())),
    };
    let marks = |analysis: &Analysis| Marks {
        best: None,
        full_length: false,
        ..analysis.marks()
    };
    let chart = |metric: Option<Metric>| {
        let make = analysis.with(move |analysis| {
            let (pinned, [now, then]) = (pinned(), keys());
            let mut runs = vec![(
                now.as_str(),
                Style::from(Ink::Text),
                analysis.results(),
                method(),
            )];
            runs.extend(
                pinned
                    .as_ref()
                    .map(|results| (then.as_str(), Style::nth(1), results, methods()[1])),
            );
            Some(draw::versus(&runs, metric, &marks(analysis)))
        });
        let id = format!("runs-{}", metric.map_or("otus", Metric::name));
        let caption = metric.map(|metric| metric.description(analysis.rank()));
        figure(&id, caption.unwrap_or_default(), make)
    };
    let curves = analysis.with(move |analysis| {
        let now = analysis.results().conspecific.clone();
        let then = pinned().and_then(|results| results.conspecific.clone());
        let [this, that] = keys();
        let mut curves = Vec::from_iter(curve(&this, Ink::Text.into(), now));
        curves.extend(curve(&that, Style::nth(1), then));
        let (rank, marks) = (analysis.rank(), marks(analysis));
        Some(draw::conspecific(&curves, rank, &marks, false))
    });
    let mut figures = vec![chart(None)];
    if analysis.results().optima.is_some() {
        figures.push(figure(
            "runs-conspecific",
            "Each curve is the [[conspecific probability]] in one run.",
            curves,
        ));
        figures.extend([Metric::MccSp, Metric::Bij].map(|metric| chart(Some(metric))));
    }
    let table = analysis.with(move |analysis| {
        let pinned = pinned()?;
        let runs = [analysis.results(), &pinned];
        let table = Results::versus(runs, methods(), analysis.threshold());
        Some(Rows::new(
            "Side by side",
            headed(table, &["Measure", "Now", "Pinned"]),
        ))
    });
    let has_none = Signal::derive(move || run.read().is_none() || asked.has_failed().get());
    // A change is offered only where it would change something.
    let against = |label, key: Key, value: &'static str, is_apt: bool| {
        let change = move || pin(key.select(value));
        live(move || (is_apt && !key.is_set()).then(|| button(label, change)))
    };
    let is_wider = match analysis.results().coverage {
        Coverage::Range(span) => span.shared(Span::V4) == Span::V4.length(),
        other => other == Coverage::FullLength,
    };
    let has_species = analysis.results().optima.is_some();
    stack(vec![
        finding(analysis.with(move |analysis| headline(analysis, pinned().as_ref(), methods()))),
        controls(vec![
            button("Pin this run", || pin(Select::default())),
            against("Pin, then cut to V4", REGION, "v4", is_wider),
            against(
                "Pin, then keep 2 per species",
                PER_SPECIES,
                "2",
                has_species,
            ),
            live(|| PINNED.is_set().then(|| button("Unpin", || PINNED.set("")))),
        ]),
        notice(move || {
            let fault: Option<String> = fault.get();
            fault
                .map(|reason| format!("**The pinned run cannot be shown.** {}", literal(&reason)))
                .unwrap_or_default()
        }),
        asked.failure(),
        aside(names),
        columns(figures),
        unless(has_none, data_table("runs-table", table)),
    ])
}

fn headline(analysis: &Analysis, pinned: Option<&Results>, methods: [Method; 2]) -> String {
    let Some(pinned) = pinned else {
        return "**Pin this run** to keep the current result. Then change the data, a setting or the algorithm. Both \
         runs will appear on the same charts.".to_owned();
    };
    let (runs, threshold) = ([analysis.results(), pinned], analysis.threshold());
    let best = runs.map(|run| Some(run.best(None)?.range()));
    let [now, then] = [0, 1].map(|at| match runs[at].sweep.get(methods[at], threshold) {
        Some(scores) => words::counted(scores.otus, "OTU"),
        None => "no result".to_owned(),
    });
    let otus = format!(
        "At {} this run has {now}, and the pinned run has {then}.",
        words::threshold(threshold)
    );
    match best {
        [Some(now), Some(then)] => format!(
            "The [[best threshold]] is **{now}** now, and **{then}** in the pinned run. {otus}"
        ),
        _ => otus,
    }
}
