// The site has no Python, so this repeats pacnotes.bounds and pacnotes.calculator.
// tests/site/test_calculator.py holds it to them.
(() => {
  const { abs, ceil, exp, floor, log, log1p, max, min, PI, sqrt } = Math;

  // The binomial law. Large terms cancel on paper, not in floats, so m may be 10^13.
  const xlog = (x, ratio) => (x ? x * log1p(ratio) : 0);
  function mkl(k, m, p, q = 1 - p) {
    const d = p < q ? k - m * p : m * q - (m - k);
    return xlog(k, d / (m * p)) + xlog(m - k, -d / (m * q));
  }
  // ln Γ(x + s) - (x ln x - x), by Stirling's series.
  function stirling(x, s) {
    if (x < 30) return stirling(x + 1, s) + xlog(x, 1 / x) + log((x + 1) / (x + s)) - 1;
    const y = x + s, series = (1 / 12 - (1 / 360 - 1 / (1260 * y * y)) / (y * y)) / y;
    return xlog(x, s / x) + (s - 0.5) * log(y) - s + log(2 * PI) / 2 + series;
  }
  const regret = (k, m, s) => stirling(m, 1) - stirling(k, s) - stirling(m - k, s);
  // ln P[Binomial(m, p) ≤ k]
  function lnTail(k, m, p, q = 1 - p) {
    if (k < 0 || (q <= 0 && k < m)) return -Infinity;
    if (k >= m || p <= 0) return 0;
    return k + 1 > (m + 1) * p ? log1p(-exp(lnLower(m - k - 1, m, q, p))) : lnLower(k, m, p, q);
  }
  // Below the mean, it is its last term over a continued fraction (by Lentz's method).
  function lnLower(k, m, p, q) {
    let fraction = 1, c = 1, d = 0, change = 0;
    for (let j = 0, a = m - k; j < k && abs(change - 1) > 1e-14; j++) {
      const odd = (-(a + j) * (k - j)) / (a + 2 * j), even = ((j + 1) * (m + j + 1)) / (a + 2 * j + 2);
      change = 1;
      for (const part of [odd, even]) {
        const term = (part * q) / p / (a + 2 * j + 1);
        d = 1 / (1 + term * d);
        c = 1 + term / c;
        change *= c * d;
      }
      fraction *= change;
    }
    return regret(k, m, 1) - mkl(k, m, p, q) - log(fraction);
  }

  // The largest p that k errors on m points do not rule out.
  function limit(k, m, level, ruledOut) {
    if (k === m) return 1;
    let low = k / m, high = min(low + sqrt(-level / (2 * m)), 1);
    for (let i = 0; i < 60; i++) {
      const p = (low + high) / 2;
      if (ruledOut(p)) high = p;
      else low = p;
    }
    return high;
  }
  const binomial = (k, m, level) => limit(k, m, level, (p) => lnTail(k, m, p) <= level);
  const chernoff = (k, m, level) => limit(k, m, level, (p) => mkl(k, m, p) >= -level);
  const hoeffding = (k, m, level) => limit(k, m, level, () => false);
  function firstWhere(low, high, test) {
    while (low < high) {
      const middle = floor((low + high) / 2);
      if (test(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  // In these, n_hypotheses is a logarithm, and level is ln(δ/|H|).
  const FORMULAS = {
    consistent_sample_size: ({ epsilon, level }) => ceil(-level / epsilon),
    uniform_sample_size: ({ epsilon, level }) => ceil((log(2) - level) / (2 * epsilon ** 2)),
    agnostic_sample_size: ({ epsilon, level }) =>
      FORMULAS.uniform_sample_size({ epsilon: epsilon / 2, level }),
    risk_upper_bound: ({ errors, m, level, method = "binomial" }) =>
      ({ binomial, kl: chernoff, hoeffding })[method](errors, m, level),
    anytime_upper_bound: ({ errors, m, level }) =>
      chernoff(errors, m, level - regret(errors, m, 0.5) - log(PI)),
    paired_p_value: ({ only_first: a, only_second: b }) =>
      abs(a - b) <= 1 ? 1 : 2 * exp(lnTail(min(a, b), a + b, 0.5)),
    paired_interval({ only_first: a, only_second: b, m, level, n_hypotheses }) {
      const n = a + b, half = level - n_hypotheses - log1p(-exp(-n_hypotheses));
      const least = 1 - binomial(m - n, m, half - log(4)), most = binomial(n, m, half - log(4));
      function highest(k) {
        const lead = 2 * binomial(k, n, half - log(2)) - 1, end = lead * (lead > 0 ? most : least);
        return lnTail(k, n, 0.5) <= half ? min(end, 0) : end;
      }
      return [0 - highest(b), highest(a)];
    },
    holdout_size({ margin, expected_error: risk, assurance, level }) {
      function tooWide(m) {
        const excess = (k) => lnTail(k, m, k / m + margin) - level;
        let low = 0, high = m - 1, peak;
        while (excess((peak = floor((low + high) / 2))) <= 0 && low < high) {
          const third = floor((high - low) / 3);
          if (excess(low + third) < excess(high - third)) low += third + 1;
          else high -= third + 1;
        }
        return [firstWhere(0, peak, (k) => excess(k) > 0), firstWhere(peak, m, (k) => excess(k) <= 0)];
      }
      function lastFailure(low, high) {
        const [start, stop] = tooWide(low), middle = floor((low + high) / 2);
        const chance = exp(lnTail(start - 1, high, risk)) + exp(lnTail(low - stop, high, 1 - risk, risk));
        if (start === stop || chance >= assurance) return 0;
        return low === high ? low : lastFailure(middle + 1, high) || lastFailure(low, middle);
      }
      return lastFailure(1, ceil(-level / (2 * margin ** 2))) + 1;
    },
  };

  function rounded(value, how) {
    const decimals = value ? max(2, 1 - floor(Math.log10(abs(value)))) : 2;
    return (how(value * 10 ** decimals) / 10 ** decimals).toFixed(decimals);
  }
  const STYLES = {
    bound: (bound) => (bound < 1 ? `${rounded(100 * bound, ceil)}%` : "says nothing"),
    size: (m) => BigInt(m).toLocaleString("en"),
    interval: ([low, high]) => `${rounded(100 * low, floor)} to ${rounded(100 * high, ceil)}`,
    value: (p) => (p >= 1e-6 ? p.toFixed(6) : "below 0.000001"),
  };

  // A field's number (its logarithm, for n_hypotheses), and Python code for it.
  function read(field, typed, problems) {
    function fail(problem) {
      throw new RangeError(`${field.label}: ${problems[problem] ?? field.rule}`, { cause: field });
    }
    function decimal(text) {
      const grouped = /^[1-9]\d{0,2}([,_ ']\d{3})+(\.\d+)?$/.test((text = text.trim()));
      text = grouped ? text.replace(/[,_ ']/g, "") : text.replaceAll(",", ".");
      if (!/^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(text)) fail("unread");
      return isFinite(text) ? Number(text) : fail("huge");
    }
    let text = typed.replace(/[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+/g, "^$&").normalize("NFKC").trim().toLowerCase();
    text = text.replaceAll("−", "-").replaceAll("**", "^");
    const percent = text.includes("%");
    if (field.whole && percent) fail("percent");
    if (field.whole && /^[1-9]\d{0,2}(\.\d{3})+$/.test(text)) fail("ambiguous");
    const [first, sign, second] = text.replace(/%$/, "").split(/([\^/])(.*)/s);
    const a = decimal(first), b = sign ? decimal(second) : 1, power = sign === "^";
    if (power ? percent || a < 1 || a % 1 || b % 1 : b === 0) fail("unread");
    if (power ? b * log(a) > 1e6 : !isFinite(a / b)) fail("huge");
    const exact = power && b >= 0;
    const value = Number(((power ? a ** b : a / b) / (percent ? 100 : 1)).toPrecision(15));
    if (value < field.low || value > (field.high ?? Infinity) || (field.whole && value % 1)) fail("rule");
    const code = exact ? `${BigInt(a)}**${BigInt(b)}` : String(value);
    return [field.name !== "n_hypotheses" ? value : exact ? b * log(a) : log(value), code];
  }

  function start(box) {
    const form = JSON.parse(box.dataset.form), inputs = [...box.querySelectorAll("input")];
    const [problem, table, calls] = [".pn-problem", "table", "pre"].map((s) => box.querySelector(s));

    function answer() {
      const values = {}, code = {};
      form.fields.forEach((field, i) => {
        [values[field.name], code[field.name]] = read(field, inputs[i].value, form.problems);
      });
      if (form.among_m.reduce((sum, name) => sum + values[name], 0) > values.m) {
        throw new RangeError(form.problems.excess);
      }
      values.level = log(values.delta) - values.n_hypotheses;
      if (-values.level > 2e13 * values.margin ** 2) throw new RangeError(form.problems.fine);
      calls.textContent = form.answers.map((row, i) => {
        const value = FORMULAS[row.function]({ ...values, ...row.fixed });
        const cell = table.rows[i + 1].cells[1];
        cell.textContent = STYLES[row.style](value);
        cell.dataset.value = JSON.stringify(value);
        const given = Object.keys(code).filter((k) => row.takes.includes(k)).map((k) => `${k}=${code[k]}`);
        given.push(...Object.entries(row.fixed).map(([k, text]) => `${k}="${text}"`));
        return `pn.bounds.${row.function}(${given.join(", ")})`;
      }).join("\n");
    }

    function show() {
      let fault;
      try {
        answer();
      } catch (error) {
        fault = error;
      }
      problem.textContent = fault?.message ?? "";
      problem.hidden = !fault;
      box.classList.toggle("pn-stuck", Boolean(fault));
      inputs.forEach((input, i) => input.setAttribute("aria-invalid", fault?.cause === form.fields[i]));
    }

    for (const input of inputs) {
      input.value = new URLSearchParams(location.search).get(input.name) ?? input.defaultValue;
      input.disabled = false;
      input.addEventListener("input", () => {
        show();
        const url = new URL(location);
        if (input.value === input.defaultValue) url.searchParams.delete(input.name);
        else url.searchParams.set(input.name, input.value);
        url.hash = box.closest("section[id]")?.id ?? "";
        history.replaceState(null, "", url);
      });
    }
    show();
  }

  document.addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll(".pn-calculator").forEach(start);
  });
})();
