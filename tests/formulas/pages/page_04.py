"""The mathematics of chapter 4."""

import numpy as np

from pacnotes import bounds
from tests.formulas.book import from_page
from tests.formulas.chance import Space, expect, lift
from tests.formulas.steps import assume, bind, confidence, example, grows, let, same, says, tie
from tests.formulas.worlds import (
    binomial,
    both,
    distribution,
    draws,
    finite_class,
    kl,
    levels,
    numbers,
    sizes,
    small_class,
    with_erm,
)

page = from_page("04-inconsistent")
SLOW = "@{eq-4-agnostic-size}.right"
FAST = r"\ln\delta / \ln(1 - \varepsilon)"  # examples needed to expose a risk of ε, with no noise


def costs(phrase, quantity):
    return grows(phrase, quantity, r"\varepsilon", ("10^{-6}", "10^{-9}"))


def share(phrase):
    """Chapter 3's radius at this share of δ is the uniform radius."""
    return says(phrase, r"\sqrt{\ln(2/(@))/(2m)} = @{eq-4-uniform}.right")


def radius(rng, m):
    return {"r": rng.uniform(-0.2, 1.5) / m**0.5}


def weights(rng, H):
    return {"w": dict(zip(H, distribution(rng, len(H)) * rng.choice([1, 0.8]), strict=True))}


def code(rng, H):
    """The lengths of a prefix-free code, and the chance that a random string starts with a word."""
    lengths = [0]
    while len(lengths) < len(H):
        lengths += [lengths.pop(rng.integers(len(lengths))) + 1] * 2
    spare = int(rng.integers(2))  # every word ends in 0, so half of the strings start with none
    ell = {h: length + spare for h, length in zip(H, lengths, strict=True)}
    return {"ell": ell, "covered": 0.5 if spare else 1}


def two_hypotheses(rng):
    """They differ on a share s of the inputs, where h* has the clean label."""
    s, eta = rng.uniform(0, 1), rng.choice([0, rng.uniform(0, 0.5)])
    x_i, flipped = Space([1 - s, s])([0, 1]), Space([1 - eta, eta])([0, 1])
    g, h_star = (lambda x: x), (lambda x: 0)
    epsilon = expect(x_i != flipped) - eta
    return levels(rng) | locals() | {"x_": lambda i: x_i, "y_": lambda i: flipped, "i": 1, "H": 2}


def total(rng, W_):
    """The sum W of m independent copies of the score."""
    m, law = int(rng.integers(1, 4)), {v: expect(W_(1) == v) for v in (-1, 0, 1)}
    return {"m": m, "W": lift(sum, draws(law, m))}


def dyadic(rng):
    """The thresholds of each level, and their descriptions."""
    level, seen = {}, set()
    for k in range(1, 8):
        level[k] = sorted({i / 2**k for i in range(1, 2**k)} - seen)
        seen |= set(level[k])
    word = {
        t: "1" * (k - 1) + "0" + bin(len(row) + i)[3:]
        for k, row in level.items()
        for i, t in enumerate(row)
    }
    j = int(rng.integers(1, 8))
    ones, _, rest = word[level[j][-1]].partition("0")
    named = {text: t for t, text in word.items()}
    return {"L_": level, "j": j, "ones": ones, "rest": rest, "named": lambda n: named[str(n)]}


def unrelated(rng):
    m, H = int(rng.integers(1, 12)), list(range(rng.integers(1, 4)))
    world = with_erm(rng, H, dict.fromkeys(H, 0.5), {h: binomial(m, 0.5) / m for h in H})
    r = rng.uniform(0, 0.5)
    return world | {"m": m, "r": r, "B_": lambda h: abs(0.5 - world["hat_R_S"][h]) > r}


def sloppy(rng, H, R, hat_R_S):
    """The worst hypothesis whose empirical risk is within gamma of the least."""
    gamma = rng.uniform(0, 0.5)

    def worst(*rates):
        return max((h for h, q in zip(H, rates, strict=True) if q <= min(rates) + gamma), key=R.get)

    return {"gamma": gamma, "h_S": lift(worst, *(hat_R_S[h] for h in H))}


def near_the_limit(rng):
    """An empirical risk q under a risk p, with a budget a that is just enough or a little more."""
    p = rng.uniform(0.3, 0.99) ** 3
    # Any nearer to p, and (p - q)² is too small for the checker to tell its two sides apart.
    q = p * rng.choice([0, rng.uniform(0, 0.95), rng.uniform(0.9, 0.95)])
    a = kl(q, p) * rng.choice([1, 1.5, 0.7])
    return {"p": p, "q": q, "a": a, "u": rng.uniform(q, p), "v": p - q, "kl": kl}


PASSAGES = {
    "The inconsistent case": (sizes, costs("grow like @", SLOW), costs("and when @", FAST)),
    "Uniform convergence": (sizes, share("most @. By"), share("radius with @")),
    "ERM is nearly as good as the best": (
        finite_class,
        says("excess risk, @", r"@ = R(h_S) - \min_h R(h)"),
        says("far as @", r"r = \Delta_S"),
        says("far as @", r"R(h_S) - R(h^*) \le @"),
    ),
    "quick check 3": (
        sizes,
        costs("takes about @", "@{eq-4-uniform-size}.right"),
        costs("can about @", r"\ln\delta / \ln(1 - 2\varepsilon + \sqrt3 \varepsilon)"),
    ),
    "A certificate with no slack": (sizes, share("it at @")),
    "Summary": (
        sizes,
        costs("labels. The @", SLOW),
        costs("pays only @", FAST),
        grows("rate. The @", SLOW, "H", ("10^{100}", "10^{200}")),
    ),
    "One sample, nine verdicts": (finite_class,),
    "thm-4-uniform": (
        finite_class,
        says("With probability at least @, ... satisfies @", r"\Pr[\forall h \in H: @2] \ge @1"),
        says("with probability at least @, ... satisfies @", r"\Pr[\forall h \in H: @2] \ge @1"),
        tie("eq-4-uniform", lambda H, m, delta: bounds.uniform_radius(len(H), m, delta)),
        tie(
            "eq-4-one-sided",
            lambda H, m, delta: bounds.one_sided_radius(len(H), m, delta),
            r"@.right - \hat R_S(h)",
        ),
        bind("Let $ be finite", radius),
        confidence("With probability at least @"),
        confidence("with probability at least @"),
        assume("Take any @"),
        says("bad event that @", "B_h = (@)"),
        says("applies, and @", "|H| @.right = @{eq-4-tail}.right"),
        says("exactly when at least one", r"\Delta_S > r \iff \exists h \in H: B_h"),
        says(
            "one-sided bound @",
            r"2 |H| @.right = @{eq-4-tail}.right"
            r"\land @.left + \Pr[\hat R_S(h) - R(h) > r] = \Pr[B_h]",
        ),
        same("equals $ when @", "r", r"@{eq-4-tail}.right = \delta \iff @"),
        same("equals $ when @ ... says that @", "r"),
        same("says that @", "r", r"@ \iff r = @{eq-4-uniform}.right"),
    ),
    "thm-4-uniform-size": (
        finite_class,
        says("at least @ ... provided that @", r"@2 \implies \Pr[\Delta_S \le \varepsilon] \ge @1"),
        tie(
            "eq-4-uniform-size",
            lambda H, epsilon, delta: bounds.uniform_sample_size(len(H), epsilon, delta),
        ),
        confidence("at least @"),
        says("eq-4-uniform-size", r"@ \iff @{eq-4-uniform}.right \le \varepsilon"),
        says("Multiply by @", r"@{eq-4-uniform-size}.right \cdot @ = @{eq-4-uniform}.right^2"),
    ),
    "thm-4-two-gaps": (finite_class,),
    "thm-4-erm": (
        finite_class,
        says("at least @, @ (eq-4-erm)", r"\Pr[@2] \ge @1"),
        confidence("at least @, $ (eq-4-erm)"),
        confidence("at least @, the worst gap"),
        says("eq-4-agnostic-size", r"@ \iff @{eq-4-erm}.right \le \varepsilon"),
        tie("eq-4-erm", lambda H, m, delta: bounds.agnostic_bound(len(H), m, delta)),
        says(
            "eq-4-agnostic-size",
            r"@ \implies \Pr[R(h_S) - R(h^*) \le \varepsilon] \ge 1 - \delta",
        ),
        tie(
            "eq-4-agnostic-size",
            lambda H, epsilon, delta: bounds.agnostic_sample_size(len(H), epsilon, delta),
        ),
        says("at least @, the worst gap", r"\Pr[\Delta_S \le @{eq-4-uniform}.right] \ge @"),
        says("a worst gap of @. Putting @", r"2 @1 = \varepsilon = 2 @2"),
        same("asks for @", "m", r"@{eq-4-agnostic-size} \iff @"),
    ),
    "Why 1/ε became 1/ε²": (
        two_hypotheses,
        costs("table grows like @", FAST),
        costs("last like @", SLOW),
        bind("The total therefore", total),
        says("has mean @ ... at most @", r"\mathbb{E}[W] = @1 \land \mathrm{Var}[W] \le @2^2"),
        says("which takes a few times @", r"(@ \varepsilon)^2 = @ s"),
        says("Then @, and @ is chapter 2's @", r"\eta = 0 \implies @1 \land @2 = @3"),
        says("Then @, and", r"@ \iff \eta = 0"),
        says("errs with probability @ and", r"\Pr[g(x_i) \ne y_i \mid x_i = 1] = @"),
        says("by about @, ... like @", r"s/\varepsilon^2 = @1 \cdot @2"),
        says("be 1 with probability @", r"@ - (1 - @) = \varepsilon"),
        let("Now @"),
        says("the cost grows like @", r"s/\varepsilon^2 = @"),
        confidence("positive with probability @"),
        example("so take @"),
    ),
    "The bound against the truth": (
        unrelated,
        says("What about @", r"e^{@} = |H|"),
    ),
    "When the bound says nothing": (
        both(sizes, numbers(b=(1, 9))),
        says("when @ is about @", r"@{eq-4-uniform}.right^2 = (@1 + \ln(2/\delta))/@2"),
        bind("Cut", lambda rng: {"b": (b := int(rng.integers(5))), "H": [*np.ndindex(*[2] * b)]}),
        says("one of at most @", r"\log_2 @ = 100000 \cdot 32"),
        bind("When it is silent", lambda: {"H": ["the network"]}),
    ),
    "Occam's razor": (
        both(small_class, dyadic),
        bind("Give each", weights),
        says("share be @", r"\sum_h @ = \delta \sum_h w(h)"),
        says("1 holds @. Level 2 holds @ and @", r"L_1 = \{@1\} \land L_2 = \{@2, @3\}"),
        says("holds the @ odd multiples of @", r"|L_j| = @1 \land \min(L_j) = @2"),
        says("with @ ones ... use @ more", r"|\mathrm{ones}| = @1 \land |\mathrm{rest}| = @2"),
        says("So @ is 0", r"@ = \mathrm{named}(0)"),
        says("@ is 100 and @", r"@1 = \mathrm{named}(100) \land @2 = \mathrm{named}(101)"),
        says("takes @ bits", r"|\mathrm{ones}| + 1 + |\mathrm{rest}| = @"),
        says("threshold is @", r"3 \cdot @ = 1"),
    ),
    "thm-4-weighted": (
        finite_class,
        bind("Let $ be finite", weights),
        says("at least @, ... satisfies @", r"\Pr[\forall h \in H: @2] \ge @1"),
        confidence("at least @"),
        says(
            "it with probability at most @", r"@.left = \delta \sum_h w(h) \land @.right = \delta"
        ),
        tie("eq-4-weighted", lambda w, h, m, delta: page["weighted_radius"](w[h], m, delta)),
        says("Call the right side", "r(h) = @{eq-4-weighted}.right"),
        says(
            "with probability at most @. The", r"\Pr[\neg @{eq-4-weighted}] \le e^{-2m r(h)^2} = @"
        ),
    ),
    "thm-4-occam": (
        finite_class,
        bind("Fix a prefix-free", code),
        says("at least @, ... satisfies @", r"\Pr[\forall h \in H: @2] \ge @1"),
        tie("eq-4-occam", lambda ell, h, m, delta: bounds.one_sided_radius(2 ** ell[h], m, delta)),
        confidence("at least @"),
        says("events, and @", r"@.left = \mathrm{covered} \land @.right = 1"),
        bind("Imagine", lambda ell, h: {"N": binomial(ell[h], 0.5)}),
        says("with probability @. It cannot", r"\Pr[N = \ell(h)] = @"),
    ),
    "quick check 4": (levels, says("weights of @", r"32 \cdot @ = 1")),
    "ex-4-prices": (
        numbers(H=1000),
        let("keeping @"),
        says("only through @", r"@ = \exp(\varepsilon^2 @{eq-4-agnostic-size}.right / 2)"),
        says("both double @ ... raises @, which", "@1 = @2 = 40000"),
        says("each adds @", r"@{eq-4-agnostic-size}.right + @ = 2\ln(4|H|/\delta)/\varepsilon^2"),
    ),
    "ex-4-certify": (
        numbers(H=[[61, 48, 55, 70]]),
        example("examples and @"),
        says("out the @", r"@ = \ln|H|"),
    ),
    "ex-4-approximate": (
        finite_class,
        bind("Exact minimisation", sloppy),
        says("at most @", r"R(h_S) - R(h^*) \le @"),
        let("With @", until="."),
        let("take @"),
        says("excess risk is @. The certificate", r"@.right = 2(0.45 - 0.35) + \gamma"),
    ),
    "ex-4-sharper": (
        finite_class,
        says("at least @, @ (eq-4-sharper)", r"\Pr[@2] \ge @1"),
        confidence("at least @, $ (eq-4-sharper)"),
        tie("eq-4-sharper", lambda H, m, delta: page["sharper_bound"](len(H), m, delta)),
        example("For a million hypotheses and @"),
        says("least @, @. The third", r"\Pr[@2] \ge @1"),
        says("least @, @. By the union", r"\Pr[@2] \ge @1"),
        says(
            "least @, @. The third ... least @, @. By the union ... at least @. Join",
            r"(1 - @1) + (1 - @3) = 1 - @5 = \delta \land @1 = @3"
            r"\land @2.right - \hat R_S(h_S) + @4.right - R(h^*) = @{eq-4-sharper}.right",
        ),
        example("for a million hypotheses and @"),
    ),
    "ex-4-costs": (
        both(sizes, numbers(C=(1, 9), y=(0, 3), over_y=range(4))),
        says("cost be @", r"\max_{y, y'} @ = 3 \land \min_{y, y'} @ = 0"),
        example("with @? Chapter"),
        says("multiplied by @", r"@ / \varepsilon^2 = 1/(\varepsilon/C)^2"),
    ),
    "ex-4-between": (
        both(finite_class, numbers(u=(0.0, 1.0), v=(0.0, 1.0))),
        bind("Put", numbers(p=(0.0, 1.0), q=(0.0, 1.0)), until="Write"),
        confidence("at least @, every $ in"),
        confidence("at least @, every $ has"),
        says("at least @, every $ in $ satisfies @", r"\Pr[\forall h \in H: @2] \ge @1"),
        tie("eq-4-between", lambda hat_R_S, h, a: lift(page["between_bound"], hat_R_S[h], a)),
        bind("In chapter 3", near_the_limit, until="Write"),
        says("integral of @", r"\mathrm{kl}(q, p) = \int_q^p @ \, du"),
        says("in place of @", r"\max_{u \in [0, 1]} u(1-u) = @"),
        says("inequality for @", "@ = v"),
        says("Use the kl limit at @", r"\ln(1/@)/m = a"),
        bind("With probability at least $, every $ has", lambda: {"kl": kl}),
        says(
            "at least @, every $ has either @ ... second case @",
            r"\Pr[\forall h \in H: @2 \lor @3] \ge @1",
        ),
        says("has either @", r"@ \iff R(h) \le \hat R_S(h)"),
        bind("Also", near_the_limit),
        bind("Also", lambda h, q: {"hat_R_S": {h: q}}),
        says("integral of @ ... Also @", r"@1 = (u - q)/@2.left \land @2.right = p"),
        says("integral, so @", r"@.right = \int_q^p (u - q)/p \, du"),
        same("this reads @", "a", r"@ \iff a \ge (p - q)^2/(2p)"),
        same("this reads @ ... square gives @", "a"),
        says("roots, so @", "q + @.right = @{eq-4-between}.right"),
        assume("Also", r"\mathrm{kl}(q, p) \le a", until="At $ the bound"),
        let("At $ the bound", r"a = \ln(|H|/\delta)/m"),
        let("At @ the bound is"),
        says("the bound is @", r"q + \sqrt{2aq} + 2a = @"),
        grows("chapter 2's @", r"\ln(|H|/\delta)/m"),
        let("Near @"),
        says("Near @", "@.left = q = 1 - q"),
        grows("this chapter's @", "@{eq-4-uniform}.right"),
        example("examples and @"),
    ),
    "ex-4-razor": (
        finite_class,
        bind("Let", weights),
        says("with @ in place", r"r(h) = \sqrt{(\ln(1/w(h)) - \ln(@))/(2m)}"),
        says("with @ in place", r"2 @ = \delta"),
        confidence("at least @, the risk"),
        let("minimise @", r"h_S = \arg\min_h @"),
        says("at least @, the risk ... at most @", r"\Pr[\forall h \in H: R(h_S) \le @2] \ge @1"),
        says(
            "With @ for each ... at least @",
            r"\Pr[\forall h \in H: |R(h) - \hat R_S(h)| \le r(h)] \ge 1 - 2 @1 = @2",
        ),
        assume("On such a sample", r"\forall h \in H: |R(h) - \hat R_S(h)| \le r(h)"),
    ),
    "ex-4-cheat": (numbers(h=0), says("for @ hypotheses", r"@ = 2^{\ell(h)}")),
}
