"""What a change reruns, and what it leaves alone."""

import os

from support.pipeline import FROM_COMPRESS, FROM_GRAFT, SUMMARIES, append, differing

NO_REGION_IS_GOOD_ENOUGH = """

@routine
def best_region(evidence, start, stop, bar):
    return Region(0.0, 0, 0, 0.0)
"""


def test_a_second_run_does_nothing_but_repeat_the_answer(finished):
    outcome = finished.run()
    assert outcome.jobs == set()
    assert (finished.results / "answer.txt").read_text("utf-8") in outcome.stdout


def test_a_change_of_compressor_retrains_nothing(finished, small):
    assert finished.run(compressor="gzip").rules == FROM_COMPRESS
    cell = "iris", "c45", "k_complexity"
    assert finished.means()[cell] != small.means()[cell]
    assert {path.suffix for path in finished.results.rglob("*.txt.*")} == {".gz"}


def test_an_edit_to_a_compiled_callee_of_graft_really_runs_and_spares_train(finished, tmp_path):
    project = finished.use_own_project(tmp_path / "project")
    grown, grafted = ("iris", "c45", "nodes"), ("iris", "c45x", "nodes")
    before = finished.means()
    append(project / "src/occamtree/trees/graft/evidence.py", NO_REGION_IS_GOOD_ENOUGH)
    outcome = finished.run()
    assert outcome.rules == FROM_GRAFT
    assert not any("/c45/" in job for job in outcome.jobs)
    assert before[grafted] > finished.means()[grafted] == before[grown]


def test_an_edit_to_the_report_reruns_only_it(finished, tmp_path):
    project = finished.use_own_project(tmp_path / "project")
    append(project / "src/occamtree/study/report/templates/answer.txt", "A last word.\n")
    outcome = finished.run()
    assert outcome.jobs == {"report"}
    assert "A last word." in outcome.stdout


def test_adding_a_data_set_runs_only_its_jobs_and_the_summaries(finished, small):
    jobs = finished.run(datasets=["iris", "glass"]).jobs
    assert {job for job in jobs if "/glass" not in job} == SUMMARIES
    assert small.means().items() < finished.means().items()


def test_a_moved_and_touched_checkout_retrains_nothing(finished, tmp_path):
    finished.use_own_project(tmp_path / "moved")
    for path in (tmp_path / "moved").rglob("*"):
        os.utime(path)
    assert finished.run().jobs == set()


def test_touching_the_results_reruns_nothing(finished):
    # The later stages first, so that each input ends up newer than what was made from it.
    paths = sorted(finished.path.glob("results/**/*"), key=lambda path: -path.stat().st_mtime_ns)
    for path in paths:
        os.utime(path)
    assert finished.run().jobs == set()


def test_files_are_the_same_for_one_core_and_for_two(empty, small):
    empty.run(cores=1)
    assert empty.files() == small.files()


def test_results_do_not_depend_on_the_chunk_size(finished, small):
    for size in 1, 3:
        assert f"train/iris/c45/0-{size - 1}" in finished.run(chunk=size).jobs
        assert finished.final_files() == small.final_files()


def test_more_splits_reuse_the_finished_chunks(finished, empty):
    jobs = finished.run(chunk=4, splits=12).jobs
    assert {job for job in jobs if not job.endswith(("/4-7", "/8-11"))} == SUMMARIES
    empty.run(splits=12)
    assert differing(finished.files(), empty.final_files()) == []
