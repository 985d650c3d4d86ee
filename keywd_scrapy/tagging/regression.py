"""Logistic regression that starts from what other sites have taught."""

import numpy as np

from keywd_scrapy.tagging.texts import Values

_STEPS, _HALVINGS, _SETTLED = 25, 10, 1e-3


def chances(features: Values, weights: Values) -> Values:
    """The chance for each row of features."""
    return np.asarray(0.5 + 0.5 * np.tanh(features @ weights / 2))


def fitted(features: Values, truth: Values, emphasis: Values, prior: Values, pull: float) -> Values:
    """The weights by Newton's method. `pull` is the L2 penalty on their distance from the prior."""

    def loss(weights: Values) -> float:
        odds = features @ weights
        misfit = emphasis @ (np.logaddexp(0, odds) - truth * odds)
        return float(misfit + pull / 2 * np.sum((weights - prior) ** 2))

    weights, least = prior, loss(prior)
    for _ in range(_STEPS):
        p = chances(features, weights)
        slope = (emphasis * (p - truth)) @ features + pull * (weights - prior)
        curvature = (features.T * (emphasis * p * (1 - p))) @ features + pull * np.eye(len(prior))
        step = np.linalg.solve(curvature, slope)
        for _ in range(_HALVINGS):
            if (new := loss(weights - step)) <= least:
                break
            step /= 2
        weights, least = weights - step, new
        if np.abs(step).max() < _SETTLED:
            break
    return weights
