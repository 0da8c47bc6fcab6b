"""Logistic regression on named evidence, for the two calibration scripts."""

import numpy as np

from cgvqg.arrays import sigmoid


def logistic(cases):
    """Fit (evidence, right, weight) by Newton's method, with a Gaussian prior on all but the bias."""
    names = sorted({name for evidence, _, _ in cases for name in evidence})
    x = np.array([[evidence.get(name, 0) for name in names] for evidence, _, _ in cases], dtype=float)
    right, share = np.array([case[1:] for case in cases], dtype=float).T
    # A label's own weight rests on few cases. A model's own odds should count, even where the cases are few.
    strength = [
        1e-3 if name == "bias" else 8.0 if name.startswith("label ") or name == "odds" else 1.0
        for name in names
    ]
    prior, usual = np.diag(strength), np.array([0.8 * (name == "odds") for name in names])
    weights = np.zeros(len(names))
    for _ in range(30):
        p = sigmoid(x @ weights)
        slope = x.T @ (share * (p - right)) + prior @ (weights - usual)
        weights -= np.linalg.solve(x.T * (share * p * (1 - p)) @ x + prior, slope)
    return dict(zip(names, weights.round(3).tolist(), strict=True))
