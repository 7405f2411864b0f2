//! Decides which reads belong to one isolate, and joins them as that plan says.

use std::{cell::RefCell, collections::BTreeMap};

use super::{
    Failure, Isolate, LazyReference, Plate, Read,
    join::{Contig, Joint},
    labels::Labels,
    names::{self, Primer},
    trimming,
};
use crate::{
    Arrange, Result,
    fasta::fits_header,
    input::{Choices, Part, Plan, Record, plan::Place},
    parallel::Parallel,
    settings::{OfRead, Role},
    words::counted,
};

const CHOICES: [Role; 2] = [Role::Traces, Role::Ignore];

/// Two reads from one primer that differ at more good bases than this are two isolates.
const REPEAT_DIFFERENCES: u32 = 1;

/// The isolates that the user's sheets give to reads.
#[derive(Debug, Default)]
pub struct ListedIsolates {
    pub by_read: BTreeMap<String, String>,
    /// Whether the column's heading, such as “Sample”, could also mean the material that was plated.
    pub is_doubtful: bool,
}

impl ListedIsolates {
    /// Whether the sheet gives one name to many reads from one primer that have different `guesses`. It then
    /// lists sources, and not isolates.
    fn lists_sources(&self, reads: &[&Read], primers: &[Primer], guesses: &[String]) -> bool {
        let listed = |read: &Read| self.by_read.get(&read.name);
        let names = reads.iter().map(|read| listed(read).unwrap_or(&read.name));
        let labels = Labels::of(names.cloned().collect(), primers);
        let merged = labels.repeats().filter(|&(a, b)| guesses[a] != guesses[b]);
        self.is_doubtful
            && 4 * merged.count() > reads.iter().filter_map(|read| listed(read)).count()
    }
}

impl Read {
    pub(super) fn given_name(&self) -> &str {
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
pub fn are_paired(reads: &[Read], sheet: &ListedIsolates) -> bool {
    let forms = trimming::oriented(reads.iter());
    let primers = Vec::from_iter(forms.iter().map(|form| Primer {
        is_reversed: form.is_reversed,
        position: None,
    }));
    let isolates = reads
        .iter()
        .map(|read| sheet.by_read.get(read.given_name()));
    let listed = names::clean_groups(isolates, &primers);
    let labels = Labels::new(&Vec::from_iter(reads), &primers, &|_, _| true);
    let (_, names, primers) = labels.distinct(&primers);
    2 * listed.iter().map(Vec::len).sum::<usize>() > reads.len()
        || names::show_primers(&names, &primers)
}

/// Trims the reads, gives each its isolate, and adds them to the plan. Returns whether the `sheet` could be
/// followed.
pub fn plan(
    reads: &mut [Read],
    sheet: &ListedIsolates,
    choices: &Choices,
    reference: LazyReference,
    plan: &mut Plan,
) -> Result<bool> {
    let settings = choices.settings;
    for read in reads.iter_mut().filter(|read| read.plan.failure.is_none()) {
        let role = choices.role(&read.file, &[read.part()], &CHOICES);
        read.trim(OfRead::find(&settings.trims, &read.name).copied(), role);
    }
    trimming::check_ends(reads, reference)?;
    let good = in_order(reads);
    let contigs = contigs(reads, &good, reference)?;
    let good_reads = Vec::from_iter(good.iter().map(|&at| &reads[at]));
    let primers = Vec::from_iter(good_reads.iter().map(|read| read.primer()));
    let guesses = guess_isolates(&good_reads, &contigs, &primers);
    let is_followed = !sheet.lists_sources(&good_reads, &primers, &guesses);
    let chosen = |read: &Read| {
        let listed = sheet.by_read.get(&read.name).filter(|_| is_followed);
        OfRead::find(&settings.isolates, &read.name).or(listed)
    };
    let mut groups = BTreeMap::<String, (String, Vec<usize>)>::new();
    for (read, guess) in guesses.iter().enumerate() {
        let name = chosen(&reads[good[read]])
            .unwrap_or(guess)
            .replace(|letter| !fits_header(letter), "_");
        let entry = groups.entry(name.to_lowercase());
        let (_, members) = entry.or_insert((name, Vec::new()));
        members.push(read);
    }
    let is_chosen = Vec::from_iter(good.iter().map(|&at| chosen(&reads[at]).is_some()));
    let split = |(name, group): (String, Vec<usize>)| {
        (
            name,
            agreeing(&group, &contigs, &primers, &|read| is_chosen[read]),
        )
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
            let first = &reads[good[members[0]]].name;
            let id = match disputed {
                Some(_) => first.replace(|letter| !fits_header(letter), "_"),
                None => name.clone(),
            };
            for &member in members {
                let at = good[member];
                evidence[at] = match members.len() {
                    _ if OfRead::find(&settings.isolates, &reads[at].name).is_some() => {
                        format!("you assigned it to the isolate {id}")
                    }
                    _ if is_chosen[member] => format!("your table assigns it to the isolate {id}"),
                    1 => format!("it is the only read of {id}"),
                    count => format!(
                        "by its name, this is one of {count} reads of {id}, which {}",
                        joints.join(", and ")
                    ),
                };
                (reads[at].plan.isolate, reads[at].plan.disputed) =
                    (Some(id.clone()), disputed.cloned());
            }
        }
    }
    for (read, evidence) in reads.iter().zip(evidence) {
        plan.parts.push(part(read, evidence));
    }
    let trims = settings.trims.iter().map(|edit| ("trim of", &edit.read));
    let isolates = settings.isolates.iter().map(|edit| &edit.read);
    for (edit, name) in trims.chain(isolates.map(|read| ("choice of isolate for", read))) {
        if reads.iter().all(|read| read.name != *name) {
            let note =
                format!("Your {edit} {name} was ignored, because there is no read of that name.");
            plan.notes.push(note);
        }
    }
    Ok(is_followed)
}

/// The isolate that each read's name suggests.
fn guess_isolates(reads: &[&Read], contigs: &[Contig], primers: &[Primer]) -> Vec<String> {
    let known = RefCell::new(BTreeMap::new());
    let agree = |a: usize, b: usize| {
        let check = || agreeing(&[a.min(b), a.max(b)], contigs, primers, &|_| false).len() == 1;
        *known.borrow_mut().entry((a, b)).or_insert_with(check)
    };
    let labels = Labels::new(reads, primers, &agree);
    let (distinct, names, primers) = labels.distinct(primers);
    let is_trace = |at: usize| reads[distinct[at]].line.is_none();
    let agree = |a: usize, b: usize| agree(distinct[a], distinct[b]);
    let guesses = names::isolates(&names, &primers, &is_trace, &agree);
    let guess = |original| guesses[distinct.partition_point(|read| read < original)].clone();
    labels.originals.iter().map(guess).collect()
}

fn part(read: &Read, evidence: String) -> Part {
    let failure = read.plan.failure;
    let (role, evidence) = failure.map_or((Role::Traces, evidence), |why| {
        (Role::Ignore, why.to_string())
    });
    // A read that has too few bases cannot be used, whatever the user chooses.
    let can_be_used = matches!(failure, None | Some(Failure::Mixed | Failure::Ignored));
    let allowed = &CHOICES[usize::from(!can_be_used)..];
    let part = Part::new(&read.file, read.part(), (role, &evidence), allowed);
    part.at(Place::Read(read.name.clone(), Box::new(read.plan.clone())))
}

/// The reads that have not failed, in their order along the gene.
fn in_order(reads: &[Read]) -> Vec<usize> {
    let mut good = Vec::from_iter((0..reads.len()).filter(|&at| reads[at].plan.failure.is_none()));
    good.arrange_by_key(|&at| (reads[at].plan.start.unwrap_or(u16::MAX), &reads[at].name));
    good
}

fn contigs(reads: &[Read], good: &[usize], reference: LazyReference) -> Result<Vec<Contig>> {
    let has_16s = reads.iter().any(|read| read.plan.gene.is_some());
    let reference = has_16s.then(reference).transpose()?;
    let contig = |&at: &usize| Contig::of(&reads[at], at, reference.as_deref());
    Ok(good.iter().par_map(contig))
}

/// Some reads that have been joined.
struct Draft {
    contig: Contig,
    members: Vec<usize>,
    /// How each read meets the reads before it, as a phrase that can follow “the reads, which”.
    joints: Vec<String>,
}

/// Splits the reads of one name into sets whose sequences agree. The user's own pairings are always joined.
fn agreeing(
    group: &[usize],
    contigs: &[Contig],
    primers: &[Primer],
    is_chosen: &dyn Fn(usize) -> bool,
) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    'reads: for &read in group {
        for draft in &mut drafts {
            let Some(joined) = draft.contig.join(&contigs[read]) else {
                continue;
            };
            let members = || draft.members.iter().copied();
            let is_repeat = members().any(|other| primers[other].is_like(primers[read]));
            let (joint, agrees) = match joined.joint {
                Joint::Overlap { columns: 0, .. } | Joint::Gap(0) => (
                    "do not overlap in their good bases".to_owned(),
                    joined.agrees,
                ),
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
                    format!("do not overlap, but lie {} apart", counted(bases, "base")),
                    joined.agrees,
                ),
            };
            if agrees || is_chosen(read) || members().any(is_chosen) {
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

/// The reads of each planned isolate, in their order along the gene. Isolates are sorted by their first read.
fn by_isolate(reads: &[Read]) -> Vec<Vec<usize>> {
    let mut isolates = BTreeMap::<_, Vec<usize>>::new();
    for at in in_order(reads) {
        let isolate = &reads[at].plan.isolate;
        isolates.entry(isolate).or_default().push(at);
    }
    let mut isolates = Vec::from_iter(isolates.into_values());
    isolates.arrange_by_key(|members| members[0]);
    isolates
}

/// Placeholder records for the planned isolates. Each has the sequence of its first read only.
pub fn placeholders(reads: &[Read]) -> Vec<(String, Vec<Record>)> {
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
        let planned = plan.parts.iter().filter_map(Part::read);
        for (read, (_, planned)) in reads.iter_mut().zip(planned) {
            read.plan = planned.clone();
        }
        let members = by_isolate(&reads);
        let mut contigs = contigs(&reads, &members.concat(), reference)?.into_iter();
        let take = |members: &Vec<usize>| Vec::from_iter(contigs.by_ref().take(members.len()));
        let contigs = Vec::from_iter(members.iter().map(take));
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
        let contig = contigs.into_iter().reduce(join);
        let mut contig = contig.expect("an isolate has a read");
        let bases = &mut contig.bases;
        let last = bases.iter().rposition(|base| base.letter != b'N');
        bases.truncate(last.map_or(0, |last| last + 1));
        bases.drain(..bases.iter().take_while(|base| base.letter == b'N').count());
        let mut remarks = Vec::from_iter(members.iter().filter_map(|&at| reads[at].foreign_ends()));
        if !all_agree {
            remarks.push("The reads do not agree, but were joined because you paired them.".into());
        }
        if let Some(name) = &plan.disputed {
            remarks.push(format!("The reads of {name} do not agree, so they were not joined. A read may be mislabelled."));
        }
        Self {
            id: plan.isolate.clone().unwrap_or_default(),
            sequence: contig.sequence(),
            calls: contig.bases.into_iter().map(|base| base.calls).collect(),
            reads: members,
            remarks,
        }
    }
}
