// <slide-board>: a large board with sliding tiles. It plays a path, or lets the user slide by hand.
// Its markup is in templates/player/slide.html, and it follows its data-moves attribute.
"use strict";

class SlideBoard extends HTMLElement {
  static observedAttributes = ["data-moves"];
  static TILE_GOES = { u: "down", d: "up", l: "right", r: "left" };
  static LONGEST_PLAY_SECONDS = 60;

  #request = null;

  connectedCallback() {
    if (this.tray) return;
    const parts = [".sliding", ".slide-status", "[type=range]", "select", "[data-slide=play]"];
    [this.tray, this.status, this.seek, this.speed, this.playButton] = parts.map((part) => this.querySelector(part));
    this.goal = SlideBoard.#parse(this.dataset.goal);
    this.cols = this.dataset.goal.split("/")[0].split(",").length;
    this.offsets = { u: -this.cols, d: this.cols, l: -1, r: 1 };

    this.addEventListener("click", (event) => this.#clicked(event.target.closest("button")));
    this.addEventListener("keydown", (event) => this.pressed(event));
    this.seek.addEventListener("input", () => this.#stopAt(this.seek.valueAsNumber));
    this.load(this.dataset.start, this.dataset.moves, this.closest("[data-optimum]")?.dataset.optimum);
    this.#show(Number(this.dataset.made));
  }

  disconnectedCallback() {
    this.pause();
  }

  attributeChangedCallback(name, before, moves) {
    if (!this.tray || moves === before) return;
    const { made } = this;
    this.load(this.dataset.start, moves);
    this.#show(made);
  }

  // With an `optimum`, which is "" if unknown, the user makes the moves.
  load(board, moves, optimum) {
    this.pause();
    Object.assign(this, { tiles: SlideBoard.#parse(board), moves, made: 0, optimum, byHand: optimum !== undefined });
    this.toggleAttribute("data-by-user", this.byHand);
    this.buttons = this.goal.map((_, tile) => {
      return Object.assign(document.createElement("button"), { type: "button", textContent: tile, tabIndex: -1 });
    });
    this.tray.replaceChildren(...this.buttons.slice(1));
    this.drawn = [];
    const rates = [...this.speed.options].map((option) => option.value);
    this.speed.value = rates.find((rate) => moves.length / rate <= SlideBoard.LONGEST_PLAY_SECONDS) ?? rates.at(-1);
    this.#show(0);
  }

  play() {
    if (this.made === this.moves.length) this.#show(0);
    this.#setPlaying(true);
    this.#next(this.made, performance.now());
  }

  pause() {
    cancelAnimationFrame(this.#request);
    this.#setPlaying(false);
  }

  static #parse(board) {
    return board.split(/[,/]/).map(Number);
  }

  #setPlaying(on) {
    this.playing = on;
    this.playButton.classList.toggle("playing", on);
    this.status.setAttribute("aria-live", on ? "off" : "polite");
    if (!on) this.tray.style.removeProperty("--glide");
  }

  #next(position, before) {
    this.#request = requestAnimationFrame(() => {
      const now = performance.now();
      position += (this.speed.value * (now - before)) / 1000;
      // A tile arrives before the next one leaves.
      this.tray.style.setProperty("--glide", `${Math.min(0.22, 0.9 / this.speed.value)}s`);
      if (Math.floor(position) > this.made) this.#show(Math.floor(position));
      if (this.made < this.moves.length) this.#next(position, now);
      else this.pause();
    });
  }

  #stopAt(made) {
    this.pause();
    this.#show(made);
  }

  #shift(offset) {
    const blank = this.tiles.indexOf(0);
    [this.tiles[blank], this.tiles[blank + offset]] = [this.tiles[blank + offset], 0];
  }

  #show(wanted) {
    const target = Math.min(Math.max(wanted, 0), this.moves.length);
    // Tiles that have far to go would glide through one another.
    this.tray.classList.toggle("leaping", Math.abs(target - this.made) > 1);
    while (this.made < target) this.#shift(this.offsets[this.moves[this.made++]]);
    while (this.made > target) this.#shift(-this.offsets[this.moves[--this.made]]);
    this.tiles.forEach((tile, cell) => {
      if (this.drawn[cell] === tile) return;
      const button = this.buttons[tile];
      button.style.setProperty("--row", Math.floor(cell / this.cols));
      button.style.setProperty("--col", cell % this.cols);
      button.classList.toggle("home", tile === this.goal[cell]);
    });
    this.drawn = [...this.tiles];
    Object.assign(this.seek, { max: this.moves.length, value: this.made });
    this.tray.querySelector(".next")?.classList.remove("next");
    this.status.textContent = this.byHand ? this.#score() : this.#nextMove();
    this.dispatchEvent(new Event("slid"));
  }

  #score() {
    const count = this.made === 1 ? "1 move" : `${this.made.toLocaleString("en")} moves`;
    const ending = this.optimum === "" ? "." : `. The optimum is ${this.optimum}.`;
    if (this.tiles.every((tile, cell) => tile === this.goal[cell])) return `Solved in ${count}${ending}`;
    return (this.made ? count : "Tap a tile, or use the arrow keys") + ending;
  }

  // Marks the tile to slide next, for somebody who follows the path on a real puzzle.
  #nextMove() {
    const move = this.moves[this.made];
    const tile = move && this.tiles[this.tiles.indexOf(0) + this.offsets[move]];
    this.buttons[tile]?.classList.add("next");
    const [next, all] = [this.made + 1, this.moves.length].map((count) => count.toLocaleString("en"));
    if (move) return `Move ${next} of ${all}: slide ${tile} ${SlideBoard.TILE_GOES[move]}`;
    return this.made ? `Done, in ${all} ${this.made > 1 ? "moves" : "move"}` : "The start";
  }

  // Writes the board on show as an address has it.
  get current() {
    const separator = (cell) => (cell % this.cols ? "," : "/");
    return this.tiles.map((tile, cell) => separator(cell) + tile).join("").slice(1);
  }

  // Lists the tiles that slide along the path.
  get slidTiles() {
    const tiles = SlideBoard.#parse(this.dataset.start);
    let blank = tiles.indexOf(0);
    return Array.from(this.moves, (move) => (tiles[blank] = tiles[(blank += this.offsets[move])]));
  }

  #slideByHand(move) {
    const blank = this.tiles.indexOf(0);
    const cell = blank + this.offsets[move];
    const sameRow = Math.floor(cell / this.cols) === Math.floor(blank / this.cols);
    if (!this.byHand || !(cell in this.tiles) || ("lr".includes(move) && !sameRow)) return;
    this.moves = this.moves.slice(0, this.made) + move;
    this.#stopAt(this.made + 1);
  }

  #clicked(button) {
    const order = button?.dataset.slide;
    const places = { first: 0, back: this.made - 1, forward: this.made + 1, last: this.moves.length };
    if (order === "play") return this.playing ? this.pause() : this.play();
    if (order) return this.#stopAt(places[order]);
    if (!button) return;
    if (!this.byHand) return this.#stopAt(this.made + 1);
    const offset = this.tiles.indexOf(Number(button.textContent)) - this.tiles.indexOf(0);
    this.#slideByHand(Object.keys(this.offsets).find((move) => this.offsets[move] === offset));
  }

  pressed(event) {
    if (event.target === this.speed || event.altKey || event.ctrlKey || event.metaKey) return;
    const stride = event.shiftKey ? 10 : 1;
    const [back, on] = [this.made - stride, this.made + stride];
    const arrows = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on };
    const places = { ...arrows, PageUp: back, PageDown: on, Home: 0, End: Infinity };
    if (!(event.key in places)) return;
    event.preventDefault();
    const way = event.key.replace("Arrow", "").toLowerCase();
    const move = Object.keys(this.offsets).find((move) => SlideBoard.TILE_GOES[move] === way);
    if (this.byHand && move && event.target !== this.seek) this.#slideByHand(move);
    else this.#stopAt(places[event.key]);
  }
}
customElements.define("slide-board", SlideBoard);

// Connects the buttons that open the board in its dialog.
{
  function open(title, start, moves, optimum) {
    const dialog = document.getElementById("slide");
    const board = dialog.querySelector("slide-board");
    dialog.querySelector("h2").textContent = title;
    dialog.onclose = () => board.pause();
    board.load(start ?? board.dataset.start, moves, optimum);
    dialog.showModal();
    board.playButton.focus();
    if (!board.byHand) board.play();
  }
  page.on("click", "[data-play]", ({ dataset, parentElement }) => {
    open("The path", dataset.from, dataset.play || parentElement.dataset.moves);
  });
  page.on("click", "[data-by-hand]", ({ dataset }) => open("Slide by hand", dataset.byHand, "", dataset.optimum));
}
