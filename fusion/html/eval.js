// What `eval` opens on: each voter's figures against the labels, as the terminal has them.

// A figure's interval stands in brackets behind it.
function withInterval(text) {
  const [, value, interval] = /^([\d.]+) \((.*)\)$/.exec(text) ?? [];
  return value ? [value, el("small", {}, interval)] : text;
}

function sectionPanel({ title, rows }) {
  if (!rows) return el("p", { class: "faint wide" }, title);
  return table(title, rows[0].map(visible), rows.slice(1).map(([name, ...cells]) => [visible(name), ...cells.map(withInterval)]));
}

function plotsPanel() {
  const names = ["Precision against recall", "Calibration"];
  return data.plots && el("section", { class: "panel wide plots" },
    data.plots.map((plot, at) => el("img", { alt: names[at], src: `data:image/svg+xml,${encodeURIComponent(plot)}` })));
}

function evalOverview() {
  const { all, labels } = data.evaluation;
  const [first, ...others] = data.sections;
  const f1 = (voter, at) => ["juror", "model"].includes(voter.kind) && (labels || !["prover", "fusion"].includes(voter.name)) &&
    `${visible(voter.name)}\u00a0${first.rows[at + 1].at(-1).split(" ")[0]}`;
  return {
    headline: all.loops === 0 ? "No loop has an answer to be scored against"
      : `F1 against ${labels ? counted(all.loops, "label") : `the prover on ${counted(all.loops, "loop")}`}: ${present(all.voters.map(f1)).join(", ")}`,
    lines: [["read", `${counted(report.summary.loops, "loop")} in ${counted(readFiles, "file")}`]],
    panels: [sectionPanel(first), plotsPanel(), others.map(sectionPanel), matrix()],
  };
}
