"""Sum the splits up: means, the razor's verdicts, regrets and accuracies."""

from pathlib import Path

import pandas as pd

from occamtree.study import summaries
from occamtree.study.files import read_json


def run(
    evaluations: list[str], predictions: list[str], questions: dict[str, dict], **outputs: str
) -> None:
    """`questions` gives each data set's comparisons, their measures, and the selection's."""
    for table in "selection.csv", "prediction.csv":  # an earlier config may have asked for them
        Path(outputs["summary"]).with_name(table).unlink(missing_ok=True)
    scores = pd.DataFrame([record for path in evaluations for record in read_json(path)])
    tables = {
        "splits": lambda: summaries.without_details(scores),
        "summary": lambda: summaries.means(scores),
        "occam": lambda: summaries.verdicts(scores, questions),
        "selection": lambda: summaries.selections(scores, questions),
        "prediction": lambda: summaries.accuracies([r for p in predictions for r in read_json(p)]),
    }
    for name, path in outputs.items():
        tables[name]().to_csv(path, index=False, float_format="%.10g", lineterminator="\n")
