"""The two kinds of linear model that a head is made of."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression, RidgeCV

Features = Mapping[str, float]


def fit_classes(vectors: Sequence[Sequence[float]], labels: Sequence[int]) -> list[list[float]]:
    return _fit_linear(LogisticRegression(C=0.01, max_iter=300), vectors, labels)


def fit_line(vectors: Sequence[Sequence[float]], targets: Sequence[float]) -> list[list[float]]:
    return _fit_linear(RidgeCV(alphas=np.logspace(2, 5, 7)), vectors, targets)


def _fit_linear(
    model: Any, vectors: Sequence[Sequence[float]], targets: Sequence[float]
) -> list[list[float]]:
    """Rows of a bias and weights. It fits on standardised inputs, and folds the standardising in."""
    inputs = np.array(vectors)
    mean, spread = inputs.mean(0), inputs.std(0) + 1e-3
    model.fit((inputs - mean) / spread, targets)
    weights = (np.atleast_2d(model.coef_) / spread).round(5)
    return np.column_stack([(model.intercept_ - weights @ mean).round(5), weights]).tolist()


def fit_choice(
    turns: Sequence[tuple[Sequence[Features], int]], penalty: float, free: Sequence[str] = ()
) -> dict[str, float]:
    """A conditional logit: each turn has options and a right one. Only `free` weights may be negative."""
    names = sorted({name for options, _ in turns for option in options for name in option})
    inputs = np.array(
        [[option.get(name, 0.0) for name in names] for options, _ in turns for option in options]
    )
    sizes = np.array([len(options) for options, _ in turns])
    starts, turn_of = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(turns)), sizes)
    right = starts + [answer for _, answer in turns]
    spread = (inputs - (np.add.reduceat(inputs, starts) / sizes[:, None])[turn_of]).std(0) + 0.03
    inputs /= spread
    penalties = np.array([0 if name in free else penalty for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ weights
        odds = np.exp(logits - np.maximum.reduceat(logits, starts)[turn_of])
        chances = odds / np.add.reduceat(odds, starts)[turn_of]
        value = -np.log(chances[right] + 1e-12).sum() + penalties @ weights**2
        chances[right] -= 1
        return value, inputs.T @ chances + 2 * penalties * weights

    bounds = [(None if name in free else 0, None) for name in names]
    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x / spread
    return {name: weight for name, weight in zip(names, weights.round(3).tolist(), strict=True) if weight}
