"""Prints the seconds that RapidFuzz takes for the edit distances of all pairs in a FASTA file.

Usage: edit_distances.py FILE CUTOFF THREADS. The file has one line of letters a record.
"""

import sys
import time
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein


def main(file: str, cutoff: str, threads: str) -> None:
    sequences = Path(file).read_text().splitlines()[1::2]
    start = time.perf_counter()
    process.cdist(
        sequences,
        sequences,
        scorer=Levenshtein.distance,
        score_cutoff=int(cutoff),
        workers=int(threads),
    )
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
