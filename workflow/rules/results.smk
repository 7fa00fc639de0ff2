rule evaluate:
    """Gather one model's errors, size and complexity for each split."""
    input:
        table=table_of,
        splits=rules.split.output.splits,
        trees=TREES,
        measured=measured,
        codes=codes_of,
    output:
        scores=f"{RESULTS}/evaluations/{JOB}.json",
    log:
        f"{LOGS}/evaluate/{JOB}.log",
    wildcard_constraints:
        **WILDCARDS,
    params:
        code=lambda w: code("evaluate", *plan.all_measures(w.dataset)),
        settings=lambda w: stage_settings.for_evaluate(plan, w.dataset),
    group:
        "chunk"
    resources:
        mem_mb=memory,
    run:
        with scripts.stage("evaluate", log) as evaluate:
            evaluate.run(**input, **output, job=wildcards, **params.settings)


rule aggregate:
    """Sum the splits up, and judge the razor."""
    input:
        intermediates,
        evaluations=[rules.evaluate.output.scores.format(**job) for job in plan.jobs()],
        predictions=expand(
            rules.predict.output, dataset=plan.predicted_datasets(), chunk=plan.chunks
        ),
    output:
        **table_outputs(),
    log:
        f"{LOGS}/aggregate.log",
    params:
        # All that any stage depends on, so that a change reruns this even if a failure hides it.
        code=[code(stage, *plan.plugins()) for stage in plan.stages()],
        settings=outputs.decisive_settings(plan),
        questions=plan.questions(),
    localrule: True
    run:
        with scripts.stage("aggregate", log) as aggregate:
            aggregate.run(input.evaluations, input.predictions, params.questions, **output)


rule report:
    """Write the answer and its evidence for people."""
    input:
        tables=list(rules.aggregate.output),
        about=expand(rules.clean.output.about, dataset=[base_name(name) for name in plan.datasets]),
        table=table_of(outputs.example_tree(plan)),
        trees=TREES.format(chunk=plan.chunks[0], **outputs.example_tree(plan)),
    output:
        report_outputs(),
    log:
        f"{LOGS}/report.log",
    params:
        code=code("report"),
        context=outputs.report_context(plan),
    localrule: True
    run:
        with scripts.stage("report", log) as stage:
            stage.run(**input, outputs=output, **params.context)
