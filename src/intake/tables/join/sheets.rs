//! Decides which of the planned sheets are read.

use rustc_hash::FxHashSet;

use super::{Join, Planned};
use crate::{
    Error, Message, Remedy, Result,
    input::{
        Part, Planner,
        plan::{CHOSEN, edit},
        sequences::is_sequence,
    },
    intake::tables::{metadata::SampleIndex, names::asked_column, plan::TablePlan},
    settings::Role,
    words::{listed, shortened},
};

impl Join<'_> {
    /// Fails if the user has asked for a column of names that no table has.
    pub(super) fn check_asked(&self, plans: &[Planned], planner: &Planner) -> Result<()> {
        if let (Some(column), [(_, TablePlan { table, .. }), ..]) =
            (&planner.settings.column, plans)
            && (plans.iter()).all(|it| asked_column(&it.1.table, column).is_none())
        {
            let cause = format!("There is no column of labels “{}”.", shortened(column));
            let remedy = format!(
                "The headings are {}.",
                shortened(&table.headings.join(", "))
            );
            return Err(table.sheet.fault(table.header_line(), 0, &cause, &remedy));
        }
        Ok(())
    }

    /// Takes out the tables that give nothing. One that describes the samples of another does no
    /// harm, and nor does a spare sheet of a workbook; any other is an error.
    pub(super) fn drop_useless(
        &mut self,
        plans: &mut Vec<Planned>,
        planner: &mut Planner,
    ) -> Result<()> {
        let joins = |plan: &TablePlan| {
            plan.rows()
                .any(|row| self.id_index.find(row.get(plan.table.id)).is_some())
        };
        let is_asking = |name: &str| {
            (planner.plan.parts.iter()).any(|it| it.file == name && it.question.is_some())
        };
        let is_useful = |(listed, plan): &Planned| {
            let gives = plan.has_counts()
                || plan.describes_records()
                || plan.column(Role::Sequence).is_some();
            (gives || is_asking(&listed.sheet.name) || plan.table.holds(plan.table.id, is_sequence))
                && joins(plan)
        };
        let useless: Vec<Planned> = plans.extract_if(.., |it| !is_useful(it)).collect();
        let mut samples: FxHashSet<String> = plans.iter().flat_map(|it| it.1.samples()).collect();
        samples.extend(self.samples.names());
        for (listed, plan) in useless {
            let (table, name) = (&plan.table, &listed.sheet.name);
            if SampleIndex::new(&samples).is_described_by(&listed.sheet) {
                overrule(planner, name, Role::Metadata, "its rows are the samples");
            } else if listed.book.is_some() && plans.iter().any(|it| it.0.book == listed.book) {
                overrule(
                    planner,
                    name,
                    Role::Ignore,
                    "a sheet without counts or names of the sequences",
                );
            } else {
                let (line, cause) = match joins(&plan) {
                    true => (
                        table.header_line(),
                        "This table gives neither counts nor names.".to_owned(),
                    ),
                    false => (
                        table.head[0].line,
                        self.mismatch(table.head[0].get(table.id)),
                    ),
                };
                let mut message = Message::from(
                    table
                        .sheet
                        .fault(line, 0, &cause, "")
                        .to_string()
                        .trim_end(),
                );
                let remedy = |action: String, part: &str, role| {
                    Remedy::new(action, "as", Some(&edit(name, part, role).to_string()))
                };
                let parts = planner
                    .plan
                    .parts
                    .iter()
                    .filter(|it| it.file == *name && joins(&plan));
                for part in parts
                    .filter(|it| matches!(it.role, Role::Ignore | Role::Measure))
                    .take(3)
                {
                    let (role, what) = if part.role == Role::Measure {
                        (Role::Sample, "reads")
                    } else {
                        (Role::Species, "the species")
                    };
                    message = message.offering(remedy(
                        format!("Take “{}” for {what}", shortened(&part.name)),
                        &part.name,
                        role,
                    ));
                }
                return Err(Error::Unsuitable(message.offering(remedy(
                    "Leave the table out".to_owned(),
                    "",
                    Role::Ignore,
                ))));
            }
        }
        Ok(())
    }
}

/// Gives a whole sheet another role than it was planned with.
fn overrule(planner: &mut Planner, sheet: &str, role: Role, evidence: &str) {
    let parts = &mut planner.plan.parts;
    parts.retain(|it| it.file != sheet || it.name.is_empty());
    for part in parts.iter_mut().filter(|it| it.file == sheet) {
        (part.role, part.evidence) = (role, evidence.to_owned());
    }
}

/// Where sheets of one file count the same sample, such as raw and rarefied, only one is read: the
/// one that the user has chosen.
pub(super) fn choose_among_sheets(plans: &mut Vec<Planned>, planner: &mut Planner) {
    let samples = |plan: &TablePlan| FxHashSet::from_iter(plan.samples());
    let counting = || {
        plans
            .iter()
            .filter(|it| it.0.book.is_some() && it.1.has_counts())
    };
    let is_chosen = |planner: &Planner, name: &str| {
        (planner.plan.parts.iter())
            .any(|it| it.file == name && it.name.is_empty() && it.evidence == CHOSEN)
    };
    let mut dropped = Vec::new();
    for (sheet, plan) in counting() {
        let (name, own) = (&sheet.sheet.name, samples(plan));
        let is_rival = |it: &&Planned| {
            it.0.book == sheet.book && (own == samples(&it.1) || !own.is_disjoint(&samples(&it.1)))
        };
        let rivals: Vec<&str> = counting()
            .filter(is_rival)
            .map(|it| it.0.sheet.name.as_str())
            .collect();
        if rivals.len() == 1 || is_chosen(planner, name) {
            continue;
        } else if rivals.iter().any(|it| is_chosen(planner, it)) {
            overrule(
                planner,
                name,
                Role::Ignore,
                "another sheet has the same samples",
            );
            dropped.push(name.clone());
            continue;
        }
        let role = |name: &str| {
            planner
                .plan
                .parts
                .iter()
                .find(|it| it.file == name)
                .map_or(Role::Table, |it| it.role)
        };
        let answers: Vec<_> = rivals
            .iter()
            .map(|it| (format!("Read {it}"), edit(it, "", role(it))))
            .collect();
        let text = format!(
            "The same samples are counted in several sheets or clusterings: {}.",
            listed(rivals)
        );
        if let Some(part) = planner.plan.parts.iter_mut().find(|it| it.file == *name) {
            *part = Part::asking(part.clone(), &text, answers);
        }
    }
    plans.retain(|it| !dropped.contains(&it.0.sheet.name));
}
