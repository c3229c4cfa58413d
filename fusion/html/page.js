// The list of loops, its filters and its keys. Only a stretch of the list is in the document at a time.

const BATCH = 25;

function itemsOfFile(file) {
  const findings = report.tools ? [] : file.findings;
  const byDirective = new Map();
  const items = file.loops.map((loop) => {
    const item = { path: file.path, loop, line: loop.line, column: loop.column, name: loop.function, last: loop.end_line,
      first: Math.min(loop.directive?.line ?? loop.line, loop.line), findings: [], rulings: loop.audit ?? [] };
    if (loop.directive) byDirective.set(loop.directive.line, item);
    return item;
  });
  for (const finding of findings) {
    const first = finding.directive?.line ?? finding.line;
    if (!byDirective.has(first)) {
      byDirective.set(first, { path: file.path, line: first, column: 1, name: finding.function, first,
        last: finding.directive?.end_line ?? first, findings: [], rulings: [] });
      items.push(byDirective.get(first));
    }
    byDirective.get(first).findings.push(finding);
  }
  return items.sort((a, b) => a.line - b.line);
}

function allItems() {
  const strays = (report.tools ?? []).flatMap((tool) => tool.unmatched.map((ruling) => ({ path: ruling.path, line: ruling.line, column: 1,
    first: ruling.line, last: ruling.line, findings: [], rulings: [{ ...ruling, tool: tool.name }] })));
  const seen = new Map();
  return [...report.files.flatMap(itemsOfFile), ...strays].map((item) => {
    const place = `${item.path}:${item.line}:${item.column}`;
    seen.set(place, (seen.get(place) ?? 0) + 1);
    return Object.assign(item, { id: seen.get(place) > 1 ? `${place}-${seen.get(place)}` : place });
  });
}

const items = allItems();
const isYes = (verdict) => verdict === "parallel" || verdict === "conditional";
const VIEWS = [
  ["Everything", () => true],
  ["The jurors disagree", (item) => item.loop?.fusion.outcome === "disagree"],
  ["The prover is undecided", (item) => item.loop?.static.verdict === "unknown"],
  ["The model is unsure", (item) => item.loop?.mlm?.confident === false],
  ["The model differs from the label", ({ loop }) => loop?.label && loop.mlm && loop.mlm.vote !== loop.label],
  ["The prover differs from the label", ({ loop }) => loop?.label && isYes(loop.static.verdict) !== isYes(loop.label)],
  ["With findings", (item) => item.findings.length > 0],
].filter(([, test], at) => at === 0 || items.some(test));

const state = { cell: null, shown: items, begin: 0, end: 0 };
const search = el("input", { type: "search", placeholder: "File, function or message", input: () => show() });
const view = el("select", { change: () => show() }, VIEWS.map(([name]) => el("option", {}, name)));
const tally = el("span", { role: "status" });
const clear = el("button", { class: "link", click: () => { clearFilters(); search.focus(); } }, "Clear filters");
const cards = el("div", { id: "cards" });
const earlier = el("button", { click: () => extend(-BATCH) }, "Show earlier ones");
const later = el("button", { click: () => extend(BATCH) }, "Show more");

function cell(name, test, note, isAlarming) {
  const count = items.filter(test).length;
  const choose = () => {
    state.cell = state.cell?.button === button ? null : { name, test, button };
    show();
  };
  const button = el("button", { class: isAlarming && count > 0 ? "cell alarming" : "cell", "aria-pressed": "false", "aria-label": `${name}: ${count}`,
    disabled: count === 0 ? "" : null, click: choose }, el("strong", {}, count.toLocaleString("en")), note && el("small", {}, note));
  return button;
}

function searchText(item) {
  const messages = [...(item.loop?.static.reasons ?? []), ...(item.loop?.directive?.blockers ?? []),
    ...item.findings.flatMap((finding) => [finding, ...(finding.blockers ?? [])]), ...item.rulings].map((one) => `${one.message} ${one.code ?? one.rule ?? ""}`);
  return (item.text ??= [item.id, item.name, item.loop?.static.pragma, item.loop?.static.assumptions, messages].flat().join(" ").toLowerCase());
}

function extend(count) {
  const { shown, begin, end } = state;
  if (count < 0) cards.prepend(...shown.slice((state.begin = Math.max(0, begin + count)), begin).map(card));
  else cards.append(...shown.slice(end, (state.end = Math.min(shown.length, end + count))).map(card));
  earlier.hidden = state.begin === 0;
  later.hidden = state.end === shown.length;
}

function show(first = 0) {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  state.shown = items.filter((item) => VIEWS[view.selectedIndex][1](item) && (!state.cell || state.cell.test(item)) &&
    words.every((word) => searchText(item).includes(word)));
  state.begin = state.end = first;
  for (const button of document.querySelectorAll(".cell")) button.setAttribute("aria-pressed", button === state.cell?.button);
  tally.textContent = `${state.shown.length.toLocaleString("en")} of ${items.length.toLocaleString("en")}${state.cell ? `: ${state.cell.name}` : ""}`;
  clear.hidden = !state.cell && words.length === 0 && view.selectedIndex === 0;
  cards.replaceChildren();
  extend(BATCH);
}

function clearFilters(first = 0) {
  state.cell = null;
  search.value = "";
  view.selectedIndex = 0;
  show(first);
}

function visit(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "start" });
}

function followLink() {
  const at = location.hash ? items.findIndex((item) => location.hash === `#${encodeURI(item.id)}`) : -1;
  if (at >= 0 && !document.getElementById(items[at].id)) clearFilters(at);
  if (at >= 0) visit(document.getElementById(items[at].id));
}

function stepBy(step) {
  const here = document.activeElement.closest(".card");
  const beside = () => (step > 0 ? here.nextElementSibling : here.previousElementSibling);
  if (here && !beside()) extend(step * BATCH);
  visit(here ? beside() : cards.firstElementChild);
}

function onKey(event) {
  const keys = { "/": () => search.focus(), j: () => stepBy(1), k: () => stepBy(-1), Escape: () => clearFilters() };
  const isTyping = event.target.matches("input, select") && event.key !== "Escape";
  if (!Object.hasOwn(keys, event.key) || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
}

const { files, loops } = report.summary;
const isPartlyExplained = items.some((item) => item.loop?.mlm && !item.loop.mlm.influences);
document.body.append(
  el("header", { class: "top" }, el("h1", {}, `loopjury ${data.command}`),
    el("span", { class: "faint" }, `${counted(loops, "loop")} in ${counted(files.ok + files.partial, "file")}`),
    el("button", { id: "theme", click: switchTheme }, "Light or dark")),
  el("main", {}, overview(items, cell), el("h2", { class: "unseen" }, "Loops"),
    el("div", { class: "filters", role: "search" }, el("label", {}, "Search ", search), el("label", {}, "Show ", view), tally, clear,
      el("span", { class: "faint keys" }, el("kbd", {}, "/"), " search ", el("kbd", {}, "j"), " next ", el("kbd", {}, "k"), " back ", el("kbd", {}, "Esc"), " clear")),
    earlier, cards, later),
  el("footer", { class: "faint" }, `loopjury ${data.version}.`,
    isPartlyExplained && " The tokens that swayed the model are given for some loops, disagreements first; `scan --explain` gives them for all."));
show();
followLink();
addEventListener("hashchange", followLink);
addEventListener("keydown", onKey);
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && extend(BATCH), { rootMargin: "400px" }).observe(later);
