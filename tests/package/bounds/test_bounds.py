import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

from pacnotes import bounds

sizes = st.integers(1, 3**1000) | st.integers(1, 1000)
units = st.floats(1e-3, 0.499)


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        (bounds.consistent_sample_size, (3**10, 0.1, 0.02), 149),
        (bounds.consistent_sample_size, (3**10, 0.1, 0.05), 140),
        (bounds.consistent_sample_size, (973, 0.1, 0.05), 99),
        (bounds.consistent_sample_size, (2**1024, 0.1, 0.05), 7128),
        (bounds.consistent_sample_size, (1001, 0.01, 0.05), 991),
        (bounds.consistent_sample_size, (1000, 0.1, 0.05), 100),
        (bounds.uniform_sample_size, (1000, 0.1, 0.05), 530),
        (bounds.uniform_sample_size, (1, 0.01, 0.05), 18_445),
        (bounds.agnostic_sample_size, (1000, 0.1, 0.05), 2120),
        (bounds.agnostic_sample_size, (9, 0.05, 0.1), 4155),
    ],
)
def test_known_sample_sizes(function, arguments, expected):
    assert function(*arguments) == expected
    assert type(function(*arguments)) is int


@pytest.mark.parametrize(
    ("size", "radius"),
    [
        (bounds.consistent_sample_size, bounds.consistent_bound),
        (bounds.uniform_sample_size, bounds.uniform_radius),
        (bounds.agnostic_sample_size, bounds.agnostic_bound),
    ],
)
@given(n=sizes, epsilon=units, delta=units)
def test_a_sample_size_is_the_first_at_which_its_bound_reaches_epsilon(
    size, radius, n, epsilon, delta
):
    m = size(n, epsilon, delta)
    assert radius(n, m, delta) <= epsilon * (1 + 1e-12)
    assert m == 1 or radius(n, m - 1, delta) > epsilon * (1 - 1e-12)


@given(m=st.integers(1, 5000), share=st.floats(0, 1), delta=units, n=st.integers(1, 10**6))
def test_upper_bounds_match_scipy_and_are_ordered(m, share, delta, n):
    k = round(share * m)
    binomial, kl, hoeffding = (
        bounds.risk_upper_bound(k, m, delta, n, method)
        for method in ("binomial", "kl", "hoeffding")
    )
    assert binomial == pytest.approx(1 if k == m else stats.beta.isf(delta / n, k + 1, m - k))
    assert binomial <= kl + 1e-12 and kl <= hoeffding <= 1
    if kl < 1 - 1e-9:
        gap = lambda p: m * stats.entropy([k, m - k], [p, 1 - p]) - math.log(n / delta)  # noqa: E731
        assert kl == pytest.approx(optimize.brentq(gap, k / m, 1 - 1e-12), abs=1e-9)


@pytest.mark.parametrize("n", [10**40, 10**45, 10**171, 10**173, 2**1024, 3**1000])
@pytest.mark.parametrize(("k", "m"), [(0, 10**4), (3, 2000), (2500, 10**4), (400, 10**9)])
def test_binomial_inversion_survives_levels_that_underflow(n, k, m):
    p = mpmath.mpf(bounds.risk_upper_bound(k, m, 0.05, n))
    with mpmath.workdps(30):
        tail = sum(mpmath.binomial(m, j) * p**j * (1 - p) ** (m - j) for j in range(k + 1))
        assert float(mpmath.log(tail)) == pytest.approx(math.log(0.05) - math.log(n), abs=1e-4)


@pytest.mark.parametrize("m", [1000, 1001, 10_100, 10**6, 10**9, 10**12])
@pytest.mark.parametrize("n", [1, 7, 10**30])
def test_every_count_meets_its_tail(m, n):
    """Against a plain sum of the binomial law's terms."""
    k = np.arange(min(m, 1100))
    p = bounds.risk_upper_bound(k, m, 0.05, n)
    assert (np.diff(p) >= 0).all() and (p > k / m).all()
    k, p = k[p < 1 - 1e-6, None], p[p < 1 - 1e-6, None]
    ln_choices = np.r_[0, np.cumsum(np.log((m - k[:-1, 0]) / k[1:, 0]))]
    terms = np.where(k.T <= k, ln_choices + k.T * np.log(p) + (m - k.T) * np.log1p(-p), -np.inf)
    assert special.logsumexp(terms, axis=1) == pytest.approx(math.log(0.05 / n), abs=1e-6)


@pytest.mark.parametrize("m", [100, 10**4, 10**6, 10**9])
def test_a_count_computed_from_an_accuracy_is_whole(m):
    k = np.arange(101)
    from_accuracy = bounds.risk_upper_bound((1 - (m - k) / m) * m, m, 0.05)
    assert (from_accuracy == bounds.risk_upper_bound(k, m, 0.05)).all()


def test_the_kl_limit_is_tight_and_never_below_the_truth():
    rng = np.random.default_rng(0)
    m = np.ceil(10 ** rng.uniform(0, 12, 600))
    few, ln_2s = np.floor(m ** rng.random(600)) - 1, (2 ** rng.uniform(0, 12, 600)).astype(int)
    k = np.where(rng.random(600) < 0.5, few, m - 1 - few)
    limits = bounds.risk_upper_bound(k, m, 0.05, [2 ** int(n) for n in ln_2s], "kl")

    def excess(k, m, n, p):
        k, m, p = map(mpmath.mpf, (k, m, p))
        terms = [x * mpmath.log(x / mean) for x, mean in [(k, m * p), (m - k, m - m * p)] if x]
        return sum(terms) - mpmath.log(20 * 2 ** int(n))

    with mpmath.workdps(50):
        for case, p in zip(zip(k, m, ln_2s, strict=True), limits, strict=True):
            rate = case[0] / case[1]
            assert p == 1 or excess(*case, p) >= 0
            assert excess(*case, p - 1e-3 * (p - rate) - 1e-14 * p) < 0


def test_bounds_broadcast():
    radii = bounds.uniform_radius([[2], [3**1000]], [10, 100, 1000], 0.1)
    assert radii.shape == (2, 3) and radii[1, 2] == bounds.uniform_radius(3**1000, 1000, 0.1)
    upper = bounds.risk_upper_bound([0, 5, 10], 10, 0.1, n_hypotheses=[[1], [2**200]])
    assert upper[0, 0] == pytest.approx(1 - 0.1**0.1) and (upper[:, 2] == 1).all()
    assert bounds.consistent_sample_size(np.array([973]), 0.1, 0.05).tolist() == [99]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bounds.uniform_sample_size(0, 0.1, 0.1), "n_hypotheses .* got 0"),
        (lambda: bounds.uniform_sample_size(2.5, 0.1, 0.1), "n_hypotheses .* got 2.5"),
        (lambda: bounds.uniform_sample_size(None, 0.1, 0.1), "n_hypotheses .* got None"),
        (lambda: bounds.agnostic_sample_size(9, 1.5, 0.1), "epsilon .* got 1.5"),
        (lambda: bounds.consistent_bound(9, 10, [0.1, 5]), "delta .* got 5"),
        (lambda: bounds.consistent_bound(9, 10, math.nan), "delta .* got nan"),
        (lambda: bounds.uniform_radius(9, 0, 0.1), "m .* got 0"),
        (lambda: bounds.risk_upper_bound(0.25, 100, 0.1), "errors .* got 0.25"),
        (lambda: bounds.risk_upper_bound(1e-7, 10**9, 0.1), "errors .* got 1e-07"),
        (lambda: bounds.risk_upper_bound(7, 171, 0.95), "type delta=0.05"),
        (lambda: bounds.anytime_upper_bound(7, 171, 0.5), "type delta=0.05"),
        (lambda: bounds.holdout_size(0.01, 0.05, 0.95), "type delta=0.05"),
        (lambda: bounds.holdout_size(1e-9, 0.05, 0.05), "margin .* got 1e-09"),
        (lambda: bounds.paired_interval(6, 5, 10, 0.05), "only_second .* got 11"),
        (lambda: bounds.paired_interval(1, 2, 10, 0.05, 1), "n_hypotheses .* got 1"),
        (lambda: bounds.risk_upper_bound(11, 10, 0.1), "errors .* got 11"),
        (lambda: bounds.risk_upper_bound(1, 10, 0.1, method="wald"), "method .* got 'wald'"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
