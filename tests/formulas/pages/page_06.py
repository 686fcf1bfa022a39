"""The mathematics of chapter 6."""

import itertools

import pacnotes as pn
from pacnotes import bounds
from tests.formulas.chance import lift
from tests.formulas.pages import worlds_06 as worlds
from tests.formulas.pages.worlds_06 import holdout, large, page, srm
from tests.formulas.steps import assume, bind, case, let, same, says, tie
from tests.formulas.worlds import both, numbers

M_VAL = r"m_{\mathrm{val}}"
VAL = r"\hat R_{\mathrm{val}}"
LARGEST = {"H": pn.Histograms(256).size}


def pays(phrase, penalty=worlds.holdout_penalty, points=M_VAL, more=""):
    """The package's learner has this term under its root."""
    return tie(phrase, penalty, rf"\sqrt{{(@ {more} + \ln(1/\delta)) / (2 {points})}}")


def split(m, alpha):
    m_tr, m_val = pn.HoldOut([worlds.ZERO], alpha).split(m)
    return {"m_tr": m_tr, "m_val": m_val}


def fits(K, V):
    """The training runs of each algorithm, listed."""
    return {"refit": [*range(K), "all"], "cv": [*itertools.product(range(K), range(V)), "all"]}


PASSAGES = {
    "How many bins?": (
        worlds.stripes,
        says("there are @", "@ = |H|"),
        says("We consider @", r"@.right = |\mathrm{bins}|"),
        says("is @ whatever", r"\mathrm{risk} = @"),
        says("the rate @", r"\Pr[y \ne 1] = @"),
    ),
    "Hold-out selection": (
        large,
        bind("Look at what is missing", lambda: LARGEST),
        says("largest has @ members, so @", r"\ln @1 = @2"),
        pays("only for @"),
        tie("the theorem's penalty", worlds.holdout_penalty, "@{eq-6-holdout}.right"),
    ),
    "alg-6-holdout": (numbers(m=(10, 1000), alpha=(0.1, 0.9)), bind("Split the sample", split)),
    "thm-6-holdout": (
        holdout,
        says("least @, @ (eq-6-holdout)", r"\Pr[@2] \ge @1"),
        tie(
            "eq-6-holdout",
            lambda K, m_val, delta: page["radius"](K, m_val, delta),
            f"@.right - {VAL}(h_S)",
        ),
        says("least @, @ (eq-6-oracle)", r"\Pr[@2] \ge @1 = 1 - \delta - \delta"),
        tie("eq-6-oracle", lambda R, g, r: R[g] + 2 * r),
        says("$ has @ with probability at most @", rf"\Pr[@1] \le @2 = e^{{-2 {M_VAL} r^2}}"),
        says("gives @, except with probability @", r"\Pr[\neg @1] \le @2.left = \delta/K"),
        assume(
            "When neither step fails",
            rf"(\forall k: R(h_k) \le {VAL}(h_k) + r) \land {VAL}(g) \le R(g) + r",
            until="The middle line",
        ),
        says("and @ for", r"\Pr[\neg @{eq-6-oracle}] \le @ = \delta + \delta"),
    ),
    "quick check 1": (lambda: LARGEST, says("which cuts @", "@ = |H|")),
    "Structural risk minimisation": (
        srm,
        says("with probability @", r"|H_k| e^{-2m r_k^2} = @"),
        says("whose score @", r"\min_k @ = \hat R_S(h_S) + r_j"),
        bind("Had someone", large),
        tie(
            "bound with @",
            lambda H, m, delta: worlds.srm_penalty(H, 1, m, delta),
            r"\sqrt{(\ln|H| + @)/(2m)}",
        ),
        tie("place of @", worlds.srm_penalty, r"\sqrt{(\ln|H| + @)/(2m)}"),
        pays("an extra @", worlds.srm_penalty, "m", r"+ \ln|H|"),
        tie("Here is SRM by hand", worlds.srm_penalty, "@{eq-6-srm-penalty}.right"),
    ),
    "thm-6-srm": (
        srm,
        says("least @, @ (eq-6-srm)", r"\Pr[@2] \ge @1"),
        tie(
            "eq-6-srm",
            lambda r_, j: lift(lambda j: r_[j - 1], j),
            r"@.right - \hat R_S(h_S)",
        ),
        says("least @, @ (eq-6-srm-oracle)", r"\Pr[@2] \ge @1 = 1 - \delta - \delta"),
        tie("eq-6-srm-oracle", lambda R, h_star_, r_, i: R[h_star_[i - 1]] + 2 * r_[i - 1]),
        says("in $, @", r"E_1 = (\forall k: \forall h \in H_k: @)"),
        says("most @, and", r"\Pr[R(h) > \hat R_S(h) + r_k] \le @ = \delta / (K |H_k|)"),
        says("class gives @", r"\sum_{h \in H_k} e^{-2m r_k^2} = @"),
        says("event that @", "E_2 = (@)"),
        says("most @. Step", r"\Pr[\neg E_2] \le @.left = e^{-2m r_i^2}"),
        says("least @ both", r"\Pr[E_1 \land E_2] \ge @ = 1 - \delta - \delta"),
        assume("both events hold", r"E_1 \land E_2"),
    ),
    "Cross-validation": (
        lambda rng: worlds.cross_validation(rng, 5, 5),
        says("five-fold score @", r"\mathbb{E}[\hat R_{\mathrm{cv}}(k)] = @"),
        bind("pure noise", lambda rng: worlds.cross_validation(rng, p=0.5)),
        says("stays near @", r"\mathbb{E}[\hat R_{\mathrm{cv}}(k)] = @"),
    ),
    "prop-6-cv": (
        worlds.cross_validation,
        tie(
            "the other @",
            lambda m, V: float(sum(pn.CrossValidation([worlds.ZERO], V).split(m)[1:])),
            "@",
        ),
        says("points gives @", "@{eq-6-cv}.left = @"),
    ),
    "Who wins where": (
        lambda: {"b": pn.Stripes(7, snap=256).snap},
        says("multiple of @", r"b \cdot @ = 1"),
    ),
    "Random search": (
        large,
        tie("The draw does the job", worlds.search_penalty, "@{eq-6-search}.right"),
    ),
    "cor-6-search": (
        worlds.search,
        says("at least @ over the sample and the draw, @", r"\Pr[@2] \ge @1"),
        tie(
            "eq-6-search",
            lambda K, m, delta: bounds.one_sided_radius(K, m, delta),
            r"@.right - \hat R_S(h_S)",
        ),
        tie("eq-6-miss", page["all_miss"]),
        says("misses with probability @", r"\Pr[\text{first misses}] = @"),
    ),
    "Gibbs selection": (
        worlds.lottery,
        says("chance by @", r"\mathrm{odds} = @"),
        let("temperature. At @"),
        says("data are ignored", r"e^{-\beta m \hat R_S(h)} = 1"),
        let("$ is @"),
        says("explains why", r"e^{-\beta} = 0.25 / 0.75"),
        let("running problem, @"),
        says("has an excess risk", r"e^{-\beta} = 0.25 / 0.75"),
    ),
    "prop-6-gibbs": (
        worlds.lottery,
        says("at least @ over the lottery, @", r"\Pr[@2] \ge @1"),
        tie("eq-6-gibbs", lambda s: s, r"@.right - \hat R_S(g)"),
        case("So if @"),
    ),
    "Trying to break the certificates": (
        both(large, worlds.coins),
        says("is near @", r"\max_{u \in \{0.1, 0.2, \dots, 0.9\}} u(1 - u) = @ \cdot (1 - @)"),
        says("probability exactly @", r"\Pr[N \ge 1] = @"),
        pays("price of @"),
    ),
    "quick check 3": (
        lambda: {"listed": 30, "more": 10},
        let("certificate with @"),
        says("Is that valid", r"\ln K = 0"),
        let("and use @?"),
        says("Neither is covered", r"K = \mathrm{listed} + \mathrm{more}"),
        let("first needs @"),
        says("made the choice", r"K = \mathrm{listed}"),
        says("points with @", r"\ln @.right = 0"),
        let("points with @"),
    ),
    "Summary": (
        large,
        bind("Its certificate pays for", fits),
        pays("Hold-out | @"),
        says("| @ fits | | SRM", r"@ = |\mathrm{refit}|"),
        pays("SRM | @", worlds.srm_penalty, "m", r"+ \ln|H|"),
        says("| @ fits | | Random", r"@ = |\mathrm{cv}|"),
        pays("search | @", worlds.search_penalty, "m"),
    ),
    "ex-6-price": (
        numbers(K=(1, 5000), radius=lambda K, m, delta: page["radius"](K, 1, delta) / m**0.5),
        same("we need @", "m_val", rf"@ \iff \mathrm{{radius}}(K, {M_VAL}, \delta) \le 0.02"),
    ),
    "ex-6-srm": (large, tie("The term @", worlds.srm_penalty, r"\sqrt{(\ln|H| + @)/(2m)}")),
    "ex-6-average": (
        holdout,
        assume("candidates and @"),
        tie("eq-6-average", lambda R, g, K, m_val: R[g] + page["mean_radius"](K, m_val)),
        says("the gaps @", r"M = \max_k @"),
        says("is at most the square root", r"\mathbb{E}[M] \le @{eq-6-average}.right - R(g)"),
    ),
    "ex-6-infinite": (
        worlds.endless,
        says("sum of @", r"\sum_{k=1}^n @ = 1 - 1/(n + 1)"),
        says("failure probability @", r"|H_k| e^{-2m r_k^2} = @"),
        says("place of @", r"K \cdot @ = \delta"),
        says("$ has @", r"\Pr[\exists h \in H_k: @] \le \delta/(k (k + 1))"),
        says("because @ is @", "@1 = @2"),
        says("scores at most @", r"\hat R_S(h_1) + r_1 \le @ = r_1 + 1"),
    ),
    "ex-6-parity": (
        worlds.parity,
        let("With @", until="."),
        says("each with probability @", r"\Pr[C = 0] = @ = \Pr[C = 1]"),
        says("mean is @", r"\mathbb{E}[C] = @ = \Pr[y = 1]"),
        says("So for @", r"@ \iff \Pr[C = 0] > \delta"),
        says("penalty below @", r"@ = \Pr[y = 1]"),
    ),
    "ex-6-refit": (
        lambda: {},
        bind("If a training point", worlds.refit),
        says("With probability @", r"\Pr[N = 0] = @"),
        says("certificate is @", r"\mathrm{error} = @"),
        says("#. If @", r"@ \iff \mathrm{rejects}"),
        says(
            "false with probability @",
            r"\Pr[N = 0 \land \mathrm{rejects} \land \mathrm{error} + r < 1] = @.left",
        ),
    ),
    "ex-6-braver": (lambda: {}, let("eight at @")),
    "ex-6-posterior": (
        worlds.posterior,
        assume("probability @. Show"),
        says("is the Gibbs law", r"\beta > 0"),
        says("have probability @", r"\mathrm{chance} = @"),
        says("the factor @ ... proportional to @", r"\mathrm{chance} = @1 \cdot @2"),
        says("proportional to @. This is @", "p_h / p_g = @1 = @2"),
        let("$ at @"),
        says("which is @ at @", r"@1 = \ln((1 - \eta)/\eta)"),
        says("probability @. That", r"\Pr[\mathrm{draw} = \mathrm{target}] = @ \le \max_h p_h"),
    ),
}
