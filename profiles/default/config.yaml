# Jobs are short, so they run as threads of one process, which imports the libraries once.
force-use-threads: true
scheduler: greedy
cores: all
rerun-incomplete: true
# The workflow takes a lock of its own, which ends with the process (occamtree.study.lock).
nolock: true
# All but source-cache, which Snakemake would keep in the home folder.
shared-fs-usage: [persistence, input-output, software-deployment, software-deployment-cache,
  sources, storage-local-copies]
