// Connects the moving parts of a lesson: boards to slide, a dial, and the links under its figures.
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

  // Each figure tells its step, so that its links open the view that the reader has reached.
  addEventListener("message", ({ source, data }) => {
    const frame = [...document.querySelectorAll("figure iframe")].find((one) => one.contentWindow === source);
    for (const link of frame?.closest("figure").querySelectorAll("figcaption a") ?? []) {
      const [, path, query] = link.getAttribute("href").match(/^([^?#]*[?#])(.*)/) ?? [];
      if (!path) continue;
      const view = new URLSearchParams(query);
      view.set("step", data.step);
      link.setAttribute("href", path + view);
    }
  });

  page.on("input", ".dial [type=range]", (dial) => {
    const settings = dial.closest(".dial").querySelectorAll("[data-setting]");
    settings.forEach((setting, index) => (setting.hidden = index !== dial.valueAsNumber));
    dial.ariaValueText = settings[dial.value].dataset.setting;
  });
  page.on("click", ".dial [data-turn]", (button) => {
    const dial = button.closest(".dial").querySelector("[type=range]");
    dial.valueAsNumber += Number(button.dataset.turn);
    dial.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
