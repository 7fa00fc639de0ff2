"""The data sets that a config names, each with a complete entry.

The *catalogue* maps names to *entries*, which say where a data set comes from and how to treat it.
One entry can stand for several data sets, which are then named `<entry>-<member>`:

- with `each`, for the listed members of an archive, or for that many generated tables;
- with a `path` that is a folder or a pattern, for the files there.
"""

import glob
import os
import re
from collections import Counter
from pathlib import Path

from occamtree.complexity.encodings import encoding_named
from occamtree.data.companions import companions
from occamtree.errors import InputError, listed, unknown
from occamtree.files import sha256
from occamtree.study.config import Config, check_outside

# An entry that lacks one of these takes it from the top level of the config.
_INHERITED = ("missing", "encoding", "train_fraction", "folds", "splitter", "max_rows")
_SOURCES = ("path", "url", "uci", "wheel", "generate")
_DATA_SUFFIX = re.compile(r"\.(csv|tsv|tab|dat|data|arff|parquet|xls[xmb]?|ods)(\.gz)?$", re.I)
_GLOB_CHARACTER = re.compile(r"[*?[]")


def dataset_entries(config: Config) -> dict[str, Config]:
    """Return the complete entry of each single data set that the config's `datasets` stand for."""
    catalogue = dict(config["catalogue"])
    members = {name: _members(name, entry) for name, entry in catalogue.items()}
    for member_entries in members.values():
        for name, entry in member_entries.items():
            overrides = config["catalogue"].get(name, {})
            catalogue[name] = entry | overrides

    entries = {}
    for requested in config["datasets"]:
        for member in members.get(requested) or [requested]:
            completed = _completed(member, catalogue, config)
            for name, entry in _one_for_each_file(member, completed).items():
                if name in entries:
                    raise InputError(f"datasets: {name!r} is there twice")
                entries[name] = entry
    return entries


def checksums(name: str, entry: Config) -> list[str]:
    """Return the checksums of a data set's file and its companions; none if it is generated.

    A local file is hashed at each start, so its size and time stamp cannot hide a change.
    """
    if "path" not in entry:
        return [entry["sha256"]] if "sha256" in entry else []
    path = Path(entry["path"]).expanduser()
    if not path.is_file():
        raise InputError(f"data set {name!r}: there is no file {path.absolute()}")
    digests = [sha256(file) for file in (path, *companions(path))]
    if "sha256" in entry and entry["sha256"] != digests[0]:
        raise InputError(f"{path} does not have the sha256 that the config gives")
    return digests


def _members(name: str, entry: Config) -> dict[str, Config]:
    """Return the entries that the key `each` asks for, by name; none without that key."""
    listing = entry.get("each", [])
    shared = {key: value for key, value in entry.items() if key != "each"}
    if isinstance(listing, int):
        numbers = range(1, listing + 1)
        return {f"{name}-{number}": shared | {"number": number} for number in numbers}
    if listing and "{}" not in entry.get("member", ""):
        raise InputError(f"catalogue: {name}: each needs a member with {{}} in its name")
    template_keys = [key for key in ("member", "title") if key in entry]
    members = {}
    for member in listing:
        filled_in = {key: entry[key].replace("{}", member) for key in template_keys}
        members[f"{name}-{member}"] = shared | filled_in
    return members


def _completed(name: str, catalogue: Config, config: Config) -> Config:
    """Return an entry, filled in from the one that it is `like` and then from the top level."""
    if name not in catalogue:
        raise unknown("data set", name, catalogue)
    like = catalogue[name].get("like", name)
    if like not in catalogue:
        raise unknown("data set", like, catalogue)

    inherited = {key: config[key] for key in _INHERITED}
    entry = {"task": "classification"} | inherited | catalogue[like] | catalogue[name]
    _check_source(name, entry)
    encoding_named(entry["encoding"])  # refuses an unknown one
    if "path" in entry:
        check_outside(Path(entry["path"]).expanduser(), Path("results", config["study"]))

    models_key = "models" if entry["task"] == "classification" else "regression_models"
    return {"models": config[models_key]} | entry


def _check_source(name: str, entry: Config) -> None:
    """Refuse an entry that does not say exactly where its data comes from."""
    sources = [key for key in _SOURCES if key in entry]
    if len(sources) != 1:
        cure = "give it a name that is not in the catalogue" if sources else "give a path or a url"
        raise InputError(f"data set {name!r} needs exactly one source; {cure}")
    if "each" in entry:
        raise InputError(f"data set {name!r} is like several; name one of them")
    if is_downloaded(entry) and "sha256" not in entry:
        raise InputError(f"data set {name!r} is downloaded, so it needs a sha256")
    if "wheel" in entry and "member" not in entry:
        raise InputError(f"data set {name!r} is in a wheel, so it needs a member")


def is_downloaded(entry: Config) -> bool:
    return "path" not in entry and "generate" not in entry


def _one_for_each_file(name: str, entry: Config) -> dict[str, Config]:
    """Return an entry for each file of a folder or pattern, or else the entry itself, by name."""
    if "path" not in entry:
        return {name: entry}
    path = Path(entry["path"]).expanduser()
    if path.is_dir():
        candidates = [file for file in path.iterdir() if _DATA_SUFFIX.search(file.name)]
    elif not path.exists() and _GLOB_CHARACTER.search(str(path)):
        matches = glob.glob(str(path), recursive=True)  # noqa: PTH207 (it may be absolute)
        candidates = [Path(match) for match in matches]
    else:
        return {name: entry}

    files = sorted(file for file in candidates if _is_table(file))
    if not files:
        raise InputError(f"data set {name!r}: there is no data file at {path.absolute()}")
    names = _names_of_files(name, files)
    return {names[file]: entry | {"path": str(file)} for file in files}


def _names_of_files(entry_name: str, files: list[Path]) -> dict[Path, str]:
    """Name a data set after each file's path below the folder that they all share."""
    folder = os.path.commonpath([file.parent for file in files])
    names = []
    for file in files:
        stem = _DATA_SUFFIX.sub("", os.path.relpath(file, folder))
        names.append(entry_name + "-" + re.sub(r"[^\w.]+", "-", stem))

    # Names become folders, and some file systems ignore case.
    counts = Counter(name.casefold() for name in names)
    pairs = list(zip(files, names, strict=True))
    clashing = [str(file) for file, name in pairs if counts[name.casefold()] > 1]
    if clashing:
        raise InputError(
            f"data set {entry_name!r}: {listed(clashing)} would share a name; rename one"
        )
    return dict(pairs)


def _is_table(file: Path) -> bool:
    """Tell whether a file that was found in a folder or by a pattern may hold a data set."""
    is_result = file.resolve().is_relative_to(Path("results").resolve())
    is_hidden = file.name.startswith((".", "~"))  # Excel's lock files start with a tilde
    is_c45_description = file.suffix == ".names"
    return file.is_file() and not (is_result or is_hidden or is_c45_description)
