# occamtree run --workflow-profile slurm. See docs/cluster.md.
executor: slurm
jobs: 50
default-resources:
  runtime: 30 # minutes for each step; a job gets the sum over the steps that follow each other
# A chunk's steps share a job. This many run at once in it, and it asks for as many CPUs.
cores: 2
local-cores: 2
latency-wait: 60
force-use-threads: true
scheduler: greedy
rerun-incomplete: true
nolock: true
rerun-triggers: [code, input, mtime, params, software-env]
ignore-incomplete: false
drop-metadata: false
