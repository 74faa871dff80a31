// The state of the form as plain data, for Undo and for this page's entry in the history.
"use strict";

const formState = (() => {
  const form = document.getElementById("editor");

  // A control is known by its name and its place among those of that name, as it is in every drawing of the form.
  const namesakes = (name) => [...form.querySelectorAll(`[name="${name}"]`)];
  function settingOf(control) {
    const { name, value, checked } = control;
    return { name, place: namesakes(name).indexOf(control), value, checked };
  }
  function apply({ name, place, value, checked }) {
    const control = namesakes(name)[place];
    if (control) Object.assign(control, { value, checked });
  }

  // Answers are left out, as they can be long and the server still has them.
  function take() {
    const copy = form.cloneNode(true);
    copy.querySelector("#answers").replaceChildren();
    // The lists of rows and columns are drawn with the size of the grids, whatever has just been chosen.
    const controls = form.querySelectorAll("input:not([type=file]), select:not(#rows, #cols), textarea");
    return { html: copy.innerHTML, settings: [...controls].map(settingOf) };
  }

  function show({ html, settings }) {
    form.innerHTML = html;
    settings.forEach(apply);
    dispatchEvent(new Event("pageshow")); // The options are explained anew.
    htmx.process(form);
  }

  // Writes what a control holds now into a state that was taken earlier.
  function amend({ settings }, control) {
    const now = settingOf(control);
    const then = settings.find(({ name, place }) => name === now.name && place === now.place);
    if (!then) return;
    Object.assign(then, now);
    if (control.matches("textarea")) settings.find(({ name }) => name === "boxes").value = "new";
  }

  return { take, show, amend };
})();
