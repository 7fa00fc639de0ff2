# The paper's study. Another config need only give what differs; README.md explains each key.

study: paper
question: null
lead: null
datasets: [pima, iris, new-thyroid, glass-with-id, glass, credit, hypothyroid]
seed: 0
splits: 100
train_fraction: 0.8
folds: 0
splitter: paper
missing: drop
max_rows: null
pool: 1

models: [c45, c45x]
regression_models: [regression-full, regression]
comparisons: []

compressor: compress
encoding: exact
measures: [k_complexity, k_conditional, nodes]
selection: []
prediction: []

chunk: 100
fetch: if-needed
mirror: null

learners:
  c45: {estimator: C45Classifier, prune: false}
  c45x: {extends: c45, graft: c45x}
  c45-atbop: {extends: c45, graft: atbop}
  pruned: {estimator: C45Classifier}
  pruned-c45x: {extends: pruned, graft: c45x}
  pruned-atbop: {extends: pruned, graft: atbop}
  coarse: {estimator: C45Classifier, min_cases: 10}
  cart-full: {estimator: CARTClassifier}
  depth-3: {estimator: CARTClassifier, max_depth: 3}
  cart: {estimator: CARTClassifier, ccp_alpha: cv}
  occam: {estimator: OccamClassifier}
  sklearn: {estimator: "sklearn.tree:DecisionTreeClassifier"}
  regression-full: {estimator: CARTRegressor}
  regression: {estimator: CARTRegressor, ccp_alpha: cv}
  regression-occam: {estimator: OccamRegressor}
