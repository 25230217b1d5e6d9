# Which classifier to ship, when a missed defect is dear and the controller is small.
# The data are synthetic: two Gaussian classes, made for the guide (docs/guide.md).
datasets:
  welds:
    path: synthetic-welds.csv
    target: verdict
    drop: [serial]
    positive: reject
    sampling: by_class   # over a fifth of these rows are rejects, far more than on the line
    prevalence: 0.03     # the share of rejects on the line
    costs: {miss: 30, false_alarm: 1}
    metric: cost

limits: {bytes: 4096}

classifiers:
  knn: {family: knn, k: 5}
  logistic: {family: sklearn.linear_model.LogisticRegression, class_weight: balanced}
  svm: {family: svm, class_weight: balanced}
