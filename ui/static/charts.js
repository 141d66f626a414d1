// Draws the figures that Python built, in the page's own colours and type size.

const GRID = "rgba(128,128,128,0.18)";

function themed(figure, ink, scale) {
  const axis = { gridcolor: GRID, zerolinecolor: "rgba(128,128,128,0.5)" };
  const margin = Object.entries(figure.layout.margin ?? {}).map(([side, px]) => [side, px * scale]);
  return {
    ...structuredClone(figure.layout), // Plotly writes into the layout that it is given
    margin: Object.fromEntries(margin),
    template: {
      layout: {
        font: { color: ink, size: 13 * scale, family: '"Source Sans", sans-serif' },
        colorway: [ink],
        xaxis: axis,
        yaxis: axis,
        modebar: { bgcolor: "rgba(0,0,0,0)", color: "#888", activecolor: ink },
      },
    },
  };
}

function savePicture(plot) {
  // On white whatever the theme, and zoomed as it is on screen.
  const layout = themed({ layout: { ...plot.layout, template: null } }, "#1c2430", plot.scale);
  const title = plot.parentElement.ariaLabel;
  layout.margin = { ...plot.layout.margin, t: plot.layout.margin.t + 36 };
  layout.title = { text: title.replaceAll("<", "&lt;"), x: 0.01, y: 1, yanchor: "top", pad: { t: 10 } };
  layout.paper_bgcolor = "white";
  const width = Math.max(plot.clientWidth, 640);
  const size = { width, height: Math.max(plot.clientHeight + 36, 360), scale: 2 };
  Plotly.downloadImage({ data: plot.data, layout }, { ...size, filename: plot.chartName });
}

function drawChart(plot, figure, saveLabel) {
  const style = getComputedStyle(plot);
  plot.figure = figure;
  plot.scale = parseFloat(getComputedStyle(document.documentElement).fontSize) / 15;
  plot.config ??= {
    displaylogo: false,
    showTips: false,
    modeBarButtons: [[{ name: saveLabel, icon: Plotly.Icons.camera, click: savePicture }]],
  };
  const layout = themed(figure, style.color, plot.scale);
  layout.uirevision = `${layout.uirevision} ${plot.run}`; // another run starts unzoomed
  layout.width = plot.parentElement.clientWidth;
  layout.height = plot.parentElement.clientHeight;
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger scrolls
  plot.look = lookOf(plot);
  Plotly.react(plot, figure.data, layout, plot.config);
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
  const sets = {};
  if (pick.x) sets[pick.x] = Math.round(xaxis.p2d(x));
  if (pick.y) sets[pick.y] = pick.rows?.[Math.round(yaxis.p2d(y))] ?? Math.round(yaxis.p2d(y));
  let nearest = 24; // pixels
  for (const trace of click ? plot.figure.data : []) {
    trace.customdata?.forEach((value, k) => {
      const distance = Math.hypot(xaxis.d2p(trace.x[k]) - x, yaxis.d2p(trace.y[k]) - y);
      if (distance < nearest) [nearest, sets[click]] = [distance, value];
    });
  }
  if (!Object.keys(sets).length) return null;
  return { ...Object.fromEntries(clears.map((key) => [key, null])), ...sets };
}
