"""The answer in plain words. Every sentence is chosen by the run's own numbers."""

from typing import NamedTuple

from occamtree.complexity.measures import OVERFLOW, compression_of, sees_test_labels
from occamtree.study.report.findings import in_words, prediction, ranking, reproduction, selection
from occamtree.study.report.results import Results, Row, total

SIGNIFICANCE = 0.05


class Answer(NamedTuple):
    headline: str
    paragraphs: list[str]


def answer(results: Results) -> Answer:
    """A study that selects or predicts opens with that; any other with the razor."""
    rows = results.headline
    razor = (
        [f"{_counts(rows)} {_evidence(rows)}", f"{_noise(results, rows)} {_errors(rows)}"]
        if rows
        else []
    )
    razor += [_other_measures(results), _windows(results), reproduction(results), ranking(results)]
    said = selection(results) + prediction(results) + [_headline(rows), *razor]
    return Answer(said[0], [paragraph.strip() for paragraph in said[1:] if paragraph])


def leaning(rows: list[Row]) -> tuple[list[str], list[str]]:
    """The data sets that are significantly for the razor, and those against."""
    clear = [row for row in rows if row["p_holm"] < SIGNIFICANCE]
    return (
        [row["dataset"] for row in clear if row["support_share"] > 0.5],
        [row["dataset"] for row in clear if row["support_share"] < 0.5],
    )


def _headline(rows: list[Row]) -> str:
    if not rows:
        return "This study has one model for each data set, so it does not test the razor."
    measure, (pro, contra) = _measure(rows[0]), leaning(rows)
    if not total(rows, "supports") + total(rows, "contradicts"):
        return "This run cannot tell: every split is a tie."
    if pro and contra:
        return (
            f"It depends on the data: the tree with {measure} predicts better on {in_words(pro)}, "
            f"and worse on {in_words(contra)}."
        )
    if pro or contra:
        share = f"On {len(pro or contra)} of {len(rows)} data sets" if len(rows) > 1 else "Here"
        return f"{share}, the tree with {measure} tends to predict {'better' if pro else 'worse'}."
    return f"This run gives no evidence that the tree with {measure} predicts better."


def _measure(row: Row) -> str:
    plain = {"k_complexity": "the smaller K-complexity", "nodes": "fewer nodes"}
    return plain.get(row["measure"], f"the smaller {row['measure']}")


def _counts(rows: list[Row]) -> str:
    splits = total(rows, "splits")
    holds, ties, coin = (total(rows, name) / splits for name in ("holds", "ties", "coin_holds"))
    return (
        f'Comparing {rows[0]["candidate"]} with {rows[0]["baseline"]}, the razor "holds" in '
        f"{holds:.0%} of {splits:,.0f} splits, counting the {ties:.0%} that are ties. "
        f"With the same ties, a coin would score {coin:.0%}."
    )


def _evidence(rows: list[Row]) -> str:
    (pro, contra), several = leaning(rows), len(rows) > 1
    sides = [
        f"{side} it on {in_words(names)}"
        for side, names in (("for", pro), ("against", contra))
        if names
    ]
    test = "An exact test" + ", corrected across data sets," * several
    outcome = (
        f"is {' and '.join(sides)}"
        if sides
        else "cannot tell that from chance" + " on any of them" * several
    )
    peeking = (
        " This K is taken on test rows with their labels, so it could not be used to choose a tree."
    )
    return (
        f"Of the decisive splits, {total(rows, 'supports'):,.0f} support the razor and "
        f"{total(rows, 'contradicts'):,.0f} contradict it. {test} {outcome}."
    ) + peeking * (bool(pro) and sees_test_labels(rows[0]["measure"]))


def _noise(results: Results, rows: list[Row]) -> str:
    if not compression_of(rows[0]["measure"], results.settings["compressor"]):
        return ""
    noise = _range([row["reorder_noise"] for row in rows])
    gap = _range([abs(row["measure_difference"]) for row in rows])
    return (
        f"Merely reordering the rows inside the blocks moves K by {noise} bytes (standard "
        f"deviation). The two trees' K differ by {gap} bytes on average."
    )


def _errors(rows: list[Row]) -> str:
    better = [row["dataset"] for row in rows if row["error_high"] < 0]
    worse = [row["dataset"] for row in rows if row["error_low"] > 0]
    sides = [
        f"{word} on {in_words(names)}"
        for word, names in (("lower", better), ("higher", worse))
        if names
    ]
    outcome = " and ".join(sides) or "not clearly different"
    return (
        f"Allowing for the overlap of the splits, the test error of {rows[0]['candidate']} is "
        f"{outcome}."
    )


def _other_measures(results: Results) -> str:
    others = [leaning(rows) for rows in list(results.verdicts.values())[1:]]
    if not others:
        return ""
    tests = len(results.tables["occam"]) - len(results.headline)
    pro, contra = (sum(len(each[side]) for each in others) for side in (0, 1))
    return (
        f"Other measures or pairs of models are significantly for the razor in {pro} of {tests} "
        f"tests, and against it in {contra}."
    )


def _windows(results: Results) -> str:
    rows = [row for row in results.tables["occam"] if row["beyond_window"] > 0]
    by_compressor: dict[str, dict[str, None]] = {}
    for row in rows:
        compressor, _ = compression_of(row["measure"], results.settings["compressor"]) or ("", "")
        by_compressor.setdefault(compressor, {})[row["dataset"]] = None
    return " ".join(
        f"On {in_words(list(names))}, {OVERFLOW.format(compressor)}."
        for compressor, names in by_compressor.items()
    )


def _range(values: list[float]) -> str:
    return " to ".join(dict.fromkeys(f"{end(values):.1f}" for end in (min, max)))
