// A report has no server: it draws the figures that it carries.

function showAll(figures, saveLabel) {
  const draw = () => {
    for (const box of document.querySelectorAll("[data-chart]")) {
      const plot = box.firstChild ?? box.appendChild(newPlot(box.dataset.chart));
      drawChart(plot, figures[box.dataset.chart], saveLabel);
    }
  };
  draw();
  window.onresize = draw;
}
