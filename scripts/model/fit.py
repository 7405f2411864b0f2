#!/usr/bin/env python3
"""Fit the model of conspecific probability, and write model.tsv and lineages.tsv in assets/reference.

It prints the Brier score of each clone library by a fit that left that library out. Needs PyPI's
edlib and SciPy, and target/release/otulab or OTULAB. It takes some minutes.
"""

import math
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from communities import ROOT
from scipy.optimize import minimize
from scipy.sparse import hstack, lil_array
from scipy.special import expit
from training import DEEP, REPEATED, Pairs, pairs

Array = Any

# The terms about the nearest named species count only where that species is a relative.
OF_NEAREST = "shared overlap sharp ties candidates"
OF_PAIR = f"""one distance curve near named related {OF_NEAREST}
    shared*related overlap*related sharp*related ties*related candidates*related
    shared*named sharp*named ties*named curve*near near*near near*named"""
TERMS = {
    "community": f"{OF_PAIR} twins partners shell enclosed twins*named".split(),
    "isolates": OF_PAIR.split(),
}
# How far the coefficients, and the shifts of orders and families, are pulled towards zero.
RIDGE, LINEAGE_RIDGE = 3e-5, 2e-4
# Only one library is of an ordinary soil, and only one kind of community is deep, so they count more.
WEIGHTS = {"grassland-soil": 3, DEEP: 3}
# A further fit gives this weight to the kinds of community that it does not favour.
OTHER_KINDS = 0.25
FURTHER_FITS = 10


def bounds(term: str) -> tuple[float | None, float | None]:
    """The probability must never rise as the identity falls, or as the sequences share fewer species."""
    if term == "distance":
        return None, -0.2
    if term in OF_NEAREST.split():
        return 0, 0
    if term == "lineage":
        return 1, 1
    if term.startswith("curve"):
        return None, 0
    return (0, None) if term.startswith(("shared", "overlap", "sharp")) else (None, None)


def values(rows: list[Pairs], terms: list[str]) -> Array:
    return np.array(
        [[math.prod(it.terms.values[f] for f in t.split("*")) for t in terms] for it in rows]
    )


def is_library(row: Pairs) -> bool:
    return row.community == row.kind


def outcomes(rows: list[Pairs]) -> Array:
    """The weight of each row's conspecific pairs and of its others. The clone libraries, their
    repeated sequences and the communities of genomes are three sets of about equal weight."""
    totals: dict[str, float] = defaultdict(float)
    for row in rows:
        totals[row.community] += row.conspecific + row.others
    set_of = {row.community: (is_library(row), row.community == REPEATED) for row in rows}
    sizes = Counter(set_of.values())
    counts = np.array([[row.conspecific, row.others] for row in rows], dtype=float)
    shares = [
        (1 if it.community == REPEATED else WEIGHTS.get(it.kind, 1))
        / totals[it.community]
        / sizes[set_of[it.community]]
        for it in rows
    ]
    return counts * np.array(shares)[:, None]


def fit(x: Array, weights: Array, terms: list[str]) -> Array:
    """Logistic regression within the bounds. Any columns after the terms are orders and families."""
    lineages = x.shape[1] - len(terms)
    ridge = np.r_[0, [RIDGE] * (len(terms) - 1), [LINEAGE_RIDGE] * lineages]
    yes, no = weights.T / weights.sum()

    def loss(coefficients: Array) -> tuple[float, Array]:
        logits = x @ coefficients
        error = yes @ np.logaddexp(0, -logits) + no @ np.logaddexp(0, logits)
        slope = x.T @ ((yes + no) * expit(logits) - yes)
        return error + ridge @ coefficients**2, slope + 2 * ridge * coefficients

    limits = [bounds(term) for term in terms] + [(None, None)] * lineages
    return minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", bounds=limits).x


def brier(probabilities: Array, weights: Array) -> float:
    errors = weights[:, 0] * (1 - probabilities) ** 2 + weights[:, 1] * probabilities**2
    return float(errors.sum() / weights.sum())


def report_libraries(rows: list[Pairs], x: Array, weights: Array, terms: list[str]) -> None:
    kinds = np.array([row.kind for row in rows])
    scored = np.array([0 < row.terms.values["distance"] <= 3 and is_library(row) for row in rows])
    for library in sorted({row.kind for row in rows if is_library(row)}):
        own = scored & (kinds == library)
        found = expit(x[own] @ fit(x[kinds != library], weights[kinds != library], terms))
        score, confirmed = brier(found, weights[own]), weights[own, 0].sum() / weights[own].sum()
        print(f"{library}: {own.sum()} pairs, {found.mean():.2f} estimated,", end=" ")
        print(f"{confirmed:.2f} confirmed, Brier score {score:.3f}")


def fit_lineages(rows: list[Pairs], x: Array, weights: Array, terms: list[str]) -> Array:
    """Writes the shift of each order and family to lineages.tsv, and gives each row's sum of them."""
    taxa = {
        name: at for at, name in enumerate(sorted({it for row in rows for it in row.terms.taxa}))
    }
    marks = lil_array((len(rows), len(taxa)))
    for at, row in enumerate(rows):
        marks[at, [taxa[name] for name in row.terms.taxa]] = 1
    both = hstack([x, marks], format="csr")
    report_libraries(rows, both, weights, terms)
    shifts = fit(both, weights, terms)[len(terms) :].round(2)
    shifts[abs(shifts) < 0.03] = 0
    lines = (f"{name}\t{shift}\n" for name, shift in zip(taxa, shifts, strict=True) if shift)
    (ROOT / "assets/reference/lineages.tsv").write_text("taxon\tshift\n" + "".join(lines))
    return marks @ shifts


def table(sampling: str, length: int, rows: list[Pairs]) -> list[list[object]]:
    terms, weights = TERMS[sampling], outcomes(rows)
    x, kinds = values(rows, terms), np.array([row.kind for row in rows])
    if any(map(is_library, rows)):
        x, terms = np.c_[x, fit_lineages(rows, x, weights, terms)], [*terms, "lineage"]
    _, genera = np.unique([row.genus for row in rows], return_inverse=True)
    fits, lot = [fit(x, weights, terms)], np.random.default_rng(2018)
    for favoured in np.array_split(
        np.resize(np.unique(kinds), max(FURTHER_FITS, len(set(kinds)))), FURTHER_FITS
    ):
        drawn = np.bincount(lot.choice(genera.max() + 1, genera.max() + 1), None, genera.max() + 1)
        share = drawn[genera] * np.where(np.isin(kinds, favoured), 1, OTHER_KINDS)
        fits.append(fit(x, weights * share[:, None], terms))
    columns = zip(terms, np.average(x, 0, weights.sum(axis=1)), x.max(axis=0), *fits, strict=True)
    return [
        [sampling, length, term, *(f"{it:.4f}" for it in numbers)] for term, *numbers in columns
    ]


def write(found: dict[tuple[str, int], list[Pairs]]) -> None:
    rows = [row for key in sorted(found) for row in table(*key, found[key])]
    fits = [f"fit{number}" for number in range(FURTHER_FITS + 1)]
    headings: list[object] = ["sampling", "length", "term", "typical", "highest", *fits]
    lines = ("\t".join(map(str, row)) + "\n" for row in [headings, *rows])
    (ROOT / "assets/reference/model.tsv").write_text("".join(lines))


if __name__ == "__main__":
    write(pairs())
