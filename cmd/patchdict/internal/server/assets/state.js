// The one state of the page. All that is shown is drawn from it.
//
// An input is {field, name, file}: its field in the form of a run, and for an upload its file.
// A run is {inputs, steps, percent, advice, began, controller}.
// A result is what the server says of it, with its steps. It is reported once its report has loaded,
// and gone once the server no longer has it.
export const state = {
  // inputs holds those that "Learn again" takes.
  inputs: [],
  // asked is a run that may yet be refused. It takes the place of run once it has atoms to show.
  asked: null,
  run: null,
  // result is the last one. It is out of sight during a run, and only the next result replaces it.
  result: null,
  // steps holds those in the mosaic's box.
  steps: [],
  // stopped and lost name the last run, if the user ended it or if it broke off.
  stopped: "",
  lost: "",
  message: "",
};

const views = [];

// onChange has draw called after each change.
export function onChange(draw) {
  views.push(draw);
}

// change replaces parts of the state, or of one of its members, and draws the page.
export function change(parts, owner = state) {
  Object.assign(owner, parts);
  for (const draw of views) draw();
}

// shownResult returns the result, or null while a run stands in its place.
export const shownResult = () => (state.run ? null : state.result);

export const nameOf = (inputs) => (inputs.length === 1 ? inputs[0].name : `${inputs.length} photos`);
