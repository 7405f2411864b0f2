//! The methods paragraph for a set of OTUs, and the works that it cites.

use crate::{
    Threshold,
    cluster::Method,
    plot::words,
    prepare::Summary,
    settings::{Definition, Picker, Region, Settings, Strand},
    span::Coverage,
};

/// Each cited work, with the words by which a paragraph cites it.
const REFERENCES: [(&str, &str); 9] = [
    (
        "Yarza",
        "Yarza P, Yilmaz P, Pruesse E, et al. (2014). Uniting the classification of cultured and uncultured bacteria and archaea \
         using 16S rRNA gene sequences. Nature Reviews Microbiology 12:635–645.",
    ),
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

/// How one set of OTUs was made.
#[derive(Clone, Copy)]
pub(super) struct Methods<'a> {
    pub summary: &'a Summary,
    pub settings: &'a Settings,
    pub method: Method,
    pub threshold: Threshold,
    /// How many OTUs there are, unless a sparse distance matrix leaves that unknown.
    pub otus: Option<u32>,
}

impl Methods<'_> {
    /// Describes the analysis in words that can go into a paper.
    pub fn paragraph(&self) -> String {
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
        sentences.extend([self.identity(), self.clustering()]);
        sentences.join(" ")
    }

    fn clustering(&self) -> String {
        let otus = self
            .otus
            .map_or("OTUs".to_owned(), |count| words::counted(count, "OTU"));
        let detail = match self.method {
            Method::Conspecific => {
                return format!(
                    "The probability that each pair of sequences belongs to one species was estimated by \
                     logistic regression on the pair's identity and its nearest named species. Sequences \
                     were clustered into {otus} by average linkage on those probabilities, with a cut-off \
                     of 0.5 and no identity threshold."
                );
            }
            Method::Average => " (UPGMA, weighted by abundance)".to_owned(),
            Method::Nearest => " (single linkage)".to_owned(),
            Method::Furthest => " (complete linkage)".to_owned(),
            Method::OptiClust => {
                format!(" (Westcott and Schloss 2017; seed {})", self.settings.seed)
            }
            Method::Greedy | Method::DistanceGreedy => " clustering".to_owned(),
        };
        format!(
            "Sequences were clustered into {otus} at {} identity by {}{detail}.",
            words::threshold(self.threshold),
            words::algorithm(self.method)
        )
    }

    /// Whether any file was read as this format.
    fn has(&self, format: &str) -> bool {
        self.summary
            .files
            .iter()
            .any(|file| file.format.starts_with(format))
    }

    /// Describes how raw reads, genomes or Sanger traces became sequences.
    fn origins(&self) -> impl Iterator<Item = String> {
        let has = |format| self.has(format);
        let options = self.settings;
        let reads = has("raw reads").then(|| {
            let primers = options
                .strip
                .as_ref()
                .map_or("any common 16S primers".to_owned(), |primers| {
                    format!("the primers {primers}")
                });
            let truncation = options.truncate.map_or(String::new(), |length| {
                format!("Reads were truncated to {length} nt, and shorter ones were discarded. ")
            });
            format!(
                "Any paired reads were merged, and {primers} were removed. {truncation}Reads with \
                 quality scores were kept if they had at most {} expected errors (Edgar and Flyvbjerg \
                 2015). {}s were picked by {} (Edgar {}) from the sequences that occurred at least {} \
                 times.",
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
        let traces = "Sanger reads were trimmed by Mott’s rule at an error probability of 0.01. If a read had no \
         quality scores, any end that matched the nearest type strain poorly was removed instead. Base calls under Q20 were \
         masked, reads under 200 nt or with mixed peaks were discarded, and the reads of each isolate \
         were joined.";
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
                "the region between the primers {forward} and {reverse}, with up to two mismatches in each"
            )),
            _ => (self.summary.span)
                .map(|span| format!("positions {span} of the 16S gene of E. coli")),
        };
        [
            (has_sequences && preparation.strand == Strand::Turn)
                .then(|| "Sequences were oriented to one strand.".to_owned()),
            (preparation.taxon.as_ref()).map(|taxon| format!("Only records of {taxon} were used.")),
            preparation.high_quality.then(|| {
                "Assemblies with an ambiguous base in a copy of the gene were excluded. Where an assembly had identical copies, only one was kept.".to_owned()
            }),
            preparation.per_species.map(|most| {
                let most = words::counted(most.get(), "assembly");
                format!("Each species was limited to {most}, drawn at random.")
            }),
            region.map(|region| format!("Each sequence was cut to {region}.")),
            (has_sequences && !preparation.keep_all && !self.has("Sanger")).then(|| {
                match self.summary.coverage == Coverage::Not16S {
true => "Fragments of longer records, and records with over 2% ambiguity codes, were excluded.",
false => "Records were excluded if they were under 75% of the typical length (N50), had over 2% ambiguity codes, or covered \
 a different part of the gene from most records.",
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
            Definition::Overlap => "alignment columns, excluding overhangs",
            Definition::Columns => "alignment columns, including overhangs",
            Definition::OneGap => "alignment columns, with a run of gaps counted once",
        };
        format!(
            "Pairs were aligned globally with affine gap penalties and free end gaps. Identity was the \
             number of matches divided by the number of {columns}."
        )
    }
}
