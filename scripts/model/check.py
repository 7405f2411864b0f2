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
REGIONS = ["v4", "whole"]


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
        for region in REGIONS:
            species = unlabel(labelled, region, data)
            [advice] = otulab("advise", data)
            options = [labelled, "--region", region, "--sampling=community"]
            sweep = otulab("sweep", *options, "--method=an,conspecific")
            blind = otulab("sweep", *options, "--method=conspecific", "--reference", reference)
            bij = {row["threshold"]: float(row["bij"]) for row in sweep if row["method"] == "an"}
            found = [brier(data, species), brier(data, species, "--reference", reference)]
            found += [bij["97.0"], bij[advice["threshold"]], max(bij.values())]
            found += [float(sweep[-1]["bij"]), float(blind[-1]["bij"]), int(advice["species"])]
            for key in [kind, len(KINDS)]:
                scores[region, key].append(found)
    print(
        "region kind brier brier_hidden bij_97 bij_recommended bij_best bij_conspecific bij_hidden species"
    )
    for (region, kind), rows in sorted(scores.items()):
        print(
            region, [*KINDS, "mean"][kind], *(f"{mean(it):.3f}" for it in zip(*rows, strict=True))
        )


def isolates(pool: Genomes, path: Path) -> None:
    """The first gene of up to three genomes of each species."""
    genes = [(name, genome[0]) for name, own in pool.items() for genome in own[:3]]
    path.write_text("".join(f">g{at};species={it[0]};\n{it[1]}\n" for at, it in enumerate(genes)))
    print("region pairs_over_half predicted observed")
    for region in REGIONS:
        options = ["--region", region, "--sampling=isolates", "--calibration"]
        rows = [row for row in otulab("conspecific", path, *options)[5:] if row["pairs"] != "0"]
        pairs = sum(int(row["pairs"]) for row in rows)
        sums = (
            sum(float(row[key]) * int(row["pairs"]) for row in rows)
            for key in ["predicted", "observed"]
        )
        print(region, pairs, *(f"{total / pairs:.3f}" for total in sums))


def names(pool: Genomes, path: Path) -> None:
    """The first gene of each species, under its current name where that is known."""
    path.write_text("".join(f">g{at}\n{all[0][0]}\n" for at, all in enumerate(pool.values())))
    renamed = current_names()
    truth = {f"g{at}": {name, renamed.get(name)} for at, name in enumerate(pool)}
    known = {name for row in otulab("inspect", "--example=type-strains") for name in row.values()}
    print("region species not_in_reference among_candidates verdict_one one_is_right")
    for region in REGIONS:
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
        isolates(pool, Path(scratch, "isolates.fasta"))
        communities(pool, int(sys.argv[2]) if len(sys.argv) > 2 else 5, Path(scratch))


if __name__ == "__main__":
    main()
