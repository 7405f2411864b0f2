//! A dendrogram with the threshold as a line through it, beside a heat map of its identities.

use crate::{
    plot::*,
    results::{otus::subset::Leaf, otus::tree::Tree, prelude::*},
    words::identity,
};

/// From this width on, the heat map stands beside the tree and shares its rows.
const WIDE: f64 = 640.0;
/// With more leaves than this, neighbouring cells of the same shade are drawn as one rectangle. Thousands of
/// separate cells could not keep up with the slider.
const SINGLE_CELLS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaves {
    /// Records, which can be selected.
    Sequences,
    /// A record among genes of the reference, which cannot be selected.
    Relatives,
    /// Species, compared by their traits.
    Traits,
}

/// A tree, cut at a threshold.
struct Cut {
    tree: Tree,
    kind: Leaves,
    threshold: Threshold,
    order: Vec<usize>,
    /// For each leaf, the number of its OTU, counted from the top. It is `None` if the OTUs are unknown at
    /// this threshold.
    otus: Option<Vec<usize>>,
    axis: Axis,
    heat: bool,
}

/// The tree, with or without its `heat` map. Each branch that the threshold crosses is an OTU.
pub fn tree(tree: &Tree, kind: Leaves, threshold: Threshold, heat: bool) -> Figure {
    let order = tree.order();
    let otus = tree.dendrogram.cut(threshold).ok();
    let axis = match kind {
        Leaves::Sequences | Leaves::Relatives => identity_axis(tree),
        Leaves::Traits => Axis::percent("Traits in common", root(tree) - 10.0, 100.0),
    };
    let made = otus.as_ref().map_or("no known OTUs".to_owned(), |otus| {
        words::counted(otus.count(), "OTU")
    });
    Figure {
        title: format!("The tree of {}", tree.subset.title),
        description: format!(
            "Dendrogram with {} tips{}. A line at {} cuts it into {made}.",
            order.len(),
            if heat {
                ", beside a heat map of their similarity"
            } else {
                ""
            },
            words::threshold(threshold),
        ),
        table: table(tree, &order, otus.as_ref()),
        drawing: Box::new({
            let cut = Cut {
                otus: otus.map(|otus| from_the_top(&otus, &order)),
                tree: tree.clone(),
                kind,
                threshold,
                order,
                axis,
                heat,
            };
            move |canvas: &mut Canvas| cut.draw(canvas)
        }),
    }
}

/// Whether any merge lies beyond the end of the identity axis.
pub fn exceeds_axis(tree: &Tree) -> bool {
    !identity_axis(tree).holds(root(tree))
}

fn root(tree: &Tree) -> f64 {
    tree.merges()
        .map(|merge| merge.percent)
        .fold(100.0, f64::min)
}

/// The axis ends a little below the floor, and more distant merges are drawn at its edge. This leaves most of
/// the width for the thresholds that the slider can reach.
fn identity_axis(tree: &Tree) -> Axis {
    let floor = tree.subset.floor.percent().floor();
    let low = (root(tree) - 0.2).floor().clamp(floor - 4.0, floor);
    Axis::percent("Identity at which groups merge", low, 100.0)
}

/// The identities in the order of the tree, with each leaf's OTU.
fn table(tree: &Tree, order: &[usize], otus: Option<&Clustering>) -> crate::table::Table {
    let mut table = tree.subset.matrix(order);
    let numbers = otus.map(|otus| from_the_top(otus, order));
    table.columns.insert(1, "group".to_owned());
    for (row, &leaf) in table.rows.iter_mut().zip(order) {
        row.insert(1, numbers.as_ref().map(|numbers| numbers[leaf] + 1).into());
    }
    table
}

fn from_the_top(otus: &Clustering, order: &[usize]) -> Vec<usize> {
    let mut numbers = vec![0; order.len()];
    let runs = order.chunk_by(|&a, &b| otus.otus()[a] == otus.otus()[b]);
    for (number, run) in runs.enumerate() {
        run.iter().for_each(|&leaf| numbers[leaf] = number);
    }
    numbers
}

/// Shortens each name to its given width. It tries the whole name, then `Staph. aureus`, then `S. aureus`, and
/// then truncates. Different names stay different, and a predicted name keeps its question mark.
pub(crate) fn short_names(names: &[(String, f64)], font: Font) -> Vec<String> {
    let abbreviated = |name: &str, letters: usize| {
        let (genus, rest) = name.split_once(' ')?;
        (genus.chars().count() > letters + 2 && !rest.starts_with('+'))
            .then(|| format!("{genus:.letters$}. {rest}"))
    };
    let shorten = |(name, room): &(String, f64)| {
        [5, 1].into_iter().fold(name.clone(), |short, letters| {
            let is_own = |form: &String| {
                names.iter().all(|other| {
                    other.0 == *name || abbreviated(&other.0, letters).as_ref() != Some(form)
                })
            };
            abbreviated(name, letters)
                .filter(|form| font.width(&short) > *room && is_own(form))
                .unwrap_or(short)
        })
    };
    let short: Vec<_> = names.iter().map(shorten).collect();
    let mark = |name: &str| if name.ends_with('?') { "?" } else { "" };
    let rooms = short.iter().zip(names).map(|(short, (_, room))| {
        let mark = mark(short);
        (&short[..short.len() - mark.len()], room - font.width(mark))
    });
    let fitted = font.fit_apart(&rooms.collect::<Vec<_>>()).into_iter();
    let marked = fitted.zip(&short).map(|(name, short)| name + mark(short));
    marked.collect()
}

/// A leaf's text in a tooltip: its id, and its name if that is different.
pub(crate) fn described(leaf: &Leaf) -> String {
    match leaf.name().filter(|name| *name != leaf.id) {
        Some(name) => format!("{}, {name}", leaf.id),
        None => leaf.id.clone(),
    }
}

impl Cut {
    fn style(&self, leaf: usize) -> Style {
        self.otus
            .as_ref()
            .map_or(Ink::Muted.into(), |otus| Style::nth(otus[leaf]))
    }

    /// The rows at which each OTU starts and ends.
    fn blocks(&self) -> Vec<(usize, usize)> {
        let Some(otus) = &self.otus else {
            return Vec::new();
        };
        let mut end = 0;
        let runs = self.order.chunk_by(|&a, &b| otus[a] == otus[b]);
        runs.map(|run| {
            end += run.len();
            (end - run.len(), end)
        })
        .collect()
    }

    fn draw(&self, canvas: &mut Canvas) -> f64 {
        let (width, count) = (canvas.width(), self.order.len() as f64);
        let row = if count <= 16.0 { 26.0 } else { 17.0 };
        let beside = self.heat && width >= WIDE;
        let heat = if beside {
            (40.0 * count).min(0.45 * width).min(440.0)
        } else {
            0.0
        };
        let names = if width > 1000.0 {
            310.0
        } else if self.tree.subset.leaves.iter().any(|leaf| leaf.is_predicted) {
            (0.56 * (width - heat)).min(280.0)
        } else {
            (0.46 * (width - heat)).min(200.0)
        };
        let branches = width - heat - names;

        let rule = Rule::new(self.threshold.percent(), words::threshold(self.threshold));
        let rules = [rule.stroked(Stroke::solid(Ink::Accent, 2.0))];
        let top = canvas.rule_labels_height(&rules);
        let bottom = top + row * count;
        let scale = self.axis.scale(16.0, branches - 10.0);
        for (from, to) in self.blocks() {
            let [from_y, to_y] = [from, to].map(|at| top + row * at as f64);
            let (left, ink) = (scale.at(rules[0].value), self.style(self.order[from]).ink);
            canvas.rectangle(
                (left, from_y + 1.0),
                (branches + names - 6.0, to_y - 1.0),
                ink,
                0.1,
            );
        }
        canvas.rules(&rules, scale, top, bottom);
        if self.kind == Leaves::Sequences {
            const GRIP: f64 = 28.0;
            let (middle, per_point) = (scale.at(rules[0].value), scale.at(100.0) - scale.at(99.0));
            canvas.grip(
                (middle - GRIP / 2.0, 0.0),
                (middle + GRIP / 2.0, bottom),
                GRIP / per_point,
            );
        }
        self.branches(canvas, scale, top, row);
        self.labels(canvas, (branches, top), names - 6.0, row);
        let end = canvas.panel((0.0, 0.0), branches + 14.0, |canvas| {
            canvas.x_axis(&self.axis, scale, bottom + 2.0)
        });
        if !self.heat {
            return end;
        }
        let (origin, side, height) = if beside {
            ((width - heat, top), heat, row)
        } else {
            let side = width.min(40.0 * count);
            ((0.0, end + 12.0), side, (side / count).min(row))
        };
        let room = if beside { side } else { width };
        let heat = canvas.panel(origin, room, |canvas| self.heat(canvas, side, height));
        end.max(origin.1 + heat)
    }

    fn branches(&self, canvas: &mut Canvas, scale: Scale, top: f64, row: f64) {
        let line = scale.at(self.threshold.percent());
        // For each cluster, indexed by its first leaf: the point where its branch ends so far, and whether the
        // branch has crossed the threshold line.
        let mut ends = vec![(scale.end, 0.0, false); self.order.len()];
        for (at, &leaf) in self.order.iter().enumerate() {
            ends[leaf].1 = top + row * (at as f64 + 0.5);
        }
        let grey = Stroke::solid(Ink::Muted, 1.2);
        let extend =
            |canvas: &mut Canvas, leaf: usize, end: (f64, f64, bool), to: f64, cut: bool| {
                let ((x, y, was_cut), style) = (end, self.style(leaf));
                if was_cut {
                    return canvas.line(&[(x, y), (to, y)], grey);
                }
                let turn = if cut { line } else { to };
                canvas.line(&[(x, y), (turn, y)], Stroke::solid(style.ink, 2.0));
                if cut {
                    canvas.line(&[(turn, y), (to, y)], grey);
                    canvas.marker((turn, y), style, 4.6);
                }
            };
        let mut roots = vec![true; ends.len()];
        for merge in self.tree.merges() {
            let (a, b, x) = (merge.a as usize, merge.b as usize, scale.at(merge.percent));
            let cut = merge.tenths < self.threshold.tenths();
            let stroke = match cut {
                _ if !self.axis.holds(merge.percent) => Stroke::dotted(Ink::Muted),
                true => grey,
                false => Stroke::solid(self.style(a).ink, 2.0),
            };
            canvas.line(&[(x, ends[a].1), (x, ends[b].1)], stroke);
            extend(canvas, a, ends[a], x, cut);
            extend(canvas, b, ends[b], x, cut);
            ends[a] = (x, (ends[a].1 + ends[b].1) / 2.0, cut);
            roots[b] = false;
        }
        for (leaf, &end) in ends.iter().enumerate() {
            if roots[leaf] && !end.2 {
                extend(canvas, leaf, end, scale.start, true);
            }
        }
    }

    /// The names of the leaves, in a column that starts at a point.
    fn labels(&self, canvas: &mut Canvas, (left, top): Point, width: f64, row: f64) {
        let (font, small) = (Font::LABEL.size(12.5), Font::SMALL.size(11.0).ending());
        let leaves = || self.order.iter().map(|&at| &self.tree.subset.leaves[at]);
        // Many records share a predicted name, so it never takes the place of the id.
        let has_room = |leaf: &Leaf| leaf.is_predicted || width > 284.0;
        let aside = |leaf: &Leaf| {
            let times = (leaf.abundance != 1).then(|| format!("×{}", words::count(leaf.abundance)));
            let id = (self.kind != Leaves::Traits && has_room(leaf) && leaf.name().is_some())
                .then(|| leaf.id.clone());
            Vec::from_iter(times.into_iter().chain(id)).join(" ")
        };
        let asides: Vec<_> = leaves().map(aside).collect();
        let asides = small.fit_apart(&Vec::from_iter(
            asides.iter().map(|aside| (&**aside, width / 2.0)),
        ));
        let names = leaves().zip(&asides).map(|(leaf, aside)| {
            let name = leaf.name().unwrap_or_else(|| leaf.id.clone());
            (name, width - 5.0 - small.width(aside))
        });
        let names = short_names(&names.collect::<Vec<_>>(), font);
        for (at, leaf) in leaves().enumerate() {
            let y = top + row * at as f64;
            let font = leaf.name().map_or(font, |_| font.italic());
            canvas.text((left + width - 3.0, y + row / 2.0), &asides[at], small);
            canvas.text((left, y + row / 2.0), &names[at], font);
            if self.kind == Leaves::Sequences {
                let abundance = words::count(leaf.abundance);
                let hint = Hint::new(format!("{}\nAbundance {abundance}", described(leaf)));
                let hint = hint.selecting(Select::record(&leaf.id));
                canvas.target((left, y), (left + width, y + row), &hint);
            }
        }
    }

    /// The ink of a cell, and its opacity in hundredths. Close pairs are coloured and distant pairs are grey,
    /// and more similar pairs are darker. Cells with numbers are paler, so that the numbers can be read.
    fn shade(&self, a: usize, b: usize, has_numbers: bool) -> Option<(Ink, u8)> {
        let (value, threshold) = (self.tree.subset.identity(a, b)?, self.threshold.percent());
        let level = |low: f64, high: f64| {
            (4.0 * ((value.percent() - low + 0.01) / (high - low + 0.01)).clamp(0.0, 1.0)).round()
                as u8
        };
        Some(match value.is_close(self.threshold) {
            true if has_numbers => (Ink::Accent, 24 + 4 * level(threshold, 100.0)),
            true => (Ink::Accent, 47 + 12 * level(threshold, 100.0)),
            false => (Ink::Muted, 4 + 4 * level(self.axis.low, threshold)),
        })
    }

    /// The tooltip for a run of cells in one row. A click opens the run's least similar pair.
    fn hint(&self, a: usize, run: &[usize]) -> Option<Hint> {
        let subset = &self.tree.subset;
        let others = run.iter().copied().filter(|&b| b != a);
        let b = others.clone().min_by_key(|&b| subset.identity(a, b))?;
        let least = identity(subset.identity(a, b)?);
        let heading = match others.count() {
            1 => least,
            count => format!("{least}, the lowest identity of the {count} pairs in this box"),
        };
        let [a, b] = [a, b].map(|at| &subset.leaves[at]);
        Some(Hint {
            text: format!("{heading}\n{}\n{}", described(a), described(b)),
            select: (self.kind == Leaves::Sequences).then(|| Select::pair(&a.id, &b.id)),
        })
    }

    fn heat(&self, canvas: &mut Canvas, side: f64, row: f64) -> f64 {
        let column = (side - 2.0) / self.order.len() as f64;
        let corner = |across: usize, down: usize| (1.0 + column * across as f64, row * down as f64);
        let has_numbers = column >= 29.0 && row >= 17.0;
        let is_large = self.order.len() > SINGLE_CELLS;
        let (mut shades, mut runs) = (Vec::new(), Vec::new());
        for (down, &a) in self.order.iter().enumerate() {
            let (shade, mut across) = (|b: usize| self.shade(a, b, has_numbers), 0);
            for run in self
                .order
                .chunk_by(|&b, &c| is_large && shade(b) == shade(c))
            {
                let corners = (corner(across, down), corner(across + run.len(), down + 1));
                across += run.len();
                if let Some(shade) = shade(run[0]) {
                    batch(&mut shades, shade, corners);
                    runs.push((a, run, corners));
                }
            }
        }
        for ((ink, opacity), corners) in shades {
            canvas.rectangles(&corners, ink, f64::from(opacity) / 100.0);
        }
        runs.retain(|_| has_numbers || canvas.targets);
        for (a, run, (from, to)) in runs {
            let Some(hint) = self.hint(a, run) else {
                continue;
            };
            if let Some((number, _)) = hint.text.split_once('%').filter(|_| has_numbers) {
                let centre = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
                let font = Font::LABEL.size(11.0).centred();
                canvas.text(centre, number.trim_end_matches(".0"), font);
            }
            canvas.target(from, to, &hint);
        }
        for (from, to) in self.blocks() {
            let corners = [(from, from), (to, from), (to, to), (from, to), (from, from)];
            let stroke = Stroke::solid(self.style(self.order[from]).ink, 2.0);
            canvas.line(&corners.map(|(x, y)| corner(x, y)), stroke);
        }
        let key = format!(
            "Each cell is a pair, in the order of the tree. Pairs at {} or more are coloured. Each \
             frame is an OTU.",
            words::threshold(self.threshold)
        );
        canvas.paragraph(
            (0.0, corner(0, self.order.len()).1 + 8.0),
            &key,
            Font::SMALL,
        )
    }
}
