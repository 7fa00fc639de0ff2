"""What a study's report leads with, and which files it has. The plan reads this at every start."""

from occamtree.study.config import Config
from occamtree.study.sweeps import settings_of

QUESTIONS = {
    "razor": "Does the simpler tree predict better?",
    "selection": "Which measure chooses the best of several trees?",
    "prediction": "Can compression classify a row?",
    "models": "Which learner predicts best?",
    "tree": "Which tree should you use?",
}
_PAPER_PROTOCOL = {
    "missing": "drop",
    "encoding": "c45",
    "train_fraction": 0.8,
    "folds": 0,
    "splitter": "paper",
    "max_rows": None,
}
_PAPER_TREE = {"estimator": "C45Classifier", "prune": False}
_PAPER_MODELS = {"c45": _PAPER_TREE, "c45x": _PAPER_TREE | {"graft": "c45x"}}


def lead_of(config: Config, datasets: dict[str, Config], questions: dict[str, Config]) -> str:
    asked = [key for key in ("selection", "prediction") if config[key]]
    is_own_file = len(datasets) == 1 and "path" in next(iter(datasets.values()))
    possible = [*asked, *["tree"] * (is_own_file and config["pool"] == 1), "razor", "models"]
    if config["pool"] == 1 and not any(each["comparisons"] for each in questions.values()):
        possible.remove("razor")
    return config["lead"] if config["lead"] in possible else possible[0]


def published_datasets(settings: Config, published: str) -> list[str]:
    """Those that the poster has, and that this study treats as the poster did."""
    found, theirs = [], {line.partition(",")[0] for line in published.splitlines()}
    for name, entry in settings["datasets"].items():
        learners = {model: settings["learners"][model] for model in entry["models"]}
        same = (
            _PAPER_PROTOCOL.items() <= entry.items() and _PAPER_MODELS.items() <= learners.items()
        )
        found += [name] * (same and name in theirs and settings["compressor"] == "compress")
    return found


def votes_figures(questions: dict[str, Config]) -> dict[str, list[str]]:
    """By the name of its figure, each pair of models. The first is called `votes`."""
    pairs = dict.fromkeys(tuple(pair) for own in questions.values() for pair in own["comparisons"])
    return {"votes" + f"-{a}-vs-{b}" * bool(at): [a, b] for at, (a, b) in enumerate(pairs)}


def figure_names(settings: Config, questions: dict[str, Config]) -> list[str]:
    votes, swept = (
        votes_figures(questions),
        settings_of(*settings["datasets"], *settings["learners"]),
    )
    return ["answer", *votes, *["scatter"] * bool(votes), *["curves"] * bool(swept), "tree"]


def table_names(settings: Config, published: str) -> list[str]:
    optional = {
        "published": published_datasets(settings, published),
        **{key: settings[key] for key in ("selection", "prediction")},
        "pool": settings["pool"] > 1,
    }
    return ["across", "datasets", *(name for name, wanted in optional.items() if wanted)]
