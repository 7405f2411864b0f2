#!/usr/bin/env python3
"""Score the probabilities, the advice and the names on genomes that the model has not seen.

    scripts/model/check.py GENES.fasta[.gz] [DRAWS]

The file has every distinct 16S copy of some genomes, under `>id;species=Aus_bus;assembly=X;`.
Communities of 100 species are drawn from it, and OTU Lab gets their sequences without labels.
Needs target/release/otulab or OTULAB.
"""

import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from communities import Genomes, current_names, draw, genomes, otulab, write_reference

KINDS = [(False, 1), (False, 3), (True, 1), (True, 3)]
# The best thresholds of the `genomes` example, which is the advice to beat.
FIXED = {"v4": "100.0", "whole": "99.4"}


def unlabel(labelled: Path, region: str, path: Path) -> list[set[str]]:
    """Writes the distinct sequences, and gives the species of each."""
    rows = otulab("export", labelled, "--region", region, "--format", "sequences")
    (first,), *_ = rows
    lines = [first, *(row[first] for row in rows)]
    species: dict[str, set[str]] = defaultdict(set)
    for entry in "\n".join(lines).split(">")[1:]:
        header, *bases = entry.split("\n")
        species["".join(bases)].add(header.split("species=")[1].split(";")[0])
    path.write_text("".join(f">ASV{at}\n{bases}\n" for at, bases in enumerate(species)))
    return list(species.values())


def brier(data: Path, species: list[set[str]], *options: object) -> float:
    rows = otulab("pairs", data, "--probability", "--floor", "97", *options)
    truth = (bool(species[int(it["id1"][3:])] & species[int(it["id2"][3:])]) for it in rows)
    return mean(
        (float(it["probability"]) - same) ** 2 for it, same in zip(rows, truth, strict=True)
    )


def communities(pool: Genomes, draws: int, folder: Path) -> None:
    labelled, data, reference = (folder / f"{it}.fasta" for it in ["known", "data", "reference"])
    lot = random.Random(1)
    scores: dict[tuple[str, int], list[list[float]]] = defaultdict(list)
    for kind, (by_genus, most) in list(enumerate(KINDS)) * draws:
        genes = draw(pool, by_genus, most, 100, lot)
        entries = (f">g{at};species={it[0]};\n{it[1]}\n" for at, it in enumerate(genes))
        labelled.write_text("".join(entries))
        write_reference(reference, (it[0] for it in genes), whole_genera=True)
        for region, fixed in FIXED.items():
            species = unlabel(labelled, region, data)
            [advice] = otulab("advise", data)
            sweep = otulab("sweep", labelled, "--region", region, "--method", "an")
            bij = {row["threshold"]: float(row["bij"]) for row in sweep}
            known, hidden = brier(data, species), brier(data, species, "--reference", reference)
            found = [known, hidden, bij[fixed], bij[advice["threshold"]], max(bij.values())]
            scores[region, kind].append([*found, int(advice["species"])])
    print("region genera genomes brier hidden bij_fixed bij_advised bij_best species")
    for (region, kind), rows in sorted(scores.items()):
        print(region, *KINDS[kind], *(f"{mean(it):.3f}" for it in zip(*rows, strict=True)))


def names(pool: Genomes, path: Path) -> None:
    """The first gene of each species, under its current name where that is known."""
    path.write_text("".join(f">g{at}\n{all[0][0]}\n" for at, all in enumerate(pool.values())))
    renamed = current_names()
    truth = {f"g{at}": {name, renamed.get(name)} for at, name in enumerate(pool)}
    known = {name for row in otulab("inspect", "--example=type-strains") for name in row.values()}
    print("region species not_in_reference among_candidates verdict_one one_is_right")
    for region in FIXED:
        found = otulab("identify", path, "--region", region)
        rows = [row for row in found if truth[row["id"]] & known]
        right = [bool(truth[row["id"]] & set(row["candidates"].split("; "))) for row in rows]
        one = [it for it, row in zip(right, rows, strict=True) if row["verdict"] == "one"]
        shares = (f"{it:.3f}" for it in [mean(right), len(one) / len(rows), mean(one)])
        print(region, len(rows), len(found) - len(rows), *shares)


def main() -> None:
    pool = genomes(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as scratch:
        names(pool, Path(scratch, "genes.fasta"))
        communities(pool, int(sys.argv[2]) if len(sys.argv) > 2 else 5, Path(scratch))


if __name__ == "__main__":
    main()
