#!/usr/bin/env python3
"""Complete the reference from the example `genomes`.

A species that the type strains lack under its own name has been renamed if a type strain with the
same epithet is within 98.65% of its gene. Such a species is added to renamed.tsv. Any other gets its
commonest gene added to the reference. The script also counts the genomes of each species.
Needs target/release/otulab or OTULAB.
"""

import gzip
import re
import tempfile
from collections import Counter
from pathlib import Path

from communities import EXAMPLES, ROOT, current_names, entries, field, genomes, genus, otulab

ADDED = EXAMPLES / "type-strains.other-species.fasta.gz"
TABLES = ROOT / "assets/reference"
# These genomes look mislabelled, or are far from their species.
DOUBTFUL = [
    "GCA_002374815.1",
    "GCA_000189295.2",
    "GCA_000471925.1",
    "GCA_001431805.1",
    "GCA_000730385.1",
]


def stem(species: str) -> str:
    """The epithet without the ending that changes with the gender of the genus."""
    return re.sub("(us|um|is|a|e)$", "", species.split()[-1])


def write_table(name: str, headings: str, rows: dict[str, str] | dict[str, int]) -> None:
    lines = (f"{key}\t{rows[key]}\n" for key in sorted(rows))
    (TABLES / name).write_text(f"{headings}\n{''.join(lines)}")


def main() -> None:
    files = [file for file in sorted(EXAMPLES.glob("type-strains*z")) if file != ADDED]
    headers = [header for file in files for header, _ in entries(file)]
    known = {field(header, "s:") for header in headers}
    lineages = {field(it, "g:"): it.split("tax=")[1].split(",s:")[0] for it in headers}
    renamed = current_names()
    genes: dict[str, list[tuple[str, str]]] = {}
    for header, bases in entries(EXAMPLES / "genomes.fasta.gz"):
        name, assembly = field(header, "species="), header.split(";")[0]
        if renamed.get(name, name) not in known and assembly not in DOUBTFUL:
            genes.setdefault(name, []).append((assembly, bases))
    commonest = {
        name: max(own, key=lambda gene: sum(gene[1] == other[1] for other in own))
        for name, own in sorted(genes.items())
    }

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "genes.fasta")
        path.write_text("".join(f">{gene[0]}\n{gene[1]}\n" for gene in commonest.values()))
        rows = otulab("identify", path, *(f"--reference={file}" for file in files))
    added: dict[str, str] = {}
    for (name, (assembly, bases)), row in zip(commonest.items(), rows, strict=True):
        candidates = row["candidates"].split("; ")
        namesakes = [other for other in candidates if stem(other) == stem(name)]
        current = renamed.get(name, name)
        if namesakes and row["verdict"] in ["one", "several"]:
            renamed[name] = namesakes[0]
        else:
            domain = lineages.get(genus(candidates[0]), "d:Bacteria").split(",")[0]
            lineage = lineages.get(genus(current), f"{domain},g:{genus(current)}")
            header = f"{assembly};tax={lineage},s:{current.replace(' ', '_')};not_a_type_strain"
            added.setdefault(current, f">{header}\n{bases}\n")
    ADDED.write_bytes(gzip.compress("".join(added.values()).encode(), mtime=0))
    write_table("renamed.tsv", "old\tcurrent", renamed)

    counts: Counter[str] = Counter()
    for name, own in genomes(EXAMPLES / "genomes.fasta.gz").items():
        counts[renamed.get(name, name)] += len(own)
    write_table(
        "genome-counts.tsv", "species\tgenomes", {name: n for name, n in counts.items() if n > 1}
    )
    print(f"{len(added)} species were added, and {len(renamed)} are renamed.")


if __name__ == "__main__":
    main()
