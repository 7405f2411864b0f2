# Run this script in the unzipped folder. It creates the phyloseq object `ps`.
library(phyloseq)

read_tsv <- function(file) {
  cells <- read.delim(file, colClasses = "character", check.names = FALSE, quote = "",
                      comment.char = "", na.strings = "", encoding = "UTF-8")
  data.frame(cells[-1], row.names = cells[[1]], check.names = FALSE)
}

counts <- as.matrix(read_tsv("otu-table.tsv"))
storage.mode(counts) <- "double"
if ("SetAside" %in% rownames(counts)) {
  message(sum(counts["SetAside", ]), " reads belong to excluded sequences, and are not in ps.")
  counts <- counts[rownames(counts) != "SetAside", , drop = FALSE]
}

ps <- phyloseq(
  otu_table(counts, taxa_are_rows = TRUE),
  tax_table(as.matrix(read_tsv("taxonomy.tsv"))),
  sample_data(type.convert(read_tsv("samples.tsv"), as.is = TRUE))
)
if (file.exists("representatives.fasta")) {
  ps <- merge_phyloseq(ps, Biostrings::readDNAStringSet("representatives.fasta"))
}
ps
