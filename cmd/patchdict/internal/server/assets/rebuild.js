// The photo from a few atoms a block, and the atoms of one block.
import { verify } from "./result.js";
import { announce, byId, loadImage, request, save, tileOf, write } from "./shared.js";
import { change, onChange, shownResult, state } from "./state.js";

const section = byId("rebuild"), slider = byId("keep"), pictures = [...section.querySelectorAll(".blocks")];
const usualKeep = 4;

// A result gains three members here. wanted is the {keep, column, row} that the user has asked for. rebuilt is
// the last that came whole, with its pictures and figures. problem says why the last request failed.

// busy says that refresh is at work, and drawn is the rebuilt that the section shows.
let busy = false, drawn = null;

function draw() {
  const result = shownResult();
  section.hidden = !result || !(result.rebuilt || result.problem);
  if (!result?.maxKeep || !result.reported) return; // The report comes first.
  result.wanted ??= { keep: Math.min(usualKeep, result.maxKeep) };
  slider.max = result.maxKeep;
  slider.value = result.wanted.keep;
  write("keep-value", slider.value);
  announce("rebuild-error", result.problem ?? "");
  byId("rebuilt").hidden = !result.rebuilt;
  if (result.rebuilt && result.rebuilt !== drawn) drawRebuilt(result);
  if (!busy && !result.problem && result.wanted !== result.rebuilt?.wanted) refresh(result);
}

function drawRebuilt({ rebuilt, side, copy }) {
  drawn = rebuilt;
  const { photo, keep, column, row, recipe, tiles } = rebuilt;
  const atoms = (count) => `${count} ${count === 1 ? "atom" : "atoms"}`;
  for (const name of ["learned", "dct"]) {
    if (byId(name).src !== rebuilt[name].url) byId(name).src = rebuilt[name].url;
    write(`${name}-keep`, atoms(keep));
    write(`${name}-psnr`, rebuilt[name].psnr);
  }
  write("copy", copy);
  write("command", `patchdict approx image.png --dict . --keep ${keep} -o rebuilt.png`);
  const width = (100 * side) / photo.width, height = (100 * side) / photo.height;
  for (const picture of pictures) {
    Object.assign(picture.querySelector("i").style,
      { left: `${column * width}%`, top: `${row * height}%`, width: `${width}%`, height: `${height}%` });
  }
  const place = [column * side, row * side, side, side];
  write("block-title", `The block in column ${column + 1}, row ${row + 1}, from ${atoms(recipe.terms.length)}`);
  byId("block").replaceChildren(tile(photo, place, "photo"), tile(rebuilt.learned.image, place, "rebuilt"),
    tile(rebuilt.dct.image, place, "DCT"));
  byId("terms").replaceChildren(...recipe.terms.map(({ atom, coefficient }, k) => {
    const factor = `${coefficient < 0 ? "−" : "+"}${Number(Math.abs(coefficient).toPrecision(3))}`;
    return tile(tiles, tileOf(tiles, recipe.atoms.columns, k), `${factor} ×\natom ${atom}`);
  }));
}

// refresh fetches what is wanted. It has one request under way at most, however fast the slider moves.
// After a failure the slider goes back to what is shown.
async function refresh(result) {
  busy = true;
  const news = await fetchRebuilt(result).then((rebuilt) => ({ rebuilt }),
    (error) => ({ problem: error.message, wanted: result.rebuilt?.wanted }));
  busy = false;
  change(news, result);
  if (news.problem) verify(result);
}

async function fetchRebuilt({ address, side, wanted, rebuilt: before }) {
  const get = async (route) => (await request(`${address}/${route}`)).json();
  const photo = before?.photo ?? (await loadImage(`${address}/photo`));
  const { keep, column, row } = { ...(before ?? liveliestBlock(photo, side)), ...wanted };
  const { learned, dct } = before?.keep === keep ? before : await get(`rebuilt?keep=${keep}`);
  for (const picture of [learned, dct]) picture.image ??= await loadImage(picture.url);
  const recipe = await get(`block?keep=${keep}&column=${column}&row=${row}`);
  const tiles = recipe.atoms && (await loadImage(recipe.atoms.url));
  return { wanted, photo, keep, column, row, learned, dct, recipe, tiles };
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

function want(parts) {
  change({ wanted: { ...state.result.wanted, ...parts }, problem: "" }, state.result);
}

function choose(column, row) {
  const within = (index, pixels) => Math.max(0, Math.min(Math.floor(index), Math.ceil(pixels / state.result.side) - 1));
  want({ column: within(column, drawn.photo.width), row: within(row, drawn.photo.height) });
}

onChange(draw);
slider.addEventListener("input", () => want({ keep: slider.valueAsNumber }));
byId("to-rebuild").addEventListener("click", (event) => {
  event.preventDefault(); // The hash of the address is the report's.
  section.focus({ preventScroll: true });
  section.scrollIntoView();
});
for (const name of ["learned", "dct"]) {
  byId(`save-${name}`).addEventListener("click", () =>
    save(drawn[name].image, `${state.result.folder}-${name}-keep-${drawn.keep}.png`));
}
for (const picture of pictures) {
  picture.addEventListener("click", (event) => {
    const box = picture.getBoundingClientRect(), blocksAPixel = drawn.photo.width / state.result.side / box.width;
    choose((event.clientX - box.left) * blocksAPixel, (event.clientY - box.top) * blocksAPixel);
    pictures[0].focus({ preventScroll: true });
  });
}
pictures[0].addEventListener("keydown", (event) => {
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!move || event.altKey || event.metaKey) return;
  event.preventDefault();
  const { column, row } = { ...drawn, ...state.result.wanted };
  choose(column + move[0], row + move[1]);
});
