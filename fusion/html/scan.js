// What `scan` opens on: what the prover found, and how the model would have done alone.

const VERDICTS = ["parallel", "conditional", "sequential", "unknown"];
const readFiles = report.summary.files.ok + report.summary.files.partial;

function matrix() {
  const loops = items.filter((item) => item.loop);
  const voteOf = (item) => item.loop.mlm?.vote ?? "no vote";
  const votes = [...(report.summary.mlm ? ["parallel", "sequential"] : []), ...(loops.some((item) => !item.loop.mlm) ? ["no vote"] : [])];
  const rows = VERDICTS.map((verdict) => [badge(verdict), ...votes.map((vote) => {
    const isDecided = verdict !== "unknown" && vote !== "no vote";
    const isBad = isDecided && (verdict === "sequential") !== (vote === "sequential");
    const note = isBad ? (vote === "parallel" ? "≠ wrong" : "≠ missed") : isDecided ? "agree" : vote === "no vote" ? "" : "unverifiable";
    return cell(`prover ${verdict}, model ${vote}`, (item) => item.loop?.static.verdict === verdict && voteOf(item) === vote, { note, isBad });
  })]);
  return loops.length > 0 && table("Prover by model", ["Prover", ...votes.map((vote) => (vote === "no vote" ? "No vote" : `Model: ${vote}`))], rows);
}

function figure(name, key = name) {
  return el("div", { class: "figure" }, el("strong", {}, data.figures[key] ?? "none"), ` ${name}`,
    data.figures[key] && aside(`95% interval ${data.figures[`${key} interval`]}`));
}

function modelPanel() {
  const model = report.summary.mlm;
  return model && el("section", { class: "panel narrow" }, el("h2", {}, "The model alone, on the loops that the prover decided"), figure("precision"), figure("recall"),
    model.unverifiable_yes > 0 && sentence(`With its ${counted(model.unverifiable_yes, "unverifiable yes", "unverifiable yeses")}, precision lies from ${data.figures["precision bounds"]}.`));
}

function observedPanel() {
  const { observed } = report.summary;
  const row = (name, test) => [name, ...["independent", "dependent", undefined].map((verdict) => cell(`${name.toLowerCase()}, ${verdict ? `observed ${verdict}` : "not run"}`,
    (item) => item.loop && test(item.loop) && item.loop.observed?.verdict === verdict))];
  return observed && table("Observed in runs, which is no proof", ["Loops", badge("independent"), badge("dependent"), "Never ran twice"],
    [row("All", () => true), row("Open", (loop) => loop.static.verdict === "unknown")],
    observed.incomplete > 0 && aside(`${number(observed.incomplete)} of the independent ones had accesses that were not seen.`),
    observed.mlm && aside(`Against the runs, the model's precision is ${data.figures["observed precision"] ?? "none"} and its recall ${data.figures["observed recall"] ?? "none"}.`),
    observed.broken_assumptions > 0 && sentence(`A run broke the assumptions of ${counted(observed.broken_assumptions, "loop")}.`),
    observed.contradictions > 0 && el("p", { class: "bad" }, `A run contradicts the proof of ${counted(observed.contradictions, "loop")}.`));
}

function scanOverview() {
  const { loops, static: verdicts, outcome, mlm } = report.summary;
  return {
    headline: `${counted(loops, "loop")} in ${counted(readFiles, "file")}${mlm ? `; the jurors disagree on ${outcome.disagree > 0 ? number(outcome.disagree) : "none"}` : ""}`,
    lines: [loops > 0 && ["prover", VERDICTS.map((verdict) => `${number(verdicts[verdict])} ${verdict}`).join(", ")], ...gateLines(true)],
    panels: [matrix(), modelPanel(), observedPanel(), directivesPanel(), causesPanel()],
  };
}
