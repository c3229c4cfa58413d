// The report as a list of places, each of which gets a card: loops, regions, what was not read, and what a tool made.

const newItem = (path, line, rest) => ({ path, line, column: 1, first: line, last: line, findings: [], silenced: [], rulings: [], siblings: [], ...rest });
const showsDirectives = data.command === "check" || data.command === "scan";

function loopItem(path, loop) {
  return newItem(path, loop.line, { loop, column: loop.column, name: loop.function, first: Math.min(loop.directive?.line ?? loop.line, loop.line),
    last: loop.end_line, directive: showsDirectives && loop.directive, rulings: loop.audit ?? [] });
}

function directiveItems(file, loops) {
  const made = (file.directives ?? []).filter((directive) => directive.region)
    .map((directive) => newItem(file.path, directive.line, { directive, name: directive.function, last: directive.end_line }));
  const byLine = new Map([...made, ...loops].filter((item) => item.directive).reverse().map((item) => [item.directive.line, item]));
  for (const list of ["findings", "silenced"]) {
    for (const finding of file[list]) {
      const line = finding.directive?.line ?? finding.line;
      if (!byLine.has(line)) byLine.set(line, made[made.push(newItem(file.path, line, { name: finding.function, last: finding.directive?.end_line ?? line })) - 1]);
      byLine.get(line)[list].push(finding);
    }
  }
  const unread = "#if leaves this directive out under these flags, so it is not checked. Define its macro after `--`.";
  return [...made, ...file.skipped_directives.map((line) => newItem(file.path, line, { unread, first: Math.max(line - 1, 1), last: line + 4 }))];
}

function itemsOfFile(file) {
  const loops = file.loops.map((loop) => loopItem(file.path, loop));
  const siblings = [...loops, ...(showsDirectives ? directiveItems(file, loops) : [])].sort((a, b) => a.line - b.line);
  return siblings.map((item) => Object.assign(item, { siblings }));
}

const toolItems = (tool) => [
  ...tool.unmatched.map((ruling) => newItem(ruling.path, ruling.line, { first: ruling.claim?.path === ruling.path ? ruling.claim.line : ruling.line,
    rulings: [{ ...ruling, tool: tool.name }] })),
  ...tool.rewrites.map((rewrite) => newItem(rewrite.path, rewrite.line, { name: rewrite.function, rewrite: { ...rewrite, tool: tool.name } }))];

const gravity = (file) => LEVELS.map((level) => countAt(file.findings, level));
const worstFiles = report.files.map((file) => [file, gravity(file)])
  .sort(([, a], [, b]) => b[0] - a[0] || b[1] - a[1] || b[2] - a[2]).map(([file]) => file);

// The first test that an item passes gives its place in the list.
const RANKS = {
  check: [...LEVELS.map((level) => (item) => countAt(item.findings, level) > 0), (item) => item.unread, (item) => item.silenced.length > 0,
    (item) => item.directive?.status !== "safe"],
  audit: [(item) => item.rewrite?.status === "differs", (item) => item.rulings.some((ruling) => ruling.status === "refuted"), (item) => item.loop],
}[data.command] ?? [];

function allItems() {
  const seen = new Map();
  return [...(isGate ? worstFiles : report.files).flatMap(itemsOfFile), ...(report.tools ?? []).flatMap(toolItems)].map((item) => {
    const place = `${item.path}:${item.line}:${item.column}`;
    seen.set(place, (seen.get(place) ?? 0) + 1);
    return Object.assign(item, { id: seen.get(place) > 1 ? `${place}-${seen.get(place)}` : place, rank: [...RANKS, () => true].findIndex((test) => test(item)) });
  }).sort((a, b) => a.rank - b.rank);
}

const items = allItems();
const itemsById = new Map(items.map((item) => [item.id, item]));

// Each noun is one that the terminal counts too.
function nounOf(item) {
  if (item.unread) return ["directive not read", "directives not read"];
  if (item.rewrite) return ["changed function"];
  if (isGate ? item.directive : item.loop) return [isGate ? "directive" : "loop"];
  return item.directive ? ["region"] : item.rulings.length > 0 ? ["place in a tool's output", "places in the tools' outputs"] : ["other place"];
}

function countByNoun(some) {
  const counts = new Map();
  for (const item of some) counts.set(nounOf(item).join("|"), (counts.get(nounOf(item).join("|")) ?? 0) + 1);
  return counts;
}

const totals = [...countByNoun(items)].sort((a, b) => b[1] - a[1]);

function census(some) {
  const counts = countByNoun(some);
  const parts = totals.filter(([noun], at) => counts.has(noun) || (at === 0 && some.length === 0));
  return listed(parts.map(([noun, total]) => `${some.length < items.length ? `${number(counts.get(noun) ?? 0)} of ` : ""}${counted(total, ...noun.split("|"))}`));
}
