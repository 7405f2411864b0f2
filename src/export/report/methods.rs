//! The report's methods paragraph, and what it cites.

use super::Report;
use crate::{
    plot::words,
    settings::{Definition, Picker, Region, Strand},
    span::Coverage,
};

/// Each work, after the words that cite it.
const REFERENCES: [(&str, &str); 8] = [
    (
        "Edgar 2013",
        "Edgar RC (2013). UPARSE: highly accurate OTU sequences from microbial amplicon reads. \
         Nature Methods 10:996–998.",
    ),
    (
        "Edgar 2016",
        "Edgar RC (2016). UNOISE2: improved error-correction for Illumina 16S and ITS amplicon \
         sequencing. bioRxiv 081257.",
    ),
    (
        "Edgar 2017",
        "Edgar RC (2017). SEARCH_16S: a new algorithm for identifying 16S ribosomal RNA genes in \
         contigs and chromosomes. bioRxiv 124131.",
    ),
    (
        "Edgar (2018)",
        "Edgar RC (2018). Updating the 97% identity threshold for 16S ribosomal RNA OTUs. \
         Bioinformatics 34:2371–2375. doi:10.1093/bioinformatics/bty113",
    ),
    (
        "Flyvbjerg 2015",
        "Edgar RC, Flyvbjerg H (2015). Error filtering, pair assembly and error correction for \
         next-generation sequencing reads. Bioinformatics 31:3476–3482.",
    ),
    (
        "Matthews 1975",
        "Matthews BW (1975). Comparison of the predicted and observed secondary structure of T4 \
         phage lysozyme. Biochimica et Biophysica Acta 405:442–451.",
    ),
    (
        "Westcott 2011",
        "Schloss PD, Westcott SL (2011). Assessing and improving methods used in operational \
         taxonomic unit-based approaches for 16S rRNA gene sequence analysis. Applied and \
         Environmental Microbiology 77:3219–3226.",
    ),
    (
        "Schloss 2017",
        "Westcott SL, Schloss PD (2017). OptiClust, an improved method for assigning \
         amplicon-based sequence data to operational taxonomic units. mSphere 2:e00073-17.",
    ),
];

/// The works that a paragraph cites.
pub(super) fn references(paragraph: &str) -> impl Iterator<Item = &'static str> {
    let cited = REFERENCES
        .into_iter()
        .filter(|(words, _)| paragraph.contains(words));
    cited.map(|(_, work)| work)
}

impl Report<'_> {
    /// What was done, in words that can go into a paper.
    pub(super) fn methods(&self) -> String {
        let mut sentences = vec![format!(
            "The data was analysed with OTU Lab {}, following Edgar (2018).",
            env!("CARGO_PKG_VERSION")
        )];
        sentences.extend(self.origins());
        sentences.extend(self.preparation());
        sentences.push(format!(
            "The analysis used {} of {}, with {}.",
            words::count(self.summary.kept as u64),
            words::counted(self.summary.records, "record"),
            words::counted(self.summary.distinct, "distinct sequence")
        ));
        sentences.push(self.identity());
        sentences.push(format!(
            "OTUs were made at each threshold from {} to 100%, in steps of 0.1, by nearest, average \
             (UPGMA, weighted by abundance) and furthest neighbour, by OptiClust (Westcott and \
             Schloss 2017; seed {}) and by abundance-sorted greedy clustering.",
            words::threshold(self.marks.floor),
            self.settings.seed
        ));
        let extra = (self.marks.method.extra())
            .map(|it| format!("{} was added: {}", it.label(), it.description()));
        sentences.extend(extra);
        let ranks = self.summary.rank.plural();
        let amount = if self.summary.labels == 0 {
            "no"
        } else {
            "too few records of"
        };
        sentences.push(match (&self.results.obstacle, self.estimate) {
            (None, _) => format!(
                "They were compared with the known {ranks} by richness ratio, normalised mutual \
                 information, the correlation coefficient of Matthews (1975) and bijection. The best \
                 threshold is the median of the optima of the five algorithms by the four scores, \
                 or any threshold that does as well by all twenty."
            ),
            (Some(_), Some(estimate)) => format!(
                "As the data has {amount} known {ranks} to judge them by, the probability that a pair is \
                 conspecific was estimated by logistic regression on its identity and on its nearest \
                 species in {}, with the sequences taken as {}. Species-level OTUs were made by average linkage on \
                 those probabilities, stopped at one half. The recommended threshold is the one at which average \
                 neighbour agrees best with those OTUs.",
                match self.reference {
                    [] => "RefSeq’s 16S genes of type strains".to_owned(),
                    own => own.join(", "),
                },
                estimate.assumption.sampling.label()
            ),
            (Some(_), None) => format!("The data has {amount} known {ranks} to judge them by."),
        });
        sentences.push(
            "The correlation between closeness and OTUs (Schloss and Westcott 2011; Matthews 1975) is \
             reported, but was not used to choose a threshold."
                .to_owned(),
        );
        sentences.extend(self.chapters.method());
        sentences.join(" ")
    }

    /// How raw data became records.
    fn origins(&self) -> impl Iterator<Item = String> {
        let has = |format| (self.summary.files.iter()).any(|it| it.format.starts_with(format));
        let options = self.settings;
        let reads = has("raw reads").then(|| {
            let primers = options
                .strip
                .as_ref()
                .map_or("any common 16S primers".to_owned(), |it| {
                    format!("the primers {it}")
                });
            let truncation = options.truncate.map_or(String::new(), |it| {
                format!("Reads were truncated to {it} nt, and shorter ones were discarded. ")
            });
            format!(
                "Any paired reads were merged, and {primers} were stripped. {truncation}Reads with \
                 qualities were kept with at most {} \
                 expected errors (Edgar and Flyvbjerg 2015). {}s were picked by {} (Edgar {}) from \
                 the sequences that were read at least {} times.",
                options.max_errors,
                options.pick.noun(),
                options.pick.label(),
                if options.pick == Picker::Unoise {
                    2016
                } else {
                    2013
                },
                options.min_size()
            )
        });
        let traces = "Sanger reads were trimmed by Mott’s rule at an error of 0.01, or without qualities by their \
            differences from the nearest type strain. Calls under Q20 were masked, reads under 200 nt or with \
            mixed peaks were discarded, and the reads of each isolate were joined.";
        let genomes = "The 16S genes of the genomes were found by SEARCH_16S (Edgar 2017).";
        reads
            .into_iter()
            .chain(has("genome").then(|| genomes.to_owned()))
            .chain(has("Sanger").then(|| traces.to_owned()))
    }

    fn preparation(&self) -> Vec<String> {
        let preparation = self.settings;
        let has_sequences = self.summary.coverage != Coverage::Unknown;
        let region = match (&preparation.region, preparation.region.primers()) {
            (Region::Whole, _) => None,
            (_, Some((forward, reverse))) => Some(format!(
                "what lies between the primers {forward} and {reverse}, with up to two mismatches in each"
            )),
            _ => (self.summary.span)
                .map(|span| format!("positions {span} of the 16S gene of E. coli")),
        };
        [
            (has_sequences && preparation.strand == Strand::Turn)
                .then(|| "Sequences were oriented to one strand.".to_owned()),
            (preparation.taxon.as_ref()).map(|taxon| format!("Only records of {taxon} were used.")),
            preparation.high_quality.then(|| {
                "Assemblies with an ambiguity code were dropped, as were identical copies within one.".to_owned()
            }),
            preparation.per_species.map(|most| {
                let most = words::counted(most.get(), "assembly");
                format!("Each species was limited to {most}, drawn at random.")
            }),
            region.map(|region| format!("Each sequence was cut to {region}.")),
            (has_sequences && !preparation.keep_all && self.results.sanger[0] == 0).then(|| {
                match self.results.is_other_marker() {
true => "Fragments of longer records, and records with over 2% ambiguity codes, were set aside.",
false => "Records under 75% of the N50 length, with over 2% ambiguity codes, or from another \
                 part of the gene than most were set aside.",
}.to_owned()
            }),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn identity(&self) -> String {
        if self.summary.coverage == Coverage::Unknown {
            return "Identities were one minus the given distances.".to_owned();
        }
        let columns = match self.settings.identity {
            Definition::Overlap => "columns, without overhangs",
            Definition::Columns => "all columns",
            Definition::OneGap => "columns, with a run of gaps counted once",
        };
        format!(
            "Pairs were aligned globally with affine gaps and free end gaps, and identity was \
             matches over {columns}."
        )
    }
}
