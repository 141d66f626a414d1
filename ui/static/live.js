// The live panel. It asks the server for the next frame once it has drawn the last.
// Streamlit gets this file joined to charts.js, morph.js and controls.js.

const RETRY_MS = 1000;
const IDLE_MS = 20000;

class Panel {
  constructor(parent) {
    this.root = parent.appendChild(document.createElement("div"));
    this.root.className = "gatelab";
    this.root.innerHTML = '<div class="run-controls"></div><p class="warning" hidden></p><div></div>';
    [this.controls, this.offline, this.board] = this.root.children;
    this.plots = new Map();
    this.have = {}; // the checksum of each part that has arrived
    this.undrawn = new Map();
    this.actions = [];
    this.life = new AbortController();
    this.resizing = new ResizeObserver(() => this.wake());
    this.resizing.observe(this.root);
    listen(this, this.life.signal);
  }

  close() {
    this.life.abort();
    this.resizing.disconnect();
    this.plots.forEach((plot) => Plotly.purge(plot));
    this.root.remove();
  }

  act(action) {
    clearInterval(this.playing);
    this.queue(action);
  }

  queue(action) {
    // A dragged slider or a typed word needs only its latest value.
    const last = this.actions.at(-1);
    if (last && !action.do && `${Object.keys(last)}` === `${Object.keys(action)}`) this.actions.pop();
    this.actions.push(action);
    this.wake();
  }

  play(frames, milliseconds) {
    this.act(frames.shift());
    this.playing = setInterval(() => {
      if (frames.length) this.queue(frames.shift());
      else clearInterval(this.playing);
    }, milliseconds);
  }

  wake() {
    this.woken = true;
    this.root.ariaBusy = "true";
    this.endRest?.();
  }

  rest(milliseconds) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, this.woken ? 0 : milliseconds);
      this.endRest = () => (clearTimeout(timer), resolve());
    });
  }

  async run() {
    const plotly = loadPlotly(this.data.routes);
    while (!this.life.signal.aborted) {
      const began = performance.now();
      this.woken = false;
      const frame = await this.fetchFrame();
      if (frame) this.show(frame);
      await plotly;
      await this.drawCharts();
      this.root.ariaBusy = String(this.woken || !frame || frame.busy);
      if (frame?.busy && !document.hidden) await this.rest(began + frame.seconds * 1000 - performance.now());
      else await this.rest(frame && !frame.busy ? IDLE_MS : RETRY_MS);
    }
  }

  async fetchFrame() {
    const { routes, token, labels } = this.data;
    const actions = this.actions.splice(0, 100);
    const body = JSON.stringify({ token, actions, have: this.have });
    try {
      const response = await fetch(`${routes}frame`, { method: "POST", body });
      if (response.status === 410 && token === this.data.token) this.ask("viewer"); // it was freed
      const frame = response.ok ? await response.json() : null;
      this.offline.hidden = Boolean(frame) || response.status === 410;
      return this.life.signal.aborted ? null : frame;
    } catch {
      // Try again later, except for Step: it may have arrived, and would then count twice.
      this.actions.unshift(...actions.filter((action) => action.do !== "step"));
      this.offline.hidden = false;
      return null;
    } finally {
      this.offline.textContent = labels.offline;
    }
  }

  show({ controls, address, parts }) {
    const isInUse = (control) =>
      this.actions.length > 0 ||
      control === this.pressed?.target ||
      (control === document.activeElement && control.matches("[type=number]"));
    morph(this.controls, controls, isInUse);
    for (const [name, [checksum, content]] of Object.entries(parts)) {
      this.have[name] = checksum;
      if (name === "board") morph(this.board, content, isInUse);
      else this.undrawn.set(name, content);
    }
    if (location.search !== `?${address}`) this.writeAddress(address);
  }

  writeAddress(address) {
    clearTimeout(this.addressTimer); // browsers limit how often a page may do this
    this.addressTimer = setTimeout(() => {
      if (!this.life.signal.aborted && this.root.isConnected && location.pathname === this.path) {
        history.replaceState(history.state, "", `?${address}`);
      }
    }, 40);
  }

  async drawCharts() {
    const boxes = [...this.board.querySelectorAll("[data-chart]")];
    const plots = boxes.map((box) => this.plotIn(box));
    plots.sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0)); // the longest wait goes first
    for (const plot of plots) {
      const figure = this.undrawn.get(plot.chartName) ?? (plot.look !== lookOf(plot) && plot.figure);
      if (!figure || plot.contains(this.pressed?.target ?? null) || !plot.isConnected) continue;
      this.undrawn.delete(plot.chartName);
      plot.turn = performance.now();
      plot.run = this.data.token;
      drawChart(plot, figure, this.data.labels.save);
      this.watch3D(plot);
      await letEventsIn();
      if (this.woken && this.actions.length) return; // a click comes before the rest of an outdated frame
    }
    this.root.dispatchEvent(new CustomEvent("drawn", { bubbles: true }));
  }

  plotIn(box) {
    const name = box.dataset.chart;
    if (!this.plots.has(name)) this.plots.set(name, newPlot(name));
    const plot = this.plots.get(name);
    if (box.firstChild !== plot) box.replaceChildren(plot);
    return plot;
  }

  watch3D(plot) {
    if (plot.watched) return;
    plot.watched = true;
    plot.on("plotly_click", ({ points: [point] }) => {
      const key = plot.figure.layout.meta?.click;
      if (key && point.data.type === "scatter3d" && point.customdata) this.act({ [key]: point.customdata });
    });
  }
}

function letEventsIn() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel(); // a timer would wait 4 ms
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
}

function loadPlotly(routes) {
  return (window.plotlyLoaded ??= new Promise((onload) => {
    const script = Object.assign(document.createElement("script"), { src: `${routes}plotly.js`, onload });
    document.head.append(script);
  }));
}

// Streamlit calls this at the start, and again whenever the data or the theme changes.
export default function ({ parentElement, data, setTriggerValue }) {
  const isNew = !parentElement.panel;
  const panel = (parentElement.panel ??= new Panel(parentElement));
  Object.assign(panel, { data, path: location.pathname, ask: (what) => setTriggerValue("asked", what) });
  document.documentElement.lang = data.language;
  if (isNew) panel.run();
  else panel.wake();
  return () => {
    panel.close();
    delete parentElement.panel;
  };
}
