// The form around the grids: pasting, and keeping what it shows true to what was typed.
"use strict";

{
  const form = document.getElementById("editor");
  const byId = (id) => document.getElementById(id);

  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    const cell = event.target.closest?.(".editable input");
    if (text.trim().length < 4 || (!cell && event.target.matches?.("input, textarea"))) return;
    event.preventDefault();
    const side = cell?.parentElement.dataset.side ?? "start";
    undo.remember();
    isRemembered = true;
    byId(`${side}-text`).value = text;
    noteChange(byId(`${side}-text`));
    byId(side === "start" ? "read" : "read-goal").click();
  });

  // Each button has the server draw the form anew. What is changed meanwhile is written into the new form,
  // and what is pressed meanwhile is pressed there, or it would send the form as it was before.
  const changedMeanwhile = new Set();
  const pressedMeanwhile = [];
  let redrawing = null;
  let isRemembered = false;
  const twinOf = (old) => (old.id ? byId(old.id) : form.querySelector(`[name="${old.name}"]`));

  document.addEventListener("htmx:config:request", (event) => {
    const { sourceElement: source, request } = event.detail.ctx;
    if (source.closest("#answers")) return;
    if (redrawing) {
      event.preventDefault();
      return pressedMeanwhile.push(request.submitter ?? source);
    }
    if (!byId("paste").open && source === form) request.body.set("boxes", "aside");
    if (!isRemembered && source !== form) undo.remember();
    isRemembered = false;
    // A choice that has yet to be sent must outlast this reply too.
    changedMeanwhile.clear();
    for (const pressed of pressedMeanwhile) if (pressed.matches("select, input")) changedMeanwhile.add(pressed);
    redrawing = { request, size: form.elements.size.value };
  });

  document.addEventListener("htmx:after:swap", (event) => {
    if (event.detail.ctx.target !== form) return;
    const tilesFit = form.elements.size.value === redrawing.size;
    for (const old of [...changedMeanwhile]) {
      const isTile = old.name.endsWith("_cell");
      const control = twinOf(old);
      if (!control || (isTile && !tilesFit)) continue;
      Object.assign(control, old.files ? { files: old.files } : { value: old.value, checked: old.checked });
      noteChange(control);
    }
    markRepeats();
    keep();
    showWhatWasSaid();
  });

  document.addEventListener("htmx:finally:request", (event) => {
    if (event.detail.ctx.request !== redrawing?.request) return;
    redrawing = null;
    setTimeout(pressNext);
  });

  function pressNext() {
    while (!redrawing && pressedMeanwhile.length > 0) {
      const control = twinOf(pressedMeanwhile.shift());
      if (control?.type === "submit" && byId("problem")) continue;
      if (control?.matches("button")) control.click();
      else control?.dispatchEvent(new Event("change", { bubbles: true }));
    }
  }

  form.addEventListener("undone", () => {
    pressedMeanwhile.length = 0;
    redrawing?.request.abort();
    if (form.elements.boxes.value === "new") form.elements.boxes.value = "aside";
    showRestored();
  });

  function showWhatWasSaid() {
    if (form.querySelector("#paste .said") || form.elements.boxes.value === "batch") {
      byId("answers").scrollIntoView({ block: "nearest" });
    }
    (byId("problem") ?? form.querySelector(".said"))?.scrollIntoView({ block: "nearest" });
  }
  addEventListener("load", showWhatWasSaid);

  let refreshing;
  function refreshAnswers() {
    clearTimeout(refreshing);
    htmx.trigger(byId("answers"), "htmx:abort");
    const boxes = form.elements.boxes.value;
    if (boxes === "batch" || (boxes === "aside" && byId("judge").value)) {
      refreshing = setTimeout(() => htmx.trigger(byId("answers"), "outdated"), 250);
    } else {
      byId("answers").replaceChildren();
    }
  }

  function markRepeats() {
    for (const grid of form.querySelectorAll(".editable")) {
      const tiles = [...grid.children].map((cell) => Number(cell.value));
      tiles.forEach((tile, at) => {
        const isRepeated = tile > 0 && tiles.indexOf(tile) !== tiles.lastIndexOf(tile);
        grid.children[at].classList.toggle("repeated", isRepeated);
      });
    }
  }

  // Of the text and the grids, the one that was changed last counts. A batch follows the goal's grid.
  function noteChange(control) {
    const { boxes, fastest } = form.elements;
    changedMeanwhile.add(control);
    if (control.matches("textarea")) boxes.value = "new";
    else if (control.name === "start_cell") boxes.value = "aside";
    else if (control.name === "goal_cell" && boxes.value === "new") boxes.value = "aside";
    else if (control.closest("[data-option]")) fastest.value = "";
    if (control.matches("textarea, .editable input, [data-option] *")) refreshAnswers();
  }
  form.addEventListener("input", ({ target }) => {
    noteChange(target);
    keep();
  });

  page.on("edited", ".editable input", (cell) => {
    const side = cell.closest(".side");
    side.querySelector(".problem")?.remove();
    for (const other of side.querySelectorAll("[aria-invalid]")) {
      other.removeAttribute("aria-invalid");
      other.removeAttribute("aria-describedby");
    }
    for (const button of side.querySelectorAll("[aria-pressed]")) button.setAttribute("aria-pressed", "false");
    form.querySelector(".said")?.remove();
    noteChange(cell);
    markRepeats();
    keep();
  });

  // The address that is left behind then names this puzzle.
  form.addEventListener("submit", ({ submitter }) => {
    // A request that must be made again has no button behind it.
    form.setAttribute("hx-vals", JSON.stringify({ action: submitter?.value ?? "search" }));
    const query = new URLSearchParams();
    for (const grid of form.querySelectorAll(".editable")) {
      const ends = (index) => ((index + 1) % grid.dataset.cols ? "," : "/");
      const cells = [...grid.children].map((cell, index) => (cell.value || 0) + ends(index));
      query.set(grid.dataset.side, cells.join("").slice(0, -1));
    }
    for (const control of form.querySelectorAll("[data-option] [name]:enabled, [name=run], [data-view]:is([type=hidden], :checked)")) {
      query.append(control.name, control.value);
    }
    keep(`./?${query}`);
  });

  // No address can hold a batch or half a board, so the form is kept with this page's entry in the history.
  function keep(address) {
    try {
      history.replaceState(formState.take(), "", address);
    } catch {
      // Safari throws once a page has used up its ration. The next change keeps the form again.
    }
  }

  function showRestored() {
    refreshAnswers();
    keep();
  }
  if (history.state?.html) {
    formState.show(history.state);
    showRestored();
  }
}
