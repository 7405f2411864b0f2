//! Decides which reads are of one isolate, and joins them by that plan.

use std::{cell::RefCell, collections::BTreeMap};

use super::{
    Failure, Isolate, LazyReference, Plate, Read,
    join::{Contig, Joint},
    names::{self, Primer},
    trimming,
};
use crate::{
    Arrange, Result,
    fasta::fits_header,
    input::{
        Choices, Part, Plan, Record,
        plan::{CHOSEN, Place},
    },
    parallel::Parallel,
    settings::{OfRead, Role},
    words::counted,
};

const CHOICES: [Role; 2] = [Role::Traces, Role::Ignore];

/// Two reads from one primer that differ at more good bases than this are two isolates.
const REPEAT_DIFFERENCES: u32 = 1;

impl Read {
    fn given_name(&self) -> &str {
        &self.name[..self.repeat.unwrap_or(self.name.len())]
    }

    /// Where its first call lies on the gene, trimmed or not.
    fn primer(&self) -> Primer {
        let (plan, start) = (&self.plan, self.plan.start.map(i32::from));
        let offset = if plan.is_reversed {
            plan.kept.end as i32
        } else {
            -(plan.kept.start as i32)
        };
        Primer {
            is_reversed: plan.is_reversed,
            position: start.map(|start| start + offset),
        }
    }
}

/// Whether most reads pair with one from the other direction, by their names or by a sheet of isolates.
pub fn are_paired(reads: &[Read], sheet: &BTreeMap<String, String>) -> bool {
    let forms = trimming::oriented(reads.iter());
    let primers = Vec::from_iter(forms.iter().map(|form| Primer {
        is_reversed: form.is_reversed,
        position: None,
    }));
    let names = Vec::from_iter(reads.iter().map(Read::given_name));
    let listed = names::clean_groups(names.iter().map(|name| sheet.get(*name)), &primers);
    2 * listed.iter().map(Vec::len).sum::<usize>() > reads.len()
        || names::show_primers(&names, &primers)
}

/// Trims the reads, gives each its isolate, and adds them to the plan. `sheet` has the isolates of the
/// reads that a sheet lists.
pub fn plan(
    reads: &mut [Read],
    sheet: &BTreeMap<String, String>,
    choices: &Choices,
    reference: LazyReference,
    plan: &mut Plan,
) -> Result<()> {
    let settings = choices.settings;
    for read in reads.iter_mut().filter(|read| read.plan.failure.is_none()) {
        let role = choices.role(&read.file, &[read.part()], &CHOICES);
        read.trim(OfRead::find(&settings.trims, &read.name).copied(), role);
    }
    trimming::check_ends(reads, reference)?;
    let good = in_order(reads);
    let contigs = contigs(reads, &good, reference)?;
    let chosen =
        |read: &Read| OfRead::find(&settings.isolates, &read.name).or(sheet.get(&read.name));

    let given = Vec::from_iter(good.iter().map(|&at| reads[at].given_name()));
    let primers = Vec::from_iter(good.iter().map(|&at| reads[at].primer()));
    let known = RefCell::new(BTreeMap::new());
    let agree = |a: usize, b: usize| {
        *(known.borrow_mut().entry((a, b)))
            .or_insert_with(|| contigs[a].join(&contigs[b]).is_some_and(|it| it.agrees))
    };
    let is_trace = |read: usize| reads[good[read]].line.is_none();
    let guesses = names::isolates(&given, &primers, &is_trace, &agree);
    let mut groups = BTreeMap::<String, (String, Vec<usize>)>::new();
    for (read, guess) in guesses.iter().enumerate() {
        let name = chosen(&reads[good[read]])
            .unwrap_or(guess)
            .replace(|it| !fits_header(it), "_");
        groups
            .entry(name.to_lowercase())
            .or_insert((name, Vec::new()))
            .1
            .push(read);
    }
    let is_chosen = Vec::from_iter(good.iter().map(|&at| chosen(&reads[at]).is_some()));
    let split = |(name, group): (String, Vec<usize>)| {
        (name, agreeing(&group, &contigs, &primers, &is_chosen))
    };
    let groups: Vec<_> = Vec::from_iter(groups.into_values())
        .into_iter()
        .par_map(split);
    let mut evidence = vec![String::new(); reads.len()];
    for (name, drafts) in groups {
        let disputed = (drafts.len() > 1).then_some(&name);
        for Draft {
            members, joints, ..
        } in &drafts
        {
            let own_name = || {
                reads[good[members[0]]]
                    .name
                    .replace(|it| !fits_header(it), "_")
            };
            let id = disputed.map_or(name.clone(), |_| own_name());
            for &member in members {
                let at = good[member];
                evidence[at] = match members.len() {
                    _ if OfRead::find(&settings.isolates, &reads[at].name).is_some() => {
                        format!("of {id}, by {CHOSEN}")
                    }
                    _ if is_chosen[member] => format!("of {id}, by the sheet"),
                    1 => format!("the only read of {id}"),
                    count => format!(
                        "one of {count} reads of {id} by name; they {}",
                        joints.join(", and ")
                    ),
                };
                (reads[at].plan.isolate, reads[at].plan.disputed) =
                    (Some(id.clone()), disputed.cloned());
            }
        }
    }
    plan.parts.extend(
        reads
            .iter()
            .zip(evidence)
            .map(|(read, evidence)| part(read, evidence)),
    );
    let trims = settings.trims.iter().map(|edit| ("trim of", &edit.read));
    for (edit, name) in trims.chain(
        settings
            .isolates
            .iter()
            .map(|edit| ("isolate for", &edit.read)),
    ) {
        let note =
            || format!("Your {edit} {name} was ignored, because there is no read of that name.");
        plan.notes
            .extend(reads.iter().all(|read| read.name != *name).then(note));
    }
    Ok(())
}

fn part(read: &Read, evidence: String) -> Part {
    let failure = read.plan.failure;
    let (role, evidence) = failure.map_or((Role::Traces, evidence), |why| {
        (Role::Ignore, why.to_string())
    });
    // A read that has too few bases cannot be used, whatever the user chooses.
    let can_be_used = matches!(failure, None | Some(Failure::Mixed | Failure::Ignored));
    let part = Part::new(
        &read.file,
        read.part(),
        (role, &evidence),
        &CHOICES[usize::from(!can_be_used)..],
    );
    part.at(Place::Read(read.name.clone(), Box::new(read.plan.clone())))
}

/// The reads that have not failed, in their order along the gene.
fn in_order(reads: &[Read]) -> Vec<usize> {
    let mut good = Vec::from_iter((0..reads.len()).filter(|&at| reads[at].plan.failure.is_none()));
    good.arrange_by_key(|&at| (reads[at].plan.start.unwrap_or(u16::MAX), &reads[at].name));
    good
}

fn contigs(reads: &[Read], good: &[usize], reference: LazyReference) -> Result<Vec<Contig>> {
    let reference = reads
        .iter()
        .any(|read| read.plan.gene.is_some())
        .then(reference)
        .transpose()?;
    Ok(good
        .iter()
        .par_map(|&at| Contig::of(&reads[at], at, reference.as_deref())))
}

/// Some reads that have been joined.
struct Draft {
    contig: Contig,
    members: Vec<usize>,
    /// How each read meets those before it, to follow “they”.
    joints: Vec<String>,
}

/// Splits the reads that go by one name into sets that agree. The user's pairings stand even if they do not agree.
fn agreeing(
    group: &[usize],
    contigs: &[Contig],
    primers: &[Primer],
    is_chosen: &[bool],
) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    'reads: for &read in group {
        for draft in &mut drafts {
            let Some(joined) = draft.contig.join(&contigs[read]) else {
                continue;
            };
            let is_repeat = draft
                .members
                .iter()
                .any(|&other| primers[other].is_like(primers[read]));
            let (joint, agrees) = match joined.joint {
                Joint::Overlap {
                    columns,
                    differences,
                } => (
                    format!(
                        "overlap by {}, with {}",
                        counted(columns, "good base"),
                        counted(differences, "difference")
                    ),
                    joined.agrees && !(is_repeat && differences > REPEAT_DIFFERENCES),
                ),
                Joint::Gap(bases) => (
                    format!("lie {} apart", counted(bases, "base")),
                    joined.agrees,
                ),
            };
            if agrees
                || draft
                    .members
                    .iter()
                    .chain([&read])
                    .any(|&member| is_chosen[member])
            {
                draft.contig = joined.contig;
                draft.members.push(read);
                draft.joints.push(joint);
                continue 'reads;
            }
        }
        drafts.push(Draft {
            contig: contigs[read].clone(),
            members: vec![read],
            joints: Vec::new(),
        });
    }
    drafts
}

/// The reads of each planned isolate along the gene. The isolates are in the order of their first reads.
fn by_isolate(reads: &[Read]) -> Vec<Vec<usize>> {
    let mut isolates = BTreeMap::<_, Vec<usize>>::new();
    for at in in_order(reads) {
        isolates
            .entry(&reads[at].plan.isolate)
            .or_default()
            .push(at);
    }
    let mut isolates = Vec::from_iter(isolates.into_values());
    isolates.arrange_by_key(|members| members[0]);
    isolates
}

/// The records that the planned isolates will be, each with the calls of its first read for a sequence.
pub fn stand_ins(reads: &[Read]) -> Vec<(String, Vec<Record>)> {
    let isolate = |members: Vec<usize>| Isolate {
        id: reads[members[0]].plan.isolate.clone().unwrap_or_default(),
        sequence: reads[members[0]].trace.calls.clone(),
        reads: members,
        ..Isolate::default()
    };
    Plate {
        isolates: by_isolate(reads).into_iter().map(isolate).collect(),
        reads: reads.to_vec(),
    }
    .records()
}

impl Plate {
    /// Joins reads into isolates, as the plan says.
    pub fn new(mut reads: Vec<Read>, plan: &Plan, reference: LazyReference) -> Result<Self> {
        for (read, (_, planned)) in reads
            .iter_mut()
            .zip(plan.parts.iter().filter_map(Part::read))
        {
            read.plan = planned.clone();
        }
        let members = by_isolate(&reads);
        let mut contigs = contigs(&reads, &members.concat(), reference)?.into_iter();
        let contigs = Vec::from_iter(
            members
                .iter()
                .map(|members| Vec::from_iter(contigs.by_ref().take(members.len()))),
        );
        let join = |(members, contigs)| Isolate::new(&reads, members, contigs);
        let isolates = members.into_iter().zip(contigs).par_map(join);
        Ok(Self { reads, isolates })
    }
}

impl Isolate {
    fn new(reads: &[Read], members: Vec<usize>, contigs: Vec<Contig>) -> Self {
        let (plan, mut all_agree) = (&reads[members[0]].plan, true);
        let join = |contig: Contig, next: Contig| {
            let joined = contig.join(&next);
            all_agree &= joined.as_ref().is_some_and(|joined| joined.agrees);
            joined.map_or(contig, |joined| joined.contig)
        };
        let mut contig = contigs
            .into_iter()
            .reduce(join)
            .expect("an isolate has a read");
        let bases = &mut contig.bases;
        bases.truncate(
            bases
                .iter()
                .rposition(|base| base.letter != b'N')
                .map_or(0, |last| last + 1),
        );
        bases.drain(..bases.iter().take_while(|base| base.letter == b'N').count());
        let mut remarks = Vec::from_iter(members.iter().filter_map(|&at| reads[at].foreign_ends()));
        remarks.extend(
            (!all_agree)
                .then(|| "Its reads do not agree, and are joined by your choice.".to_owned()),
        );
        let disputed = |name| {
            format!(
                "The reads of {name} do not agree, so they are not joined. A label may be wrong."
            )
        };
        remarks.extend(plan.disputed.as_ref().map(disputed));
        Self {
            id: plan.isolate.clone().unwrap_or_default(),
            sequence: contig.sequence(),
            calls: contig.bases.into_iter().map(|base| base.calls).collect(),
            reads: members,
            remarks,
        }
    }
}
