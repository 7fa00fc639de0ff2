# Every classification set of the catalogue, with its missing values. Eight of them are downloaded.
study: wider
question: Do the findings hold on more data sets, with their missing values?
datasets: [pima, iris, new-thyroid, glass-with-id, glass, credit, hypothyroid,
  breast-cancer, heart-cleveland, heart-hungarian, hepatitis, sick-euthyroid, dis, letter, adult]
missing: keep
splits: 20
models: [c45, c45x, pruned, pruned-c45x, pruned-atbop, coarse, cart-full, cart, occam]
comparisons: [[c45, c45x], [pruned, pruned-c45x], [pruned, pruned-atbop], [c45, pruned]]
selection: [k_conditional, partition_code, k_compress_train, k_compress_unlabelled, nodes, mdl, mml]
