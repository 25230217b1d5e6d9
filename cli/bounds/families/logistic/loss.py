"""The log loss of many fits on one table, each with its own weights on the rows.

Coefficients are fits by outputs by columns, and logits are fits by outputs by rows. Two classes
have one output, more have one each. The last column is the intercept's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bounds.families.logistic.model import softmax
from bounds.stats.arrays import Floats, Ints, Mask

MOST_STEPS = 200
# Newton's error squares at each step, so after one that moves no logit by more it is rounding.
SETTLED = 1e-6
# A Newton step that moves no logit by more is sure to descend (Bach 2010, Proposition 1).
_SAFE = 1.5
_DAMPING = 1e-12  # of the Hessian's diagonal, to keep it regular where columns are collinear
_BALANCE = 1e-4  # the share of the rows' slopes that may be left of their sum at a minimum
_MOST_PRODUCTS = 1 << 21  # 16 MB
_FEW_FITS = 7  # BLAS multiplies so many vectors one by one sooner than it copies the matrix


@dataclass(frozen=True, eq=False)
class Curvature:
    """Each row's Hessian in its logits: diag(own) - shared shared'."""

    own: Floats
    shared: Floats | None = None

    def times(self, change: Floats) -> Floats:
        if self.shared is None:
            return self.own * change
        along: Floats = (self.shared * change).sum(axis=1, keepdims=True)
        return self.own * change - self.shared * along

    def diagonal(self) -> Floats:
        return self.own if self.shared is None else (self.own - self.shared**2).clip(0)


class LogLoss:
    """Of rows whose classes count from 0 with none absent."""

    def __init__(self, x: Floats, y: Ints) -> None:
        self.x = np.column_stack([x, np.ones(len(x))])
        self._columns = np.ascontiguousarray(self.x.T)
        self._is_class: Mask = y == np.arange(y.max() + 1)[:, None]
        self._against = 1.0 - 2 * y  # of two classes: the sign of a logit that errs
        self.outputs = 1 if len(self._is_class) == 2 else len(self._is_class)

    def start(self, weights: Floats) -> Floats:
        """The best fits that use no column."""
        logs = np.log(weights @ self._is_class.T)
        coef = np.zeros((len(weights), self.outputs, self.x.shape[1]))
        coef[..., -1] = np.diff(logs) if self.outputs == 1 else logs - logs.mean(1, keepdims=True)
        return coef

    def logits(self, coef: Floats) -> Floats:
        flat: Floats = coef.reshape(-1, coef.shape[2]) @ self._columns
        return flat.reshape(len(coef), self.outputs, -1)

    def by_column(self, by_row: Floats) -> Floats:
        """From a slope in the logits to one in the coefficients."""
        flat: Floats = by_row.reshape(-1, len(self.x)) @ self.x
        return flat.reshape(len(by_row), self.outputs, -1)

    def value(self, logits: Floats, weights: Floats) -> Floats:
        if self.outputs == 1:
            wrong = logits[:, 0] * self._against
            losses = np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong)))
        else:
            behind = logits - logits.max(axis=1, keepdims=True)
            others = (np.exp(behind) * ~self._is_class).sum(axis=1)
            own = (behind * self._is_class).sum(axis=1)
            losses = np.log1p(others + np.expm1(own)) - own
        total: Floats = np.vecdot(losses, weights)
        return total

    def derivatives(self, logits: Floats, weights: Floats) -> tuple[Floats, Curvature]:
        """The slope and the curvature in the logits."""
        # Both sum the chances of the wrong classes: one less the right one's would cancel.
        weights = weights[:, None]
        if self.outputs == 1:
            wrong = logits * -self._against
            np.exp(wrong, out=wrong)  # in place: fresh arrays this large cost as much as the sums
            np.reciprocal(np.add(wrong, 1, out=wrong), out=wrong)
            pull = weights * wrong
            own = np.multiply(pull, np.subtract(1, wrong, out=wrong), out=wrong)
            return np.multiply(pull, self._against, out=pull), Curvature(own)
        chances = softmax(logits, axis=1)
        own = weights * chances
        pull = own * ~self._is_class
        pull -= self._is_class * pull.sum(axis=1, keepdims=True)
        return pull, Curvature(own, np.sqrt(weights) * chances)

    def hessians(self, curvature: Curvature, ridge: Floats) -> Floats:
        """By fit, over all its coefficients, with `ridge` added to each output's diagonal."""
        fits, outputs, rows = curvature.own.shape
        width = self.x.shape[1]
        if fits > 1 and rows * width**2 <= 2 * _MOST_PRODUCTS:
            products, places = self._products
            own = curvature.own.reshape(-1, rows)
            if len(own) <= _FEW_FITS:
                own = own[:, None]
            blocks = (own @ products.T).take(places, axis=-1)
        else:
            blocks = np.array(
                [(self._columns * w) @ self.x for w in curvature.own.reshape(-1, rows)]
            )
        diagonals = blocks.reshape(fits, outputs, -1)[..., :: width + 1]
        diagonals += _DAMPING * diagonals + ridge
        blocks = blocks.reshape(fits, outputs, width, width)
        if curvature.shared is None:
            return blocks[:, 0]
        whole = np.empty((fits, outputs, width, outputs, width))
        for each, shared in zip(whole, curvature.shared, strict=True):
            spread = (shared[:, None] * self._columns).reshape(-1, rows)
            each[:] = -(spread @ spread.T).reshape(each.shape)
        for output in range(outputs):
            whole[:, output, :, output] += blocks[:, output]
        return whole.reshape(fits, outputs * width, -1)

    def hessian_among(self, curvature: Curvature, outputs: Ints, columns: Ints) -> Floats:
        """Of one fit, over some of its coefficients, which are in the order of their outputs."""
        x, hessian = self._columns[columns], np.zeros((len(columns), len(columns)))
        ends = np.searchsorted(outputs, np.arange(self.outputs + 1))
        for own, block in zip(curvature.own[0], map(slice, ends, ends[1:]), strict=True):
            hessian[block, block] = (x[block] * own) @ x[block].T
        hessian.flat[:: len(columns) + 1] *= 1 + _DAMPING
        if curvature.shared is not None:
            x *= curvature.shared[0, outputs]
            hessian -= x @ x.T
        return hessian

    def is_balanced(self, coef: Floats, weights: Floats, pull: Floats, slack: Floats) -> bool:
        """Whether the loss's slope and the penalty's `pull` cancel, or come within `slack` of it.

        Steps also grow short where the curvature is lost to rounding or overflow.
        """
        slopes, _ = self.derivatives(self.logits(coef), weights)
        left = np.abs(self.by_column(slopes) + pull) - slack
        return bool((left <= _BALANCE * (np.abs(slopes) @ np.abs(self.x))).all())

    def reach(self, change: Floats) -> Floats:
        """By fit and row, the most that the log odds of any two classes change."""
        moved: Floats = np.abs(change[:, 0]) if self.outputs == 1 else np.ptp(change, axis=1)
        return moved

    @cached_property
    def _products(self) -> tuple[Floats, Ints]:
        """Of each pair of columns, so that all fits' Hessians are one matrix product."""
        width = len(self._columns)
        first, second = np.triu_indices(width)
        places = np.empty((width, width), dtype=np.int64)
        places[first, second] = places[second, first] = np.arange(len(first))
        products = np.empty((len(first), len(self.x)))
        for j, start in enumerate(places.diagonal()):
            np.multiply(
                self._columns[j], self._columns[j:], out=products[start : start + width - j]
            )
        return products, places.ravel()


def newton_step(hessians: Floats, gradients: Floats) -> Floats:
    """NaN if a Hessian is singular, which ends the fit as not converged."""
    try:
        return -np.asarray(np.linalg.solve(hessians, gradients[..., None]), np.float64)[..., 0]
    except np.linalg.LinAlgError:
        return np.full_like(gradients, np.nan)


def step_lengths(
    objective: Callable[[Ints, Floats], Floats], reach: Floats, bold: bool = False
) -> Floats:
    """By fit, the share of its Newton step to take: halved until it descends.

    `objective` is of some fits, each at a share of its step. Far inside the minimum the steps
    fall short, so a `bold` one is also doubled for as long as that descends further.
    """
    lengths, unsure = np.ones(len(reach)), np.flatnonzero(reach > _SAFE)
    if not len(unsure):
        return lengths
    before, after = objective(unsure, 0 * lengths[unsure]), objective(unsure, lengths[unsure])
    descends = after < before
    fits, least = unsure[~descends], before[~descends]
    while len(fits):
        lengths[fits] /= 2
        again = ~(objective(fits, lengths[fits]) < least) & (lengths[fits] * reach[fits] > _SAFE)
        fits, least = fits[again], least[again]
    fits, least = unsure[descends], after[descends]
    while bold and len(fits):
        after = objective(fits, 2 * lengths[fits])
        fits, least = fits[after < least], after[after < least]
        lengths[fits] *= 2
    return lengths
