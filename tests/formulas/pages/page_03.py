"""The mathematics of chapter 3."""

import numpy as np
from scipy.stats import binom

from pacnotes import bounds
from pacnotes.experiments.estimates import FALSE_ALARM
from tests.formulas.book import from_page
from tests.formulas.chance import expect
from tests.formulas.pages.worlds_03 import (
    coin,
    contest,
    for_the_lemma,
    frequency,
    limits,
    no_errors,
    one_flip,
    one_test,
    pair,
    patients,
    summands,
    taylor_point,
    variable,
)
from tests.formulas.steps import (
    assume,
    bind,
    confidence,
    example,
    grows,
    let,
    mention,
    same,
    says,
    solve,
    tie,
)
from tests.formulas.worlds import (
    binomial,
    both,
    levels,
    numbers,
    sizes,
)

page = from_page("03-hoeffding")
SIZE = "@{eq-3-size}.right"
RADIUS = "@{eq-3-two-sided}.right"
CLEAN = r"\ln(1/\delta)/m"


def costs(phrase):
    return grows(phrase, SIZE, r"\varepsilon", ("10^{-6}", "10^{-9}"))


def early(phrase, until, *symbols):
    """Values for symbols that the passage defines later, so that an early use is false."""
    return bind(phrase, numbers(**dict.fromkeys(symbols, (0.1, 0.9))), until=until)


PASSAGES = {
    "A test is a sequence of coin flips": (one_test,),
    "From an average to a tail": (
        coin,
        early("All our bounds", "Our tail", "q"),
        bind("A classifier of risk", lambda: {"N": binomial(100, 0.25)}, until="That is feeble"),
        says("this says @", r"@.right = \mathbb{E}[N]/35 \land @.left = \Pr[N \ge 35]"),
        says("at @ is", r"(\hat R_S(h) - p)^2 \ge @.right \iff |\hat R_S(h) - p| \ge \varepsilon"),
        says("divided by @", "@ = t"),
        says("has variance @", r"@ = \mathrm{Var}[\hat R_S(h)]"),
        says("Since @", r"\max_{p \in [0, 1]} @.left = @.right"),
        tie("eq-3-chebyshev", page["chebyshev"]),
        mention("the quantity @"),
        bind("One flip has", one_flip),
        let("With @"),
        says(
            "method gives @",
            r"@.left = \Pr[N \ge t] \land @.right = e^{-\lambda t} \mathbb{E}[e^{\lambda N}]",
        ),
        says("rate reaches @", r"\hat R_S(h) \ge @.right \iff \hat R_S(h) - R(h) \ge \varepsilon"),
    ),
    "thm-3-markov": (
        variable,
        assume("for every @"),
        tie("eq-3-markov", lambda W, t: page["markov"](expect(W), t)),
        says("$ with @", r"@ \le W"),
        says("with @. When @", r"(@2 \implies @1 = t) \land (\neg @2 \implies @1 = 0)"),
        says("expectations gives @", r"@.left = t \cdot @{eq-3-markov}.left"),
    ),
    "thm-3-chernoff": (
        lambda rng: variable(rng, low=-2.0),
        assume("and any @"),
        tie(
            "eq-3-chernoff",
            lambda W, lam, t: page["chernoff"](expect(np.exp(lam * W)), lam, t),
        ),
        says("The function @", "f = (@)"),
        says("The function @", r"f'(w) > 0"),
        says("so @ is the same event as @", r"@1 \iff @2"),
        says("The variable @", "f(W) = @ > 0"),
    ),
    "Hoeffding's lemma": (
        lambda rng: {"s": rng.uniform(0.01, 0.1), "varphi": lambda s: page["phi"](s, 0.5)},
        says("is exactly @", r"\varphi''(0) = @"),
        says("is almost @", r"\varphi(s) \approx @"),
    ),
    "thm-3-lemma": (
        for_the_lemma,
        early("If $ takes", "Step 3", "u", "xi"),
        tie("eq-3-lemma", page["mgf_bound"]),
        says("If @, both", r"@ \iff @{eq-3-lemma}.left = @{eq-3-lemma}.right = 1"),
        says("If @, both ... suppose that @", r"@2 \iff \neg @1"),
        assume("suppose that @"),
        says("which lies in", r"0 \le Y \le 1 \land \mathbb{E}[Y] = p"),
        says("show that @", "@.left = @{eq-3-lemma}.left \\land @.right = @{eq-3-lemma}.right"),
        says("The function @", "f = (@)"),
        says("end points: @", r"f(Y) = @.left \land @.right = (1 - Y) f(0) + Y f(1)"),
        says("points: @ ... expectation is @", r"\mathbb{E}[@1.right] = @2"),
        let("Multiplying by", r"\varphi(s) = \ln \mathbb{E}[e^{s(C - p)}]"),
        bind("Step 2", lambda p: {"C": binomial(1, p)}),
        says("expectation is @ ... Multiplying by @ gives @", r"@1 \cdot @2 = @3.right"),
        tie("$, where @", page["phi"]),
        says("$, we have @. This", r"\forall u \in [-1, 2]: @"),
        says("$, we have @. This", r"\max_{u \in [0, 1]} @.left = @.right"),
        bind("Step 4", taylor_point),
    ),
    "Hoeffding's inequality": (
        coin,
        says("only through @", r"e^{-2 @} = @{eq-3-one-tail}.right"),
    ),
    "thm-3-hoeffding": (
        summands,
        assume("For every @"),
        tie("eq-3-hoeffding", page["hoeffding_sum"]),
        says("holds for @", r"@ \le @{eq-3-hoeffding}.right"),
        says("holds for @", r"@ = \Pr[-W - \mathbb{E}[-W] \ge t]"),
        says("squared widths @", r"V = \sum_i @"),
        assume("Take any @"),
        says("factor: @ ... Its derivative, @", r"\frac{d}{d\lambda} \ln @1.right = @2"),
        let("vanishes at @"),
        says("derivative, @, vanishes at @", "@1 = 0"),
        says("factor: @ ... exponent is @", "@1.right = e^{@2} = @{eq-3-hoeffding}.right"),
        says("the variables @ ... the intervals @", r"@1 + Z_i = 0 \land @1 \in @2"),
    ),
    "thm-3-fixed": (
        coin,
        early("Let", "Taking", "t"),
        bind("Let", lambda rng, epsilon: {"epsilon": epsilon * rng.choice([1, 1, -1])}),
        says("eq-3-two-tails", r"@.left = @{eq-3-one-tail}.left + \Pr[N/m \ge p + \varepsilon]"),
        assume("For every @"),
        tie("eq-3-one-tail", bounds.hoeffding_tail),
        says("exchanged", r"\Pr[\hat R_S(h) - R(h) \ge \varepsilon] \le @{eq-3-one-tail}.right"),
        tie("eq-3-two-tails", lambda m, epsilon: 2 * bounds.hoeffding_tail(m, epsilon)),
        says("with mean @", r"@ = \mathbb{E}[N]"),
        says("in the theorem gives", r"e^{-2t^2/V} = @{eq-3-one-tail}.right"),
    ),
    "From a tail to an error bar": (
        sizes,
        says("has only @", rf"\sqrt{{\ln(1/(@))/(2m)}} = {RADIUS}"),
        says("quoted with @", rf"\sqrt{{@/(2m)}} = {RADIUS}"),
    ),
    "thm-3-radius": (
        coin,
        assume("and let @"),
        says("least @, @ (eq-3-one-sided)", r"\Pr[@2] \ge @1"),
        confidence("least @, $ (eq-3-one-sided)"),
        says("least @, @ (eq-3-two-sided)", r"\Pr[@2] \ge @1"),
        confidence("least @, $ (eq-3-two-sided)"),
        tie(
            "eq-3-one-sided",
            lambda m, delta: bounds.one_sided_radius(1, m, delta),
            r"@.right - \hat R_S(h)",
        ),
        tie("eq-3-two-sided", lambda m, delta: bounds.uniform_radius(1, m, delta)),
        tie("eq-3-size", lambda epsilon, delta: bounds.uniform_sample_size(1, epsilon, delta)),
        says("eq-3-size", rf"@ \iff {RADIUS} \le \varepsilon"),
        says("Taking logarithms, @", "@.left = @{eq-3-one-tail}.right"),
        says("same way @", "@.left = @{eq-3-two-tails}.right"),
        same("Taking logarithms, @ says that @", "epsilon"),
        same("Taking logarithms, @", "epsilon", r"@ \iff @{eq-3-one-tail}.right = \delta"),
        same("same way @ says that @", "epsilon"),
        same("same way @", "epsilon", rf"@ \iff \varepsilon = {RADIUS}"),
    ),
    "Keep the coin's own generating function": (
        coin,
        bind("Go back", frequency),
        tie("eq-3-kl", bounds.kl_divergence),
        says("zero when @", r"@ \iff \mathrm{kl}(q, p) = 0"),
    ),
    "thm-3-kl": (
        coin,
        bind("Let", frequency),
        bind("Let", numbers(lam=(-1.0, 1.5))),
        says("eq-3-kl-tail", r"q \ge p \implies @"),
        tie("eq-3-kl-tail", page["kl_tail"]),
        says(
            "the same expression bounds",
            r"q \le p \implies \Pr[\hat R_S(h) \le q] \le @{eq-3-kl-tail}.right",
        ),
        says("eq-3-pinsker", r"e^{-m @.left} = @{eq-3-kl-tail}.right"),
        tie("eq-3-pinsker", lambda q, p: bounds.hoeffding_tail(1, abs(q - p)), "e^{-@.right}"),
        says("If @ the bound", r"@ \iff @{eq-3-kl-tail}.right = 1"),
        says(
            "If @ both ... are @", r"@1 \implies @{eq-3-kl-tail}.left = @{eq-3-kl-tail}.right = @2"
        ),
        says(
            "If @ the bound ... If @ both ... So let @",
            r"q \ge p \implies (@3 \iff \neg (@1 \lor @2))",
        ),
        assume("So let @", until="For the other tail"),
        assume("for each @", until="For the other tail"),
        says(
            "each $, @",
            r"@.left = @{eq-3-kl-tail}.left"
            r"\land @.right = e^{-\lambda mq} \mathbb{E}[e^{\lambda N}]",
        ),
        solve("the choice @", "lam", until="For the other tail"),
        says("each $, @ ... becomes @", "@1.right = (@2.left)^m"),
        says("by @ and @, and", r"\mathrm{kl}(@2, @1) = \mathrm{kl}(q, p)"),
        says("$ is @", r"\frac{d}{du} \mathrm{kl}(q, u) = @"),
        assume("For @, use", until="For $, the same"),
        says("$, use @", r"\max_{u \in [0, 1]} @.left = @.right"),
        says("For @, the same", r"@ \iff 1 - p > 1 - q"),
    ),
    "Turn any tail into a limit": (
        coin,
        tie("probability of @", lambda: FALSE_ALARM),
    ),
    "thm-3-limits": (
        limits,
        early("Let $ and", "So let", "q"),
        assume("and let @"),
        says("eq-3-binomial-limit", r"@ \iff p \le U_b(k)"),
        tie("eq-3-binomial-limit", lambda m, U_b: binom.cdf(1, m, U_b[1])),
        says("eq-3-kl-limit", r"p \ge k/m \implies (@ \iff p \le U_{\mathrm{kl}}(k))"),
        tie("eq-3-kl-limit", lambda m, delta: 2 * bounds.one_sided_radius(1, m, delta) ** 2),
        says("Each limit is at most", r"U_b(k) \le U_{\mathrm{kl}}(k) \le U_H(k)"),
        says("least @ all", r"\Pr[U_b(N) \ge R(h)] \ge @"),
        confidence("least @ all"),
        says("misleading if @", r"@ \iff k \le k^*"),
        says("If @, all three", r"@ \iff U_b(k) = 1"),
        says("If @, all three ... So let @", r"@2 \iff \neg @1"),
        assume("So let @"),
        says("kl bound, @", "@.right = @{eq-3-kl-tail}.right"),
        assume("If such a", r"q < p \land @{eq-3-binomial-limit}", until="If $ satisfies eq"),
        assume("If $ satisfies eq", r"q < p \land @{eq-3-kl-limit}"),
        says("inequality @, so", r"@ \iff p \le q + \sqrt{\ln(1/\delta)/(2m)}"),
        says("inequality @, so", r"@.left = m @{eq-3-pinsker}.right"),
        says("inequality @, so", "@.right = m @{eq-3-kl-limit}.right"),
    ),
    "Why this fails for the hypothesis that you chose": (
        both(sizes, lambda rng: {"N": binomial(10, 0.5), "k": 3}),
        says("chance in @", r"1/@ = \Pr[N = 0]"),
        tie("one is @", lambda: page["luckiest_law"](1000, 10)[0]),
        grows("shrink like @", RADIUS),
    ),
    "quick check 4": (levels, says("limit at @", r"50 \cdot @ = \delta")),
    "Summary": (
        sizes,
        costs("expensive, at @"),
        says("cheap, at @", rf"@ + \ln 2 = 2\varepsilon^2 {SIZE}"),
    ),
    "ex-3-planning": (
        sizes,
        says("asks for @", r"\max_{m \in \{@\}} @{eq-3-chebyshev}.right = \delta"),
        costs("the same @"),
    ),
    "ex-3-three": (
        no_errors,
        says("both equal @ ... at most @", r"U_b = U_{\mathrm{kl}} = @1 \le @2"),
        says("at most @", r"e^{-m @} = \delta"),
        says("rate below @", r"m \cdot @ = \lceil \ln 20 \rceil"),
        says("Then use @ ... we have @", r"@1.left = @2.middle \land @1.right = @2.right"),
        says("say that @", r"@ \iff p \le U_b"),
        same("say that @", "p", r"@ \iff p \le U_b", between="(0, 1)"),
        says("$ is @", "@ = U_b"),
        let("With @"),
        grows("like @, where", CLEAN),
        grows("Hoeffding's falls like @", RADIUS),
    ),
    "ex-3-compare": (
        pair,
        tie("eq-3-upset", lambda m, epsilon: page["hoeffding_sum"](m * epsilon, 4 * m)),
        says("is, when @", r"(@ \iff W \le 0) \land \Pr[@] = @{eq-3-upset}.left"),
        says("lies in @", r"\forall z \in \{-1, 1\}: z \in @ \land \neg 1.001z \in @"),
        says("up to @", r"@ = \sum_i (1 - -1)^2"),
        says("probability by @", "@.right = @{eq-3-upset}.right"),
    ),
    "ex-3-patients": (
        patients,
        let("eq-3-one-sided with @", until="."),
        says("eq-3-one-sided with @", r"m = 10 \cdot 100"),
        says(
            "tail bound @ ... holds with this ... in place of @",
            r"\Pr[\mathbb{E}[W] - W \ge m\varepsilon] \le @1 = e^{-2t^2/V}",
        ),
    ),
    "ex-3-interval": (
        both(levels, numbers(m=(20, 50), k=(0, 20))),
        example("computed at @"),
        says("there are @", "@ + k = m"),
        says("each end @", r"@ + @ = \delta"),
    ),
    "ex-3-luckiest": (
        contest,
        assume("hypotheses with @"),
        tie("eq-3-luck", page["luck_bound"]),
        says("be the maximum", r"M = \max_j G_j"),
        says("of width @", r"m \cdot @ = 1"),
        says(
            "the lemma, @",
            r"@.right = \max_{a \in \{0\}} \max_{b \in \{1/m\}} @{eq-3-lemma}.right^m",
        ),
        assume("hint, for @"),
        says("for $, @ ... by $: @", r"\ln(@1.right)/\lambda = @2.right"),
        let("equal at @"),
        says("by $: @ ... equal at @", "@1.right = @{eq-3-luck}.right"),
        grows("only like @", "@{eq-3-luck}.right", "K"),
    ),
    "ex-3-peeking": (
        limits,
        says("exactly when @", r"@ \iff U_b(k) < 0.25"),
        says("limit at @", r"500 \cdot @ = \delta"),
    ),
}
