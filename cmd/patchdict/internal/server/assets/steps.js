// The mosaic of a run as it forms, and its replay.
import { byId, loadImage, save, tileOf } from "./shared.js";

const canvas = byId("steps"), slider = byId("step"), play = byId("play"), saver = byId("save-step");
const replayInterval = 120; // Milliseconds a step.
const liveInterval = 125; // Milliseconds between drawings during a run, whose cores the browser shares.

// steps holds {photo, stage, atoms} for each step so far.
let steps = [];
// replaying is the timer of a replay, or 0.
let replaying = 0;
// resting is the timer before whose end no new step is drawn, or 0.
let resting = 0;

export function clearSteps() {
  pause();
  clearTimeout(resting);
  resting = 0;
  steps = [];
  slider.max = 0;
  slider.disabled = play.disabled = saver.disabled = canvas.hidden = true;
  byId("empty").hidden = false;
  byId("step-caption").textContent = "";
}

export function addStep(step) {
  steps.push(step);
  if (steps.length === 1) byId("forming").scrollIntoView({ block: "nearest" });
  if (!resting || step.stage === "finished") catchUp();
}

// catchUp shows the newest step, unless the user has gone back to an earlier one.
function catchUp() {
  clearTimeout(resting);
  resting = setTimeout(() => {
    resting = 0;
    if (slider.max < steps.length - 1) catchUp();
  }, liveInterval);
  const following = slider.value === slider.max;
  slider.max = steps.length - 1;
  slider.disabled = play.disabled = false;
  if (following) slider.value = slider.max;
  show();
}

async function show() {
  const index = slider.valueAsNumber, step = steps[index];
  const caption = `${step.photo}, step ${index + 1} of ${steps.length}: ${step.stage}`;
  byId("step-caption").textContent = caption;
  slider.setAttribute("aria-valuetext", caption);
  const image = await loadImage(step.atoms.url);
  if (step === steps[slider.valueAsNumber]) draw(image, step.atoms); // Another may have been chosen meanwhile.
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

play.addEventListener("click", () => (replaying ? pause() : replay()));
saver.addEventListener("click", () => save(canvas, `atoms-step-${slider.valueAsNumber + 1}.png`));
slider.addEventListener("input", () => {
  pause();
  show();
});
