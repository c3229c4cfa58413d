// Lines of a source file, with marks on them.

const SHOWN_LINES = 14;
const SHOWN_BYTES = 400;
const sourceTexts = new Map(data.sources.map((source) => [source.name, source.text]));
const sourceLines = new Map();

function linesOf(path) {
  if (!sourceLines.has(path)) sourceLines.set(path, sourceTexts.get(path)?.split(/\r\n|\r|\n/) ?? []);
  return sourceLines.get(path);
}

// A mark is an excerpt of the report, with a `look` and a `label`. Its columns count bytes.
function markedLine(text, marks) {
  if (make === makeWords) return text;
  const bytes = new TextEncoder().encode(text);
  const first = bytes.length > SHOWN_BYTES && marks.length ? Math.max(0, marks[0].column - SHOWN_BYTES / 4) : 0;
  const last = Math.min(bytes.length, first + SHOWN_BYTES);
  const edges = marks.flatMap((mark) => [mark.column - 1, mark.column - 1 + mark.length]);
  const cuts = [...new Set([first, last, ...edges.filter((edge) => edge > first && edge < last)])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, at) => {
    const over = marks.filter((mark) => mark.column - 1 <= cuts[at] && end <= mark.column - 1 + mark.length);
    const piece = visible(new TextDecoder().decode(bytes.subarray(cuts[at], end)));
    const ending = over.filter((mark) => mark.tag && mark.column - 1 + mark.length === end);
    return over.length === 0 ? piece : [
      el("mark", { class: over.map((mark) => mark.look).join(" "), title: over.map((mark) => mark.label).join("; ") }, piece),
      ending.length > 0 && el("sup", { class: "tag" }, [...new Set(ending.map((mark) => mark.tag))].join(", "))];
  });
  return [first > 0 && "…", pieces, last < bytes.length && "…"];
}

// A mark of no length only keeps its line in sight.
const wholeLine = (line) => ({ line, column: 1, length: 0 });

function accessMarks(witness, look = "access") {
  const accesses = witness.accesses ?? [];
  if (accesses.length === 0) return witness.line ? [{ ...witness, look: "cause", label: witness.message?.replaceAll("`", "") ?? "the cause" }] : [];
  return accesses.flatMap((access) => [{ ...access, look, label: `${access.kind} of ${access.text}`, tag: access.kind },
    ...(access.task?.line ? [wholeLine(access.task.line)] : [])]);
}

// Shows the first lines of the range and every marked one. A button opens the rest.
function listing(lineAt, first, last, marks, isWhole = false) {
  const numbers = new Set(marks.map((mark) => mark.line));
  for (let line = first; line <= (isWhole ? last : Math.min(last, first + SHOWN_LINES - 1)); line++) numbers.add(line);
  const shown = [...numbers].filter((line) => lineAt(line) !== undefined).sort((a, b) => a - b);
  const rows = shown.map((line, at) => el("div", { class: at > 0 && line > shown[at - 1] + 1 ? "line gap" : "line" },
    el("span", { class: "number", "aria-hidden": "true" }, String(line)),
    el("code", {}, markedLine(lineAt(line), marks.filter((mark) => mark.line === line)))));
  const hidden = last - first + 1 - shown.filter((line) => line >= first && line <= last).length;
  const open = () => {
    const whole = listing(lineAt, first, last, marks, true);
    box.replaceWith(whole);
    whole.focus();
  };
  const box = el("div", { class: "source", tabindex: "-1" }, rows,
    shown.length > 0 && hidden > 0 && el("button", { class: "link", click: open }, `Show ${counted(hidden, "more line")}`));
  return box;
}

function listingOf(path, first, last, marks) {
  const lines = linesOf(path);
  return listing((line) => lines[line - 1], first, last, marks);
}

// A witness in a tool's output, with the lines of its directive.
function quotation({ tool, witness }) {
  const first = witness.directive?.line ?? witness.line;
  return [aside(visible(`As ${tool} wrote it, in ${witness.path}:`)), listingOf(witness.path, first, witness.directive?.end_line ?? first, accessMarks(witness))];
}

// The way from these places into other files, call by call. Each step brings its own line, and is shown once.
function trails(...places) {
  const steps = new Map();
  for (const step of places.flatMap((place) => place?.trail ?? [])) {
    const key = `${step.path}:${step.line}`;
    steps.set(key, [...(steps.get(key) ?? []), step]);
  }
  const start = places.find((place) => place?.trail);
  return steps.size > 0 && [aside(`The way there, from line ${start.line}:`), el("ol", { class: "trail" }, [...steps.values()].map(([step, ...others]) => el("li", {},
    aside(visible(`${step.function ? `in ${step.function}(), ` : ""}at ${step.path}:${step.line}:${step.column}`)),
    listing(() => step.source ?? undefined, step.line, step.line, [step, ...others].map((one) => ({ ...one, look: "cause", label: one.text }))))))];
}

const trailsOf = (witness) => trails(witness.cause ?? witness, ...(witness.accesses ?? []));
