// What `audit` opens on: each tool's scorecard, and the functions that it changed.

const RULINGS = ["confirmed", "assumed", "refuted", "missed", "rightly-left", "open", "unmatched", "rewritten"];
const isJudgedFor = (tool) => (item) => item.loop && item.rulings.some((ruling) => ruling.tool === tool.name);

function coverageNotes() {
  const sets = report.tools.map((tool) => items.filter(isJudgedFor(tool)));
  const shared = items.filter((item) => report.tools.every((tool) => isJudgedFor(tool)(item))).length;
  return [sets.some((set) => set.length !== shared) && el("p", { class: "open" },
    `The tools were judged on different sets of loops, so their counts do not compare directly. All were judged on ${counted(shared, "loop")}.`),
  report.tools.map((tool) => tool.not_covered.length > 0 && aside(visible(`${tool.name} has nothing for ${counted(tool.not_covered.length, "original")}, which `),
    tool.not_covered.length === 1 ? "is not counted." : "are not counted.")),
  report.tools.some((tool) => tool.unmatched.length > 0) && aside("The counts include loops that only a tool's output has.")];
}

function scorecards() {
  const rows = report.tools.flatMap((tool, at) => {
    const loops = items.filter(isJudgedFor(tool)).length;
    const own = [visible(tool.name), number(loops), number(tool.scorecard.claims), ...RULINGS.map((status) => cell(`${tool.name}: ${status}`,
      (item) => item.rulings.some((ruling) => ruling.tool === tool.name && ruling.status === status), { count: tool.scorecard[status], isBad: status === "refuted" }))];
    const isShared = JSON.stringify(tool.model) === JSON.stringify(report.tools[at + 1]?.model);
    return tool.model && !isShared ? [own, ["the model, on the same loops", ...[loops, tool.model.claims, ...RULINGS.map((status) => tool.model[status])].map(number)]] : [own];
  });
  return table("Scorecards", ["Tool", "Loops judged", "Claims", ...RULINGS.map((status) => badge(status))], rows, coverageNotes());
}

function rewritesPanel() {
  const statuses = ["equivalent", "assumed", "differs", "open"];
  const tools = report.tools.filter((tool) => tool.rewrites.length > 0);
  return tools.length > 0 && table("Changed functions", ["Tool", ...statuses.map((status) => badge(status))],
    tools.map((tool) => [visible(tool.name), ...statuses.map((status) => cell(`${tool.name}: functions ${status}`,
      ({ rewrite }) => rewrite?.tool === tool.name && rewrite.status === status, { isBad: status === "differs" }))]));
}

function auditOverview() {
  const sum = (count) => report.tools.reduce((total, tool) => total + count(tool.scorecard), 0);
  const refuted = sum((scores) => scores.refuted), differ = sum((scores) => scores.rewrites.differs);
  return {
    headline: `${number(refuted)} of ${counted(sum((scores) => scores.claims), "claim")} refuted${differ > 0 ? `; ${counted(differ, "rewrite differs", "rewrites differ")}` : ""}`,
    look: refuted + differ > 0 ? "bad" : "",
    lines: [["originals", `${counted(report.summary.loops, "loop")} in ${counted(readFiles, "file")}`]],
    panels: [scorecards(), rewritesPanel(), observedPanel(), el("details", { class: "panel wide" }, el("summary", {}, "The prover and the model on the originals"),
      el("div", { class: "overview" }, matrix(), modelPanel()))],
  };
}
