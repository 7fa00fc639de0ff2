# The poster's first application: choose the candidate tree of least complexity.
study: selection
question: Can a measure of complexity choose the best of several trees?
models: [c45, c45x, pruned, pruned-atbop, coarse, cart-full, cart, occam]
splits: 20
comparisons: [[c45, c45x], [c45, pruned]]
selection: [k_conditional, k_compress_train, k_compress_unlabelled, k_table_train, nodes, leaves,
  mdl, mml, partition_code, cv_error]
