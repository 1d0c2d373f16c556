// Takes photos and settings, runs them on the server, and shows the result.
import { hideRebuild, showRebuild } from "./rebuild.js";
import { byId, request } from "./shared.js";
import { addStep, clearSteps } from "./steps.js";

const form = byId("form"), sampleButtons = [...form.querySelectorAll("[data-sample]")];

// inputs holds the files, or the names of the samples, of the last run.
let inputs = [];
// running aborts the run that is under way. It is null if there is none.
let running = null;

// learn ends any run that is under way, and starts one on the chosen inputs.
async function learn(chosen) {
  if (chosen.length === 0) return;
  inputs = chosen;
  byId("again").disabled = false;
  if (!form.reportValidity()) return;
  running?.abort();
  const run = new AbortController();
  running = run;
  clearResult();
  byId("stop").disabled = false;
  byId("status").textContent = "Learning…";
  try {
    await follow(await request("/runs", { method: "POST", body: formData(), signal: run.signal }), run.signal);
  } catch (error) {
    if (running !== run) return;
    byId("status").textContent = run.signal.aborted ? "Stopped." : "";
    if (!run.signal.aborted) showError(error.message);
  }
  if (running !== run) return;
  running = null;
  if (document.activeElement === byId("stop")) byId(byId("play").disabled ? "again" : "play").focus();
  byId("stop").disabled = true;
  byId("progress").value = 0;
}

// formData returns the inputs, and the controls that are not at their defaults.
function formData() {
  // The server refuses these too, but a browser that is still sending does not show its answer.
  const { maxUpload, maxPhotos } = form.dataset;
  if (inputs.length > maxPhotos) {
    throw new Error(`the page takes at most ${maxPhotos} photos; patchdict compare takes any number`);
  }
  if (inputs.reduce((bytes, input) => bytes + (input.size ?? 0), 0) > maxUpload) {
    throw new Error(`the page takes at most ${maxUpload / 1e6} MB at once; the commands have no such limit`);
  }
  const data = new FormData();
  for (const [name, value] of new FormData(form)) {
    if (value !== "") data.append(name, value);
  }
  for (const input of inputs) data.append(input instanceof File ? "photo" : "sample", input);
  return data;
}

// eventsOf yields the lines of JSON in a response, as they arrive.
async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}

// follow shows the events of a run, and throws unless they end in a result.
async function follow(response, signal) {
  let photo = "";
  for await (const event of eventsOf(response)) {
    signal.throwIfAborted();
    if (event.error) throw new Error(event.error);
    if (event.result) return showResult(event.result);
    if (event.photo) photo = event.photo;
    if (event.percent) byId("progress").value = event.percent;
    if (event.step) addStep({ photo, ...event.step });
  }
  throw new Error("The run broke off. Is “patchdict serve” still running?");
}

function showError(message) {
  byId("error").textContent = message;
  byId("error").scrollIntoView({ block: "nearest" });
}

function clearResult() {
  clearSteps();
  hideRebuild();
  byId("explorer").replaceChildren();
  byId("explorer").hidden = byId("links").hidden = true;
  byId("error").textContent = "";
  byId("progress").value = 0;
}

function showResult(result) {
  const frame = Object.assign(document.createElement("iframe"),
    { title: "The report", src: `${result.address}/files/report.html` });
  frame.addEventListener("load", () => {
    const content = frame.contentDocument.documentElement;
    content.style.overflowY = "hidden"; // The page scrolls, and the frame needs no bar of its own.
    const fit = () => (frame.style.height = `${Math.ceil(content.getBoundingClientRect().height)}px`);
    new frame.contentWindow.ResizeObserver(() => requestAnimationFrame(fit)).observe(content);
    fit();
    acceptPhotos(frame.contentDocument);
    // A link to a file beside the report would replace the report.
    for (const link of content.querySelectorAll("a[href]:not([href^='#'], [download])")) link.download = "";
    if (result.maxKeep) showRebuild(result); // It waits until now, so as not to hold the report up.
  });
  byId("explorer").replaceChildren(frame);
  Object.assign(byId("download"), { href: `${result.address}/zip`, download: `${result.folder}.zip` });
  byId("explorer").hidden = byId("links").hidden = false;
  byId("to-rebuild").hidden = !result.maxKeep;
  byId("status").textContent = "Done.";
  if (result.failures) showError(result.failures.join("\n"));
}

// acceptPhotos lets files be dropped or pasted anywhere in a document.
function acceptPhotos(target) {
  const highlight = (on) => document.body.classList.toggle("dragging", on);
  const take = (event, files) => {
    if (files.length === 0) return;
    event.preventDefault();
    // A file that lands in the report is of the frame's own class File.
    learn([...files].map((file) => new File([file], file.name)));
  };
  target.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  target.addEventListener("dragleave", () => highlight(false));
  target.addEventListener("drop", (event) => {
    highlight(false);
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      event.preventDefault();
      showError("That is a folder. Open it, and drop the photos in it.");
      return;
    }
    take(event, event.dataTransfer.files);
  });
  target.addEventListener("paste", (event) => take(event, event.clipboardData.files));
}

acceptPhotos(document);
byId("pick").addEventListener("click", () => byId("files").click());
byId("files").addEventListener("change", (event) => {
  learn([...event.target.files]);
  event.target.value = ""; // Otherwise the same file could not be chosen twice.
});
for (const button of sampleButtons) button.addEventListener("click", () => learn([button.dataset.sample]));
byId("all-samples").addEventListener("click", () => learn(sampleButtons.map((button) => button.dataset.sample)));
byId("stop").addEventListener("click", () => running?.abort());
byId("to-explorer").addEventListener("click", (event) => {
  event.preventDefault();
  byId("explorer").firstChild.contentWindow.focus(); // The arrow keys now reach the report.
  byId("explorer").scrollIntoView();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  learn(inputs);
});
