// The mosaic of a run as it forms, and its replay.
import { byId, loadImage, save, tileOf } from "./shared.js";
import { onChange, state } from "./state.js";

const canvas = byId("steps"), slider = byId("step"), play = byId("play"), saver = byId("save-step");
const replayInterval = 120; // Milliseconds a step.
const liveInterval = 125; // Milliseconds between drawings during a run, whose cores the browser shares.

// steps is the list that the slider belongs to, and reached the number of its steps that the slider offers.
let steps = [], reached = 0;
// replaying is the timer of a replay, or 0.
let replaying = 0;
// resting is the timer before whose end no new step is drawn, or 0.
let resting = 0;

function follow() {
  if (steps !== state.steps) restart();
  if (reached < steps.length && (!resting || !state.run)) catchUp();
}

function restart() {
  pause();
  clearTimeout(resting);
  resting = 0;
  steps = state.steps;
  reached = slider.max = 0;
  slider.disabled = play.disabled = saver.disabled = canvas.hidden = true;
  byId("empty").hidden = false;
  byId("step-caption").textContent = "";
}

// catchUp shows the newest step, unless the user has gone back to an earlier one.
function catchUp() {
  clearTimeout(resting);
  resting = setTimeout(() => {
    resting = 0;
    follow();
  }, liveInterval);
  const following = slider.value === slider.max;
  reached = steps.length;
  slider.max = reached - 1;
  slider.disabled = play.disabled = reached === 1;
  if (following) slider.value = slider.max;
  show();
}

async function show() {
  const index = slider.valueAsNumber, step = steps[index];
  const image = await loadImage(step.atoms.url);
  if (step !== steps[slider.valueAsNumber]) return; // Another has been chosen meanwhile.
  const place = steps.length > 1 ? `, step ${index + 1} of ${steps.length}` : "";
  const caption = `${step.photo}${place}: ${step.stage}`;
  byId("step-caption").textContent = caption;
  slider.setAttribute("aria-valuetext", caption);
  saver.onclick = () => save(canvas, `${step.stem}-atoms-step-${index + 1}.png`);
  draw(image, step.atoms);
}

function draw(image, { columns, count }) {
  const side = image.width / columns, room = canvas.parentElement.clientWidth * devicePixelRatio;
  const tile = side * Math.max(1, Math.floor(room / image.width)), gap = Math.ceil(tile / 16);
  canvas.width = canvas.height = columns * (tile + gap) - gap;
  const context = canvas.getContext("2d");
  context.imageSmoothingEnabled = false;
  for (let k = 0; k < count; k++) {
    const left = (k % columns) * (tile + gap), top = Math.floor(k / columns) * (tile + gap);
    context.drawImage(image, ...tileOf(image, columns, k), left, top, tile, tile);
  }
  canvas.hidden = saver.disabled = false;
  byId("empty").hidden = true;
}

function pause() {
  clearInterval(replaying);
  replaying = 0;
  play.textContent = "Replay";
}

function replay() {
  if (slider.value === slider.max) slider.value = 0;
  show();
  play.textContent = "Pause";
  replaying = setInterval(() => {
    slider.stepUp();
    show();
    if (slider.value === slider.max) pause();
  }, replayInterval);
}

onChange(follow);
play.addEventListener("click", () => (replaying ? pause() : replay()));
slider.addEventListener("input", () => {
  pause();
  show();
});
