"""The pairs that the model is fitted on: communities drawn from genomes, and clone libraries."""

import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import edlib
from communities import (
    EXAMPLES,
    Community,
    Genomes,
    draw,
    entries,
    genomes,
    genus,
    otulab,
    write_reference,
)

CLONES = Path(__file__).with_name("clone-libraries.fasta.gz")
# A conserved site, from which the differences between copies are measured.
ANCHOR = "GCCGCGGTA"
TRANSITION = dict(zip("ACGT", "GTAC", strict=True))
REGIONS = {"v4": 253, "whole": 1500}
# Which taxa are hidden from the reference, and how many communities of each kind are drawn in that case.
HIDDEN = {"nothing": 8, "species": 2, "genera": 2}
SIZES = [100, 100, 40, 200]
# Isolates come from collections of this many times as many species. In a large collection, more of
# the close pairs are of two species.
COLLECTIONS = [1, 2, 6]
# In deep long-read data, this share of the species has dozens of variants each.
DEEP_SHARE = 0.2
DEEP = "deep"
REPEATED = "repeated"
# Whether whole genera are drawn, and the most genomes of a species.
KINDS = {
    "community": [(False, 1), (False, 3), (True, 1), (True, 3)],
    "isolates": [(False, 2), (False, 5), (True, 2), (True, 5)],
}


@dataclass
class Terms:
    """What the model knows of a pair."""

    values: dict[str, float]
    taxa: list[str]


@dataclass
class Pairs:
    """All pairs of the records of two sequences in one community."""

    community: str
    kind: str
    genus: str
    terms: Terms
    conspecific: float
    others: float


def grafted(gene: str, donor: list[str]) -> list[str]:
    """Adds copies of a gene that have the same differences as the donor's copies."""
    shift, copies = gene.find(ANCHOR) - donor[0].find(ANCHOR), [gene]
    for other in donor[1:]:
        cigar = edlib.align(other, donor[0], task="path")["cigar"]
        runs = [(int(count), kind) for count, kind in re.findall(r"(\d+)(\D)", cigar)]
        bases, at = list(gene), shift
        for count, kind in runs:
            for place in range(at, at + (1 if kind == "I" else count)):
                if kind != "=" and 30 <= place < len(gene) - 30:
                    edits = {"X": TRANSITION[gene[place]], "D": "", "I": gene[place] * (count + 1)}
                    bases[place] = edits[kind]
            at += 0 if kind == "I" else count
        copies.append("".join(bases))
    return copies


def pools(lot: random.Random) -> dict[str, Genomes]:
    """`genomes` has only one gene copy for each genome. The other copies are modelled on a genome
    of `paralogs`, from the same genus if there is one."""
    strains = genomes(EXAMPLES / "genomes.fasta.gz")
    strains = {name: lot.sample(all, min(5, len(all))) for name, all in strains.items()}
    paralogs = genomes(EXAMPLES / "paralogs.fasta.gz")
    donors = [(genus(name), genome) for name, all in paralogs.items() for genome in all]
    copies: Genomes = {}
    for name in sorted(strains.keys() | paralogs.keys()):
        kin = [genome for its, genome in donors if its == genus(name)]
        own = paralogs.get(name, [])[:3]
        for [gene] in strains.get(name, [])[: 3 - len(own)]:
            own.append(grafted(gene, lot.choice(kin or [genome for _, genome in donors])))
        copies[name] = own
    return {"community": copies, "isolates": strains}


def deepened(genes: Community, donors: list[list[str]], lot: random.Random) -> Community:
    """Gives some species many more variants, each of which differs as some genome's copies do."""
    found = list(genes)
    for name in sorted({name for name, _ in genes}):
        own = [bases for species, bases in genes if species == name]
        for _ in range(lot.randint(8, 40) if lot.random() < DEEP_SHARE else 0):
            found.append((name, lot.choice(grafted(lot.choice(own), lot.choice(donors))[1:])))
    return found


def sampled(hidden: str, pool: dict[str, Genomes], lot: random.Random) -> Iterator[list[str]]:
    """The sample, the species and the bases of each gene."""
    donors = [genome for own in pool["community"].values() for genome in own if len(genome) > 1]
    for number in range(HIDDEN[hidden]):
        for sampling, kinds in KINDS.items():
            for kind, (by_genus, most) in enumerate(kinds):
                size = SIZES[number % len(SIZES)]
                size *= lot.choice(COLLECTIONS) if sampling == "isolates" and not by_genus else 1
                for gene in draw(pool[sampling], by_genus, most, size, lot):
                    yield [f"{sampling}-{kind}-{hidden}-{number}", *gene]
        for gene in deepened(draw(pool["community"], number % 2 == 0, 3, 60, lot), donors, lot):
            yield [f"community-{DEEP}-{hidden}-{number}", *gene]


def terms(
    data: Path, region: str, *options: str
) -> Iterator[tuple[str, list[str], list[str], Terms]]:
    """For each close pair of sequences in a sample: the sample, the ids of each, and their terms."""
    for row in otulab(
        "terms", data, "--region", region, "--treat-as=sequences", "--floor=95", *options
    ):
        sample, first, second, taxa = (row.pop(name) for name in ["sample", "ids1", "ids2", "taxa"])
        values = {name: float(row[name]) for name in row}
        yield (
            sample,
            first.split(),
            second.split(),
            Terms(values, [it for it in taxa.split(";") if len(it) > 2]),
        )


def clone_pairs(path: Path) -> Iterator[Pairs]:
    """The V4 pairs of each library. A pair counts as conspecific if its whole genes confirm it."""
    gene = {header.split(";")[0]: bases for header, bases in entries(path)}
    rows = otulab("pairs", path, "--floor=98.6", "--treat-as=sequences", "--keep-all")
    close = {
        frozenset([gene[row["id1"]], gene[row["id2"]]])
        for row in rows
        if float(row["identity"]) >= 98.65
    }
    for library, first, second, values in terms(path, "v4"):
        records = [{gene[a], gene[b]} for a in first for b in second if a != b]
        confirmed = [len(pair) == 1 or pair in close for pair in records]
        share = sum(confirmed) / len(confirmed) if first == second else float(any(confirmed))
        yield Pairs(library, library, first[0], values, share, 1 - share)


def library_pairs() -> list[Pairs]:
    """The pairs of the clone libraries, and again those among the V4 sequences that were seen twice
    or more. Those have few sequencing errors, as ASVs have."""
    rows = terms(CLONES, "v4")
    repeated = {clone for _, first, second, _ in rows if first == second for clone in first}
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "repeated.fasta")
        kept = (entry for entry in entries(CLONES) if entry[0].split(";")[0] in repeated)
        path.write_text("".join(f">{header}\n{bases}\n" for header, bases in kept))
        return [
            *clone_pairs(CLONES),
            *(replace(row, community=REPEATED) for row in clone_pairs(path)),
        ]


def pairs() -> dict[tuple[str, int], list[Pairs]]:
    """By sampling and by length of sequence."""
    lot = random.Random(2018)
    pool = pools(lot)
    found = {("community", REGIONS["v4"]): library_pairs()}
    for hidden in HIDDEN:
        genes = list(sampled(hidden, pool, lot))
        with tempfile.TemporaryDirectory() as scratch:
            data, reference = Path(scratch, "data.fasta"), Path(scratch, "reference.fasta")
            data.write_text(
                "".join(f">g{at};sample={it[0]};\n{it[2]}\n" for at, it in enumerate(genes))
            )
            options = []
            if hidden != "nothing":
                write_reference(reference, (it[1] for it in genes), hidden == "genera")
                options.append(f"--reference={reference}")
            for region, length in REGIONS.items():
                for sample, first, second, values in terms(data, region, *options):
                    a, b = (Counter(genes[int(it[1:])][1] for it in own) for own in [first, second])
                    same, total = sum(a[name] * b[name] for name in a), a.total() * b.total()
                    sampling, kind = sample.split("-")[:2]
                    if first == second:
                        same, total = (same - a.total()) // 2, (total - a.total()) // 2
                    if sampling == "community":
                        same, total = min(same, 1), 1
                    if sampling == "isolates" or first != second:
                        new = Pairs(sample, kind, genus(min(a)), values, same, total - same)
                        found.setdefault((sampling, length), []).append(new)
    return found
