
// This file marks the places of a convolutional atom on the image.

await byId("photo").decode();

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const numbered = (noun, numbers) =>
  `${noun}${numbers.length === 1 ? "" : "s"} ${new Intl.ListFormat("en-GB").format(numbers.map(String))}`;
const someOf = (marks, count) => (marks.length < count ? `, of which the ${marks.length} strongest are marked` : "");

// labelled puts a tile of the mosaic above its atom's share.
function labelled(tile, k) {
  return element("div", { role: "none" }, tile, `${(100 * data.places.atoms[k].share).toFixed(1)}%`);
}

// dimmedPhoto fills a canvas with the image. It returns the context for marks, and their scale.
function dimmedPhoto(canvas) {
  const leastWidth = 1024, photo = byId("photo");
  const zoom = Math.ceil(leastWidth / Math.max(photo.naturalWidth, photo.naturalHeight));
  canvas.width = zoom * photo.naturalWidth;
  canvas.height = zoom * photo.naturalHeight;
  const context = canvas.getContext("2d");
  context.imageSmoothingEnabled = false;
  context.drawImage(photo, 0, 0, canvas.width, canvas.height);
  context.fillStyle = "rgb(0 0 0 / .45)";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.lineWidth = 3;
  return { context, scale: canvas.width / data.places.width };
}

function drawUsage(k) {
  const { context, scale } = dimmedPhoto(byId("usage"));
  const { marks, count } = data.places.atoms[k], side = Math.max(scale * view.sprite.side, 4);
  for (const [x, y, weight] of marks.toReversed()) {
    context.strokeStyle = `rgb(${weight < 0 ? "86 200 255" : "255 190 40"} / ${0.08 + Math.abs(weight) / 100})`;
    context.strokeRect(scale * (x + 0.5) - side / 2, scale * (y + 0.5) - side / 2, side, side);
  }
  const motifs = (data.places.motifs?.each ?? []).flatMap(({ atoms }, i) => (atoms.includes(k + 1) ? [i + 1] : []));
  byId("usage-caption").textContent = `It has a weight at ${plural(count, "place")}${someOf(marks, count)}. ` +
    `It is part of ${motifs.length > 0 ? numbered("motif", motifs) : "no motif"}.`;
}

cells = tiles.map(labelled);
orders.get("number").note = "strongest first";
followers.push(drawUsage);
offerSave("usage", "the places of the atom", () => `atom-${chosen + 1}-places`, () => enlarged(byId("usage")));
