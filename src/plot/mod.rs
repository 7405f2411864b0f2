//! The toolkit that draws figures as SVG, and writes the HTML around them. Start with [`Figure`] and
//! [`Chart`].
//!
//! A [`Figure`] is laid out for the width at which it will be seen, so its text has the same size on a phone
//! and in print. The page, its downloads and the report all use this toolkit.

mod axis;
mod canvas;
mod chart;
mod font;
mod html;
mod layer;
mod links;
mod marks;
mod markup;
mod order;
pub mod prose;
mod ranges;
mod rules;
mod select;
mod style;
pub mod words;

pub use axis::{Axis, Scale};
pub(crate) use canvas::batch;
pub use canvas::{Canvas, Hint, Point};
pub use chart::Chart;
pub use font::Font;
pub use layer::{Bar, Layer, Shape};
pub use marks::{Best, KIM, Line, Marks};
pub use markup::{Attributes, Markup};
pub(crate) use order::sorted;
pub use ranges::{Range, range_chart};
pub use rules::{Rule, spread};
pub use select::Select;
pub use style::{Ink, Marker, Stroke, Style};

use crate::table::Table;
use canvas::Pixels;

/// Anything that can lay itself out for a width: a [`Chart`], or a closure over a [`Canvas`].
pub trait Drawing: Send + Sync {
    /// Draws from the top left, and returns the height that it took.
    fn draw(&self, canvas: &mut Canvas) -> f64;
}

impl<F: Fn(&mut Canvas) -> f64 + Send + Sync> Drawing for F {
    fn draw(&self, canvas: &mut Canvas) -> f64 {
        self(canvas)
    }
}

/// A drawing with its title, its text alternative and the numbers behind it.
pub struct Figure {
    pub title: String,
    /// What the drawing shows, for those who cannot see it.
    pub description: String,
    pub table: Table,
    pub drawing: Box<dyn Drawing>,
}

impl Figure {
    /// The drawing alone, for a web page: its colours follow the theme, and its marks have hints.
    pub fn inline_svg(&self, width: f64) -> String {
        self.inline(Canvas::new(width, true))
    }

    /// Looks the same as [`inline_svg`](Self::inline_svg), but omits the invisible targets and so renders
    /// faster.
    pub fn preview_svg(&self, width: f64) -> String {
        let mut canvas = Canvas::new(width, true);
        canvas.targets = false;
        self.inline(canvas)
    }

    /// How tall it is in a page, at this width.
    pub fn height(&self, width: f64) -> f64 {
        let mut canvas = Canvas::new(width, true);
        canvas.targets = false;
        self.drawing.draw(&mut canvas)
    }

    fn inline(&self, mut canvas: Canvas) -> String {
        let height = self.drawing.draw(&mut canvas);
        self.wrap(canvas, height + 2.0)
    }

    /// A file that stands alone: titled, on white, in colours that any drawing program reads.
    pub fn svg(&self, width: f64) -> String {
        const MARGIN: f64 = 16.0;
        let mut canvas = Canvas::new(width, false);
        canvas
            .markup
            .element("title", &[], &self.title)
            .element("desc", &[], &self.description);
        canvas.markup.empty(
            "rect",
            &[
                ("width", &"100%"),
                ("height", &"100%"),
                ("fill", &Ink::Paper.css().1),
            ],
        );
        let height = canvas.panel((MARGIN, MARGIN), width - 2.0 * MARGIN, |canvas| {
            let top =
                8.0 + canvas.paragraph((0.0, 0.0), &self.title, Font::LABEL.size(16.0).bold());
            top + canvas.panel((0.0, top), canvas.width(), |canvas| {
                self.drawing.draw(canvas)
            })
        });
        self.wrap(canvas, height + 2.0 * MARGIN)
    }

    fn wrap(&self, canvas: Canvas, height: f64) -> String {
        let (width, height) = (Pixels(canvas.width()), Pixels(height.ceil()));
        let mut svg = Markup::default();
        svg.open(
            "svg",
            &[
                ("xmlns", &"http://www.w3.org/2000/svg"),
                ("width", &width),
                ("height", &height),
                ("viewBox", &format!("0 0 {width} {height}")),
                ("role", &"img"),
                ("aria-label", &self.description),
                ("font-family", &"Helvetica, Arial, sans-serif"),
                ("stroke-linejoin", &"round"),
                ("stroke-linecap", &"round"),
            ],
        );
        svg.trusted(&canvas.markup.finish()).close("svg");
        svg.finish()
    }
}
