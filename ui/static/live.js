// The live panel. It asks the server for the next frame once it has drawn the last.
// ui/live/assets.py joins this file to the other scripts.

const RETRY_MS = 1000;
const IDLE_MS = 20000;
const TIMEOUT_MS = 15000; // a cut connection may never say so
const ADDRESS_MS = 400; // browsers limit how often a page may change its address
const EDIT_MS = 300; // by when a setting that was typed has started the page's script

class Panel {
  constructor(parent) {
    this.root = parent.appendChild(document.createElement("div"));
    this.root.className = "gatelab";
    this.root.innerHTML = '<div class="run-controls"></div><p class="strip notice" role="status" hidden></p><div></div>';
    [this.controls, this.notice, this.board] = this.root.children;
    this.plots = new Map();
    this.have = {}; // the checksum of each part that has arrived
    this.undrawn = new Map();
    this.outbox = new Outbox();
    this.life = new AbortController();
    this.resizing = new ResizeObserver(() => this.wake());
    this.resizing.observe(this.root);
    listen(this, this.life.signal);
  }

  // All that a reload needs. A new session closes the panel just before it reloads the page.
  leave() {
    this.writeAddress();
    if (location.pathname === this.path) this.outbox.keep();
  }

  close() {
    this.leave();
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
    this.outbox.add(action);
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
    loadPlotly(this.data.routes);
    while (!this.life.signal.aborted) {
      const began = performance.now();
      this.woken = false;
      await this.letSettingsLand();
      const frame = await this.fetchFrame();
      if (frame) this.show(frame);
      const canDraw = await loadPlotly(this.data.routes);
      if (canDraw) await this.drawCharts(frame?.busy);
      this.root.ariaBusy = String(this.woken || !frame || frame.busy || !canDraw);
      if (frame?.busy && !document.hidden) await this.rest(began + frame.seconds * 1000 - performance.now());
      else await this.rest(frame && !frame.busy && canDraw ? IDLE_MS : RETRY_MS);
    }
  }

  // Train, clicked just after a setting was changed, is meant for the run that the change makes.
  async letSettingsLand() {
    const isChanging = () => performance.now() < this.edited + EDIT_MS || isScriptRunning();
    while (this.outbox.startsTraining && isChanging() && !this.life.signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, 30));
    }
  }

  async fetchFrame() {
    const { routes, token, labels } = this.data;
    const body = JSON.stringify({ token, ...this.outbox.next(), have: this.have });
    try {
      const response = await fetch(`${routes}frame`, { method: "POST", body, signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (response.status === 410) return this.reopen(token);
      const frame = response.ok && (await response.json());
      if (window.gatelabReloading) return null; // too late for the address, so the clicks go again
      if (response.status < 500) this.outbox.arrived();
      if (!frame) throw new Error(response.statusText);
      if (this.wasOffline) window.dispatchEvent(new Event("gatelab-online"));
      [this.wasOffline, this.answered] = [false, token];
      if (this.outbox.waiting) this.woken = true;
      return this.life.signal.aborted ? null : frame;
    } catch {
      this.wasOffline = true;
      this.say(labels.offline);
      return null;
    }
  }

  // The server has let go of this run, or was restarted. The address says how to get it back.
  reopen(token) {
    const isSure = this.wasOffline || (token === this.refused && !isScriptRunning()); // else a new token is on its way
    this.refused = isScriptRunning() ? null : token;
    if (!isSure || token !== this.data.token || document.hidden) return null;
    if (token !== this.answered) this.ask("viewer"); // a reload would only meet the same again
    else {
      this.writeAddress();
      location.reload();
    }
    return null;
  }

  say(notice) {
    this.notice.hidden = !notice;
    if (this.notice.textContent !== notice) this.notice.textContent = notice;
  }

  show({ controls, address, parts, notice, download, busy }) {
    const isInUse = (control) =>
      this.outbox.waiting ||
      control === this.pressed?.target ||
      (control === document.activeElement && control.matches("[type=number]"));
    morph(this.controls, controls, isInUse);
    this.say(notice);
    for (const [name, [checksum, content]] of Object.entries(parts)) {
      this.have[name] = checksum;
      if (name === "board") morph(this.board, content, isInUse);
      else this.undrawn.set(name, content);
    }
    if (download) this.fetchFile(download);
    const embedding = [...new URLSearchParams(location.search)].filter(([key]) => key.startsWith("embed"));
    this.address = `?${[address, `${new URLSearchParams(embedding)}`].filter(Boolean).join("&")}`;
    if (!this.addressTimer || (this.wasBusy && !busy)) this.writeAddress(); // a run that stops is there at once
    this.wasBusy = busy;
  }

  fetchFile(key) {
    if (key === this.fetched) return;
    this.fetched = key;
    Object.assign(document.createElement("a"), { href: `${this.data.routes}download/${key}`, download: "" }).click();
    this.queue({ do: "downloaded" });
  }

  writeAddress() {
    const isCurrent = !this.life.signal.aborted && location.pathname === this.path && !window.gatelabReloading;
    clearTimeout(this.addressTimer);
    this.addressTimer = null;
    if (!isCurrent || !this.address || this.address === location.search) return;
    history.replaceState(history.state, "", this.address);
    this.addressTimer = setTimeout(() => this.writeAddress(), ADDRESS_MS);
  }

  // While more frames follow, a chart that is out of sight waits.
  async drawCharts(moreFollow) {
    const boxes = [...this.board.querySelectorAll("[data-chart]")];
    const plots = boxes.map((box) => this.plotIn(box));
    plots.sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0)); // the longest wait goes first
    for (const plot of plots) {
      const figure = this.undrawn.get(plot.chartName) ?? (plot.look !== lookOf(plot) && plot.figure);
      if (!figure || plot.contains(this.pressed?.target ?? null) || !plot.isConnected) continue;
      if (moreFollow && plot.figure && !isInSight(plot)) continue;
      this.undrawn.delete(plot.chartName);
      plot.turn = performance.now();
      plot.run = this.data.token;
      drawChart(plot, figure, this.data.labels);
      this.watch3D(plot);
      await letEventsIn();
      if (this.woken && this.outbox.waiting) return; // a click comes before the rest of an outdated frame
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
    if (plot.watched || !plot.on) return; // a hidden chart is not drawn
    plot.watched = true;
    plot.on("plotly_click", ({ points: [point] }) => {
      const key = plot.figure.layout.meta?.click;
      if (key && point.data.type === "scatter3d" && point.customdata) this.act({ [key]: point.customdata });
    });
  }
}

function isInSight(plot) {
  const { top, bottom } = plot.getBoundingClientRect();
  return (bottom > 0 && top < innerHeight) || Boolean(plot.onDrawn); // which its full screen sets
}

function letEventsIn() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel(); // a timer would wait 4 ms
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
}

function isScriptRunning() {
  const isConnected = "[data-test-connection-state=CONNECTED]";
  return Boolean(document.querySelector(`${isConnected}:not([data-test-script-state=notRunning])`));
}

// Whether Plotly is there. After a failed download, the next call tries again.
function loadPlotly(routes) {
  return (window.plotlyLoaded ??= new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: `${routes}plotly.js` });
    script.onload = script.onerror = () => {
      if (!window.Plotly) window.plotlyLoaded = script.remove();
      resolve(Boolean(window.Plotly));
    };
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
