//! Everything that surrounds a view: the navigation, the choice of data, messages and the slider. Start with [`app`].

mod banner;
mod data_bar;
mod embed;
mod files;
mod navigation;
mod progress;
mod slider;

use leptos::prelude::*;

use crate::{
    lessons::{self, Course},
    state::*,
    ui::*,
    views::{self, Body},
};

/// The whole page.
pub fn app() -> AnyView {
    route::register(views::routes());
    address::start();
    links::follow_selections();
    let data = Data::start();
    provide_context(data);
    let course = Course::start(views::learn::values::fill);
    provide_context(course);
    let current = Memo::new(|_| views::current());
    Effect::new(move || {
        let title = course.title().unwrap_or(current.get().heading(data));
        document().set_title(&format!("{title} · OTU Lab"));
    });

    let state = move || match data.phase.get() {
        Phase::Idle => "idle",
        Phase::Running => "running",
        Phase::Done => "done",
        Phase::Error => "error",
    };
    let is_current = Memo::new(move |_| data.is_current());
    let framed = |part: fn() -> AnyView| live(move || (!EMBED.is_set()).then(|| untrack(part)));
    let has_slider = Memo::new(move |_| {
        current.get().slider
            && current.get().suits(data)
            && !EMBED.is_set()
            && course.shows("slider")
    });
    let dock = move || {
        let shown = has_slider.get();
        data.last
            .get()
            .filter(|_| shown)
            .map(|analysis| slider::dock(&analysis))
    };
    let needs_data = move || matches!(current.get().body, Body::Analysis(_));
    let shows_data = move || {
        needs_data()
            || (["data", "paper"].contains(&current.get().name) && current.get().shows_data())
            || (!route::of(&Current).aligns && data.run().is_none())
    };
    // The views under Learn hide the choice of data, but still take dropped files.
    let has_data_bar = move || course.shows("data-bar") && current.get().shows_data();
    let body = move || {
        course.track_retries();
        match current.get().body {
            Body::Analysis(body) => data.last.get().map(|analysis| untrack(|| body(&analysis))),
            Body::Plain(body) => Some(untrack(body)),
        }
    };
    view! {
        {framed(navigation::masthead)}
        <main data-state=state data-waits=|| crate::state::backend::is_changing().to_string() data-threads=|| backend().threads() class:embed=|| EMBED.is_set() class:lesson=|| LESSON.is_set()>
            {lessons::opening(course)}
            <div class="stage" data-waiting=move || course.is_waiting().to_string()>
                <style>{move || course.style()}</style>
                <div hidden=move || !has_data_bar()>{framed(data_bar::data_bar)}</div>
                {banner::banner(data)}
                {framed(navigation::places)}
                {navigation::sections(true)}
                <div class="result" inert=move || !is_current.get()>{live(dock)}</div>
                <div class="view">
                    <h1 id="question" tabindex="-1" class:unseen=|| EMBED.is_set() hidden=|| LESSON.is_set()>
                        {move || current.get().heading(data)}
                    </h1>
                    {progress::progress()}
                    {notice(method_note)}
                    {embed::absence(data)}
                    {live(move || (shows_data() && !is_current.get()).then(|| empty_state(data)).flatten())}
                    <div class="result" inert=move || needs_data() && !is_current.get()>{live(body)}</div>
                </div>
                {navigation::sections(false)}
            </div>
            {lessons::closing(course)}
            {live(|| EMBED.is_set().then(embed::link_to_app))}
            {glossary::card()}
            {framed(files::drop_zone)}
        </main>
        {framed(colophon)}
    }
    .into_any()
}

fn method_note() -> String {
    let Some(chosen) = METHOD.get().filter(|_| is_method_replaced(&Current)) else {
        return String::new();
    };
    let [shown, chosen] = [method(), chosen].map(words::algorithm_term);
    format!(
        "This view compares the paper’s five algorithms, so it shows {shown} instead of {chosen}."
    )
}

/// What is shown when there is no result, and no analysis is running.
fn empty_state(data: Data) -> Option<AnyView> {
    if !data::source().is_available() {
        return Some(stack(vec![
            finding(
                "This link refers to files that are not open in this tab. **Open the files** to see the result.",
            ),
            paragraph(
                "Sequences never leave the machine they were opened on, so a link contains only the settings. Drop the \
                 files anywhere on this page, or [look at an example](?own=).",
            ),
        ]));
    }
    if data::is_deferred() {
        return route::of(&Current).aligns.then(|| stack(vec![
            finding("Comparing all 20,000 named species with each other takes about three minutes."),
            paragraph("Most questions need only one genus. [Find the best region and primers for a genus](?view=regions&species=Bacillus), or name the genera to analyse."),
            controls(vec![entry("Only these taxa", TAXON, "Bacillus, Streptococcus"), button("Analyse all of them", data::analyse_all)]),
        ]));
    }
    matches!(data.phase.get(), Phase::Idle | Phase::Error).then(|| {
        stack(vec![
            paragraph(
                "There is no result yet. Change the data or the settings above, or try again.",
            ),
            controls(vec![button("Try again", move || data.retry())]),
        ])
    })
}

fn colophon() -> AnyView {
    let text = || {
        format!(
            "OTU Lab {} repeats the analysis of [Edgar (2018), *Updating the 97% identity threshold for 16S ribosomal RNA \
             OTUs*](https://doi.org/10.1093/bioinformatics/bty113). It runs in this tab on {}, and your sequences never \
             leave your machine.",
            env!("CARGO_PKG_VERSION"),
            otulab::plot::words::counted(backend().threads(), "thread")
        )
    };
    view! { <footer class="colophon">{aside(text)}</footer> }.into_any()
}
