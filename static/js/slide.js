// The large board with sliding tiles: it plays a path, or lets the user slide by hand.
"use strict";

{
  const [dialog, tray, status, seek] = ["slide", "slide-board", "slide-status", "slide-seek"].map((id) => document.getElementById(id));
  const playButton = dialog.querySelector("[data-slide=play]");
  const parse = (text) => text.split(/[,/]/).map(Number);
  const goal = parse(dialog.dataset.goal);
  const cols = dialog.dataset.goal.split("/")[0].split(",").length;
  const OFFSETS = { u: -cols, d: cols, l: -1, r: 1 };
  const TILE_GOES = { u: "down", d: "up", l: "right", r: "left" };
  const MOVE_MS = 520;
  let tiles, moves, made, byHand, optimum, timer;

  function shift(offset) {
    const blank = tiles.indexOf(0);
    [tiles[blank], tiles[blank + offset]] = [tiles[blank + offset], 0];
  }

  function words() {
    const count = `${made.toLocaleString("en")} move${made === 1 ? "" : "s"}`;
    if (byHand) {
      const solved = tiles.every((tile, cell) => tile === goal[cell]);
      const lead = solved ? `Solved in ${count}` : made ? count : "Click a tile, or use the arrow keys";
      return lead + (optimum === "" ? "." : `. The optimum is ${optimum}.`);
    }
    if (!made) return "The start";
    const move = moves[made - 1];
    const tile = tiles[tiles.indexOf(0) - OFFSETS[move]];
    return `Move ${made.toLocaleString("en")} of ${moves.length.toLocaleString("en")}: ${move}, slide ${tile} ${TILE_GOES[move]}`;
  }

  function show(target) {
    target = Math.min(Math.max(target, 0), moves.length);
    while (made < target) shift(OFFSETS[moves[made++]]);
    while (made > target) shift(-OFFSETS[moves[--made]]);
    for (const button of tray.children) {
      const cell = tiles.indexOf(Number(button.textContent));
      button.style.setProperty("--row", Math.floor(cell / cols));
      button.style.setProperty("--col", cell % cols);
      button.classList.toggle("home", tiles[cell] === goal[cell]);
    }
    Object.assign(seek, { max: moves.length, value: made });
    status.textContent = words();
  }

  function setPlaying(on) {
    clearInterval(timer);
    playButton.classList.toggle("playing", on);
    if (!on) return;
    if (made === moves.length) show(0);
    timer = setInterval(() => (made < moves.length ? show(made + 1) : setPlaying(false)), MOVE_MS);
  }

  function open(title, board, path, best) {
    [tiles, moves, made, byHand, optimum] = [parse(board), path, 0, best !== undefined, best];
    document.getElementById("slide-title").textContent = title;
    const button = (tile) => Object.assign(document.createElement("button"), { textContent: tile, tabIndex: -1 });
    tray.replaceChildren(...tiles.filter(Boolean).map(button));
    show(0);
    dialog.showModal();
    playButton.focus();
    setPlaying(!byHand);
  }

  function slideByHand(move) {
    const blank = tiles.indexOf(0);
    const cell = blank + OFFSETS[move];
    const sameRow = Math.floor(cell / cols) === Math.floor(blank / cols);
    if (!byHand || !(cell in tiles) || ("lr".includes(move) && !sameRow)) return;
    moves = moves.slice(0, made) + move;
    show(made + 1);
  }

  page.on("click", "[data-play]", (button) => open("The path", dialog.dataset.start, button.dataset.play || button.parentElement.dataset.moves));
  page.on("click", "[data-by-hand]", (button) => open("Slide by hand", button.dataset.byHand, "", button.dataset.optimum));
  page.on("click", "#slide-board button", (button) => {
    const offset = tiles.indexOf(Number(button.textContent)) - tiles.indexOf(0);
    slideByHand(Object.keys(OFFSETS).find((move) => OFFSETS[move] === offset));
  });
  page.on("click", "[data-slide]", (button) => {
    const order = button.dataset.slide;
    setPlaying(order === "play" && !playButton.classList.contains("playing"));
    show({ first: 0, back: made - 1, forward: made + 1, play: made }[order]);
  });
  seek.addEventListener("input", () => {
    setPlaying(false);
    show(seek.valueAsNumber);
  });
  dialog.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || event.target === seek) return;
    event.preventDefault();
    const way = event.key.slice(5).toLowerCase();
    setPlaying(false);
    if (byHand) slideByHand(Object.keys(TILE_GOES).find((move) => TILE_GOES[move] === way));
    else show(made + (way === "left" || way === "up" ? -1 : 1));
  });
  dialog.addEventListener("close", () => setPlaying(false));
}
