"""Sum the splits up: means, the razor's verdicts, regrets and accuracies."""

from pathlib import Path

import pandas as pd

from occamtree.study import summaries, verdicts
from occamtree.study.files import read_json
from occamtree.study.result_files import write_table


def run(
    evaluations: list[str], predictions: list[str], questions: dict[str, dict], **outputs: str
) -> None:
    """`questions` gives each data set's comparisons, their measures, and the selection's."""
    for table in "selection", "prediction", "pool":  # an earlier config may have asked for them
        Path(outputs["summary"]).with_name(f"{table}.csv").unlink(missing_ok=True)
    scores = pd.DataFrame([record for path in evaluations for record in read_json(path)])
    tables = {
        "splits": summaries.without_details(scores),
        "summary": summaries.means(scores),
        "occam": (judged := verdicts.verdicts(scores, questions)),
        "prediction": summaries.accuracies([r for path in predictions for r in read_json(path)]),
    }
    if "selection" in outputs:
        tables["selection"] = summaries.selections(scores, questions)
    if "pool" in outputs:
        tables["pool"] = verdicts.pools(scores, questions)
        judged = verdicts.as_verdicts(tables["pool"])
    tables["across"] = verdicts.across(judged, questions)
    for name, path in outputs.items():
        write_table(tables[name], path)
