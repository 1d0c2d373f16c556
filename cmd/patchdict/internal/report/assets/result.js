const bytes = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

async function decode(sprite) {
  sprite.image = Object.assign(new Image(), { src: sprite.url });
  await sprite.image.decode();
}

function drawTile(canvas, { image, side, columns }, k) {
  canvas.width = canvas.height = side;
  canvas.getContext("2d").drawImage(image, (k % columns) * side, Math.floor(k / columns) * side, side, side, 0, 0, side, side);
  return canvas;
}

// drawMap lays the cells over the photo; color gives a cell's red, green, blue and alpha.
function drawMap(host, cells, color) {
  const { across, down, frame } = data.maps;
  const [left, top, width, height] = frame.map((part) => `${100 * part}%`);
  const canvas = element("canvas", { width: across, height: down, style: `left:${left};top:${top};width:${width};height:${height}` });
  const pixels = new ImageData(across, down);
  cells.forEach((value, i) => pixels.data.set(color(value), 4 * i));
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  host.replaceChildren(host.querySelector("img") ?? element("img", { src: byId("photo").src, alt: "" }), canvas);
}

function drawHistogram(host, bins, floor) {
  const curve = (name, values) => ({
    points: values.map((v, i) => [bins.limit * ((2 * i) / (values.length - 1) - 1), v]).filter(([, v]) => v >= (floor ?? 0)),
    attributes: { class: name },
  });
  const fits = bins.laplace ? [curve("laplace", bins.laplace), curve("gaussian", bins.gaussian)] : [];
  plot(host, { limit: bins.limit || 1, floor, label: "count" }, [{ points: outline(bins), attributes: { class: "bars" } }, ...fits]);
}

await Promise.all([data.basis, data.atoms, data.filters, data.solved, data.minima?.sprite].filter(Boolean).map(decode));

const { count, columns } = data.atoms;
const mosaic = byId("mosaic"), usage = bytes(data.maps?.usage ?? ""), cells = usage.length / count;
const tiles = Array.from({ length: count }, (_, k) => element("canvas", { role: "option", "aria-label": `Atom ${k + 1}` }));
let view = data.basis ? "basis" : "atoms", chosen = 0;

function choose(k) {
  chosen = k;
  tiles.forEach((tile, i) => {
    tile.setAttribute("aria-selected", i === k);
    tile.tabIndex = i === k ? 0 : -1;
  });
  byId("atom-title").textContent = `Atom ${k + 1} of ${count}`;
  byId("atom-caption").textContent = `Mean |coefficient| ${data.perAtom[k].meanAbs.toPrecision(3)}.`;
  drawTile(byId("atom"), data[view], k);
  if (data.maps) drawMap(byId("usage"), usage.subarray(k * cells, (k + 1) * cells), (v) => [255, 190, 40, (v / 255) ** 1.5 * 255]);
  drawHistogram(byId("atom-histogram"), data.perAtom[k], 0.5);
}

function show(name) {
  view = name;
  for (const button of byId("views").children) button.setAttribute("aria-pressed", button.dataset.view === name);
  tiles.forEach((tile, k) => drawTile(tile, data[view], k));
  choose(chosen);
}

mosaic.style.cssText = `--columns: ${columns}; --gap: ${columns > 16 ? 1 : 3}px`;
mosaic.append(...tiles);
tiles.forEach((tile, k) => tile.addEventListener("click", () => choose(k)));
mosaic.addEventListener("keydown", (event) => {
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -chosen, End: count - 1 - chosen };
  const to = chosen + moves[event.key];
  if (!(event.key in moves)) return;
  event.preventDefault();
  if (tiles[to]) {
    choose(to);
    tiles[to].focus();
  }
});
for (const button of byId("views").children) button.addEventListener("click", () => show(button.dataset.view));
show(view);

if (byId("ratios")) {
  drawMap(byId("ratios"), bytes(data.maps.ratio), (v) => [...viridis((v - 1) / 254), v ? 190 : 0]);
  showScale(byId("ratio-scale"), data.maps.low, data.maps.high);
}
drawHistogram(byId("whole"), data.whole, 0.5);
drawHistogram(byId("zoom"), data.zoom);
data.minima?.starts.forEach((starts, k) => {
  const title = `${starts} starts, objective ${data.minima.objectives[k].toFixed(4)}`;
  byId("minima").append(element("figure", { title }, drawTile(element("canvas"), data.minima.sprite, k), element("figcaption", {}, starts)));
});
