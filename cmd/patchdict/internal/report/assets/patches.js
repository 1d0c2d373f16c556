
// This file draws the minima, and offers the pictures of patches for saving.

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
if (data.maps) {
  offerSave("photo", "the image", () => "image", () => enlarged(byId("photo")));
  offerSave("usage", "the map of the atom's use", () => `atom-${chosen + 1}-map`,
    () => mapSheet(byId("usage"), usageScale, `|coefficient| of atom ${chosen + 1}`));
}
