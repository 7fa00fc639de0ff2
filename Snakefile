"""Does the tree whose blocks compress better predict better? See README.md."""


include: "workflow/rules/common.smk"  # the config, over the defaults in config/
include: "workflow/rules/safeguards.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/trees.smk"
include: "workflow/rules/complexity.smk"
include: "workflow/rules/results.smk"


# The default by being this file's first rule. `default_target` would displace a host workflow's.
rule all:
    input:
        rules.report.output,
        rules.aggregate.output,
