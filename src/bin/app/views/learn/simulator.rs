//! Simulated reads, whose truth is known, and what three methods make of them.

use leptos::{prelude::*, task::spawn_local};
use otulab::{
    input::Source,
    reads::{Class, Rate, Recipe, Trial},
    results::{self, ListSpecies, Run, Simulate, SimulateFiles},
};

use crate::views::data::{mock, reads};
use crate::{
    lessons::shows_details,
    state::*,
    ui::*,
    views::{Body, View},
};

const DEPTH: Key = Key::new("depth")
    .continuous()
    .checked(|text| within::<u32>(text, 500.0, 20_000.0));
const ERRORS: Key = Key::new("errors")
    .continuous()
    .checked(|text| within::<Rate>(text, 0.0, 3.0));
const CHIMERAS: Key = Key::new("chimeras")
    .continuous()
    .checked(|text| within::<Rate>(text, 0.0, 30.0));
/// Species, with commas between them.
const COMMUNITY: Key = Key::new("community");
/// The seed. It is not the data's, whose change would start another analysis.
const DRAW: Key = Key::new("draw").checked(|text| within::<u64>(text, 0.0, 1e9));

pub const VIEW: View = View {
    name: "simulator",
    question: "What do sequencing errors do to OTUs?",
    slider: false,
    keys: &[DEPTH, ERRORS, CHIMERAS, COMMUNITY, DRAW],
    body: Body::Plain(body),
};

const CAVEAT: &str = "**These reads are simulated.** They are drawn from the [[V4]] regions of real genomes, but \
    their errors come from a simple model, so this shows how things go wrong, not how often.";
const METHODS: &str = "Naive clustering takes every [[read]] at its word. [[UPARSE]] and [[UNOISE3]], which makes \
    the [[ZOTU|ZOTUs]], first drop poor reads, rare sequences and [[chimera|chimeras]]. Only blue is real.";

fn within<T: std::str::FromStr + ToString>(text: &str, low: f64, high: f64) -> Result<(), String> {
    let number = text
        .parse::<T>()
        .ok()
        .and_then(|it| it.to_string().parse().ok());
    (number
        .filter(|number| (low..=high).contains(number))
        .map(drop))
    .ok_or_else(|| format!("Use a number from {low} to {high}"))
}

/// The simulation that an address asks for.
pub fn recipe(address: &impl Keys) -> Recipe {
    let usual = Recipe::default();
    let names = address
        .text(COMMUNITY)
        .unwrap_or_else(|| Recipe::SPECIES.join(","));
    Recipe {
        species: names.split(',').map(|it| it.trim().to_owned()).collect(),
        depth: address.get(DEPTH).unwrap_or(usual.depth),
        errors: address.get(ERRORS).unwrap_or(usual.errors),
        chimeras: address.get(CHIMERAS).unwrap_or(usual.chimeras),
        seed: address.get(DRAW).unwrap_or(usual.seed),
        ..usual
    }
}

fn warn(failure: &Failure) {
    if !failure.is_cancelled() {
        failure.alert();
    }
}

fn body() -> AnyView {
    let ready = example_ready(Recipe::EXAMPLE, true.into());
    let query = move || ready.get().map(|()| recipe(&Current));
    let asked = ask_of(move || Some((Run::default(), Simulate { recipe: query()? })));
    let data = expect_context::<Data>();
    let with_files = move |take: fn(Data, Vec<Source>)| {
        move || {
            let Some(recipe) = untrack(query) else { return };
            spawn_local(async move {
                (backend()
                    .ask(&Run::default(), SimulateFiles { recipe })
                    .await)
                    .map_or_else(|it| warn(&it), |files| take(data, files));
            });
        }
    };
    let detail = |text: &'static str| move || if shows_details() { text } else { "" };
    let sliders = vec![
        slider("Depth", DEPTH, ["500", "20000", "500"], |it| {
            (it.depth.to_string(), words::counted(it.depth, "read pair"))
        }),
        slider("Error rate", ERRORS, ["0", "3", "0.1"], |it| {
            (it.errors.to_string(), format!("{}% of letters", it.errors))
        }),
        slider("Chimeras", CHIMERAS, ["0", "30", "1"], |it| {
            (
                it.chimeras.to_string(),
                format!("{}% of molecules", it.chimeras),
            )
        }),
    ];
    stack(vec![
        notice(detail(CAVEAT)),
        awaited_finding(move || asked.settled(headline)),
        group("recipe", sliders),
        asked.failure(),
        figure("simulator-otus", detail(METHODS), move || {
            Some(results::simulation(&asked.get()?.answer, shows_details()))
        }),
        figure(
            "simulator-shares",
            "Every species has as many cells, but each copy of the gene (×) is read. The built-in genomes list \
             only copies that differ, so real cells have more. Real PCR adds biases of its own.",
            move || Some(results::read_shares(&asked.get()?.answer)),
        ),
        folded(
            "What each naive OTU is",
            vec![data_table("simulator-naive", move || {
                Some(mock::verdicts(&asked.get()?.answer.mocks[0]))
            })],
        ),
        folded("Choose the genomes", vec![community(ready)]),
        controls(vec![
            button("Draw again", || {
                DRAW.set(untrack(|| recipe(&Current)).seed + 1)
            }),
            button("Analyse these reads", with_files(analyse)),
            button("Download them", with_files(save)),
        ]),
    ])
}

fn headline(trial: &Trial) -> String {
    let [naive, uparse, zotus] = trial.mocks.each_ref().map(|it| it.verdicts.len() as u64);
    format!(
        "From {}, naive 97% clustering makes **{}**, of which {} real. UPARSE makes {}, and denoising {}.",
        words::counted(trial.shares.len(), "species"),
        words::counted(naive, "OTU"),
        match trial.mocks[0].count(Class::Exact) {
            1 => "1 is".to_owned(),
            exact => format!("{exact} are"),
        },
        words::count(uparse),
        words::counted(zotus, "ZOTU")
    )
}

/// `read` gives the slider's value, and that value in words.
fn slider(
    label: &'static str,
    key: Key,
    range: [&'static str; 3],
    read: fn(&Recipe) -> (String, String),
) -> AnyView {
    let [min, max, step] = range;
    let (value, text) = (
        move || read(&recipe(&Current)).0,
        move || read(&recipe(&Current)).1,
    );
    view! {
        <label class="field">
            <span>{label}" "<strong>{text}</strong></span>
            <input
                id=key.name
                type="range"
                min=min
                max=max
                step=step
                prop:value=value
                aria-valuetext=text
                on:input=move |event| key.set(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

/// A check box for each species of the community, and a menu of all others.
fn community(ready: Loaded<()>) -> AnyView {
    let chosen = Memo::new(|_| recipe(&Current).species);
    let species = move || chosen.get();
    let known = ask_of(move || ready.get().map(|()| (Run::default(), ListSpecies)));
    let others = Signal::derive(move || {
        let (chosen, known) = (species(), known.get());
        let names = known
            .iter()
            .flat_map(|it| &it.answer)
            .filter(|it| !chosen.contains(it));
        let mut choices = choices(&[("", "Choose…")]);
        choices.extend(names.map(|name| (name.clone(), name.clone())));
        choices
    });
    let add = move |name: String| COMMUNITY.set([untrack(species), vec![name]].concat().join(","));
    let member = move |name: String| {
        let own = name.clone();
        let leave = move |_| {
            let rest: Vec<_> = untrack(species)
                .into_iter()
                .filter(|it| *it != own)
                .collect();
            COMMUNITY.set(rest.join(","));
        };
        switch_with(name, Signal::stored(true), Callback::new(leave))
    };
    let members = live(move || {
        Some(group(
            "community",
            species().into_iter().map(member).collect(),
        ))
    });
    let menu = menu_with(
        "Add a species",
        Signal::stored(String::new()),
        others,
        Callback::new(add),
    );
    stack(vec![
        members,
        controls(vec![menu, button("The usual twelve", || COMMUNITY.set(""))]),
    ])
}

fn analyse(data: Data, sources: Vec<Source>) {
    let file = |it: &Source| gloo::file::File::new(&it.name, &it.bytes[..]);
    let files = sources
        .iter()
        .map(|it| AsRef::<web_sys::File>::as_ref(&file(it)).clone());
    data.open(files.collect());
    keys::VIEW.set(reads::VIEW.name);
}

fn save(_: Data, sources: Vec<Source>) {
    (sources.iter()).for_each(|it| download::save(&it.name, "text/plain", &it.bytes));
}
