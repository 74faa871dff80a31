// Nodes of a search tree, as the server sends them: see webapp/tilescope/pictures/tree/node_batch.py.
// A batch says when each node is born, taken and dropped, so any step can be drawn without asking again.
"use strict";

// These come from webapp/tilescope/pictures/constants.py.
const DRAWING = JSON.parse(document.querySelector("[data-drawing]").dataset.drawing);
const Standing = Object.fromEntries(
  Object.keys(DRAWING.STANDING_COLOURS).map((name) => [name, DRAWING[name.toUpperCase()]]),
);

const withCommas = new Intl.NumberFormat("en").format; // Far quicker than toLocaleString.

class NodeBatch {
  static #ARRAYS = {
    int8: Int8Array,
    uint8: Uint8Array,
    int16: Int16Array,
    int32: Int32Array,
    float32: Float32Array,
    float64: Float64Array,
  };

  constructor(buffer) {
    const headerLength = new DataView(buffer).getUint32(0, true);
    const { columns, ...about } = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength)));
    const column = (name) => {
      const [type, offset, length] = columns[name];
      const numbers = new NodeBatch.#ARRAYS[type](length);
      const [bytes, size] = [new Uint8Array(numbers.buffer), numbers.BYTES_PER_ELEMENT];
      const sent = new Uint8Array(buffer, 4 + headerLength + offset, bytes.length);
      for (let byte = 0; byte < size; byte++) {
        for (let at = 0; at < length; at++) bytes[at * size + byte] = sent[byte * length + at];
      }
      return numbers;
    };
    this.about = about;
    // Columns travel in the narrowest type that holds them. One type for each keeps the drawing loops quick.
    for (const name of ["x", "y", "room", "g", "h", "f"]) this[name] = new Float64Array(column(name));
    for (const name of ["parent", "depth", "move", "kind", "side", "onPath"]) this[name] = new Int32Array(column(name));
    for (const name of ["born", "taken", "dropped"]) {
      this[name] = new Float64Array(column(name)).map((step) => (step < 0 ? Infinity : step));
    }
    this.length = this.x.length;
    this.cells = about.rows * about.cols;
    this.sentTiles = column("tiles");
    this.hasCopies = about.has.includes("ghost") || about.has.includes("copy") || about.form === "space";
    this.covered = this.#coverings();
  }

  // Finds for each node the step from which it is a ghost under a later node in the same place.
  #coverings() {
    const covered = new Float64Array(this.length).fill(Infinity);
    if (!this.about.has.includes("ghost")) return covered;
    const holders = new Map();
    for (let node = 0; node < this.length; node++) {
      const place = `${this.x[node]} ${this.y[node]}`;
      const earlier = holders.get(place);
      if (earlier !== undefined) {
        covered[earlier] = Math.max(this.born[node], this.dropped[earlier]);
        if (covered[earlier] === this.taken[earlier]) covered[earlier]++;
      }
      holders.set(place, node);
    }
    return covered;
  }

  standing(node, step) {
    if (this.born[node] > step) return Standing.unreached;
    if (this.taken[node] === step) return Standing.current;
    if (this.dropped[node] <= step) return Standing.ghost;
    return this.taken[node] < step ? Standing.visited : this.kind[node];
  }

  // Counts the nodes that exist by this step. A tree's nodes are oldest first, so these are the first ones.
  madeBy(step) {
    if (this.about.form === "space") return this.length;
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.born[middle] <= step) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  // Finds the node that was taken last, up to this step, or else gives -1.
  latest(step) {
    let [best, when] = [-1, -1];
    for (let node = this.madeBy(step) - 1; node >= 0; node--) {
      if (this.taken[node] <= step && this.taken[node] > when) {
        best = node;
        when = this.taken[node];
      }
    }
    return best;
  }

  children(node, step) {
    const found = [];
    for (let child = node + 1; child < this.length; child++) {
      if (this.parent[child] === node && this.born[child] <= step) found.push(child);
    }
    return found;
  }

  // Gives the box around the nodes from `first` up to `end`, and the least room that any of them has.
  // It can widen another box.
  box(first, end, box = {}) {
    let { left = Infinity, right = -Infinity, top = Infinity, bottom = -Infinity, room = Infinity } = box;
    let { leftRoom, rightRoom } = box; // Of the outermost nodes, whose boards must fit on the screen.
    for (let node = first; node < end; node++) {
      if (this.x[node] < left) [left, leftRoom] = [this.x[node], this.room[node]];
      if (this.x[node] > right) [right, rightRoom] = [this.x[node], this.room[node]];
      if (this.y[node] < top) top = this.y[node];
      if (this.y[node] > bottom) bottom = this.y[node];
      if (this.room[node] < room) room = this.room[node];
    }
    return { left, right, top, bottom, room, leftRoom, rightRoom };
  }

  letter(node) {
    return "udlr"[this.move[node]];
  }

  // Says how far the blank goes through the row-major cells to make this node.
  stride(node) {
    return [-this.about.cols, this.about.cols, -1, 1][this.move[node]];
  }

  tiles(node) {
    this.allTiles ??= this.#slideAll();
    return this.allTiles.subarray(node * this.cells, (node + 1) * this.cells);
  }

  // Only nodes without a parent come with tiles. Each of the others is its parent after one move.
  #slideAll() {
    const { cells } = this;
    const all = new Uint8Array(this.length * cells);
    let sent = 0;
    for (let node = 0; node < this.length; node++) {
      const [at, parent] = [node * cells, this.parent[node]];
      if (parent < 0) {
        all.set(this.sentTiles.subarray(sent, (sent += cells)), at);
        continue;
      }
      all.copyWithin(at, parent * cells, (parent + 1) * cells);
      const blank = all.indexOf(0, at);
      all[blank] = all[blank + this.stride(node)];
      all[blank + this.stride(node)] = 0;
    }
    return all;
  }

  board(node) {
    const [tiles, { rows, cols }] = [this.tiles(node), this.about];
    return Array.from({ length: rows }, (_, row) => tiles.subarray(row * cols, (row + 1) * cols).join(",")).join("/");
  }

  holding(board) {
    const wanted = board.split(/[,/]/).map(Number);
    this.allTiles ??= this.#slideAll();
    const found = [];
    for (let node = 0; node < this.length; node++) {
      let cell = 0;
      while (cell < this.cells && this.allTiles[node * this.cells + cell] === wanted[cell]) cell++;
      if (cell === this.cells) found.push(node);
    }
    return found;
  }

  // Names a node for the inspector: by the step that takes it, or else by its parent's step and its move.
  name(node) {
    const parent = this.parent[node];
    if (this.taken[node] < Infinity) return String(this.taken[node]);
    if (this.about.form === "space") return "";
    if (!this.depth[node]) return this.side[node] ? "~" : ".";
    return (parent < 0 ? this.born[node] : this.taken[parent]) + this.letter(node);
  }

  // Writes the sum that gives a node's f, with an arrow if f is not that sum. A prediction hides it on the frontier.
  score(node) {
    if (Number.isNaN(this.f[node])) return "";
    const [g, h, f] = [this.g, this.h, this.f].map((column) => +column[node].toFixed(2));
    if (!this.about.weights) return `g=${withCommas(g)}`;
    const [perG, perH] = this.about.weights;
    if (!perG) return `h=${h}`;
    const sign = Math.abs(this.f[node] - g - perH * this.h[node]) > 0.005 ? "→" : "=";
    return `${g}+${perH === 1 ? "" : `${perH}·`}${h}${sign}${f}`;
  }
}
