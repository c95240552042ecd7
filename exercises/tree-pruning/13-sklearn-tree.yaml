id: sklearn-tree
title: The same with scikit-learn
kind: function
prompt: |
  Write `fit_sklearn(X, y)`, which returns a `DecisionTreeClassifier` from `sklearn.tree` that

  - chooses its splits by **Gini impurity**,
  - has **depth at most 3**, and
  - has been **fitted** to all of `X` and `y`. It takes the labels as they are.

  Leave its other settings alone, except `random_state` if you like. That breaks ties between equally good splits,
  which `red-blue.csv` has, so any value is right. Return the model itself, not its predictions.

  See your tree with `print(sklearn.tree.export_text(model))`. On the running example its first split is not the one that
  entropy chose.
call: fit_sklearn(X, y)
inputs: {X: float array, y: array}
tolerance: 1.0e-4
# Facts about the model that every tie-break shares. A subclass counts as its scikit-learn base.
read: >-
  {"model": [kind.__name__ for kind in type(result).__mro__ if kind.__module__.startswith("sklearn.")][0],
  "criterion": result.criterion,
  "settings to put back": sorted(
  name for name, usual in {"max_leaf_nodes": None, "min_samples_split": 2, "min_samples_leaf": 1,
  "min_weight_fraction_leaf": 0, "min_impurity_decrease": 0, "ccp_alpha": 0, "max_features": None,
  "splitter": "best", "class_weight": None}.items() if getattr(result, name, usual) != usual)} | ({"points fitted": 0} if not hasattr(result, "tree_") else
  {"depth at most 3": result.get_depth() <= 3,
  "points fitted": result.tree_.n_node_samples[0],
  "first split": {"feature": result.tree_.feature[0], "threshold": result.tree_.threshold[0]}
  if result.get_depth() else None})
accept: every_fitted_model
figure: figures/first-split.jinja
near_miss: 0.5
groups:
  - name: a fitted Gini tree of limited depth
    points: 6
    cases:
      - X: [[2, 2], [4, 2], [4, 5], [6, 8], [3, 3], [1, 3], [6, 1]]  # a full tree is deeper than 3
        y: [Blue, Red, Blue, Red, Red, Red, Red]
      - X: [[13.8, 2], [15.4, 11.5], [13.4, 4.9], [15.6, 10.8], [7.9, 10.6], [14.4, 16.4], [5.2, 12.2],
            [5.4, 2.2], [9.4, 12.8], [7.6, 10.2], [6.5, 18.4], [6.6, 18.7], [3.2, 11], [7.5, 3.1], [15.3, 4],
            [1.9, 13], [12, 6.7], [16.8, 14.5], [19.3, 7.8]]
        y: [Blue, Red, Blue, Red, Red, Blue, Red, Blue, Blue, Red, Blue, Blue, Blue, Blue, Red, Red, Blue, Blue, Red]
    generate: {with: tangled_points, count: 2}
