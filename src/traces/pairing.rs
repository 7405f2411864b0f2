//! Makes isolates of the reads that go by one name and agree.

use std::collections::BTreeMap;

use super::{
    Isolate, Read,
    join::{Contig, Joint},
    names,
};
use crate::{Arrange, fasta::fits_header, settings::OfRead, words::counted};

/// An isolate that is being put together.
struct Draft {
    contig: Contig,
    reads: Vec<usize>,
    joints: Vec<Joint>,
    /// Whether the user has joined reads that do not agree.
    is_forced: bool,
}

/// The isolates, in the order of their first reads. Each contig comes with its read and its start on the
/// gene. `chosen` are the user's own pairings.
pub(super) fn isolates(
    reads: &mut [Read],
    mut contigs: Vec<(usize, u16, Contig)>,
    chosen: &[OfRead<String>],
) -> Vec<Isolate> {
    let mut names = names::isolates(&Vec::from_iter(reads.iter().map(|it| it.name.as_str())));
    let choice = |at: usize| OfRead::find(chosen, &reads[at].name);
    for (at, name) in names.iter_mut().enumerate() {
        *name = choice(at)
            .unwrap_or(name)
            .replace(|it| !fits_header(it), "_");
    }
    contigs.arrange_by_key(|&(at, start, _)| (start, &reads[at].name));
    let mut groups = BTreeMap::<String, Vec<Draft>>::new();
    'reads: for (at, _, contig) in contigs {
        let drafts = groups.entry(names[at].to_lowercase()).or_default();
        for draft in drafts.iter_mut() {
            let is_chosen = draft
                .reads
                .iter()
                .chain([&at])
                .any(|&it| choice(it).is_some());
            if let Some(joined) = draft
                .contig
                .join(&contig)
                .filter(|it| it.agrees || is_chosen)
            {
                (draft.contig, draft.is_forced) =
                    (joined.contig, draft.is_forced || !joined.agrees);
                draft.reads.push(at);
                draft.joints.push(joined.joint);
                continue 'reads;
            }
        }
        drafts.push(Draft {
            contig,
            reads: vec![at],
            joints: Vec::new(),
            is_forced: false,
        });
    }

    let mut isolates = Vec::new();
    for drafts in groups.into_values() {
        let is_split = drafts.len() > 1;
        for draft in drafts {
            let first = draft.reads[0];
            let mut isolate = draft.finish(reads);
            isolate.id = names[first].clone();
            if is_split {
                isolate.remarks.push(format!(
                    "The reads of {} do not agree, so they are not joined. A label may be wrong.",
                    isolate.id
                ));
            }
            // An id in FASTA that joins nothing and tells no direction stays as it is.
            let Read { name, line, .. } = &reads[first];
            let is_plain =
                isolate.reads.len() == 1 && line.is_some() && !names::has_direction(name);
            if is_split || (is_plain && OfRead::find(chosen, name).is_none()) {
                isolate.id = name.replace(|it| !fits_header(it), "_");
            }
            isolates.push((first, isolate));
        }
    }
    isolates.arrange_by_key(|it| it.0);
    for (number, (_, isolate)) in isolates.iter().enumerate() {
        isolate
            .reads
            .iter()
            .for_each(|&at| reads[at].isolate = Some(number));
    }
    isolates.into_iter().map(|it| it.1).collect()
}

impl Draft {
    fn finish(mut self, reads: &[Read]) -> Isolate {
        let bases = &mut self.contig.bases;
        bases.truncate(
            bases
                .iter()
                .rposition(|it| it.letter != b'N')
                .map_or(0, |last| last + 1),
        );
        bases.drain(..bases.iter().take_while(|it| it.letter == b'N').count());
        let joint = |it: &Joint| match *it {
            Joint::Overlap {
                columns,
                differences,
            } => {
                format!(
                    "overlap by {}, with {}",
                    counted(columns, "base"),
                    counted(differences, "difference")
                )
            }
            Joint::Gap(bases) => format!("lie {} apart", counted(bases, "base")),
        };
        let mut remarks =
            Vec::from_iter(self.reads.iter().filter_map(|&at| reads[at].foreign_ends()));
        remarks.extend(
            self.is_forced
                .then(|| "Its reads do not agree, and are joined by your choice.".to_owned()),
        );
        Isolate {
            id: String::new(),
            sequence: self.contig.sequence(),
            joints: Vec::from_iter(self.joints.iter().map(joint)).join(", and "),
            calls: self.contig.bases.into_iter().map(|it| it.calls).collect(),
            reads: self.reads,
            remarks,
        }
    }
}
