# The workflow of Shah (2008): bound a classifier on a test set, then from its training set alone
# by sample compression, and let that bound choose the settings of a Set Covering Machine.
#
#   bounds run configs/shah.yaml
#   bounds report results/shah --method hoeffding
#
# Hoeffding's bound is the paper's Theorem 1, and compression_closed_form its Theorem 2. The SVM
# is not built to be sparse, so its compression bound says little about its error.
datasets:
  cancer: {builtin: breast_cancer, positive: malignant}

classifiers:
  scm:
    family: scm
    tune: {form: [conjunction, disjunction], max_balls: [1, 2, 4]}
    select: bound
  margin_scm:
    family: margin_scm
    tune: {form: [conjunction, disjunction], max_balls: [1, 2, 4]}
    select: bound
  tree: {family: tree, prune: true}
  svm: {family: svm, certify: true}

estimators: [holdout, resubstitution]
