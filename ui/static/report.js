// A report has no server: it draws the figures that it carries, and its controls become text.

function showAll(figures, labels) {
  const draw = () => {
    for (const box of document.querySelectorAll(".chart > [data-chart]")) {
      const plot = box.firstChild ?? box.appendChild(newPlot(box.dataset.chart));
      drawChart(plot, figures[box.dataset.chart], labels);
    }
  };
  document.querySelectorAll("button:not(.enlarge), input, select, textarea").forEach(freeze);
  draw();
  window.onresize = draw;
}

function freeze(control) {
  const isAction = control.matches("button:not(td button, .chosen), [type=range]:has(+ output)");
  if (isAction) return control.remove();
  const text = document.createElement("span");
  text.className = "frozen";
  text.textContent = control.matches("button") ? control.textContent : (control.selectedOptions?.[0]?.text ?? control.value);
  control.replaceWith(text);
}
