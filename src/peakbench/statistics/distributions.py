"""The three distributions that intervals and tests need.

SciPy has them, but importing scipy.stats costs 71 MB in every run. The tests check each against it.
"""

import math
from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

_PRECISION = 1e-13
_SIZE_STEPS = 120  # Divisible by 2 to 6, so that averages of up to six trials are not rounded at all.


@lru_cache(maxsize=4096)
def beta_quantile(probability: float, a: float, b: float) -> float:
    """Return the value below which Beta(a, b) lies with this probability.

    It uses Newton's method, and bisects where a step would leave the range known to hold the value.
    """
    low, high, x = 0.0, 1.0, 0.5
    while high - low > _PRECISION:
        excess = _beta_cdf(x, a, b) - probability
        low, high = (x, high) if excess < 0 else (low, x)
        step = excess * x * (1 - x) / (_beta_factor(x, a, b) or math.ulp(0))
        if abs(step) < _PRECISION:
            break
        x = x - step if low < x - step < high else (low + high) / 2
    return x


def student_t_quantile(probability: float, degrees_of_freedom: int) -> float:
    """Return a quantile of Student's t, for a probability above one half."""
    x = beta_quantile(2 * (1 - probability), degrees_of_freedom / 2, 0.5)
    return math.sqrt(degrees_of_freedom * (1 - x) / x)


def sign_flip_p_value(differences: NDArray[np.float64]) -> float:
    """Return the chance of a total as far from 0, were each nonzero difference's sign a coin toss.

    Every assignment of signs is counted. To make that quick, sizes are first rounded to 120ths of the
    largest. The rounding ignores the signs, so the test stays exact. With equal sizes it is the sign test.
    """
    if not len(differences):
        return 1
    sizes = np.rint(np.abs(differences) / np.abs(differences).max() * _SIZE_STEPS).astype(int).clip(1)
    sizes //= np.gcd.reduce(sizes)
    smaller_side = min(sizes[differences > 0].sum(), sizes[differences < 0].sum())
    chance_of_total = np.zeros(smaller_side + 1)
    chance_of_total[0] = 1
    for size in np.sort(sizes):
        chance_of_total[size:] += chance_of_total[:-size]  # NumPy reads overlapping operands before writing.
        chance_of_total /= 2
    return min(1.0, 2 * float(chance_of_total.sum()))


def _beta_cdf(x: float, a: float, b: float) -> float:
    """Evaluate the regularized incomplete beta function as a continued fraction, by Lentz's method."""
    if x > (a + 1) / (a + b + 2):  # The fraction converges quickly only below this point.
        return 1 - _beta_cdf(1 - x, b, a)
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in count(1):
        half = step // 2
        factor = -(a + half) * (a + b + half) if step % 2 else half * (b - half)
        term = factor * x / ((a + step - 1) * (a + step))
        upper, lower = 1 + term / upper, 1 / (1 + term * lower)
        fraction *= upper * lower
        if abs(upper * lower - 1) < _PRECISION:
            break
    return _beta_factor(x, a, b) / (a * fraction)


def _beta_factor(x: float, a: float, b: float) -> float:
    """Return the density of Beta(a, b) at x, times x(1 - x)."""
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta)
