"""Reference values, tightness, and the sentences of chapter 8 that describe numbers."""

VARIANTS = [
    {"epsilon": 0.15, "delta": 0.2, "noise": 0.1},
    {"epsilon": 0.02, "delta": 0.05, "noise": 0.4},
    {"epsilon": 0.25, "delta": 0.4, "noise": 0},
]


def test_thresholds_and_intervals_meet_sauers_sum():
    for m in range(1, 13):
        assert len(threshold_labellings(m)) == m + 1 == sauer(m, 1)
        assert len(interval_labellings(m)) == 1 + math.comb(m + 1, 2) == sauer(m, 2)


def test_the_counts_of_separable_labellings():
    assert [count_separable(X) for X in shapes.values()] == [8, 6, 14]
    assert count_separable([*triangle, (0.3, 0.3)]) == 14
    assert all(count <= sauer(m, 3) for m, count in enumerate(by_lines, 1))
    for n in [1, 2, 3]:
        assert count_separable(np.r_[np.zeros((1, n)), np.eye(n)]) == 2 ** (n + 1)
        assert count_separable(rng.integers(-9, 10, size=(n + 2, n))) < 2 ** (n + 2)


def test_sauers_lemma_is_exact_on_four_points():
    for d in range(5):
        assert size[dimension == d].max() == sauer(4, d)
    for m, d in product([10, 100, 10_000], [1, 3, 10]):
        assert sauer(m, d) <= sauer_polynomial(m, d)


def test_the_radii_invert_their_tails():
    for m, d, chance in product([50, 5000], [1, 10], [0.01, 0.2]):
        growth = sauer(2 * m, d)
        radius = vc_radius(growth, m, chance)
        assert math.isclose(vc_tail(growth, m, radius), chance)
        assert math.isclose(radius, 4 * pn.bounds.uniform_radius(2 * growth, m, chance))
        between_samples = sharper_radius(growth, m, chance) - 1 / math.sqrt(2 * m)
        assert math.isclose(vc_tail(growth, m, 2 * between_samples), chance)


def test_step_3_has_nearly_the_right_exponent():
    m, gap = 20_000, 0.2
    exact = 2 * stats.binom.sf(m / 2 + m * gap / 4, m, 0.5)
    step_3 = 2 * pn.bounds.hoeffding_tail(m, gap / 4)
    assert math.isclose(vc_tail(1, m, gap), 2 * step_3)
    assert 1 < math.log(exact) / math.log(step_3) < 1.05


def test_reference_values():
    assert pn.least_sample_size(lambda m: vc_radius((2 * m) ** 10, m, 0.05) <= 0.05) == 452_957
    assert round(vc_radius(6401, 3200, 0.05), 3) == 0.181
    assert round(sharper_radius(6401, 3200, 0.05), 3) == 0.103


def test_the_staircase_holds_the_largest_gap():
    t, R, R_hat = risk_curves(20)
    assert np.allclose(R, noise + (1 - 2 * noise) * abs(t - 0.5))
    assert np.allclose(np.sort(abs(np.diff(R_hat)))[-20:], 1 / 20)


@defaults_only
def test_the_band_holds_and_is_not_absurdly_wide():
    for m in vc_band:
        curves = (risk_curves(m) for _ in range(400))
        gap = np.array([abs(R - R_hat).max() for _, R, R_hat in curves])
        assert pn.frequency(gap > sharper_radius(2 * m + 1, m, delta)).high < 0.05
        assert pn.frequency(gap > vc_band[m] / 15).low > delta
        assert 4 < vc_band[m] / real_band[m] < 10


def test_the_consistent_bound_is_three_times_too_cautious():
    m = np.arange(800, 50_001)
    exact, bound = 2 * 0.99**m - 0.98**m, consistent_tail(2 * m + 1, m, 0.01)
    assert np.all(exact <= bound)
    assert 2.8 < np.log(exact[-1]) / np.log(bound[-1]) < 3.2


def test_the_growth_of_stumps():
    cuts = [x > t for x in rng.random((3, 8)) for t in [-1, *x]]
    by_stumps = {tuple(c ^ flip) for c in cuts for flip in (False, True)}
    assert 2 * 8 <= len(by_stumps) <= tree_growth(s=1, n=3, m=8) == 4 * 3 * 9


def test_the_geometry_agrees_with_fresh_points():
    for task, m in (Trees(3, 5), 30), (Separators(5), 15):
        model = task.fit(*task.sample(m))
        X, y = task.sample(200_000)
        assert pn.frequency(model.predict(X) != y).covers(task.risk(model))


def is_rare(events):
    """Whether the chance is below 0.1. A hundred looks at 1e-8 mislead once in a million."""
    seen = []
    for _ in range(100):
        seen += list(events(50))
        chance = pn.frequency(seen, false_alarm=1e-8)
        if not chance.covers(0.1):
            return chance.high < 0.1
    raise RuntimeError("too close to 0.1 to tell")


def is_enough(key, m):
    return is_rare(lambda n: risks(cases[key], m, n) > 0.05)


@defaults_only
def test_the_measured_sizes_lie_between_too_few_and_enough():
    brackets = {("stump, n", n): (12, 44) for n in [1, 10, 100]}
    brackets |= {("tree, s", 2): (25, 140), ("linear, n", 2): (12, 60)}
    brackets |= {("tree, s", 4): (60, 290), ("linear, n", 6): (50, 180)}
    brackets |= {("tree, s", 6): (140, 400), ("linear, n", 18): (160, 360)}
    for key, (few, plenty) in brackets.items():
        assert not is_enough(key, few) and is_enough(key, plenty)
        assert asks[key] / 100 < few < m_real[key] < plenty < asks[key] / 10


def test_what_is_expensive():
    assert m_real["linear, n", 18] > 2 * m_real["linear, n", 2]
    assert m_real["tree, s", 6] > m_real["tree, s", 2]
    assert min(ratio.values()) > 5


@defaults_only
def test_large_trees_are_often_inconsistent_and_the_other_learners_are_not():
    assert not is_rare(lambda n: [not is_consistent(Trees(6, 6), 200) for _ in range(n)])
    for task, m in (Trees(1, 100), 44), (Separators(18), 300):
        assert pn.frequency([is_consistent(task, m) for _ in range(150)]).low > 0.75


def test_waves_shatter_ten_points():
    for y in product([0, 1], repeat=10):
        assert np.array_equal(np.sin(np.pi * wave(y) * 2.0 ** np.arange(1, 11)) < 0, y)


def test_the_exercises_claims():
    for five in rng.random((100, 5, 2)):
        extreme = {*five.argmin(axis=0), *five.argmax(axis=0)}
        assert len(extreme) < 5 and np.all(np.ptp(five[list(extreme)], 0) == np.ptp(five, 0))
    K, vc = round(10**ex_finite.power), vc_radius(2001, 1000, 0.05)
    assert math.isclose(pn.bounds.uniform_radius(K, 1000, 0.05), vc)
    assert pn.bounds.uniform_radius(2**64, 1000, 0.05) < vc
    for m, k in product(range(1, 11), [1, 2, 3]):
        Y = np.array(list(product([0, 1], repeat=m)))
        assert np.sum((np.diff(Y, prepend=0) == 1).sum(axis=1) <= k) == sauer(m, 2 * k)
    assert (ex_stumps.at_most, ex_midpoint.m) == (16, 22)
    failed = risks(Trees(1, 1), 10, 500) > 0.05
    assert pn.frequency(failed).covers(ex_midpoint.failure(10, 0.05))
    assert np.allclose(np.diff(ex_unkind.sizes), np.log(10) / -np.log(0.94), atol=2)
