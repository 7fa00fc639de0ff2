study: lecture
question: Do the criterion and the threshold matter, under holdout and under cross-validation?
lead: models
train_fraction: 0.7
datasets: [pima, pima-cv, iris, iris-cv, glass, glass-cv, credit, credit-cv,
  iris-serial, abalone, abalone-cv, cpu, cpu-cv]
models: [gain-ratio, entropy, gini, misclassification,
  gain-ratio-mid, entropy-mid, gini-mid, misclassification-mid]
regression_models: [regression-full, regression, regression-mid]

catalogue:
  # With 100 splits, ten-fold cross-validation is repeated ten times.
  pima-cv: {like: pima, folds: 10}
  iris-cv: {like: iris, folds: 10}
  glass-cv: {like: glass, folds: 10}
  credit-cv: {like: credit, folds: 10}
  abalone-cv: {like: abalone, folds: 10}
  cpu-cv: {like: cpu, folds: 10}
  iris-serial:
    like: iris
    title: Iris with a serial number
    serial_number: true
    models: [gain-ratio-1, entropy-1]
    note: Each row has a serial number, which has the highest gain and predicts nothing.

learners:
  gain-ratio: {estimator: C45Classifier}
  entropy: {estimator: C45Classifier, criterion: entropy}
  gini: {estimator: C45Classifier, criterion: gini}
  misclassification: {estimator: C45Classifier, criterion: misclassification}
  gain-ratio-mid: {estimator: C45Classifier, threshold: midpoint}
  entropy-mid: {estimator: C45Classifier, criterion: entropy, threshold: midpoint}
  gini-mid: {estimator: C45Classifier, criterion: gini, threshold: midpoint}
  misclassification-mid: {estimator: C45Classifier, criterion: misclassification, threshold: midpoint}
  gain-ratio-1: {estimator: C45Classifier, min_cases: 1, prune: false}
  entropy-1: {estimator: C45Classifier, criterion: entropy, min_cases: 1, prune: false}
  regression-mid: {estimator: CARTRegressor, ccp_alpha: cv, threshold: midpoint}
