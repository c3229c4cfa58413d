// The data, and the making of elements. The page's scripts are joined, this one first.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const report = data.report;

// Strings become text nodes, so nothing of the user's is ever parsed as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Each word has a sign, so that colour only repeats it.
const LOOKS = new Map([
  ["parallel", ["good", "✓"]], ["safe", ["good", "✓"]], ["confirmed", ["good", "✓"]], ["equivalent", ["good", "✓"]],
  ["conditional", ["maybe", "~"]], ["assumed", ["maybe", "~"]],
  ["sequential", ["plain", "→"]], ["rightly-left", ["plain", "→"]], ["note", ["plain", "i"]], ["agree", ["plain", "="]],
  ["rewritten", ["plain", "↻"]], ["differs", ["bad", "≠"]],
  ["unknown", ["open", "?"]], ["unproven", ["open", "?"]], ["open", ["open", "?"]], ["undecided", ["open", "?"]],
  ["missed", ["open", "○"]], ["unmatched", ["open", "∅"]], ["warning", ["open", "!"]],
  ["race", ["bad", "✗"]], ["refuted", ["bad", "✗"]], ["error", ["bad", "✗"]], ["disagree", ["bad", "≠"]],
]);

function badge(word, text = word.replace("-", " ")) {
  const [look, sign] = LOOKS.get(word) ?? ["plain", "·"];
  return el("span", { class: `badge ${look}` }, el("span", { "aria-hidden": "true" }, `${sign} `), text);
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => (typeof share === "number" ? `${(100 * share).toFixed(1)}%` : "none");

function table(caption, headings, rows) {
  const row = ([head, ...cells]) => el("tr", {}, el("th", { scope: "row" }, head), cells.map((cell) => el("td", {}, cell)));
  return el("section", { class: "panel" }, el("table", {}, el("caption", {}, caption),
    el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)))),
    el("tbody", {}, rows.map(row))));
}
