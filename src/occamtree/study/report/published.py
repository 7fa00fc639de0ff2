"""A run beside the poster's table."""

import math
from typing import Any

import pandas as pd

from occamtree.complexity.measures import MEASURES
from occamtree.study.report.phrases import in_words
from occamtree.study.report.results import Results

METRICS = ("train_error", "test_error", "nodes", "blocks", "k_complexity")
FEWEST_SPLITS = 30  # with fewer, chance alone makes cells miss
_THEIR_SPLITS = 100
_K_TOLERANCE = 0.03


def reproduces(results: Results, dataset: str, model: str, metric: str) -> bool:
    """Within half a per-split standard deviation of the published mean; for K, within 3%."""
    ours, theirs = _both(results, dataset, model, metric)
    is_compressed_size = metric in MEASURES and MEASURES[metric].compressor is not None
    allowed = _K_TOLERANCE * theirs if is_compressed_size else ours.sd / 2
    return bool(abs(ours.mean - theirs) <= allowed)


def distance(results: Results, dataset: str, model: str, metric: str) -> float:
    """Ours minus the published mean, in standard errors of that difference."""
    ours, theirs = _both(results, dataset, model, metric)
    return _in_errors(ours.mean - theirs, ours.sd, ours.n)


def share(results: Results, verdict: Any, count: str) -> tuple[float, bool] | None:
    """The published percentage of splits, if any, and whether ours is as near to it."""
    key, compared = (verdict.dataset, verdict.candidate), (verdict.baseline, verdict.measure)
    if compared != ("c45", "k_complexity") or key not in results.published.get(count, {}):
        return None
    ours, theirs = getattr(verdict, count) / verdict.splits, results.published.at[key, count]
    return theirs, bool(abs(ours - theirs / 100) <= math.sqrt(ours * (1 - ours)) / 2)


def contrasts(results: Results) -> pd.DataFrame:
    """By data set, K(X) - K(R): ours, the published one, and their distance."""
    splits, found = results.tables["splits"].set_index(["dataset", "model", "split"]), {}
    for name in results.published.index.unique("dataset"):
        ours, theirs = (
            own["k_complexity"][name]["c45x"] - own["k_complexity"][name]["c45"]
            for own in (splits, results.published)
        )
        found[name] = ours.mean(), theirs, _in_errors(ours.mean() - theirs, ours.std(), len(ours))
    return pd.DataFrame.from_dict(found, "index", columns=["ours", "theirs", "distance"])


def reproduction(results: Results) -> str:
    cells = [(*key, metric) for key in results.published.index for metric in METRICS]
    if not cells:
        return ""
    if results.settings["splits"] < FEWEST_SPLITS:
        return (
            f"This run is too short to judge the reproduction, which takes {FEWEST_SPLITS} splits."
        )
    misses = [" ".join(cell) for cell in cells if not reproduces(results, *cell)]
    named = f"; not {in_words(misses)}" if 0 < len(misses) < 5 else ""
    far = sum(abs(distance(results, *cell)) > 2 for cell in cells)
    said = (
        f"{len(cells) - len(misses)} of the {len(cells)} published cells of errors, nodes, blocks "
        f"and K reproduce{named}. By a stricter standard, "
        f"{len(cells) - far} are within two standard errors."
    )
    for count, title in ("partitions_differ", "partitioning differs"), ("holds", "holds"):
        shares = (share(results, row, count) for row in results.tables["occam"].itertuples())
        if judged := [each[1] for each in shares if each]:
            said += f' The row "{title}" reproduces on {sum(judged)} of {len(judged)} data sets.'
    both = contrasts(results)
    return said + (
        f" In the poster, grafting lowers the mean K on {sum(both.theirs < 0)} of {len(both)} data "
        f"sets; here it does on {sum(both.ours < 0)}."
    )


def _both(results: Results, dataset: str, model: str, metric: str) -> tuple[Any, float]:
    return results.means[dataset, model, metric], results.published.at[(dataset, model), metric]


def _in_errors(difference: float, deviation: float, splits: int) -> float:
    """Both runs split the same data independently, so their overlap plays no part."""
    error = deviation * math.sqrt(1 / splits + 1 / _THEIR_SPLITS)
    return difference / error if error else math.copysign(math.inf, difference) if difference else 0
