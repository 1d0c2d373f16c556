
// This file draws the minima, offers the pictures of patches for saving, and starts the mosaic.

if (data.minima) {
  const { sprite, starts, objectives } = data.minima;
  byId("minima").append(...starts.map((reached, k) =>
    element("figure", { title: `${reached} starts, objective ${objectives[k].toFixed(4)}` },
      drawTile(element("canvas"), sprite, k), element("figcaption", {}, reached))));
  offerSave("minima", "the minima", () => "minima", () => mosaicSheet(sprite, [...starts.keys()]));
}

offerSave("mosaic", "the mosaic", () => `${view.name}-by-${order}`, () => mosaicSheet(view.sprite, sequence));
offerSave("atom", "the atom", () => `atom-${chosen + 1}-${view.name}`, () => enlarged(byId("atom")));
offerSave("atom-histogram", "the atom's histogram", () => `atom-${chosen + 1}-histogram`,
  () => plotSheet(byId("atom-histogram")));
explore();
