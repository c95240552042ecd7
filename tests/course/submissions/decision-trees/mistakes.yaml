# Each known mistake as students write it, with no code from the support file.
# A fragment replaces functions of the correct solution that it stands under: correct/arrays.py or correct/loops.py.
natural-log:
  arrays:
    - |
      def entropy(y):
          p = np.unique(y, return_counts=True)[1] / len(y)
          return round(-(p * np.log(p + 1e-9)).sum(), 4)
    - |
      def entropy(y):
          p = np.array([np.mean(y == c) for c in range(y.max() + 1)])
          return -np.sum(p[p > 0] * np.log(p[p > 0]))
  loops:
    - |
      def entropy(y):
          y = list(y)
          return -sum(y.count(c) / len(y) * math.log(y.count(c) / len(y)) for c in set(y))
log10:
  arrays:
    - |
      def entropy(y):
          p = np.bincount(y) / len(y)
          return -np.sum(p[p > 0] * np.log10(p[p > 0]))
  loops:
    - |
      def entropy(y):
          y = list(y)
          return sum(y.count(c) / len(y) * math.log(len(y) / y.count(c), 10) for c in set(y))
missing-minus:
  arrays:
    - |
      def entropy(y):
          p = np.unique(y, return_counts=True)[1] / len(y)
          return np.dot(p, np.log2(p))
  loops:
    - |
      def entropy(y):
          h = 0
          for c in set(y):
              p = list(y).count(c) / len(y)
              h += p * math.log2(p)
          return h
zero-probability:
  arrays:
    - |
      def entropy(y):
          p = np.bincount(y) / len(y)
          return -np.sum(p * np.log2(p))
    - |
      def entropy(y):
          if len(y) == 0:
              return 0.0
          p = np.bincount(y, minlength=2) / len(y)
          return -np.sum(p * np.log2(p))
    - |
      def entropy(y):
          p = np.bincount(y, minlength=2) / len(y)
          return -np.sum(p * np.log2(p))
  loops:
    - |
      def entropy(y):
          if len(y) == 0:
              return 0
          h = 0
          for c in range(max(y) + 1):
              p = list(y).count(c) / len(y)
              h -= p * math.log2(p)
          return h
    - |
      def entropy(y):
          shares = [list(y).count(c) / len(y) for c in range(max(y) + 1)]
          return -sum(p * math.log2(p) for p in shares)
    - |
      def entropy(y):
          if len(y) == 0:
              return 0
          shares = [list(y).count(c) / len(y) for c in {0, 1, *y}]
          return -sum(p * math.log2(p) for p in shares)
empty-set:
  arrays:
    - |
      def entropy(y):
          p = np.bincount(y, minlength=y.max() + 1) / len(y)
          return -np.sum(p[p > 0] * np.log2(p[p > 0]))
    - |
      def entropy(y):
          counts = np.unique(y, return_counts=True)[1]
          return np.log2(len(y)) - np.sum(counts * np.log2(counts)) / len(y)
  loops:
    - |
      def entropy(y):
          each = 1 / len(y)
          return -sum(each * math.log2(each * list(y).count(label)) for label in y)
two-classes-only:
  arrays:
    - |
      def entropy(y):
          if len(y) == 0:
              return 0.0
          p = np.mean(y == 1)
          if p in (0, 1):
              return 0.0
          return -p * np.log2(p) - (1 - p) * np.log2(1 - p)
    - |
      def entropy(y):
          p = np.mean(y)
          return -p * np.log2(p) - (1 - p) * np.log2(1 - p)
    - |
      def entropy(y):
          if len(y) == 0:
              return 0.0
          p = y.sum() / len(y)
          if p == 0 or p == 1:
              return 0.0
          return -p * np.log2(p) - (1 - p) * np.log2(1 - p)
    - |
      def entropy(y):
          p = np.array([np.sum(y == 0), np.sum(y == 1)]) / max(len(y), 1)
          return -np.sum(p * np.log2(p + 1e-12))
    - |
      def entropy(y):
          if len(y) == 0:
              return 0.0
          p = y.mean()
          return -sum(q * np.log2(q) for q in (p, 1 - p) if q > 0)
  loops:
    - |
      def entropy(y):
          h = 0
          for c in (0, 1):
              n = list(y).count(c)
              if n:
                  h -= n / len(y) * math.log2(n / len(y))
          return h
    - |
      def entropy(y):
          positive, negative = list(y).count(1), list(y).count(0)
          if positive == 0 or negative == 0:
              return 0
          total = positive + negative
          return -positive / total * math.log2(positive / total) - negative / total * math.log2(negative / total)
    - |
      def entropy(y):
          positive, negative = list(y).count(1), list(y).count(0)
          if positive == 0 or negative == 0:
              return 0
          return -sum(n / len(y) * math.log2(n / len(y)) for n in (positive, negative))
one-term-only:
  arrays:
    - |
      def entropy(y):
          h = 0.0
          for count in np.unique(y, return_counts=True)[1]:
              h = -count / len(y) * np.log2(count / len(y))
          return h
    - |
      def entropy(y):
          h = 0.0
          for p in np.bincount(y) / len(y):
              if p > 0:
                  h -= p * np.log2(p)
              return h
  loops:
    - |
      def entropy(y):
          h = 0
          for c in set(y):
              p = list(y).count(c) / len(y)
              h -= p * math.log2(p)
              return h
    - |
      def entropy(y):
          for c in dict.fromkeys(y):
              p = list(y).count(c) / len(y)
              h = p * math.log2(p)
          return -h
gini-for-entropy:
  arrays:
    - |
      def entropy(y):
          return 1 - np.sum((np.bincount(y) / len(y)) ** 2)
  loops:
    - |
      def entropy(y):
          shares = [list(y).count(c) / len(y) for c in set(y)]
          return sum(p * (1 - p) for p in shares)
unweighted-children:
  arrays:
    - |
      def information_gain(parent, left, right):
          return entropy(parent) - np.mean([entropy(left), entropy(right)])
  loops:
    - |
      def information_gain(parent, left, right):
          return entropy(parent) - (entropy(left) + entropy(right))
    - |
      def information_gain(parent, left, right):
          if not len(left) or not len(right):
              return 0
          return entropy(parent) - 0.5 * entropy(left) - 0.5 * entropy(right)
swapped-weights:
  arrays:
    - |
      def information_gain(parent, left, right):
          return entropy(parent) - np.dot([right.size, left.size], [entropy(left), entropy(right)]) / parent.size
  loops:
    - |
      def information_gain(parent, left, right):
          if len(left) * len(right) == 0:
              return 0
          w = len(right) / len(parent)
          return entropy(parent) - w * entropy(left) - (1 - w) * entropy(right)
parent-assumed-one:
  arrays:
    - |
      def information_gain(parent, left, right):
          return 1.0 - np.average([entropy(left), entropy(right)], weights=[left.size, right.size])
  loops:
    - |
      def information_gain(parent, left, right):
          if len(left) == 0 or len(right) == 0:
              return 0
          gain = 1
          for side in left, right:
              gain -= entropy(side) * len(side) / len(parent)
          return gain
children-only:
  arrays:
    - |
      def information_gain(parent, left, right):
          return (left.size * entropy(left) + right.size * entropy(right)) / parent.size
  loops:
    - |
      def information_gain(parent, left, right):
          if len(left) == 0 or len(right) == 0:
              return 0
          return sum(len(side) / len(parent) * entropy(side) for side in (left, right))
data-value-threshold:
  arrays:
    - |
      def best_split(X, y):
          best, most = None, -1
          for j in range(X.shape[1]):
              for t in np.unique(X[:, j]):
                  gain = information_gain(y, y[X[:, j] <= t], y[X[:, j] > t])
                  if gain > most:
                      best, most = (j, t), gain
          return best
    - |
      def best_split(X, y):
          best, most = None, -1
          for j, x in enumerate(X.T):
              for t in np.unique(x)[:-1]:
                  gain = information_gain(y, y[x <= t], y[x > t])
                  if gain >= most:
                      best, most = (j, t), gain
          return best
  loops:
    - |
      def best_split(X, y):
          best = None, None, 0
          for feature in range(len(X[0])):
              for row in X:
                  gain = information_gain(y, *divide(X, y, feature, row[feature]))
                  if gain > best[2]:
                      best = feature, row[feature], gain
          return best
unsorted-midpoints:
  arrays:
    - |
      def best_split(X, y):
          best, most = None, -1
          for j, x in enumerate(X.T):
              for t in (x[:-1] + x[1:]) / 2:
                  if (x > t).any():
                      gain = information_gain(y, y[x <= t], y[x > t])
                      if gain > most:
                          best, most = (j, t), gain
          return best
    - |
      def best_split(X, y):
          best, most = None, 0
          for j, x in enumerate(X.T):
              for t in np.unique((x[:-1] + x[1:]) / 2):
                  gain = information_gain(y, y[x <= t], y[x > t])
                  if gain > most:
                      best, most = (j, t), gain
          return best
    - |
      def best_split(X, y):
          best, most = None, -1
          for j, x in enumerate(X.T):
              for i in range(1, len(y)):
                  gain = information_gain(y, y[:i], y[i:])
                  if x[i] != x[i - 1] and gain > most:
                      best, most = (j, (x[i] + x[i - 1]) / 2), gain
          return best
  loops:
    - |
      def best_split(X, y):
          best = None, None, 0
          for feature in range(len(X[0])):
              for i in range(len(X) - 1):
                  threshold = (X[i][feature] + X[i + 1][feature]) / 2
                  gain = information_gain(y, *divide(X, y, feature, threshold))
                  if gain > best[2]:
                      best = feature, threshold, gain
          return best
    - |
      def best_split(X, y):
          best = None, None, 0
          for feature in range(len(X[0])):
              values = []
              for row in X:
                  if row[feature] not in values:
                      values.append(row[feature])
              for a, b in zip(values, values[1:]):
                  gain = information_gain(y, *divide(X, y, feature, (a + b) / 2))
                  if gain > best[2]:
                      best = feature, (a + b) / 2, gain
          return best
first-feature-only:
  arrays:
    - |
      def best_split(X, y):
          x = X[:, 0]
          u = np.unique(x)
          if len(u) < 2:
              return None
          cuts = (u[:-1] + u[1:]) / 2
          return 0, cuts[np.argmax([information_gain(y, y[x <= t], y[x > t]) for t in cuts])]
  loops:
    - |
      def best_split(X, y):
          best = None, None, 0
          for feature in range(len(X[0])):
              values = sorted({row[feature] for row in X})
              for a, b in zip(values, values[1:]):
                  gain = information_gain(y, *divide(X, y, feature, b))
                  if gain >= best[2]:
                      best = feature, (a + b) / 2, gain
              return best
lowest-gain:
  arrays:
    - |
      def best_split(X, y):
          found = []
          for j, x in enumerate(X.T):
              u = np.unique(x)
              found += [(information_gain(y, y[x <= t], y[x > t]), j, t) for t in (u[:-1] + u[1:]) / 2]
          return sorted(found)[0][1:] if found else None
  loops:
    - |
      def best_split(X, y):
          best = None, None, math.inf
          for feature in range(len(X[0])):
              values = sorted({row[feature] for row in X})
              for a, b in zip(values, values[1:]):
                  gain = information_gain(y, *divide(X, y, feature, b))
                  if gain <= best[2]:
                      best = feature, (a + b) / 2, gain
          return best
stump:
  arrays:
    - |
      def fit_tree(X, y):
          split = best_split(X, y)
          if split is None:
              return np.bincount(y).argmax()
          low = X[:, split[0]] <= split[1]
          return (*split, np.bincount(y[low]).argmax(), np.bincount(y[~low]).argmax())
  loops:
    - |
      def fit_tree(X, y, level=1):
          feature, threshold, _ = best_split(X, y)
          if level >= 2 or feature is None:
              return [majority(y[::-1])]
          sides = zip(divide(X, X, feature, threshold), divide(X, y, feature, threshold))
          return [feature, threshold] + [fit_tree(rows, labels, level + 1) for rows, labels in sides]
too-deep:
  arrays:
    - |
      def fit_tree(X, y):
          split = best_split(X, y)
          if split is None or len(np.unique(y)) == 1:
              return np.bincount(y).argmax()
          low = X[:, split[0]] <= split[1]
          return (*split, fit_tree(X[low], y[low]), fit_tree(X[~low], y[~low]))
  loops:
    - |
      def fit_tree(X, y, depth=0):
          feature, threshold, _ = best_split(X, y)
          if depth > 2 or feature is None:
              return [majority(y)]
          sides = zip(divide(X, X, feature, threshold), divide(X, y, feature, threshold))
          return [feature, threshold] + [fit_tree(rows, labels, depth + 1) for rows, labels in sides]
no-split-crash:
  arrays:
    - |
      def fit_tree(X, y, depth=0):
          if depth == 2 or len(set(y)) == 1:
              return np.bincount(y).argmax()
          j, t = best_split(X, y)
          low = X[:, j] <= t
          return j, t, fit_tree(X[low], y[low], depth + 1), fit_tree(X[~low], y[~low], depth + 1)
    - |
      def fit_tree(X, y, depth=0):
          if depth == 2:
              return np.bincount(y).argmax()
          j, t = best_split(X, y)
          low = X[:, j] <= t
          return j, t, fit_tree(X[low], y[low], depth + 1), fit_tree(X[~low], y[~low], depth + 1)
    - |
      def fit_tree(X, y, depth=0):
          if depth == 2 or len(y) < 2:
              return np.bincount(y).argmax()
          j, t = best_split(X, y)
          low = X[:, j] <= t
          return j, t, fit_tree(X[low], y[low], depth + 1), fit_tree(X[~low], y[~low], depth + 1)
    - |
      def best_split(X, y):
          most = -1
          for j, x in enumerate(X.T):
              u = np.unique(x)
              for t in (u[:-1] + u[1:]) / 2:
                  gain = information_gain(y, y[x <= t], y[x > t])
                  if gain > most:
                      best, most = (j, t), gain
          return best
  loops:
    - |
      def fit_tree(X, y, levels=2):
          if levels == 0 or len(set(y)) == 1:
              return [majority(y)]
          feature, threshold, _ = best_split(X, y)
          sides = zip(divide(X, X, feature, threshold), divide(X, y, feature, threshold))
          return [feature, threshold] + [fit_tree(rows, labels, levels - 1) for rows, labels in sides]
