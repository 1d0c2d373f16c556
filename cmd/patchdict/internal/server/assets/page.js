// Starts the page, and says what it is doing.
import { recall } from "./address.js";
import "./photos.js";
import "./rebuild.js";
import "./result.js";
import { learn, stop } from "./run.js";
import { announce, byId, write } from "./shared.js";
import { nameOf, onChange, state } from "./state.js";
import "./steps.js";

function status() {
  const { asked, run, result, stopped, lost } = state;
  if (asked) return `Preparing ${nameOf(asked.inputs)}…`;
  if (run) return "Learning…";
  const sentences = [];
  if (stopped) sentences.push("Stopped.");
  if (lost) sentences.push(`The run on ${lost} was lost.`);
  if (result?.gone) sentences.push("This result is gone from patchdict. Learn it again to download or rebuild.");
  else if (result) sentences.push(stopped || lost ? "This is the result from before." : "Done.");
  return sentences.join(" ");
}

function drawProgress() {
  const underWay = state.asked ?? state.run;
  if (underWay?.percent === 0) byId("progress").removeAttribute("value"); // A bar without a value keeps moving.
  else byId("progress").value = underWay?.percent ?? 0;
  write("elapsed", underWay ? `${Math.floor((Date.now() - underWay.began) / 1000)} s` : "");
}

function draw() {
  const underWay = state.asked ?? state.run;
  write("status", status());
  announce("advice", underWay?.advice ?? "");
  write("empty", underWay ? "The first atoms are on their way." : "The atoms will form here.");
  drawProgress();
  write("again", state.inputs.length > 0 ? `Learn again from ${nameOf(state.inputs)}` : "Learn again");
  byId("again").disabled = state.inputs.length === 0;
  if (!underWay && document.activeElement === byId("stop")) byId(byId("play").disabled ? "again" : "play").focus();
  byId("stop").disabled = !underWay;
  announce("error", state.message);
}

onChange(draw);
setInterval(drawProgress, 1000);
byId("stop").addEventListener("click", stop);
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  learn(state.inputs);
});
recall();
