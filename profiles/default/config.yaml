# Jobs are short, so they run as threads of one process, which imports the libraries once.
force-use-threads: true
scheduler: greedy
cores: all
rerun-incomplete: true
