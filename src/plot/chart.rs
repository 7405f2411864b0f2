//! A chart with two axes.

use super::{
    Axis, Canvas, Drawing, Font, Hint, Ink, Layer, Rule, Scale, Shape, Stroke, canvas::LINE, words,
};

/// Series between two labelled axes, with reference lines and a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub layers: Vec<Layer>,
    /// Vertical reference lines, labelled above the chart.
    pub rules: Vec<Rule>,
    /// Horizontal reference lines, labelled inside the chart.
    pub levels: Vec<Rule>,
    /// By rising x, what the chart says when the pointer is anywhere near that x.
    pub columns: Vec<(f64, Hint)>,
    /// The height of the plot area. By default it follows from the width.
    pub height: Option<f64>,
    /// The least width for the y axis's tick labels. Charts with the same value line up.
    pub tick_room: f64,
}

impl Chart {
    /// Axes with nothing between them yet.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self {
            x,
            y,
            layers: Vec::new(),
            rules: Vec::new(),
            levels: Vec::new(),
            columns: Vec::new(),
            height: None,
            tick_room: 32.0,
        }
    }

    /// Places this chart above a short panel of counts, with a shared x axis.
    pub fn over(mut self, mut below: Self) -> Box<dyn Drawing> {
        below.height = Some(80.0);
        // The legend belongs under both panels.
        for layer in &mut self.layers {
            let name = std::mem::take(&mut layer.name);
            below
                .layers
                .push(Layer::new(&name, layer.style, Shape::Bars(Vec::new())));
        }
        self.x = below.x.clone();
        self.x.label.clear();
        self.tick_room =
            (self.tick_room).max(Font::SMALL.width(&words::count(below.y.high as u64)));
        below.tick_room = self.tick_room;
        Box::new(move |canvas: &mut Canvas| {
            let top = self.draw(canvas);
            top + canvas.panel((0.0, top), canvas.width(), |canvas| below.draw(canvas))
        })
    }

    /// Draws the grid, ticks and label of the y axis, and returns the left edge of the plot area.
    fn draw_y_axis(&self, canvas: &mut Canvas, y: Scale, right: f64) -> f64 {
        let ticks = self.y.ticks((y.start - y.end) / 34.0);
        let widest = Font::SMALL.widest(ticks.iter().map(|tick| &tick.1));
        let room = widest.max(self.tick_room).min(0.5 * canvas.width());
        let middle = (y.start + y.end) / 2.0;
        let title = Font::LABEL.wrap(&self.y.label, 2.0 * middle);
        for (row, line) in title.iter().enumerate() {
            let x = 9.0 + LINE * row as f64;
            canvas.upright_text((x, middle), line, Font::LABEL.centred());
        }
        let left = room + 8.0 + (LINE + 4.0) * title.len() as f64;
        let labels: Vec<_> = ticks.iter().map(|tick| (&*tick.1, room)).collect();
        for ((value, _), label) in ticks.iter().zip(Font::SMALL.fit_apart(&labels)) {
            let at = y.at(*value);
            canvas.line(&[(left, at), (right, at)], Stroke::solid(Ink::Grid, 1.0));
            canvas.text((left - 7.0, at), &label, Font::SMALL.ending());
        }
        left
    }

    fn draw_columns(&self, canvas: &mut Canvas, x: Scale, y: Scale) {
        let mut from = x.start;
        for (index, (value, hint)) in self.columns.iter().enumerate() {
            let next = self.columns.get(index + 1);
            let to = next.map_or(x.end + 6.0, |(next, _)| (x.at(*value) + x.at(*next)) / 2.0);
            canvas.target((from, y.end), (to, y.start), hint);
            from = to;
        }
    }
}

impl Drawing for Chart {
    fn draw(&self, canvas: &mut Canvas) -> f64 {
        let rules: Vec<_> = self
            .rules
            .iter()
            .filter(|rule| self.x.holds(rule.value))
            .cloned()
            .collect();
        let top = canvas.rule_labels_height(&rules);
        let bottom = top
            + self
                .height
                .unwrap_or((0.42 * canvas.width()).clamp(180.0, 280.0));
        let right = canvas.width() - 20.0;
        let y = self.y.scale(bottom, top);
        let x = self.x.scale(self.draw_y_axis(canvas, y, right), right);
        let end = canvas.x_axis(&self.x, x, bottom);

        for strong in [false, true] {
            for (turn, layer) in self
                .layers
                .iter()
                .enumerate()
                .filter(|(_, layer)| layer.strong == strong)
            {
                layer.draw(canvas, x, y, turn);
            }
        }
        for level in self.levels.iter().filter(|level| self.y.holds(level.value)) {
            let at = y.at(level.value);
            canvas.line(&[(x.start, at), (x.end, at)], level.stroke);
            let side = if at - top < 18.0 { 10.0 } else { -9.0 };
            canvas.text((x.start + 5.0, at + side), &level.label, level.font());
        }
        canvas.rules(&rules, x, top, bottom);
        self.draw_columns(canvas, x, y);

        let named = self.layers.iter().filter(|layer| !layer.name.is_empty());
        let entries: Vec<_> = named
            .map(|layer| (layer.style, layer.name.as_str()))
            .collect();
        canvas.legend(end + 5.0, &entries)
    }
}

impl Canvas {
    /// Draws an x axis at the height `top`, with ticks and a label beneath. Returns the bottom of the label.
    pub fn x_axis(&mut self, axis: &Axis, scale: Scale, top: f64) -> f64 {
        let stroke = Stroke::solid(Ink::Muted, 1.0);
        self.line(&[(scale.start, top), (scale.end, top)], stroke);
        let mut taken: Option<(f64, f64)> = None;
        for (value, label) in axis.ticks(1.3 + (scale.end - scale.start).abs() / 80.0) {
            let (at, font) = (scale.at(value), Font::SMALL.centred());
            self.line(&[(at, top), (at, top + 4.0)], stroke);
            let (at, half) = (self.place(at, &label, font), font.width(&label) / 2.0 + 2.0);
            if taken.is_none_or(|(last, last_half)| (at - last).abs() >= half + last_half) {
                self.text((at, top + 14.0), &label, font);
                taken = Some((at, half));
            }
        }
        self.paragraph(
            ((scale.start + scale.end) / 2.0, top + 25.0),
            &axis.label,
            Font::LABEL.centred(),
        )
    }
}
