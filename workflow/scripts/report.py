"""The report gets a process of its own, which needs none of the numerical libraries."""

from occamtree.study.jobs import run_stage

run_stage("report", snakemake.input, snakemake.output, snakemake.params, snakemake.log)
