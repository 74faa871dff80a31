// What a reader moves in a lesson, besides its figures: boards to slide, and a dial.
"use strict";

{
  const readouts = {
    manhattan({ tiles, goal, cols }) {
      const apart = (a, b) => Math.abs((a % cols) - (b % cols)) + Math.abs(Math.floor(a / cols) - Math.floor(b / cols));
      const parts = tiles.map((tile, cell) => (tile ? apart(cell, goal.indexOf(tile)) : 0)).filter(Boolean);
      const sum = parts.reduce((a, b) => a + b, 0);
      return parts.length > 1 ? `${parts.join("+")} = ${sum}` : sum;
    },
    inversions({ tiles }) {
      const count = tiles.flatMap((tile, cell) => tiles.slice(cell).filter((later) => later && later < tile)).length;
      return `${count} ${count === 1 ? "inversion" : "inversions"}: ${count % 2 ? "odd" : "even"}`;
    },
  };

  for (const box of document.querySelectorAll(".by-hand")) {
    const board = box.querySelector("slide-board");
    const show = () => {
      for (const output of box.querySelectorAll("output")) output.value = readouts[output.dataset.shows](board);
      for (const stop of box.querySelectorAll("[data-board]")) {
        stop.classList.toggle("here", stop.dataset.board.replaceAll("/", ",") === board.tiles.join());
      }
    };
    Object.assign(board.tray, { tabIndex: 0, role: "group", ariaLabel: "A puzzle. The arrow keys slide its tiles." });
    board.addEventListener("slid", show);
    show();
  }

  page.on("input", ".dial [type=range]", (dial) => {
    const settings = dial.closest(".dial").querySelectorAll("[data-setting]");
    settings.forEach((setting, index) => (setting.hidden = index !== dial.valueAsNumber));
    dial.ariaValueText = settings[dial.value].dataset.setting;
  });
}
