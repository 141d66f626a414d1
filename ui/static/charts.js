// Draws the figures that Python built, in the page's own colours and type size.

const GRID = "rgba(128,128,128,0.18)";
const TYPE_SIZE = 13; // in pixels, where a rem is 15

// What a kind of figure, named in layout.meta.kind, does in the browser. Each is optional:
// fit(figure, plot, scale) gives the figure to draw, drawn(plot, scale) follows the drawing, and
// picked(plot, x, y, sets) and key(plot, event) give what a click or a key sets in the view.
const KINDS = {};
const hooksOf = (figure) => KINDS[figure?.layout.meta?.kind] ?? {};

// A colour of ui/charts/style.py as the dark theme draws it, whether written #rrggbb or rgba().
function onDark(text) {
  const channels = (hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  onDark.twins ??= new Map(
    Object.entries(globalThis.ON_DARK ?? {}).flatMap(([light, dark]) => [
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
  layout.template = { layout: { font, hoverlabel: { font: { size: font.size } }, colorway: [ink], xaxis: axis, yaxis: axis } };
  return { data, layout };
}

function savePicture(plot) {
  // On white whatever the theme, and zoomed as it is on screen.
  const { data, layout } = themed(plot.fitted, { ...plot.theme, ink: "#1c2430", dark: false });
  const title = plot.parentElement.ariaLabel;
  layout.margin = { ...plot.layout.margin, t: plot.layout.margin.t + 36 };
  layout.title = { text: title.replaceAll("<", "&lt;"), x: 0.01, y: 1, yanchor: "top", pad: { t: 10 } };
  layout.paper_bgcolor = "white";
  const width = Math.max(plot.clientWidth, 640);
  const size = { width, height: Math.max(plot.clientHeight + 36, 360), scale: 2 };
  Plotly.downloadImage({ data, layout }, { ...size, filename: plot.chartName });
}

function drawChart(plot, figure, saveLabel) {
  plot.figure = figure;
  plot.theme = themeOf(plot);
  plot.fitted = hooksOf(figure).fit?.(figure, plot, plot.theme.scale) ?? figure;
  plot.config ??= {
    displaylogo: false,
    showTips: false,
    modeBarButtons: [[{ name: saveLabel, icon: Plotly.Icons.camera, click: savePicture }]],
  };
  const { data, layout } = themed(plot.fitted, plot.theme);
  layout.uirevision = `${layout.uirevision} ${plot.run}`; // another run starts unzoomed
  layout.width = plot.parentElement.clientWidth;
  layout.height = plot.parentElement.clientHeight;
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger scrolls
  plot.look = lookOf(plot);
  Plotly.react(plot, data, layout, plot.config);
  hooksOf(figure).drawn?.(plot, plot.theme.scale);
  if (plot.pointer) Plotly.Fx.hover(plot, plot.pointer, plot.pointer.subplot); // a redraw drops it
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

// What a click on a chart sets in the view, as its figure's layout.meta asks.
// Plotly's own click event gets lost when a redraw falls between press and release.
function picked(plot, event) {
  const { pick = {}, click, clears = [] } = plot.figure?.layout.meta ?? {};
  const { xaxis, yaxis } = plot._fullLayout ?? {};
  if (!xaxis) return null;
  const box = plot.getBoundingClientRect();
  const x = event.clientX - box.left - xaxis._offset;
  const y = event.clientY - box.top - yaxis._offset;
  if (x < 0 || x > xaxis._length) return null;
  let sets = {};
  if (pick.x) sets[pick.x] = Math.round(xaxis.p2d(x));
  if (pick.y) sets[pick.y] = pick.rows?.[Math.round(yaxis.p2d(y))] ?? Math.round(yaxis.p2d(y));
  let nearest = 24; // pixels
  for (const trace of click ? plot.figure.data : []) {
    trace.customdata?.forEach((value, k) => {
      const distance = Math.hypot(xaxis.d2p(trace.x[k]) - x, yaxis.d2p(trace.y[k]) - y);
      if (distance < nearest) [nearest, sets[click]] = [distance, value];
    });
  }
  sets = hooksOf(plot.figure).picked?.(plot, x, y, sets) ?? sets;
  if (!Object.keys(sets).length) return null;
  return { ...Object.fromEntries(clears.map((key) => [key, null])), ...sets };
}
