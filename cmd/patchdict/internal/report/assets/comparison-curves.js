
// This file overlays the histograms of the images in a comparison.

// A pen is a colour and a pattern of dashes. The first forty all differ.
const colors = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#a0714f", "#9467bd"];
const dashes = ["none", "7 3", "2 2", "9 2 2 2", "3 6"];
const pen = (k) =>
  `--color: ${colors[k % colors.length]}; --dashes: ${dashes[Math.floor(k / colors.length) % dashes.length]}`;
const greyPen = "--color: var(--faint); --dashes: none";

// noBins stands for the histogram of a result that was stored without its image.
const noBins = { limit: 1, counts: [] };

// drawOverlays draws every image's histograms as densities, since their bins differ,
// on axes that suit the images in fitted. It returns the curves of each view.
function drawOverlays(fitted) {
  const histograms = fitted.map((image) => data.images[image].histograms).filter(Boolean);
  if (histograms.length === 0) histograms.push({ total: 1, whole: noBins, zoom: noBins });
  const limits = (view) => histograms.map((views) => views[view].limit);
  const rarest = Math.min(...histograms.map((views) => 0.5 / views.total / binWidth(views.whole)));
  function draw(view, limit, floor) {
    const curves = data.images.map((image) => {
      const bins = image.histograms?.[view] ?? noBins;
      const width = binWidth(bins);
      const point = (count, k) => [(k + 0.5) * width - bins.limit, count / image.histograms.total / width];
      return { points: bins.counts.map(point), attributes: { class: "curve" } };
    });
    const peak = peakOf(fitted.map((image) => curves[image]));
    return plot(byId(view), { limit, floor, peak, label: "density" }, curves);
  }
  return [draw("whole", Math.max(...limits("whole")), rarest), draw("zoom", Math.min(...limits("zoom")))];
}

// Each image has a label with a checkbox in the table, and a copy of it in the legend.
const labels = rows.map((row) => [row.querySelector("label"), row.querySelector("label").cloneNode(true)]);
byId("legend").append(...labels.map(([, copy]) => copy));

// chosen maps each chosen image to its pen. It takes the first free one, so that
// up to eight chosen curves are solid and differ in colour, however many images there are.
const chosen = new Map();
let overlays;

function redraw() {
  overlays = drawOverlays([...(chosen.size > 0 ? chosen : rows).keys()]);
  paint(null);
  remember();
}

// remember keeps the ticks in the address, by the names of their images.
function remember() {
  const address = new URL(location);
  if (chosen.size === 0 && !address.hash.startsWith("#ticks=")) return;
  address.hash = new URLSearchParams([...chosen.keys()].map((image) => ["ticks", data.images[image].source]));
  history.replaceState(null, "", address);
}

// recall takes the ticks from the address. After a link within the page it has none, and gets them back.
function recall() {
  const sources = new Set(new URLSearchParams(location.hash.slice(1)).getAll("ticks"));
  if (sources.size > 0) {
    const images = [...sources].map((source) => data.images.findIndex((image) => image.source === source));
    chosen.clear();
    images.filter((image) => image >= 0).forEach((image, pen) => chosen.set(image, pen));
  }
  redraw();
}

function choose(image, wanted) {
  if (wanted) {
    const taken = new Set(chosen.values());
    chosen.set(image, [...rows.keys()].find((k) => !taken.has(k)));
  } else {
    chosen.delete(image);
  }
  redraw();
}

// paint shows what is chosen. The image that is pointed at, if there is one, stands out as well.
function paint(pointed) {
  const anyStandsOut = chosen.size > 0 || pointed !== null;
  labels.forEach((pair, image) => {
    const isChosen = chosen.has(image);
    const style = chosen.size > 0 && !isChosen ? greyPen : pen(chosen.get(image) ?? image);
    for (const label of pair) {
      label.control.checked = isChosen;
      label.style.cssText = style;
    }
    for (const curves of overlays) {
      const curve = curves[image];
      curve.style.cssText = style;
      curve.classList.toggle("chosen", isChosen);
      curve.classList.toggle("pointed", image === pointed);
      curve.classList.toggle("faded", anyStandsOut && !isChosen && image !== pointed);
      if (isChosen) curve.parentNode.append(curve); // The last is drawn on top.
    }
  });
}

labels.forEach((pair, image) => {
  for (const label of pair) {
    label.addEventListener("change", () => choose(image, label.control.checked));
    label.addEventListener("pointerenter", () => paint(image));
    label.addEventListener("focusin", () => paint(image));
    label.addEventListener("pointerleave", () => paint(null));
    label.addEventListener("focusout", () => paint(null));
  }
});
byId("show-all").addEventListener("click", () => {
  chosen.clear();
  redraw();
});
addEventListener("hashchange", recall);
recall();

// overlayKeys names the curves of one view that are in front.
function overlayKeys(view) {
  const inFront = [...(chosen.size > 0 ? chosen : rows).keys()];
  return inFront.map((image) => [data.images[image].label, overlays[view][image]]);
}

offerSave("whole", "the histograms", () => "histograms", () => plotSheet(byId("whole"), overlayKeys(0)));
offerSave("zoom", "the histograms about zero", () => "histograms-zoom", () => plotSheet(byId("zoom"), overlayKeys(1)));
