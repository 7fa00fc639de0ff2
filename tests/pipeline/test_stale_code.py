"""An edit to a module, or an upgrade of a library, reruns the stages that use it."""

import ast
import json
import sys

import pytest
from support.pipeline import (
    CHECKOUT,
    FROM_CLEAN,
    FROM_COMPRESS,
    FROM_EVALUATE,
    FROM_GRAFT,
    FROM_SERIALIZE,
    FROM_SPLIT,
    FROM_TRAIN,
    SMALL,
    SUMMARIES,
    Folder,
    append,
)

from occamtree.fingerprint import dependencies, version

pytestmark = pytest.mark.slow

# A download is named by its checksum, so no code can change it.
STAGES = {
    path.stem: f"occamtree.study.stages.{path.stem}"
    for path in CHECKOUT.glob("src/occamtree/study/stages/[!_]*.py")
    if path.stem != "download"
} | {"report": "occamtree.study.report"}
EVERY_STAGE = SMALL | {"selection": ["cv_error", "mdl"], "prediction": ["difference"]}
RERUNS = {
    "clean": ("data/prepare.py", FROM_CLEAN | {"validate", "predict"}),
    "split": ("study/stages/split.py", FROM_SPLIT | {"validate", "predict"}),
    "train": ("trees/learn.py", FROM_TRAIN | {"validate", "predict"}),
    "graft": ("trees/graft/__init__.py", FROM_GRAFT | {"validate"}),
    "validate": ("study/stages/validate.py", FROM_EVALUATE | {"validate"}),
    "serialize": ("study/stages/serialize.py", FROM_SERIALIZE),
    "compress": ("complexity/compressors.py", FROM_COMPRESS | {"predict"}),
    "predict": ("complexity/nearest_block.py", SUMMARIES | {"predict"}),
    "evaluate": ("complexity/code_lengths.py", FROM_EVALUATE),
    "aggregate": ("study/stages/aggregate.py", SUMMARIES),
    "illustrate": ("trees/export/svg.py", {"illustrate", "report"}),
    "report": ("study/report/wording.py", {"report"}),
}

RECORD_EACH_CALL = """

def run_stage(name, inputs, outputs, params, log, run_stage=run_stage):
    import pickle
    settings = {key: value for key, value in params.items() if key != "code"}
    call = pickle.dumps(_paths(inputs) | _paths(outputs) | settings)
    Path(f"{name.removeprefix('stages.')}.call").write_bytes(call)
    run_stage(name, inputs, outputs, params, log)
"""
REPLAY_AND_LIST_MODULES = """
import importlib, json, pickle, sys
importlib.import_module(sys.argv[1]).run(**pickle.load(open(sys.argv[2], "rb")))
print(json.dumps([m.__file__ for name, m in sys.modules.items() if name.startswith("occamtree")]))
"""
EDIT_EACH_MODULE_AND_LIST_STAGES = """
import importlib, json, pathlib, sys
import occamtree.fingerprint as module

def fingerprints():
    fresh = importlib.reload(module)
    return {stage: fresh.fingerprint(name) for stage, name in json.loads(sys.argv[1]).items()}

before, noticed = fingerprints(), {}
for path in pathlib.Path(module.__file__).parent.rglob("*.py"):
    source = path.read_bytes()
    path.write_bytes(source + b"# edited")
    noticed[str(path)] = [stage for stage, now in fingerprints().items() if now != before[stage]]
    path.write_bytes(source)
print(json.dumps(noticed))
"""


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("base"), EVERY_STAGE)
    folder.run()
    return folder


def has_code(path):
    return len(ast.parse(path.read_bytes()).body) > 1  # more than a docstring


@pytest.mark.usefixtures("base")  # so that there is compiled code to copy
def test_fingerprints_cover_the_modules_that_each_stage_loads_and_no_others(tmp_path):
    folder = Folder(tmp_path / "work", EVERY_STAGE)
    package = folder.use_own_project(tmp_path / "project")
    append(package / "study/jobs.py", RECORD_EACH_CALL)
    folder.run(cores=1)

    def python(*arguments):
        return json.loads(folder.succeed([sys.executable, "-c", *arguments]).stdout)

    modules = {str(path) for path in package.rglob("*.py") if has_code(path)}
    modules.remove(str(package / "__init__.py"))  # it only names the public classes
    readers = {str(path) for path in package.glob("data/read/*.py")}  # loaded by a file's format
    noticed = python(EDIT_EACH_MODULE_AND_LIST_STAGES, json.dumps(STAGES))
    for stage, name in sorted(STAGES.items(), key=lambda each: each[0] == "serialize"):
        loaded = modules & set(python(REPLAY_AND_LIST_MODULES, name, f"{stage}.call"))
        covered = {module for module in modules if stage in noticed[module]}
        assert covered == loaded | (readers & modules if stage == "clean" else set()), stage


@pytest.mark.parametrize("stage", sorted(STAGES))
def test_an_edit_reruns_the_stages_that_use_the_module_and_no_earlier_ones(base, tmp_path, stage):
    folder, (module, rules) = base.copy(tmp_path / "work"), RERUNS[stage]
    append(folder.use_own_project(tmp_path / "project") / module, "# edited\n")
    assert folder.run().rules == rules
    assert folder.files() == base.files()


def test_each_library_that_a_stage_imports_has_a_version_to_watch():
    names = {name for stage in STAGES.values() for name in dependencies(stage)}
    libraries = {name for name in names if not name.startswith("occamtree")}
    assert {"numba", "ncompress", "zlib", "python"} < libraries
    assert [name for name in libraries if version(name) == "absent"] == []


@pytest.mark.parametrize(
    ("library", "rules"), [("ncompress", FROM_COMPRESS), ("scipy", FROM_EVALUATE)]
)
def test_an_upgraded_library_reruns_the_stages_that_use_it(
    finished, small, tmp_path, library, rules
):
    record = tmp_path / f"site/{library}-99.0.dist-info/METADATA"
    record.parent.mkdir(parents=True)
    record.write_text(f"Metadata-Version: 2.1\nName: {library}\nVersion: 99.0\n")
    finished.import_first(tmp_path / "site")
    assert finished.run().rules == rules
    assert finished.means() == small.means()
    assert "99.0" in (finished.results / "report.html").read_text("utf-8")
