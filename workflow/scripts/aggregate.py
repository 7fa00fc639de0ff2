"""Sum the splits up: means, the razor's verdicts, regrets and accuracies."""

from pathlib import Path
from typing import Any

import pandas as pd

from occamtree.study import summaries, verdicts
from occamtree.study.files import read_json
from occamtree.study.result_files import write_table

_OPTIONAL_TABLES = ("selection", "prediction", "pool")


def run(
    evaluations: list[str], predictions: list[str], questions: dict[str, dict], **outputs: str
) -> None:
    """Write each table that `outputs` names. `questions` is as from `Plan.questions`."""
    folder = Path(outputs["summary"]).parent
    for name in _OPTIONAL_TABLES:  # an earlier config may have asked for them
        (folder / f"{name}.csv").unlink(missing_ok=True)

    scores = pd.DataFrame(_records_in(evaluations))
    tables = {
        "splits": summaries.without_details(scores),
        "summary": summaries.means(scores),
        "occam": verdicts.verdicts(scores, questions),
    }
    if "prediction" in outputs:
        tables["prediction"] = summaries.accuracies(_records_in(predictions))
    if "selection" in outputs:
        tables["selection"] = summaries.selections(scores, questions)
    if "pool" in outputs:
        tables["pool"] = verdicts.pools(scores, questions)
        per_dataset = verdicts.as_verdicts(tables["pool"])
    else:
        per_dataset = tables["occam"]
    tables["across"] = verdicts.across(per_dataset, questions)

    for name, path in outputs.items():
        write_table(tables[name], path)


def _records_in(files: list[str]) -> list[dict[str, Any]]:
    records = []
    for file in files:
        records += read_json(file)
    return records
