id: overfitting
title: Overfitting
kind: written
prompt: |
  With no limit on its depth, a tree keeps splitting until each leaf has one class or cannot be split.

  - `why`: in two or three sentences, why does such a tree often do worse on new data than a smaller one?
    Think about what its last splits are based on. A person marks this answer.
  - `hyperparameters`: name **two** parameters of scikit-learn's `DecisionTreeClassifier` that limit the size of the tree.
parts:
  why:
    type: text
    points: 4
    rubric: >-
      2 for saying that the last splits rest on very few examples, so that the tree fits noise or memorises the
      training set. 2 for saying that those accidents do not recur in new data (high variance), so that test
      accuracy falls while training accuracy rises.
  hyperparameters:
    type: names
    points: 4
    count: 2
    names:
      - max_depth
      - min_samples_leaf
      - min_samples_split
      - max_leaf_nodes
      - min_impurity_decrease
      - min_weight_fraction_leaf
      - ccp_alpha
    synonyms:
      max_depth: [maximum depth]
      min_samples_leaf: [min_sample_leaf, minimum samples per leaf, min samples per leaf]
      min_samples_split: [min_sample_split, minimum samples per split, min samples per split]
      max_leaf_nodes: [maximum leaf nodes]
    others: [criterion, splitter, max_features, random_state, class_weight, n_estimators, learning_rate]
