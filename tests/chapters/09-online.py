"""Checks on chapter 9: the dimension against its definition, and each bound where it is tight."""

VARIANTS = [{"n": 5, "T": 51, "noise": 0.4}, {"n": 40, "T": 2000, "noise": 0}]


def shatters_some_tree(V, depth):
    """The definition itself: try every input at every node, and follow every path."""

    def fits(tree, path):
        nodes = [0]
        for y in path[:-1]:
            nodes.append(2 * nodes[-1] + 1 + y)
        return any(all(h[tree[i]] == y for i, y in zip(nodes, path, strict=True)) for h in V)

    trees = product(range(len(V[0])), repeat=2**depth - 1)
    return any(all(fits(tree, p) for p in product([0, 1], repeat=depth)) for tree in trees)


def vc_dimension(V):
    points = range(len(V[0]))
    subsets = (s for size in range(len(V[0]) + 1) for s in combinations(points, size))
    return max(len(s) for s in subsets if len({tuple(h[x] for x in s) for h in V}) == 2 ** len(s))


def mistakes_on(learner, alive, xs, target):
    total = 0
    for x in xs:
        total += learner(alive, x) != target[x]
        alive = tuple(h for h in alive if h[x] == target[x])
    return total


def random_classes(points, number):
    pool = list(product([0, 1], repeat=points))
    for size in rng.integers(1, 14, number):
        yield tuple(pool[i] for i in sorted(rng.permutation(len(pool))[:size]))


@defaults_only
def test_ldim_is_the_depth_of_the_deepest_shattered_tree():
    for V in classes:
        depth = ldim(V)
        assert depth == 0 or shatters_some_tree(V, depth)
        assert depth == 3 or not shatters_some_tree(V, depth + 1)


def test_the_theorem_and_the_proposition_on_larger_classes():
    for V in random_classes(6, 100):
        assert game_value(V) == ldim(V) == most_mistakes(standard_optimal, V)
        assert vc_dimension(V) <= ldim(V) <= most_mistakes(halving, V) <= halving_bound(len(V))


def test_the_search_finds_the_worst_of_all_sequences():
    for V in random_classes(4, 8):
        for learner in (first_alive, halving, standard_optimal):
            games = product(product(range(4), repeat=4), V)
            assert most_mistakes(learner, V) == max(mistakes_on(learner, V, *g) for g in games)


def test_the_examples():
    for size in range(2, 18):
        V = thresholds(size)
        assert ldim(V) == most_mistakes(halving, V) == size.bit_length() - 1
    for size in range(2, 9):
        assert ldim(singletons(size)) == most_mistakes(halving, singletons(size)) == 1
    assert forced[first_alive] == n - 1
    assert halving_bound(16) == 4
    assert (ldim(five), ldim(four), ldim(five + four)) == (1, 2, 2)
    assert most_mistakes(halving, five + four) == 3
    assert (halving(five + four, 0), standard_optimal(five + four, 0)) == (1, 0)


def test_the_figure_shows_the_worst_games():
    for learner, mistakes in forced.items():
        assert len(worst_game(learner, thresholds(n))) == mistakes + 1


def test_an_even_split_is_not_the_best_question():
    def even(V):
        return max(disputed(V), key=lambda x: min(map(len, split(V, x))))

    assert ex_opponent.check(ask=even).verdicts["ask"].status == "wrong"


def test_the_tuned_bound_is_nearly_tight():
    beta = tuned_rate(2, 12)
    assert np.isclose(regret_bound(2, 12, beta), tuned_bound(2, 12))
    assert 0.7 < regret(exp_weights(every, beta), every).max() / tuned_bound(2, 12) <= 1


def test_each_term_of_the_bound_is_needed():
    bound = regret_bound(2, T, betas)
    assert np.all(np.maximum(too_slow, too_eager) <= bound)
    assert too_slow[0] > 0.8 * bound[0] and too_eager[-1] > 0.75 * bound[-1]


@defaults_only
def test_reference_values():
    assert np.isclose(too_slow[0], np.log(2) / betas[0], rtol=0.01)
    assert np.isclose(too_eager[0], betas[0] * T / 8, rtol=0.01)
    assert too_slow[0] > 0.95 * regret_bound(2, T, betas[0])
    assert too_eager[-1] > 0.85 * regret_bound(2, T, betas[-1])
    assert np.isclose(luck(T), np.sqrt(T / (2 * np.pi)), rtol=1e-3)
    assert regret(leader(alternating), alternating) == T / 2


def test_the_weights_are_gibbs_selection_and_the_leader_is_erm():
    X, y = problem.sample(51, rng)
    losses = losses_on(X, y)
    assert leader(losses)[50].argmax() == pn.ERM(H).fit(X[:50], y[:50]).index
    gibbs = pn.Gibbs(H, beta=0.5)
    picks = [gibbs.fit(X[:50], y[:50], rng).index for _ in range(2000)]
    assert pn.frequency(np.arange(9)[:, None] == picks).covers(exp_weights(losses, 0.5)[50])


def test_online_loss_estimates_the_converted_risk():
    for m in (25, 200):
        losses = losses_on(*problem.sample(1500 * m, rng)).reshape(1500, m, 9)
        p = exp_weights(losses, tuned_rate(9, m))
        gap = (p * (losses - problem.risk(H))).sum(axis=2).mean(axis=1)
        assert pn.average(gap, span=1 + excess.max()).covers(0)


def excess_by_round(m, trials=1500):
    """The excess risk of a draw from each p_t, with the draw averaged out, in each trial."""
    losses = losses_on(*problem.sample(trials * m, rng)).reshape(trials, m, 9)
    return exp_weights(losses, tuned_rate(9, m)) @ excess


games = [excess_by_round(m) for m in ms]
averaged = pn.average([g.mean(axis=1) for g in games], span=excess.max())


def test_the_curves_are_the_mean_round_and_the_last():
    final = pn.average([g[:, -1] for g in games], span=excess.max())
    for shown, truth in (mean_round, averaged), (last_round, final):
        assert np.all((shown.low <= truth.high) & (truth.low <= shown.high))
    assert np.all(averaged.high < batch_bound(9, ms))


def test_the_order_of_the_curves():
    assert np.all(erm < averaged.value)
    assert np.all(last_round.value < averaged.value)
    assert erm[-1] < last_round.value[-1] < mean_round.value[-1]


@defaults_only
def test_the_order_of_the_curves_is_beyond_doubt():
    assert np.all(erm < averaged.low)
    assert np.all(pn.average([g.mean(axis=1) - g[:, -1] for g in games], span=0.4).low > 0)


def test_the_exercises():
    assert (ex_rounds.thousand, ex_rounds.million) == (1382, 2764)
    assert np.isclose(ex_ties.answer, 100 / 4)
    assert ex_peek.mean < luck(12) - 1
    best = np.arange(7)
    assert np.allclose(2 * 0.75 ** ex_mercy.bound(2, best), 0.5**best)
    just_begun = tuned_bound(2, 2 ** np.arange(10)).sum()
    assert just_begun > 0.95 * (2 + np.sqrt(2)) * tuned_bound(2, 512)


@defaults_only
def test_the_explorer_jumps_where_it_starts():
    losses = losses_on(stream, (stream > 0.5) ^ (flips < 0.4))
    slow, fast = (abs(np.diff(exp_weights(losses, b), axis=0)).max() for b in (0.2, 5))
    assert slow < 0.06 and fast > 0.4
