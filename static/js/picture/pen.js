// Draws one node, edge or mark, as richly as its size allows. A size is the width of the node's board in pixels.
"use strict";

class Pen {
  static #MOVE_FONT = '"DejaVu Sans Mono", Consolas, monospace'; // Its l is not just a stroke.
  largestDot = 5;

  // Gives the least size of a tile at which boards get captions. It is larger if they would tell only the depth.
  static captionCell(about) {
    return about.form === "tree" && about.gIsDepth && !about.weights ? 2 * DRAWING.LABELLED_CELL : DRAWING.LABELLED_CELL;
  }

  constructor(context, palette, about, unit) {
    Object.assign(this, { context, palette, unit, rows: about.rows, cols: about.cols, curved: about.form !== "space" });
    this.captionCell = Pen.captionCell(about);
    this.twoDigits = about.rows * about.cols > 10;
    this.leastCell = this.twoDigits ? 1.3 * DRAWING.LEAST_CELL : DRAWING.LEAST_CELL;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.lineJoin = context.lineCap = "round";
  }

  isBoard(size) {
    return size >= this.leastCell * this.cols;
  }

  radius(size) {
    return Math.min(Math.max(size * 0.42, 1.4), this.largestDot);
  }

  // Gives the distance from a node's middle to its top.
  reach(size) {
    return this.isBoard(size) ? (size * this.rows) / this.cols / 2 : this.radius(size);
  }

  #labelSize(size) {
    return Math.min(Math.round(size * DRAWING.LABEL_SHARE), DRAWING.LARGEST_LABEL * this.unit);
  }

  #captionSize(size) {
    return size < this.captionCell * this.cols ? 0 : this.#labelSize(size);
  }

  text(words, x, y, size, colour, weight = 600, family = this.palette.font) {
    const font = `${weight} ${Math.floor(size + 0.2)}px ${family}`;
    if (font !== this.font) this.context.font = this.font = font;
    this.context.fillStyle = colour;
    this.context.fillText(words, x, y + size * 0.09);
  }

  stroke(colour, width, dashes = []) {
    const { context } = this;
    context.strokeStyle = colour;
    context.lineWidth = width;
    if (dashes.length || this.dashed !== false) context.setLineDash(dashes);
    this.dashed = dashes.length > 0;
    context.stroke();
  }

  fill(colour) {
    this.context.fillStyle = colour;
    this.context.fill();
  }

  // Adds the edge between two spots ({x, y, size}) to the path.
  // At the top (-1) and the bottom (1) of a thread, a spot also says which way an edge would turn.
  #addEdge(from, to) {
    const { context } = this;
    if (from.turn && to.turn && from.y === to.y) {
      const reach = from.turn * (this.isBoard(from.size) ? this.reach(from.size) : 0);
      const bulge = reach + from.turn * 16 * this.unit;
      context.moveTo(from.x, from.y + reach);
      return context.bezierCurveTo(from.x, from.y + bulge, to.x, to.y + bulge, to.x, to.y + reach);
    }
    if (!this.curved) {
      context.moveTo(from.x, from.y);
      return context.lineTo(to.x, to.y);
    }
    const clearance = (spot, below) =>
      this.isBoard(spot.size) ? this.reach(spot.size) + (below ? 1.25 * this.#captionSize(spot.size) : 0) : 0;
    const down = to.y > from.y;
    const start = from.y + (down ? 1 : -1) * clearance(from, down);
    const end = to.y - (down ? 1 : -1) * clearance(to, !down);
    const bend = DRAWING.EDGE_BEND * (end - start);
    context.moveTo(from.x, start);
    context.bezierCurveTo(from.x, start + bend, to.x, end - bend, to.x, end);
  }

  edge(from, to, colour, width, dashes) {
    this.context.beginPath();
    this.#addEdge(from, to);
    this.stroke(colour, width, dashes);
  }

  // Writes the letter of the move halfway along its edge.
  move(letter, from, to) {
    if (!this.curved || from.y === to.y || Math.min(from.size, to.size) < 2 * DRAWING.LABELLED_CELL * this.cols) return;
    const [x, size] = [(from.x + to.x) / 2, this.#labelSize(to.size)];
    const y = (from.y + to.y + 1.25 * this.#captionSize(from.size)) / 2;
    this.context.beginPath();
    this.context.arc(x, y, 0.55 * size, 0, 2 * Math.PI);
    this.fill(this.palette.panel);
    this.text(letter, x, y, 0.9 * size, this.palette.muted, 600, Pen.#MOVE_FONT);
  }

  // Draws edges so that they stand out from whatever they cross.
  ribbon(pairs, colour, width) {
    this.context.beginPath();
    for (const [from, to] of pairs) this.#addEdge(from, to);
    this.context.globalAlpha = 0.85;
    this.stroke(this.palette.panel, width + 2.5);
    this.context.globalAlpha = 1;
    this.stroke(colour, width);
  }

  node(batch, node, spot, standing, ink) {
    if (this.isBoard(spot.size)) return this.#board(batch, node, spot, standing, ink);
    const { context } = this;
    const radius = this.radius(spot.size);
    context.beginPath();
    if (standing === Standing.cutoff) {
      context.rect(spot.x - radius, spot.y - 0.8, 2 * radius, 1.6);
      return this.fill(ink.line);
    }
    if (standing === Standing.visited || standing === Standing.ghost || radius < 2.2) {
      context.fillStyle = ink.line;
      return context.fillRect(spot.x - 0.85 * radius, spot.y - 0.85 * radius, 1.7 * radius, 1.7 * radius);
    }
    context.arc(spot.x, spot.y, radius - 0.5, 0, 2 * Math.PI);
    this.fill(standing >= Standing.current ? ink.line : this.palette.panel);
    this.stroke(ink.line, 1.4);
  }

  #outline({ x, y, size }, margin = 0) {
    const reach = this.reach(size) + margin;
    const half = this.isBoard(size) ? size / 2 + margin : reach;
    this.context.beginPath();
    const corner = this.isBoard(size) ? size / this.cols / 4 + margin : reach;
    this.context.roundRect(x - half, y - reach, 2 * half, 2 * reach, corner);
  }

  #board(batch, node, spot, standing, ink) {
    const { context, palette, cols } = this;
    const cell = spot.size / cols;
    const [left, top] = [spot.x - spot.size / 2, spot.y - this.reach(spot.size)];
    const faint = standing < Standing.frontier;
    const bold = standing >= Standing.current;
    const waits = standing === Standing.frontier || standing === Standing.duplicate || standing === Standing.cutoff;
    this.#outline(spot);
    this.fill(faint ? palette.panel : ink.wash);
    const line = Math.min(0.7 + cell / 14, 2) * (bold ? 2 : 1);
    this.stroke(ink.line, line, waits && cell >= DRAWING.LABELLED_CELL ? [cell / 4, cell / 4] : []);

    const tiles = batch.tiles(node);
    const blank = tiles.indexOf(0);
    const middle = (at) => [left + ((at % cols) + 0.5) * cell, top + (Math.floor(at / cols) + 0.5) * cell];
    const square = (at, colour) => {
      const [x, y] = middle(at);
      context.fillStyle = colour;
      context.fillRect(x - 0.34 * cell, y - 0.34 * cell, 0.68 * cell, 0.68 * cell);
    };
    square(blank, faint ? ink.wash : ink.gap);
    const labelled = cell >= DRAWING.LABELLED_CELL;
    if (labelled && batch.parent[node] >= 0) square(blank - batch.stride(node), palette.panel);
    const colour = standing <= Standing.ghost ? ink.line : faint ? palette.muted : palette.ink;
    const digit = this.twoDigits ? 0.58 * cell : Math.max(0.8 * cell, Math.min(cell, 9));
    tiles.forEach((tile, at) => {
      if (tile) this.text(tile, ...middle(at), digit, colour);
    });
    if (labelled && standing > Standing.ghost) this.#labels(batch, node, spot, standing, ink);
  }

  #labels(batch, node, spot, standing, ink) {
    const { context, palette } = this;
    const [size, reach] = [this.#labelSize(spot.size), this.reach(spot.size)];
    if (this.#captionSize(spot.size)) {
      const score = standing === Standing.duplicate ? "seen" : batch.score(node);
      const words = score.length > 12 ? score.replace(/.*[=→]/, "f=") : score;
      const colour = standing === Standing.cutoff ? ink.line : palette.ink;
      const fitted = Math.min(size, (1.52 * spot.size) / words.length);
      this.text(words, spot.x, spot.y + reach + 0.75 * size, fitted, colour, 500);
    }
    if (standing !== Standing.visited && standing !== Standing.current) return;
    const order = withCommas(batch.taken[node]);
    const digit = Math.min(0.9 * size, (1.6 * spot.size) / order.length);
    const [width, height] = [digit * (0.62 * order.length + 0.7), 1.25 * digit];
    const [left, top] = [spot.x - spot.size / 2 - 0.2 * digit, spot.y - reach - 0.86 * height];
    context.beginPath();
    context.roundRect(left, top, width, height, height / 2);
    this.fill(ink.line);
    this.text(order, left + width / 2, top + height / 2, digit, palette.panel, 700);
  }

  #mark(points, x, y, radius, colour) {
    const { context } = this;
    context.beginPath();
    points.forEach((share, index) => {
      const angle = (2 * Math.PI * index) / points.length;
      context.lineTo(x + share * radius * Math.sin(angle), y - share * radius * Math.cos(angle));
    });
    context.closePath();
    this.stroke(this.palette.panel, Math.min(radius / 3, 3));
    this.fill(colour);
  }

  // The current node's diamond stands beside a board, and in place of anything smaller.
  diamond({ x, y, size }) {
    if (!this.isBoard(size)) return this.#mark([1, 1, 1, 1], x, y, 8 * this.unit, this.palette.current);
    const drop = this.#captionSize(size) ? 0 : this.reach(size) + 1;
    this.#mark([1, 1, 1, 1], x - size / 2 - (drop ? 1 : 4), y + drop, Math.min(size / 7 + 2, 10), this.palette.current);
  }

  star({ x, y, size }) {
    const points = Array.from({ length: 10 }, (_, index) => (index % 2 ? 0.45 : 1));
    if (!this.isBoard(size)) return this.#mark(points, x, y, 11 * this.unit, this.palette.path);
    this.#mark(points, x + size / 2 + 1, y - this.reach(size) - 2, Math.min(size / 6 + 1, 11), this.palette.path);
  }

  ring(spot, colour) {
    this.#outline(spot, this.isBoard(spot.size) ? 4 : 6);
    this.stroke(this.palette.panel, 5);
    this.stroke(colour, 2.5);
  }
}
