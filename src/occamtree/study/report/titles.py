"""What models, data sets and measures are called for people."""

from collections import Counter
from pathlib import Path
from typing import Any

from occamtree.complexity.measures import measure_named
from occamtree.learners import LEARNERS
from occamtree.study.sweeps import base_name, settings_of

_GRAFTS = {"c45x": " with 1996 grafts", "atbop": " with 1999 grafts"}


def model_titles(learners: dict[str, dict]) -> dict[str, str]:
    """From their parameters, so that a title cannot outlive a change to the config."""
    return _distinct({name: _model(dict(learner)) for name, learner in learners.items()})


def dataset_titles(remarks: dict[str, dict], questions: dict[str, dict]) -> dict[str, str]:
    """Two may share a title if they are of different collections."""
    own: dict[str, dict[str, str]] = {}
    for name, each in remarks.items():
        title = each.get("title") or Path(each.get("path", base_name(name))).name
        own.setdefault(questions[name]["collection"], {})[name] = _with_share(title, name)
    found = {name: title for each in own.values() for name, title in _distinct(each).items()}
    return {name: found[name] for name in remarks}


def collection_title(collection: str) -> str:
    return _with_share(base_name(collection), collection)


def _with_share(title: str, variant: str) -> str:
    """The share of the rows that train, if that is swept."""
    share = settings_of(variant).get("train_fraction")
    return ", ".join(filter(None, [title, share and f"trained on {100 * float(share):g}%"]))


def measure_title(name: str) -> str:
    return measure_named(name).title


def learner_family(estimator: str) -> str | None:
    """Return the family of one of our learners, or None for a user's estimator."""
    return LEARNERS[estimator].family if estimator in LEARNERS else None


def _model(parameters: dict[str, Any]) -> str:
    estimator = parameters.pop("estimator")
    family = learner_family(estimator)
    if family == "c45":
        title = f"{'pruned' if parameters.pop('prune', True) else 'unpruned'} C4.5"
        title += _GRAFTS.get(parameters.pop("graft", None), "")
    elif family == "cart":
        title = "CART" if parameters else "full CART"
        if parameters.get("ccp_alpha") == "cv":
            title = "pruned CART"
            del parameters["ccp_alpha"]
    else:
        title = "Occam tree" if family == "occam" else estimator.rpartition(":")[2]
    rest = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in parameters.items())
    return title + f" ({rest})" * bool(rest)


def _distinct(titles: dict[str, str]) -> dict[str, str]:
    counts = Counter(titles.values())
    return {
        name: f"{title} [{name}]" if counts[title] > 1 else title for name, title in titles.items()
    }
