"""Many data sets from one entry: a wheel, a folder, a pattern or a generator."""

import hashlib
import zipfile

import pytest
from support.pipeline import CHECKOUT, flowers, read_csv

from occamtree.errors import InputError
from occamtree.study.plan import Plan


def plan_of(**config):
    return Plan(config, [], CHECKOUT)


@pytest.fixture
def wheel(empty, tmp_path):
    """An entry for a wheel that pip finds in a local folder, and nowhere else."""
    file = tmp_path / "some_data-1.0-py3-none-any.whl"
    with zipfile.ZipFile(file, "w") as archive:
        about = "Metadata-Version: 2.1\nName: some-data\nVersion: 1.0\nRequires-Dist: absent\n"
        archive.writestr("some_data-1.0.dist-info/METADATA", about)
        archive.writestr("some_data-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        archive.writestr("some_data/raw/one.dat", rows := flowers().partition("\n")[2])
        archive.writestr("some_data/raw/two.dat", rows.replace("versicolor", "setosa"))
    empty.environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    checksum = hashlib.sha256(file.read_bytes()).hexdigest()
    entry = {"wheel": "some-data==1.0", "sha256": checksum, "member": "raw/{}.dat"}
    return entry | {"each": ["one", "two"], "target": -1, "header_rows": 0, "max_rows": 100}


def test_one_wheel_gives_several_data_sets(empty, wheel):
    empty.run(datasets=["some"], catalogue={"some": wheel})
    splits = read_csv(empty.results / "splits.csv")
    assert {(row["dataset"], row["n_train"]) for row in splits} == {
        ("some-one", "80"),
        ("some-two", "80"),
    }
    assert {row["datasets"] for row in read_csv(empty.results / "across.csv")} == {"2"}
    assert len(list(empty.path.glob("results/downloads/*/*.whl"))) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "message"),
    [({"sha256": "0" * 64}, "wrong checksum"), ({"wheel": "some-data==2"}, "No matching")],
)
def test_a_wrong_wheel_is_refused(empty, wheel, change, message):
    outcome = empty.attempt(empty.command(datasets=["some"], catalogue={"some": wheel | change}))
    assert outcome.status == 1 and message in outcome.stderr
    assert not list(empty.path.glob("results/downloads/*/*.whl"))


def test_a_new_file_in_a_folder_runs_only_its_own_jobs(empty):
    (folder := empty.path / "mine").mkdir()
    for name in "a.csv", "README.md", ".hidden.csv", "~$a.xlsx":
        (folder / name).write_text(flowers())
    empty.config |= {"datasets": ["my"], "catalogue": {"my": {"path": "mine", "target": -1}}}
    empty.run()
    (folder / "copy of a.CSV").write_text(flowers())
    jobs = empty.run().jobs - {"aggregate", "report"}
    assert {job.split("/")[1] for job in jobs} == {"my-copy-of-a"}
    assert {row["datasets"] for row in read_csv(empty.results / "across.csv")} == {"1"}


def test_a_pattern_names_its_files_by_what_tells_them_apart(tmp_path):
    for name in "x/a.csv", "y/a.csv", "y/b.tsv", "y/a b.csv", "y/a-b.csv":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)

    def names(pattern):
        return list(
            plan_of(datasets=["m"], catalogue={"m": {"path": f"{tmp_path}/{pattern}"}}).entries
        )

    assert names("**/?.csv") == ["m-x-a", "m-y-a"]
    with pytest.raises(InputError, match="would share a name"):
        names("y")
    with pytest.raises(InputError, match="no data file"):
        names("*.xlsx")


def test_the_suite_has_43_sets_and_counts_the_related_ones_once():
    questions = plan_of(datasets=["keel", "credit", "glass", "glass-with-id"]).questions()
    family = {name: each["family"] for name, each in questions.items()}
    assert len(family) == 43 + 3
    assert family["credit"] == family["keel-crx"] == family["keel-australian"]
    assert family["glass"] == family["glass-with-id"]
    assert len(set(family.values())) == 43


@pytest.mark.slow
def test_noise_raises_no_alarm_and_a_planted_tree_is_found(empty):
    measures = ["k_complexity", "k_conditional", "k_table_test", "nodes", "mdl"]
    models = ["cart-full", "depth-3"]
    empty.run(datasets=["noise", "planted"], models=models, measures=measures, splits=30)
    rows = [row for row in read_csv(empty.results / "occam.csv") if "noise" in row["dataset"]]
    for measure in measures:
        p_values = [float(row["p_value"]) for row in rows if row["measure"] == measure]
        assert len(p_values) == 100
        assert sum(each < 0.05 for each in p_values) <= 5
    across = {(r["collection"], r["measure"]): r for r in read_csv(empty.results / "across.csv")}
    for measure in "nodes", "k_conditional":
        assert float(across["planted", measure]["p_holm"]) < 0.05
        assert across["planted", measure]["datasets_for"] == "12"
    assert all(float(across["noise", measure]["p_holm"]) >= 0.05 for measure in measures)
