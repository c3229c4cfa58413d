// Pictures of a witness.

function iterationsAround(low, high) {
  const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
  const first = low > 0 ? low - 1 : low;
  return high - low <= 3 && String(high).length <= 4 ? range(first, Math.max(high + 1, first + 4)) : high - low <= 3 ? range(low, high) : [low, low + 1, null, high - 1, high];
}

// A dot for each value of the counter, and an arrow from the iteration that comes first to the one that must wait for it.
function iterationPicture(witness, counter) {
  const [from, to] = witness.accesses ?? [];
  if (!Number.isSafeInteger(from?.iteration) || !Number.isSafeInteger(to?.iteration) || from.iteration === to.iteration) return null;
  const values = iterationsAround(Math.min(from.iteration, to.iteration), Math.max(from.iteration, to.iteration));
  const step = Math.max(42, 8 * Math.max(...values.map((value) => String(value ?? "").length)) + 8);
  const name = counter ?? "counter";
  const level = 40, width = step * values.length;
  const x = (value) => step * (values.indexOf(value) + 0.5);
  const dots = values.map((value) => {
    const access = [from, to].find((one) => one.iteration === value);
    return value === null ? svg("text", { x: x(value), y: level + 4 }, "⋯") : [
      svg("circle", { cx: x(value), cy: level, r: access ? 6 : 4, class: access ? "hit" : null }),
      svg("text", { x: x(value), y: level + 22 }, String(value)),
      access && svg("text", { x: x(value), y: level + 37, class: "hit" }, access.kind)];
  });
  const [start, end] = [x(from.iteration), x(to.iteration)];
  const label = `${name}=${from.iteration} ${from.kind}s ${from.text}, then ${name}=${to.iteration} ${to.kind}s ${to.text}`;
  return el("figure", {}, el("figcaption", { class: "faint" }, code(name)), svg("svg", { class: "iterations", width, viewBox: `0 0 ${width} 84`, role: "img", "aria-label": label }, svg("title", {}, label),
    svg("path", { class: "axis", d: `M0 ${level}H${width}`, "stroke-dasharray": values.includes(null) ? "2 4" : null }), dots,
    svg("path", { class: "arrow", d: `M${start} ${level - 8}C${start} 2 ${end} 2 ${end} ${level - 9}m-5 -7l5 7l5 -7` })));
}

// Two lanes that may run at once: a task, and another task or the code that goes on behind it.
function taskPicture({ accesses }, counter) {
  const lane = ({ task, kind, text, line, iteration }) => el("div", { class: "lane" },
    aside(!task ? "outside of the tasks" : task.line ? `the task from line ${task.line}` : "a task from another file",
      iteration !== null && counter && `, ${counter}=${iteration}`),
    task && el("p", {}, code(task.text)), el("p", { class: "step" }, `${kind}s `, code(text), ` at line ${line}`));
  return el("figure", { class: "tasks" }, accesses.map(lane), el("figcaption", {}, "Nothing orders the two, so either may come first."));
}

const picture = (witness, counter) => (witness.rule === "task-race" && witness.accesses.some((access) => access.task)
  ? taskPicture(witness, counter) : iterationPicture(witness, counter));
