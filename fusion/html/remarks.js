// What each party said of a place: the rows on the right of a card.

const remark = (who, ...what) => el("div", { class: "remark" }, el("dt", {}, who), el("dd", {}, what));
const blockerText = (blocker, lead = "") => [sentence(`${lead}${blocker.message} (line ${blocker.line})`), trails(blocker)];
const linkTo = (item, text) => el("a", { href: `#${encodeURI(item.id)}` }, text);
const contractsOf = (owner) => (owner.contracts ?? []).map(({ subject, path, line }) => sentence(`by the contract for \`${subject}\``, visible(` (${path}:${line})`)));

function proverRemark(loop, hasPicture) {
  const verdict = loop.static;
  return remark("Prover", badge(verdict.verdict), verdict.pragma && el("p", {}, code(verdict.pragma)),
    verdict.reassociates && sentence("It reorders floating-point arithmetic."),
    verdict.assumptions.map((assumption) => sentence(`assuming ${assumption}`)), contractsOf(verdict),
    verdict.reasons.map((reason) => [sentence(reason.message), trailsOf(reason), hasPicture && picture(reason, loop.counter)]));
}

// The user's own text for a word of the model's, or nothing if it stands in another file.
function tokenText({ token, source, column, length }) {
  if (!source) return token.startsWith("#") ? null : token;
  return new TextDecoder().decode(new TextEncoder().encode(source).subarray(column - 1, column - 1 + length));
}

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0, roundingMode: "halfEven" }); // as printf rounds

function voteRemark(who, vote) {
  const tokens = [...new Set(present((vote.influences ?? []).map(tokenText)))];
  return remark(who, badge(vote.vote), ` ${WHOLE.format(100 * Math.max(vote.probability, 1 - vote.probability))}%, ${vote.confident ? "confident" : "unsure"}`,
    tokens.length > 0 && el("p", {}, "swayed by ", tokens.map((token, at) => [at > 0 && ", ", el("code", { class: "sway" }, visible(token))])));
}

function observedRemark(loop) {
  const { verdict, witness, iterations, entries, unseen } = loop.observed;
  const surprise = { parallel: "This contradicts the proof.", conditional: "So a run broke an assumption." }[loop.static.verdict];
  return remark("Runs", el("div", { class: "observed" }, badge(verdict, `observed ${verdict}`), aside("Seen in runs, on their inputs. It is no proof."),
    witness ? [sentence(`${witness.message} (line ${witness.line})`), surprise && el("p", { class: "bad" }, surprise), trailsOf(witness), picture(witness, loop.counter)]
      : sentence(`No dependence in ${counted(iterations, "iteration")} of ${counted(entries, "entry", "entries")}.`),
    unseen.length > 0 && sentence(`Not seen: the accesses of ${unseen.join(", ")}.`)));
}

const jurorRemarks = (loop, hasPicture) => [proverRemark(loop, hasPicture), loop.mlm && voteRemark("Model", loop.mlm),
  (loop.rivals ?? []).map((vote) => voteRemark(visible(vote.model), vote))];

const SILENCERS = { comment: "by a comment", configuration: "by the configuration", baseline: "by the baseline", unchanged: "as its code is unchanged" };

function findingRemark(finding, counter) {
  const { repair, silenced_by: silencer } = finding;
  return remark(silencer ? "Silenced" : "Finding", badge(silencer ? "silenced" : finding.level, silencer && `${finding.level}, silenced ${SILENCERS[silencer]}`),
    " ", code(finding.rule), el("span", { class: "faint" }, ` at line ${finding.line}`), sentence(finding.message),
    repair && el("p", { class: "repair" }, el("strong", {}, "Fix: "), prose(repair.message),
      el("small", {}, repair.edit && !silencer ? prose("`loopjury check --fix` applies it") : "to be made by hand")),
    trailsOf(finding), (finding.blockers ?? []).slice(1).map((blocker) => blockerText(blocker, "Also: ")), !silencer && picture(finding, counter));
}

function directiveRemark(item) {
  const { directive, findings, silenced } = item;
  const isExplained = directive.status === "safe" || findings.length + silenced.length > 0;
  const around = !isExplained && item.siblings.findLast((other) => other !== item && other.findings.length + other.silenced.length > 0 &&
    other.first <= item.first && item.last <= other.last);
  return remark("Directive", badge(directive.status), " ", code(directive.text), contractsOf(directive),
    !isExplained && [around ? el("p", {}, "The cause lies in ", linkTo(around, `the region at line ${around.first}`), ".") : sentence("The cause lies in a region that runs it."),
      (directive.blockers ?? []).map((blocker) => blockerText(blocker))]);
}

// One directive may be right and its like wrong, by what the tool put on a loop inside it.
function innerClaims(item, tool) {
  const inner = item.siblings.filter((other) => other.loop?.depth > item.loop.depth && item.line <= other.line && other.last <= item.last);
  return inner.flatMap((other) => other.rulings.filter((ruling) => ruling.tool === tool && ruling.claim).map((ruling) => el("div", { class: "inner" },
    el("p", {}, "Inside, on ", linkTo(other, `line ${other.line}`), ": ", code(ruling.claim.text), " ", badge(ruling.status)),
    ruling.status === "refuted" && sentence(ruling.message))));
}

function rulingRemark(ruling, item) {
  const { claim, witness, status } = ruling;
  const isEvident = status === "confirmed" || (status === "rightly-left" && item.loop.static.verdict === "sequential");
  const isContested = item.loop && claim && item.rulings.some((other) => other.status === "refuted");
  return remark(visible(ruling.tool), badge(status), claim && el("p", { title: `${claim.path}:${claim.line}` }, code(claim.text)),
    !isEvident && sentence(ruling.message), witness?.repair && el("p", { class: "repair" }, el("strong", {}, "Fix: "), prose(witness.repair.message)),
    isContested && innerClaims(item, ruling.tool),
    witness && status === "refuted" && trailsOf(witness), witness?.rule && picture(witness, item.loop?.counter));
}
