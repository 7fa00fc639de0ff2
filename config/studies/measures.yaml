study: measures
question: Does any measure of complexity, on any pair of trees, go with better prediction?
models: [c45, c45x, c45-atbop, pruned, pruned-atbop, cart, sklearn]
comparisons:
  - [c45, c45x]
  - [c45, c45-atbop]
  - [c45, pruned]
  - [pruned, pruned-atbop]
  - [pruned, cart]
  - [c45, sklearn]
measures: [
  k_complexity, k_gzip_test, k_bzip2_test, k_xz_test, k_zstd_test, k_ppmd_test,
  k_compress_train, k_gzip_train, k_bzip2_train, k_xz_train, k_zstd_train, k_ppmd_train,
  k_compress_unlabelled, k_gzip_unlabelled, k_bzip2_unlabelled, k_xz_unlabelled,
  k_zstd_unlabelled, k_ppmd_unlabelled,
  k_table_test, k_table_train, k_table_unlabelled,
  k_conditional, nodes, leaves, mdl, mml, partition_code,
]
