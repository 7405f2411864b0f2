//! Writes the report: one HTML file with the findings, the data and the methods. Start with [`Report::html`].

mod chapters;
mod methods;

pub use chapters::{Chapters, GatherChapters};
use sha2::{Digest, Sha256};

use crate::{
    input::{Source, unreadable},
    plot::{Figure, Marks, Markup, Style, prose::literal, words},
    prepare::Summary,
    results::{self, Curve, Estimate, Results, prelude::*},
    settings::{Settings, Step, quote},
};

/// The width of a figure, with its margins.
const WIDTH: f64 = 712.0;

/// Identifies a file, so that a reader can check that it is the one that was analysed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    pub name: String,
    pub bytes: u64,
    /// In hexadecimal, as `sha256sum` prints it.
    pub sha256: String,
    /// The text itself, if the user pasted it and so has no file.
    pub pasted: Option<String>,
}

/// The checksum of each file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SumFiles;

impl Query for SumFiles {
    type Answer = Vec<Checksum>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Vec<Checksum>> {
        let checksum = |source: &Source| {
            let (name, body, mut digest) = (&source.name, source.body(), Sha256::new());
            let copied = std::io::copy(&mut body.open(name)?, &mut digest);
            Ok(Checksum {
                name: name.clone(),
                bytes: copied.map_err(|error| unreadable(name, &error))?,
                sha256: format!("{:x}", digest.finalize()),
                pasted: (name.ends_with(Source::PASTED))
                    .then(|| String::from_utf8_lossy(&source.bytes).into_owned()),
            })
        };
        pipeline.sources()?.iter().map(checksum).collect()
    }
}

/// What a report is made from.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    pub results: &'a Results,
    pub summary: &'a Summary,
    pub chapters: &'a Chapters,
    pub settings: &'a Settings,
    /// The estimate that stands in for scores when the data has no known species.
    pub estimate: Option<&'a Estimate>,
    /// The files of the user's own reference.
    pub reference: &'a [String],
    pub marks: Marks,
    /// Every file, those of the example first.
    pub inputs: &'a [Checksum],
    pub example: Option<&'a crate::input::examples::Example>,
    /// The time in ISO 8601.
    pub date: &'a str,
}

impl Report<'_> {
    /// The whole page. It has no script, and loads nothing.
    pub fn html(&self) -> String {
        let title = format!(
            "Which {}identity threshold matches {}?",
            if self.results.is_other_marker() {
                ""
            } else {
                "16S "
            },
            self.summary.rank.plural()
        );
        let mut page = Markup::default();
        page.trusted(concat!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">",
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">",
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">",
            "<style>",
            include_str!("style.css"),
            "</style>"
        ));
        page.element("title", &[], &format!("OTU Lab: {title}"));
        page.trusted("</head><body><main>")
            .element("h1", &[], &title);
        let (version, day) = (
            env!("CARGO_PKG_VERSION"),
            self.date.get(..10).unwrap_or(self.date),
        );
        paragraph(
            &mut page,
            "aside",
            &format!("OTU Lab {version} made this report on {day}."),
        );
        let finding = results::finding(self.results, self.estimate, &self.marks, false);
        paragraph(&mut page, "finding", &finding);
        self.findings(&mut page);
        self.data(&mut page);
        let methods = self.methods();
        page.element("h2", &[], "Methods")
            .element("p", &[], &methods);
        page.open("ol", &[]);
        for reference in super::methods::references(&methods) {
            page.element("li", &[], reference);
        }
        page.close("ol");
        self.repetition(&mut page);
        page.trusted("</main></body></html>\n");
        page.finish()
    }

    fn findings(&self, page: &mut Markup) {
        let (results, marks, rank) = (self.results, &self.marks, self.summary.rank);
        let advice = self.estimate.map(|estimate| {
            format!(
                "The sequences were treated as {}. {}",
                estimate.assumption.sampling.label(),
                estimate.caveats()
            )
        });
        let gaps = results
            .sweep
            .series
            .iter()
            .filter_map(|series| series.gap.as_ref());
        for text in results.why_no_optimum.iter().chain(&advice).chain(gaps) {
            page.element("p", &[], text);
        }
        self.chapters.write(page, marks);
        page.element("h2", &[], "Results");
        draw(page, Some(results::otu_counts(results, rank, marks)));
        let title = format!("OTUs and scores at {}", words::threshold(marks.threshold));
        table(page, &title, &self.scores(marks.threshold));
        if let Some(optima) = &results.optima {
            draw(
                page,
                Some(results::optima(
                    "The best threshold of each algorithm",
                    optima,
                    marks,
                )),
            );
        }
        let advised = self.estimate.filter(|estimate| !estimate.is_clustered());
        draw(
            page,
            advised.map(|estimate| results::advice(&estimate.advice, marks)),
        );
        let species_metrics = Metric::SPECIES
            .into_iter()
            .filter(|_| results.optima.is_some());
        for metric in species_metrics.chain([Metric::MccSw]) {
            draw(page, Some(results::scores(results, metric, None, marks)));
        }
        let probabilities = match (&results.conspecific, self.estimate) {
            (Some(conspecific), _) => {
                let curve = Curve {
                    name: "This data".to_owned(),
                    style: Style::nth(0),
                    conspecific: conspecific.clone(),
                };
                results::conspecific(&[curve], rank, marks, true)
            }
            (None, Some(estimate)) => results::estimated(estimate, &[], marks, true),
            (None, None) => results::pair_counts(&results.pairs, marks),
        };
        draw(page, Some(probabilities));
        draw(
            page,
            Some(results::triplet_counts(&results.triplets, marks)),
        );
    }

    /// A row for each algorithm.
    fn scores(&self, threshold: Threshold) -> Table {
        let is_shown = |metric: &Metric| self.results.optima.is_some() || *metric == Metric::MccSw;
        let metrics = || Metric::ALL.into_iter().filter(is_shown);
        let row = |method: Method| {
            let scores = self.results.sweep.get(method, threshold);
            let values =
                metrics().map(|metric| Cell::score(scores.and_then(|scores| scores.get(metric))));
            let start = [
                method.label().into(),
                scores.map(|scores| scores.otus).into(),
            ];
            start.into_iter().chain(values).collect()
        };
        let columns = ["Algorithm", "OTUs"]
            .into_iter()
            .chain(metrics().map(Metric::symbol));
        Table {
            columns: columns.map(str::to_owned).collect(),
            rows: self
                .results
                .sweep
                .series
                .iter()
                .map(|series| row(series.method))
                .collect(),
        }
    }

    fn data(&self, page: &mut Markup) {
        page.element("h2", &[], "Data");
        paragraph(page, "", &results::contents(self.summary));
        if let Some(example) = self.example {
            paragraph(
                page,
                "aside",
                &literal(&format!("{} {}", example.about, example.source)),
            );
        }
        page.open("ul", &[]);
        for note in &self.summary.notes {
            page.element("li", &[], note);
        }
        page.close("ul");
        table(
            page,
            "What was read from each file",
            &self.summary.file_table(),
        );
        draw(page, results::lengths(self.summary));
        draw(page, results::depths(self.summary));
    }

    fn repetition(&self, page: &mut Markup) {
        page.element("h2", &[], "To repeat this analysis");
        let save = |input: &Checksum| {
            Some(format!(
                "printf %s {} > {}\n",
                quote(input.pasted.as_ref()?),
                quote(&input.name)
            ))
        };
        let saving: String = self.inputs.iter().filter_map(save).collect();
        page.element(
            "pre",
            &[],
            &format!("{saving}{} > report.html", self.command()),
        );
        // Settings for raw data are listed only if the user changed them.
        let rows = Settings::ALL.iter().filter_map(|setting| {
            let value = match setting.step < Step::Reading {
                true => setting.change(self.settings)?,
                false => (setting.get)(self.settings)?,
            };
            let value = if setting.is_switch() { "yes" } else { &value };
            Some([setting.name.into(), value.into()])
        });
        table(page, "Settings", &Table::new(["Setting", "Value"], rows));
        let rows = (self.inputs.iter()).map(|input| {
            [
                input.name.as_str().into(),
                input.bytes.into(),
                input.sha256.as_str().into(),
            ]
        });
        table(
            page,
            "Input checksums",
            &Table::new(["File", "Bytes", "SHA-256"], rows),
        );
    }

    /// The command that writes this report.
    fn command(&self) -> String {
        let own = &self.inputs[self.example.map_or(0, |example| example.files.len())..];
        // A name that starts with a hyphen would be taken for an option.
        let path = |Checksum { name, .. }: &Checksum| match name.starts_with('-') && name != "-" {
            true => format!("./{name}"),
            false => name.clone(),
        };
        let words: Vec<String> = (["report".to_owned()].into_iter())
            .chain(
                self.example
                    .map(|example| format!("--example={}", example.name)),
            )
            .chain(own.iter().map(path))
            .chain(
                self.reference
                    .iter()
                    .map(|file| format!("--reference={file}")),
            )
            .chain([format!("--method={}", self.marks.method)])
            .chain([format!("--threshold={}", self.marks.threshold)])
            .chain(self.chapters.options())
            .collect();
        self.settings
            .command(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }
}

/// A paragraph of prose, with its glossary terms as plain words.
fn paragraph(page: &mut Markup, class: &str, prose: &str) {
    let mut parts = prose.split("[[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for (term, rest) in parts.map(|part| part.split_once("]]").unwrap_or(("", part))) {
        plain.extend([term.rsplit('|').next().unwrap_or(term), rest]);
    }
    page.open("p", &[("class", &class)])
        .prose(&plain)
        .close("p");
}

fn draw(page: &mut Markup, figure: Option<Figure>) {
    if let Some(figure) = figure {
        page.open("figure", &[])
            .trusted(&figure.svg(WIDTH))
            .close("figure");
    }
}

fn table(page: &mut Markup, title: &str, table: &Table) {
    page.table(title, table, &mut (0..table.rows.len()), &|_, _| None);
}
