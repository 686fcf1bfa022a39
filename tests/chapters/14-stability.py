"""Checks on chapter 14, run in its kernel after its last cell."""

from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

VARIANTS = [
    {"m": 25, "lam": 0.001, "B": 10, "delta": 0.2},
    {"m": 400, "lam": 1, "B": 1, "delta": 0.01},
]


def test_newton_agrees_with_scikit_learn():
    for size, strength in [(40, 1e-4), (m, lam), (569, 1)]:
        rows = np.r_[0, 19, rng.integers(569, size=size - 2)]  # both labels
        model = LogisticRegression(
            C=1 / (2 * strength * size), fit_intercept=False, solver="newton-cg", tol=1e-12
        )
        theirs = model.fit(X[rows], y[rows]).coef_[0]
        assert np.allclose(regularised(population[rows], strength), theirs, atol=1e-5)


def test_newton_converges_at_the_weakest_penalty():
    for size in [20, 80, 320] * 40:
        Z = rng.choice(population, size)
        w = regularised(Z, strengths[0])
        assert np.allclose(Z.T @ expit(-Z @ w) / size, 2 * strengths[0] * w, atol=1e-9)


def test_the_opening_figure_shows_what_its_caption_says():
    assert toy_moves[0] > 10 * toy_moves[1]
    assert toy_moves[1] <= 1 / (0.05 * 16)
    assert (toy @ regularised(toy, 1e-4) > 0).all()
    assert 15 < regularised(toy, 1e-4)[1] < 28


def test_the_identity_is_checked_on_real_gaps():
    assert sides["λ = 0.01"][0] > 5 * sides["λ = 1"][0] > 0
    assert sides["first example"][0] > 0.05


def test_logistic_regression_can_nearly_attain_the_stability_bound():
    Z = np.tile([[1.0], [-1.0]], (50, 1))
    moved = abs(regularised(np.r_[Z[:-1], [[1.0]]], 5) - regularised(Z, 5))[0]
    assert 0.48 < moved / stability(1, 5, 100) <= 0.5  # its slope at zero is a half


def test_no_replacement_moves_the_tumour_weights_too_far():
    Z = rng.choice(population, m)
    w = regularised(Z, lam)
    for i in range(20):
        flipped = Z * np.where(np.arange(m) == i, -1, 1)[:, None]
        assert np.linalg.norm(regularised(flipped, lam) - w) <= stability(1, lam, m)


def test_the_tug_of_war_has_half_the_gap_allowed():
    assert np.isclose(tug_gap, stability(1, lam, m) / 2)


def test_the_two_dips_are_minimised():
    w = np.linspace(-1, 1, 4401) / lam
    for k in range(12):
        objective = -(k * np.maximum(w, 0) + (11 - k) * np.maximum(-w, 0)) / 11 + lam * w**2
        assert np.isclose(w[objective.argmin()], two_dips(k, 11, lam))


def test_the_certificate_is_hoeffdings_for_a_constant_learner():
    assert np.isclose(stable_radius(0, 1, m, delta), bounds.one_sided_radius(1, m, delta))
    r = stable_radius(0.01, 2, 50, delta) - 0.01
    assert np.isclose(np.exp(-2 * r**2 / (50 * (0.02 + 2 / 50) ** 2)), delta)


def test_the_explorer_shows_the_trade():
    weakest = []
    for size, found in curves.items():
        seen, true = found.mean(axis=1).T
        assert (
            (strengths[(seen + stability(1, strengths, size)).argmin()])
            > 5 * (strengths[true.argmin()])
        )
        assert abs(true - seen)[-1] < 0.02
        assert true[0] > true.min()
        weakest.append((true - seen)[4])
    assert weakest[0] > weakest[2] > 0


def test_no_short_sequence_beats_the_regret_bound():
    worst = max(tug(np.array(z), 1 / 3)[1] for z in product([-1, 1], repeat=9))
    assert np.isclose(worst, 3) and np.isclose(regret_bound(1, 1, 9, 1 / 3), 3)
    for found in regrets.values():
        assert (found <= regret_bound(1, 1, 100, steps) + 1e-9).all()


def test_small_steps_cost_nothing_more_against_the_zigzag():
    assert np.allclose(regrets["zigzag"][steps <= 0.1], 10)
    assert regrets["zigzag"][-1] > 40 and regrets["always right"][0] > 40


def test_the_best_weights_agree_with_scipy():
    ball = {"type": "ineq", "fun": lambda w: B**2 - w @ w}
    found = minimize(risk, np.zeros(30), constraints=ball, tol=1e-10)
    assert np.isclose(found.fun, risk(best), atol=1e-5)


def test_the_biased_coin_uses_much_of_each_bound():
    assert 0.5 < used.value < 0.8
    mean_weight = binom.pmf(heads, m, (1 + mu) / 2) @ z_bar * np.sqrt(m) / 2
    assert np.isclose(mu * (1 - mean_weight) / (2 * sgd_bound(1, 1, m)), 1 / 4)


def test_dials_escape_as_often_as_the_proof_says():
    none = (1 - 2**-8) ** dials
    assert 0.98 * delta < none <= delta
    assert escapes.covers(1 - none)


def test_the_exercises_have_these_answers():
    assert (ex_plan.m, ex_plan.m_sgd) == (40_000, 10_000)
    assert np.isclose(ex_mean.gap, 7 / 12)
    played = descend(lambda w, z: -z * (w @ z < 1), population, 2, 0.3)
    assert np.allclose(ex_hinge.hinge_sgd(X, 2 * y - 1, 2, 0.3), played.mean(axis=0))


@defaults_only
def test_the_certificate_is_loose_for_the_real_learner_and_close_for_the_coin():
    real = np.quantile(erm_gaps, 1 - delta) / erm_radius
    coin = np.quantile(coin_gaps, 1 - delta) / coin_radius
    assert real < 0.2 and 0.4 < coin < 1
