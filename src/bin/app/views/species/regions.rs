//! Which region of the gene can tell the species of a genus apart, and which primers match those species.

use leptos::prelude::*;
use otulab::{
    Rank,
    reference::Reference,
    results::{self as draw, CompareRegions, CountNamed, PrimerFit, Resolution, Verdict},
    settings::Region,
    table::{Cell, Table},
};

use crate::{
    state::*,
    ui::*,
    views::{
        Body, View,
        shared::{selection, unlabelled},
    },
};

/// The user's own region, which is compared with the usual ones.
const PRIMERS: Key = Key::new("primers").of::<Region>();
/// The region whose confused species are listed.
const CONFUSED: Key = Key::new("confused").of::<Region>();

/// This view aligns nothing, so it does not wait for the slow analysis of the type strains.
pub const VIEW: View = View {
    name: "regions",
    question: "Which region and primers suit my genus?",
    slider: false,
    keys: &[PRIMERS, CONFUSED],
    body: Body::Plain(body),
};

fn body() -> AnyView {
    let data = expect_context::<Data>();
    let is_unlabelled =
        move |analysis: &Analysis| data.is_current() && analysis.results().triplets.species == 0;
    let unlabelled = Memo::new(move |_| data.last.get().filter(is_unlabelled));
    live(move || {
        Some(match unlabelled.get() {
            Some(analysis) => stack(vec![
                unlabelled::needs_species("Comparisons of regions", &analysis),
                paragraph(format!(
                    "{}.",
                    type_strains(None).link("Look up a genus among the type strains")
                )),
            ]),
            None => untrack(|| comparison(data)),
        })
    })
}

fn type_strains(genus: Option<&str>) -> Select {
    Select::species(genus.unwrap_or("Bacillus")).with(EXAMPLE.name, Reference::EXAMPLE)
}

fn is_type_strains() -> bool {
    matches!(source(), Source::Example(example) if example.name == Reference::EXAMPLE)
}

fn comparison(data: Data) -> AnyView {
    let run = Memo::new(move |_| data.run());
    let asked = ask_of(move || {
        let run = run.get()?;
        let own = PRIMERS.get().unwrap_or(run.settings.region.clone());
        let selection = selection::current();
        Some((run, CompareRegions { own, selection }))
    });
    let is_sample = |resolution: &Resolution| {
        resolution.is_16s && resolution.rank == Rank::Species && !is_type_strains()
    };
    let named = ask_of(move || {
        let answered = asked.get().filter(|reply| is_sample(&reply.answer))?;
        Some((run.get()?, CountNamed(answered.answer.name.clone()?)))
    });
    let doubt = move |resolution: &Resolution| {
        let offer = type_strains(resolution.name.as_deref());
        let doubt = match (named.get(), &resolution.name) {
            (Some(named), _) => CountNamed::doubt(resolution.species.len(), named.answer)
                .map(|text| format!(" {text}. {}.", offer.link("See the type strains"))),
            (_, None) if is_sample(resolution) => Some(format!(
                " This data lacks most species of each genus, so species are easier to tell apart \
                 here than in nature. {}.",
                offer.link("For a fairer test, look up a genus among all type strains")
            )),
            _ => None,
        };
        doubt.unwrap_or_default()
    };
    let rows = move |make: fn(&Resolution) -> Option<Rows>| move || make(&asked.get()?.answer);
    let primers = section(
        "Do the primers match?",
        vec![
            data_table("regions-primers", rows(primers)),
            aside(
                "A [[primer]] counts as matching if it has at most two mismatches, and none in its last three bases. A \
                 sequence that ends before the primer site cannot be checked. A sequence made by PCR may end in the \
                 primer itself, and so match better than the organism does.",
            ),
            data_table("regions-mismatches", rows(mismatches)),
        ],
    );
    let result = stack(vec![
        figure(
            "regions-resolution",
            move || {
                let rank: Rank = RANK.get().unwrap_or_default();
                format!(
                    "A region tells a {rank} apart if no other {rank} has an identical sequence in that region. “Missed” \
                     marks a region with a primer that misses over a quarter of the sequences that can be checked. Choose a bar to list the {} that the \
                     region cannot tell apart.",
                    rank.plural()
                )
            },
            move || Some(draw::resolution(&asked.get()?.answer)),
        ),
        data_table("regions-confused", rows(confused)),
        unless(
            Signal::derive(move || {
                asked
                    .get()
                    .is_some_and(|reply| reply.answer.primers.is_empty())
            }),
            primers,
        ),
        data_table("regions-lost", rows(lost)),
    ]);
    stack(vec![
        awaited_finding(move || asked.settled(Resolution::finding)),
        paragraph(move || asked.settled(doubt).unwrap_or_default()),
        controls(vec![
            selection::search_in(run.into()),
            entry("Your primers, by name or by bases", PRIMERS, "515F,806R"),
        ]),
        asked.failure(),
        notice(move || {
            asked
                .settled(|resolution| literal(&resolution.notes().join(" ")))
                .unwrap_or_default()
        }),
        unless(asked.has_failed(), result),
    ])
}

/// A table, unless it has no rows.
fn filled(title: &str, table: Table) -> Option<Rows> {
    (!table.rows.is_empty()).then(|| Rows::new(title, table))
}

/// Lists the species that a region cannot tell apart. The region is the chosen one, or else V4, or else the
/// last one that confuses any species.
fn confused(all: &Resolution) -> Option<Rows> {
    let find = |region: Region| all.regions.iter().find(|result| result.region == region);
    let any = || {
        all.regions
            .iter()
            .filter(|result| result.count("confused") > 0)
            .max_by_key(|result| result.region == Region::V4)
    };
    let result = CONFUSED.get().and_then(find).or_else(any)?;
    let (mut rows, mut saved, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for ((name, verdict), status) in all.verdicts(result).zip(result.statuses()) {
        let (Verdict::Confused { with, ids: [a, b] }, "confused") = (verdict, status) else {
            continue;
        };
        let row = |with: Cell| [Cell::taxon(name), result.region.title().into(), with];
        rows.push(row(Cell::Prose(words::listed_as(all.names(with), italic))));
        saved.push(row(Vec::from_iter(all.names(with)).join("; ").into()));
        let mut select = Select::pair(a, b).with(REGION.name, &result.region);
        // The view `compare` analyses the data, which takes minutes for all type strains. So keep only these
        // two species.
        if is_type_strains() {
            select = select.with(
                TAXON.name,
                format!("{name},{}", all.labels[with[0] as usize]),
            );
        }
        links.push((Cell::taxon(name), select));
    }
    let columns = [&words::capital(all.rank), "Region", "Identical to"];
    let title = format!(
        "{}: the {} that this region cannot tell apart",
        result.region.title(),
        all.rank.plural()
    );
    let link = move |row: &[Cell], column| {
        let (_, select) = links
            .iter()
            .find(|(name, _)| column == 0 && *name == row[0])?;
        Some(select.clone())
    };
    let rows = Rows::new(&title, Table::new(columns, rows));
    Some(rows.saved_as(Table::new(columns, saved)).linked(link))
}

fn primers(all: &Resolution) -> Option<Rows> {
    let table = PrimerFit::table(&all.primers);
    let shown = headed(
        table.clone(),
        &[
            "Primer",
            "Bases",
            "Matches",
            "Exact matches",
            "Misses",
            "Cannot be checked",
            "",
        ],
    );
    Some(filled("How many sequences each primer matches", shown)?.saved_as(table))
}

fn mismatches(all: &Resolution) -> Option<Rows> {
    let sites = Vec::from_iter(
        all.primers
            .iter()
            .flat_map(|primer| primer.sites.iter().map(move |site| (primer, site))),
    );
    let rows = [true, false].into_iter().flat_map(|is_miss| {
        sites
            .iter()
            .filter(move |(_, site)| site.is_miss() == is_miss)
    });
    let rows = rows.map(|(primer, site)| {
        [
            primer.name.as_str().into(),
            site.site.as_str().into(),
            site.mismatches().into(),
            site.records.into(),
            Cell::taxon(&site.example),
        ]
    });
    filled(
        "Primer sites with mismatches (a dot is a matching base)",
        Table::new(
            ["Primer", "Bases", "Mismatches", "Sequences", "Example"],
            rows,
        ),
    )
}

fn lost(all: &Resolution) -> Option<Rows> {
    let rows = all.regions.iter().flat_map(|result| {
        all.verdicts(result)
            .filter(|(_, verdict)| **verdict == Verdict::Lost)
            .map(|(name, _)| [name.into(), result.region.title().into()])
    });
    filled(
        "Not compared (one row for each region that is missing)",
        Table::new([&words::capital(all.rank), "Missing region"], rows),
    )
}
