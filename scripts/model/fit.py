#!/usr/bin/env python3
"""Fit the model of conspecific probability, and write assets/reference/model.tsv.

It prints the Brier score on genera that were left out of the fit. Needs PyPI's edlib and
scikit-learn, and target/release/otulab or OTULAB. It takes some minutes.
"""

import math
import zlib
from collections import Counter
from typing import Any

import numpy as np
from communities import ROOT
from sklearn.linear_model import LogisticRegression
from training import Pairs, pairs

Array = Any

NEIGHBOURHOOD = "distance root same overlap ties candidates far near apart"
TERMS = {
    "community": f"{NEIGHBOURHOOD} partners closer crowd density same*far root*far".split(),
    "isolates": f"{NEIGHBOURHOOD} same*far root*far".split(),
}
# A fit to one kind of community gives the others this weight.
OTHER_KINDS = 0.1
RESAMPLES = 5
FOLDS = 5


def values(rows: list[Pairs], terms: list[str]) -> Array:
    return np.array([[math.prod(it.terms[f] for f in t.split("*")) for t in terms] for it in rows])


def outcomes(rows: list[Pairs]) -> Array:
    """The weight of each row's conspecific pairs and of its others. Communities weigh the same."""
    totals: Counter[str] = Counter()
    for it in rows:
        totals[it.community] += it.conspecific + it.others
    counts = np.array([[it.conspecific, it.others] for it in rows], dtype=float)
    return 100 * counts / np.array([[totals[it.community]] for it in rows])


def fit(x: Array, weights: Array) -> Array:
    """The intercept, and then the coefficients."""
    model = LogisticRegression(max_iter=1000, solver="newton-cholesky")
    model.fit(np.vstack([x, x]), np.repeat([1, 0], len(x)), sample_weight=weights.T.ravel())
    return np.concatenate([model.intercept_, model.coef_[0]])


def left_out(rows: list[Pairs], x: Array, weights: Array) -> Array:
    """Each row's probability by a fit that did not see its genus."""
    folds = np.array([zlib.crc32(it.genus.encode()) % FOLDS for it in rows])
    logits = np.zeros(len(rows))
    for fold in range(FOLDS):
        found = fit(x[folds != fold], weights[folds != fold])
        logits[folds == fold] = found[0] + x[folds == fold] @ found[1:]
    return 1 / (1 + np.exp(-logits))


def brier(probabilities: Array, weights: Array) -> float:
    errors = weights[:, 0] * (1 - probabilities) ** 2 + weights[:, 1] * probabilities**2
    return float(errors.sum() / weights.sum())


def table(sampling: str, length: int, rows: list[Pairs]) -> list[list[object]]:
    terms, weights = TERMS[sampling], outcomes(rows)
    x = values(rows, terms)
    low, centre, high = x.min(axis=0), np.average(x, 0, weights.sum(axis=1)), x.max(axis=0)
    x -= centre
    kinds = np.array([it.kind for it in rows])
    _, genera = np.unique([it.genus for it in rows], return_inverse=True)
    fits, lot = [fit(x, weights)], np.random.default_rng(2018)
    for kind in np.repeat(np.unique(kinds), RESAMPLES):
        drawn = np.bincount(lot.choice(genera.max() + 1, genera.max() + 1), None, genera.max() + 1)
        share = drawn[genera] * np.where(kinds == kind, 1, OTHER_KINDS)
        fits.append(fit(x, weights * share[:, None]))

    close = np.array([it.terms["distance"] <= 3 for it in rows])
    score = brier(left_out(rows, x, weights)[close], weights[close])
    print(f"{sampling}, {length} nt: {len(rows)} pairs, Brier score {score:.3f} at 97% or more")
    # Beyond the fit, the log odds go on falling with the distance as they do at its end.
    end, slopes = high[terms.index("distance")], dict(zip(terms, fits[0][1:], strict=True))
    slope = slopes["distance"] + slopes["root"] / (2 * math.sqrt(end))
    names = ["one", *terms, "distance"]
    limits = [(1, 0, 1), *zip(low, centre, high, strict=True), (end, end, 100)]
    columns = [*np.array(fits).T, [slope] * len(fits)]
    return [
        [sampling, length, term, *(f"{it:.4f}" for it in [*limit, *coefficients])]
        for term, limit, coefficients in zip(names, limits, columns, strict=True)
    ]


def write(found: dict[tuple[str, int], list[Pairs]]) -> None:
    rows = [row for key in sorted(found) for row in table(*key, found[key])]
    fits = [f"fit{number}" for number in range(len(rows[0]) - 6)]
    headings: list[object] = ["sampling", "length", "term", "low", "centre", "high", *fits]
    lines = ("\t".join(map(str, row)) + "\n" for row in [headings, *rows])
    (ROOT / "assets/reference/model.tsv").write_text("".join(lines))


if __name__ == "__main__":
    write(pairs())
