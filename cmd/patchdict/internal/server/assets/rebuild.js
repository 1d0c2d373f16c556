// The photo from a few atoms a block, and the atoms of one block.
import { byId, loadImage, request, save, tileOf } from "./shared.js";

const section = byId("rebuild"), slider = byId("keep"), pictures = [...section.querySelectorAll(".blocks")];
const usualKeep = 4;

// view is what is shown of a result: its address and side, its photo, the chosen column and row, and the
// pictures and PSNRs that were last fetched, with their keep. It is null without a result.
let view = null;
// busy says that refresh is at work, and stale that the user has changed something since it began.
let busy = false, stale = false;

export function hideRebuild() {
  view = null;
  section.hidden = true;
}

export function showRebuild({ address, side, maxKeep }) {
  view = { address, side };
  slider.max = maxKeep;
  slider.value = Math.min(usualKeep, maxKeep);
  refresh();
}

// refresh brings the section up to date. It has one request under way at most, however fast the slider moves.
async function refresh() {
  byId("keep-value").textContent = slider.value;
  stale = true;
  if (busy) return;
  busy = true;
  while (stale && view) {
    stale = false;
    const fetched = view;
    const problem = await update(fetched).then(() => "", (error) => error.message);
    if (fetched !== view) continue;
    byId("rebuild-error").textContent = problem;
    section.hidden = false;
  }
  busy = false;
}

async function update(v) {
  const get = async (route) => (await request(`${v.address}/${route}`)).json();
  const keep = slider.valueAsNumber;
  if (!v.photo) {
    v.photo = await loadImage(`${v.address}/photo`);
    Object.assign(v, liveliestBlock(v.photo, v.side));
  }
  if (v.keep !== keep) {
    const pair = await get(`rebuilt?keep=${keep}`);
    for (const rebuilt of [pair.learned, pair.dct]) rebuilt.image = await loadImage(rebuilt.url);
    Object.assign(v, pair, { keep });
  }
  const { column, row } = v;
  const recipe = await get(`block?keep=${keep}&column=${column}&row=${row}`);
  const tiles = recipe.atoms && (await loadImage(recipe.atoms.url));
  if (v !== view) return;

  for (const name of ["learned", "dct"]) {
    if (byId(name).src !== v[name].url) byId(name).src = v[name].url;
    byId(`${name}-psnr`).textContent = v[name].psnr;
  }
  markBlock();
  const place = [column * v.side, row * v.side, v.side, v.side], count = recipe.terms.length;
  byId("block-title").textContent =
    `The block in column ${column + 1}, row ${row + 1}, from ${count} ${count === 1 ? "atom" : "atoms"}`;
  byId("block").replaceChildren(tile(v.photo, place, "photo"), tile(v.learned.image, place, "rebuilt"),
    tile(v.dct.image, place, "DCT"));
  byId("terms").replaceChildren(...recipe.terms.map(({ atom, coefficient }, k) => {
    const factor = `${coefficient < 0 ? "−" : "+"}${Number(Math.abs(coefficient).toPrecision(3))}`;
    return tile(tiles, tileOf(tiles, recipe.atoms.columns, k), `${factor} ×\natom ${atom}`);
  }));
}

// liveliestBlock returns the column and row of the block that varies most, since a flat one shows little.
function liveliestBlock(photo, side) {
  const context = new OffscreenCanvas(photo.width, photo.height).getContext("2d", { willReadFrequently: true });
  context.drawImage(photo, 0, 0);
  const { data } = context.getImageData(0, 0, photo.width, photo.height);
  let best = { column: 0, row: 0 }, most = 0;
  for (let row = 0; (row + 1) * side <= photo.height; row++) {
    for (let column = 0; (column + 1) * side <= photo.width; column++) {
      let sum = 0, squares = 0;
      for (let i = 0; i < side * side; i++) {
        const pixel = (row * side + Math.floor(i / side)) * photo.width + column * side + (i % side);
        const green = data[4 * pixel + 1];
        sum += green;
        squares += green ** 2;
      }
      const variation = squares - (sum / side) ** 2;
      if (variation > most) [best, most] = [{ column, row }, variation];
    }
  }
  return best;
}

// tile returns a captioned figure of a square part of image.
function tile(image, [left, top, side], text) {
  const [figure, canvas, caption] = ["figure", "canvas", "figcaption"].map((tag) => document.createElement(tag));
  canvas.width = canvas.height = side;
  canvas.getContext("2d").drawImage(image, -left, -top);
  caption.textContent = text;
  figure.append(canvas, caption);
  return figure;
}

function markBlock() {
  const width = (100 * view.side) / view.photo.width, height = (100 * view.side) / view.photo.height;
  for (const picture of pictures) {
    Object.assign(picture.querySelector("i").style,
      { left: `${view.column * width}%`, top: `${view.row * height}%`, width: `${width}%`, height: `${height}%` });
  }
}

function choose(column, row) {
  const within = (index, pixels) => Math.max(0, Math.min(Math.floor(index), Math.ceil(pixels / view.side) - 1));
  view.column = within(column, view.photo.width);
  view.row = within(row, view.photo.height);
  markBlock();
  refresh();
}

slider.addEventListener("input", refresh);
for (const name of ["learned", "dct"]) {
  byId(`save-${name}`).addEventListener("click", () => save(view[name].image, `${name}-keep-${view.keep}.png`));
}
for (const picture of pictures) {
  picture.addEventListener("click", (event) => {
    const box = picture.getBoundingClientRect(), blocksAPixel = view.photo.width / view.side / box.width;
    choose((event.clientX - box.left) * blocksAPixel, (event.clientY - box.top) * blocksAPixel);
    pictures[0].focus({ preventScroll: true });
  });
}
pictures[0].addEventListener("keydown", (event) => {
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!move || event.altKey || event.metaKey) return;
  event.preventDefault();
  choose(view.column + move[0], view.row + move[1]);
});
