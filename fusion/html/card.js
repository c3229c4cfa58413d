// One place: its source beside what was said of it. What is wrong comes first.

const LEVELS = ["error", "warning", "note"];
const isGate = data.command === "check";
const countAt = (findings, level) => findings.filter((finding) => finding.level === level).length;
const isAlarming = (item) => item.findings.some((finding) => finding.level !== "note") || item.directive?.status === "race";

function marksOf({ loop, findings, silenced, rulings, path }) {
  const jurors = loop && !isGate ? loop : null;
  const witnesses = [...[...findings, ...silenced].flatMap((finding) => finding.blockers ?? [finding.cause ?? finding]), ...(jurors?.static.reasons ?? []),
    ...rulings.map((ruling) => ruling.witness).filter((witness) => witness?.path === path)];
  const swayed = (jurors?.mlm?.influences ?? []).filter((influence) => influence.line).map((influence) => ({ ...influence, look: "sway", label: "swayed the model" }));
  const seen = loop?.observed?.witness && witnesses.every((witness) => !witness.accesses?.length) ? accessMarks(loop.observed.witness, "seen") : [];
  return [...witnesses.flatMap((witness) => accessMarks(witness)), ...seen, ...swayed];
}

function headBadges(item) {
  const { loop, findings, rulings } = item;
  if (item.rewrite) return badge(item.rewrite.status);
  if (item.unread) return badge("unread", "not read");
  const outcomeText = { "false-positive": "disagree: the model alone would be wrong", "false-negative": "disagree: the model alone would miss it" };
  const refuted = rulings.filter((ruling) => ruling.status === "refuted").map((ruling) => visible(ruling.tool));
  const outcome = !isGate && loop?.fusion.outcome;
  return [LEVELS.map((level) => countAt(findings, level) > 0 && badge(level, counted(countAt(findings, level), level))),
    item.silenced.length > 0 && badge("silenced", `${item.silenced.length} silenced`),
    item.directive && findings.length === 0 && (isGate || !loop || isAlarming(item)) && badge(item.directive.status),
    refuted.length > 0 && badge("refuted", `refuted: ${refuted.join(", ")}`),
    outcome && (outcome === "disagree" || (!isAlarming(item) && refuted.length === 0)) && badge(outcome, outcomeText[loop.fusion.ml_alone])];
}

// The jurors speak of the loop as sequential code, which says little of a directive that is wrong.
function jurorsOf(item) {
  const { loop } = item;
  const remarks = jurorRemarks(loop, !item.findings.some((finding) => finding.accesses.length > 0));
  return !isGate && !isAlarming(item) ? el("dl", {}, remarks)
    : el("details", { open: !isGate && loop.fusion.outcome === "disagree" ? "" : null }, el("summary", { class: "faint" }, "The loop without its directive"), el("dl", {}, remarks));
}

function placeBody(item) {
  const { loop } = item;
  const quoted = item.rulings.filter(({ witness }) => witness && witness.path !== item.path);
  return [el("div", { class: "sources" }, listingOf(item.path, item.first, item.last, marksOf(item)), quoted.map(quotation)), el("div", { class: "remarks" },
    el("dl", {}, item.unread && remark("Not read", sentence(item.unread)), loop?.label && remark("Label", badge(loop.label)),
      [...item.findings, ...item.silenced].map((finding) => findingRemark(finding, loop?.counter)), item.directive && directiveRemark(item),
      item.rulings.map((ruling) => rulingRemark(ruling, item))),
    loop?.static && jurorsOf(item), loop?.observed && el("dl", {}, observedRemark(loop)))];
}

function card(item) {
  return el("article", { class: "card", id: item.id, tabindex: "-1" },
    el("header", {}, el("h3", {}, linkTo(item, `${visible(item.path)}:${item.line}`)), item.name && el("span", { class: "faint" }, visible(`in ${item.name}`)),
      el("span", { class: "badges" }, headBadges(item))),
    item.rewrite ? rewriteBody(item) : placeBody(item));
}
