//! Makes a row for each isolate, with its name, the other isolates of its species, and whether it may be a new
//! species.

use std::{cmp::Reverse, sync::Arc};

use crate::{
    prose::italic,
    reference::{Naming, Probability, Verdict},
    results::prelude::*,
    traces::{Isolate, Plate},
    words::counted,
    words::identity,
};

/// A row names at most this many other isolates of the same species.
const LISTED: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IsolateRow {
    pub id: String,
    /// The names of its Sanger reads, if it was assembled from any.
    pub reads: Vec<String>,
    /// The number of unambiguous bases.
    pub bases: usize,
    pub naming: Arc<Naming>,
    /// The first few other isolates that are probably the same species, with the most probable first.
    pub conspecifics: Vec<(String, f64)>,
    /// The number of such isolates that are not listed.
    pub more: usize,
    /// Warnings about this isolate, in full sentences.
    pub remarks: Vec<String>,
}

fn read_names(isolate: &Isolate, plate: &Plate) -> Vec<String> {
    let name = |&at: &usize| plate.reads[at].name.clone();
    isolate.reads.iter().map(name).collect()
}

impl IsolateRow {
    /// The row for an isolate of a gene other than 16S, which the reference cannot name.
    fn unnamed(isolate: &Isolate, plate: &Plate) -> Self {
        Self {
            id: isolate.id.clone(),
            reads: read_names(isolate, plate),
            bases: isolate.sequence.len() - isolate.sequence.ambiguities(),
            naming: Arc::default(),
            conspecifics: Vec::new(),
            more: 0,
            remarks: isolate.remarks.clone(),
        }
    }

    /// Whether the isolate is too far from every named species to belong to one.
    pub fn may_be_new(&self) -> bool {
        self.naming.verdict == Verdict::Unnamed
    }

    /// The conspecific isolates as text, such as `iso2 (92%), iso7 (71%)`.
    pub fn conspecifics_text(&self, separator: &str) -> String {
        let describe =
            |(id, value): &(String, f64)| format!("{id} ({})", Probability::percent(*value));
        let listed = self.conspecifics.iter().map(describe);
        let more = (self.more > 0).then(|| format!("{} more", self.more));
        Vec::from_iter(listed.chain(more)).join(separator)
    }
}

/// The isolates, in the order of the input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Isolates(pub Vec<IsolateRow>);

impl Isolates {
    /// A shorter version of [`table`](Self::table) for the page, without the remarks.
    pub fn overview(&self) -> Table {
        let rows = self.0.iter().map(|row| {
            let naming = &row.naming;
            let taxon = naming
                .taxonomy
                .lowest()
                .map_or("Unknown".to_owned(), italic);
            let what = match naming.verdict {
                Verdict::One => taxon,
                Verdict::Several => format!(
                    "{taxon}: {} match",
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
            let value = naming
                .identity
                .map(|value| format!("{about}{}", identity(value)));
            [
                row.id.as_str().into(),
                Cell::Prose(what),
                Cell::Prose(naming.group()),
                value.unwrap_or_default().into(),
                row.conspecifics_text(", ").into(),
            ]
        });
        Table::new(
            [
                "Isolate",
                "What it is",
                "Nearest named species",
                "Identity",
                "Same species as (probability)",
            ],
            rows,
        )
    }

    /// A warning for an isolate that looks new, although it is probably the same species as a named isolate.
    fn doubt_about_novelty(&self, row: &IsolateRow) -> Option<String> {
        let is_named = |id: &str| {
            let other = self.0.iter().find(|other| other.id == id);
            other.is_some_and(|other| {
                matches!(other.naming.verdict, Verdict::One | Verdict::Several)
            })
        };
        let (id, _) = row
            .conspecifics
            .iter()
            .find(|(id, _)| row.may_be_new() && is_named(id))?;
        Some(format!(
            "It matches no named species closely enough. But it is probably the same species as {id}, which does \
             match a named species, so it may not be new."
        ))
    }

    /// A table of the isolates that have remarks.
    pub fn remarks(&self) -> Table {
        let rows = self.0.iter().filter_map(|row| {
            let mut remarks = row.remarks.clone();
            remarks.extend(self.doubt_about_novelty(row));
            (!remarks.is_empty()).then(|| [row.id.as_str().into(), remarks.join(" ").into()])
        });
        Table::new(["Isolate", "Remarks"], rows)
    }

    pub fn table(&self) -> Table {
        let text = |text: String| Cell::from(Some(text).filter(|text| !text.is_empty()));
        let rows = self.0.iter().map(|row| {
            [
                row.id.as_str().into(),
                text(row.reads.join("; ")),
                row.bases.into(),
                row.naming.identity.into(),
                text(row.naming.nearest().join("; ")),
                row.naming.verdict.name().into(),
                row.naming.taxonomy.lowest().into(),
                text(row.conspecifics_text("; ")),
                text(row.remarks.join(" ")),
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

/// Name each isolate, and list the other isolates that are probably the same species
///
/// Columns: id reads bases identity nearest verdict taxon same_species remarks.
///
/// An isolate with the verdict `unnamed` may be a new species.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct ListIsolates;

impl Query for ListIsolates {
    type Answer = Isolates;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Isolates> {
        let plate = pipeline.plate()?;
        if !pipeline.dataset()?.coverage.is_16s() && !plate.isolates.is_empty() {
            let row = |isolate| IsolateRow::unnamed(isolate, &plate);
            return Ok(Isolates(plate.isolates.iter().map(row).collect()));
        }
        let estimator = pipeline.estimator()?;
        let analysis = estimator.analysis();
        let (dataset, graph) = (analysis.dataset(), analysis.clusterer().graph());
        let span = |member: &Member| dataset.statuses[member.record as usize].span;
        let traced = Vec::from_iter(dataset.members.iter().filter(|member| member.is_traced));
        let mut rows = Vec::new();
        for sequence in 0..graph.sequences() {
            let partners = graph.partners(sequence, graph.floor());
            let partners = partners.iter().map(|partner| partner.sequence());
            let with_probability = |other| {
                let context = estimator.context([sequence, other])?;
                Some((other, context.probability().value))
            };
            let mut likely =
                Vec::from_iter(partners.chain([sequence]).filter_map(with_probability));
            likely.retain(|&(_, probability)| probability >= 0.5);
            likely.arrange_by_key(|&(other, probability)| (Reverse(probability.to_bits()), other));
            let size = |&(other, _): &(u32, f64)| dataset.members_of(other).len();
            let all: usize = likely.iter().map(size).sum();
            let others = all - usize::from(likely.iter().any(|&(other, _)| other == sequence));
            for member in dataset.members_of(sequence) {
                let records = |&(other, probability): &(u32, f64)| {
                    dataset
                        .members_of(other)
                        .iter()
                        .map(move |record| (record, probability))
                };
                let listed = likely
                    .iter()
                    .flat_map(records)
                    .filter(|(record, _)| record.id != member.id)
                    .take(LISTED);
                let isolate = plate
                    .isolates
                    .iter()
                    .find(|isolate| member.is_traced && isolate.id == member.id);
                let mut remarks = isolate
                    .map(|isolate| isolate.remarks.clone())
                    .unwrap_or_default();
                let is_apart = |other: &&&Member| {
                    span(member)
                        .zip(span(other))
                        .is_some_and(|(a, b)| !a.is_comparable(b))
                };
                let apart =
                    isolate.map_or_else(Vec::new, |_| traced.iter().filter(is_apart).collect());
                if !apart.is_empty() {
                    let others = match apart[..] {
                        [only] => only.id.clone(),
                        _ => counted(apart.len(), "isolate"),
                    };
                    remarks.push(format!(
                        "It cannot be compared with {others}, because their sequences cover different parts of the gene."
                    ));
                    if isolate.is_some_and(|isolate| isolate.reads.len() == 1) {
                        remarks.push(
                            "It has only one good read, so sequence its other end.".to_owned(),
                        );
                    }
                }
                let bases = &dataset.sequences[sequence as usize];
                let row = IsolateRow {
                    id: member.id.clone(),
                    reads: isolate.map_or_else(Vec::new, |isolate| read_names(isolate, &plate)),
                    bases: bases.len() - bases.ambiguities(),
                    naming: estimator.namings[sequence as usize].clone(),
                    conspecifics: listed
                        .map(|(record, probability)| (record.id.clone(), probability))
                        .collect(),
                    more: others.saturating_sub(LISTED),
                    remarks,
                };
                rows.push((member.record, row));
            }
        }
        rows.arrange_by_key(|(record, _)| *record);
        Ok(Isolates(rows.into_iter().map(|(_, row)| row).collect()))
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
