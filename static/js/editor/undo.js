// Undo and redo for the form. A step is a copy of the whole form, so it covers whatever changed it.
"use strict";

const undo = (() => {
  const MOST_STEPS = 50;
  const form = document.getElementById("editor");
  const past = [];
  const future = [];

  function copy() {
    const nodes = form.cloneNode(true);
    // A copy keeps what was typed, but not what was selected.
    const selects = nodes.querySelectorAll("select");
    form.querySelectorAll("select").forEach((select, at) => (selects[at].value = select.value));
    [nodes.elements.rows.value, nodes.elements.cols.value] = form.elements.size.value.split("x");
    nodes.elements.file.value = "";
    return nodes;
  }

  function showButton() {
    document.getElementById("undo").disabled = past.length === 0;
  }

  function restore(from, to) {
    if (from.length === 0) return;
    const focused = document.activeElement.id;
    to.push(copy());
    const folds = [...form.querySelectorAll("details[open]")].map((fold) => fold.id);
    form.replaceChildren(...from.pop().childNodes);
    for (const id of folds) document.getElementById(id)?.setAttribute("open", "");
    dispatchEvent(new Event("pageshow")); // The options are explained anew.
    htmx.process(form);
    showButton();
    const again = document.getElementById(focused);
    (again?.disabled ? document.getElementById("swap") : again)?.focus();
  }

  // What the user sets by hand outside the grids is no step, so it is written into every step.
  form.addEventListener("input", ({ target }) => {
    if (target.matches(".editable input, #rows, #cols, #judge, [type=file]")) return;
    const place = [...form.querySelectorAll(`[name="${target.name}"]`)].indexOf(target);
    for (const step of [...past, ...future]) {
      const twin = step.querySelectorAll(`[name="${target.name}"]`)[place];
      if (twin) Object.assign(twin, { value: target.value, checked: target.checked });
    }
  });

  page.on("click", "#undo", () => restore(past, future));
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    const hasOwnUndo = event.target.matches("textarea, input:not(.editable input)");
    if (hasOwnUndo || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) restore(future, past);
    else restore(past, future);
  });
  document.addEventListener("htmx:after:swap", showButton);

  return {
    // Call this just before a change.
    remember() {
      past.push(copy());
      if (past.length > MOST_STEPS) past.shift();
      future.length = 0;
      showButton();
    },
  };
})();
