rule serialize:
    """Write each split's blocks as text."""
    input:
        table=table_of,
        splits=rules.split.output.splits,
        trees=TREES,
    output:
        texts=TEXTS,
    log:
        f"{LOGS}/serialize/{ROWS_JOB}.log",
    wildcard_constraints:
        **WILDCARDS,
    params:
        code=lambda w: code("serialize", plan.encoding(w.dataset)),
        encoding=lambda w: plan.encoding(w.dataset),
    group:
        "chunk"
    resources:
        mem_mb=memory,
    run:
        with scripts.stage("serialize", log) as serialize:
            serialize.run(**input, **output, rows=wildcards.rows, encoding=params.encoding)


rule compress:
    """Compress each text, and store the two side by side."""
    input:
        table=table_of,
        splits=rules.split.output.splits,
        trees=TREES,
        texts=TEXTS,
    output:
        blocks=directory(BLOCKS),
    log:
        f"{LOGS}/compress/{ROWS_JOB}.log",
    benchmark:
        f"{TIMINGS}/compress/{ROWS_JOB}.tsv"
    wildcard_constraints:
        **WILDCARDS,
    params:
        code=code("compress", plan.config["compressor"]),
        settings=lambda w: stage_settings.for_compress(plan, w.dataset, w.rows),
    group:
        "chunk"
    resources:
        mem_mb=memory,
    run:
        with scripts.stage("compress", log) as compress:
            compress.run(**input, **output, **params.settings)


rule forest:
    """Make the code of the measure k_conditional from each split's training rows."""
    input:
        table=table_of,
        splits=rules.split.output.splits,
    output:
        codes=f"{RESULTS}/codes/{{dataset}}/{{chunk}}.arrays",
    log:
        f"{LOGS}/forest/{{dataset}}/{{chunk}}.log",
    benchmark:
        f"{TIMINGS}/forest/{{dataset}}/{{chunk}}.tsv"
    wildcard_constraints:
        **WILDCARDS,
    params:
        code=code("forest"),
    group:
        "chunk"
    resources:
        mem_mb=memory,
    run:
        with scripts.stage("forest", log) as forest:
            forest.run(**input, **output)


rule predict:
    """Predict by compression with the first model's blocks, if the study asks for it."""
    input:
        table=table_of,
        splits=rules.split.output.splits,
        trees=lambda w: trees_of(w, plan.models(w.dataset)[0]),
    output:
        scores=f"{RESULTS}/predictions/{{dataset}}/{{chunk}}.json",
    log:
        f"{LOGS}/predict/{{dataset}}/{{chunk}}.log",
    benchmark:
        f"{TIMINGS}/predict/{{dataset}}/{{chunk}}.tsv"
    wildcard_constraints:
        **WILDCARDS,
    params:
        code=lambda w: code("predict", plan.config["compressor"], plan.encoding(w.dataset)),
        settings=lambda w: stage_settings.for_predict(plan, w.dataset),
    group:
        "chunk"
    resources:
        mem_mb=memory,
    run:
        with scripts.stage("predict", log) as predict:
            predict.run(**input, **output, dataset=wildcards.dataset, **params.settings)
