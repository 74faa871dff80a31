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
    byId(side === "start" ? "read" : "read-goal").click();
  });

  // Each button has the server draw the form anew. Tiles typed meanwhile are written into the new one.
  const typedMeanwhile = new Map();
  let isRemembered = false;
  let sizeAsked = "";
  let isRedrawing = false;
  let pressedMeanwhile = null;
  const redrawsForm = (event) => !event.detail.ctx.sourceElement?.closest("#answers");

  document.addEventListener("htmx:before:request", (event) => {
    if (!redrawsForm(event)) return;
    if (!isRemembered && event.detail.ctx.sourceElement !== form) undo.remember();
    isRemembered = false;
    typedMeanwhile.clear();
    isRedrawing = true;
    sizeAsked = form.elements.size.value;
  });
  document.addEventListener("htmx:after:swap", (event) => {
    if (event.detail.ctx.target !== form) return;
    for (const [id, value] of form.elements.size.value === sizeAsked ? typedMeanwhile : []) byId(id).value = value;
    typedMeanwhile.clear();
    showWhatWasSaid();
  });

  // Search waits for the form to be drawn, or it would send the board from before a shuffle.
  form.addEventListener(
    "click",
    (event) => {
      const button = event.target.closest("button[name=action]");
      if (!button || !isRedrawing) return;
      event.preventDefault();
      pressedMeanwhile = button.value;
    },
    true,
  );
  document.addEventListener("htmx:finally:request", (event) => {
    if (!redrawsForm(event)) return;
    isRedrawing = false;
    setTimeout(() => {
      if (isRedrawing) return;
      if (!byId("problem")) form.querySelector(`button[value="${pressedMeanwhile}"]`)?.click();
      pressedMeanwhile = null;
    });
  });

  function showWhatWasSaid() {
    if (form.querySelector("#paste .said")) byId("answers").scrollIntoView({ block: "nearest" });
    (byId("problem") ?? form.querySelector(".said"))?.scrollIntoView({ block: "nearest" });
  }
  addEventListener("load", showWhatWasSaid);

  let refreshing;
  function refreshAnswers() {
    if (!byId("answers").firstElementChild) return;
    clearTimeout(refreshing);
    refreshing = setTimeout(() => htmx.trigger(byId("answers"), "outdated"), 250);
  }
  page.on("change", "[data-option]", refreshAnswers);
  page.on("input", "textarea", () => byId("answers").replaceChildren());

  page.on("edited", ".editable input", (cell) => {
    typedMeanwhile.set(cell.id, cell.value);
    const side = cell.closest(".side");
    side.querySelector(".problem")?.remove();
    for (const other of side.querySelectorAll("[aria-invalid]")) {
      other.removeAttribute("aria-invalid");
      other.removeAttribute("aria-describedby");
    }
    for (const button of side.querySelectorAll("[aria-pressed]")) button.setAttribute("aria-pressed", "false");
    form.querySelector(".said")?.remove();
    refreshAnswers();
  });

  // Back from the search then shows this puzzle, whether or not the browser kept the page.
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
    history.replaceState(history.state, "", `./?${query}`);
  });

  // A batch is too long for an address, so it is kept with this page's entry in the history.
  const BOXES = ["start-text", "goal-text", "judge"];
  document.addEventListener("htmx:after:swap", () => {
    const hasBatch = byId("start-text").value && byId("answers").firstElementChild;
    history.replaceState(hasBatch ? BOXES.map((id) => byId(id).value) : null, "");
  });
  addEventListener("load", () => {
    history.state?.forEach((text, index) => (byId(BOXES[index]).value = text));
    if (history.state) byId("read").click();
  });
}
