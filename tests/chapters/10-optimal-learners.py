"""Reference values, tightness, and the sentences of chapter 10 that describe numbers."""

from itertools import combinations, product

VARIANTS = [
    {"d": 3, "N": 60, "delta": 0.01, "noise": 0.1},
    {"d": 8, "N": 500, "delta": 0.3, "noise": 0.4},
    {"d": 5, "N": 40, "delta": 0.05, "noise": 0},
]


def test_the_price_of_confidence_is_exact():
    for runs, first in zip(both, [0, 2 * floor], strict=True):
        assert pn.frequency(runs.risk["prefers c0"][0] > epsilon).covers(first)
        assert pn.frequency(runs.risk["tosses"][0] > epsilon).covers(floor)
    for accuracy, chance in product([0.001, 0.1, 0.25], [1e-6, 0.01, 0.4]):
        size = confidence_size(accuracy, chance)
        assert confidence_floor(size, accuracy) >= chance >= confidence_floor(2 * size, accuracy)


def test_the_pictured_vote_errs_less_than_its_voters():
    assert vote(shown, thirds(96), 24, 4).sum() <= 3


def test_the_exact_risks_agree_with_every_sample_of_a_tiny_factory():
    assert np.flatnonzero(bad_erm([[0, 2, 2, 5]], N=10, d=4)).tolist() == [1, 3, 4, 6]
    samples = np.array(list(product(range(4), repeat=6)))
    assert np.isclose(bad_erm(samples, 4, 2).mean(), erm_risk(4, 2, 6))
    assert np.isclose(np.mean([vote(X, thirds(6), 4, 2) for X in samples]), three_risk(4, 2, 6))


def test_the_sizes_invert_their_tails():
    assert stuck(needed) <= delta < stuck(needed - 1)
    tail = pn.bounds.consistent_failure_bound
    assert tail(size_H, enough, epsilon) <= delta < tail(size_H, enough - 1, epsilon)


@defaults_only
def test_the_bounds_are_nearly_tight():
    assert few < needed < enough < 1.1 * needed
    assert three < single
    assert three_bound(d, 0, m_vote) < 1.7 * three


def test_the_larger_votes_beat_three():
    assert max(risk["bagging"].value, risk["Hanneke"].value) < three


def test_the_bad_erm_climbs_through_the_votes_bound():
    assert np.all(np.diff(erm_units) > 0.3)
    assert ceiling < erm_units[-1]
    assert erm_units[0] < three_units[0]


def test_the_voters_risk_grows_and_the_area_does_not():
    starts = [profile[0] for profile in profiles.values()]
    areas = [profile[1:].mean() for profile in profiles.values()]
    assert starts == sorted(starts) and areas == sorted(areas, reverse=True)
    assert 350 < 9 * region_bound(1, np.arange(0.5, 10**4) / 10**4).mean() <= 351
    assert np.all(three_units * d / ms <= expectation_bound(d, ms))


def is_an_orientation(rule):
    v, i = np.indices(rule.shape)
    return np.all(rule != rule[v ^ 2**i, i])


def test_mending_succeeds_just_when_the_lemma_says():
    sets = [W for size in range(1, 9) for W in combinations(range(8), size)]
    edges = [sum((u ^ v).bit_count() == 1 for u, v in combinations(W, 2)) for W in sets]
    outcomes = set()
    for allowed in rng.integers(4, size=(100, 8)):
        possible = all(n <= allowed[list(W)].sum() for W, n in zip(sets, edges, strict=True))
        rule = mend(towards_class(rng.integers(3, size=8)), allowed)
        outcomes.add(possible)
        assert (rule is not None) == possible
        assert rule is None or (is_an_orientation(rule) and np.all(rule.sum(axis=1) <= allowed))
    assert outcomes == {True, False}


def test_the_vc_dimension_is_the_least_budget():
    for dim in 1, 2, 3:
        far = (cube(12).sum(axis=1) - dim).clip(0)
        rule = mend(towards_class(far), np.where(far == 0, dim, 12))
        assert rule[far == 0].sum(axis=1).max() / 12 == inclusion_bound(dim, m=11)
        assert mend(towards_class(far), np.where(far == 0, dim - 1, 12)) is None


def test_the_quoted_bound_needs_billions_of_examples():
    assert beats_a_coin(0) > 2e9
    for tau, power in (0, 10), (0.25, 19):
        below, above = (agnostic_bound(tau, 1, 10**k, 0.05) for k in (power, power - 1))
        assert below < 0.5 <= above


def test_the_rules_meet_their_budgets_and_no_smaller_ones():
    for n, rule in rules.items():
        far = threshold_distances(n).min(axis=0)
        assert is_an_orientation(rule) and np.all(rule.sum(axis=1) <= budget(far, 1, 1))
    assert mend(rules[9], budget(threshold_distances(9).min(axis=0), 1, 0.999)) is None
    assert np.any(towards_class(rho).sum(axis=1)[rho > 0] > 2 * rho[rho > 0])


def test_the_worked_example_follows_the_figure():
    assert {"110>010", "100>110", "100>101"} <= set(arrows)


def test_the_toy_learner_follows_its_algorithm():
    for _ in range(100):
        (X, y), new = problem.sample(24, rng), rng.random(50)
        x = np.r_[X[15:], new]
        votes = sum(voter(X[:t], y[:t])(x) for t in range(8, 16))
        outwards = sorted(range(10), key=lambda j: abs(j - 4.25))
        best = min(outwards, key=lambda j: np.sum((votes[:9] >= j) != y[15:]))
        assert np.array_equal(toy_learner(X, y)(new), votes[9:] >= best)


def test_the_race_agrees_with_the_package():
    rivals = {"ERM": pn.ERM(H), "Split-PAC": pn.SplitPAC(H)}
    runs = pn.simulate(problem, rivals, m=24, trials=10_000, rng=rng)
    assert pn.average(runs.risk["ERM"], span=0.5 - noise).covers(erm)
    assert pn.average(runs.risk["Split-PAC"], span=0.5 - noise).covers(split)
    assert noise < by_degrees and erm < split and erm < toy.low


def test_the_exercises_claims():
    p = np.arange(1, 100) / 100
    assert np.array_equal(two_of_three(p) > p + 1e-12, p > 1 / 2)
    errs = np.c_[1 - np.eye(3), np.zeros((3, 17))]  # 20 equally likely points
    assert np.allclose(errs.mean(axis=1), 0.1)
    assert np.isclose((errs.sum(axis=0) >= 2).mean(), 1.5 * 0.1)
    assert ex_random.risk < ex_random.before / 5
    needs = ex_nine.needed
    assert confidence_floor(needs, 0.01) <= 0.001 < confidence_floor(needs - 1, 0.01)
    for size in 20, 100, 500:
        law = unseen_law(size, math.floor((size - 1) * math.log(size / 8)))
        names_it = law @ (1 / np.arange(1, size + 2))  # a proper learner's best chance
        assert 1 - names_it >= law[1:].sum() / 2 >= 1 / 4


@defaults_only
def test_the_toy_learner_is_improper():
    grid = np.linspace(0, 1, 501)
    samples = (problem.sample(24, rng=rng) for _ in range(200))
    assert any(np.any(np.diff(toy_learner(X, y)(grid)) < 0) for X, y in samples)
