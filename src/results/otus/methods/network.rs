//! Draws sequences as points and close pairs as lines, coloured by the OTUs of each algorithm.

use super::layout;
use crate::{
    plot::*,
    results::{
        otus::methods::{Division, MethodComparison, MethodTrace},
        otus::subset::Subset,
        otus::tree::described,
        prelude::*,
    },
    words::identity,
};

/// The letter that labels a sequence in a network. The most abundant sequence is `A`.
pub fn letter(at: usize) -> char {
    char::from(b'A' + (at % 26) as u8)
}

/// Writes OTUs as groups of letters, such as `A B | C`.
pub fn grouping(otus: &Clustering) -> String {
    let groups = otus.groups().into_iter().map(|group| spelled(&group));
    groups.collect::<Vec<_>>().join(" | ")
}

pub(crate) fn spelled(group: &[u32]) -> String {
    let letters = group.iter().map(|&at| letter(at as usize).to_string());
    letters.collect::<Vec<_>>().join(" ")
}

/// One drawing of the network.
pub(crate) struct Panel {
    pub title: String,
    /// If this is `None`, only the close pairs are drawn.
    pub division: Option<Division>,
    pub notes: Vec<String>,
    /// The sequences of the latest move, which are drawn with a ring.
    pub ringed: Vec<u32>,
}

/// What all panels of a figure share.
pub(crate) struct Network {
    subset: Subset,
    threshold: Threshold,
    even: bool,
    places: Vec<Point>,
}

impl Canvas {
    /// Draws `count` panels in rows, each between `least` and `most` pixels wide. Returns the bottom edge.
    pub(crate) fn grid(
        &mut self,
        count: usize,
        (least, most): (f64, f64),
        draw: &dyn Fn(&mut Self, usize) -> f64,
    ) -> f64 {
        const GAP: f64 = 20.0;
        let fit = (((self.width() + GAP) / (least + GAP)) as usize).clamp(1, count.max(1));
        let across = count.div_ceil(count.div_ceil(fit).max(1)).max(1);
        let width = ((self.width() + GAP) / across as f64 - GAP).min(most);
        let (mut top, mut bottom) = (0.0, 0.0_f64);
        for at in 0..count {
            if at > 0 && at % across == 0 {
                top = bottom + GAP;
            }
            let origin = ((width + GAP) * (at % across) as f64, top);
            bottom = bottom.max(top + self.panel(origin, width, |canvas| draw(canvas, at)));
        }
        bottom
    }
}

impl Network {
    pub fn new(comparison: &MethodComparison) -> Self {
        Self {
            places: layout::places(&comparison.subset),
            subset: comparison.subset.clone(),
            threshold: comparison.threshold,
            even: comparison.even,
        }
    }

    pub fn drawing(self, panels: Vec<Panel>) -> Box<dyn Drawing> {
        let widths = match (self.places.len(), panels.len()) {
            (..=3, 1) => (150.0, 320.0),
            (..=3, _) => (140.0, 200.0),
            (_, 1) => (240.0, 560.0),
            _ => (230.0, 340.0),
        };
        Box::new(move |canvas: &mut Canvas| {
            canvas.grid(panels.len(), widths, &|canvas, at| {
                self.draw(canvas, &panels[at])
            })
        })
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel) -> f64 {
        let (leaves, width) = (&self.subset.leaves, canvas.width());
        let top = canvas.paragraph((0.0, 0.0), &panel.title, Font::LABEL.bold()) + 4.0;
        let largest = (width / 19.0).clamp(12.0, 22.0);
        let height = if leaves.len() <= 3 {
            0.62 * width
        } else {
            (0.85 * width).min(380.0)
        };
        let margin = largest + 6.0;
        let place = |at: usize| {
            let (x, y) = self.places[at];
            (
                margin + x * (width - 2.0 * margin),
                top + margin + y * (height - 2.0 * margin),
            )
        };
        let otus = panel.division.as_ref().map(|division| &division.otus);
        let together =
            |a: usize, b: usize| otus.is_some_and(|otus| otus.otus()[a] == otus.otus()[b]);
        // There are few colours, so only OTUs of several sequences get one.
        let ink = |at: usize| {
            let (otus, otu) = otus.map(|otus| (otus, otus.otus()[at] as usize))?;
            let before = otus.sizes()[..otu].iter().filter(|&&size| size > 1).count();
            (otus.sizes()[otu] > 1).then(|| Style::nth(before).ink)
        };

        let mut edges: Vec<(Stroke, Vec<[Point; 2]>)> = Vec::new();
        for (a, b) in self.subset.pairs() {
            let stroke = match (self.subset.is_close(a, b, self.threshold), ink(a)) {
                (true, Some(ink)) if together(a, b) => Stroke::solid(ink, 2.6),
                (true, _) if otus.is_none() => Stroke::solid(Ink::Muted, 1.4),
                (true, _) => Stroke::dashed(Ink::Muted),
                (false, _) => continue,
            };
            batch(&mut edges, stroke, [place(a), place(b)]);
        }
        for (stroke, edges) in &edges {
            canvas.lines(&Vec::from_iter(edges.iter().map(|edge| &edge[..])), *stroke);
        }
        if leaves.len() <= 3 && (otus.is_none() || width > 200.0) {
            for (a, b) in self.subset.pairs() {
                canvas.edge_label(
                    [place(a), place(b)],
                    self.subset.identity(a, b),
                    self.threshold,
                );
            }
        }
        let most = leaves.iter().map(|leaf| leaf.abundance).max().unwrap_or(1);
        for (at, leaf) in leaves.iter().enumerate() {
            let share = if self.even {
                0.5
            } else {
                leaf.abundance as f64 / most.max(2) as f64
            };
            let radius = (largest * share.sqrt()).max(9.0);
            let text = format!(
                "{}: {}\nAbundance {}",
                letter(at),
                described(leaf),
                words::count(leaf.abundance)
            );
            if panel.ringed.contains(&(at as u32)) {
                canvas.marker(place(at), Ink::Text.into(), radius + 5.0);
                canvas.marker(place(at), Ink::Paper.into(), radius + 3.0);
            }
            canvas.mark(&Hint::new(text), |canvas| {
                canvas.node(place(at), radius, ink(at), letter(at));
            });
        }
        let notes = panel.notes.iter();
        notes.fold(top + height, |top, note| {
            canvas.paragraph((0.0, top), note, Font::SMALL)
        })
    }
}

impl Canvas {
    /// A disc with a letter. It is filled if the sequence shares its OTU with others.
    pub(crate) fn node(&mut self, place: Point, radius: f64, ink: Option<Ink>, letter: char) {
        self.marker(place, ink.unwrap_or(Ink::Muted).into(), radius);
        if ink.is_none() {
            self.marker(place, Ink::Paper.into(), radius - 1.3);
        }
        let font = Font::LABEL
            .size(radius.clamp(12.0, 15.0).round())
            .bold()
            .centred();
        let font = font.ink(if ink.is_some() { Ink::Paper } else { Ink::Text });
        self.text(place, letter.encode_utf8(&mut [0; 4]), font);
    }

    /// Writes an identity at the middle of an edge. If the pair is not close, this also draws the edge, as a
    /// dotted line.
    pub(crate) fn edge_label(
        &mut self,
        [from, to]: [Point; 2],
        value: Option<Identity>,
        threshold: Threshold,
    ) {
        let mut font = Font::LABEL.centred();
        if !value.is_some_and(|identity| identity.is_close(threshold)) {
            self.line(&[from, to], Stroke::dotted(Ink::Muted));
            font = font.bold();
        }
        let text = value.map_or("unknown".to_owned(), identity);
        let (x, y) = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
        let half = font.width(&text) / 2.0 + 2.0;
        self.rectangle((x - half, y - 9.0), (x + half, y + 9.0), Ink::Paper, 1.0);
        self.text((x, y), &text, font);
    }
}

impl Panel {
    pub fn new(title: String, division: &Division) -> Self {
        let cut = division.pairs.false_negatives();
        let joined = division.pairs.false_positives();
        Self {
            title,
            notes: vec![
                format!("{} split", words::counted(cut, "close pair")),
                format!("{} joined", words::counted(joined, "distant pair")),
            ],
            division: Some(division.clone()),
            ringed: Vec::new(),
        }
    }

    fn bare(title: &str, comparison: &MethodComparison) -> Self {
        let close = words::counted(comparison.start.pairs.alike, "pair");
        Self {
            title: title.to_owned(),
            division: None,
            notes: vec![format!(
                "{close} at {} or more",
                words::threshold(comparison.threshold)
            )],
            ringed: Vec::new(),
        }
    }
}

pub(crate) fn otus(division: &Division) -> String {
    words::counted(division.otus.count(), "OTU")
}

/// The method comparison's table, with the letter of each sequence.
fn lettered(comparison: &MethodComparison) -> Table {
    let mut table = comparison.table();
    table.columns.insert(0, "letter".to_owned());
    for (at, row) in table.rows.iter_mut().enumerate() {
        row.insert(0, Cell::Text(letter(at).into()));
    }
    table
}

pub fn close_pairs(comparison: &MethodComparison) -> Figure {
    let subset = &comparison.subset;
    let named = |(a, b): (usize, usize)| [a, b].map(|at| Cell::Text(letter(at).into()));
    let close = subset
        .pairs()
        .filter(|&(a, b)| subset.is_close(a, b, comparison.threshold));
    let edges: Vec<_> = close
        .map(|(a, b)| format!("{}–{}", letter(a), letter(b)))
        .collect();
    let rows = subset.pairs().map(|(a, b)| {
        let [first, second] = named((a, b));
        let [id1, id2] = [a, b].map(|at| subset.leaves[at].id.as_str().into());
        [first, second, id1, id2, subset.identity(a, b).into()]
    });
    Figure {
        title: format!("Close pairs among {}", subset.title),
        description: format!(
            "Network of {} with {}: {}.",
            words::counted(subset.leaves.len(), "sequence"),
            words::counted(edges.len(), "close pair"),
            edges.join(", ")
        ),
        table: Table::new(["letter1", "letter2", "id1", "id2", "identity"], rows),
        drawing: Network::new(comparison).drawing(vec![Panel::bare("", comparison)]),
    }
}

/// The network of close pairs, and what each algorithm makes of it.
pub fn side_by_side(comparison: &MethodComparison) -> Figure {
    let title = |trace: &MethodTrace| format!("{}: {}", trace.method.label(), otus(&trace.result));
    let panel = |trace: &MethodTrace| match comparison.subset.leaves.len() {
        ..=3 => Panel::new(trace.method.label().to_owned(), &trace.result),
        _ => Panel::new(title(trace), &trace.result),
    };
    let summary =
        |trace: &MethodTrace| format!("{} ({})", title(trace), grouping(&trace.result.otus));
    let summary: Vec<_> = comparison.traces.iter().map(summary).collect();
    let bare =
        (comparison.subset.leaves.len() > 3).then(|| Panel::bare("The close pairs", comparison));
    let panels = bare.into_iter();
    Figure {
        title: format!(
            "Each algorithm at {}",
            words::threshold(comparison.threshold)
        ),
        description: format!(
            "One network, divided by each algorithm. {}.",
            summary.join(". ")
        ),
        table: lettered(comparison),
        drawing: Network::new(comparison)
            .drawing(panels.chain(comparison.traces.iter().map(panel)).collect()),
    }
}
