// Drawing on the digit pad of ui/panels/pixels.py. A stroke inks, or erases if it starts on ink.

function listenToPad(panel, on) {
  let stroke = null;
  const isInked = (pixel) => pixel.ariaPressed === "true";
  const padOf = ({ target }) => target.closest?.(".pad");

  function begin(pad, pixel) {
    const [flips, inked] = [BigInt(`0x${pad.dataset.flips}`), [...pad.children].map(isInked)];
    stroke = { pad, flips, inked, ink: !isInked(pixel) };
    paint(pixel);
  }

  function paint(pixel) {
    const { pad, inked, ink } = stroke;
    const place = [...pad.children].indexOf(pixel);
    if (place < 0 || inked[place] === ink) return;
    inked[place] = ink;
    stroke.flips ^= 1n << BigInt(inked.length - 1 - place);
    pixel.ariaPressed = String(ink);
    pad.dataset.flips = stroke.flips.toString(16).padStart(inked.length / 4, "0");
    panel.act({ flips: pad.dataset.flips });
  }

  on(panel.root, "pointerdown", (event) => {
    if (!padOf(event) || !event.target.matches("button")) return;
    begin(padOf(event), event.target);
    stroke.last = event;
  });
  on(window, "pointermove", (event) => {
    if (!stroke?.last || !event.buttons) return;
    const { clientX: x, clientY: y } = stroke.last;
    const [dx, dy] = [event.clientX - x, event.clientY - y];
    const points = Math.ceil(Math.hypot(dx, dy) / 4); // a quick hand skips pixels between events
    for (let k = 1; k <= points; k++) paint(document.elementFromPoint(x + (dx * k) / points, y + (dy * k) / points));
    stroke.last = event;
  });
  on(window, "pointerup", () => (stroke = null));
  on(panel.root, "click", (event) => {
    const byKey = event.detail === 0;
    if (byKey && padOf(event)) begin(padOf(event), event.target);
  });
  on(panel.root, "keydown", (event) => {
    if (!padOf(event) || !ARROWS[event.key]) return;
    const pixels = [...padOf(event).children];
    const [right, down] = ARROWS[event.key];
    pixels[pixels.indexOf(event.target) + right + down * Math.sqrt(pixels.length)]?.focus();
    event.preventDefault();
  });
}
