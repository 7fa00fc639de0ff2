"""What counts as evidence in a study: which models are compared, and how data sets add up.

- A *comparison* is a pair of models, the baseline and the candidate.
- A *family* is a set of related data sets, which count only once.
- A *collection* is a set of data sets that are tested together.
"""

from itertools import product

from occamtree.study.config import Config
from occamtree.study.learners import variants_of
from occamtree.study.sweeps import agree

# Entries with the same checksums are still different data if they differ in one of these.
_PART_KEYS = ("member", "sheet", "generate", "number")


def comparisons(models: list[str], config: Config, learners: dict[str, Config]) -> list[list[str]]:
    """Return the pairs of variants to compare on a data set that has these models.

    They are the config's pairs, or else the first model against each of the rest. A pool has
    none, since it compares the trees of one learner.
    """
    pairs = [pair for pair in config["comparisons"] if set(pair) <= set(models)]
    if not pairs and config["pool"] == 1:
        pairs = [[models[0], other] for other in models[1:]]

    variant_pairs = []
    for baseline, candidate in pairs:
        baselines = variants_of(baseline, learners)
        candidates = variants_of(candidate, learners)
        for one, other in product(baselines, candidates):
            if agree(one, other):
                variant_pairs.append([one, other])
    return variant_pairs


def families(entries: dict[str, Config], checksums: dict[str, list[str]]) -> dict[str, str]:
    """Return each entry's family: the one that it states, or else that of its data.

    Entries with the same data take the first family that any of them states, or the first's name.
    """
    origins = {name: _origin(entry, checksums[name]) for name, entry in entries.items()}
    stated_first = sorted(entries, key=lambda name: "family" not in entries[name])
    family_of_origin: dict[tuple, str] = {}
    for name in stated_first:
        family_of_origin.setdefault(origins[name], entries[name].get("family", name))
    return {
        name: entry.get("family", family_of_origin[origins[name]])
        for name, entry in entries.items()
    }


def collections(entries: dict[str, Config]) -> dict[str, str]:
    """Return each entry's collection: the one that it states, or else its way of splitting.

    If all are split in the same way, that collection needs no name.
    """
    defaults = {name: _protocol(entry) for name, entry in entries.items()}
    if len(set(defaults.values())) == 1:
        defaults = dict.fromkeys(entries, "")
    return {name: entry.get("collection", defaults[name]) for name, entry in entries.items()}


def _origin(entry: Config, checksums: list[str]) -> tuple:
    """Return a key that is equal for entries that read the same data."""
    part = tuple(entry.get(key) for key in _PART_KEYS)
    return tuple(checksums), part


def _protocol(entry: Config) -> str:
    """Return how a data set is split, in words."""
    if entry["folds"]:
        return f"{entry['folds']}-fold cross-validation"
    share = entry["train_fraction"]
    if isinstance(share, list):  # each variant's share is added to the name later
        return "holdout"
    return f"{100 * share:g}/{100 - 100 * share:g} holdout"
