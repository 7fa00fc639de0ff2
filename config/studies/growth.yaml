# The suite's sets of 2,000 rows and more.
study: growth
question: Does the razor hold as the data grows?
datasets: [keel-banana, keel-chess, keel-letter, keel-magic, keel-marketing, keel-mushroom,
  keel-optdigits, keel-penbased, keel-phoneme, keel-ring, keel-satimage, keel-segment,
  keel-spambase, keel-splice, keel-texture, keel-titanic, keel-twonorm]
max_rows: 5000
train_fraction: [0.02, 0.05, 0.1, 0.2, 0.4, 0.8]
splitter: stratified
splits: 20
measures: [k_conditional, k_complexity, nodes]
