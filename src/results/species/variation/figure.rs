//! Where along the gene a group's differences fall.

use crate::{
    plot::*,
    results::species::variation::{Variation, Window},
    settings::Region,
    span::Span,
};

/// A bar for each window of the gene, with V4 and its primers marked.
pub fn variation(variation: &Variation) -> Figure {
    let windows = &variation.windows;
    let differences = windows.iter().map(|window| window.differences);
    let most = differences.fold(0.01, f64::max);
    let ends = [
        windows.first().map(|window| window.span.start - 1),
        windows.last().map(|window| window.span.end),
    ];
    let [mut from, mut to] = ends.map(|end| f64::from(end.unwrap_or(0)));
    let primers = Region::V4.primers().filter(|_| variation.in_v4.is_some());
    let (start, end) = (f64::from(Span::V4.start - 1), f64::from(Span::V4.end));
    let sites = primers.iter().flat_map(|(forward, reverse)| {
        [
            (start - forward.first().bases().len() as f64, start, "515F"),
            (end, end + reverse.first().bases().len() as f64, "806R"),
        ]
    });
    // The axis covers only the sequences and any primer site next to them. An empty stretch would look like a
    // stretch without differences.
    let sites = Vec::from_iter(sites.filter(|site| site.0 <= to && from <= site.1));
    for site in &sites {
        (from, to) = (from.min(site.0), to.max(site.1));
    }
    let label = if variation.is_on_gene {
        "Position in the 16S gene (E. coli numbering)".to_owned()
    } else {
        format!("Position in {}", variation.anchor)
    };
    let y = Axis::linear("Differences per 10 bases", 0.0, 1.08 * most);
    let mut chart = Chart::new(Axis::linear(&label, from, to).whole(), y);
    for (at, (from, to, name)) in sites.into_iter().enumerate() {
        let band = [from, to].map(|x| (x, Some((0.0, chart.y.high))));
        let legend = if at == 0 { "V4 primer sites" } else { "" };
        let style = Style {
            ink: Ink::Gold,
            ..Style::nth(2)
        };
        chart
            .layers
            .push(Layer::new(legend, style, Shape::Band(band.into())));
        chart
            .rules
            .push(Rule::new((from + to) / 2.0, name).stroked(Stroke::dotted(Ink::Gold)));
    }
    let middle = |span: Span| f64::from(span.start + span.end - 1) / 2.0;
    let is_v4 = |window: &Window| {
        primers.is_some() && 2 * window.span.shared(Span::V4) > window.span.length()
    };
    for (inside, name, ink) in [
        (true, "In V4", Ink::Orange),
        (false, "Elsewhere", Ink::Blue),
    ] {
        let style = Style {
            ink,
            ..Style::nth(2)
        };
        let bars: Vec<_> = windows
            .iter()
            .filter(|window| is_v4(window) == inside)
            .map(|window| {
                Bar::upright(
                    middle(window.span),
                    window.span.length().into(),
                    window.differences,
                )
            })
            .collect();
        let name = if primers.is_some() && !bars.is_empty() {
            name
        } else {
            ""
        };
        chart
            .layers
            .push(Layer::new(name, style, Shape::Bars(bars)));
    }
    let column = |Window { span, differences }: &Window| {
        let text = format!("Positions {span}\n{differences:.2} differences per pair");
        (middle(*span), Hint::new(text))
    };
    chart.columns = windows.iter().map(column).collect();
    Figure {
        title: match &variation.name {
            Some(name) => format!("Where the sequences of {name} differ"),
            None => "Where the sequences differ".to_owned(),
        },
        description: format!(
            "Bar chart of differences by position among {}. On average, two sequences differ at {:.1} positions.",
            words::counted(variation.records, "sequence"),
            variation.total()
        ),
        table: variation.table(),
        drawing: Box::new(chart),
    }
}
