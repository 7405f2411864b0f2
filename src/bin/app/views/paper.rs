//! The paper as one article: each claim with its verdict and a chart, and then the reply to it.

use std::sync::Arc;

use leptos::prelude::*;
use otulab::{
    Rank,
    cluster::Method,
    metrics::Metric,
    plot::{Figure, Marks, Style},
    results::{
        self as draw, Curve, Published, Results,
        paper::{Claim, Evidence, GatherEvidence, Support, Tradeoff, Trial, claims, tradeoff},
    },
};

use crate::{
    state::*,
    ui::*,
    views::{Body, View},
};

/// Whether the claims are tested on the open data instead of the built-in genomes.
pub const MINE: Key = Key::new("mine").switch();

pub const VIEW: View = View {
    name: "paper",
    question: "Do the claims of Edgar (2018) hold?",
    slider: false,
    keys: &[MINE],
    body: Body::Plain(body),
};

fn body() -> AnyView {
    let data = expect_context::<Data>();
    let is_own = Memo::new(|_| MINE.is_set());
    let content = move || match is_own.get() {
        true => data
            .last
            .get()
            .filter(|_| data.is_current())
            .map(|analysis| untrack(|| of_own_data(&analysis))),
        false => Some(untrack(of_examples)),
    };
    let options = choices(&[("", "The built-in genomes"), ("1", "My own data")]);
    stack(vec![
        controls(vec![segments("Test the claims on", MINE, "", options)]),
        live(content),
    ])
}

fn of_examples() -> AnyView {
    let evidence = loaded(true.into(), async || {
        data::paper_evidence().await.map(Arc::new)
    });
    let about = "We repeated the paper’s analysis on [a different set of genomes](?view=data&example=genomes), with \
        one 16S gene from each. Rows marked “one assembly per species” use [a separate, smaller set with the \
        distinct 16S copies of each genome](?view=data&example=paralogs).";
    stack(vec![
        live(move || evidence.is_pending().then(|| awaited_finding(|| None))),
        live(move || {
            evidence
                .get()
                .map(|evidence| untrack(|| article(&evidence, about, false)))
        }),
    ])
}

fn of_own_data(analysis: &Analysis) -> AnyView {
    let template = loaded(true.into(), async || backend().template().await);
    let needs_reference =
        analysis.results().optima.is_some() && analysis.results().coverage.is_16s();
    let reference = analysis.reference_ready(needs_reference.into());
    let asked = ask(analysis, move |_| {
        let template = template
            .get()
            .filter(|_| !(needs_reference && reference.is_pending()))?;
        Some(GatherEvidence {
            is_own: true,
            template,
        })
    });
    let about = format!(
        "The claims were tested on **{}**. To test them on other data, open a file with known species.",
        literal(&analysis.source.title())
    );
    stack(vec![
        asked.failure(),
        asked.block(move |evidence| article(&Arc::new(evidence.clone()), &about, true)),
    ])
}

fn article(evidence: &Arc<Evidence>, about: &str, is_own: bool) -> AnyView {
    let all = claims(evidence);
    let mut blocks = vec![
        finding(headline(&all, is_own)),
        paragraph(format!("{about} {}", Support::RULE)),
    ];
    blocks.extend(
        (1..)
            .zip(&all)
            .map(|(number, claim)| claim_section(number, claim, evidence, is_own)),
    );
    blocks.extend((!evidence.tradeoffs.is_empty()).then(|| reply(evidence, is_own)));
    group("stack article", blocks)
}

fn headline(all: &[Claim], is_own: bool) -> String {
    let count = |verdict| {
        all.iter()
            .filter(|claim| claim.verdict() == verdict)
            .count()
    };
    let data = if is_own {
        "This data"
    } else {
        "The built-in data"
    };
    let mut text = format!(
        "{data} reproduces **{} of the paper’s {} claims**.",
        count(Support::Reproduced),
        all.len()
    );
    for (verdict, verb) in [
        (Support::Partly, "partly reproduces"),
        (Support::NotReproduced, "contradicts"),
        (Support::Untestable, "cannot test"),
    ] {
        if count(verdict) > 0 {
            let claims = words::counted(count(verdict), "other claim");
            text += &format!(" The data {verb} {claims}.");
        }
    }
    text
}

fn claim_section(number: u32, claim: &Claim, evidence: &Arc<Evidence>, is_own: bool) -> AnyView {
    let verdict = claim.verdict();
    let has_figures = claim.checks.iter().any(|check| !check.paper.is_empty());
    let row = |check: &draw::paper::Check| {
        let paper = if check.paper.is_empty() {
            "not given"
        } else {
            &check.paper
        };
        view! {
            <tr>
                <th scope="row">{check.subject.clone()}</th>
                <td data-heading="The paper" hidden=!has_figures>{paper.to_owned()}</td>
                <td data-heading="This data">{check.ours.clone()}</td>
                <td data-passes=check.passes.to_string()>{if check.passes { "Passes" } else { "Fails" }}</td>
            </tr>
        }
    };
    let (id, own) = (claim.id, evidence.clone());
    let (caption, view, example) = explanation(id);
    let link = if is_own {
        format!("view={view}")
    } else {
        format!("view={view}&{example}")
    };
    let content = match verdict {
        Support::Untestable => paragraph(format!("A test of this claim needs {}.", claim.needs)),
        _ => columns(vec![
            stack(vec![
                view! {
                    <table class="checks">
                        <thead><tr><td /><th hidden=!has_figures>"The paper"</th><th>"This data"</th><th>"Check"</th></tr></thead>
                        <tbody>{claim.checks.iter().map(row).collect_view()}</tbody>
                    </table>
                }
                .into_any(),
                aside(format!("**How this is judged.** {}", literal(claim.rule))),
                paragraph(format!("[Explore this claim](?{link}).")),
            ]),
            figure(&format!("paper-{id}"), caption, move || chart(id, &own)),
        ]),
    };
    view! {
        <section class="stack claim" data-verdict=verdict.label()>
            <h2>{format!("{number}. {}", claim.statement)}</h2>
            <p class="aside"><strong class="stamp">{verdict.label()}</strong>" The paper says this in "{claim.section}"."</p>
            {content}
        </section>
    }
    .into_any()
}

/// For a claim: the chart's caption, the view that shows more, and the example to open in that view.
fn explanation(id: &str) -> (&'static str, &'static str, &'static str) {
    const GENOMES: &str = "example=genomes";
    const SOIL: &str = "example=soil100";
    match id {
        "thresholds" => (
            "Each mark is the best threshold for one algorithm and one score. The scores are the richness ratio \
             ([[RR]]), the Matthews correlation with species ([[MCC_sp]]), the bijection score ([[Bij]]) and \
             normalised mutual information ([[NMI]]).",
            "optima",
            GENOMES,
        ),
        "algorithms" => (
            "Each curve is one algorithm. Compare the heights of their peaks.",
            "scores",
            GENOMES,
        ),
        "metrics" => (
            "Compare the threshold at which this score peaks with the peak of [[Bij]] in the chart above.",
            "scores",
            GENOMES,
        ),
        "data" => (
            "Compare these marks with the marks in the chart of claim 1.",
            "optima",
            "example=genomes&region=v4",
        ),
        "probability" => (
            "Each curve is one dataset. A break in a curve means that the dataset has no pairs at that identity, or \
             lacks most of them because duplicate sequences were removed.",
            "conspecific",
            GENOMES,
        ),
        "triplets" => (
            "In an [[adverse triplet]], A is close to B and B is close to C, but A is not close to C. Data with fewer \
             species has fewer close relatives, and so fewer triplets.",
            "triplets",
            "example=paralogs&per-species=1",
        ),
        "nast" => (
            "Below the diagonal, NAST gives the lower identity. Many pairs fall on the same point, especially on \
             the diagonal. The paper counted only the points. The table also counts the pairs.",
            "nast",
            SOIL,
        ),
        "mcc" => (
            "[[MCC_SW]], the Matthews correlation of Schloss and Westcott, measures only how well the OTUs follow \
             the threshold. It does not use the species names.",
            "triplets",
            GENOMES,
        ),
        _ => (
            "A species is matched if it has exactly one OTU to itself. At 100%, the OTUs are [[ZOTU|ZOTUs (ASVs)]].",
            "species",
            "example=paralogs&threshold=100",
        ),
    }
}

fn marks(results: &Results) -> Marks {
    Marks {
        full_length: false,
        ..results.marks(Method::default(), Threshold::CONVENTIONAL, None)
    }
}

/// The chart of a claim. Its title names the dataset.
fn chart(id: &str, evidence: &Evidence) -> Option<Figure> {
    let find = |databases: &[Published]| {
        let trials = || evidence.trials.iter();
        let like = |database: &Published| trials().find(|trial| trial.like == Some(*database));
        databases.iter().find_map(like).or(evidence.trials.first())
    };
    let trial = match id {
        "data" => find(&[Published::HiQV41, Published::HiQV4]),
        "triplets" => find(&[Published::HiQFL1]),
        _ => find(&[]),
    }?;
    let (results, mut marks) = (&trial.results, marks(&trial.results));
    let mut name = trial.name();
    let figure = match id {
        "thresholds" | "data" => {
            draw::optima("The best thresholds", results.optima.as_ref()?, &marks)
        }
        "algorithms" => draw::scores(results, Metric::Bij, None, &marks),
        "metrics" => draw::scores(results, Metric::MccSp, None, &marks),
        "mcc" => draw::scores(results, Metric::MccSw, None, &marks),
        "triplets" => draw::triplet_counts(&results.triplets, &marks),
        "nast" => return Some(draw::nast(evidence.nast.as_ref()?, None)),
        "probability" => {
            let curve = |(place, trial): (usize, &Trial)| {
                Some(Curve {
                    name: words::capital(trial.name()),
                    style: Style::nth(place),
                    conspecific: trial.results.conspecific.clone()?,
                })
            };
            let curves = Vec::from_iter(evidence.trials.iter().enumerate().filter_map(curve));
            marks.best = None;
            return Some(draw::conspecific(&curves, Rank::Species, &marks, false));
        }
        _ => {
            let last = evidence.tradeoffs.last()?;
            name = last.name();
            marks.best = None;
            marks.floor = last.lumping.counts.first()?.0;
            draw::fate_counts(&last.lumping, &marks)
        }
    };
    Some(Figure {
        title: format!("{}: {name}", figure.title),
        ..figure
    })
}

fn reply(evidence: &Arc<Evidence>, is_own: bool) -> AnyView {
    let mut blocks = vec![paragraph(
        "[Schloss (2021)](https://doi.org/10.1128/mSphere.00191-21) objects that ZOTUs split one genome into several \
         units, because the 16S copies in a genome differ. Edgar argues that splitting does less harm than lumping. Split \
         units can be merged later, but lumped species can never be separated.",
    )];
    blocks.extend(evidence.tradeoffs.iter().filter_map(costs).map(paragraph));
    let caption = match is_own {
        true => "The solid curves use average neighbour. Points nearer the bottom left are better.",
        false => {
            "Points nearer the bottom left are better. The solid curves use average neighbour. The dashed lines join \
             Schloss’s values for 97%, 99% and 100%. In the smaller set of genomes used here, a sequence that two \
             species share is kept for only one, so lumping is underestimated. The species-level OTUs look \
             better here than on new data, because their model was trained on these genomes."
        }
    };
    let own = evidence.clone();
    let chart = figure("paper-reply", caption, move || {
        Some(tradeoff(&own.tradeoffs))
    });
    group(
        "claim",
        vec![section(
            "Schloss’s objection: one genome can give several ZOTUs",
            vec![columns(vec![stack(blocks), chart])],
        )],
    )
}

/// How much splitting and lumping the ZOTUs and the species-level OTUs cause in one dataset.
fn costs(own: &Tradeoff) -> Option<String> {
    let things = if own.lumping.has_paralogs() {
        "genomes"
    } else {
        own.lumping.rank.plural()
    };
    let [lumping, split] = own
        .shares(&own.lumping.at(Threshold::MAX)?)
        .map(words::percent);
    let mut text = format!(
        "**{}.** At 100%, {split} of {things} are split, and {lumping} of OTUs lump several {}.",
        own.name(),
        own.lumping.rank.plural()
    );
    if let Some([.., (lumping, split)]) = own.published() {
        text += &format!(" Schloss found {split:.0}% split and {lumping:.0}% lumping.");
    }
    if let Some(count) = &own.by_probability {
        let [lumping, split] = own.shares(count).map(words::percent);
        text += &format!(" Species-level OTUs give {split} split and {lumping} lumping.");
    }
    Some(text)
}
