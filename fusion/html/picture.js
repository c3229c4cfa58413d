// A dependence in its loop's iteration space: a dot for each value of the counter, and an arrow from the
// iteration that comes first to the one that must wait for it.

function iterationsAround(low, high) {
  const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
  const first = low > 0 ? low - 1 : low;
  return high - low <= 4 ? range(first, Math.max(high + 1, first + 4)) : [...range(first, low + 1), null, high - 1, high, high + 1];
}

function iterationPicture(witness, counter) {
  const [from, to] = witness.accesses ?? [];
  if (!Number.isSafeInteger(from?.iteration) || !Number.isSafeInteger(to?.iteration) || from.iteration === to.iteration) return null;
  const values = iterationsAround(Math.min(from.iteration, to.iteration), Math.max(from.iteration, to.iteration));
  const step = Math.max(42, 8 * Math.max(...values.map((value) => String(value ?? "").length)) + 8);
  const name = counter ?? "counter";
  const left = 8 * name.length + 24, level = 40, width = left + step * values.length;
  const x = (value) => left + step * (values.indexOf(value) + 0.5);
  const dots = values.map((value) => {
    const access = [from, to].find((one) => one.iteration === value);
    return value === null ? svg("text", { x: x(value), y: level + 4 }, "⋯") : [
      svg("circle", { cx: x(value), cy: level, r: access ? 6 : 4, class: access ? "hit" : null }),
      svg("text", { x: x(value), y: level + 22 }, String(value)),
      access && svg("text", { x: x(value), y: level + 37, class: "hit" }, access.kind)];
  });
  const [start, end] = [x(from.iteration), x(to.iteration)];
  const label = `${name}=${from.iteration} ${from.kind}s ${from.text}, then ${name}=${to.iteration} ${to.kind}s ${to.text}`;
  return svg("svg", { class: "iterations", width, height: 84, role: "img", "aria-label": label }, svg("title", {}, label),
    svg("text", { x: left / 2, y: level + 22 }, `${name} =`),
    svg("path", { class: "axis", d: `M${left} ${level}H${width}`, "stroke-dasharray": values.includes(null) ? "2 4" : null }), dots,
    svg("path", { class: "arrow", d: `M${start} ${level - 8}C${start} 2 ${end} 2 ${end} ${level - 9}m-5 -7l5 7l5 -7` }));
}
