"""Our workflow changes nothing about the code that shares its process."""

import sys

import pytest
from support.pipeline import CHECKOUT

SNAKEFILE = CHECKOUT / "Snakefile"

# A timer that is still waiting when Snakemake ends, however long that takes. It fires a second
# later, unless it has been cancelled. `start` also serves as a measure.
LATE_TIMER = """
import threading

def start(fit=None):
    timer = threading.Timer(86_400, lambda: print("the timer fired"))

    def fire_early():
        threading.main_thread().join()
        if not timer.finished.wait(1):
            timer.function()
            timer.cancel()

    timer.start()
    threading.Thread(target=fire_early).start()
    return 1
"""
HOST = """
import atexit, gc, os
import late_timer

late_timer.start()
atexit.register(lambda: print("frozen:", gc.get_freeze_count() - frozen_before))
frozen_before = gc.get_freeze_count()
gc.set_threshold(1234)
environment_before = dict(os.environ)

onstart:
    print("the host started")

rule host:
    input:
        "first.chunk",
    run:
        print("threshold:", gc.get_threshold()[0])

rule piece:
    output:
        touch("{chunk}.chunk"),

OURS

assert dict(os.environ) == environment_before
"""
AS_MODULE = f"""
module razor:
    snakefile: "{SNAKEFILE}"
    config: dict(datasets=["iris"])

use rule * from razor as razor_*
"""
INCLUDED = f'include: "{SNAKEFILE}"'


@pytest.mark.parametrize("ours", [AS_MODULE, INCLUDED], ids=["module", "include"])
def test_a_host_workflow_keeps_its_own_behaviour(empty, ours):
    (empty.path / "late_timer.py").write_text(LATE_TIMER)
    (empty.path / "Snakefile").write_text(HOST.replace("OURS", ours))
    empty.environment.pop("MPLCONFIGDIR", None)
    outcome = empty.succeed([sys.executable, "-m", "snakemake", "-c1", "--force-use-threads"])
    assert outcome.stdout.splitlines() == [
        "the host started",
        "threshold: 1234",
        "the timer fired",
        "frozen: 0",
    ]
    assert not (empty.path / "results").exists()  # the host's first rule is still the default
    assert not (empty.path / ".snakemake/occamtree.lock").exists()


def test_as_the_main_workflow_it_cancels_only_snakemakes_timers(empty):
    (empty.path / "late_timer.py").write_text(LATE_TIMER)
    # With Snakemake's timers left running, this run would outlast the limit on a test's commands.
    outcome = empty.run("--max-jobs-per-timespan", "1000/1h", measures=["late_timer:start"])
    assert "the timer fired" in outcome.stdout
