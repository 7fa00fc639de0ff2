# The verdict on 50 data sets: does the razor hold, and can it choose a tree or classify a row?
study: suite
question: Over a suite of data sets, does the simpler tree predict better?
lead: razor
datasets: [keel, pima, iris, new-thyroid, glass-with-id, glass, credit, hypothyroid]
max_rows: 1500
splitter: stratified
splits: 10
models: [c45, c45x, pruned, pruned-atbop, cart-full, cart]
comparisons: [[c45, c45x], [c45, pruned]]
measures: [k_conditional, k_compress_test, k_table_test, nodes]
selection: [k_conditional, cv_error, k_compress_unlabelled, k_table_unlabelled, nodes, mdl]
compressor: table
prediction: [difference]
