
// This file draws the histograms that every result has.

function drawHistogram(host, bins, floor) {
  const curve = (name, values) => ({
    points: values
      .map((v, i) => [bins.limit * ((2 * i) / (values.length - 1) - 1), v])
      .filter(([, v]) => v >= (floor ?? 0)),
    attributes: { class: name },
  });
  const fits = bins.laplace ? [curve("laplace", bins.laplace), curve("gaussian", bins.gaussian)] : [];
  const limit = bins.limit || 1, lowest = data.positive ? 0 : -limit;
  const corners = outline(bins).map(([v, count]) => [Math.max(v, lowest), count]);
  const bars = { points: corners, attributes: { class: "bars" } };
  plot(host, { limit, lowest, floor, label: "count" }, [bars, ...fits]);
}

// fittedSheet copies the histogram id with the page's legend.
function fittedSheet(id) {
  const key = (node) => [node.textContent, byId(id).querySelector(`.${node.classList[1]}`)];
  return plotSheet(byId(id), [...document.querySelectorAll(".legend .key")].map(key).filter(([, path]) => path));
}

drawHistogram(byId("whole"), data.whole, 0.5);
drawHistogram(byId("zoom"), data.zoom);
offerSave("whole", "the histogram", () => "histogram", () => fittedSheet("whole"));
offerSave("zoom", "the histogram about zero", () => "histogram-zoom", () => fittedSheet("zoom"));
