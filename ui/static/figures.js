// Any chart full screen, where it can be read as a table and saved.

const MOST_ENLARGED = 1.5;

const made = (kind, properties, ...children) => {
  const element = Object.assign(document.createElement(kind), properties);
  element.append(...children);
  return element;
};

// The figure with the axis titles that the page has no room for.
function withTitles({ data, layout }) {
  const axes = (layout.meta?.axes ?? []).map((text, k) => {
    const name = ["xaxis", "yaxis"][k];
    return [name, { ...layout[name], automargin: true, nticks: 0, title: { text, standoff: 10 } }];
  });
  return { data, layout: { ...layout, ...Object.fromEntries(axes) } };
}

// On white whatever the theme, and zoomed as it is on screen.
function savePicture(plot, title, format) {
  const { data, layout } = themed(plot.fitted, { ...plot.theme, ink: "#1c2430", dark: false });
  for (const axis of ["xaxis", "yaxis"]) {
    if (plot.layout[axis]?.range) layout[axis] = { ...layout[axis], range: [...plot.layout[axis].range] };
  }
  if (plot.layout.scene?.camera) layout.scene.camera = plot.layout.scene.camera;
  const above = 40 * plot.theme.scale;
  layout.margin = { ...layout.margin, t: plot._fullLayout._size.t + above };
  layout.title = { text: title.replaceAll("&", "&amp;").replaceAll("<", "&lt;"), x: 0.01, y: 1, yanchor: "top", pad: { t: 10 } };
  layout.paper_bgcolor = "white";
  const size = { width: plot.clientWidth, height: plot.clientHeight + above, scale: format === "png" ? 2 : 1 };
  Plotly.downloadImage({ data: drawable(data), layout }, { ...size, format, filename: plot.chartName });
}

function openFullScreen(source) {
  const { labels } = source;
  const small = source.parentElement;
  const title = small.ariaLabel;
  const plot = Object.assign(newPlot(source.chartName), { run: source.run, isFullScreen: true });
  const box = made("div", { tabIndex: 0, role: small.role, ariaLabel: title }, plot);
  box.dataset.chart = source.chartName;
  const [summary, table] = [made("p"), made("div", { className: "table", tabIndex: 0, hidden: true })];
  const button = (textContent, onclick, more) => made("button", { textContent, onclick, ...more });

  function draw() {
    const read = readChart(source);
    summary.textContent = read.summary;
    if (!table.hidden) return table.replaceChildren(tableOf(read, labels));
    const room = Math.min(box.clientWidth / small.clientWidth, box.clientHeight / small.clientHeight);
    plot.enlarged = Math.max(1, Math.min(room, box.clientWidth / 700, MOST_ENLARGED) || 1);
    drawChart(plot, source.figure, labels);
  }

  function showTable(shown) {
    [box.hidden, table.hidden, tableButton.ariaPressed] = [shown, !shown, String(shown)];
    draw();
  }

  const save = (format) => button(labels[format], () => (showTable(false), savePicture(plot, title, format)));
  const tableButton = button(labels.table, () => showTable(table.hidden), { ariaPressed: "false" });
  const close = button(labels.close, () => dialog.close());
  const bar = made("div", { className: "bar" }, made("h2", {}, title), tableButton, save("svg"), save("png"), close);
  const dialog = made("dialog", { className: "full-screen", ariaLabel: title }, bar, box, table, summary);
  const resizing = new ResizeObserver(draw);
  dialog.onclose = () => {
    resizing.disconnect();
    source.onDrawn = null;
    Plotly.purge(plot);
    dialog.remove();
  };
  source.closest(".gatelab").append(dialog);
  dialog.showModal();
  source.onDrawn = draw; // so that it stays live
  resizing.observe(dialog);
}

// Assigned and not added, since Streamlit may run this script more than once.
document.body.onclick = ({ target }) => {
  const plot = target.closest(".enlarge")?.parentElement.querySelector("[data-chart] > div");
  if (plot?.figure) openFullScreen(plot);
};

// A screen reader hears the summary when the chart takes the focus.
document.addEventListener("focusin", ({ target }) => {
  const plot = target.matches?.("[data-chart]") && target.firstChild;
  if (!plot?.figure) return;
  const keys = takesKeys(plot.figure) ? ` ${plot.labels.keys}` : "";
  target.setAttribute("aria-description", readChart(plot).summary + keys);
});
