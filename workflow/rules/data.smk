localrules:
    download,


rule download:
    """Fetch a file. It is named by its checksum, so where it came from is not among its params."""
    output:
        file="results/downloads/{download,[0-9a-f]{16}/[^/]+}",
    log:
        "results/downloads/logs/{download}.json",
    threads: 1
    resources:
        mem_mb=500,
    run:
        stage("download", input, output, sources_of(wildcards.download), log)


rule clean:
    """Type the columns, and drop the rows and columns that the study leaves out."""
    input:
        download=download_of,
    output:
        table=f"{RESULTS}/data/{{dataset}}/table.npz",
        rows=f"{RESULTS}/data/{{dataset}}/table.csv",
        about=f"{RESULTS}/data/{{dataset}}/about.json",
    log:
        f"{LOGS}/clean/{{dataset}}.json",
    params:
        code=code("clean"),
        path=lambda w: plan.datasets[w.dataset].get("path"),
        checksums=lambda w: plan.checksums[w.dataset],
        options=lambda w: plan.cleaning(w.dataset),
    threads: 1
    resources:
        mem_mb=memory_to_read,
    run:
        stage("clean", input, output, params, log)


rule split:
    """Divide the rows at random into training and test sets."""
    input:
        table=rules.clean.output.table,
    output:
        splits=f"{RESULTS}/splits/{{dataset}}/{{chunk}}.npz",
    log:
        f"{LOGS}/split/{{dataset}}/{{chunk}}.json",
    params:
        code=code("split"),
        chunk="{chunk}",
        resampling=lambda w: plan.resampling(w.dataset),
    group:
        "chunk"
    threads: 1
    resources:
        mem_mb=memory,
    run:
        stage("split", input, output, params, log)
