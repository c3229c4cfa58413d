// The data, and the making of elements. The page's scripts are joined, this one first.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const report = data.report;

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

// Strings become text nodes, so nothing of the user's is ever parsed as markup.
function makeNode(namespace, tag, attributes, children) {
  const node = document.createElementNS(`http://www.w3.org/${namespace}`, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

const makeWords = (namespace, tag, attributes, children) => (attributes["aria-hidden"] ? "" : `${present(children).join("")}${tag === "code" ? "" : " "}`);

let make = makeNode;
const el = (tag, attributes, ...children) => make("1999/xhtml", tag, attributes, children);
const svg = (tag, attributes, ...children) => make("2000/svg", tag, attributes, children);

// The words that `build` would show. No element is made, so this is quick enough for all cards.
function wordsOf(build) {
  make = makeWords;
  try {
    return build();
  } finally {
    make = makeNode;
  }
}

// Each word has a sign, so that colour only repeats it.
const LOOKS = new Map([
  ["parallel", ["good", "✓"]], ["safe", ["good", "✓"]], ["confirmed", ["good", "✓"]], ["equivalent", ["good", "✓"]],
  ["conditional", ["maybe", "~"]], ["assumed", ["maybe", "~"]],
  ["sequential", ["plain", "→"]], ["rightly-left", ["plain", "→"]], ["note", ["plain", "i"]], ["agree", ["plain", "="]],
  ["rewritten", ["plain", "↻"]], ["differs", ["bad", "≠"]],
  ["unknown", ["open", "?"]], ["unproven", ["open", "?"]], ["open", ["open", "?"]], ["undecided", ["open", "?"]],
  ["missed", ["open", "○"]], ["unmatched", ["open", "∅"]], ["warning", ["open", "!"]], ["unread", ["open", "∅"]],
  ["race", ["bad", "✗"]], ["refuted", ["bad", "✗"]], ["error", ["bad", "✗"]], ["disagree", ["bad", "≠"]],
  ["dependent", ["seen", "→"]], ["independent", ["seen", "∥"]],
]);

function badge(word, text = word.replace("-", " ")) {
  const [look, sign] = LOOKS.get(word) ?? ["plain", "·"];
  return el("span", { class: `badge ${look}` }, el("span", { "aria-hidden": "true" }, `${sign} `), text);
}

// Control characters, and those that reorder text, are spelled out.
const visible = (text) => text.replace(/[\0-\x08\x0a-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g,
  (character) => `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`);

const code = (text) => el("code", {}, visible(text));
// A message quotes code in backticks.
const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? code(part) : visible(part)));
const sentence = (text, ...more) => text && el("p", {}, prose(text), more);
const aside = (...children) => el("p", { class: "faint" }, children);

const number = (count) => count.toLocaleString("en");
const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;
const listed = (parts) => new Intl.ListFormat("en-GB").format(present(parts));

// The caption stands outside of what scrolls.
function table(caption, headings, rows, ...notes) {
  const row = ([head, ...cells]) => el("tr", {}, el("th", { scope: "row" }, head), cells.map((cell) => el("td", {}, cell)));
  return el("section", { class: headings.length > 5 ? "panel wide" : "panel" }, el("h2", {}, caption),
    el("div", { class: "scroller" }, el("table", { "aria-label": caption },
      el("thead", {}, el("tr", {}, headings.map((heading) => el("th", { scope: "col" }, heading)))), el("tbody", {}, rows.map(row)))), notes);
}
