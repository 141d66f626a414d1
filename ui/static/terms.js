// Shows what a term means while it is hovered, tapped or focused. ui/live/terms.py marks them.

function explainTerms() {
  if (document.querySelector(".term-meaning")) return;
  const tip = document.body.appendChild(document.createElement("div"));
  Object.assign(tip, { className: "term-meaning", popover: "manual", role: "tooltip" });
  const show = ({ target }) => {
    if (target === tip) return;
    const term = target.closest?.(".term");
    tip.togglePopover(Boolean(term));
    if (!term) return;
    tip.textContent = term.getAttribute("aria-description");
    tip.style.fontFamily = getComputedStyle(term).fontFamily;
    tip.style.left = "0"; // so that it is measured with all the room there is
    const { left, top, bottom } = term.getBoundingClientRect();
    const fitsBelow = bottom + tip.offsetHeight < innerHeight;
    tip.style.top = `${fitsBelow ? bottom : top - tip.offsetHeight}px`;
    tip.style.left = `${Math.max(4, Math.min(left, innerWidth - tip.offsetWidth - 4))}px`;
  };
  for (const type of ["pointerover", "focusin", "click"]) document.addEventListener(type, show);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && tip.togglePopover(false));
}

explainTerms();
