//! Sequences that merge into OTUs as the threshold falls, with the probability of each merge.

use crate::{
    cluster::Linkage,
    plot::*,
    results::{names::estimator::Estimator, prelude::*},
};

/// The most sequences that are shown, and the most of one tree.
const MOST_LEAVES: usize = 17;
const LARGEST_TREE: usize = 7;
/// The height of a sequence's row.
const ROW: f64 = 16.0;

/// A sequence, or a merge of two clusters under average linkage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    /// Its most abundant record.
    pub id: String,
    /// The predicted names that all of it shares, from the domain down.
    pub lineage: Vec<String>,
    pub sequences: Vec<u32>,
    /// The highest threshold at which it is one OTU, in tenths of a percent.
    pub tenths: u16,
    /// The mean probability of one species, over the pairs between its two parts.
    pub probability: Option<f64>,
    pub parts: Vec<Branch>,
}

impl Estimator {
    /// The trees of the most abundant sequences that merge above the floor, as many as one figure holds.
    pub(super) fn merges(
        &self,
        analysis: &Analysis,
        progress: &dyn Progress,
    ) -> Result<Vec<Branch>> {
        let dendrogram = analysis
            .clusterer()
            .dendrogram(Linkage::Average, progress)?;
        let floor = analysis.identities().floor();
        let (mut trees, mut room) = (Vec::new(), MOST_LEAVES);
        for group in dendrogram.cut(floor)?.groups() {
            if !(2..=LARGEST_TREE.min(room)).contains(&group.len()) {
                continue;
            }
            room -= group.len();
            let leaf = |&sequence: &u32| Branch {
                id: analysis.dataset().representative(sequence).id.clone(),
                lineage: (self.namings[sequence as usize].taxonomy.lineage())
                    .map(|it| it.1.to_owned())
                    .collect(),
                sequences: vec![sequence],
                tenths: Threshold::MAX.tenths(),
                probability: None,
                parts: Vec::new(),
            };
            let mut branches = Vec::from_iter(group.iter().map(leaf));
            let merges = dendrogram.trees().iter().flatten();
            for merge in merges.filter(|it| group.contains(&it.a) && group.contains(&it.b)) {
                let is_part = |it: &mut Branch| [merge.a, merge.b].contains(&it.sequences[0]);
                let mut parts = Vec::from_iter(branches.extract_if(.., is_part));
                parts.arrange_by_key(|it| it.sequences[0]);
                branches.push(self.join(parts, merge.tenths));
            }
            trees.extend(branches);
        }
        Ok(trees)
    }

    fn join(&self, parts: Vec<Branch>, tenths: u16) -> Branch {
        let (a, b) = (&parts[0], &parts[1]);
        let pairs = a
            .sequences
            .iter()
            .flat_map(|&x| b.sequences.iter().map(move |&y| [x, y]));
        let sum: f64 = pairs
            .filter_map(|it| Some(self.context(it)?.probability().value))
            .sum();
        let shared = a.lineage.iter().zip(&b.lineage).take_while(|(x, y)| x == y);
        Branch {
            id: a.id.clone(),
            lineage: shared.map(|it| it.0.clone()).collect(),
            sequences: [&a.sequences[..], &b.sequences].concat(),
            tenths,
            probability: Some(sum / (a.sequences.len() * b.sequences.len()) as f64),
            parts,
        }
    }
}

impl Branch {
    fn name(&self) -> String {
        (self.lineage.last()).map_or("Unnamed".to_owned(), |it| format!("{it}?"))
    }

    /// Itself and all merges inside it.
    fn merges(&self) -> Vec<&Self> {
        let own = (!self.parts.is_empty()).then_some(self);
        own.into_iter()
            .chain(self.parts.iter().flat_map(Self::merges))
            .collect()
    }

    fn is_likely(&self) -> bool {
        self.probability.is_some_and(|it| it >= 0.5)
    }

    fn hint(&self) -> Hint {
        let text = match self.probability {
            None => format!("{}\n{}", self.id, self.name()),
            Some(probability) => format!(
                "{} of {} merge at {}%\nProbability of one species: {}",
                words::counted(self.sequences.len(), "sequence"),
                self.name(),
                f64::from(self.tenths) / 10.0,
                words::percent(probability)
            ),
        };
        Hint::new(text).selecting(Select::record(&self.id).in_view("otus"))
    }
}

/// Where the trees are drawn.
struct Sheet {
    scale: Scale,
    threshold: Threshold,
    /// Where the names start.
    right: f64,
}

impl Sheet {
    /// Draws a branch in the rows from `top`, and gives the point at which it is joined.
    fn draw(&self, canvas: &mut Canvas, branch: &Branch, top: f64, is_inside: bool) -> Point {
        let (is_made, count) = (
            branch.tenths >= self.threshold.tenths(),
            branch.sequences.len(),
        );
        let (x, bottom) = (
            self.scale.at(f64::from(branch.tenths) / 10.0),
            top + ROW * count as f64,
        );
        if is_made && !is_inside {
            let (mut name, mut font) = (branch.name(), Font::SMALL);
            if count > 1 {
                canvas.rectangle(
                    (x - 6.0, top + 1.0),
                    (canvas.width(), bottom - 1.0),
                    Ink::Accent,
                    0.1,
                );
                (name, font) = (format!("{count} × {name}"), font.ink(Ink::Text));
            }
            let (odds, bold) = (
                branch.probability.map(words::percent).unwrap_or_default(),
                font.bold().ending(),
            );
            let (end, middle) = (canvas.width() - 3.0, (top + bottom) / 2.0);
            let name = font.fit(&name, end - self.right - bold.width(&odds) - 4.0);
            canvas.text((self.right, middle), &name, font);
            if count > 1 {
                canvas.text((end, middle), &odds, bold);
            }
        }
        let [a, b] = &branch.parts[..] else {
            let centre = (x, top + ROW / 2.0);
            canvas.mark(&branch.hint(), |it| {
                it.marker(centre, Ink::Text.into(), 2.5)
            });
            return centre;
        };
        let upper = self.draw(canvas, a, top, is_made);
        let lower = self.draw(canvas, b, top + ROW * a.sequences.len() as f64, is_made);
        let (centre, style) = (
            (x, (upper.1 + lower.1) / 2.0),
            Style::nth((!branch.is_likely()).into()),
        );
        let stroke = if is_made {
            Stroke::solid(style.ink, 2.0)
        } else {
            Stroke::dotted(Ink::Muted)
        };
        canvas.line(&[upper, (x, upper.1), (x, lower.1), lower], stroke);
        if is_made {
            canvas.mark(&branch.hint(), |it| it.marker(centre, style, 4.0));
        }
        centre
    }
}

/// The trees, with the merges that `marks`' threshold has made.
pub fn merging(trees: &[Branch], marks: &Marks) -> Figure {
    let (threshold, floor) = (marks.threshold, marks.floor.percent());
    let merges = Vec::from_iter(trees.iter().flat_map(Branch::merges));
    let made = Vec::from_iter(merges.iter().filter(|it| it.tenths >= threshold.tenths()));
    let description = format!(
        "Trees of {}. At {} there are {} among them, of which {} probably joined one species.",
        words::counted(merges.len() + trees.len(), "sequence"),
        words::threshold(threshold),
        words::counted(made.len(), "merge"),
        made.iter().filter(|it| it.is_likely()).count()
    );
    let rows = merges.iter().map(|it| {
        [
            it.parts[0].id.as_str().into(),
            it.parts[1].id.as_str().into(),
            Threshold::from_tenths(it.tenths).into(),
            it.lineage.last().map(String::as_str).into(),
            Cell::score(it.probability),
        ]
    });
    let table = Table::new(["id1", "id2", "threshold", "name", "probability"], rows);
    let trees = trees.to_vec();
    let drawing = move |canvas: &mut Canvas| {
        let entries = [
            (Style::nth(0), "Probably one species"),
            (Style::nth(1), "Probably two"),
        ];
        let rules = [Rule::new(threshold.percent(), words::threshold(threshold))
            .stroked(Stroke::solid(Ink::Accent, 1.5))];
        let start = canvas.legend(0.0, &entries) + canvas.rule_labels_height(&rules);
        let (axis, end) = (
            Axis::percent("Threshold", floor, 100.0),
            (0.6 * canvas.width())
                .min(canvas.width() - 195.0)
                .max(100.0),
        );
        let sheet = Sheet {
            scale: axis.scale(16.0, end),
            threshold,
            right: end + 10.0,
        };
        let height = |tree: &Branch| ROW * tree.sequences.len() as f64 + 3.0;
        let bottom = start + trees.iter().map(height).sum::<f64>();
        canvas.rules(&rules, sheet.scale, start, bottom);
        let mut top = start;
        for tree in &trees {
            sheet.draw(canvas, tree, top, false);
            top += height(tree);
        }
        canvas.x_axis(&axis, sheet.scale, bottom)
    };
    Figure {
        title: "Sequences merge into OTUs as the threshold falls".to_owned(),
        description,
        table,
        drawing: Box::new(drawing),
    }
}
