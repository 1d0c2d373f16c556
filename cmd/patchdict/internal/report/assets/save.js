
// This file saves pictures for a paper: plots as SVG in the light theme, the rest as enlarged PNG.

const savedFont = "Helvetica, Arial, sans-serif";
const savedInk = "#1b1f24";
// savedWidth is the least width of a PNG in pixels: a column of 13 cm at 300 dots an inch.
const savedWidth = 1536;

// saveButton makes a button that downloads what draw returns: a canvas or an svg element.
// name returns the name of the file, without its ending.
function saveButton(what, name, draw) {
  const button = element("button", { class: "save", "aria-label": `Save ${what}`, title: `Save ${what}` });
  button.addEventListener("click", () => {
    const picture = inLightTheme(draw);
    const isCanvas = picture instanceof HTMLCanvasElement;
    const prefix = frameElement?.dataset.prefix ?? ""; // The page of "patchdict serve" names the photo there.
    const download = prefix + name() + (isCanvas ? ".png" : ".svg");
    // toBlob would wait for the browser to be idle, which can take seconds.
    element("a", { href: isCanvas ? picture.toDataURL() : svgURL(picture), download }).click();
  });
  return button;
}

// offerSave puts such a button in the caption of the picture id, after any controls and scale.
function offerSave(id, what, name, draw) {
  const caption = byId(id).closest("figure").querySelector(":scope > figcaption");
  const above = [...caption.querySelectorAll(".switch, .scale")].at(-1);
  caption.insertBefore(saveButton(what, name, draw), above ? above.nextSibling : caption.firstChild);
}

function inLightTheme(draw) {
  document.documentElement.classList.add("light");
  const picture = draw();
  document.documentElement.classList.remove("light");
  return picture;
}

function svgURL(svg) {
  const notInXML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g; // A file's name may have these.
  const text = new XMLSerializer().serializeToString(svg).replace(notInXML, "\ufffd");
  return "data:image/svg+xml," + encodeURIComponent(`<?xml version="1.0" encoding="UTF-8"?>\n${text}`);
}

// svgSheet makes a white drawing that needs no style sheet.
function svgSheet(width, height, ...children) {
  const size = { width: Math.ceil(width), height: Math.ceil(height) };
  return element("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    element("rect", { ...size, fill: "#fff" }),
    element("g", { "font-family": savedFont, "font-size": 12, fill: savedInk }, ...children));
}

// canvasSheet makes a white canvas on which enlarged pixels stay square, and returns its context.
function canvasSheet(width, height) {
  const context = element("canvas", { width, height }).getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingEnabled = false;
  return context;
}

// enlarged returns an image or a canvas at a whole multiple of its size.
function enlarged(picture) {
  const width = picture.naturalWidth ?? picture.width;
  const height = picture.naturalHeight ?? picture.height;
  const zoom = Math.ceil(savedWidth / Math.max(width, height));
  const context = canvasSheet(zoom * width, zoom * height);
  context.drawImage(picture, 0, 0, zoom * width, zoom * height);
  return context.canvas;
}

// textWidth returns room enough for the longest of texts, even in a wider font than this browser's.
function textWidth(texts) {
  const spare = 1.15;
  const context = element("canvas").getContext("2d");
  context.font = `12px ${savedFont}`;
  return Math.ceil(spare * Math.max(0, ...texts.map((text) => context.measureText(text).width)));
}

// styledCopy copies a part of a plot, with the styles that it has on the page as attributes.
function styledCopy(node) {
  const copy = node.cloneNode(node.children.length === 0);
  copy.append(...[...node.children].map(styledCopy));
  copy.removeAttribute("class");
  copy.removeAttribute("style");
  if (node.matches("g, title, text")) return copy;
  const style = getComputedStyle(node);
  for (const name of ["fill", "fill-opacity", "opacity", "stroke", "stroke-dasharray", "stroke-linecap",
    "stroke-opacity", "stroke-width"]) {
    copy.setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
  }
  return copy;
}

// plotSheet copies the plot in host. Under it go the keys, each a text and the path that it names.
function plotSheet(host, keys = []) {
  const margin = 8, keyHeight = 16, keyLeft = 56, keyTextLeft = 92;
  const svg = host.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  const parts = [...svg.children].filter((node) => !node.matches(".cursor")).map(styledCopy);
  keys.forEach(([text, path], k) => {
    const y = height + (k + 0.5) * keyHeight;
    const sample = styledCopy(path);
    sample.setAttribute("d", path.matches(".bars") ? `M${keyLeft} ${y - 4}h30v8h-30z` : `M${keyLeft} ${y}h30`);
    parts.push(sample, svgText(keyTextLeft, y + 4, "start", text));
  });
  const widest = Math.max(width, keyTextLeft + textWidth(keys.map(([text]) => text)));
  return svgSheet(widest + 2 * margin, height + keys.length * keyHeight + 2 * margin,
    element("g", { transform: `translate(${margin} ${margin})` }, ...parts));
}
