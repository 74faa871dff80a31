// Undo and redo for the form. A step is a copy of the whole form, so it covers whatever changed it.
"use strict";

const undo = (() => {
  const MOST_STEPS = 50;
  const form = document.getElementById("editor");
  const past = [];
  const future = [];

  function showButton() {
    document.getElementById("undo").disabled = past.length === 0;
  }

  function restore(from, to) {
    if (from.length === 0) return;
    const focused = document.activeElement.id;
    to.push(formState.take());
    const folds = [...form.querySelectorAll("details[open]")].map((fold) => fold.id);
    formState.show(from.pop());
    for (const id of folds) document.getElementById(id)?.setAttribute("open", "");
    form.dispatchEvent(new Event("undone"));
    showButton();
    const again = document.getElementById(focused);
    (again?.disabled ? document.getElementById("swap") : again)?.focus();
  }

  // What the user sets by hand outside the grids is no step, so it is written into every step.
  form.addEventListener("input", ({ target }) => {
    if (target.matches(".editable input, #rows, #cols, #judge, [type=file]")) return;
    for (const step of [...past, ...future]) formState.amend(step, target);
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
      past.push(formState.take());
      if (past.length > MOST_STEPS) past.shift();
      future.length = 0;
      showButton();
    },
  };
})();
