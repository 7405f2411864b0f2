//! Which region of the gene can tell the species of a genus apart, and which primers fit them.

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

/// A further region, beside the usual ones.
const PRIMERS: Key = Key::new("primers").of::<Region>();
/// The region whose confused species are listed.
const CONFUSED: Key = Key::new("confused").of::<Region>();

/// It aligns nothing, so it need not wait for the analysis of the type strains.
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
        move |it: &Analysis| data.is_current() && it.results().triplets.species == 0;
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
    matches!(source(), Source::Example(it) if it.name == Reference::EXAMPLE)
}

fn comparison(data: Data) -> AnyView {
    let run = Memo::new(move |_| data.run());
    let asked = ask_of(move || {
        let run = run.get()?;
        let own = PRIMERS.get().unwrap_or(run.settings.region.clone());
        Some((
            run,
            CompareRegions {
                own,
                selection: selection::current(),
            },
        ))
    });
    let is_sample = |it: &Resolution| it.is_16s && it.rank == Rank::Species && !is_type_strains();
    let named = ask_of(move || {
        let answered = asked.get().filter(|it| is_sample(&it.answer))?;
        Some((run.get()?, CountNamed(answered.answer.name.clone()?)))
    });
    let doubt = move |it: &Resolution| {
        let offer = type_strains(it.name.as_deref());
        let doubt = match (named.get(), &it.name) {
            (Some(named), _) => CountNamed::doubt(it.species.len(), named.answer)
                .map(|it| format!(" {it}. {}.", offer.link("See the type strains"))),
            (_, None) if is_sample(it) => Some(format!(
                " This data lacks most species of each genus, so every region looks better than it is. {}.",
                offer.link("See a genus of the type strains")
            )),
            _ => None,
        };
        doubt.unwrap_or_default()
    };
    let rows = move |make: fn(&Resolution) -> Option<Rows>| move || make(&asked.get()?.answer);
    let primers = section(
        "Do the primers fit?",
        vec![
            data_table("regions-primers", rows(primers)),
            aside(
                "A [[primer]] fits with up to two mismatches, unless one of them is in its last three bases. A record that ends before its site cannot be judged, and one \
                 that was made by PCR may end in the primer itself, and so fit too well.",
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
                    "A {rank} is told apart if it shares no sequence of that region with another {rank}. “Missed” marks a \
                     region whose primers miss many records. Choose a bar to list the {} that are not told apart.",
                    rank.plural()
                )
            },
            move || Some(draw::resolution(&asked.get()?.answer)),
        ),
        data_table("regions-confused", rows(confused)),
        unless(
            Signal::derive(move || asked.get().is_some_and(|it| it.answer.primers.is_empty())),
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
                .settled(|it| literal(&it.notes().join(" ")))
                .unwrap_or_default()
        }),
        unless(asked.has_failed(), result),
    ])
}

/// A table, unless it has no rows.
fn filled(title: &str, table: Table) -> Option<Rows> {
    (!table.rows.is_empty()).then(|| Rows::new(title, table))
}

/// The species that the chosen region does not tell apart, or else V4, or else the last that has any.
fn confused(all: &Resolution) -> Option<Rows> {
    let find = |region: Region| all.regions.iter().find(|it| it.region == region);
    let any = || {
        all.regions
            .iter()
            .filter(|it| it.count("confused") > 0)
            .max_by_key(|it| it.region == Region::V4)
    };
    let result = CONFUSED.get().and_then(find).or_else(any)?;
    let (mut rows, mut saved, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for ((name, verdict), status) in all.verdicts(result).zip(result.statuses()) {
        let (Verdict::Confused { with, ids: [a, b] }, "confused") = (verdict, status) else {
            continue;
        };
        let row = |with: String| [name.into(), result.region.title().into(), with.into()];
        rows.push(row(words::listed(all.names(with))));
        saved.push(row(Vec::from_iter(all.names(with)).join("; ")));
        let mut select = Select::pair(a, b).with(REGION.name, &result.region);
        // The pair's view analyses the data, which for all type strains takes minutes.
        if is_type_strains() {
            select = select.with(
                TAXON.name,
                format!("{name},{}", all.labels[with[0] as usize]),
            );
        }
        links.push((Cell::from(name), select));
    }
    let columns = [&words::capital(all.rank), "Region", "Identical to"];
    let title = format!(
        "{}: the {} that it cannot tell apart",
        result.region.title(),
        all.rank.plural()
    );
    let link = move |row: &[Cell], column| {
        Some(
            links
                .iter()
                .find(|it| column == 0 && it.0 == row[0])?
                .1
                .clone(),
        )
    };
    Some(
        Rows::new(&title, Table::new(columns, rows))
            .saved_as(Table::new(columns, saved))
            .linked(link),
    )
}

fn primers(all: &Resolution) -> Option<Rows> {
    let table = PrimerFit::table(&all.primers);
    let shown = headed(
        table.clone(),
        &[
            "Primer",
            "Bases",
            "Fits",
            "Of those, exactly",
            "Misses",
            "Cannot be judged",
            "",
        ],
    );
    Some(filled("The records that each primer fits", shown)?.saved_as(table))
}

fn mismatches(all: &Resolution) -> Option<Rows> {
    let sites = Vec::from_iter(
        all.primers
            .iter()
            .flat_map(|primer| primer.sites.iter().map(move |it| (primer, it))),
    );
    let rows = [true, false]
        .into_iter()
        .flat_map(|is_miss| sites.iter().filter(move |it| it.1.is_miss() == is_miss));
    let rows = rows.map(|(primer, it)| {
        [
            primer.name.as_str().into(),
            it.site.as_str().into(),
            it.mismatches().into(),
            it.records.into(),
            it.example.as_str().into(),
        ]
    });
    filled(
        "The sites that differ, with a dot for each base that matches",
        Table::new(
            ["Primer", "Bases", "Mismatches", "Records", "Such as"],
            rows,
        ),
    )
}

fn lost(all: &Resolution) -> Option<Rows> {
    let rows = all.regions.iter().flat_map(|result| {
        all.verdicts(result)
            .filter(|it| *it.1 == Verdict::Lost)
            .map(|(name, _)| [name.into(), result.region.title().into()])
    });
    filled(
        "Not compared, since their records end too soon",
        Table::new([&words::capital(all.rank), "Lacks"], rows),
    )
}
