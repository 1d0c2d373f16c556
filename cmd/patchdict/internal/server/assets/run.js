// Sends photos and settings to the server, and follows the run.
import { byId, NoAnswer, request, settings } from "./shared.js";
import { change, nameOf, state } from "./state.js";

// Unusable is the error of photos that no setting makes fit for a run.
class Unusable extends Error {}

// learn asks for a run. If that is refused, the page gains a message and keeps its result.
// "Learn again" takes these inputs from now on, unless they prove unusable.
export async function learn(inputs) {
  if (inputs.length === 0) return;
  const earlier = state.inputs;
  change({ inputs });
  if (!byId("form").reportValidity()) return;
  const run = { inputs, steps: [], percent: 0, advice: "", began: Date.now(), controller: new AbortController() };
  const { signal } = run.controller;
  state.asked?.controller.abort();
  change({ asked: run, message: "" });
  byId("forming").scrollIntoView({ block: "nearest" });
  try {
    const response = await request("/runs", { method: "POST", body: await formData(inputs), signal });
    await follow(run, response);
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Unusable && state.inputs === inputs && earlier.length > 0) change({ inputs: earlier });
    end(run, { message: error.message, lost: error instanceof NoAnswer ? nameOf(inputs) : "" });
  }
}

// stop ends what is under way.
export function stop() {
  for (const run of [state.run, state.asked].filter(Boolean)) {
    run.controller.abort();
    end(run, { stopped: nameOf(run.inputs) });
  }
}

// end takes a run without a result off the page, and makes a further change.
function end(run, parts) {
  if (run === state.asked) change({ asked: null, ...parts });
  else change({ run: null, steps: state.result?.steps ?? run.steps, ...parts });
}

function accept(run) {
  state.run?.controller.abort();
  change({ asked: null, run, steps: run.steps, stopped: "", lost: "" });
}

async function formData(inputs) {
  // The server refuses these too, but a browser that is still sending does not show its answer.
  const { maxUpload, maxPhotos } = byId("form").dataset;
  if (inputs.length > maxPhotos) {
    throw new Unusable(`the page takes at most ${maxPhotos} photos; patchdict compare takes any number`);
  }
  if (inputs.reduce((bytes, input) => bytes + (input.file?.size ?? 0), 0) > maxUpload) {
    throw new Unusable(`the page takes at most ${maxUpload / 1e6} MB at once; the commands have no such limit`);
  }
  const data = new FormData();
  for (const [name, value] of settings()) data.append(name, value);
  for (const input of inputs) {
    if (input.field === "sample") data.append(input.field, input.name);
    else data.append(input.field, await contentOf(input), input.name);
  }
  return data;
}

// contentOf reads an upload, since fetch would blame the server for a file that it cannot read.
async function contentOf({ name, file }) {
  if (!file) throw new Error(`${name}: a browser keeps no file over a reload. Give it to the page again.`);
  const content = await file.arrayBuffer().catch(() => null);
  if (content?.byteLength !== file.size) {
    throw new Error(`${name}: the file has changed or moved since it was chosen. Give it to the page again.`);
  }
  return new Blob([content]);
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

// follow takes in the events of a run, and throws unless they end in a result.
async function follow(run, response) {
  for await (const { advice, percent, step, result, error, unusable } of eventsOf(response)) {
    run.controller.signal.throwIfAborted();
    if (error) throw unusable ? new Unusable(error) : new Error(error);
    if (advice) change({ advice }, run);
    if (percent) change({ percent }, run);
    if (run === state.asked && (step || result)) accept(run);
    if (step) {
      run.steps.push(step);
      change({});
    }
    if (result) {
      const message = result.failures?.join("\n") ?? state.message;
      change({ run: null, result: { ...result, steps: run.steps }, message });
      return;
    }
  }
  throw new NoAnswer();
}
