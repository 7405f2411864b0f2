//! The shapes that every figure is made of. Units are pixels, from the top left.

use std::fmt::{self, Display};

use super::{Attributes, Font, Ink, Markup, Select, Stroke, Style};

/// The distance between two lines of one label.
pub(super) const LINE: f64 = 15.0;

/// A position as (x, y).
pub type Point = (f64, f64);

/// What a mark says on hover and focus, and what a click on it selects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hint {
    /// A heading, then any further lines.
    pub text: String,
    pub select: Option<Select>,
}

impl Hint {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            select: None,
        }
    }

    /// Also selects something on a click.
    pub fn selecting(self, select: Select) -> Self {
        Self {
            select: Some(select),
            ..self
        }
    }
}

/// An SVG drawing of a known width.
#[derive(Debug)]
pub struct Canvas {
    pub(super) markup: Markup,
    width: f64,
    /// Whether the drawing is for the page, where colours follow the theme and marks have hints. Drawing
    /// programs support neither.
    live: bool,
    /// Whether the invisible hover and click targets are drawn.
    pub(crate) targets: bool,
}

impl Canvas {
    pub(super) fn new(width: f64, live: bool) -> Self {
        Self {
            markup: Markup::default(),
            width,
            live,
            targets: live,
        }
    }

    /// The available width.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// Lets `draw` work in a panel that starts at `origin`, and passes on the height it returns.
    pub fn panel(&mut self, origin: Point, width: f64, draw: impl FnOnce(&mut Self) -> f64) -> f64 {
        let shift = format!("translate({} {})", Pixels(origin.0), Pixels(origin.1));
        self.markup.open("g", &[("transform", &shift)]);
        let outer = std::mem::replace(&mut self.width, width);
        let height = draw(self);
        self.width = outer;
        self.markup.close("g");
        height
    }

    /// Groups everything that `draw` draws into one mark, which the pointer and the keyboard can reach.
    pub fn mark(&mut self, hint: &Hint, draw: impl FnOnce(&mut Self)) {
        self.open_mark(hint);
        draw(self);
        self.markup.close("g");
    }

    /// An invisible target between two corners, which is shaded while the pointer is over it.
    pub fn target(&mut self, from: Point, to: Point, hint: &Hint) {
        if self.targets {
            let mut look: Vec<(_, &dyn Display)> =
                vec![("fill", &"transparent"), ("data-hint", &hint.text)];
            if let Some(select) = &hint.select {
                look.push(("data-select", select));
            }
            self.block(from, to, &look);
        }
    }

    /// An invisible strip by which the threshold's line can be dragged. `span` is the identity that its width stands for.
    pub fn grip(&mut self, from: Point, to: Point, span: f64) {
        if self.targets {
            self.block(from, to, &[("fill", &"transparent"), ("data-grip", &span)]);
        }
    }

    /// A line through `points`.
    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.lines(&[points], stroke);
    }

    /// Draws many lines as one element, which a browser renders much faster than separate elements.
    pub fn lines(&mut self, lines: &[&[Point]], stroke: Stroke) {
        let path: String = lines
            .iter()
            .map(|line| format!("M{}", Points(line)))
            .collect();
        let attributes: &Attributes = &[
            ("d", &path),
            ("fill", &"none"),
            ("stroke", &self.paint(stroke.ink)),
            ("stroke-width", &stroke.width),
            ("stroke-dasharray", &stroke.dashes),
        ];
        self.markup.empty("path", attributes);
    }

    /// A filled polygon.
    pub fn area(&mut self, corners: &[Point], ink: Ink, opacity: f64) {
        let attributes: &Attributes = &[
            ("points", &Points(corners)),
            ("fill", &self.paint(ink)),
            ("fill-opacity", &Opacity(opacity)),
        ];
        self.markup.empty("polygon", attributes);
    }

    /// A filled rectangle between two opposite corners.
    pub fn rectangle(&mut self, from: Point, to: Point, ink: Ink, opacity: f64) {
        self.block(
            from,
            to,
            &[
                ("fill", &self.paint(ink)),
                ("fill-opacity", &Opacity(opacity)),
            ],
        );
    }

    /// Many such rectangles as one element, without seams between them.
    pub fn rectangles(&mut self, corners: &[(Point, Point)], ink: Ink, opacity: f64) {
        let outline = |&(from, to): &(Point, Point)| {
            let [left, top, right, bottom] = [from.0, from.1, to.0, to.1].map(Pixels);
            format!("M{left},{top}H{right}V{bottom}H{left}Z")
        };
        let attributes: &Attributes = &[
            ("d", &corners.iter().map(outline).collect::<String>()),
            ("fill", &self.paint(ink)),
            ("fill-opacity", &Opacity(opacity)),
        ];
        self.markup.empty("path", attributes);
    }

    /// A marker centred on a point.
    pub fn marker(&mut self, centre: Point, style: Style, radius: f64) {
        self.markers(&[centre], style, radius);
    }

    /// Many markers as one element.
    pub fn markers(&mut self, centres: &[Point], style: Style, radius: f64) {
        // The outline is relative to its start, so that it is written out once.
        let (start, outline) = match style.marker.corners() {
            [] => {
                // An arc that is too small for its ends grows to a half circle.
                let across = Pixels(2.0 * radius);
                let arcs = format!("a1,1 0 0 0 {across},0a1,1 0 0 0 -{across},0Z");
                ((-1.0, 0.0), arcs)
            }
            corners => {
                let steps: Vec<_> = (corners.windows(2))
                    .map(|edge| {
                        (
                            (edge[1].0 - edge[0].0) * radius,
                            (edge[1].1 - edge[0].1) * radius,
                        )
                    })
                    .collect();
                (corners[0], format!("l{}Z", Points(&steps)))
            }
        };
        let mut path = String::new();
        for (x, y) in centres {
            let [x, y] = [x + start.0 * radius, y + start.1 * radius].map(Pixels);
            path += &format!("M{x},{y}{outline}");
        }
        self.markup
            .empty("path", &[("d", &path), ("fill", &self.paint(style.ink))]);
    }

    /// Draws one line of text, vertically centred on the point. The text is shifted, or at worst shortened,
    /// to stay inside the panel.
    pub fn text(&mut self, (x, y): Point, text: &str, font: Font) {
        let text = font.fit(text, self.width);
        self.write((self.place(x, &text, font), y), &text, font);
    }

    /// The point nearest to `x` at which `text` lies inside the panel.
    pub(super) fn place(&self, x: f64, text: &str, font: Font) -> f64 {
        let width = font.width(text);
        let before = match font.anchor {
            "middle" => width / 2.0,
            "end" => width,
            _ => 0.0,
        };
        x.min(self.width - width + before).max(before)
    }

    fn write(&mut self, (x, y): Point, text: &str, font: Font) {
        let (x, y, paint) = (
            Pixels(x),
            Pixels(y + 0.35 * font.size),
            self.paint(font.ink),
        );
        let mut attributes: Vec<(_, &dyn Display)> = vec![
            ("x", &x),
            ("y", &y),
            ("fill", &paint),
            ("font-size", &font.size),
            ("text-anchor", &font.anchor),
        ];
        if font.bold {
            attributes.push(("font-weight", &600));
        }
        if font.italic {
            attributes.push(("font-style", &"italic"));
        }
        self.markup.element("text", &attributes, text);
    }

    /// Text that reads upwards.
    pub fn upright_text(&mut self, (x, y): Point, text: &str, font: Font) {
        let turn = format!("rotate(-90 {} {})", Pixels(x), Pixels(y));
        self.markup.open("g", &[("transform", &turn)]);
        self.write((x, y), text, font);
        self.markup.close("g");
    }

    /// Text in as many lines as the width needs, under `top`. Returns where it ends.
    pub fn paragraph(&mut self, (x, mut top): Point, text: &str, font: Font) -> f64 {
        let room = match font.anchor {
            "middle" => self.width,
            "end" => x,
            _ => self.width - x,
        };
        for line in font.wrap(text, room) {
            self.text((x, top + 0.65 * font.size), &line, font);
            top += 1.3 * font.size;
        }
        top
    }

    /// Markers with their names, in as many rows as they need under `top`. Returns where they end.
    pub fn legend(&mut self, top: f64, entries: &[(Style, &str)]) -> f64 {
        const ROW: f64 = 19.0;
        let font = Font::SMALL.ink(Ink::Text);
        let (mut x, mut y) = (0.0, top);
        for &(style, name) in entries {
            let width = 16.0 + font.width(name);
            if x > 0.0 && x + width > self.width {
                (x, y) = (0.0, y + ROW);
            }
            self.marker((x + 6.0, y + ROW / 2.0), style, 4.2);
            for (row, line) in font.wrap(name, self.width - 16.0).iter().enumerate() {
                y += if row > 0 { LINE } else { 0.0 };
                self.text((x + 16.0, y + ROW / 2.0), line, font);
            }
            x += width + 12.0;
        }
        if entries.is_empty() { top } else { y + ROW }
    }

    fn open_mark(&mut self, hint: &Hint) {
        match &hint.select {
            _ if !self.live => self.markup.open("g", &[]),
            Some(select) => self
                .markup
                .open("g", &[("data-hint", &hint.text), ("data-select", select)]),
            None => self.markup.open("g", &[("data-hint", &hint.text)]),
        };
    }

    fn block(&mut self, from: Point, to: Point, look: &Attributes) {
        let place: &Attributes = &[
            ("x", &Pixels(from.0.min(to.0))),
            ("y", &Pixels(from.1.min(to.1))),
            ("width", &Pixels((to.0 - from.0).abs())),
            ("height", &Pixels((to.1 - from.1).abs())),
        ];
        self.markup.empty("rect", &[place, look].concat());
    }

    fn paint(&self, ink: Ink) -> String {
        let (variable, colour) = ink.css();
        if self.live {
            format!("var(--{variable},{colour})")
        } else {
            colour.to_owned()
        }
    }
}

/// Adds a shape to the batch of shapes with the same look. Each batch is later drawn as one element.
pub(crate) fn batch<L: PartialEq, S>(batches: &mut Vec<(L, Vec<S>)>, look: L, shape: S) {
    match batches.iter_mut().find(|batch| batch.0 == look) {
        Some(batch) => batch.1.push(shape),
        None => batches.push((look, vec![shape])),
    }
}

/// A length, to a tenth of a pixel.
pub(super) struct Pixels(pub f64);

impl Display for Pixels {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i32;
        let sign = if tenths < 0 { "-" } else { "" };
        write!(
            formatter,
            "{sign}{}.{}",
            tenths.unsigned_abs() / 10,
            tenths.unsigned_abs() % 10
        )
    }
}

struct Opacity(f64);

impl Display for Opacity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.2}", self.0)
    }
}

struct Points<'a>(&'a [Point]);

impl Display for Points<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|&(x, y)| write!(formatter, "{},{} ", Pixels(x), Pixels(y)))
    }
}
