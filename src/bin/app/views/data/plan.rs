//! The editor of the reading plan. It shows each file's first rows, with a menu of roles above each column or row.

use std::{collections::BTreeMap, sync::Arc};

use leptos::prelude::*;
use otulab::{
    input::{Part, plan::Place},
    open_files::is_within,
    results::ReadPlan,
    settings::{Role, Settings},
};

use super::roles::{Isolates, control_id, evidence, isolate_controls, role_menu};
use crate::{state::*, ui::*};

/// A run of similar files, columns or rows is folded if it is longer than this.
const LONG_RUN: usize = 4;
/// How many more items of a folded run one click reveals.
const STEP: usize = 20;

/// A file or a sheet, with its parts.
#[derive(Default)]
struct Sheet<'a> {
    name: &'a str,
    /// Whether the user opened this file, and so can remove it.
    is_own: bool,
    whole: Option<&'a Part>,
    parts: Vec<&'a Part>,
}

/// What the editor keeps from one plan to the next.
#[derive(Clone, Copy)]
struct Editor {
    data: Data,
    /// How many extra items of each run have been revealed, by the id of the run's button.
    unfolded: RwSignal<BTreeMap<String, usize>>,
    isolates: StoredValue<Arc<Isolates>>,
    /// The file of each Sanger read, and the read's name.
    reads: StoredValue<Vec<(String, String)>>,
}

/// Shows the plan of the files that were refused, or else the plan of the data on screen.
pub fn editor(data: Data) -> AnyView {
    let editor = Editor {
        data,
        unfolded: RwSignal::default(),
        isolates: StoredValue::default(),
        reads: StoredValue::default(),
    };
    let subject = Memo::new(move |earlier: Option<&Option<_>>| {
        match data
            .refused
            .get()
            .filter(|refused| !matches!(refused.reading.source, Source::Example(_)))
        {
            Some(refused) => Some((refused.run(), refused.reading, refused.blamed)),
            None if data.is_current() => data.last.get().map(|last| {
                let reading = Reading {
                    source: last.source,
                    settings: last.asked.clone(),
                };
                (Some(last.run.clone()), reading, None)
            }),
            None if data.phase.get() == Phase::Running => earlier.cloned().flatten(),
            None => None,
        }
    });
    // Refused files are freed when other data is opened, so they must not be queried after that.
    let asked = ask_of(move || {
        let is_held = data.refused.read().is_some() || data.is_current();
        Some((subject.get().filter(|_| is_held)?.0?, ReadPlan))
    });
    // The last plan stays until the next comes, so that the page does not jump.
    let shown = Memo::new(move |earlier: Option<&Option<_>>| {
        let (run, reading, blamed) = subject.get()?;
        let plan: otulab::input::Plan = match asked.get() {
            Some(answered) => answered.answer.clone(),
            None if run.is_none() || asked.has_failed().get() => Default::default(),
            None => return earlier.cloned().flatten(),
        };
        let names: Vec<String> = reading
            .source
            .files()
            .into_iter()
            .map(|file| file.0)
            .collect();
        Some(Arc::new((reading, names, plan, blamed)))
    });

    let search = RwSignal::new(String::new());
    let used = StoredValue::new(String::new());
    let files = move || {
        let (_, names, plan, blamed) = &*shown.get()?;
        let reads = || {
            plan.parts
                .iter()
                .filter_map(|part| Some((&part.file, part.read()?)))
        };
        let isolates =
            reads().filter_map(|(_, (name, read))| Some((name.to_owned(), read.isolate.clone()?)));
        editor.isolates.set_value(Arc::new(isolates.collect()));
        editor.reads.set_value(
            reads()
                .map(|(file, read)| (file.clone(), read.0.to_owned()))
                .collect(),
        );
        let sheets = found(
            sheets(names, &plan.parts),
            &search.read().trim().to_lowercase(),
        );
        // The controls are about to be redrawn, so give the focus back to the control that had it.
        request_animation_frame(move || {
            let is_lost = document()
                .active_element()
                .is_none_or(|element| element.tag_name() == "BODY");
            if let Some(id) = used.try_get_value().filter(|id| is_lost && !id.is_empty()) {
                focus(&format!("#{id}"));
                used.set_value(String::new());
            }
        });
        Some(match sheets.is_empty() {
            true => aside("No file or column to show."),
            false => stack(editor.files(&sheets, blamed.as_deref())),
        })
    };
    let tools = move || {
        let (reading, names, ..) = &*shown.get()?;
        let mut tools = Vec::new();
        if !names.is_empty() {
            tools.push(file_button(
                "button",
                "Add files, such as names or counts",
                move |files| data.add(files),
            ));
        }
        // Trims are not roles, so undoing the roles keeps them.
        let trims = Settings {
            trims: reading.settings.trims.clone(),
            cutoff: reading.settings.cutoff,
            ..Settings::default()
        };
        let guessed = reading.settings.with_edits_of(&trims);
        if guessed != reading.settings {
            tools.push(button("Undo my choices of roles", move || {
                data.change(|settings| *settings = guessed.clone())
            }));
        }
        tools.push(undo_button());
        if data.refused.read().is_some() {
            tools.push(button("Discard this attempt", move || {
                if data.last.read_untracked().is_none() {
                    address::go(&OWN.select("").with(LINK.name, ""));
                }
                data.discard();
            }));
        }
        Some(controls(tools))
    };
    let is_small = Signal::derive(move || {
        let size = shown.get().map_or(0, |shown| {
            let (_, names, plan, _) = &*shown;
            names.len().max(plan.parts.len())
        });
        size <= STEP && search.read().is_empty()
    });
    let finder = view! { <input type="search" on:input=move |event| search.set(event_target_value(&event)) /> };
    let heading = move || match data.refused.read().is_some() {
        true => "These files could not be analysed yet",
        false => "How each file is read",
    };
    let note =
        move |event: web_sys::Event| used.set_value(event_target::<web_sys::Element>(&event).id());
    view! {
        <section
            id="data-plan"
            class="stack"
            hidden=move || shown.read().is_none()
            aria-busy=move || (asked.is_pending() || data.phase.get() == Phase::Running).to_string()
            on:change=note
            on:click=move |event| note(event.into())
        >
            <h2>{heading}</h2>
            {aside("Each menu shows how a file or column was interpreted, and the reason is below it. Change any that are wrong.")}
            {unless(is_small, controls(vec![field("Find a file or a column", finder.into_any())]))}
            {live(files)}
            {live(tools)}
        </section>
    }
    .into_any()
}

/// The user's files in order, each followed by its sheets. Any other files in the plan come last.
fn sheets<'a>(own: &'a [String], parts: &'a [Part]) -> Vec<Sheet<'a>> {
    let opened = |name: &'a String| Sheet {
        name,
        is_own: true,
        ..Sheet::default()
    };
    let mut sheets: Vec<_> = own.iter().map(opened).collect();
    let mut places: BTreeMap<&str, usize> = own.iter().map(String::as_str).zip(0..).collect();
    for part in parts {
        let at = *places.entry(&part.file).or_insert_with(|| {
            sheets.push(Sheet {
                name: &part.file,
                ..Sheet::default()
            });
            sheets.len() - 1
        });
        match part.name.is_empty() {
            true => sheets[at].whole = Some(part),
            false => sheets[at].parts.push(part),
        }
    }
    sheets.sort_by_cached_key(|sheet| {
        let owner = own.iter().position(|file| is_within(sheet.name, file));
        owner.unwrap_or(own.len())
    });
    sheets
}

/// Keeps the sheets whose name contains `text`. Of the other sheets, it keeps only the parts whose name contains it.
fn found<'a>(mut sheets: Vec<Sheet<'a>>, text: &str) -> Vec<Sheet<'a>> {
    let has = |name: &str| name.to_lowercase().contains(text);
    sheets.retain_mut(|sheet| {
        has(sheet.name) || {
            sheet.parts.retain(|part| has(&part.name));
            !sheet.parts.is_empty()
        }
    });
    sheets
}

/// Parts are folded together if this is equal. So a question or a user's choice is never hidden among guesses.
fn kind(part: &Part) -> (Role, bool, bool) {
    (part.role, part.question.is_some(), part.is_chosen)
}

fn is_column(part: &Part) -> bool {
    matches!(part.place, Place::Column(_) | Place::Field(_))
}

impl Editor {
    /// How many items of a run to show, and the button that reveals more.
    fn fold(self, id: String, length: usize, first: usize, noun: &str) -> (usize, Option<AnyView>) {
        let more = self.unfolded.read().get(&id).copied().unwrap_or(0);
        if length <= LONG_RUN.max(first + more) {
            return (length, None);
        }
        let label = words::counted(length - first - more, &format!("more {noun}"));
        let key = id.clone();
        let unfold = move |_| {
            self.unfolded
                .update(|unfolded| *unfolded.entry(key.clone()).or_default() += STEP)
        };
        let button = view! { <button type="button" class="button" id=id on:click=unfold>{label}" like this"</button> };
        (first + more, Some(button.into_any()))
    }

    /// Groups the files that are read in the same way. A file that an error names is shown separately.
    fn files(self, sheets: &[Sheet], blamed: Option<&str>) -> Vec<AnyView> {
        let mut runs: Vec<(_, Vec<&Sheet>)> = Vec::new();
        for sheet in sheets {
            let is_blamed = blamed.is_some_and(|file| is_within(file, sheet.name));
            let parts: Vec<_> = sheet.parts.iter().map(|part| kind(part)).collect();
            let like = (is_blamed, sheet.whole.map(kind), parts);
            match runs.iter_mut().find(|run| run.0 == like) {
                Some(run) => run.1.push(sheet),
                None => runs.push((like, vec![sheet])),
            }
        }
        let mut blocks = Vec::new();
        for ((is_blamed, ..), run) in runs {
            // Show several Sanger reads, so that the user can see how they are paired.
            let first = if run[0].whole.is_some_and(|part| part.read().is_some()) {
                LONG_RUN
            } else {
                1
            };
            let (shown, more) =
                self.fold(control_id(("files", run[0].name)), run.len(), first, "file");
            blocks.extend(
                run[..shown]
                    .iter()
                    .map(|sheet| self.sheet(sheet, is_blamed)),
            );
            let mut tools = Vec::from_iter(more);
            let wholes: Vec<_> = run.iter().filter_map(|sheet| sheet.whole).collect();
            if wholes.len() > LONG_RUN {
                let all = format!("all {}", words::counted(wholes.len(), "file"));
                tools.extend([
                    aside(format!("Read {all} as")),
                    role_menu(self.data, &all, &wholes),
                ]);
            }
            blocks.extend((!tools.is_empty()).then(|| group("plan-line", tools)));
        }
        blocks
    }

    fn sheet(self, sheet: &Sheet, is_blamed: bool) -> AnyView {
        let name = sheet.name.to_owned();
        let remove = sheet.is_own.then(|| {
            let (name, label) = (name.clone(), format!("Remove {name}"));
            view! { <button type="button" class="button remove" aria-label=label on:click=move |_| self.remove(&name)>"Remove"</button> }
        });
        let whole = sheet.whole.map(|part| self.controls(sheet.name, part));
        // A header with only one field is already shown under that field's menu.
        let has_more = |whole: &&Part| {
            !whole.cells.is_empty() && sheet.parts.iter().all(|part| part.cells != whole.cells)
        };
        let start = sheet.whole.filter(has_more).map(|whole| {
            view! { <pre class="plan-cells">{whole.cells.join("\n")}</pre> }
        });
        let (columns, rows): (Vec<&Part>, Vec<&Part>) =
            sheet.parts.iter().partition(|part| is_column(part));
        let columns = (!columns.is_empty()).then(|| self.columns(sheet.name, &columns));
        view! {
            <div class="plan-file" class:blamed=is_blamed>
                <div class="plan-line"><h3>{name}</h3>{whole}{remove}</div>
                {start}
                {columns}
                {self.rows(&rows)}
            </div>
        }
        .into_any()
    }

    fn remove(self, file: &str) {
        let reads = self
            .reads
            .get_value()
            .into_iter()
            .filter(|read| is_within(&read.0, file));
        self.data
            .remove(file, &Vec::from_iter(reads.map(|read| read.1)));
    }

    /// The controls that change a part's role, and the reason for the current role.
    fn controls(self, what: &str, part: &Part) -> Vec<AnyView> {
        let menu = [role_menu(self.data, what, &[part])].into_iter();
        let isolate = part
            .read()
            .map(|read| isolate_controls(self.data, read.0, &self.isolates.get_value()));
        menu.chain(isolate.into_iter().flatten())
            .chain([evidence(part)])
            .collect()
    }

    /// Each part that is shown, or the button that stands for the rest of a run.
    fn runs<'a>(self, parts: &[&'a Part], noun: &str) -> Vec<Result<&'a Part, AnyView>> {
        let mut shown = Vec::new();
        for run in parts.chunk_by(|a, b| kind(a) == kind(b)) {
            let id = control_id(("parts", &run[0].file, &run[0].name));
            let (count, more) = self.fold(id, run.len(), LONG_RUN - 1, noun);
            shown.extend(run[..count].iter().copied().map(Ok).chain(more.map(Err)));
        }
        shown
    }

    fn columns(self, file: &str, parts: &[&Part]) -> AnyView {
        let runs = self.runs(parts, "column");
        let depth = runs
            .iter()
            .flatten()
            .map(|part| part.cells.len())
            .max()
            .unwrap_or(0);
        let row = |at: usize| {
            let cell = |run: &Result<&Part, _>| view! { <td>{run.as_ref().ok().and_then(|part| part.cells.get(at).cloned())}</td> };
            view! { <tr>{runs.iter().map(cell).collect::<Vec<_>>()}</tr> }
        };
        let rows: Vec<_> = (0..depth).map(row).collect();
        let heading = |run: Result<&Part, AnyView>| {
            match run {
            Ok(part) => view! {
                <th scope="col"><p>{part.name.clone()}</p>{role_menu(self.data, &part.name, &[part])}{evidence(part)}</th>
            }
            .into_any(),
            Err(more) => view! { <td>{more}</td> }.into_any(),
        }
        };
        view! {
            <div class="plan-columns">
                <table aria-label=format!("The first rows of {file}")>
                    <thead><tr>{runs.into_iter().map(heading).collect::<Vec<_>>()}</tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
        }
        .into_any()
    }

    /// The parts that are not columns: the headings, unusual rows, and whether the names are known or predicted.
    fn rows(self, parts: &[&Part]) -> Vec<AnyView> {
        let line = |part: &Part| {
            let title = match part.place == Place::Names {
                true => "Are the names [[predicted|known or predicted]]?".to_owned(),
                false => format!(
                    "**{}** {}",
                    literal(&part.name),
                    literal(&part.cells.join(" · "))
                ),
            };
            Vec::from_iter(
                [aside(title)]
                    .into_iter()
                    .chain(self.controls(&part.name, part)),
            )
        };
        let runs = self.runs(parts, "row").into_iter();
        runs.map(|run| group("plan-line", run.map_or_else(|more| vec![more], line)))
            .collect()
    }
}
