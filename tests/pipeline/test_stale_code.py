"""An edit to a module, or an upgrade of a library, reruns the stages that use it."""

import ast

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

from occamtree.fingerprint import dependencies, locate, version

pytestmark = pytest.mark.slow

# A download is named by its checksum, so no code can change it.
STAGES = {p.stem: p for p in CHECKOUT.glob("workflow/scripts/*.py") if p.stem != "download"}
EVERY_STAGE = SMALL | {"selection": ["cv_error", "mdl"], "prediction": ["difference"]}
RERUNS = {
    "clean": ("src/occamtree/data/prepare.py", FROM_CLEAN | {"validate", "predict"}),
    "split": ("workflow/scripts/split.py", FROM_SPLIT | {"validate", "predict"}),
    "train": ("src/occamtree/learners/c45.py", FROM_TRAIN | {"validate", "predict"}),
    "graft": ("src/occamtree/trees/graft/__init__.py", FROM_GRAFT | {"validate"}),
    "validate": ("workflow/scripts/validate.py", FROM_EVALUATE | {"validate"}),
    "forest": ("src/occamtree/complexity/conditional.py", FROM_EVALUATE | {"forest"}),
    "serialize": ("workflow/scripts/serialize.py", FROM_SERIALIZE),
    "compress": ("src/occamtree/complexity/compressors.py", FROM_COMPRESS | {"predict"}),
    "predict": ("src/occamtree/complexity/nearest_block.py", SUMMARIES | {"predict"}),
    "evaluate": ("src/occamtree/complexity/code_lengths.py", FROM_EVALUATE),
    "aggregate": ("workflow/scripts/aggregate.py", SUMMARIES),
    "report": ("src/occamtree/study/report/wording.py", {"report"}),
}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("base"), EVERY_STAGE)
    folder.run()
    return folder


def parsed_imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                member = f"{node.module}.{alias.name}"
                yield member if member.startswith("occamtree") and locate(member) else node.module


def test_the_fingerprint_finds_every_import_that_pythons_parser_does():
    for path in [*CHECKOUT.glob("src/occamtree/**/*.py"), *STAGES.values()]:
        found = dependencies(path)
        for name in parsed_imports(path):
            assert (name if name.startswith("occamtree") else name.partition(".")[0]) in found, path


@pytest.mark.parametrize("stage", sorted(STAGES))
def test_an_edit_reruns_the_stages_that_use_the_module_and_no_earlier_ones(base, tmp_path, stage):
    folder, (module, rules) = base.copy(tmp_path / "work"), RERUNS[stage]
    append(folder.use_own_project(tmp_path / "project") / module, "# edited\n")
    assert folder.run().rules == rules
    assert folder.files() == base.files()


def test_each_library_that_a_stage_imports_has_a_version_to_watch():
    names = {name for stage in STAGES.values() for name in dependencies(stage) - {stage}}
    libraries = {name for name in names if not name.startswith("occamtree")}
    assert {"numba", "ncompress", "zlib", "json"} < libraries
    assert [name for name in libraries if version(name) == "absent"] == []


@pytest.mark.parametrize(
    ("library", "rules"), [("ncompress", FROM_COMPRESS), ("scipy", FROM_CLEAN)]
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
