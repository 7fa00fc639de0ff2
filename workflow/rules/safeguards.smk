from tempfile import NamedTemporaryFile

from occamtree.study.safeguards import Records, lock

if workflow.is_main_process:
    try:
        lock(Path())
    except OSError as error:
        sys.exit(f"occamtree: cannot use this folder: {error}")

records = Records(plan.study)
now = NamedTemporaryFile()


def reason_to_start_afresh(wildcards):
    """A file newer than any result, or else one that does not exist, which sets the rule aside."""
    heeded = {"PARAMS", "INPUT"} <= {trigger.name for trigger in workflow.rerun_triggers}
    return f"{now.name}.absent" if records.match and heeded else now.name


onstart:
    records.renew(kept=workflow.execution_settings.keep_metadata)


rule start_afresh:
    """Have every job run again when Snakemake cannot tell which results are current."""
    input:
        reason_to_start_afresh,
    output:
        records.start,
    log:
        f"{LOGS}/start_afresh.log",
    localrule: True
    run:
        records.start_afresh()
        records.renew(kept=workflow.execution_settings.keep_metadata)
