"""Keep runs apart and results current, and tune the process if it is ours alone."""

from tempfile import NamedTemporaryFile

from occamtree.study import process
from occamtree.study.safeguards import Records, lock

# All of this would change how a host workflow behaves. Its own `onstart` would even be replaced.
if IS_MAIN_WORKFLOW:
    if workflow.is_main_process:
        try:
            lock(Path())
        except OSError as error:
            sys.exit(f"occamtree: cannot use this folder: {error}")

    process.isolate_matplotlib()
    process.collect_garbage_rarely()
    process.cancel_scheduler_timers_at_exit()

    onstart:
        records.renew(keeps_records=workflow.execution_settings.keep_metadata)


brand_new_file = NamedTemporaryFile()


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
        records.renew(keeps_records=workflow.execution_settings.keep_metadata)


# The paths come from the rule, so that a module's prefix is heeded.
records = Records(
    start_file=rules.start_afresh.output[0],
    results=Path(rules.start_afresh.log[0]).parents[1],
)
