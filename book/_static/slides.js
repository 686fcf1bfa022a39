// Spreads a lecture's topics over slides, then starts reveal.js. Type never shrinks: what does not
// fit goes on to another slide. Only the browser knows the heights, so that is settled here.
const WIDTH = 1280, HEIGHT = 720;
const PICTURE = { width: 820, height: 690, legible: 795 }; // at 795 px, 10-point text is 24 px
const THIN = 190; // a slide with less on it than this, in pixels, looks empty
const bench = document.getElementById("topics");
const all = (root, selector) => [...root.querySelectorAll(selector)];
const height = (units) => units.reduce((sum, unit) => sum + Number(unit.dataset.height), 0);

function make(tag, className) {
  return Object.assign(document.createElement(tag), { className });
}

// The height that is left under a slide's last topic.
function room(slide) {
  const floor = slide.getBoundingClientRect().bottom - parseFloat(getComputedStyle(slide).paddingBottom);
  return floor - slide.lastElementChild.getBoundingClientRect().bottom;
}

// Keep a display's wide form if it fits beside its number, and otherwise the narrow one.
function chooseForms() {
  const losers = all(bench, ".pn-two-forms").map((display) => {
    const [narrow, wide] = all(display, "mjx-container");
    const number = display.querySelector(".eqno")?.offsetWidth ?? 0;
    const width = wide.firstElementChild.getBoundingClientRect().width;
    return width + number + 40 <= display.clientWidth ? narrow : wide;
  });
  losers.forEach((form) => form.remove());
}

// A tall picture is shown whole. If that makes its text small, two key presses enlarge its halves.
function fitPicture(topic) {
  const image = topic.querySelector(".picture img, .pn-view img");
  if (!image) return;
  const width = Math.min(PICTURE.width, (PICTURE.height * image.naturalWidth) / image.naturalHeight);
  topic.style.setProperty("--fitted", `${width}px`);
  if (width < PICTURE.legible) {
    const first = topic.querySelector(".unit");
    first.before(make("i", "fragment zoom upper"), make("i", "fragment zoom lower"));
    if (topic.matches(".explorer")) first.before(make("i", "fragment zoom"));
  }
}

// A table that has too many words for one slide stands beside them as a picture does, if it can.
function setAside(source) {
  const [table, ...others] = all(source, ".result > .unit > :has(table)");
  if (!table || others.length || room(source) >= 0) return;
  const width = table.querySelector("table").offsetWidth;
  if (width > PICTURE.width || table.offsetHeight > PICTURE.height) return;
  const unit = table.parentElement, picture = make("div", "picture");
  picture.append(table);
  unit.parentElement.prepend(picture);
  if (!unit.textContent.trim()) unit.remove();
  source.dataset.kind = "figure";
  source.style.setProperty("--picture", `${Math.min(PICTURE.width, width + 60)}px`);
}

// An audience cannot turn back, so an equation that is cited from another slide is shown again.
function recall(unit, slide, equations) {
  const cited = all(unit, "[data-cites]").filter((link) => !link.closest(".spoken"));
  for (const id of new Set(cited.map((link) => link.dataset.cites))) {
    if (!equations.has(id) || slide.querySelector(`[id="${id}"], [data-recalls="${id}"]`)) continue;
    const copy = equations.get(id).cloneNode(true);
    copy.removeAttribute("id");
    copy.dataset.recalls = id;
    unit.append(copy);
  }
}

function forget(unit) {
  all(unit, "[data-recalls]").forEach((copy) => copy.remove());
}

// Moves the rows that do not fit, and at least half, to a new unit with the same header, and returns that.
function splitTable(unit, slide) {
  const rows = all(unit, "tbody tr");
  if (rows.length < 4) return null;
  const rest = unit.cloneNode(true), body = rest.querySelector("tbody");
  all(rest, "tbody tr, .spoken").forEach((part) => part.remove());
  const uneven = () => body.rows.length + 1 < rows.length;
  while (rows.length > 1 && (room(slide) < 0 || uneven())) body.prepend(rows.pop());
  return rest;
}

// A picture shares no slide, and under a proof's heading goes only a remark.
function mayShare(slide, source) {
  if (!("joins" in source.dataset) || [slide, source].some((s) => s.querySelector(".picture, .pn-view"))) return false;
  return slide.dataset.kind !== "proof" || (source.dataset.kind === "prose" && height(all(source, ".unit")) < THIN);
}

// Puts a whole topic under the one on `slide`, if it fits there.
function join(slide, topic, equations) {
  const copy = topic.cloneNode(true);
  copy.classList.add("fragment", "joined");
  slide.append(copy);
  all(copy, ".unit").forEach((unit) => recall(unit, slide, equations));
  if (room(slide) < 0) return copy.remove();
  copy.querySelector(".unit").classList.remove("fragment");
  return true;
}

// Puts a topic's first paragraph on `slide`, where the whole would not go, if enough is left over.
function joinStart(slide, topic, equations) {
  const units = all(topic, ".unit"), end = units.findIndex((unit, i) => i && unit.matches(".opens"));
  if (end < 0 || !topic.matches(".prose") || height(units.slice(end)) < THIN) return;
  const start = topic.cloneNode();
  start.append(...units.slice(0, end));
  if (!join(slide, start, equations)) topic.prepend(...start.children);
}

function spread(source, equations) {
  const waiting = all(source, ".unit"), slides = [];
  waiting.forEach((unit) => unit.remove());
  while (waiting.length) {
    const slide = bench.appendChild(source.cloneNode(true)), topic = slide.lastElementChild;
    slide.classList.toggle("continued", slides.length > 0);
    if (slides.length) all(slide, ".zoom").forEach((step) => step.remove());
    slides.push(slide);
    const placed = [];
    while (waiting.length) {
      const unit = topic.appendChild(waiting.shift());
      recall(unit, slide, equations);
      if (room(slide) < 0 && (!placed.length || !waiting.length)) forget(unit);
      if (room(slide) >= 0) {
        placed.push(unit);
      } else {
        const tooTall = !placed.length || room(slide) + unit.offsetTop - placed[0].offsetTop < 0;
        const rest = tooTall && splitTable(unit, slide);
        if (rest) waiting.unshift(rest);
        else if (placed.length) waiting.unshift(...takeBack(placed, unit, waiting));
        break;
      }
    }
    topic.querySelector(".unit").classList.remove("fragment"); // no slide comes up empty
  }
  return slides;
}

// `unit` did not fit. Break at the start of its paragraph if that leaves the slide half full, and
// leave no last few lines to stand alone.
function takeBack(placed, unit, waiting) {
  const units = [...placed, unit];
  const late = (start) => start.offsetTop > HEIGHT / 2;
  let at = units.findLastIndex((start) => start.matches(".opens"));
  if (at < 1 || !late(units[at])) at = placed.length;
  while (at > 1 && height([...units.slice(at), ...waiting]) < THIN && late(units[at - 1])) at--;
  const moved = units.slice(at);
  moved.forEach((part) => (forget(part), part.remove()));
  return moved;
}

// Where a slide of a proof has room, it shows what is being proved.
function remind(slide, statement) {
  const claim = make("div", "claim");
  claim.append(...all(statement, ".unit").map((unit) => unit.cloneNode(true)));
  all(claim, ".spoken").forEach((note) => note.remove());
  for (const part of claim.children) part.className = "";
  const repeats = all(claim, "div.math[id]").flatMap((display) => {
    const found = all(slide, `[data-recalls="${display.id}"]`);
    display.removeAttribute("id");
    return found;
  });
  repeats.forEach((copy) => (copy.style.display = "none"));
  slide.querySelector("h2").after(claim);
  const fits = room(slide) >= 0;
  repeats.forEach((copy) => (fits ? copy.remove() : (copy.style.display = "")));
  if (!fits) claim.remove();
}

// What follows a step, and is no step itself, appears with it.
function numberSteps(slide) {
  let step = -1;
  for (const part of all(slide, ".fragment, .unit.fragment ~ .unit")) {
    step += part.matches(".fragment");
    part.classList.add("fragment");
    part.dataset.fragmentIndex = step;
  }
}

// The speaker's window has none of this page's styles.
function gatherNotes(slide) {
  const notes = make("aside", "notes");
  for (const note of all(slide, ".spoken")) {
    all(note, "mjx-assistive-mml").forEach((e) => e.remove());
    note.style.marginBottom = "0.8em";
    all(note, "div.math").forEach((display) => (display.style.margin = "0.5em 1em"));
    all(note, ".eqno").forEach((number) => (number.style.float = "right"));
    notes.append(note);
  }
  slide.append(notes);
}

// A slider that has the focus would swallow the clicker's keys.
function freeTheKeys() {
  const leave = () => document.activeElement.matches("input[type=range]") && document.activeElement.blur();
  addEventListener("pointerup", () => setTimeout(leave));
  addEventListener("keydown", (press) => /^(Arrow|Home|End|Tab|Shift)/.test(press.key) || leave(), true);
  Reveal.on("slidechanged", leave);
}

// An explorer's conclusion may be on the next slide, and the sliders should stay where they were.
function keepSliders({ previousSlide, currentSlide }) {
  if (!currentSlide.matches(".continued") || previousSlide?.nextElementSibling !== currentSlide) return;
  const before = all(previousSlide, "input");
  all(currentSlide, "input").forEach((slider, i) => {
    slider.value = before[i].value;
    slider.dispatchEvent(new Event("input"));
  });
}

window.pageSettled = new Promise((done) => addEventListener("load", done)).then(async () => {
  await MathJax.startup.promise;
  chooseForms();
  all(bench, ".topic").forEach(fitPicture);
  const shown = all(bench, "div.math[id]").filter((display) => !display.closest(".spoken"));
  const equations = new Map(shown.map((display) => [display.id, display]));
  all(bench, ".spoken [id^=equation]").forEach((display) => display.removeAttribute("id"));

  [...bench.children].forEach(setAside);
  all(bench, ".unit").forEach((unit) => (unit.dataset.height = unit.offsetHeight));
  const sources = [...bench.children], slides = [];
  bench.replaceChildren();
  const statements = sources.filter((source) => source.matches("[data-kind=statement]"));
  const claims = new Map(statements.map((s) => [`Proof of ${s.querySelector(".label").textContent}`, s.cloneNode(true)]));
  for (const source of sources) {
    const slide = slides.at(-1), topic = source.lastElementChild;
    if (mayShare(slide, source)) {
      if (join(slide, topic, equations)) continue;
      joinStart(slide, topic, equations);
    }
    slides.push(...spread(source, equations));
  }
  for (const slide of slides) {
    const statement = claims.get(slide.querySelector("h2").textContent);
    if (statement) remind(slide, statement);
  }
  slides.forEach(numberSteps);
  slides.forEach(gatherNotes);
  document.querySelector(".slides").append(...slides);
  bench.remove();

  // These are copies, which explorer.js has not seen.
  await Promise.all(all(document, ".pn-explorer").map(startExplorer));
  await Reveal.initialize({
    width: WIDTH, height: HEIGHT, margin: 0, maxScale: 10, center: false,
    hash: true, slideNumber: "c/t", navigationMode: "linear",
    controls: false, transition: "none", scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
  freeTheKeys();
  Reveal.on("slidechanged", keepSliders);
});
