"""Training for `keyphrases.model`: small networks by Adam, and a sparse logistic model."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit

from keywd_scrapy.keyphrases.model import WEIGHT_STEPS, Network

ROWS_A_STEP = 256
MEMBERS = 3


def fit_ensemble(
    rows: np.ndarray, targets: np.ndarray, start: Network | int, steps: int, **settings: float
) -> Network:
    """The mean of `MEMBERS` networks, as one with all their units. It hangs less on chance.

    `start` is another ensemble, or each member's number of hidden units.
    """
    starts = [start] * MEMBERS if isinstance(start, int) else _members(start)
    nets = [_fit(rows, targets, own, steps, seed, **settings) for seed, own in enumerate(starts)]
    output = np.append([net.output[:-1] for net in nets], sum(net.output[-1] for net in nets))
    return rounded(Network(np.hstack([net.hidden for net in nets]), output / MEMBERS))


def _members(ensemble: Network) -> list[Network]:
    weights, bias = np.split(ensemble.output[:-1] * MEMBERS, MEMBERS), ensemble.output[-1]
    layers = zip(np.hsplit(ensemble.hidden, MEMBERS), weights, strict=True)
    return [Network(hidden, np.append(output, bias)) for hidden, output in layers]


def _fit(
    rows: np.ndarray,
    targets: np.ndarray,
    start: Network | int,
    steps: int,
    seed: int,
    rate: float = 0.006,
    decay: float = 0.1,
    dropout: float = 0.35,
) -> Network:
    """Go on from a network, or begin one with so many hidden units.

    A row of `targets` has the label, the row's weight, and its set's offset to the log-odds.
    """
    random, means = np.random.default_rng(seed), rows.mean(axis=0)
    if isinstance(start, int):
        shapes = (rows.shape[1] + 1, start), start + 1
        layers = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    else:
        layers = [layer.astype(np.float32) for layer in start]
        layers[0][-1] += means @ layers[0][:-1]
    inputs = np.column_stack([rows - means, np.ones(len(rows), np.float32)])
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]
    for step in range(1, steps + 1):
        at = random.integers(len(rows), size=ROWS_A_STEP)
        kept = random.random((ROWS_A_STEP, layers[0].shape[1]), np.float32) > dropout
        gradients = _gradients(layers, inputs[at], targets[at], kept / np.float32(1 - dropout))
        size = rate * (1 - step / steps) * min(1, step / 30)
        for layer, gradient, (mean, square) in zip(layers, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            layer -= size * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-4) + decay * layer)
    layers[0][-1] -= means @ layers[0][:-1]
    return Network(*layers)


def rounded(network: Network) -> Network:
    """With its weights as a model's file holds them."""
    return Network(*(np.rint(layer * WEIGHT_STEPS) / WEIGHT_STEPS for layer in network))


def fit_sparse(rows: csr_matrix, targets: np.ndarray, ridge: float = 1.0) -> np.ndarray:
    """Logistic weights, by Nesterov's method with a step size for each."""
    labels, _, offsets = targets.T
    columns = rows.T.tocsr()
    weights, momentum = np.zeros((2, rows.shape[1]), np.float32)
    curvature = 0.1 * (columns @ (rows @ np.ones_like(weights))) + ridge
    for _ in range(30):
        ahead = weights + 0.85 * momentum
        gradient = columns @ (expit(rows @ ahead + offsets) - labels) + ridge * ahead
        momentum = 0.85 * momentum - gradient / curvature
        weights = weights + momentum
    return weights


def calibrated(network: Network, rows: np.ndarray, labels: np.ndarray) -> Network:
    """The network, scaled and shifted so that its chances are the shares of these labels."""
    inputs, line = np.column_stack([network(rows), np.ones(len(rows))]), np.zeros(2)
    for _ in range(8):
        chances = expit(inputs @ line)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs
        line -= np.linalg.solve(curvature, (chances - labels) @ inputs)
    output = network.output * line[0]
    output[-1] += line[1]
    return rounded(Network(network.hidden, output))


def _gradients(
    layers: list[np.ndarray], inputs: np.ndarray, targets: np.ndarray, kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    (hidden, output), (labels, weights, offsets) = layers, targets.T
    sums = inputs @ hidden
    active = (sums > 0) * kept
    values = sums * active
    errors = (expit(values @ output[:-1] + output[-1] + offsets) - labels) * weights / len(inputs)
    return inputs.T @ (np.outer(errors, output[:-1]) * active), np.append(
        errors @ values, errors.sum()
    )
