
// This file draws the result's histograms and minima, and offers its pictures for saving.

function drawHistogram(host, bins, floor) {
  const curve = (name, values) => ({
    points: values
      .map((v, i) => [bins.limit * ((2 * i) / (values.length - 1) - 1), v])
      .filter(([, v]) => v >= (floor ?? 0)),
    attributes: { class: name },
  });
  const fits = bins.laplace ? [curve("laplace", bins.laplace), curve("gaussian", bins.gaussian)] : [];
  const bars = { points: outline(bins), attributes: { class: "bars" } };
  plot(host, { limit: bins.limit || 1, floor, label: "count" }, [bars, ...fits]);
}

// fittedSheet copies the histogram id with the page's legend.
function fittedSheet(id) {
  const key = (node) => [node.textContent, byId(id).querySelector(`.${node.classList[1]}`)];
  return plotSheet(byId(id), [...document.querySelectorAll(".legend .key")].map(key).filter(([, path]) => path));
}

drawHistogram(byId("whole"), data.whole, 0.5);
drawHistogram(byId("zoom"), data.zoom);
if (data.minima) {
  const { sprite, starts, objectives } = data.minima;
  byId("minima").append(...starts.map((reached, k) =>
    element("figure", { title: `${reached} starts, objective ${objectives[k].toFixed(4)}` },
      drawTile(element("canvas"), sprite, k), element("figcaption", {}, reached))));
  offerSave("minima", "the minima", () => "minima", () => mosaicSheet(sprite, [...starts.keys()]));
}

offerSave("mosaic", "the mosaic", () => `${view}-by-${order}`, () => mosaicSheet(data[view], sequence));
offerSave("atom", "the atom", () => `atom-${chosen + 1}-${view}`, () => enlarged(byId("atom")));
offerSave("atom-histogram", "the atom's histogram", () => `atom-${chosen + 1}-histogram`,
  () => plotSheet(byId("atom-histogram")));
offerSave("whole", "the histogram", () => "histogram", () => fittedSheet("whole"));
offerSave("zoom", "the histogram about zero", () => "histogram-zoom", () => fittedSheet("zoom"));
if (data.maps) {
  offerSave("photo", "the image", () => "image", () => enlarged(byId("photo")));
  offerSave("usage", "the map of the atom's use", () => `atom-${chosen + 1}-map`,
    () => mapSheet(byId("usage"), usageScale, `|coefficient| of atom ${chosen + 1}`));
}
