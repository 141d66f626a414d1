// Turns clicks, typing and keys into actions for the server. ui/live/controls.py writes the HTML.

const KEYS = { KeyT: "train", KeyP: "pause", KeyS: "step" };

function listen(panel, signal) {
  const on = (target, type, handler) => target.addEventListener(type, handler, { signal, capture: true });
  on(panel.root, "click", (event) => press(panel, event.target.closest("button")));
  on(panel.root, "input", (event) => edit(panel, event.target));
  on(panel.root, "pointerdown", (event) => (panel.pressed = event));
  on(window, "change", (event) => panel.root.contains(event.target) || (panel.edited = performance.now()));
  on(window, "pagehide", () => panel.outbox.keep());
  on(window, "gatelab-leaving", () => panel.leave());
  on(window, "online", () => panel.wake());
  on(document, "visibilitychange", () => panel.wake());
  on(window, "pointercancel", () => (panel.pressed = null));
  on(window, "pointerup", (event) => release(panel, event));
  on(panel.root, "keydown", (event) => keyOnChart(panel, event));
  listenToPad(panel, on);
  on(window, "keydown", (event) => {
    const typing = event.target.matches?.("textarea, select, input:not([type=range], [type=checkbox])");
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (KEYS[event.code] && !typing && !modified) panel.act({ do: KEYS[event.code] });
  });
}

function press(panel, button) {
  const { set, play, notes, seconds, ask } = button?.dataset ?? {};
  if (set) panel.act(JSON.parse(set));
  if (play) panel.play(JSON.parse(play), seconds * 1000);
  if (notes) sound(JSON.parse(notes), Number(seconds));
  if (ask) panel.ask(ask);
}

function keyOnChart(panel, event) {
  const plot = event.target.matches("[data-chart]") && event.target.firstChild;
  const sets = plot?.figure && !(event.ctrlKey || event.metaKey || event.altKey) && keyed(plot, event);
  if (!sets) return;
  event.preventDefault();
  panel.act(sets);
}

function edit(panel, control) {
  const { key, clears = "" } = control.dataset;
  const value = valueOf(control);
  if (!key || Number.isNaN(value)) return;
  const cleared = clears.split(" ").filter(Boolean).map((name) => [name, null]);
  panel.act({ ...Object.fromEntries(cleared), [key]: value });
}

function valueOf(control) {
  const grid = control.closest(".grid");
  if (grid) {
    const rows = [...grid.children].map((row) => [...row.children].map((box) => box.valueAsNumber));
    return rows.flat().some(Number.isNaN) ? NaN : JSON.stringify(rows);
  }
  if (control.matches("select")) return JSON.parse(control.value);
  return control.type === "text" ? control.value : control.valueAsNumber;
}

function release(panel, event) {
  const down = panel.pressed;
  panel.pressed = null;
  if (!down) return;
  const plot = down.target.closest("[data-chart]")?.firstChild;
  const still = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 6;
  const sets = plot && still && picked(plot, event);
  if (sets) panel.act(sets);
  if (plot || down.target.type === "range") panel.wake(); // they wait while the pointer is down
}

function sound(notes, seconds) {
  const audio = new AudioContext();
  notes.forEach((frequency, k) => {
    const start = audio.currentTime + 0.05 + k * seconds;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setTargetAtTime(frequency ? 0.25 : 0, start, 0.01);
    volume.gain.setTargetAtTime(0, start + seconds * 0.7, 0.02);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + seconds);
  });
  setTimeout(() => audio.close(), (notes.length * seconds + 0.5) * 1000);
}
