rule download:
    """Fetch a file. It is named by its checksum, so where it came from is not among its params."""
    output:
        "results/downloads/{download,[0-9a-f]{16}/[^/]+}",
    log:
        "results/downloads/logs/{download}.log",
    localrule: True
    run:
        with scripts.stage("download", log) as download:
            download.run(output[0], **sources_of(wildcards))


rule clean:
    """Type the columns, and drop the rows and columns that the study leaves out."""
    input:
        download=download_of,
        start=rules.start_afresh.output,
    output:
        table=f"{RESULTS}/data/{{dataset}}/table.npz",
        rows=f"{RESULTS}/data/{{dataset}}/table.csv",
        about=f"{RESULTS}/data/{{dataset}}/about.json",
    log:
        f"{LOGS}/clean/{{dataset}}.log",
    benchmark:
        f"{TIMINGS}/clean/{{dataset}}.tsv"
    wildcard_constraints:
        **WILDCARDS,
    params:
        code=code("clean"),
        settings=lambda w: stage_settings.for_clean(plan, w.dataset),
    resources:
        mem_mb=memory_to_read,
    run:
        with scripts.stage("clean", log) as clean:
            clean.run(input.download, **output, **params.settings)


rule split:
    """Divide the rows at random into training and test sets."""
    input:
        table=table_of,
    output:
        splits=f"{RESULTS}/splits/{{dataset}}/{{chunk}}.npz",
    log:
        f"{LOGS}/split/{{dataset}}/{{chunk}}.log",
    wildcard_constraints:
        **WILDCARDS,
    params:
        code=code("split"),
        resampling=lambda w: stage_settings.for_split(plan, w.dataset),
    group:
        "chunk"
    resources:
        mem_mb=memory,
    run:
        with scripts.stage("split", log) as split:
            split.run(**input, **output, chunk=wildcards.chunk, resampling=params.resampling)
