//! What a chart shows between its axes. Places are values, not pixels.

use super::{Canvas, Font, Hint, Ink, Point, Scale, Stroke, Style};

/// One series of a chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Its name in the legend. Without one it has no entry.
    pub name: String,
    pub style: Style,
    pub shape: Shape,
    /// Whether the series is emphasised, and drawn over the others.
    pub strong: bool,
}

/// How a series is drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A line with markers, by rising x. It breaks where a value is undefined.
    Line(Vec<(f64, Option<f64>)>),
    /// The area between a low and a high value, by rising x.
    Band(Vec<(f64, Option<(f64, f64)>)>),
    /// Bars: upright, lying or stacked.
    Bars(Vec<Bar>),
    /// Points.
    Scatter(Vec<(Point, Option<Hint>)>),
    /// Many hairlines.
    Threads(Vec<Vec<Point>>),
    /// A line without markers, in any direction.
    Path(Vec<Point>),
    /// A text above and to the right of each point, or higher where an earlier text is in the way.
    Labels(Vec<(Point, String, Ink)>),
    /// A dashed guide, such as a diagonal.
    Guide(Vec<Point>),
}

/// A rectangle between two opposite corners.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub from: Point,
    pub to: Point,
    pub hint: Option<Hint>,
}

impl Bar {
    /// A bar that rises from zero, centred on `x`.
    pub fn upright(x: f64, width: f64, height: f64) -> Self {
        Self {
            from: (x - width / 2.0, 0.0),
            to: (x + width / 2.0, height),
            hint: None,
        }
    }
}

impl Layer {
    /// A series without emphasis.
    pub fn new(name: &str, style: impl Into<Style>, shape: Shape) -> Self {
        Self {
            name: name.to_owned(),
            style: style.into(),
            shape,
            strong: false,
        }
    }

    pub fn strong(self, strong: bool) -> Self {
        Self { strong, ..self }
    }

    /// `turn` staggers the markers of lines that run together.
    pub(super) fn draw(&self, canvas: &mut Canvas, x: Scale, y: Scale, turn: usize) {
        let place = |(across, up): Point| (x.at(across), y.at(up));
        let ink = self.style.ink;
        match &self.shape {
            Shape::Line(points) => {
                let (width, radius) = if self.strong { (2.8, 4.2) } else { (1.4, 3.2) };
                let pitch = (x.end - x.start) / points.len() as f64;
                let every = if points.len() < 16 {
                    1
                } else {
                    (56.0 / pitch).ceil().max(1.0) as usize
                };
                for run in runs(points) {
                    let run: Vec<_> = run.into_iter().map(place).collect();
                    canvas.line(&run, Stroke::solid(ink, width));
                    let marked = run[(turn % every).min(run.len() - 1)..].iter().copied();
                    let marked: Vec<_> = marked.step_by(every).collect();
                    canvas.markers(&marked, self.style, radius);
                }
            }
            Shape::Band(spans) => {
                for run in runs(spans) {
                    let lows = run.iter().map(|&(at, (low, _))| place((at, low)));
                    let highs = run.iter().map(|&(at, (_, high))| place((at, high)));
                    let corners: Vec<_> = lows.chain(highs.rev()).collect();
                    canvas.area(&corners, ink, 0.18);
                    if run.len() == 1 {
                        canvas.line(&corners, Stroke::solid(ink, 2.0));
                    }
                }
            }
            Shape::Bars(bars) => {
                for bar in bars {
                    hinted(canvas, bar.hint.as_ref(), &|canvas| {
                        canvas.rectangle(place(bar.from), place(bar.to), ink, 1.0);
                    });
                }
            }
            Shape::Scatter(points) => {
                let radius = if self.strong { 6.0 } else { 3.4 };
                for (point, hint) in points {
                    hinted(canvas, hint.as_ref(), &|canvas| {
                        canvas.marker(place(*point), self.style, radius)
                    });
                }
            }
            Shape::Threads(threads) => {
                // Only the ends of a horizontal stretch need to be drawn.
                let corners = |thread: &Vec<Point>| {
                    let is_level = |at: usize| {
                        at > 0
                            && thread.get(at + 1).is_some_and(|next| {
                                next.1 == thread[at].1 && next.1 == thread[at - 1].1
                            })
                    };
                    Vec::from_iter(
                        (0..thread.len())
                            .filter(|&at| !is_level(at))
                            .map(|at| place(thread[at])),
                    )
                };
                let threads = Vec::from_iter(threads.iter().map(corners));
                canvas.lines(
                    &Vec::from_iter(threads.iter().map(Vec::as_slice)),
                    Stroke::solid(ink, 0.5),
                );
            }
            Shape::Path(points) | Shape::Guide(points) => {
                let stroke = match self.shape {
                    Shape::Path(_) => Stroke::solid(ink, 2.0),
                    _ => Stroke::dashed(ink),
                };
                canvas.line(&Vec::from_iter(points.iter().copied().map(place)), stroke);
            }
            Shape::Labels(labels) => {
                let mut taken: Vec<Point> = Vec::new();
                for (point, text, ink) in labels {
                    let (across, mut up) = place(*point);
                    let room = Font::SMALL.width(text) + 8.0;
                    while taken
                        .iter()
                        .any(|other| (other.0 - across).abs() < room && (other.1 - up).abs() < 15.0)
                    {
                        up -= 4.0;
                    }
                    taken.push((across, up));
                    canvas.text((across + 5.0, up - 12.0), text, Font::SMALL.ink(*ink));
                }
            }
        }
    }
}

/// The stretches in which every value is defined.
fn runs<T: Copy>(points: &[(f64, Option<T>)]) -> impl Iterator<Item = Vec<(f64, T)>> {
    points
        .split(|(_, value)| value.is_none())
        .filter(|run| !run.is_empty())
        .map(|run| {
            run.iter()
                .filter_map(|&(x, value)| Some((x, value?)))
                .collect()
        })
}

fn hinted(canvas: &mut Canvas, hint: Option<&Hint>, draw: &dyn Fn(&mut Canvas)) {
    match hint {
        Some(hint) => canvas.mark(hint, draw),
        None => draw(canvas),
    }
}
