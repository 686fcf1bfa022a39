"""Reference values and independent checks for chapter 11."""

VARIANTS = [{"m": 50, "noise": 0.3, "delta": 0.2}, {"m": 1000, "noise": 0.0, "delta": 0.01}]


def test_reference_values():
    assert np.allclose([rademacher(t) for t in classes.values()], [0, 0.24609375, 0.416796875, 1])
    assert np.allclose(threshold_complexity(np.array([10, 100])), [0.416796875, 0.149974])
    assert np.allclose([massart(11, 10**0.5, 10), massart(101, 10, 100)], [0.69252, 0.30381], 1e-4)
    assert np.isclose(threshold_complexity(10**8), np.sqrt(8 / (np.pi * 10**8)), rtol=1e-3)


def test_closed_forms_against_enumeration():
    for n in range(1, 12):
        assert np.isclose(mean_distance(n), n * rademacher(np.array([[1] * n, [-1] * n])))
        cuts = np.where(np.arange(n) >= np.arange(n + 1)[:, None], 1, -1)
        assert np.isclose(threshold_complexity(n), rademacher(cuts))
    assert mean_distance(0) == 0


def test_the_best_histogram_against_every_histogram():
    every = np.array(list(product([-1, 1], repeat=8)))[:, (x * 8).astype(int)]
    assert np.isclose(best_histogram(x, sigma, 8)[1], (every @ sigma).max() / m)


def test_both_sides_against_simulation():
    counts = rng.multinomial(m, np.full(50, 0.02), 20_000)
    totals = 2 * rng.binomial(counts, 0.5) - counts
    mean_Phi, twice = both_sides(50)
    assert pn.average(np.maximum(0.02 - counts / m, 0).sum(axis=1)).covers(mean_Phi)
    assert pn.average(np.maximum(totals, 0).sum(axis=1) / m).covers(twice / 2)
    often = points <= m / 5
    assert (1.8 * left < right)[often].all() and (right < 3 * left)[often].all()  # the caption


def test_mcdiarmid_is_nearly_tight_for_fair_coins():
    exact = binom.logsf(5499, 10_000, 0.5)
    assert 0.9 < np.log(mcdiarmid_tail(10_000, 1, 500)) / exact < 1


def test_random_lists_nearly_meet_massarts_lemma():
    lists = np.array(list(product([-1, 1], repeat=3)))
    assert np.isclose(
        best_of(2, 3), np.mean([rademacher(np.array(c)) for c in product(lists, lists)])
    )
    assert best_of(10**8, 1000) > 0.93 * massart(10**8, 1000**0.5, 1000)


def test_what_the_text_says_of_contraction():
    line, bent, folded, sign = (rademacher(new) / rademacher(values) for _, _, new in maps)
    assert np.isclose(line, 3) and bent < 2.99 and folded < 0.99 and sign > 5


def test_the_certificates_cross_at_every_size():
    for size, (training, _, limit) in results.items():
        counting = training + bounds.one_sided_radius(2**1024, size, delta)
        assert limit[0] < counting[0] and limit[-1] > counting[-1]


def test_the_vc_radius_is_chapter_8s():
    growth = 2 * sizes + 1
    assert np.allclose(radii["chapter 8"], 4 * bounds.uniform_radius(2 * growth, sizes, delta))


def test_the_radii_are_in_the_order_shown():
    assert (np.diff([*radii.values(), truth], axis=0) < 0).all()


def test_the_linear_bound_is_attained_on_orthonormal_points():
    signs = np.array(list(product([-1, 1], repeat=6)))
    assert np.isclose(rademacher(3 * signs / 6**0.5), linear_bound(3, 1, 6))


def test_the_fit_is_ridge_regression_at_some_penalty():
    from scipy.optimize import brentq
    from sklearn.linear_model import Ridge

    def ridge(alpha):
        return Ridge(alpha, fit_intercept=False).fit(X, y).coef_

    alpha = brentq(lambda alpha: np.linalg.norm(ridge(alpha)) - 0.3, 1, 1e4)
    assert np.allclose(fit(X, y, 0.3), ridge(alpha), atol=1e-6)


def test_what_the_text_says_of_the_regression():
    assert 0 < promised.argmin() < len(norms) - 1
    assert baseline < promised.min() < 1.35 * by_testing.min()
    fewer, more = (regression_radius(norms, 1, int(patients) + k, delta / 6) for k in (0, 1))
    assert (on_train + more).min() < baseline <= (on_train + fewer).min()
