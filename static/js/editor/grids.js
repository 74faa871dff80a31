// The grids of the form: typing, and swapping tiles by pointer or keyboard.
"use strict";

{
  const CELL = ".editable input";
  const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const BLANK = /[0x_.*]/i;
  const CELL_END = /[\s,|/;]/;
  const WRAPPING = /[[\](){}"']/;

  // This says what typing has done so far. A tile that is complete moves the focus on by itself, so the
  // space, Tab or arrow that follows it from habit must not move it again.
  //   arrived: nothing yet · partial: a digit that may get another · movedOn: the last tile brought us here
  //   word: letters or signs, which stay for the server to read · erased: Backspace has emptied this cell
  //   full: the last cell has its tile
  let typing = "arrived";
  let isRemembered = false; // Tiles typed in one go are undone in one go.

  // A 0 is the blank at once, as in 013425786. Only the key after 01 shows that it was a leading zero.
  let sinceGap = []; // The keys since the last space or the like, each with its cell and what that held before.
  let isPadded = false;

  const cellsOf = (cell) => [...cell.parentElement.children];
  const goalAfter = (cell) => cell.parentElement.dataset.side === "start" && document.getElementById("goal-1-1");
  const colsOf = (cell) => Number(cell.parentElement.dataset.cols);

  function neighbour(cell, [down, right]) {
    const index = cellsOf(cell).indexOf(cell);
    const col = (index % colsOf(cell)) + right;
    return col >= 0 && col < colsOf(cell) ? cellsOf(cell)[index + down * colsOf(cell) + right] : undefined;
  }

  function write(cell, value) {
    if (!isRemembered) undo.remember();
    isRemembered = true;
    cell.value = value;
    cell.dispatchEvent(new Event("edited", { bubbles: true }));
  }

  function swap(cell, other) {
    const value = cell.value;
    isRemembered = false;
    write(cell, other.value);
    write(other, value);
    isRemembered = false;
  }

  function moveOn(next) {
    const wasRemembered = isRemembered;
    next?.focus();
    [typing, isRemembered] = [next ? "movedOn" : "full", wasRemembered];
  }

  // On two columns, 01 is a row.
  const endsInPaddedTile = (cell) =>
    !isPadded && colsOf(cell) > 2 && /^0\d$/.test(sinceGap.map((key) => key.character).join(""));

  function unpad() {
    const [zero, digit] = sinceGap;
    write(digit.cell, digit.before);
    write(zero.cell, Number(digit.character) || "");
    moveOn(digit.cell);
    isPadded = true;
  }

  function typeKey(character) {
    const cell = document.activeElement;
    const isGap = CELL_END.test(character) || WRAPPING.test(character);
    const keys = isGap ? [] : [...sinceGap, { character, cell, before: cell.value }];
    if (isGap && endsInPaddedTile(cell)) unpad();
    else type(cell, character);
    sinceGap = keys;
  }

  function type(cell, character) {
    const cells = cellsOf(cell);
    const isBegun = typing === "partial" || typing === "word";
    if (WRAPPING.test(character)) {
      if (isBegun) moveOn(cell.nextElementSibling);
    } else if (typing === "full") {
      if (!CELL_END.test(character)) typeBeyond(cell, character);
    } else if (CELL_END.test(character)) {
      if (typing !== "movedOn") moveOn(cell.nextElementSibling);
    } else if (!isBegun && isPadded && character === "0") {
      write(cell, "");
      typing = "partial";
    } else if ((!isBegun || !cell.value) && BLANK.test(character)) {
      write(cell, "");
      moveOn(cell.nextElementSibling);
    } else if (isBegun && (typing === "partial") !== /\d/.test(character) && cell.value + character !== "-1") {
      // A digit after a word, or a sign after a digit, is the next tile, as in 1238o4765.
      moveOn(cell.nextElementSibling);
      type(document.activeElement, character);
    } else {
      write(cell, isBegun ? cell.value + character : character);
      if (!/\d/.test(character)) typing = "word";
      else if (cell.value > 0 && cell.value * 10 < cells.length) typing = "partial";
      else moveOn(cell.nextElementSibling);
    }
  }

  // As in a paste, tiles after the start are the goal. Any after the goal stay in sight, and are refused.
  function typeBeyond(cell, character) {
    const goal = goalAfter(cell);
    if (!goal) return write(cell, `${cell.value || 0} ${character}`);
    moveOn(goal);
    type(goal, character);
  }

  function erase(cell, backwards) {
    const goesBack = backwards && (typing === "movedOn" || typing === "erased");
    const target = (goesBack && cell.previousElementSibling) || cell;
    write(target, "");
    moveOn(target);
    sinceGap = [];
    typing = backwards ? "erased" : "arrived";
  }

  function arrive(cell) {
    [typing, isRemembered, sinceGap] = ["arrived", false, []];
    cell.select();
  }
  page.on("focusin", CELL, arrive);
  page.on("click", CELL, (cell) => {
    isPadded = false;
    arrive(cell);
  });

  // The cells are written here and never by the browser, as browsers differ on what a key replaces.
  page.on("beforeinput", CELL, (cell, event) => {
    if (!event.cancelable || event.inputType === "insertLineBreak") return;
    event.preventDefault();
    if (event.inputType.startsWith("delete")) return erase(cell, event.inputType.endsWith("Backward"));
    for (const character of (event.data ?? "").normalize("NFKC")) typeKey(character);
  });

  page.on("keydown", CELL, (cell, event) => {
    const goesOn = !event.shiftKey && (event.key === "Tab" || event.key === "ArrowRight");
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (goesOn && (typing === "movedOn" || endsInPaddedTile(cell))) {
      event.preventDefault();
      typeKey(" ");
      typing = "arrived";
    } else if (event.key === "Tab" && goesOn && typing !== "arrived" && !cell.nextElementSibling && goalAfter(cell)) {
      event.preventDefault();
      goalAfter(cell).focus();
    } else if (event.key === "Enter" && ["movedOn", "partial", "word"].includes(typing)) {
      if (typing === "movedOn" || cell.nextElementSibling) event.preventDefault();
      typeKey("\n");
    } else if (event.key === "Backspace") {
      event.preventDefault();
      erase(cell, true);
    } else if (event.key in ARROWS) {
      event.preventDefault();
      const other = neighbour(cell, ARROWS[event.key]);
      if (other && event.shiftKey) swap(cell, other);
      other?.focus();
    }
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
}
