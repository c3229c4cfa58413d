// What the page opens on. `cell` makes a button that shows the items which pass a test.

function matrix(items, cell) {
  const loops = items.filter((item) => item.loop);
  const voteOf = (item) => item.loop.mlm?.vote ?? "no vote";
  const votes = [...(report.summary.mlm ? ["parallel", "sequential"] : []), ...(loops.some((item) => !item.loop.mlm) ? ["no vote"] : [])];
  const rows = ["parallel", "conditional", "sequential", "unknown"].map((verdict) => [badge(verdict), ...votes.map((vote) => {
    const isDecided = verdict !== "unknown" && vote !== "no vote";
    const differs = isDecided && (verdict === "sequential") !== (vote === "sequential");
    const note = differs ? (vote === "parallel" ? "≠ wrong" : "≠ missed") : isDecided ? "agree" : vote === "no vote" ? "" : "unverifiable";
    return cell(`prover ${verdict}, model ${vote}`, (item) => item.loop?.static.verdict === verdict && voteOf(item) === vote, note, differs);
  })]);
  return loops.length > 0 && table("Prover by model", ["Prover", ...votes.map((vote) => (vote === "no vote" ? "No vote" : `Model: ${vote}`))], rows);
}

function figure(name, proportion) {
  const { value, interval } = proportion;
  return el("div", { class: "figure" }, el("strong", {}, percent(value)), ` ${name}`,
    value !== null && el("p", { class: "faint" }, `95% interval ${percent(interval.low)} to ${percent(interval.high)}`));
}

function modelPanel() {
  const model = report.summary.mlm;
  return model && el("section", { class: "panel narrow" }, el("h2", {}, "The model alone, on the loops that the prover decided"),
    figure("precision", model.precision), figure("recall", model.recall),
    model.unverifiable_yes > 0 && sentence(`It also calls ${counted(model.unverifiable_yes, "open loop")} parallel. Counting those, its ` +
      `precision lies between ${percent(model.precision.bounds.low)} and ${percent(model.precision.bounds.high)}.`));
}

function gatePanel(items, cell) {
  const statuses = ["race", "unproven", "conditional", "safe"].map((status) =>
    [badge(status), cell(`directive ${status}`, (item) => item.loop?.directive?.status === status, "", status === "race"),
      (report.summary.regions?.[status] ?? 0).toLocaleString("en")]);
  const levels = ["error", "warning", "note"].map((level) =>
    [badge(level), cell(`with ${level}s`, (item) => item.findings.some((finding) => finding.level === level), "", level === "error")]);
  const unchecked = report.summary.unchecked_directives ?? 0;
  return (unchecked > 0 || items.some((item) => item.findings.length > 0 || item.loop?.directive)) &&
    [table("Directives", ["Status", "Loops", "Regions"], statuses), table("Findings", ["Level", "Places"], levels),
      unchecked > 0 && sentence(`Unchecked: ${counted(unchecked, "directive")} for synchronisation that no region in sight runs.`)];
}

function causes() {
  const groups = report.summary.causes ?? [];
  return groups.length > 0 && el("details", { class: "panel wide causes" },
    el("summary", {}, badge("unproven", `${counted(groups.length, "cause")} of unproven directives`)),
    el("ul", {}, groups.map((group) => el("li", {},
      el("strong", {}, [group.loops > 0 && counted(group.loops, "loop"), group.regions > 0 && counted(group.regions, "region")].filter(Boolean).join(" and ")),
      visible(` on ${group.description}, first at ${group.first.path}:${group.first.line}`), el("small", {}, visible(group.remedy))))));
}

function scorecards(cell) {
  const statuses = ["confirmed", "assumed", "refuted", "missed", "rightly-left", "open", "unmatched", "rewritten"];
  const rows = report.tools.flatMap((tool, at) => {
    const own = [tool.name, tool.scorecard.claims, ...statuses.map((status) => cell(`${tool.name}: ${status}`,
      (item) => item.rulings.some((ruling) => ruling.tool === tool.name && ruling.status === status), "", status === "refuted"))];
    const isShared = JSON.stringify(tool.model) === JSON.stringify(report.tools[at + 1]?.model);
    return tool.model && !isShared ? [own, ["the model, on the same loops", tool.model.claims, ...statuses.map((status) => tool.model[status])]] : [own];
  });
  return table("Scorecards", ["Tool", "Claims", ...statuses.map((status) => badge(status))], rows);
}

function rewrites() {
  const statuses = ["equivalent", "assumed", "differs", "open"];
  const tools = report.tools.filter((tool) => tool.rewrites.length > 0);
  const list = (status) => {
    const own = tools.flatMap((tool) => tool.rewrites.filter((one) => one.status === status).map((one) =>
      el("li", {}, visible(`${tool.name}: ${one.path}:${one.line}: ${one.function && `${one.function}(): `}${one.message}`))));
    return own.length > 0 && el("details", { class: "panel wide rewrites", ...(status === "differs" && { open: "" }) },
      el("summary", {}, badge(status), ` ${counted(own.length, "changed function")}`), el("ul", {}, own));
  };
  return tools.length > 0 && [table("Changed functions", ["Tool", ...statuses.map((status) => badge(status))],
    tools.map((tool) => [tool.name, ...statuses.map((status) => tool.scorecard.rewrites[status].toLocaleString("en"))])),
  ["differs", "open", "assumed"].map(list)];
}

function scores(title, set) {
  const figures = ["precision", "recall", "accuracy", "f1"];
  const withInterval = ({ value, interval }) =>
    value === null ? "none" : [value.toFixed(3), el("small", {}, `${interval.low.toFixed(2)}–${interval.high.toFixed(2)}`)];
  const againstModel = (voter) => voter.mcnemar?.find((test) => test.voter === "model" && voter.name !== "model")?.p.toPrecision(2);
  const isCompared = set?.voters.some(againstModel);
  return set?.loops > 0 && table(`${counted(set.loops, "loop")} ${title}, with 95% intervals`,
    ["Voter", "TP", "FP", "TN", "FN", "Precision", "Recall", "Accuracy", "F1", ...(isCompared ? ["McNemar's p, against the model"] : [])],
    set.voters.map((voter) => [voter.name,
      ...["true-positive", "false-positive", "true-negative", "false-negative"].map((name) => voter.confusion[name]),
      ...figures.map((name) => withInterval(voter[name])), ...(isCompared ? [againstModel(voter)] : [])]));
}

function evaluationPanels() {
  const { all, open, open_confident: confident, labels } = data.evaluation;
  const plots = (data.plots ?? []).map((plot, at) => el("img", { class: "panel plot",
    alt: at === 0 ? "Precision against recall" : "Calibration", src: `data:image/svg+xml,${encodeURIComponent(plot)}` }));
  return [scores(labels ? "with a label" : "that the prover decided", all), scores("that the prover left open", open),
    scores("of those with a confident vote", confident), plots];
}

function gaps() {
  const errors = [
    ...report.files.flatMap((file) => file.errors.slice(0, 1).map((error) => `${error.path}${error.line ? `:${error.line}` : ""}: ${error.message}`)),
    ...(report.tools ?? []).flatMap((tool) => [...tool.errors, ...tool.not_covered.map((path) => `${tool.name} has nothing for ${path}`)]),
    ...(data.evaluation?.unmatched ?? []).map((row) => `row ${row.row}, for ${row.file}:${row.line}: ${row.message}`)];
  return errors.length > 0 && el("details", { class: "panel wide" },
    el("summary", {}, badge("warning", `${counted(errors.length, "input")} not analysed in full`)),
    el("ul", {}, [...new Set(errors)].map((error) => el("li", {}, visible(error)))));
}

function unread() {
  return data.unread.length > 0 && el("details", { class: "panel wide unread" },
    el("summary", {}, badge("note", `${counted(data.unread.length, "part")} not read`)),
    el("ul", {}, data.unread.map((part) => el("li", {}, visible(`${part.path}${part.line ? `:${part.line}` : ""}: ${part.message}`)))));
}

function overview(items, cell) {
  return el("div", { class: "overview" }, gaps(), unread(), matrix(items, cell), modelPanel(),
    report.tools ? [scorecards(cell), rewrites()] : data.evaluation ? evaluationPanels() : [gatePanel(items, cell), causes()]);
}
