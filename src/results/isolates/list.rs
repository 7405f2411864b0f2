//! A row for each isolate: what it is, which others are of its species, and whether it may be new.

use std::{cmp::Reverse, sync::Arc};

use crate::{
    reference::{Naming, Probability, Verdict},
    results::prelude::*,
    traces::{Isolate, Plate},
    words::counted,
    words::identity,
};

/// How many isolates of its species are listed with one.
const LISTED: usize = 8;

/// All that is known of one isolate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IsolateRow {
    pub id: String,
    /// Its Sanger reads, if it came as such.
    pub reads: Vec<String>,
    /// Those that are known.
    pub bases: usize,
    pub naming: Arc<Naming>,
    /// The first few others that are more likely than not of its species, the likeliest first.
    pub conspecifics: Vec<(String, f64)>,
    /// How many more there are.
    pub more: usize,
    /// What may make one doubt the row, in whole sentences.
    pub remarks: Vec<String>,
}

impl IsolateRow {
    /// The row of an isolate of another gene than 16S, of which the reference knows nothing.
    fn unnamed(isolate: &Isolate, plate: &Plate) -> Self {
        Self {
            id: isolate.id.clone(),
            reads: isolate
                .reads
                .iter()
                .map(|&at| plate.reads[at].name.clone())
                .collect(),
            bases: isolate.sequence.len() - isolate.sequence.ambiguities(),
            naming: Arc::default(),
            conspecifics: Vec::new(),
            more: 0,
            remarks: isolate.remarks.clone(),
        }
    }

    /// Whether no named species is close enough to be its own.
    pub fn may_be_new(&self) -> bool {
        self.naming.verdict == Verdict::Unnamed
    }

    /// `iso2 (92%), iso7 (71%)`.
    pub fn conspecifics_text(&self, separator: &str) -> String {
        let listed = (self.conspecifics.iter())
            .map(|(id, it)| format!("{id} ({})", Probability::percent(*it)));
        let more = (self.more > 0).then(|| format!("{} more", self.more));
        Vec::from_iter(listed.chain(more)).join(separator)
    }
}

/// The isolates, in the order of the input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Isolates(pub Vec<IsolateRow>);

impl Isolates {
    /// The same for a reader, without the remarks.
    pub fn overview(&self) -> Table {
        let rows = self.0.iter().map(|it| {
            let (naming, taxon) = (&it.naming, it.naming.taxonomy.lowest().unwrap_or("Unknown"));
            let what = match naming.verdict {
                Verdict::One => taxon.to_owned(),
                Verdict::Several => format!(
                    "{taxon}: {} fit",
                    counted(naming.candidates.len(), "species")
                ),
                Verdict::Unnamed => format!("{taxon}: may be new"),
                Verdict::Organelle => "An organelle".to_owned(),
                Verdict::None => "No 16S match".to_owned(),
            };
            let about = if naming.is_approximate() {
                "about "
            } else {
                ""
            };
            let value = naming.identity.map(|it| format!("{about}{}", identity(it)));
            [
                it.id.clone(),
                what,
                naming.group(),
                value.unwrap_or_default(),
                it.conspecifics_text(", "),
            ]
            .map(Cell::from)
        });
        Table::new(
            [
                "Isolate",
                "What it is",
                "Nearest named species",
                "Identity",
                "Probably one species with",
            ],
            rows,
        )
    }

    /// `Isolate Remarks`, for those that have any.
    pub fn remarks(&self) -> Table {
        let doubted = self.0.iter().filter(|it| !it.remarks.is_empty());
        Table::new(
            ["Isolate", "Remarks"],
            doubted.map(|it| [it.id.as_str().into(), it.remarks.join(" ").into()]),
        )
    }

    /// `id reads bases identity nearest verdict taxon same_species remarks`.
    pub fn table(&self) -> Table {
        let text = |text: String| Cell::from(Some(text).filter(|it| !it.is_empty()));
        let rows = self.0.iter().map(|it| {
            [
                it.id.as_str().into(),
                text(it.reads.join("; ")),
                it.bases.into(),
                it.naming.identity.into(),
                text(it.naming.nearest().join("; ")),
                it.naming.verdict.name().into(),
                it.naming.taxonomy.lowest().into(),
                text(it.conspecifics_text("; ")),
                text(it.remarks.join(" ")),
            ]
        });
        Table::new(
            [
                "id",
                "reads",
                "bases",
                "identity",
                "nearest",
                "verdict",
                "taxon",
                "same_species",
                "remarks",
            ],
            rows,
        )
    }
}

/// Give a row for each isolate: its name, and the others that are probably of its species
///
/// Columns: id reads bases identity nearest verdict taxon same_species remarks. An isolate whose
/// verdict is `unnamed` may be of a new species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct ListIsolates;

impl Query for ListIsolates {
    type Answer = Isolates;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Isolates> {
        let plate = pipeline.plate()?;
        if !pipeline.dataset()?.coverage.is_16s() && !plate.isolates.is_empty() {
            return Ok(Isolates(
                plate
                    .isolates
                    .iter()
                    .map(|isolate| IsolateRow::unnamed(isolate, &plate))
                    .collect(),
            ));
        }
        let estimator = pipeline.estimator()?;
        let (dataset, graph) = (
            estimator.analysis().dataset(),
            estimator.analysis().clusterer().graph(),
        );
        let span = |member: &Member| dataset.statuses[member.record as usize].span;
        let traced = Vec::from_iter(dataset.members.iter().filter(|it| it.is_traced));
        let mut rows = Vec::new();
        for sequence in 0..graph.sequences() {
            let partners = graph
                .partners(sequence, graph.floor())
                .iter()
                .map(|it| it.sequence());
            let odds = |other| {
                Some((
                    other,
                    estimator.context([sequence, other])?.probability().value,
                ))
            };
            let mut likely = Vec::from_iter(
                partners
                    .chain([sequence])
                    .filter_map(odds)
                    .filter(|it| it.1 >= 0.5),
            );
            likely.arrange_by_key(|it| (Reverse(it.1.to_bits()), it.0));
            let all: usize = likely.iter().map(|it| dataset.members_of(it.0).len()).sum();
            let others = all - usize::from(likely.iter().any(|it| it.0 == sequence));
            for member in dataset.members_of(sequence) {
                let records = |&(other, odds): &(u32, f64)| {
                    dataset.members_of(other).iter().map(move |it| (it, odds))
                };
                let listed = likely
                    .iter()
                    .flat_map(records)
                    .filter(|it| it.0.id != member.id)
                    .take(LISTED);
                let isolate = plate
                    .isolates
                    .iter()
                    .find(|it| member.is_traced && it.id == member.id);
                let mut remarks = isolate.map(|it| it.remarks.clone()).unwrap_or_default();
                let is_apart = |other: &&&Member| {
                    span(member)
                        .zip(span(other))
                        .is_some_and(|(a, b)| !a.is_comparable(b))
                };
                if let apart @ 1.. = isolate.map_or(0, |_| traced.iter().filter(is_apart).count()) {
                    remarks.push(format!(
                        "Not comparable with {} from another part of the gene.",
                        counted(apart, "isolate")
                    ));
                }
                let bases = &dataset.sequences[sequence as usize];
                let row = IsolateRow {
                    id: member.id.clone(),
                    reads: (isolate.iter().flat_map(|it| &it.reads))
                        .map(|&at| plate.reads[at].name.clone())
                        .collect(),
                    bases: bases.len() - bases.ambiguities(),
                    naming: estimator.namings[sequence as usize].clone(),
                    conspecifics: listed.map(|(it, odds)| (it.id.clone(), odds)).collect(),
                    more: others.saturating_sub(LISTED),
                    remarks,
                };
                rows.push((member.record, row));
            }
        }
        rows.arrange_by_key(|it| it.0);
        Ok(Isolates(rows.into_iter().map(|it| it.1).collect()))
    }
}

#[cfg(feature = "cli")]
impl Command for ListIsolates {
    const EXAMPLES: &[&str] = &[
        "otulab isolates plate.zip",
        "otulab isolates --example isolates",
    ];
    const LAST_STEP: Option<Step> = Some(Step::Naming);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        terminal
            .pipeline
            .settings
            .sampling
            .get_or_insert(crate::settings::Sampling::Isolates);
        let isolates = self.answer(&terminal.prepare()?)?;
        if isolates.0.iter().any(IsolateRow::may_be_new) {
            terminal.note(Naming::UNNAMED);
        }
        terminal.print(&isolates.table())
    }
}
