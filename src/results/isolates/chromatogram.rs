//! Draws the peaks around one base call of a Sanger read, and an overview of the whole read's quality.

use std::ops::Range;

use crate::{
    plot::*,
    results::{isolates::traces::Excerpt, prelude::*},
    sequence::{AMBIGUOUS, code, complement},
    traces::TRUSTED,
};

/// The width of one base call, in pixels.
const PITCH: f64 = 17.0;
/// The quality at the top of a bar.
const BEST: f64 = 60.0;
/// The margin on each side of the overview. It is half the width of the page's trimming handles.
const SIDE: f64 = 12.0;
/// The channels of A, C, G and T, in the colours that trace viewers give them. Dashes tell them apart too.
const CHANNELS: [(Ink, &str); 4] = [
    (Ink::Green, "none"),
    (Ink::Blue, "6 3"),
    (Ink::Text, "1 3"),
    (Ink::Orange, "7 3 1 3"),
];

fn stroke(channel: usize) -> Stroke {
    Stroke {
        ink: CHANNELS[channel].0,
        width: 1.6,
        dashes: CHANNELS[channel].1,
    }
}

impl Excerpt {
    fn quality(&self, call: usize) -> Option<u8> {
        Some(self.trace.qualities.as_ref()?[call])
    }

    fn base(&self, call: usize) -> u8 {
        let base = self.trace.calls.bases()[call];
        if self.is_reversed {
            complement(base)
        } else {
            base
        }
    }

    /// The heights of A, C, G and T in a scan, on the strand that is shown.
    fn heights(&self, scan: usize) -> Option<[i32; 4]> {
        let mut heights = self.trace.signal.as_ref()?.at(scan);
        if self.is_reversed {
            heights.reverse();
        }
        Some(heights)
    }

    fn peak(&self, call: usize) -> Option<usize> {
        Some((*self.trace.signal.as_ref()?.peaks.get(call)?).into())
    }

    /// The calls at most `reach` positions from the excerpt's central call.
    fn around(&self, reach: usize) -> Range<usize> {
        self.call.saturating_sub(reach)..self.trace.calls.len().min(self.call + reach + 1)
    }

    fn describe(&self, call: usize) -> String {
        let quality = self
            .quality(call)
            .map(|quality| format!(", quality {quality}"));
        format!(
            "call {}: {}{}",
            call + 1,
            char::from(self.base(call)),
            quality.unwrap_or_default()
        )
    }

    /// Draws the excerpt below `top`, centred on its call, and returns its bottom edge. The scans are
    /// stretched to space the calls evenly, so that several reads line up.
    fn draw(&self, canvas: &mut Canvas, top: f64) -> f64 {
        let strand = if self.is_reversed {
            " (reverse complement)"
        } else {
            ""
        };
        let title = format!("{}{strand}, {}", self.read.name, self.describe(self.call));
        let top = canvas.paragraph((0.0, top), &title, Font::LABEL) + 4.0;
        let has_signal = self.trace.signal.is_some();
        let baseline = top + 34.0;
        let bottom = top + if has_signal { 150.0 } else { 46.0 };
        let middle = canvas.width() / 2.0;
        let step = if self.is_reversed { -PITCH } else { PITCH };
        let x = |call: f64| middle + step * (call - self.call as f64);
        let calls = self.around((middle / PITCH - 0.5) as usize);
        for call in calls.clone() {
            let [left, centre, right] = [-0.5, 0.0, 0.5].map(|offset| x(call as f64 + offset));
            let is_used = self.read.plan.used.contains(&call);
            if call == self.call {
                canvas.rectangle((left, top), (right, bottom), Ink::Accent, 0.16);
            } else if !is_used {
                canvas.rectangle((left, top), (right, bottom), Ink::Grid, 0.7);
            }
            if let Some(quality) = self.quality(call) {
                let height = 1.0 + 22.0 * (f64::from(quality) / BEST).min(1.0);
                let ink = if quality < TRUSTED {
                    Ink::Pink
                } else {
                    Ink::Muted
                };
                canvas.rectangle(
                    (centre - 5.0, top + 24.0 - height),
                    (centre + 5.0, top + 24.0),
                    ink,
                    0.6,
                );
            }
            let mut base = char::from(self.base(call));
            let ink = if code(base as u8) == AMBIGUOUS {
                Ink::Muted
            } else {
                CHANNELS[usize::from(code(base as u8))].0
            };
            if !is_used || self.quality(call).is_some_and(|quality| quality < TRUSTED) {
                base.make_ascii_lowercase();
            }
            canvas.text(
                (centre, baseline),
                &base.to_string(),
                Font::LABEL.ink(ink).bold().centred(),
            );
        }

        let mut points: Vec<(f64, [i32; 4])> = Vec::new();
        for call in calls.start..calls.end.saturating_sub(1) {
            let Some((from, to)) = self.peak(call).zip(self.peak(call + 1)) else {
                break;
            };
            for scan in (from..to).step_by(to.saturating_sub(from) / 24 + 1) {
                let share = (scan - from) as f64 / (to - from) as f64;
                points.extend(
                    self.heights(scan)
                        .map(|heights| (x(call as f64 + share), heights)),
                );
            }
        }
        // Scale to the 90th percentile of the heights, so that one dye blob does not flatten all the peaks.
        let tops = Vec::from_iter(
            points
                .iter()
                .map(|point| point.1.into_iter().fold(1, i32::max)),
        );
        let highest = sorted(&tops, i32::unsigned_abs)
            .get(tops.len() * 9 / 10)
            .map_or(1, |top| top * 3 / 2);
        for channel in (0..4).filter(|_| !points.is_empty()) {
            let y = |heights: [i32; 4]| {
                bottom - 104.0 * f64::from(heights[channel].min(highest)) / f64::from(highest)
            };
            canvas.line(
                &Vec::from_iter(points.iter().map(|point| (point.0, y(point.1)))),
                stroke(channel),
            );
        }
        for call in calls {
            let heights = self.peak(call).and_then(|scan| self.heights(scan));
            let heights =
                heights.map(|[a, c, g, t]| format!("\nPeaks: A {a}, C {c}, G {g}, T {t}"));
            let hint =
                Hint::new(words::capital(self.describe(call)) + &heights.unwrap_or_default());
            canvas.target(
                (x(call as f64 - 0.5), top),
                (x(call as f64 + 0.5), bottom),
                &hint,
            );
        }
        bottom + 12.0
    }
}

/// The calls, qualities and peaks of each excerpt, one under another.
pub fn peaks(title: &str, excerpts: Vec<Excerpt>) -> Figure {
    let rows = excerpts.iter().flat_map(|excerpt| {
        excerpt.around(40).map(move |call| {
            let heights = excerpt.peak(call).and_then(|scan| excerpt.heights(scan));
            let [a, c, g, t] =
                [0, 1, 2, 3].map(|at| heights.map(|heights| heights[at].unsigned_abs()).into());
            let base = char::from(excerpt.base(call)).to_string();
            let quality = excerpt.quality(call).map(u32::from);
            [
                excerpt.read.name.as_str().into(),
                (call + 1).into(),
                base.into(),
                quality.into(),
                a,
                c,
                g,
                t,
            ]
        })
    });
    let table = Table::new(
        ["trace", "call", "base", "quality", "A", "C", "G", "T"],
        rows,
    );
    let summaries = Vec::from_iter(
        excerpts
            .iter()
            .map(|excerpt| format!("{}, {}.", excerpt.read.name, excerpt.describe(excerpt.call))),
    );
    let drawing = move |canvas: &mut Canvas| {
        let top = excerpts
            .iter()
            .fold(0.0, |top, excerpt| excerpt.draw(canvas, top));
        if excerpts
            .iter()
            .all(|excerpt| excerpt.trace.signal.is_none())
        {
            return top;
        }
        for (channel, name) in ["A", "C", "G", "T"].into_iter().enumerate() {
            let (x, y) = (62.0 * channel as f64, top + 6.0);
            canvas.line(&[(x, y), (x + 30.0, y)], stroke(channel));
            canvas.text((x + 36.0, y), name, Font::LABEL);
        }
        top + 16.0
    };
    Figure {
        title: title.to_owned(),
        description: format!("Chromatogram. {}", summaries.join(" ")),
        table,
        drawing: Box::new(drawing),
    }
}

/// The quality of every call in a read, with the part that is kept highlighted. A click selects a call.
pub fn qualities(excerpt: Excerpt) -> Figure {
    let (all, used) = (excerpt.trace.calls.len(), excerpt.read.plan.used.clone());
    let description = format!(
        "Chart of the quality of {}. Calls {} to {} are kept.",
        words::counted(all, "call"),
        used.start + 1,
        used.end
    );
    let title = format!("Quality along the read {}", excerpt.read.name);
    let drawing = move |canvas: &mut Canvas| {
        let axis = Axis::linear("Call", 0.0, all.max(1) as f64).whole();
        let (x, bottom) = (axis.scale(SIDE, canvas.width() - SIDE), 72.0);
        let y = |quality: f64| bottom - 64.0 * (quality / BEST).min(1.0);
        let outline = |calls: Range<usize>| {
            let tops = calls.clone().map(|at| {
                (
                    x.at(at as f64 + 0.5),
                    y(excerpt.quality(at).map_or(30.0, f64::from)),
                )
            });
            Vec::from_iter(
                [(x.at(calls.start as f64), bottom)]
                    .into_iter()
                    .chain(tops)
                    .chain([(x.at(calls.end as f64), bottom)]),
            )
        };
        canvas.area(&outline(0..all), Ink::Muted, 0.3);
        canvas.area(&outline(used.clone()), Ink::Accent, 0.6);
        if excerpt.trace.qualities.is_some() {
            canvas.line(
                &[(x.start, y(TRUSTED.into())), (x.end, y(TRUSTED.into()))],
                Stroke::dashed(Ink::Text),
            );
        }
        let at = x.at(excerpt.call as f64 + 0.5);
        canvas.marker(
            (at, 5.0),
            Style {
                ink: Ink::Text,
                marker: Marker::Wedge,
            },
            4.0,
        );
        canvas.line(&[(at, 5.0), (at, bottom)], Stroke::solid(Ink::Text, 1.0));
        let step = all / 60 + 1;
        for from in (0..all).step_by(step) {
            let call = (from + step / 2).min(all - 1);
            let hint = Hint::new(words::capital(excerpt.describe(call)))
                .selecting(Select::key("call", call + 1));
            canvas.target(
                (x.at(from as f64), 0.0),
                (x.at((from + step) as f64), bottom),
                &hint,
            );
        }
        canvas.x_axis(&axis, x, bottom)
    };
    Figure {
        title,
        description,
        table: Table::default(),
        drawing: Box::new(drawing),
    }
}
