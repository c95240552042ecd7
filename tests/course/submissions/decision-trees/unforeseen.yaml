# Faults that have no name, by the exercise that each lies in. Fragments stand under a solution as in mistakes.yaml.
entropy:
  arrays:
    - |
      def entropy(y):  # counts for shares
          counts = np.unique(y, return_counts=True)[1]
          return -np.sum(counts * np.log2(counts))
    - |
      def entropy(y):  # the terms are not weighted
          return -np.sum(np.log2(np.unique(y, return_counts=True)[1] / len(y)))
    - |
      def entropy(y):  # too few places
          p = np.unique(y, return_counts=True)[1] / len(y)
          return round(-np.sum(p * np.log2(p)), 2)
    - |
      def entropy(y):  # ten classes at most
          p = np.array([np.sum(y == c) / len(y) for c in range(10) if c in y])
          return -np.sum(p * np.log2(p))
    - |
      def entropy(y):
          return np.nan
    - |
      def entropy(y):
          return np.entropy(y)
  loops:
    - |
      def entropy(y):  # scaled to at most 1
          k = len(set(y))
          return -sum(list(y).count(c) / len(y) * math.log(list(y).count(c) / len(y), max(k, 2)) for c in set(y))
    - |
      def entropy(y):  # a term for each example, not each class
          return -sum(list(y).count(c) / len(y) * math.log2(list(y).count(c) / len(y)) for c in y)
    - |
      def entropy(y):
          print(-sum(list(y).count(c) / len(y) * math.log2(list(y).count(c) / len(y)) for c in set(y)))
information-gain:
  arrays:
    - |
      def information_gain(parent, left, right):  # brackets are missing
          n = len(parent)
          return entropy(parent) - len(left) / n * entropy(left) + len(right) / n * entropy(right)
    - |
      def information_gain(parent, left, right):  # sizes for shares
          return entropy(parent) - len(left) * entropy(left) - len(right) * entropy(right)
  loops:
    - |
      def information_gain(parent, left, right):
          return entropy(parent) - len(left) / len(parent) * entropy(left)
    - |
      def information_gain(parent, left, right):
          return entropy(parent)
best-split:
  arrays:
    - |
      def best_split(X, y):  # each feature starts the search afresh
          for j, x in enumerate(X.T):
              u, best, most = np.unique(x), None, -1
              for t in (u[:-1] + u[1:]) / 2:
                  gain = information_gain(y, y[x <= t], y[x > t])
                  if gain > most:
                      best, most = (j, t), gain
          return best
    - |
      def best_split(X, y):  # only the mean is tried
          found = [(information_gain(y, y[x <= x.mean()], y[x > x.mean()]), j, x.mean()) for j, x in enumerate(X.T) if np.ptp(x)]
          return max(found)[1:] if found else None
    - |
      def best_split(X, y):  # the highest gain so far is never updated
          best = None
          for j, x in enumerate(X.T):
              u = np.unique(x)
              for t in (u[:-1] + u[1:]) / 2:
                  if information_gain(y, y[x <= t], y[x > t]) > 0:
                      best = j, t
          return best
    - |
      def best_split(X, y):  # the last candidate is left out
          found = []
          for j, x in enumerate(X.T):
              u = np.unique(x)
              found += [(information_gain(y, y[x <= t], y[x > t]), j, t) for t in (u[:-2] + u[1:-1]) / 2]
          return max(found)[1:] if found else None
    - |
      def best_split(X, y):  # equal values are not skipped
          best, most = None, 0
          for j, x in enumerate(X.T):
              u = np.sort(x)
              for t in (u[:-1] + u[1:]) / 2:
                  gain = information_gain(y, y[x <= t], y[x > t])
                  if gain > most:
                      best, most = (j, t), gain
          return best
depth-2-tree:
  arrays:
    - |
      def fit_tree(X, y, depth=0):  # a leaf takes its first label
          split = best_split(X, y) if depth < 2 else None
          if split is None:
              return y[0]
          low = X[:, split[0]] <= split[1]
          return (*split, fit_tree(X[low], y[low], depth + 1), fit_tree(X[~low], y[~low], depth + 1))
    - |
      def fit_tree(X, y, depth=0):  # a leaf rounds the mean label
          split = best_split(X, y) if depth < 2 else None
          if split is None:
              return round(y.mean())
          low = X[:, split[0]] <= split[1]
          return (*split, fit_tree(X[low], y[low], depth + 1), fit_tree(X[~low], y[~low], depth + 1))
    - |
      def fit_tree(X, y, depth=0):  # only the right side is split again
          split = best_split(X, y) if depth < 2 else None
          if split is None:
              return np.bincount(y).argmax()
          low = X[:, split[0]] <= split[1]
          return (*split, fit_tree(X[low], y[low], 2), fit_tree(X[~low], y[~low], depth + 1))
    - |
      def fit_tree(X, y):  # the nearest training row
          return X, y

      def predict(tree, X):
          return [tree[1][np.abs(tree[0] - x).sum(axis=1).argmin()] for x in X]
  loops:
    - |
      def walk(tree, row):  # the sides are swapped
          return tree[0] if len(tree) == 1 else walk(tree[3] if row[tree[0]] < tree[1] else tree[2], row)
    - |
      def walk(tree, row):  # always feature 0
          return tree[0] if len(tree) == 1 else walk(tree[2] if row[0] < tree[1] else tree[3], row)
    - |
      def predict(tree, X):
          return tree.predict(X)
log-vs-log2:
  arrays:
    - |
      def entropy_bits(y):  # the factor goes the wrong way
          p = np.unique(y, return_counts=True)[1] / len(y)
          return -np.sum(p * np.log(p)) * np.log(2)
