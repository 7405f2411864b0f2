//! Draws how a few sequences merge into OTUs as the threshold falls, with the probability that each merge
//! joins one species.

use crate::{
    cluster::Linkage,
    plot::*,
    results::{names::estimator::Estimator, prelude::*},
};

/// The limits on the number of sequences in the figure, and in one tree.
const MOST_LEAVES: usize = 17;
const LARGEST_TREE: usize = 7;
const ROW: f64 = 16.0;

/// A sequence, or a merge of two clusters under average linkage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    /// The id of the branch's most abundant record.
    pub id: String,
    /// The predicted names that all its sequences share, from the domain down.
    pub lineage: Vec<String>,
    pub sequences: Vec<u32>,
    /// The highest threshold at which the branch is one OTU, in tenths of a percent.
    pub tenths: u16,
    /// The mean conspecific probability of the pairs that link the branch's two parts.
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
                lineage: self.namings[sequence as usize]
                    .taxonomy
                    .lineage()
                    .map(|(_, name)| name.to_owned())
                    .collect(),
                sequences: vec![sequence],
                tenths: Threshold::MAX.tenths(),
                probability: None,
                parts: Vec::new(),
            };
            let mut branches = Vec::from_iter(group.iter().map(leaf));
            let merges = dendrogram.trees().iter().flatten();
            for merge in merges.filter(|merge| group.contains(&merge.a) && group.contains(&merge.b))
            {
                let is_part =
                    |branch: &mut Branch| [merge.a, merge.b].contains(&branch.sequences[0]);
                let mut parts = Vec::from_iter(branches.extract_if(.., is_part));
                parts.arrange_by_key(|part| part.sequences[0]);
                branches.push(self.join(parts, merge.tenths));
            }
            trees.extend(branches);
        }
        Ok(trees)
    }

    fn join(&self, parts: Vec<Branch>, tenths: u16) -> Branch {
        let (a, b) = (&parts[0], &parts[1]);
        let with_b = |&x: &u32| b.sequences.iter().map(move |&y| [x, y]);
        let probability = |pair| Some(self.context(pair)?.probability().value);
        let pairs = a.sequences.iter().flat_map(with_b);
        let sum: f64 = pairs.filter_map(probability).sum();
        let shared = a.lineage.iter().zip(&b.lineage).take_while(|(x, y)| x == y);
        Branch {
            id: a.id.clone(),
            lineage: shared.map(|(name, _)| name.clone()).collect(),
            sequences: [&a.sequences[..], &b.sequences].concat(),
            tenths,
            probability: Some(sum / (a.sequences.len() * b.sequences.len()) as f64),
            parts,
        }
    }
}

impl Branch {
    fn name(&self) -> String {
        self.lineage
            .last()
            .map_or("Unnamed".to_owned(), |name| format!("{name}?"))
    }

    /// This merge and all merges inside it. A single sequence has no merges.
    fn merges(&self) -> Vec<&Self> {
        let own = (!self.parts.is_empty()).then_some(self);
        own.into_iter()
            .chain(self.parts.iter().flat_map(Self::merges))
            .collect()
    }

    fn is_likely(&self) -> bool {
        self.probability
            .is_some_and(|probability| probability >= 0.5)
    }

    fn hint(&self) -> Hint {
        let text = match self.probability {
            None => format!("{}\n{}", self.id, self.name()),
            Some(probability) => format!(
                "{} of {} merge at {}%\nProbability of the same species: {}",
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
struct Layout {
    scale: Scale,
    threshold: Threshold,
    /// Where the names start.
    right: f64,
}

impl Layout {
    /// Draws a branch in the rows from `top` down, and returns the point where it joins its parent.
    fn draw(&self, canvas: &mut Canvas, branch: &Branch, top: f64, is_inside: bool) -> Point {
        let is_merged = branch.tenths >= self.threshold.tenths();
        let count = branch.sequences.len();
        let x = self.scale.at(f64::from(branch.tenths) / 10.0);
        let bottom = top + ROW * count as f64;
        if is_merged && !is_inside {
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
            let probability = branch.probability.map(words::percent).unwrap_or_default();
            let bold = font.bold().ending();
            let (end, middle) = (canvas.width() - 3.0, (top + bottom) / 2.0);
            let name = font.fit(&name, end - self.right - bold.width(&probability) - 4.0);
            canvas.text((self.right, middle), &name, font);
            if count > 1 {
                canvas.text((end, middle), &probability, bold);
            }
        }
        let [a, b] = &branch.parts[..] else {
            let centre = (x, top + ROW / 2.0);
            canvas.mark(&branch.hint(), |canvas| {
                canvas.marker(centre, Ink::Text.into(), 2.5)
            });
            return centre;
        };
        let upper = self.draw(canvas, a, top, is_merged);
        let lower = self.draw(canvas, b, top + ROW * a.sequences.len() as f64, is_merged);
        let centre = (x, (upper.1 + lower.1) / 2.0);
        let style = Style::nth((!branch.is_likely()).into());
        let stroke = if is_merged {
            Stroke::solid(style.ink, 2.0)
        } else {
            Stroke::dotted(Ink::Muted)
        };
        canvas.line(&[upper, (x, upper.1), (x, lower.1), lower], stroke);
        if is_merged {
            canvas.mark(&branch.hint(), |canvas| canvas.marker(centre, style, 4.0));
        }
        centre
    }
}

/// Draws the trees, and highlights the merges that have happened at the threshold in `marks`.
pub fn merging(trees: &[Branch], marks: &Marks) -> Figure {
    let (threshold, floor) = (marks.threshold, marks.floor.percent());
    let merges = Vec::from_iter(trees.iter().flat_map(Branch::merges));
    let made = Vec::from_iter(
        merges
            .iter()
            .filter(|merge| merge.tenths >= threshold.tenths()),
    );
    let description = format!(
        "Trees of {}. A threshold of {} makes {}, of which {} probably joined sequences of the same species.",
        words::counted(merges.len() + trees.len(), "sequence"),
        words::threshold(threshold),
        words::counted(made.len(), "merge"),
        made.iter().filter(|merge| merge.is_likely()).count()
    );
    let rows = merges.iter().map(|merge| {
        [
            merge.parts[0].id.as_str().into(),
            merge.parts[1].id.as_str().into(),
            Threshold::from_tenths(merge.tenths).into(),
            merge.lineage.last().map(String::as_str).into(),
            Cell::score(merge.probability),
        ]
    });
    let table = Table::new(["id1", "id2", "threshold", "name", "probability"], rows);
    let trees = trees.to_vec();
    let drawing = move |canvas: &mut Canvas| {
        let entries = [
            (Style::nth(0), "Probably one species"),
            (Style::nth(1), "Probably different species"),
        ];
        let rules = [Rule::new(threshold.percent(), words::threshold(threshold))
            .stroked(Stroke::solid(Ink::Accent, 1.5))];
        let start = canvas.legend(0.0, &entries) + canvas.rule_labels_height(&rules);
        let axis = Axis::percent("Threshold", floor, 100.0);
        let end = (0.6 * canvas.width())
            .min(canvas.width() - 195.0)
            .max(100.0);
        let layout = Layout {
            scale: axis.scale(16.0, end),
            threshold,
            right: end + 10.0,
        };
        let height = |tree: &Branch| ROW * tree.sequences.len() as f64 + 3.0;
        let bottom = start + trees.iter().map(height).sum::<f64>();
        canvas.rules(&rules, layout.scale, start, bottom);
        let mut top = start;
        for tree in &trees {
            layout.draw(canvas, tree, top, false);
            top += height(tree);
        }
        canvas.x_axis(&axis, layout.scale, bottom)
    };
    Figure {
        title: "Sequences merge into OTUs as the threshold falls".to_owned(),
        description,
        table,
        drawing: Box::new(drawing),
    }
}
