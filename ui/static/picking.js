// What a click or a key on a chart sets in the view, as its figure's layout.meta asks:
// `pick` names the view's keys for x and y, `picked` holds their values and `most` their limits;
// `click` names the key that takes a point's customdata; `clears` lists keys to unset.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const takesKeys = ({ layout: { meta } }) => Boolean(meta?.pick || meta?.click);

function withCleared(plot, sets) {
  if (!sets || !Object.keys(sets).length) return null;
  return { ...Object.fromEntries((plot.figure.layout.meta?.clears ?? []).map((key) => [key, null])), ...sets };
}

// Plotly's own click event gets lost when a redraw falls between press and release.
function picked(plot, event) {
  const { pick = {}, click } = plot.figure?.layout.meta ?? {};
  const { xaxis, yaxis } = plot._fullLayout ?? {};
  if (!xaxis) return null;
  const label = click ? labelAt(plot, event) : undefined;
  if (label !== undefined) return withCleared(plot, { [click]: label });
  const box = plot.getBoundingClientRect();
  const x = event.clientX - box.left - xaxis._offset;
  const y = event.clientY - box.top - yaxis._offset;
  const own = hooksOf(plot.figure).picked;
  if (own) return withCleared(plot, own(plot, x, y));
  if (x < 0 || x > xaxis._length) return null;
  const sets = {};
  if (pick.x) sets[pick.x] = Math.round(xaxis.p2d(x));
  if (pick.y) sets[pick.y] = pick.rows?.[Math.round(yaxis.p2d(y))] ?? Math.round(yaxis.p2d(y));
  let nearest = 24; // pixels
  for (const trace of click ? plot.fitted.data : []) {
    trace.customdata?.forEach((value, k) => {
      const distance = Math.hypot(xaxis.d2p(trace.x[k]) - x, yaxis.d2p(trace.y[k]) - y);
      if (distance < nearest) [nearest, sets[click]] = [distance, value];
    });
  }
  return withCleared(plot, sets);
}

// A label wins over the dots that lie under it.
function labelAt(plot, { clientX: x, clientY: y }) {
  for (const label of plot.querySelectorAll(".textpoint")) {
    const { left, right, top, bottom } = label.getBoundingClientRect();
    const value = plot.fitted.data[label.closest(".trace").__data__[0].trace.index].customdata?.[label.__data__.i];
    if (value !== undefined && left <= x && x <= right && top <= y && y <= bottom) return value;
  }
}

function keyed(plot, event) {
  const own = hooksOf(plot.figure).key?.(plot, event);
  if (own || !ARROWS[event.key] || !takesKeys(plot.figure)) return withCleared(plot, own);
  const [right, down] = ARROWS[event.key];
  const { pick = {}, picked = (plot.keyedTo ??= {}), most = {}, click } = plot.figure.layout.meta;
  if (click && !pick.x) {
    const points = [...new Set(plot.figure.data.flatMap((trace) => trace.customdata ?? []))];
    picked[click] = points.at((points.indexOf(picked[click]) + right + down) % points.length);
    return withCleared(plot, { [click]: picked[click] });
  }
  const key = right ? pick.x : (pick.y ?? Object.keys(picked).find((name) => name !== pick.x));
  if (!key) return null;
  // Kept here too, since the next key may come before the next frame.
  picked[key] = Math.max(1, Math.min((picked[key] ?? 0) + right + down, most[key] ?? Infinity));
  return withCleared(plot, { [key]: picked[key] });
}
