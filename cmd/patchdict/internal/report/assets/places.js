
// This file marks the places of a convolutional atom on the image.

await byId("photo").decode();

// labelled puts a tile of the mosaic above its atom's share and count.
function labelled(tile, k) {
  const percent = (100 * data.places.atoms[k].share).toFixed(1);
  return element("div", { role: "none" }, tile, `${percent}%`, element("br"), `${data.perAtom[k].uses}×`);
}

function drawUsage(k) {
  const leastWidth = 1024, photo = byId("photo"), canvas = byId("usage");
  const zoom = Math.ceil(leastWidth / Math.max(photo.naturalWidth, photo.naturalHeight));
  canvas.width = zoom * photo.naturalWidth;
  canvas.height = zoom * photo.naturalHeight;
  const context = canvas.getContext("2d");
  context.imageSmoothingEnabled = false;
  context.drawImage(photo, 0, 0, canvas.width, canvas.height);
  context.fillStyle = "rgb(0 0 0 / .45)";
  context.fillRect(0, 0, canvas.width, canvas.height);

  const { marks, count } = data.places.atoms[k];
  const scale = canvas.width / data.places.width, side = Math.max(scale * view.sprite.side, 4);
  context.lineWidth = 3;
  for (const [x, y, weight] of marks.toReversed()) {
    context.strokeStyle = `rgb(${weight < 0 ? "86 200 255" : "255 190 40"} / ${0.08 + Math.abs(weight) / 100})`;
    context.strokeRect(scale * (x + 0.5) - side / 2, scale * (y + 0.5) - side / 2, side, side);
  }
  const some = marks.length < count ? `, of which the ${marks.length} strongest are marked` : "";
  byId("usage-caption").textContent = `It stands at ${count} ${count === 1 ? "place" : "places"}${some}.`;
}

cells = tiles.map(labelled);
orders.get("number").note = "strongest first";
followers.push(drawUsage);
offerSave("usage", "the places of the atom", () => `atom-${chosen + 1}-places`, () => enlarged(byId("usage")));
