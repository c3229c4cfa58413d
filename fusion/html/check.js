// What `check` opens on: what is wrong, and in which files.

const SHOWN_FILES = 12;
const levelCounts = () => LEVELS.map((level) => counted(report.summary.findings[level], level)).join(", ");

// The terminal's last lines.
function gateLines(hasLevels) {
  const { findings, repairs } = report.summary;
  return [hasLevels && LEVELS.some((level) => findings[level] > 0) && ["findings", levelCounts()], ...Object.entries(data.tallies),
    repairs > 0 && ["repairs", `\`loopjury check --fix\` applies ${counted(repairs, "repair")}`]];
}

function filesPanel() {
  const files = worstFiles.filter((file) => file.findings.length > 0);
  const row = (name, findings, isOwn) => [visible(name), ...LEVELS.map((level) => cell(`${level}s in ${name}`,
    (item) => isOwn(item) && countAt(item.findings, level) > 0, { count: countAt(findings, level), isBad: level === "error" }))];
  const build = (count) => {
    const panel = table("Files with findings, the worst first", ["File", ...LEVELS.map((level) => badge(level, `${level}s`))],
      [...files.slice(0, count).map((file) => row(file.path, file.findings, (item) => item.path === file.path)),
        ...(files.length > 1 ? [row("all files", files.flatMap((file) => file.findings), () => true)] : [])],
      count < files.length && el("button", { class: "link", click: () => panel.replaceWith(build(files.length)) }, `Show all ${counted(files.length, "file")}`));
    panel.classList.add("files");
    return panel;
  };
  return files.length > 0 && build(SHOWN_FILES);
}

function directivesPanel() {
  const row = (status) => [badge(status), cell(`directive ${status}`, (item) => item.directive?.status === status, { isBad: status === "race" })];
  return data.tallies.directives && table("Directives", ["Status", "Of loops and regions"], ["race", "unproven", "conditional", "safe"].map(row));
}

function causesPanel() {
  const groups = report.summary.causes ?? [];
  const waitsOn = (group) => (item) => [item.directive, ...item.findings, ...item.silenced].some((owner) => owner?.blockers?.some((blocker) =>
    blocker.code === group.code && blocker.subject === group.subject && blocker.absence === group.absence));
  const row = (group) => el("li", {},
    cell(`waits on ${group.description.replaceAll("`", "")}`, waitsOn(group), { count: group.loops + group.regions,
      label: listed([group.loops > 0 && counted(group.loops, "loop"), group.regions > 0 && counted(group.regions, "region")]) }),
    " on ", prose(group.description), visible(`, first at ${group.first.path}:${group.first.line}`), el("small", {}, prose(group.remedy)));
  return groups.length > 0 && el("details", { class: "panel wide causes", open: isGate && report.summary.findings.error === 0 && groups.length <= 10 ? "" : null },
    el("summary", {}, `${counted(groups.length, "cause")} of unproven directives`), el("ul", {}, groups.map(row)));
}

function checkOverview() {
  const { findings, files, skipped } = report.summary;
  const worst = LEVELS.find((level) => findings[level] > 0);
  const found = worst && `${counted(findings[worst], worst)} in ${counted(report.files.filter((file) => countAt(file.findings, worst) > 0).length, "file")}`;
  const broken = files.partial + files.failed;
  const gaps = listed([broken > 0 && `${counted(broken, "input")} not analysed in full`, skipped.directives > 0 && `${counted(skipped.directives, "directive")} not read`]);
  return {
    headline: worst === "error" ? found : `${worst ? `No errors; ${found}` : "No findings"}${gaps && `, but ${gaps}`}`,
    look: worst === "error" ? "bad" : worst === "warning" || gaps ? "open" : "good",
    lines: [["findings", `${levelCounts()} in ${counted(readFiles, "file")}`], ...gateLines(false)],
    panels: [filesPanel(), directivesPanel(), causesPanel()],
  };
}
