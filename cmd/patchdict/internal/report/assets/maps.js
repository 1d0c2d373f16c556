
// This file draws the maps that lie over the photo.

const usage = bytes(data.maps.usage);
// perCell ends the note under a saved map.
const perCell = data.maps.side > 1 ? `, mean of ${data.maps.side}×${data.maps.side} blocks` : " in each block";

// usageColor is the red, green, blue and alpha of a byte of usage.
const usageColor = (v) => [255, 190, 40, (v / 255) ** 1.5 * 255];
const usageScale = {
  low: "none",
  high: "most",
  color(share) {
    const dimmedPhoto = 50;
    const [red, green, blue, alpha] = usageColor(255 * Math.sqrt(share));
    return `rgb(${[red, green, blue].map((v) => Math.round(dimmedPhoto + ((v - dimmedPhoto) * alpha) / 255))})`;
  },
};

// drawMap lays the cells over the photo; color gives a cell's red, green, blue and alpha.
function drawMap(host, cells, color) {
  const { across, down, frame } = data.maps;
  const [left, top, width, height] = frame.map((part) => `${100 * part}%`);
  const style = `left:${left};top:${top};width:${width};height:${height}`;
  const canvas = element("canvas", { width: across, height: down, style });
  const pixels = new ImageData(across, down);
  cells.forEach((value, i) => pixels.data.set(color(value), 4 * i));
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  host.replaceChildren(host.querySelector("img") ?? element("img", { src: byId("photo").src, alt: "" }), canvas);
}

function drawUsage(atom) {
  const cells = data.maps.across * data.maps.down;
  drawMap(byId("usage"), usage.subarray(atom * cells, (atom + 1) * cells), usageColor);
}

// mapSheet draws the map in host over the grey photo, and under it the scale and a note, for saving.
function mapSheet(host, scale, note) {
  const keyHeight = 150, margin = 12;
  const photo = enlarged(byId("photo"));
  const { width, height } = photo;
  const context = canvasSheet(Math.max(width, savedWidth * 0.75), height + keyHeight);
  context.save();
  context.rect(0, 0, width, height);
  context.clip();
  context.drawImage(photo, 0, 0);
  // These two fills do what the filters of result.css do.
  context.globalCompositeOperation = "saturation";
  context.fillRect(0, 0, width, height);
  context.globalCompositeOperation = "source-over";
  context.fillStyle = host.matches(".dimmed") ? "rgb(0 0 0 / .55)" : "transparent";
  context.fillRect(0, 0, width, height);
  context.drawImage(host.querySelector("canvas"), ...data.maps.frame.map((part, i) => part * (i % 2 ? height : width)));
  context.restore();

  context.font = `40px ${savedFont}`;
  context.fillStyle = savedInk;
  const left = 2 * margin + Math.ceil(context.measureText(scale.low).width);
  const right = context.canvas.width - 2 * margin - Math.ceil(context.measureText(scale.high).width);
  context.fillText(scale.low, margin, height + 60);
  context.fillText(scale.high, right + margin, height + 60);
  context.fillText(note, margin, height + 125);
  for (let x = left; x < right; x++) {
    context.fillStyle = scale.color((x - left) / (right - left));
    context.fillRect(x, height + 28, 1, 36);
  }
  return context.canvas;
}

showScale(byId("usage-scale"), usageScale);
followers.push(drawUsage);
offerSave("usage", "the map of the atom's use", () => `atom-${chosen + 1}-map`,
  () => mapSheet(byId("usage"), usageScale, `|coefficient| of atom ${chosen + 1}${perCell}`));
// A PNG is the picture itself. Of a JPEG preview, the link leads to the file beside the page.
if (byId("photo").src.startsWith("data:image/png")) byId("save-photo").href = byId("photo").src;

if (byId("ratios")) {
  const ratios = bytes(data.maps.ratio);
  const scale = sparsityScale(data.maps.low, data.maps.high, 1);
  drawMap(byId("ratios"), ratios, (v) => (v ? [...viridis((v - 1) / 254), 190] : [0, 0, 0, 255]));
  showScale(byId("ratio-scale"), scale);
  byId("unscored").hidden = !ratios.includes(0);
  const note = "ℓ1/ℓ2" + perCell + (ratios.includes(0) ? "; black has no score" : "");
  offerSave("ratios", "the map of sparsity", () => "sparsity-map", () => mapSheet(byId("ratios"), scale, note));
}
