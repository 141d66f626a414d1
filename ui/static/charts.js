// Draws the figures that Python built, in the page's own colours and type size.

const GRID = "rgba(128,128,128,0.18)";
const CONFIG = { displayModeBar: false, showTips: false };
const TYPE_SIZE = 13; // in pixels, where a rem is 15

// What a kind of figure, named in layout.meta.kind, does in the browser. Each is optional:
// fit(figure, plot, scale) gives the figure to draw, drawn(plot, scale) follows the drawing, and
// picked(plot, x, y) and key(plot, event) give what a click or a key sets in the view.
const KINDS = {};
const hooksOf = (figure) => KINDS[figure?.layout.meta?.kind] ?? {};

KINDS.diagram = { fit: withShapes };

// Lines that are only drawing go under the rest as shapes, which Plotly redraws much faster.
function withShapes({ data, layout }) {
  const isLine = (trace) => trace.mode === "lines";
  const shapes = data.filter(isLine).map(asShape).filter((shape) => shape.path);
  return { data: data.filter((trace) => !isLine(trace)), layout: { ...layout, shapes } };
}

function asShape({ x, y, line, fillcolor }) {
  const pen = (k) => (k && y[k - 1] !== null ? "L" : "M"); // null lifts it
  const moves = y.map((height, k) => (height === null ? "" : `${pen(k)}${x[k].toFixed(4)},${height.toFixed(4)}`));
  return { type: "path", path: moves.join(""), line, fillcolor, layer: "below" };
}

// A colour of ui/charts/style.py as the dark theme draws it, whether written #rrggbb or rgba().
function onDark(text) {
  const channels = (hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  onDark.twins ??= new Map(
    Object.entries(ON_DARK).flatMap(([light, dark]) => [
      [light, dark],
      [`rgba(${channels(light)}`, `rgba(${channels(dark)}`],
    ]),
  );
  return text.replace(/#[0-9a-f]{6}|rgba\(\d+,\d+,\d+/g, (colour) => onDark.twins.get(colour) ?? colour);
}

function themedColour(plot, colour) {
  return plot.theme.dark ? onDark(colour) : colour;
}

function themeOf(element, enlarged = 1) {
  const style = getComputedStyle(element);
  return {
    ink: style.color,
    dark: parseFloat(style.color.match(/[\d.]+/)[0]) > 128,
    scale: (enlarged * parseFloat(getComputedStyle(document.documentElement).fontSize)) / 15,
    leastType: parseFloat(style.getPropertyValue("--least-type")) || 0,
  };
}

// A copy, since Plotly writes into what it is given.
function themed(figure, { ink, dark, scale, leastType }) {
  const sized = (size) => Math.max(size * scale, leastType);
  const copy = (value, key) => {
    if (typeof value === "string") return dark ? onDark(value) : value;
    if (!value || typeof value !== "object" || key === "meta" || typeof value[0] === "number") return value;
    if (Array.isArray(value)) return value.map(copy);
    const fresh = Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, copy(inner, name)]));
    if (fresh.size && /font$/.test(key)) fresh.size = fresh.size.map?.(sized) ?? sized(fresh.size);
    return fresh;
  };
  const { data, layout } = copy(figure);
  const font = { color: ink, size: sized(TYPE_SIZE), family: '"Source Sans", sans-serif' };
  const axis = { gridcolor: GRID, zerolinecolor: "rgba(128,128,128,0.5)", title: { font } };
  for (const side of "lrtb") if (layout.margin?.[side]) layout.margin[side] *= font.size / TYPE_SIZE;
  const inked = { colorway: [ink], shapedefaults: { line: { color: ink } } };
  layout.template = { layout: { font, hoverlabel: { font: { size: font.size } }, ...inked, xaxis: axis, yaxis: axis } };
  return { data, layout };
}

// Without WebGL, Plotly would draw a grey box in place of these traces.
function drawable(data) {
  const needsWebGL = (trace) => ["scattergl", "scatter3d"].includes(trace.type);
  if (!data.some(needsWebGL)) return data;
  drawable.hasWebGL ??= Boolean(document.createElement("canvas").getContext("webgl"));
  return data.map((trace) => (needsWebGL(trace) && !drawable.hasWebGL ? { ...trace, type: "scatter" } : trace));
}

// A trace may be meant for charts of certain widths only.
function forWidth({ data, layout }, width) {
  const suits = ([least, most]) => least <= width && width < (most ?? Infinity);
  const shown = (trace) => (!trace.meta?.widths ? trace : suits(trace.meta.widths) ? { ...trace, visible: true } : []);
  return { data: data.flatMap(shown), layout };
}

function drawChart(plot, figure, labels) {
  Object.assign(plot, { figure, labels, look: lookOf(plot) });
  const { clientWidth: width, clientHeight: height } = plot.parentElement;
  if (!width) return; // it is for screens of another size
  plot.theme = themeOf(plot, plot.enlarged);
  const whole = forWidth(plot.isFullScreen ? withTitles(figure) : figure, width / plot.theme.scale);
  plot.fitted = hooksOf(figure).fit?.(whole, plot, plot.theme.scale) ?? whole;
  const { data, layout } = themed(plot.fitted, plot.theme);
  Object.assign(layout, { width, height });
  layout.uirevision = `${layout.uirevision} ${plot.run}`; // another run starts unzoomed
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger scrolls
  Plotly.react(plot, drawable(data), layout, CONFIG);
  hooksOf(figure).drawn?.(plot, plot.theme.scale);
  if (plot.pointer) Plotly.Fx.hover(plot, plot.pointer, plot.pointer.subplot); // a redraw drops it
  plot.onDrawn?.();
}

// A chart is redrawn when this changes: its size, or the theme.
function lookOf(plot) {
  const box = plot.parentElement;
  return `${box.clientWidth} ${box.clientHeight} ${getComputedStyle(plot).color}`;
}

function newPlot(name) {
  const plot = document.createElement("div");
  plot.chartName = name;
  plot.onpointermove = (event) => {
    const subplot = event.target.dataset?.subplot;
    const { clientX, clientY, target } = event;
    plot.pointer = subplot && !event.buttons ? { clientX, clientY, target, subplot } : null;
  };
  plot.onpointerleave = () => (plot.pointer = null);
  return plot;
}
