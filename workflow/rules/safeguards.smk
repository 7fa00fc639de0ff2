import gc
from tempfile import NamedTemporaryFile

from occamtree.study.safeguards import Records, exit_promptly, isolate_matplotlib, lock

if workflow.is_main_process:
    try:
        lock(Path())
    except OSError as error:
        sys.exit(f"occamtree: cannot use this folder: {error}")

if Path(workflow.basedir) == ROOT:  # a workflow that has this one as a module keeps its settings
    isolate_matplotlib()

gc.set_threshold(50_000)  # by default, the libraries' objects are searched again and again
exit_promptly()
now = NamedTemporaryFile()


onstart:
    records.renew(kept=workflow.execution_settings.keep_metadata)


rule start_afresh:
    """Have every job run again when Snakemake cannot tell which results are current."""
    input:
        reason_to_start_afresh,
    output:
        f".snakemake/metadata/{plan.study}.start",
    log:
        f"{LOGS}/start_afresh.log",
    localrule: True
    run:
        records.start_afresh()
        records.renew(kept=workflow.execution_settings.keep_metadata)


# From the rule, so that a module's prefix is heeded.
records = Records(rules.start_afresh.output[0], Path(rules.start_afresh.log[0]).parents[1])
