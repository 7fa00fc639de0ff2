"""A built-in part is added in one file, and then every interface knows it."""

import sys

import pytest
from support.pipeline import append, flowers, occamtree

from occamtree.errors import InputError
from occamtree.learners import learner_for

PARAMETER = '    spare: int = parameter(7, "A spare one.", type=int, maximum=9)\n\n    def learn'


def test_an_unknown_parameter_is_refused():
    with pytest.raises(InputError, match="parameter 'min_case'; did you mean 'min_cases'"):
        learner_for("C45Classifier", {"min_case": 5})


@pytest.mark.slow
def test_each_part_takes_one_file(finished, tmp_path):
    package = finished.use_own_project(tmp_path / "project") / "src/occamtree"
    append(package / "complexity/measures.py", 'MEASURES["one"] = Measure(lambda fit: 1, "one")\n')
    append(package / "complexity/compressors.py", 'COMPRESSORS["raw"] = _lossless(bytes, ".raw")\n')
    (package / "export/formats/size.py").write_text(
        "render = lambda model: str(model.get_n_nodes())"
    )
    record = package / "learners/c45.py"
    record.write_text(record.read_text().replace("\n    def learn", PARAMETER))

    finished.run(measures=["one", "k_raw_train"], learners={"c45": {"spare": 1}})
    assert finished.means()["iris", "c45", "one"] == 1
    assert finished.means()["iris", "c45", "k_raw_train"] > 120 * 40
    refused = finished.attempt(finished.command(learners={"c45": {"spare": 10}}))
    assert "spare must be a whole number from 0 to 9" in refused.stderr

    (finished.path / "f.csv").write_text(flowers())
    finished.succeed(occamtree("fit", "f.csv", "--target", "species", "--spare", 3, "-o", "m.json"))
    assert finished.succeed(occamtree("show", "m.json", "--format", "size")).stdout == "9"
    assert "A spare one." in finished.succeed(occamtree("fit", "--help")).stdout
    script = "import occamtree; m = occamtree.load('m.json'); print(m.spare, m.__doc__)"
    said = finished.succeed([sys.executable, "-c", script]).stdout
    assert said.startswith("3 ") and "A spare one." in said
