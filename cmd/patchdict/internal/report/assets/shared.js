const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const bytes = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

// element makes an element. Strings among children stay text.
function element(tag, attributes = {}, ...children) {
  const node = ["svg", "path", "text", "line", "circle", "rect", "g", "title"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// viridis maps 0..1 to red, green and blue.
function viridis(t) {
  const stops = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
  const at = Math.min(Math.max(t, 0), 1) * (stops.length - 1);
  const i = Math.min(Math.floor(at), stops.length - 2);
  return stops[i].map((v, c) => Math.round(v + (at - i) * (stops[i + 1][c] - v)));
}

// A scale is the key to a range of colours: the texts at its ends, and the colour at each point from 0 to 1.
const sparsityScale = (low, high, decimals) => ({
  low: `${low.toFixed(decimals)} sparser`,
  high: `${high.toFixed(decimals)} denser`,
  color: (t) => `rgb(${viridis(t)})`,
});

function showScale(host, { low, high, color }) {
  const stops = [0, 0.25, 0.5, 0.75, 1].map(color);
  host.append(low, element("i", { style: `background: linear-gradient(90deg, ${stops})` }), high);
}

function ticks(low, high) {
  const decade = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = [1, 2, 5, 10].map((k) => k * decade).find((step) => (high - low) / step <= 6.5);
  const out = [];
  for (let k = Math.ceil(low / step); k * step <= high; k++) out.push(k * step);
  return out;
}

// brief writes a number for an axis.
function brief(v) {
  const rounded = Number(v.toPrecision(4));
  const size = Math.abs(rounded);
  if (size >= 1e9 || (size > 0 && size < 0.001)) return rounded.toExponential().replace("+", "").replaceAll("-", "−");
  if (size >= 1e6) return `${brief(v / 1e6)}M`;
  if (size >= 1000) return `${brief(v / 1000)}k`;
  return String(rounded).replace("-", "−");
}

const svgText = (x, y, anchor, content, more) => element("text", { x, y, "text-anchor": anchor, ...more }, content);

const binWidth = (bins) => (2 * bins.limit) / bins.counts.length;

// outline returns the corners of a histogram's bars.
function outline(bins) {
  const width = binWidth(bins);
  const tops = bins.counts.flatMap((count, i) => [i, i + 1].map((edge) => [edge * width - bins.limit, count]));
  return [[-bins.limit, 0], ...tops, [bins.limit, 0]];
}

// peakOf returns the height of the highest point of curves.
const peakOf = (curves) => Math.max(...curves.map((curve) => Math.max(...curve.points.map((point) => point[1]))));

// plot draws curves, each {points, attributes}, from lowest, by default −limit, to limit. With a
// floor, the vertical axis is logarithmic and begins there. It ends a little above
// peak, by default that of the curves. It returns the paths.
function plot(host, { limit, lowest = -limit, floor, peak, label }, curves) {
  const width = 400, height = 240, left = 56, right = 392, top = 8, bottom = 200;
  peak ??= Math.max(peakOf(curves), floor ?? 0);
  const lift = floor ? (v) => Math.log10(Math.max(v, floor)) : (v) => v;
  const low = lift(0), high = floor ? lift(2 * peak) : 1.05 * peak;
  const x = (v) => (left + ((v - lowest) / (limit - lowest)) * (right - left)).toFixed(1);
  const y = (v) => (bottom - ((lift(v) - low) / (high - low)) * (bottom - top)).toFixed(1);

  const svg = element("svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${label} against coefficient` });
  const levels = floor ? ticks(low, high).filter(Number.isInteger).map((power) => 10 ** power) : ticks(0, high);
  for (const level of levels) {
    svg.append(element("path", { class: "axis", d: `M${left} ${y(level)}H${right}` }),
      svgText(left - 6, y(level), "end", brief(level), { dy: 4 }));
  }
  for (const v of ticks(lowest, limit)) {
    svg.append(element("path", { class: "axis", d: `M${x(v)} ${bottom}v4` }),
      svgText(x(v), bottom + 17, "middle", brief(v)));
  }
  const paths = curves.map(({ points, attributes }) => {
    const inside = points.filter(([v]) => v >= lowest * 1.0001 && v <= limit * 1.0001);
    return element("path", { d: "M" + inside.map(([u, v]) => `${x(u)} ${y(v)}`).join("L"), ...attributes });
  });
  svg.append(...paths, element("path", { class: "axis", d: `M${left} ${bottom}H${right}` }),
    svgText((left + right) / 2, height - 5, "middle", "coefficient"),
    svgText(-(top + bottom) / 2, 11, "middle", floor ? `${label} (log scale)` : label, { transform: "rotate(-90)" }));
  host.replaceChildren(svg);
  return paths;
}
