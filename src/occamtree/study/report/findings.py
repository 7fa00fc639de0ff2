"""What a study finds besides its verdict on the razor, in sentences computed from the run."""

from statistics import fmean

from occamtree.study.report.results import PUBLISHED_METRICS, Results, Row, grouped

_BASELINES = ("tree", "majority", "nearest_neighbour")


def reproduction(results: Results) -> str:
    cells = [(*key, metric) for key in results.published for metric in PUBLISHED_METRICS]
    if not cells:
        return ""
    misses = [" ".join(cell) for cell in cells if not results.reproduces(*cell)]
    sentence = (
        f"{len(cells) - len(misses)} of the {len(cells)} published cells of errors, nodes, blocks "
        f"and K reproduce{'; not ' + in_words(misses) if misses else ''}."
    )
    for count, title in ("partitions_differ", "partitioning differs"), ("holds", "holds"):
        judged = [results.share_reproduces(row, count) for row in results.tables["occam"]]
        if published := len(judged) - judged.count(None):
            sentence += f' The published "{title}" does on {judged.count(True)} of {published}.'
    return sentence


def selection(results: Results) -> list[str]:
    rows = results.tables.get("selection", [])
    if not rows:
        return []
    regrets = _averages(rows, "measure", "regret")
    best, *_ = order = sorted(regrets, key=regrets.__getitem__)
    if regrets[best] == regrets["random"]:
        return ["No measure chooses trees better than chance does."]
    own = grouped(rows, "measure")[best]
    ranked = ", ".join(f"{name} {regrets[name]:.2f}" for name in order)
    return [
        f"Choosing a tree by {best} comes nearest to the best candidate.",
        f"On average each way of choosing adds this to the best test error: {ranked}. Allowing "
        f"for the overlap of the splits, {best} clearly beats random choice on "
        f"{sum(row['high'] < 0 for row in own)} of {len(own)} data sets, and loses to it on "
        f"{sum(row['low'] > 0 for row in own)}.",
    ]


def prediction(results: Results) -> list[str]:
    accuracy = _averages(results.tables.get("prediction", []), "method", "accuracy")
    if not accuracy:
        return []
    best = max((name for name in accuracy if name not in _BASELINES), key=accuracy.__getitem__)
    tree, majority, neighbour = (accuracy[name] for name in _BASELINES)
    ties = _averages(results.tables["prediction"], "method", "tie_rate")[best]
    how = "less accurate than" if accuracy[best] < tree else "at least as accurate as"
    return [
        f"Prediction by compression is {how} the tree itself.",
        f"Its best measure, {best}, is right on {accuracy[best]:.1f}% of test rows on average, and "
        f"ties on {ties:.0f}%. The tree is right on {tree:.1f}%, the nearest neighbour on "
        f"{neighbour:.1f}% and the majority class on {majority:.1f}%.",
    ]


def ranking(results: Results) -> str:
    """The models' test errors, where the razor's headline does not cover them all."""
    rows = [
        row for row in results.tables["summary"] if row["metric"] in ("test_error", "test_rmse")
    ]
    alike: dict[tuple, list[Row]] = {}
    for name, own in grouped(rows, "dataset").items():
        unit = name if own[0]["metric"] == "test_rmse" else "%"  # RMSEs do not share a scale
        alike.setdefault((unit, *(row["model"] for row in own)), []).extend(own)
    covered, sentences = {row["dataset"] for row in results.headline}, []
    for (unit, *models), own in alike.items():
        names, errors = list(grouped(own, "dataset")), _averages(own, "model", "mean")
        if len(models) != 2 or names[0] not in covered:
            where = (
                f"On {names[0]} the" if len(names) == 1 else f"Over {len(names)} data sets the mean"
            )
            what, style = ("error is", "{} {:.1f}%") if unit == "%" else ("RMSE is", "{} {:.4g}")
            figures = (
                style.format(name, errors[name]) for name in sorted(errors, key=errors.__getitem__)
            )
            sentences.append(f"{where} test {what}: {', '.join(figures)}.")
    return " ".join(sentences)


def in_words(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def _averages(rows: list[Row], key: str, column: str) -> dict[str, float]:
    return {name: fmean(row[column] for row in own) for name, own in grouped(rows, key).items()}
