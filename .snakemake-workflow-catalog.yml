usage:
  mandatory-flags:
    desc: >-
      Install the occamtree package beside Snakemake first. Short jobs run fastest as threads of one
      process.
    flags: --force-use-threads --scheduler greedy
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
