rule train:
    """Learn a tree from each split's training rows."""
    input:
        table=rules.clean.output.table,
        splits=rules.split.output.splits,
    output:
        trees=TREES,
    log:
        f"{LOGS}/train/{{dataset}}/{{model}}/{{chunk}}.json",
    wildcard_constraints:
        model=models_that(are_grafted=False),
    params:
        code=code("train"),
        learner=lambda w: plan.learner(w.model),
    group:
        "chunk"
    threads: 1
    resources:
        mem_mb=memory,
    run:
        stage("train", input, output, params, log)


rule graft:
    """Extend each tree without changing what it says about its training rows."""
    input:
        table=rules.clean.output.table,
        splits=rules.split.output.splits,
        trees=lambda w: trees_of(w, base_of(w.model)),
    output:
        grafted=TREES,
    log:
        f"{LOGS}/graft/{{dataset}}/{{model}}/{{chunk}}.json",
    wildcard_constraints:
        model=models_that(are_grafted=True),
    params:
        code=code("graft"),
        method=lambda w: plan.learner(w.model)["graft"],
    group:
        "chunk"
    threads: 1
    resources:
        mem_mb=memory,
    run:
        stage("graft", input, output, params, log)


rule validate:
    """Cross-validate within the training rows, if the study has the measure cv_error."""
    input:
        table=rules.clean.output.table,
        splits=rules.split.output.splits,
    output:
        errors=f"{RESULTS}/validation/{{dataset}}/{{model}}/{{chunk}}.json",
    log:
        f"{LOGS}/validate/{{dataset}}/{{model}}/{{chunk}}.json",
    params:
        code=code("validate"),
        learner=lambda w: plan.learner(base_of(w.model)),
        method=lambda w: plan.learner(w.model).get("graft"),
        seed=config["seed"],
    group:
        "chunk"
    threads: 1
    resources:
        mem_mb=memory,
    run:
        stage("validate", input, output, params, log)
