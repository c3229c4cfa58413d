// One loop: its source beside what was said of it. A finding or a claim without a loop has a card too.

const remark = (who, ...what) => el("div", { class: "remark" }, el("dt", {}, who), el("dd", {}, what));
const sentence = (text) => text && el("p", {}, text);

const blockerText = (blocker, lead = "") => [sentence(`${lead}${blocker.message} (line ${blocker.line})`), trails(blocker)];

function proverRemark(loop) {
  const verdict = loop.static;
  return remark("Prover", badge(verdict.verdict), verdict.pragma && el("p", {}, el("code", {}, verdict.pragma)),
    verdict.reassociates && sentence("It reorders floating-point arithmetic."),
    verdict.assumptions.map((assumption) => sentence(`assuming ${assumption}`)),
    (verdict.contracts ?? []).map(({ subject, path, line }) => sentence(`by the contract for \`${subject}\` (${path}:${line})`)),
    verdict.reasons.map((reason) => [sentence(reason.message), trailsOf(reason), iterationPicture(reason, loop.counter)]));
}

function modelRemark(vote) {
  const tokens = (vote.influences ?? []).map((influence) =>
    [el("code", { class: "sway", title: `log-odds ${influence.shift}` }, influence.token), " "]);
  return remark("Model", badge(vote.vote),
    ` ${percent(Math.max(vote.probability, 1 - vote.probability))}, ${vote.confident ? "confident" : "unsure"}`,
    tokens.length > 0 && el("p", {}, "swayed by ", tokens));
}

function findingRemark(finding, loop) {
  const isOwn = loop?.static.reasons.some((reason) => reason.accesses.length > 0);
  return remark("Finding", badge(finding.level), " ", el("code", {}, finding.rule), sentence(finding.message),
    trailsOf(finding), (finding.blockers ?? []).slice(1).map((blocker) => blockerText(blocker, "Also: ")),
    finding.repair && sentence(`Fix: ${finding.repair.message}`), !isOwn && iterationPicture(finding, loop?.counter));
}

function rulingRemark(ruling, item) {
  const { claim, witness } = ruling;
  const isElsewhere = witness && witness.path !== item.path;
  return remark(ruling.tool, badge(ruling.status), claim && el("p", { title: `${claim.path}:${claim.line}` }, el("code", {}, claim.text)),
    ruling.status !== "confirmed" && !(ruling.status === "rightly-left" && item.loop.static.verdict === "sequential") && sentence(ruling.message),
    isElsewhere && [el("p", { class: "faint" }, witness.path), quotation(witness)],
    witness && ruling.status === "refuted" && trailsOf(witness), witness?.rule && iterationPicture(witness, item.loop?.counter));
}

function marksOf({ loop, findings, rulings, path }) {
  const witnesses = [...findings.flatMap((finding) => finding.blockers ?? [finding.cause ?? finding]), ...(loop?.static.reasons ?? []),
    ...rulings.map((ruling) => ruling.witness).filter((witness) => witness?.path === path)];
  const swayed = (loop?.mlm?.influences ?? []).filter((influence) => influence.line)
    .map((influence) => ({ ...influence, look: "sway", label: `swayed the model: ${influence.token}` }));
  return [...witnesses.flatMap(accessMarks), ...swayed];
}

function card(item) {
  const { loop } = item;
  const outcome = loop?.fusion.outcome;
  const outcomeText = { "false-positive": "disagree: the model alone would be wrong", "false-negative": "disagree: the model alone would miss it" };
  const lines = linesOf(item.path);
  return el("article", { class: "card", id: item.id, tabindex: "-1" },
    el("header", {}, el("h3", {}, el("a", { href: `#${encodeURI(item.id)}` }, `${visible(item.path)}:${item.line}`)),
      item.name && el("span", { class: "faint" }, `in ${item.name}`), outcome && badge(outcome, outcomeText[loop.fusion.ml_alone])),
    listing((line) => lines[line - 1], item.first, item.last, marksOf(item)),
    el("dl", {}, loop?.label && remark("Label", badge(loop.label)), loop && proverRemark(loop), loop?.mlm && modelRemark(loop.mlm),
      loop?.directive && data.command !== "audit" && remark("Directive", badge(loop.directive.status),
        loop.directive.status !== "safe" && item.findings.length === 0 && [sentence("The cause lies in the region that runs it, or is silenced."),
          (loop.directive.blockers ?? []).map((blocker) => blockerText(blocker))]),
      item.findings.map((finding) => findingRemark(finding, loop)), item.rulings.map((ruling) => rulingRemark(ruling, item))));
}
