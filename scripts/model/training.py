"""The pairs that the model is fitted on: communities drawn from the examples alone."""

import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import edlib
from communities import EXAMPLES, Genomes, draw, genomes, genus, otulab, write_reference

# A conserved site, from which the differences between copies are measured.
ANCHOR = "GCCGCGGTA"
TRANSITION = dict(zip("ACGT", "GTAC", strict=True))
REGIONS = {"v4": 253, "whole": 1500}
# What the reference lacks, and how many communities of each kind are drawn for that.
HIDDEN = {"nothing": 8, "species": 2, "genera": 2}
SIZES = [100, 100, 40, 200]
# Isolates that someone compares come from genera that are well represented, as in a collection. Among
# a hundred random species, a close pair would hardly ever be two of them.
COLLECTION = 8
# Whether whole genera are drawn, and the most genomes of a species.
KINDS = {
    "community": [(False, 1), (False, 3), (True, 1), (True, 3)],
    "isolates": [(False, 2), (False, 5), (True, 2), (True, 5)],
}


@dataclass
class Pairs:
    """All pairs of the records of two sequences in one community."""

    community: str
    kind: int
    genus: str
    terms: dict[str, float]
    conspecific: int
    others: int


def grafted(gene: str, donor: list[str]) -> list[str]:
    """A gene with further copies, which differ from it where and as the donor's differ."""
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
    """`genomes` has one copy a genome. Each borrows its others from a genome of `paralogs`: of its
    own genus if there is one."""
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


def sampled(hidden: str, pool: dict[str, Genomes], lot: random.Random) -> Iterator[list[str]]:
    """The sample, the species and the bases of each gene."""
    for sampling, kinds in KINDS.items():
        for kind, (by_genus, most) in enumerate(kinds):
            for number in range(HIDDEN[hidden]):
                size = SIZES[number % len(SIZES)]
                size *= COLLECTION if sampling == "isolates" and not by_genus else 1
                for gene in draw(pool[sampling], by_genus, most, size, lot):
                    yield [f"{sampling}-{kind}-{hidden}-{number}", *gene]


def pairs() -> dict[tuple[str, int], list[Pairs]]:
    """By sampling and by length of sequence."""
    lot = random.Random(2018)
    pool = pools(lot)
    found: dict[tuple[str, int], list[Pairs]] = {}
    for hidden in HIDDEN:
        genes = list(sampled(hidden, pool, lot))
        with tempfile.TemporaryDirectory() as scratch:
            data, reference = Path(scratch, "data.fasta"), Path(scratch, "reference.fasta")
            entries = (f">g{at};sample={it[0]};\n{it[2]}\n" for at, it in enumerate(genes))
            data.write_text("".join(entries))
            options = ["--treat-as=sequences", "--floor=95"]
            if hidden != "nothing":
                write_reference(reference, (it[1] for it in genes), hidden == "genera")
                options.append(f"--reference={reference}")
            for region, length in REGIONS.items():
                for row in otulab("terms", data, "--region", region, *options):
                    sample, ids = row.pop("sample"), [row.pop("ids1"), row.pop("ids2")]
                    a, b = (Counter(genes[int(it[1:])][1] for it in own.split()) for own in ids)
                    same, total = sum(a[name] * b[name] for name in a), a.total() * b.total()
                    sampling, kind = sample.split("-")[:2]
                    if ids[0] == ids[1]:
                        same, total = (same - a.total()) // 2, (total - a.total()) // 2
                    terms = {name: float(value) for name, value in row.items()}
                    if sampling == "community":
                        same, total = min(same, 1), 1
                    if sampling == "isolates" or terms["distance"] > 0:
                        new = Pairs(sample, int(kind), genus(min(a)), terms, same, total - same)
                        found.setdefault((sampling, length), []).append(new)
    return found
