rule train:
    """Learn a tree from each split's training rows."""
    input:
        table=table_of,
        splits=rules.split.output.splits,
    output:
        trees=TREES,
    log:
        f"{LOGS}/train/{JOB}.log",
    benchmark:
        f"{TIMINGS}/train/{JOB}.tsv"
    wildcard_constraints:
        **wildcards_for_models(grafted=False),
    params:
        code=lambda w: code("train", plan.estimator(w.model)),
        learner=lambda w: plan.learners[w.model],
        pool=plan.config["pool"],
    group:
        "chunk"
    resources:
        mem_mb=memory,
    run:
        with scripts.stage("train", log) as train:
            train.run(**input, **output, learner=params.learner, pool=params.pool)


rule graft:
    """Extend each tree without changing what it says about its training rows."""
    input:
        table=table_of,
        splits=rules.split.output.splits,
        trees=lambda w: trees_of(w, plan.base_of(w.model)),
    output:
        grafted=TREES,
    log:
        f"{LOGS}/graft/{JOB}.log",
    benchmark:
        f"{TIMINGS}/graft/{JOB}.tsv"
    wildcard_constraints:
        **wildcards_for_models(grafted=True),
    params:
        code=code("graft"),
        learner=lambda w: plan.whole_learner(w.model),
    group:
        "chunk"
    resources:
        mem_mb=memory,
    run:
        with scripts.stage("graft", log) as graft:
            graft.run(**input, **output, learner=params.learner)


rule validate:
    """Cross-validate within the training rows, if the study has the measure cv_error."""
    input:
        table=table_of,
        splits=rules.split.output.splits,
    output:
        errors=f"{RESULTS}/validation/{JOB}.json",
    log:
        f"{LOGS}/validate/{JOB}.log",
    benchmark:
        f"{TIMINGS}/validate/{JOB}.tsv"
    wildcard_constraints:
        **WILDCARDS,
    params:
        code=lambda w: code("validate", plan.estimator(w.model)),
        learner=lambda w: plan.whole_learner(w.model),
        seed=plan.config["seed"],
    group:
        "chunk"
    resources:
        mem_mb=memory,
    run:
        with scripts.stage("validate", log) as validate:
            validate.run(**input, **output, learner=params.learner, seed=params.seed)
