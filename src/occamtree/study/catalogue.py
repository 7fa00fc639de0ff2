"""The data sets that a config names, each with a complete entry."""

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

_INHERITED = ("missing", "encoding", "train_fraction", "folds", "splitter", "max_rows")
_SOURCES = ("path", "url", "uci", "wheel", "generate")
_DATA_FILE = re.compile(r"\.(csv|tsv|tab|dat|data|arff|parquet|xls[xmb]?|ods)(\.gz)?$", re.I)


def dataset_entries(config: Config) -> dict[str, Config]:
    """An entry that stands for several data sets gives one for each, named `<entry>-<member>`."""
    catalogue, found = dict(config["catalogue"]), {}
    members = {name: _listed_members(name, entry) for name, entry in catalogue.items()}
    for own in members.values():
        catalogue |= {
            name: entry | config["catalogue"].get(name, {}) for name, entry in own.items()
        }
    for given in config["datasets"]:
        for name in members.get(given) or [given]:
            entry = _completed(name, catalogue, config)
            for each, file in (_files(name, entry) if "path" in entry else {name: {}}).items():
                if each in found:
                    raise InputError(f"datasets: {each!r} is there twice")
                found[each] = entry | file
    return found


def checksums(name: str, entry: Config) -> list[str]:
    """A local file is judged by its content alone, whatever its size and time stamp."""
    if "path" not in entry:
        return [entry["sha256"]] if "sha256" in entry else []
    if not (path := Path(entry["path"]).expanduser()).is_file():
        raise InputError(f"data set {name!r}: there is no file {path.absolute()}")
    found = [sha256(each) for each in (path, *companions(path))]
    if entry.get("sha256", found[0]) != found[0]:
        raise InputError(f"{path} does not have the sha256 that the config gives")
    return found


def families(entries: dict[str, Config], sums: dict[str, list[str]]) -> dict[str, str]:
    """Data sets count once as evidence if they have one `family`, or come from one file."""
    first: dict[str, str] = {}
    for name, entry in sorted(entries.items(), key=lambda each: "family" not in each[1]):
        first.setdefault(_origin(entry, sums[name]), entry.get("family", name))
    return {name: e.get("family", first[_origin(e, sums[name])]) for name, e in entries.items()}


def _origin(entry: Config, sums: list[str]) -> str:
    return str([sums, *map(entry.get, ["member", "sheet", "generate", "number"])])


def _listed_members(name: str, entry: Config) -> dict[str, Config]:
    each, rest = entry.get("each", []), {key: entry[key] for key in entry.keys() - {"each"}}
    if isinstance(each, int):
        return {f"{name}-{number}": rest | {"number": number} for number in range(1, each + 1)}
    if each and "{}" not in entry.get("member", ""):
        raise InputError(f"catalogue: {name}: each needs a member with {{}} in its name")
    patterns = [key for key in ("member", "title") if key in entry]
    return {
        f"{name}-{one}": rest | {key: entry[key].replace("{}", one) for key in patterns}
        for one in each
    }


def _completed(name: str, catalogue: Config, config: Config) -> Config:
    """From the entry that it is `like`, and from the top level."""
    for each in name, catalogue.get(name, {}).get("like", name):
        if each not in catalogue:
            raise unknown("data set", each, catalogue)
    entry = {"task": "classification", **{key: config[key] for key in _INHERITED}}
    entry |= catalogue[catalogue[name].get("like", name)] | catalogue[name]
    sources = [key for key in _SOURCES if key in entry]
    if len(sources) != 1:
        cure = "give it a name that is not in the catalogue" if sources else "give a path or a url"
        raise InputError(f"data set {name!r} needs exactly one source; {cure}")
    if "each" in entry:
        raise InputError(f"data set {name!r} is like several; name one of them")
    if sources[0] not in ("path", "generate") and "sha256" not in entry:
        raise InputError(f"data set {name!r} is downloaded, so it needs a sha256")
    if sources == ["wheel"] and "member" not in entry:
        raise InputError(f"data set {name!r} is in a wheel, so it needs a member")
    encoding_named(entry["encoding"])
    if "path" in entry:
        check_outside(Path(entry["path"]).expanduser(), Path("results", config["study"]))
    models = config["models" if entry["task"] == "classification" else "regression_models"]
    return {"models": models} | entry


def _files(name: str, entry: Config) -> dict[str, Config]:
    """The one file, or those of a folder or pattern."""
    path = Path(entry["path"]).expanduser()
    if path.is_dir():
        files = [each for each in path.iterdir() if _DATA_FILE.search(each.name)]
    elif not path.exists() and re.search(r"[*?[]", str(path)):
        files = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    else:
        return {name: {}}
    files = sorted(filter(_is_table, files))
    if not files:
        raise InputError(f"data set {name!r}: there is no data file at {path.absolute()}")
    folder = os.path.commonpath([each.parent for each in files])
    stems = [_DATA_FILE.sub("", os.path.relpath(each, folder)) for each in files]
    names = [name + "-" + re.sub(r"[^\w.]+", "-", stem) for stem in stems]
    counts = Counter(map(str.casefold, names))
    if alike := [
        str(f) for f, each in zip(files, names, strict=True) if counts[each.casefold()] > 1
    ]:
        raise InputError(f"data set {name!r}: {listed(alike)} would share a name; rename one")
    return {each: {"path": str(file)} for each, file in zip(names, files, strict=True)}


def _is_table(file: Path) -> bool:
    """Not hidden, Excel's lock file, a study's own output, or the description of a C4.5 file."""
    ours = file.resolve().is_relative_to(Path("results").resolve())
    return file.is_file() and not (ours or file.name[0] in ".~" or file.suffix == ".names")
