//! The kinds of file that can be written.

use crate::{results::prelude::*, string_enum, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    OtuTable,
    OtuMap,
    Taxonomy,
    Representatives,
    OtuTree,
    Sequences,
    Biom,
    Uc,
    Newick,
    Pairs,
    List,
    Shared,
    Distances,
    CountTable,
    Names,
    Methods,
    Phyloseq,
    Qiime2,
    Mothur,
    Spreadsheet,
}

string_enum!(
    Format,
    "a format",
    OtuTable = "table",
    OtuMap = "map",
    Taxonomy = "taxonomy",
    Representatives = "representatives",
    OtuTree = "otu-tree",
    Sequences = "sequences",
    Biom = "biom",
    Uc = "uc",
    Newick = "newick",
    Pairs = "pairs",
    List = "list",
    Shared = "shared",
    Distances = "dist",
    CountTable = "count",
    Names = "names",
    Methods = "methods",
    Phyloseq = "phyloseq",
    Qiime2 = "qiime2",
    Mothur = "mothur",
    Spreadsheet = "spreadsheet"
);

impl Format {
    /// Describes the file for a menu.
    pub fn label(self) -> &'static str {
        match self {
            Self::OtuTable => "Counts summed by OTU (TSV)",
            Self::OtuMap => "The OTU that each sequence belongs to (TSV)",
            Self::Taxonomy => "The taxonomy of each OTU (TSV)",
            Self::Representatives => "Each OTU’s most abundant sequence (FASTA)",
            Self::OtuTree => "A tree of the OTUs, for UniFrac (Newick)",
            Self::Sequences => "The prepared sequences (FASTA)",
            Self::Biom => "Counts summed by OTU (BIOM 1.0)",
            Self::Uc => "OTUs for USEARCH and VSEARCH (.uc)",
            Self::Newick => "The clustering tree (Newick)",
            Self::Pairs => "Identities of close pairs (TSV)",
            Self::List => "OTUs for mothur (.list)",
            Self::Shared => "Counts summed by OTU for mothur (.shared)",
            Self::Distances => "Distances for mothur (.dist)",
            Self::CountTable => "Counts that go with the distances (.count_table)",
            Self::Names => "Names that go with the distances (.names)",
            Self::Methods => "A methods paragraph with its citations",
            Self::Phyloseq => {
                "For phyloseq: counts, taxonomy, samples and sequences, with a script that loads them in R"
            }
            Self::Qiime2 => {
                "For QIIME 2: BIOM, taxonomy, samples and sequences, with the commands that import them"
            }
            Self::Mothur => "For mothur: shared, list and names files, and sequences",
            Self::Spreadsheet => {
                "For a spreadsheet: counts, taxonomy and samples as TSV, and sequences"
            }
        }
    }

    /// The file name, without the method and the threshold.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::OtuTable => "otu-table.tsv",
            Self::OtuMap => "otu-map.tsv",
            Self::Taxonomy => "otu-taxonomy.tsv",
            Self::Representatives => "representatives.fasta",
            Self::OtuTree => "otu-tree.nwk",
            Self::Sequences => "sequences.fasta",
            Self::Biom => "otus.biom",
            Self::Uc => "otus.uc",
            Self::Newick => "tree.nwk",
            Self::Pairs => "pairs.tsv",
            Self::List => "otus.list",
            Self::Shared => "otus.shared",
            Self::Distances => "sequences.dist",
            Self::CountTable => "sequences.count_table",
            Self::Names => "sequences.names",
            Self::Methods => "methods.txt",
            Self::Phyloseq => "phyloseq.zip",
            Self::Qiime2 => "qiime2.zip",
            Self::Mothur => "mothur.zip",
            Self::Spreadsheet => "spreadsheet.zip",
        }
    }

    /// The name to save the file under. It includes the method and the threshold if the content depends on
    /// them, because most of these formats cannot record either.
    ///
    /// ```
    /// use otulab::{cluster::Method, export::Format};
    /// let name = |format: Format| format.file_name_at(Method::Average, "98.5".parse().unwrap());
    /// assert_eq!(name(Format::OtuTable), "otu-table-an-98.5.tsv");
    /// assert_eq!([Format::Newick, Format::Pairs].map(name), ["tree-an.nwk", "pairs.tsv"]);
    /// ```
    pub fn file_name_at(self, method: Method, threshold: Threshold) -> String {
        let tag = match self {
            Self::Sequences | Self::Pairs | Self::Distances | Self::CountTable | Self::Names => {
                String::new()
            }
            _ if self == Self::Newick || method == Method::Conspecific => format!("-{method}"),
            _ => format!(
                "-{method}-{}",
                words::threshold(threshold).trim_end_matches('%')
            ),
        };
        self.file_name().replacen('.', &(tag + "."), 1)
    }

    /// Whether the file holds taxon names. Unlabelled data then takes its names from the reference database.
    pub fn has_names(self) -> bool {
        matches!(
            self,
            Self::Taxonomy | Self::Biom | Self::Phyloseq | Self::Qiime2 | Self::Spreadsheet
        )
    }

    /// The media type of the download.
    pub fn media_type(self) -> &'static str {
        match self {
            Self::OtuTable | Self::OtuMap | Self::Taxonomy | Self::Pairs => {
                "text/tab-separated-values"
            }
            Self::Biom => "application/json",
            // Browsers add `.txt` to the name of plain text.
            _ => "application/octet-stream",
        }
    }

    /// Fails, with the reason, if this method or data cannot give such a file.
    pub fn check(self, method: Method, has_sequences: bool) -> Result<()> {
        let reason = match self {
            Self::Representatives | Self::Sequences if !has_sequences => {
                "A distance matrix contains no sequences, so there are none to export."
            }
            Self::Newick if method.linkage().is_none() => {
                "Only nearest, average and furthest neighbour (nn, an, fn) build a tree."
            }
            _ => return Ok(()),
        };
        Err(Error::unsuitable(reason.to_owned()))
    }
}
