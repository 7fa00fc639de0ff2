BLOCKS = f"{RESULTS}/blocks/{{dataset}}/{{model}}/{{rows}}/{{chunk}}"


rule serialize:
    """Write each split's blocks as a text file beside the index."""
    input:
        table=rules.clean.output.table,
        splits=rules.split.output.splits,
        trees=TREES,
    output:
        index_file=f"{BLOCKS}/index.json",
    log:
        f"{LOGS}/serialize/{{dataset}}/{{model}}/{{rows}}/{{chunk}}.json",
    params:
        code=code("serialize"),
        rows="{rows}",
        encoding=lambda w: plan.datasets[w.dataset]["encoding"],
    group:
        "chunk"
    threads: 1
    resources:
        mem_mb=memory,
    run:
        stage("serialize", input, output, params, log)


rule compress:
    """Compress each text, and keep the result beside it."""
    input:
        index_file=rules.serialize.output.index_file,
    output:
        sizes=f"{BLOCKS}/sizes.json",
    log:
        f"{LOGS}/compress/{{dataset}}/{{model}}/{{rows}}/{{chunk}}.json",
    params:
        code=code("compress"),
        measures=lambda w: plan.compressions(w.dataset)[w.rows],
        stored=config["compressor"],
        seed=config["seed"],
    group:
        "chunk"
    threads: 1
    resources:
        mem_mb=memory,
    run:
        stage("compress", input, output, params, log)


rule predict:
    """Predict by compression with the first model's blocks, if the study asks for it."""
    input:
        table=rules.clean.output.table,
        splits=rules.split.output.splits,
        trees=lambda w: trees_of(w, plan.models(w.dataset)[0]),
    output:
        scores=f"{RESULTS}/predictions/{{dataset}}/{{chunk}}.json",
    log:
        f"{LOGS}/predict/{{dataset}}/{{chunk}}.json",
    params:
        code=code("predict"),
        dataset="{dataset}",
        distances=plan.config["prediction"],
        compressor=config["compressor"],
        encoding=lambda w: plan.datasets[w.dataset]["encoding"],
    group:
        "chunk"
    threads: 1
    resources:
        mem_mb=memory,
    run:
        stage("predict", input, output, params, log)
