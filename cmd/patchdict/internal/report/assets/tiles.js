
// This file cuts atoms out of sprites.

async function decode(sprite) {
  sprite.image = Object.assign(new Image(), { src: sprite.url });
  await sprite.image.decode();
}

function drawTile(canvas, { image, side, columns }, k) {
  canvas.width = canvas.height = side;
  canvas.getContext("2d").drawImage(image, -(k % columns) * side, -Math.floor(k / columns) * side);
  return canvas;
}

// mosaicSheet draws the given atoms of a sprite, enlarged by a whole factor, for saving.
function mosaicSheet(sprite, atoms) {
  const { side, columns } = sprite;
  const size = side * Math.ceil(savedWidth / (columns * side));
  const gap = Math.ceil(size / 16);
  const step = size + gap;
  const context = canvasSheet(columns * step - gap, Math.ceil(atoms.length / columns) * step - gap);
  const tile = element("canvas");
  atoms.forEach((k, at) => {
    context.drawImage(drawTile(tile, sprite, k), (at % columns) * step, Math.floor(at / columns) * step, size, size);
  });
  return context.canvas;
}

await Promise.all([...data.views.map((view) => view.sprite), data.minima?.sprite].filter(Boolean).map(decode));
