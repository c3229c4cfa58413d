// A function that a tool has changed, beside its original.

function difference({ element, original, rewritten, parameters }) {
  const given = Object.entries(parameters).map(([name, value]) => `${name}=${value}`).join(", ");
  return el("div", { class: "difference" }, [["The original", original], ["The rewrite", rewritten]].map(([who, value]) =>
    el("p", {}, `${who} leaves `, el("mark", { class: "access" }, code(element)), " = ", code(value))), given && aside("with ", code(given)));
}

// Lines that the other version lacks are marked, and so stay in sight.
function version(title, path, range, others) {
  if (!range) return el("div", {}, aside(`${title}: not in `, visible(path)));
  const marks = [];
  for (let line = range.first; line <= range.last && marks.length < SHOWN_LINES; line++) {
    const text = linesOf(path)[line - 1] ?? "";
    const column = text.search(/\S/) + 1;
    if (column > 0 && !others.has(squeezed(text))) marks.push({ line, column, length: 4 * text.length, look: "changed", label: "only in this version" });
  }
  return el("div", {}, aside(`${title}: `, visible(path)), listingOf(path, range.first, range.last, marks));
}

const squeezed = (text) => text.replace(/\s/g, "");
const lineSet = (path, range) => new Set(range ? linesOf(path).slice(range.first - 1, range.last).map(squeezed) : []);

function rewriteBody({ rewrite }) {
  const before = [rewrite.original_path, rewrite.original_lines], after = [rewrite.path, rewrite.lines];
  return [el("dl", { class: "across" }, remark(visible(rewrite.tool), rewrite.witness ? difference(rewrite.witness) : sentence(rewrite.message))),
    el("div", { class: "across versions" }, version("Original", ...before, lineSet(...after)), version("Rewritten", ...after, lineSet(...before)))];
}
