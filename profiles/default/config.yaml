# Jobs are short, so they run as threads of one process, which imports the libraries once.
force-use-threads: true
scheduler: greedy
cores: all
# No limit in effect. The scheduler wakes once in each timespan for every job that has run.
max-jobs-per-timespan: 1000000/1m
# These override a user's own profile, under which Snakemake could miss a change.
rerun-triggers: [code, input, mtime, params, software-env]
rerun-incomplete: true
ignore-incomplete: false
drop-metadata: false
# The workflow takes a lock of its own, which ends with the process.
nolock: true
# All but source-cache, which Snakemake would keep in the home folder.
shared-fs-usage: [persistence, input-output, software-deployment, software-deployment-cache,
  sources, storage-local-copies]
