# Three families on the breast cancer data that come with scikit-learn.
datasets:
  cancer: {builtin: breast_cancer, positive: malignant}
classifiers:
  knn: {family: knn, k: [1, 5]}
  net: {family: mlp, hidden: 4}
  svm: {family: svm}
# With no `estimators`, the recommended one is used.
