// The grids of the form: typing, pasting, and swapping tiles by pointer or keyboard.
"use strict";

{
  const CELL = ".editable input";
  const form = document.getElementById("editor");
  const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  let movedOnTo = null; // A space after a finished tile must not skip this cell.

  function neighbour(cell, [down, right]) {
    const cells = [...cell.parentElement.children];
    const cols = Number(cell.parentElement.dataset.cols);
    const index = cells.indexOf(cell);
    const col = (index % cols) + right;
    return col >= 0 && col < cols ? cells[index + down * cols + right] : undefined;
  }

  function edited(cell) {
    if (cell.name !== "goal_cell") return;
    for (const button of form.querySelectorAll("[aria-pressed]")) button.ariaPressed = false;
  }

  function swap(cell, other) {
    [cell.value, other.value] = [other.value, cell.value];
    edited(cell);
  }

  page.on("focusin", CELL, (cell) => cell.select());
  page.on("click", CELL, (cell) => cell.select());
  page.on("keydown", CELL, (cell, event) => {
    if (event.key === " " || event.key === ",") {
      event.preventDefault();
      if (cell !== movedOnTo) cell.nextElementSibling?.focus();
      movedOnTo = cell.nextElementSibling === document.activeElement ? document.activeElement : cell;
    }
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const other = neighbour(cell, ARROWS[event.key]);
    if (other && event.shiftKey) swap(cell, other);
    other?.focus();
  });
  page.on("input", CELL, (cell) => {
    edited(cell);
    // Go on to the next cell once no further digit could make a tile.
    const complete = cell.value && !(cell.value * 10 < cell.parentElement.children.length && cell.value > 0);
    movedOnTo = complete ? cell.nextElementSibling : null;
    movedOnTo?.focus();
  });

  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    const cell = event.target.closest(CELL);
    if (text.trim().length < 4 || (!cell && event.target.matches("input, textarea"))) return;
    event.preventDefault();
    form.start.value = form.goal.value = "";
    form[cell?.parentElement.dataset.side ?? "start"].value = text;
    document.getElementById("read").click();
  });

  let held = null;
  function under(event) {
    const cell = document.elementFromPoint(event.clientX, event.clientY);
    return cell !== held && cell?.parentElement === held.parentElement ? cell : null;
  }
  function highlight(target) {
    for (const cell of held.parentElement.children) cell.classList.toggle("target", cell === target);
    held.classList.toggle("held", Boolean(target));
  }
  page.on("dragstart", CELL, (_, event) => event.preventDefault());
  page.on("pointerdown", CELL, (cell) => (held = cell));
  document.addEventListener("pointermove", (event) => held && highlight(under(event)));
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, (event) => {
      if (!held) return;
      const target = type === "pointerup" && under(event);
      if (target) swap(held, target);
      highlight(null);
      held = null;
    });
  }

  // Back from the search then shows this puzzle, whether or not the browser kept the page.
  form.addEventListener("submit", () => {
    const query = new URLSearchParams();
    for (const grid of form.querySelectorAll(".editable")) {
      const ends = (index) => ((index + 1) % grid.dataset.cols ? "," : "/");
      query.set(grid.dataset.side, [...grid.children].map((cell, i) => (cell.value || 0) + ends(i)).join("").slice(0, -1));
    }
    for (const control of form.querySelectorAll("[data-option] [name]:enabled")) query.set(control.name, control.value);
    history.replaceState(null, "", `?${query}`);
  });
}
