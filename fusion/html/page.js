// The page: its command's answer, what was left out, and then the list.

function foldedList(name, title, lines) {
  return lines.length > 0 && el("details", { class: `panel wide ${name}` }, el("summary", {}, title), el("ul", {}, lines.map((line) => el("li", {}, line))));
}

function gapsPanel() {
  const errors = [...new Set([
    ...report.files.flatMap((file) => file.errors.slice(0, 1).map((error) => `${error.path}${error.line ? `:${error.line}` : ""}: ${error.message}`)),
    ...(report.tools ?? []).flatMap((tool) => tool.errors),
    ...(data.evaluation?.unmatched ?? []).map((row) => `row ${row.row}, for ${row.file}:${row.line}: ${row.message}`)])];
  return foldedList("gaps", badge("warning", `${counted(errors.length, "input")} could not be analysed in full`), errors.map(visible));
}

function unreadPanel() {
  return foldedList("unread", "What was not read", [
    ...data.unread.map((part) => [visible(`${part.path}${part.line ? `:${part.line}` : ""}: `), prose(part.message)]),
    ...(report.tools ?? []).flatMap((tool) => tool.not_covered.map((path) => visible(`${tool.name} has nothing for ${path}`)))]);
}

const overview = { scan: scanOverview, check: checkOverview, audit: auditOverview, eval: evalOverview }[data.command]();
const isPartlyExplained = !isGate && items.some((item) => item.loop?.mlm && !item.loop.mlm.influences);
list.hidden = items.length === 0;
document.title = `${overview.headline} · loopjury ${data.command}`;
document.body.append(
  el("header", { class: "top" }, el("span", { class: "faint" }, `loopjury ${data.command}`), el("button", { id: "theme", click: switchTheme }, "Light or dark")),
  el("main", {}, el("h1", { class: overview.look }, overview.headline),
    el("dl", { class: "tallies" }, overview.lines.filter(Boolean).map(([title, text]) => remark(title, prose(text)))),
    el("div", { class: "overview" }, gapsPanel(), overview.panels, unreadPanel()), list),
  el("footer", { class: "faint" }, `loopjury ${data.version}.`,
    isPartlyExplained && prose(" What swayed the model is given for some loops, disagreements first; `scan --explain` gives it for all.")));
show();
startNavigation();
setTimeout(prepareSearch);
