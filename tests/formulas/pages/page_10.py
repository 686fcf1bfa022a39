"""The mathematics of chapter 10."""

import math

import numpy as np

from tests.formulas.book import from_page
from tests.formulas.chance import Space
from tests.formulas.pages import worlds_10 as w
from tests.formulas.steps import assume, bind, case, grows, let, mention, says, tie
from tests.formulas.worlds import binomial, both, levels, numbers

page = from_page("10-optimal-learners")
FAR = ("10^{30}", "10^{45}")
FLOOR = r"(d - 1)/(2e(m + 1))"  # chapter 7's lower bound without noise
rates = both(levels, numbers(d=(2, 9), m=(10, 1000), n=(10, 1000), C=1, tau=(0.01, 0.5)))


def plain(phrase, value):
    """A small quantity that the words name, and its value."""
    return says(phrase, f"@ = {value}")


def hanneke(rng):
    j = int(rng.integers(0, 5))
    blocks = page["hanneke"](4**j)
    return {
        "j": j,
        "m": 4**j,
        "voters": len(blocks),
        "n": lambda m: page["hanneke"](int(m)).shape[1],
    }


def faulty_machine(rng):
    """A proper learner names one of the unseen machines, and each is equally likely at fault."""
    N = int(rng.integers(9, 45))
    m = max(1, int((N - 1) * math.log(N / 8) * rng.choice([1, rng.uniform(0.3, 3)])))
    U = w.unseen(N, N, m)
    return {"N": N, "m": m, "U": U, "wrong": U / (U + 1), "missed": U + 1, "machines": N + 1}


def arrows(rng):
    """The rule errs once on a list, unless every label is 1."""
    m = int(rng.integers(1, 12))
    return {"m": m, "d": 1, "M": (binomial(m + 1, 0.5) > 0) * 1}


PASSAGES = {
    "The rate to aim for": (
        both(rates, numbers(d=(1, 4), m=(1, 5))),
        grows("constant times @ when", FLOOR.replace("(d - 1)", "d")),
        case("when @. The exercise"),
        says("when $. The exercise", rf"{FLOOR} \ge d/(6em)"),
        says("form, for @", r"@ \iff \delta < (1/4 - 1/8)/(1 - 1/8)"),
        says("aim for is a constant times @", "C @ = @{eq-10-optimal}.right"),
    ),
    "thm-10-confidence": (
        w.two_targets,
        assume("and let @"),
        tie("eq-10-confidence", page["confidence_floor"]),
        assume("So a learner", r"\Pr[R(h_S) > \varepsilon] \le \delta"),
        tie("eq-10-confidence-size", page["confidence_size"]),
        says("the probability @ and", "@ = R(1)"),
        says("with probability @. It then", r"\Pr[\mathrm{missed}] = @"),
        says("wrong with probability @", r"\Pr[\mathrm{wrong} \mid \mathrm{missed}] = @"),
        says("risk at least @", "@ = R(1)"),
    ),
    "A consistent learner that wastes a logarithm": (
        w.factory,
        plain("cannot label @", "d + 1"),
        plain("risk is @", "R(h_S)"),
        says("stays at @", r"U \ge d \implies R(h_S) = @"),
        says(
            "about a share @ of the points, the next $ miss a share @",
            r"(1 - 10^{-6})^{10^6} \approx @1 = @2",
        ),
        says("takes about @", "N e^{-@} = d"),
        says("new one with probability @", r"@ = \sum_{i=1}^u 1/N"),
        mention("So its @"),
        grows("roughly @", r"\ln \sum_{i=0}^d \binom{N}{i}", "N", FAR),
    ),
    "thm-10-bad": (
        w.bad_erm,
        assume("Let @ and"),
        assume("eq-10-too-few"),
        tie("eq-10-too-few", lambda d, epsilon: page["too_few"](d, epsilon)),
        tie("eq-10-stuck", page["stuck_at_least"]),
        says(
            "We show that @", r"\Pr[@] \ge @{eq-10-stuck}.right \land (@ \iff R(h_S) = \varepsilon)"
        ),
        says("so $ has mean", r"\mathbb{E}[\mathrm{one}] = q"),
        says("From", r"\mathbb{E}[U] = \mu"),
        bind("From", numbers(t=(-2.0, 2.0))),
        let("at @, taking"),
        says("taking reciprocals", "(1 + t)(1 - 1/N) = 1"),
        says(
            "says that @ is at most @",
            r"@1 \le @2 = @{eq-10-too-few}.right/(N-1) \land @1 (N-1) = m",
        ),
        says("each of variance @", r"@ \land @.left = \mathrm{Var}[\mathrm{one}]"),
        says("unseen with probability @. This is at most @", r"\Pr[\mathrm{two} = 2] = @1 \le @2"),
        says("$ is at most @. Step 3", r"@ \land \mathrm{Var}[U] \le @.left"),
        says("If @, then $ is more than @", r"@1 \implies \mu - U > @2"),
        says("applied to @", r"\mathbb{E}[@] = \mathrm{Var}[U]"),
    ),
    "Three bad learners make a good one": (
        w.voters,
        says("average of @. Squaring", r"\Pr[h_{\mathrm{maj}} \text{ errs at } x] \le 3 @"),
        bind("If $ of those below", w.last_unseen),
        says("unseen with probability @", r"\Pr[\mathrm{unseen} \mid \mathrm{below} = j] = @"),
        says(
            "if also @",
            r"\mathrm{unseen} \land \mathrm{below} = j \implies (\mathrm{marked} \iff @)",
        ),
    ),
    "lem-10-vote": (
        w.voters,
        tie("eq-10-vote", page["two_of_three"], "@.middle"),
        says("two are wrong with probability @", r"\Pr[\mathrm{wrong} = 2] = @"),
        says("three with probability @", r"\Pr[\mathrm{wrong} = 3] = @"),
    ),
    "thm-10-three": (
        w.voters,
        tie("eq-10-three", page["three_bound"]),
        plain("two factors of @", r"p_x \cdot p_x"),
        says("largest at @", "@"),
        says("function @ is largest at $, which", r"\max_{t \in [0, 3]} @ = 1/(en)"),
        says("function @ is largest at $, which gives @", r"@1 = @2.right"),
        says("The sum @ is ... at most @", r"@1 = \mathbb{E}[\mathrm{errors}] \le @2"),
        says("Now put", r"3(d+k)/(en) = @{eq-10-three}.right"),
    ),
    "Two more ways to vote": (
        w.factory,
        says("with about @ ... makes @", "N e^{-@1/N} = d = N e^{-@2/N}"),
        grows("units of @", FLOOR.replace("(d - 1)", "d")),
    ),
    "The same for every class": (
        w.voters,
        says("no more than @", r"\mathrm{errors} \le @"),
        bind("With $ the whole space", numbers(n=(9, 99), a=1)),
        grows("the familiar @", "@{eq-10-region}.right", "n", FAR),
        says("the familiar @", r"@ = d \ln(1/r)"),
        mention("Here is @"),
        says("units of @", r"@ = r"),
        says("has @ in its place", r"@ (d + k)/m = @{eq-10-three}.right"),
    ),
    "lem-10-region": (
        w.region,
        plain("Of the @ examples", r"n + n"),
        says("multiplies @ by @", r"@1 = @2^B"),
        says(
            "labellings is at most @", r"@ \land \mathbb{E}[(1 + r)^B] = (1 + ar)^{2\mathrm{few}}"
        ),
        says("labellings is at most @", "Q = @.right"),
        assume("Let @. If", until="Step 3"),
        says("If @, then", r"@ \iff Z > z/n"),
        says(
            "at least @ mistakes ... at least @",
            r"1 - z/(z - @1)^2 \ge @2 \land 1 - 8/4^2 = @2 \land 2 @1 = z",
        ),
        plain("Fix the @ examples", "n + n"),
        says("probability at most @. Add", r"(1/2)^{\lceil z/2 \rceil} \le @"),
        says("double: @", r"@.right = 2 \cdot Q \cdot (1/2)^{z/2}"),
        says("mean of @ is", r"\mathbb{E}[@] = n \mathbb{E}[Z]"),
        says("Now put in", r"9 + 3 \ln Q = @{eq-10-region}.right"),
    ),
    "thm-10-expectation": (
        w.voters,
        tie("eq-10-expectation", page["expectation_bound"]),
        bind("For $ in", w.level),
        says("region where @", r"\Pr[@] = a"),
        says("has @, so", r"\Pr[@] = a"),
        says("Take @ in", "@"),
        says("left side: @", r"@{eq-10-region}.right \le @.right"),
        says("Hence @ ... Therefore @", r"\int_0^1 @1.right \, dt \le @2.right"),
        says("Hence @", r"@ \land @.right = 2(9 + 3d \ln(1/r))"),
        tie("Hence @", page["region_bound"]),
        says("integral of $ is @", r"\sum_x D(x) p_x^2 = @"),
        says("integral of @ from", r"\int_0^1 @ \, dt = 1"),
        says("By lem-10-vote, @", r"@.right = @{eq-10-expectation}.right"),
    ),
    "thm-10-optimal": (
        both(levels, w.voters, numbers(C=351)),  # quoted: only its form can be checked
        says("at least @, @", r"\Pr[@2] \ge @1"),
        tie("eq-10-optimal", lambda d, m, delta, C: page["agnostic_bound"](0, d, m, delta, C)),
    ),
    "quick check 2": (numbers(p=(0.001, 0.02)), says("about @", r"@{eq-10-vote}.middle \approx @")),
    "Leave one out": (lambda: {"m": 5, "n": len([*range(5), "x"])},),
    "lem-10-loo": (
        w.closure,
        says(
            "on a list of @ i.i.d. examples. The learner", r"@ \mathbb{E}[R(h_S)] = \mathbb{E}[M]"
        ),
        says("is a list of @ ... of the @ positions", "@1 = @2 = m + 1"),
        says("errs with probability @", r"\mathbb{E}[@] = \mathbb{E}[R(h_S)]"),
    ),
    "quick check 3": (
        w.strings,
        says(
            "has @ vertices and @",
            r"|\mathrm{cube}| = @1 \land |\mathrm{edges}(\mathrm{cube})| = @2",
        ),
        says("out-degree is @", r"|\mathrm{edges}(\mathrm{cube})|/|\mathrm{cube}| = @"),
    ),
    "lem-10-budget": (
        w.graph,
        says("A finite graph", r"\mathrm{out}(v) = \mathrm{tails}(o, v)"),
        says("orientation with @", r"(\exists o: \forall v: @) \iff \mathrm{affordable}"),
    ),
    "lem-10-density": (
        w.strings,
        says("has at most @ edges", r"|\mathrm{edges}(W)| \le @"),
        says("If @ or", r"@ \implies |\mathrm{edges}(W)| = 0"),
        assume("Otherwise", "n > 0"),
        says("shatters at most @, because", r"\dim(B) \le @"),
        says("total is at most @", r"@ \land |\mathrm{edges}(W)| \le @.left"),
    ),
    "thm-10-inclusion": (
        w.closure,
        tie("eq-10-inclusion", page["inclusion_bound"]),
        says("any list of @", r"@ \mathbb{E}[R(h_S)] = \mathbb{E}[M]"),
        bind("every set", w.strings, until="So by"),
        says("at most @ edges", r"|\mathrm{edges}(W)| \le @"),
    ),
    "The optimal agnostic learner": (
        w.two_constants,
        bind("Chapter 7", rates),
        grows("of order @ cannot", r"@{eq-10-agnostic}.right - \tau", far=("10^8", "10^{12}")),
        says("near @", r"@ = \max_{p \in [0, 1]} \min(p, 1 - p)"),
        says(
            "seen that @ is possible",
            r"@{eq-10-inclusion}.right \le @ \le 2 @{eq-10-inclusion}.right",
        ),
        let("possible at @", until="."),
        says("deviation about @", r"@^2 (1 - \tau) = \tau(1 - \tau)/m"),
        let("We might hope", r"\delta = 1"),
        says("excess risk of order @. ", r"@ = @{eq-10-agnostic}.right - \tau"),
        let("At @ it has"),
        says("it has the rate", "@{eq-10-agnostic}.right = @{eq-10-optimal}.right"),
    ),
    "thm-10-agnostic": (
        w.two_constants,  # quoted, and with this constant only its form can be checked
        assume("every @, with"),
        says("where @", "@"),
        says("at least @, @ ... where @", r"\Pr[@2] \ge @1 \land @3"),
        tie(
            "where @",
            lambda tau, d, m, delta: page["agnostic_bound"](tau, d, m, delta),
            "@{eq-10-agnostic}.right",
        ),
    ),
    "Step 1: give every labelling a budget": (
        w.two_constants,
        bind("Every rule", lambda m: {"n": m + 1, "ones": binomial(m + 1, 0.5)}),
        says("makes @ mistakes on average", r"\sum_{v=0}^n \binom{n}{v} \mathrm{out}(v)/2^n = @"),
        says(
            "of order @, because ... from @",
            r"@1/3 \le \mathbb{E}[|\mathrm{ones} - @2|] \le @1/2",
        ),
        says("extra of order @", r"@^2 = \rho"),
        bind("Now take", numbers(d=(1, 9)), until="And even"),
        says("constant and @ errors", r"d @ = \rho"),
        case("even at @"),
        says("we needed", r"@{eq-10-budget}.right = \kappa d"),
        tie("eq-10-budget", page["budget"]),
        says("With @ we would get a risk near @", r"@1 \tau = @2 \rho"),
        let("Try @"),
    ),
    "prop-10-risk": (
        w.two_constants,
        tie("eq-10-risk", page["expected_bound"]),
        says("makes @ on average", r"\mathbb{E}[\mathrm{errors}] = @"),
    ),
    "Step 2: average over prefixes": (
        both(levels, numbers(T=(2, 9), mu=(0.01, 0.1))),
        plain("with probability @", r"1 - \delta"),
        says("a factor @, where we want @", r"\mu/(@1 \mu) = \delta = e^{-@2}"),
        says("on the first @, and so on up to @", r"@1 - T = 1 \land @2 - T + 1 = T"),
        says("a bound with @", r"e^{-@} = \delta"),
    ),
    "Step 3: choose a cut-off on held-out points": (
        both(w.scores, levels, numbers(m_val=(1, 999), tau=(0.01, 0.3))),
        says("predict 1 where @", r"@ \iff k \ge T - k"),
        says("into @", r"@ = \tau/(1/2)"),
        says(
            "at least @ the chosen ... plus @",
            r"1 - 2K e^{-2 m_{\mathrm{val}} (@2/2)^2} = @1",
        ),
        says("There are only $", r"K = |\{0, 1, \dots, T + 1\}|"),
        mention("no @, and"),
        says("at most @", r"@ = 2 \prod_{i=1}^{m_{\mathrm{val}}} (1 - \varepsilon)"),
    ),
    "lem-10-cut": (
        w.scores,
        says(
            "where @. The average",
            r"\frac1T \sum_j \sum_x D(x) \mathbf{1}[\mathbf{1}[@] \ne y_x] = \mathrm{average}",
        ),
        says("where @. The ... exactly when @", r"@1 \iff @2"),
    ),
    "Summary": (
        rates,
        says("order than @", "C @ = @{eq-10-optimal}.right"),
        plain("at most @ when", "@{eq-10-inclusion}.right"),
        let("With noise", r"\delta = 1"),
        says("of order @ for fixed", r"@ = @{eq-10-agnostic}.right - \tau"),
    ),
    "ex-10-nine": (
        numbers(delta=0.001, m=(200, 500)),
        says("Solve @", r"@ \iff @{eq-10-confidence}.right \le \delta"),
        says("Solve @ ... We need @", r"@1 \iff @2"),
        says("asks for @", r"3 e^{-\varepsilon @} = \delta"),
    ),
    "ex-10-hurts": (
        numbers(p=(0.0, 1.0), epsilon=(0.01, 1.0)),
        plain("is @ larger", "@{eq-10-vote}.middle"),
        says("where @", r"@ \iff 3 \varepsilon/2 \le 1"),
        assume("Show that", r"3 \varepsilon/2 \le 1", until="Factorise"),
        bind(
            "Show that",
            lambda epsilon: {
                "wrong": Space(
                    np.array([3 * epsilon, max(2 - 3 * epsilon, 0)]) / max(2, 3 * epsilon)
                )([2, 0])
            },
        ),
        says("majority has risk at most @", r"\Pr[\mathrm{wrong} \ge 2] = @"),
        says("difference is @ ... when @", r"@1 = @{eq-10-vote}.middle - p \land (@1 > 0 \iff @2)"),
        assume("On a random", r"3 \varepsilon/2 \le 1"),
        says("votes is at most @", r"\mathbb{E}[\mathrm{wrong}] = @"),
        says("its risk is at most @", r"\Pr[\mathrm{wrong} \ge 2] = @"),
        says("regions of probability @", r"2 @ = \varepsilon"),
    ),
    "ex-10-random": (
        w.factory,
        let("three at @", until="."),
        let("$, @ and", until="."),
        let("and @, and check", until="."),
        plain("still @", "R(h_S)"),
        says("at most @", r"\mathbb{E}[R(h_S)] \le @"),
    ),
    "ex-10-count": (
        hanneke,
        let("both at @", until="."),
        assume("Relate", "j > 0", until="Each level"),
        assume("A voter has", "j > 0"),
        says("quantity at @. Each", r"n(m) - n(@) = m/2"),
        says("one at @", r"@ \iff \mathrm{voters} = 1"),
        says("there are @, which is @", r"\mathrm{voters} = @1 = @2"),
        let("At @ that"),
    ),
    "ex-10-proper": (
        faulty_machine,
        plain("one of @", r"\mathrm{machines}"),
        says(
            "risk is @ with probability at least @",
            r"N @1 = 1 \land \mathbb{E}[\mathrm{wrong}] \ge @2",
        ),
        grows("order of @", r"(N-1)\ln(N/8)", "N", FAR),
        says("misses @ machines ... these @", r"@1 = @2 = \mathrm{missed}"),
        says("If @ it names ... at least @", r"@1 \iff \mathrm{wrong} \ge @2"),
        says("then its risk is @", "N @ = 1"),
        says("with @, shows", "@"),
        says("shows that @ ... at least @ as long as @", r"@3 \implies \Pr[@1] \ge @2 = 1 - 2/d"),
        says("as long as @ ... at least @", r"@1 \implies \mathbb{E}[\mathrm{wrong}] \ge @2"),
        says("sample of order @", r"@ = N \ln N"),
    ),
    "ex-10-arrows": (
        arrows,
        let("Evaluate it at @", until="."),
        says("occurs with probability @", r"\Pr[M = 0] = @"),
        says("expected risk is @", r"@{eq-10-loo}.right = @"),
        let("At @ that", until="."),
        plain("the bound @", "@{eq-10-inclusion}.right"),
    ),
    "ex-10-weights": (
        w.weighted_rule,
        says("proportional to @", "@/Z = q_f"),
        tie("eq-10-weights", lambda rho, beta, K: page["weights_budget"](rho, K, beta)),
        says("multiplies by @", r"\mathrm{factor} > 0 \implies \mathrm{factor} = @"),
        says("at most @ times", r"\mathrm{first} \le @ q_{\mathrm{first}}"),
        bind("(c) When", numbers(rho=(10**4, 10**6), K=(2, 99), d=(1, 5))),
        let("the choice @"),
        says("gives about @", r"@{eq-10-weights}.right - \rho \approx @ - \rho"),
        mention("And @ stands"),
        grows("it is about @", r"\ln \sum_{i=0}^d \binom{n}{i}", "n", FAR),
    ),
}
