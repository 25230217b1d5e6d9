# The workflow of Alippi and Braione (2006): three consistent families, their four error
# estimators, and the cheapest classifier wherever the data cannot separate them.
#
#   bounds run configs/alippi_braione.yaml
#   bounds report results/alippi_braione
#   bounds report results/alippi_braione --method martin_hirschberg --test kfold_t --estimator cv
#
# The last line uses the paper's own interval and test, which the report calls textbook.
datasets:
  wine: {builtin: wine}

classifiers:
  knn: {family: knn, k: [1, auto]}
  condensed: {family: condensed_nn}
  net: {family: mlp, hidden: 2}
  svm: {family: svm, kernel: [linear, rbf]}

estimators:
  - resubstitution   # their apparent error rate
  - holdout          # their sample partitioning
  - loo
  - cv: {folds: 10, repeats: 5}

prefer: size
