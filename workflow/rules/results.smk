localrules:
    aggregate,
    illustrate,
    report,


rule evaluate:
    """Gather one model's errors, size and complexity for each split."""
    input:
        table=rules.clean.output.table,
        splits=rules.split.output.splits,
        trees=TREES,
        measured=measured,
    output:
        figures=f"{RESULTS}/evaluations/{{dataset}}/{{model}}/{{chunk}}.json",
    log:
        f"{LOGS}/evaluate/{{dataset}}/{{model}}/{{chunk}}.json",
    params:
        code=code("evaluate"),
        dataset="{dataset}",
        model="{model}",
        measures=lambda w: plan.all_measures(w.dataset),
    group:
        "chunk"
    threads: 1
    resources:
        mem_mb=memory,
    run:
        stage("evaluate", input, output, params, log)


rule aggregate:
    """Sum the splits up, and judge the razor."""
    input:
        figures=for_each_model(rules.evaluate.output.figures),
        scores=expand(
            rules.predict.output.scores,
            dataset=plan.predicted_datasets(),
            chunk=plan.chunks,
        ),
    output:
        **{name: report(f"{RESULTS}/{name}.csv", category="Tables") for name in plan.tables()},
    log:
        f"{LOGS}/aggregate.json",
    params:
        code=code("aggregate"),
        questions=plan.questions(),
    threads: 1
    resources:
        mem_mb=1000,
    run:
        stage("aggregate", input, output, params, log)


rule illustrate:
    """Draw one tree for the report."""
    input:
        table=rules.clean.output.table.format(**plan.example()),
        trees=TREES.format(chunk=plan.chunks[0], **plan.example()),
    output:
        picture=report(f"{RESULTS}/figures/tree.svg", category="Figures"),
    log:
        f"{LOGS}/illustrate.json",
    params:
        code=code("illustrate"),
    threads: 1
    resources:
        mem_mb=1000,
    run:
        stage("illustrate", input, output, params, log)


rule report:
    """Write the answer and its evidence for people."""
    input:
        tables_made=list(rules.aggregate.output),
        about=expand(rules.clean.output.about, dataset=plan.datasets),
        picture=rules.illustrate.output.picture,
    output:
        page=report(f"{RESULTS}/report.html", category="Report"),
        table=report(f"{RESULTS}/table.md", category="Tables"),
        latex=f"{RESULTS}/table.tex",
        answer=f"{RESULTS}/answer.txt",
        votes=report(f"{RESULTS}/figures/votes.svg", category="Figures"),
        scatter=report(f"{RESULTS}/figures/scatter.svg", category="Figures"),
    log:
        f"{LOGS}/report.json",
    params:
        code=report_code(),
        published=(ROOT / "resources/published.csv").read_text("utf-8"),
        settings=plan.settings(),
        example=plan.example(),
        versions=versions(),
    threads: 1
    resources:
        mem_mb=500,
    conda:
        "../envs/report.yaml"
    script:
        "../scripts/report.py"
