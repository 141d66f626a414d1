// The belt in the browser: it is fitted to its width, its dials turn, and its load moves.
// ui/charts/belt.py draws it, and says in layout.meta.belt what is needed here.

const NARROW = 520; // pixels; under this, the labels on the left give way to their symbols
const WIDEST_PITCH = 260; // pixels for a timestep: a short belt is not stretched further
const SIGN_HEIGHT = 16; // of the row that says how many timesteps are out of view
const RIDE_MS = 1100;

KINDS.belt = { fit: fitBelt, drawn: moveLoad, picked: pickOnBelt, key: turnByKey };

function fitBelt(figure, plot, scale) {
  const layout = { ...figure.layout, margin: { ...figure.layout.margin } };
  const { belt, picked, most } = layout.meta;
  const typeScale = Math.max(scale, plot.theme.leastType / TYPE_SIZE); // margins grow with the type
  const width = plot.parentElement.clientWidth / typeScale;
  if (width < NARROW) [layout.margin.l, layout.yaxis] = [20, { ...layout.yaxis, ticktext: belt.symbols }];
  const room = width - layout.margin.l - layout.margin.r;

  // All the timesteps if they fit at all; else as many as can be read with ease.
  const fitting = (size) => Math.min(Math.floor(room / belt.leastPitch[size] - 0.36), belt.mostInView);
  const count = fitting("tiny") >= most.step ? most.step : Math.max(fitting("close"), 1);
  const [first, last] = (plot.inView = inView(plot.inView, picked.step ?? 1, count, most.step));
  const range = [first - (first > 1 ? 0.49 : 0.68), last + (last < most.step ? 0.51 : 0.68)];
  range[0] = Math.min(range[0], range[1] - room / WIDEST_PITCH);
  layout.xaxis = { ...layout.xaxis, range };
  const [floor, high] = layout.yaxis.range;
  const low = floor - (count < most.step ? SIGN_HEIGHT : 0);
  const spare = Math.max(plot.parentElement.clientHeight / scale - (high - low), 0); // in full screen
  layout.yaxis = { ...layout.yaxis, range: [low - spare / 2, high + spare / 2] };
  layout.annotations = [...layout.annotations, ...signsOfMore(belt.more, [first - 1, most.step - last], floor)];

  const pitch = room / (range[1] - range[0]);
  const size = Object.keys(belt.leastPitch).find((name) => pitch >= belt.leastPitch[name]) ?? "tiny";
  const shrink = Math.min(pitch / 95, 1);
  const aspect = (belt.pitch * plot.parentElement.clientHeight) / (high - low + spare) / (pitch * typeScale);
  const data = figure.data
    .filter((trace) => (trace.meta?.size ?? size) === size)
    .map((trace) => (trace.meta?.radius ? roundDials(trace, aspect, shrink) : trace))
    .map((trace) => (trace.mode === "text" ? within(trace, range) : trace))
    .map((trace) => scaled(trace, scale * (trace.meta?.shrinks ? shrink : 1)));
  return withShapes({ data, layout });
}

function roundDials(trace, aspect, shrink) {
  const { column, row, radius } = trace.meta;
  const centre = (x) => Math.round(x - column) + column;
  const isOnDial = (y) => y !== null && Math.abs(y - row) <= radius + 0.1;
  const x = trace.x.map((x) => centre(x) + (x - centre(x)) * aspect * shrink);
  return { ...trace, x, y: trace.y.map((y) => (isOnDial(y) ? row + (y - row) * shrink : y)) };
}

// Plotly would lay out the words that are out of view too.
function within(trace, [low, high]) {
  const isSeen = (_, k) => low <= trace.x[k] && trace.x[k] <= high;
  const seen = (values) => (Array.isArray(values) ? values.filter(isSeen) : values); // one text may serve all
  return { ...trace, x: seen(trace.x), y: seen(trace.y), text: seen(trace.text) };
}

function scaled({ marker, line, ...trace }, factor) {
  if (marker) trace.marker = { ...marker, size: marker.size * factor };
  if (line) trace.line = { ...line, width: line.width * factor };
  return { ...trace, visible: true };
}

// The view stays where it is for as long as it holds the picked timestep.
function inView(before, step, fits, count) {
  const size = Math.min(fits, count);
  const holds = before && before[0] <= step && step < before[0] + size;
  const first = Math.max(Math.min(holds ? before[0] : step - Math.floor(size / 2), count - size + 1), 1);
  return [first, first + size - 1];
}

function signsOfMore(texts, counts, y) {
  const corner = { xref: "paper", y, yanchor: "top", xanchor: "left", showarrow: false, borderpad: 0 };
  const sign = (side) => ({ ...corner, x: side, text: `<b>${texts[side].replace("{count}", counts[side])}</b>` });
  return [0, 1].filter((side) => counts[side] > 0).map(sign);
}

function pickOnBelt(plot, x, y) {
  const { xaxis, yaxis } = plot._fullLayout;
  const { belt, most } = plot.figure.layout.meta;
  const [first, last] = plot.inView;
  const isOnSigns = y > yaxis.d2p(plot.figure.layout.yaxis.range[0]) && x < xaxis._length / 2;
  if (x < 0 || isOnSigns) return first > 1 ? { step: first - 1 } : null;
  if (x > xaxis._length) return last < most.step ? { step: last + 1 } : null;
  const step = Math.min(Math.max(Math.round(xaxis.p2d(x)), 1), most.step);
  const isUnder = (dial) => Math.hypot(xaxis.d2p(step + dial.x) - x, yaxis.d2p(dial.y) - y) < 15 * plot.theme.scale;
  const dial = belt.dials.find(isUnder);
  return { step, ...(dial?.turns ? turned(belt, dial, step) : { open: true }) };
}

function turnByKey(plot, event) {
  const { belt, picked } = plot.figure.layout.meta;
  const dial = belt.dials[event.key - 1];
  if (dial?.turns) return turned(belt, dial, picked.step);
  if (event.key === "Enter") return { open: true };
}

function turned(belt, dial, step) {
  return { forces: dial.turns[step - belt.first] };
}

// The moving load is two boxes over the chart, which the browser animates with no redrawing.
function moveLoad(plot) {
  const { ride } = plot.figure.layout.meta.belt;
  const { xaxis, yaxis } = plot._fullLayout;
  const journey = ride && JSON.stringify([ride.x, xaxis.range, xaxis._length]);
  const elapsed = journey === plot.journey ? plot.riding?.[0].currentTime : 0; // training redraws it
  plot.journey = journey;
  plot.querySelectorAll(".load").forEach((part) => part.remove());
  if (!ride) return;
  const width = xaxis.d2p(ride.width) - xaxis.d2p(0);
  const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : RIDE_MS;
  const carried = ride.heights[2];
  const left = (height) => Math.min(Math.max(carried, Math.min(height, 0)), Math.max(height, 0));
  const parts = [ride.heights, ride.heights.map((height, k) => (k < 3 ? height : left(height)))];
  plot.riding = parts.map((heights, k) => {
    const part = plot.appendChild(document.createElement("div"));
    part.className = "load";
    Object.assign(part.style, { width: `${width}px`, background: themedColour(plot, ride.colours[1 - k]) });
    const places = heights.map((height, n) => {
      const rim = (height || ride.heights.at(-1)) < 0 ? -ride.band : ride.band;
      const [base, top] = [yaxis.d2p(rim), yaxis.d2p(rim + height)];
      const x = xaxis._offset + xaxis.d2p(ride.x[n]) - width / 2;
      return { transform: `translate(${x}px, ${yaxis._offset + base}px) scaleY(${(top - base) / 100})` };
    });
    const animation = part.animate(places, { duration, fill: "forwards", easing: "ease-in-out" });
    animation.currentTime = elapsed ?? 0;
    return animation;
  });
}
