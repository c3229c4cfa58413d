// The list of cards and its filters. Only a stretch of the list is in the document at a time.

const BATCH = 25;
const isYes = (verdict) => verdict === "parallel" || verdict === "conditional";
const JURORS_VIEWS = [
  ["The jurors disagree", (item) => item.loop?.fusion.outcome === "disagree"],
  ["The prover is undecided", (item) => item.loop?.static.verdict === "unknown"],
  ["The model is unsure", (item) => item.loop?.mlm?.confident === false],
  ["The models differ", ({ loop }) => loop?.rivals?.some((vote) => vote.vote !== loop.mlm.vote)],
  ["The model differs from the label", ({ loop }) => loop?.label && loop.mlm && loop.mlm.vote !== loop.label],
  ["The prover differs from the label", ({ loop }) => loop?.label && isYes(loop.static.verdict) !== isYes(loop.label)]];
const VIEWS = [
  ["Everything", () => true], ...(isGate ? [] : JURORS_VIEWS),
  ["With findings", (item) => item.findings.length > 0],
  ["With a repair", (item) => item.findings.some((finding) => finding.repair)],
  ["The tools differ", ({ rulings }) => rulings.some((ruling) => ruling.status !== rulings[0].status)],
  ["Silenced", (item) => item.silenced.length > 0],
  ["Not read", (item) => item.unread],
].filter(([, test], at) => at === 0 || items.some(test));

const state = { cell: null, shown: items, begin: 0, end: 0 };
const search = el("input", { type: "search", autocomplete: "off", "aria-label": "Search", placeholder: "Search the cards", input: () => refilter() });
const view = el("select", { autocomplete: "off", "aria-label": "Show", change: () => refilter() }, VIEWS.map(([name]) => el("option", {}, name)));
const tally = el("span", { role: "status" });
const clear = el("button", { class: "link", click: () => clearKeepingPlace() }, "Clear filters");
const bar = el("div", { class: "filters", role: "search" }, search, view, tally, clear,
  el("span", { class: "faint keys" }, el("kbd", {}, "/"), " search ", el("kbd", {}, "j"), " next ", el("kbd", {}, "k"), " back ", el("kbd", {}, "Esc"), " clear"));
const cards = el("div", { id: "cards", tabindex: "-1" });
const earlier = el("button", { click: () => extend(-BATCH) }, "Show earlier ones");
const later = el("button", { click: () => extend(BATCH) }, "Show more");
const list = el("section", { class: "list", "aria-label": "Places" }, bar, earlier, cards, later);

// A button that shows the items which pass a test. It counts those, unless it is given another count.
function cell(name, test, { note, isBad, count = items.filter(test).length, label } = {}) {
  const choose = () => {
    state.cell = state.cell?.button === button ? null : { name, test, button };
    refilter();
  };
  const button = el("button", { class: label ? "link" : isBad && count > 0 ? "cell alarming" : "cell", "aria-pressed": "false", "data-filter": "",
    "aria-label": `${name}: ${count}`, disabled: count === 0 ? "" : null, click: choose }, label ?? [el("strong", {}, number(count)), note && el("small", {}, note)]);
  return button;
}

const searchText = (item) => (item.words ??= `${item.id} ${item.loop?.static?.reasons[0]?.code ?? ""} ${wordsOf(() => card(item))}`.toLowerCase());

// In small steps, so that neither the opening nor the first search waits for it.
function prepareSearch(from = 0) {
  const STEP = 200;
  items.slice(from, from + STEP).forEach(searchText);
  if (from + STEP < items.length) setTimeout(prepareSearch, 0, from + STEP);
}

function extend(count) {
  const { shown, begin, end } = state;
  if (count < 0) cards.prepend(...shown.slice((state.begin = Math.max(0, begin + count)), begin).map(card));
  else cards.append(...shown.slice(end, (state.end = Math.min(shown.length, end + count))).map(card));
  earlier.hidden = state.begin === 0;
  later.hidden = state.end === shown.length;
}

// The stretch begins at the item, if that passes the filters.
function show(item) {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  state.shown = items.filter((one) => VIEWS[view.selectedIndex][1](one) && (!state.cell || state.cell.test(one)) &&
    words.every((word) => searchText(one).includes(word)));
  state.begin = state.end = Math.max(state.shown.indexOf(item), 0);
  for (const button of document.querySelectorAll("[data-filter]")) button.setAttribute("aria-pressed", button === state.cell?.button);
  tally.textContent = `${census(state.shown)}${state.cell ? `: ${visible(state.cell.name)}` : ""}`;
  clear.hidden = !state.cell && words.length === 0 && view.selectedIndex === 0;
  cards.replaceChildren();
  extend(BATCH);
}

// The first matches come into sight, unless they are already.
function refilter() {
  show();
  const top = list.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) scrollBy(0, top);
}

function clearFilters(item) {
  state.cell = null;
  search.value = "";
  view.selectedIndex = 0;
  show(item);
}
