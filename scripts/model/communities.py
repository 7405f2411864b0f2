"""Draws communities of genomes, for fitting the model and for checking it."""

import csv
import gzip
import lzma
import os
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "assets/examples"
PROGRAM = os.environ.get("OTULAB", str(ROOT / "target/release/otulab"))

# Each species' genomes, and each genome's distinct genes.
Genomes = dict[str, list[list[str]]]
# The species and the bases of each gene.
Community = list[tuple[str, str]]
Row = dict[str, str]


def entries(path: Path) -> Iterator[tuple[str, str]]:
    data = path.read_bytes()
    if path.suffix == ".xz":
        data = lzma.decompress(data)
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    for entry in ("\n" + text).split("\n>")[1:]:
        header, *lines = entry.splitlines()
        yield header, "".join(lines).upper()


def field(header: str, key: str) -> str:
    found = re.search(f"[;,]{key}([^;,]*)", header)
    return found[1].replace("_", " ") if found else ""


def genomes(path: Path) -> Genomes:
    """Reads a file whose headers have `;species=` and `;assembly=`."""
    genes: dict[tuple[str, str], list[str]] = defaultdict(list)
    for header, bases in entries(path):
        genes[field(header, "species="), field(header, "assembly=")].append(bases)
    found: Genomes = defaultdict(list)
    for (species, _), copies in genes.items():
        found[species].append(copies)
    return found


def genus(species: str) -> str:
    return species.split()[0]


def current_names() -> dict[str, str]:
    lines = (ROOT / "assets/reference/renamed.tsv").read_text().splitlines()[1:]
    return {old: new for old, new in (line.split("\t") for line in lines)}


def draw(pool: Genomes, by_genus: bool, most: int, size: int, lot: random.Random) -> Community:
    """`size` species with up to `most` genomes each: at random, or whole genera of four or more."""
    groups: dict[str, list[str]] = defaultdict(list)
    for name in sorted(pool):
        groups[genus(name) if by_genus else name].append(name)
    fitting = [group for group in groups.values() if len(group) >= 4 or not by_genus]
    lot.shuffle(fitting)
    return [
        (name, gene)
        for name in [name for group in fitting for name in group][:size]
        for genome in lot.sample(pool[name], min(most, len(pool[name])))
        for gene in genome
    ]


def write_reference(path: Path, species: Iterable[str], whole_genera: bool) -> None:
    """The built-in reference without some species, or without their genera, by either name."""
    names = set(species)
    names |= {new for old, new in current_names().items() if old in names}
    hidden = {genus(name) for name in names} if whole_genera else names
    with path.open("w") as out:
        for file in sorted(EXAMPLES.glob("type-strains*z")):
            for header, bases in entries(file):
                if field(header, "g:" if whole_genera else "s:") not in hidden:
                    out.write(f">{header}\n{bases}\n")


def otulab(*arguments: object) -> list[Row]:
    command = [PROGRAM, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return list(csv.DictReader(done.stdout.splitlines(), delimiter="\t"))
