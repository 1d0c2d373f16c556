import { tab } from "./tab.js";

export const byId = (id) => document.getElementById(id);

// write sets the text of an element only if it differs, or a screen reader would say it again.
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

// announce writes a text, and brings it into view if it is new.
export function announce(id, text) {
  if (text === byId(id).textContent) return;
  byId(id).textContent = text;
  if (text) byId(id).scrollIntoView({ block: "nearest" });
}

// settings returns the controls that are not at their defaults.
export const settings = () => new URLSearchParams([...new FormData(byId("form"))].filter(([, value]) => value !== ""));

export class NoAnswer extends Error {
  message = "patchdict does not answer. Is “patchdict serve” still running?";
}

// request is fetch that throws the server's message if it refuses, and NoAnswer if it is gone.
export async function request(address, options = {}) {
  const response = await fetch(address, { ...options, headers: { "Patchdict-Tab": tab } }).catch(() => {
    throw new NoAnswer();
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

// loadImage returns the picture at url, ready to be drawn.
export function loadImage(url) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => reject(new Error("a picture could not be loaded"));
    image.src = url;
  });
}

// tileOf returns the left, top, width and height of tile k in the picture of a sprite.
export function tileOf(image, columns, k) {
  const side = image.width / columns;
  return [(k % columns) * side, Math.floor(k / columns) * side, side, side];
}

// savedWidth is the least width of a saved picture in pixels: a column of 13 cm at 300 dots an inch.
const savedWidth = 1536;

// save downloads a canvas or loaded image on white, enlarged a whole number of times.
export function save(picture, name) {
  const { width, height } = picture, factor = Math.ceil(savedWidth / width);
  const canvas = Object.assign(document.createElement("canvas"), { width: factor * width, height: factor * height });
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingEnabled = false;
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  download(canvas.toDataURL(), name);
}

export function download(address, name) {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}
