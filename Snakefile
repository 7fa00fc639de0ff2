"""Does the tree whose blocks compress better predict better? See README.md."""


configfile: f"{workflow.basedir}/config/datasets.yaml"
configfile: f"{workflow.basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/trees.smk"
include: "workflow/rules/complexity.smk"
include: "workflow/rules/results.smk"


rule all:
    default_target: True
    input:
        everything,
