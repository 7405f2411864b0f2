//! Simulates reads from known genomes, and shows the OTUs that three methods make from them.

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
/// The species in the community, separated by commas.
const COMMUNITY: Key = Key::new("community");
/// The simulation's random seed. It is separate from the setting `seed`, because changing that would start
/// another analysis.
const DRAW: Key = Key::new("draw").checked(|text| within::<u64>(text, 0.0, 1e9));

pub const VIEW: View = View {
    name: "simulator",
    question: "What do sequencing errors do to OTUs?",
    slider: false,
    keys: &[DEPTH, ERRORS, CHIMERAS, COMMUNITY, DRAW],
    body: Body::Plain(body),
};

const CAVEAT: &str = "**These reads are simulated.** They come from the [[V4]] regions of real genomes, but their errors \
    come from a simple model. The simulation shows what can go wrong, not how often it does in real data.";
const METHODS: &str = "Naive clustering trusts every [[read]]. [[UPARSE]] and [[UNOISE3]] first remove poor reads, rare \
    sequences and [[chimera|chimeras]]. UNOISE3 makes the [[ZOTU|ZOTUs (ASVs)]]. Only the blue OTUs are correct.";

fn within<T: std::str::FromStr + ToString>(text: &str, low: f64, high: f64) -> Result<(), String> {
    let parsed = text.parse::<T>().ok();
    match parsed.and_then(|value| value.to_string().parse::<f64>().ok()) {
        Some(number) if (low..=high).contains(&number) => Ok(()),
        _ => Err(format!("Use a number from {low} to {high}")),
    }
}

/// The simulation that an address asks for.
pub fn recipe(address: &impl Keys) -> Recipe {
    let usual = Recipe::default();
    let names = address
        .text(COMMUNITY)
        .unwrap_or_else(|| Recipe::SPECIES.join(","));
    Recipe {
        species: names
            .split(',')
            .map(|name| name.trim().to_owned())
            .collect(),
        depth: address.get(DEPTH).unwrap_or(usual.depth),
        errors: address.get(ERRORS).unwrap_or(usual.errors),
        chimeras: address.get(CHIMERAS).unwrap_or(usual.chimeras),
        seed: address.get(DRAW).unwrap_or(usual.seed),
        ..usual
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
                match backend()
                    .ask(&Run::default(), SimulateFiles { recipe })
                    .await
                {
                    Ok(files) => take(data, files),
                    Err(failure) => failure.alert_unless_cancelled(),
                }
            });
        }
    };
    let detail = |text: &'static str| move || if shows_details() { text } else { "" };
    let sliders = vec![
        slider("Depth", DEPTH, ["500", "20000", "500"], |recipe| {
            (
                recipe.depth.to_string(),
                words::counted(recipe.depth, "read pair"),
            )
        }),
        slider("Error rate", ERRORS, ["0", "3", "0.1"], |recipe| {
            (
                recipe.errors.to_string(),
                format!("{}% of bases", recipe.errors),
            )
        }),
        slider("Chimeras", CHIMERAS, ["0", "30", "1"], |recipe| {
            (
                recipe.chimeras.to_string(),
                format!("{}% of molecules", recipe.chimeras),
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
            "Every species has the same number of cells, but a species with more copies of the gene (×) gives more reads. \
             Identical copies are counted once here, so real cells have more copies than shown. Real PCR adds further \
             biases.",
            move || Some(results::read_shares(&asked.get()?.answer)),
        ),
        folded(
            "The OTUs of naive clustering",
            vec![data_table("simulator-naive", move || {
                Some(mock::verdicts(&asked.get()?.answer.mocks[0]))
            })],
        ),
        folded("Choose the genomes", vec![community(ready)]),
        controls(vec![
            button("Simulate again", || {
                DRAW.set(untrack(|| recipe(&Current)).seed + 1)
            }),
            button("Analyse these reads", with_files(analyse)),
            button("Download the reads", with_files(save)),
        ]),
    ])
}

fn headline(trial: &Trial) -> String {
    let [naive, uparse, zotus] = trial
        .mocks
        .each_ref()
        .map(|mock| mock.verdicts.len() as u64);
    format!(
        "From {}, naive 97% clustering makes **{}**, of which {} real. UPARSE makes {}, and denoising makes {}.",
        words::counted(trial.shares.len(), "species"),
        words::counted(naive, "OTU"),
        match trial.mocks[0].count(Class::Exact) {
            1 => "1 is".to_owned(),
            exact => format!("{exact} are"),
        },
        words::counted(uparse, "OTU"),
        words::counted(zotus, "ZOTU")
    )
}

/// `read` returns the slider's value, and that value in words.
fn slider(
    label: &'static str,
    key: Key,
    range: [&'static str; 3],
    read: fn(&Recipe) -> (String, String),
) -> AnyView {
    let [min, max, step] = range;
    let value = move || read(&recipe(&Current)).0;
    let text = move || read(&recipe(&Current)).1;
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
            .flat_map(|reply| &reply.answer)
            .filter(|name| !chosen.contains(name));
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
                .filter(|other| *other != own)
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
        controls(vec![
            menu,
            button("Reset to the default species", || COMMUNITY.set("")),
        ]),
    ])
}

fn analyse(data: Data, sources: Vec<Source>) {
    let file = |source: &Source| gloo::file::File::new(&source.name, &source.bytes[..]);
    let files = sources
        .iter()
        .map(|source| AsRef::<web_sys::File>::as_ref(&file(source)).clone());
    data.open(files.collect());
    keys::VIEW.set(reads::VIEW.name);
}

fn save(_: Data, sources: Vec<Source>) {
    for source in sources {
        download::save(&source.name, "text/plain", &source.bytes);
    }
}
