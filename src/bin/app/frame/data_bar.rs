//! The bar that chooses what is analysed: the dataset, the region, and the rarely used settings.

use leptos::prelude::*;
use otulab::{
    Rank,
    input::examples,
    settings::{Region, Setting, Settings},
};

use super::files;
use crate::{state::*, ui::*, views};

/// In the Data menu, the value for the user's own files is this prefix and their number.
const OWN_PREFIX: &str = "own:";
const LINK_PREFIX: &str = "link:";

/// The row of controls above every view.
pub fn data_bar() -> AnyView {
    let [more, guiding, pasting] = [(); 3].map(|()| RwSignal::new(false));
    let data = expect_context::<Data>();
    let digest = move || {
        let is_own = |analysis: &Analysis| !matches!(analysis.source, Source::Example(_));
        let is_shown = data.is_current() && *views::current() != views::data::summary::VIEW;
        let analysis = data
            .last
            .get()
            .filter(|analysis| is_shown && is_own(analysis))?;
        Some(untrack(|| views::data::summary::digest(&analysis)))
    };
    view! {
        <section class="data-bar" aria-label="Data and settings">
            <div class="controls">
                {datasets()}
                {group("region", vec![regions()])}
                {group("more", vec![toggle("Settings", more)])}
                {group("own", vec![toggle("Which files?", guiding), toggle("Paste", pasting), files::picker()])}
            </div>
            <div class="panel stack" hidden=move || !more.get()>{rare_settings()}</div>
            {files::guide(guiding)}
            {files::paste_box(pasting)}
            {live(chips)}
            {live(digest)}
        </section>
    }
    .into_any()
}

/// A button for each setting that differs from its default, so that no filter is hidden. Clicking it resets the
/// setting.
fn chips() -> Option<AnyView> {
    let shown = Settings::ALL
        .iter()
        .filter(|setting| !setting.is_edit() && setting.name != "sampling");
    let chip = |setting: &Setting| {
        let (key, name) = (Key::new(setting.name), setting.name);
        let value = key.text()?;
        let text = match name {
            "taxon" => format!("Only {}", value.replace(',', ", ")),
            "region" => format!("Cut to {}", value.parse::<Region>().ok()?.title()),
            "floor" => format!("Minimum identity: {value}"),
            _ if setting.is_switch() => words::capital(name.replace('-', " ")),
            _ => format!("{}: {value}", words::capital(name.replace('-', " "))),
        };
        let (label, is_region) = (format!("Clear the setting: {text}"), name == "region");
        Some(
            view! { <button type="button" class="chip" class:narrow=is_region aria-label=label on:click=move |_| key.set("")>{text}</button> },
        )
    };
    let chips = Vec::from_iter(shown.filter_map(chip));
    (!chips.is_empty() && !LESSON.is_set())
        .then(|| view! { <div class="chips">{chips}</div> }.into_any())
}

fn datasets() -> AnyView {
    let name = |source| match source {
        Source::Example(example) => example.name.to_owned(),
        Source::Link(link) => format!("{LINK_PREFIX}{link}"),
        Source::Own(number) => format!("{OWN_PREFIX}{number}"),
    };
    let sources = || {
        examples::ALL
            .iter()
            .map(Source::Example)
            .chain(data::own_sources())
    };
    let choices = Signal::derive(move || {
        // Files that were edited and opened again share a title, so repeats are numbered.
        let titles: Vec<_> = sources()
            .map(|source| (name(source), source.title()))
            .collect();
        let numbered = |(at, (name, title)): (usize, &(String, String))| {
            let earlier = titles[..at].iter().filter(|(_, other)| other == title);
            match earlier.count() {
                0 => (name.clone(), title.clone()),
                before => (name.clone(), format!("{title} ({})", before + 1)),
            }
        };
        titles.iter().enumerate().map(numbered).collect()
    });
    let value = Signal::derive(move || name(data::source()));
    let choose = Callback::new(move |value: String| {
        if let Some(source) = untrack(sources).find(|&source| name(source) == value) {
            address::go(&source.resume());
        }
    });
    menu_with("Data", value, choices, choose)
}

fn regions() -> AnyView {
    let region = || REGION.get::<Region>().unwrap_or_default();
    let data = expect_context::<Data>();
    let choices = Signal::derive(move || {
        let mut regions = vec![Region::Whole];
        if !data.is_other_marker() {
            regions.extend(Region::PRESETS);
            regions.push(Region::Common);
        }
        if !regions.contains(&region()) {
            regions.push(region());
        }
        regions
            .iter()
            .map(|region| match region {
                // The sequences may be amplicons, so "whole" could be mistaken for the whole gene.
                Region::Whole => (region.to_string(), "Not cut".to_owned()),
                _ => (region.to_string(), region.title()),
            })
            .collect()
    });
    menu_with(
        "Region",
        Signal::derive(move || region().to_string()),
        choices,
        Callback::new(|value| REGION.set(value)),
    )
}

fn rare_settings() -> Vec<AnyView> {
    let floors = [960, 950, 940, 920, 900, 850, 800, 700]
        .into_iter()
        .filter_map(Threshold::from_tenths);
    let floors: Choices = floors
        .map(otulab::plot::words::threshold)
        .map(|label| (label.trim_end_matches('%').to_owned(), label))
        .collect();
    let per_species = choices(&[
        ("", "All"),
        ("1", "1"),
        ("2", "At most 2"),
        ("3", "At most 3"),
        ("5", "At most 5"),
        ("10", "At most 10"),
    ]);
    let identities = choices(&[
        ("", "Without overhangs"),
        ("columns", "All columns, as in the paper"),
        ("onegap", "A gap counts once, as in mothur"),
    ]);
    let ranks: Choices = Rank::ALL
        .iter()
        .rev()
        .map(|rank| (rank.to_string(), rank.to_string()))
        .collect();
    let keep_strands = Callback::new(|on| STRAND.set(if on { "keep" } else { "" }));
    let fields = vec![
        menu("Assemblies per species", PER_SPECIES, "", per_species),
        menu("Minimum identity", FLOOR, "96", floors),
        menu("Identity definition", IDENTITY, "", identities),
        menu("Rank that OTUs should match", RANK, "species", ranks),
        entry("Only these taxa", TAXON, "Bacillus, Streptococcus"),
        entry(
            "Your own primers, or E. coli positions",
            REGION,
            "FORWARD,REVERSE or 100-800",
        ),
        entry("Random seed", SEED, "0"),
    ];
    let switches = vec![
        switch(
            "High quality only: exclude assemblies with ambiguity codes",
            HIGH_QUALITY,
        ),
        switch("Keep fragments and ambiguous sequences", KEEP_ALL),
        switch_with(
            "Do not reverse-complement any sequence".to_owned(),
            Signal::derive(|| STRAND.get() == Some(otulab::settings::Strand::Keep)),
            keep_strands,
        ),
    ];
    vec![
        group("fields", fields),
        group("controls", switches),
        aside(
            "An [[assembly]] is one sequenced genome. The [[floor|minimum identity]] is the lowest threshold that is \
             tried, and lowering it makes the analysis slower. The seed affects random draws and OptiClust.",
        ),
    ]
}
