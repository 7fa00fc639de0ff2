from tempfile import NamedTemporaryFile

from occamtree.study.safeguards import Records, lock

if workflow.is_main_process:
    try:
        lock(Path())
    except OSError as error:
        sys.exit(f"occamtree: cannot use this folder: {error}")

records = Records(plan.study, workflow)


onstart:
    records.renew()


if not records.trusted:
    now = NamedTemporaryFile()  # newer than any result, so the job below always runs

    rule start_afresh:
        """Make every result older than an input, since Snakemake cannot tell which are current."""
        input:
            now.name,
        output:
            records.start,
        log:
            f"{LOGS}/start_afresh.log",
        localrule: True
        run:
            records.start_afresh()
