// A chart in words and as a table, read from its traces when someone asks for it.
// A diagram, whose traces are only drawing, brings its own in layout.meta.summary and .table.

const MOST_ROWS = 2000;

const filled = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_all, name) => values[name]);
const least = (numbers) => numbers.reduce((a, b) => Math.min(a, b));
const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b));

function asText(value) {
  if (typeof value === "number") {
    return value.toLocaleString("en", Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 }
      : { maximumSignificantDigits: 3, notation: value && Math.abs(value) < 1e-4 ? "scientific" : "standard" });
  }
  const markup = String(value ?? "").replaceAll("<br>", " ");
  return /[<&]/.test(markup) ? new DOMParser().parseFromString(markup, "text/html").body.textContent : markup;
}

function axisOf(figure, letter, labels) {
  const { tickvals = [], ticktext, title, tickformat } = figure.layout[`${letter}axis`] ?? {};
  const name = figure.layout.meta?.axes?.["xy".indexOf(letter)] ?? title?.text;
  const share = (value) => tickformat?.endsWith("%") && typeof value === "number" && `${asText(100 * value)}%`;
  return {
    name: asText(name ?? (letter === "x" ? labels.name : labels.value)),
    at: (value) => asText(ticktext?.[tickvals.indexOf(value)] ?? (share(value) || value)),
  };
}

const placesOf = (trace, letter, count) =>
  trace[letter] ?? Array.from({ length: count }, (_, k) => (trace[`${letter}0`] ?? 0) + k * (trace[`d${letter}`] ?? 1));

// Lines and bars, side by side for each place on their common axis.
function readSeries(figure, labels) {
  const traces = figure.data.filter((t) => t.hoverinfo !== "skip" && (t.type === "bar" || (t.line && !t.text)));
  const [along, up] = traces[0]?.orientation === "h" ? "yx" : "xy";
  const [x, y] = [axisOf(figure, along, labels), axisOf(figure, up, labels)];
  const own = figure.layout.meta?.values; // where the drawn heights are not the values
  const shown = own ? asText : y.at;
  const series = traces.map((trace) => {
    const values = trace[own ?? up] ?? [];
    const points = placesOf(trace, along, values.length).map((place, k) => [place, values[k]]);
    const known = new Map(points.filter(([, value]) => Number.isFinite(value)));
    return { name: asText(trace.name || y.name), isBars: trace.type === "bar", known };
  }).filter(({ known }) => known.size);
  if (!series.length) return null;
  const sentences = series.map(({ name, isBars, known }) => {
    const [places, values] = [[...known.keys()], [...known.values()]];
    const [low, high] = [least(values), most(values)];
    const [lowest, highest] = [low, high].map((value) => x.at(places[values.indexOf(value)]));
    const ends = { first: shown(values[0]), last: shown(values.at(-1)), low: shown(low), high: shown(high) };
    return filled(low === high ? labels.level : isBars ? labels.bars : labels.series, { name, lowest, highest, ...ends });
  });
  const places = [...new Set(series.flatMap(({ known }) => [...known.keys()]))].sort((a, b) => a - b);
  return {
    summary: sentences.join(" "),
    head: [x.name, ...series.map(({ name }) => name)],
    rows: places.map((place) => [x.at(place), ...series.map(({ known }) => shown(known.get(place)))]),
  };
}

function readGrids(figure, labels) {
  const grids = figure.data.filter((trace) => trace.type === "heatmap" && trace.z.length);
  const values = grids.flatMap((grid) => grid.z.flat()).filter(Number.isFinite);
  if (!values.length) return null;
  const [x, y] = [axisOf(figure, "x", labels), axisOf(figure, "y", labels)];
  const columns = placesOf(grids[0], "x", grids[0].z[0].length).map(x.at);
  const rows = grids.flatMap((grid) => {
    const places = placesOf(grid, "y", grid.z.length);
    const named = (k) => (grid.name ? `${asText(grid.name)} ${k + 1}` : y.at(places[k]));
    return grid.z.flatMap((row, k) => (row.some(Number.isFinite) ? [[named(k), ...row.map(asText)]] : []));
  });
  const sizes = { rows: rows.length, columns: columns.length, low: asText(least(values)), high: asText(most(values)) };
  return { summary: filled(labels.grid, sizes), head: [`${y.name} / ${x.name}`, ...columns], rows };
}

// Named points, as on a map of words.
function readTexts(figure, labels) {
  const points = new Map();
  for (const trace of figure.data) {
    const texts = [trace.customdata, trace.text, trace.hovertext].find((list) => typeof list?.[0] === "string");
    for (const [k, text] of Array.isArray(texts) ? texts.entries() : []) {
      const name = texts === trace.customdata ? text : asText(text);
      if (name && !points.has(name)) points.set(name, [name, asText(trace.x?.[k]), asText(trace.y?.[k])]);
    }
  }
  const [x = "x", y = "y"] = figure.layout.meta?.axes ?? [];
  const summary = filled(labels.texts, { count: points.size, texts: [...points.keys()].slice(0, 12).join(", ") });
  return points.size ? { summary, head: [labels.name, x, y], rows: [...points.values()] } : null;
}

function readChart({ figure, labels }) {
  const { summary, table, click } = figure.layout.meta ?? {};
  const readers = table || click ? [readTexts, readSeries] : [readGrids, readSeries, readTexts];
  const read = readers.reduce((found, reader) => found ?? reader(figure, labels), null);
  const cell = (value) => (typeof value === "string" ? value : asText(value));
  return {
    summary: summary ?? read?.summary ?? labels.empty,
    head: table?.head ?? read?.head ?? [],
    rows: table?.rows.map((row) => row.map(cell)) ?? read?.rows ?? [],
  };
}

function tableOf({ head, rows }, labels) {
  const table = document.createElement("table");
  if (rows.length > MOST_ROWS) table.createCaption().textContent = filled(labels.cut, { count: asText(MOST_ROWS) });
  table.createTHead().insertRow().append(...head.map((text) => made("th", { textContent: text, scope: "col" })));
  const body = table.createTBody();
  for (const row of rows.slice(0, MOST_ROWS)) body.insertRow().append(...row.map((text) => made("td", { textContent: text })));
  return table;
}
