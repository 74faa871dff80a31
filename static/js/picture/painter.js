// Paints a batch at one step through a camera. The largest nodes get the pen, and all the others hairlines.
"use strict";

class Painter {
  static #MOST_BY_PEN = 1100;
  static #MOST_BY_PEN_IN_A_CROWD = 400;
  static #LONGEST_LINEAGE = 150;
  #raster = new Raster();
  #sizes = new Int32Array(128);
  shown = new Int32Array(0); // The first `count` are the nodes on screen.
  count = 0;

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d", { alpha: false });
  }

  // Starts a drawing. `scene` has the step, the walk, the colouring, the glow, and whether the path is a secret.
  begin(camera, palette, scene) {
    const { canvas, context } = this;
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    context.setTransform(width / camera.width, 0, 0, height / camera.height, 0, 0);
    Object.assign(this, { camera, palette, scene, count: 0 });
    if (camera.about) this.pen = new Pen(context, palette, camera.about, camera.unit);
  }

  blank() {
    this.context.fillStyle = this.palette.panel;
    this.context.fillRect(0, 0, this.camera.width, this.camera.height);
  }

  spot(batch, node) {
    const { camera } = this;
    const size = Math.min(batch.room[node] * camera.scaleX * DRAWING.BOARD_WIDTH, camera.widestBoard());
    const y = batch.y[node];
    const turn = batch.about.lanes ? (y === batch.about.lanes.levels - 1) - (y === 0) : 0;
    return { x: camera.screenX(batch.x[node]), y: camera.screenY(y), size, turn };
  }

  // Says how a node stands. While a step's code is walked, only what its lines have done so far has happened.
  standing(batch, node) {
    const { step, walk } = this.scene;
    if (!walk) return batch.standing(node, step);
    if (batch.taken[node] === step) return walk.isTaken ? Standing.current : Standing.frontier;
    if (batch.born[node] === step) return walk.settled.includes(batch.letter(node)) ? batch.kind[node] : Standing.ghost;
    const before = batch.standing(node, this.#lastWholeStep(batch));
    return before === Standing.current ? Standing.visited : before;
  }

  // Gives the last step whose changes are all on show. A new iteration clears the old one before any line is walked.
  #lastWholeStep(batch) {
    const { step, walk } = this.scene;
    return walk && !batch.about.iterations.includes(step) ? step - 1 : step;
  }

  // Says whether a node of this step is still to be made by a later line of its code.
  #isUnmade(batch, node) {
    const { step, walk } = this.scene;
    if (!walk || batch.born[node] !== step || batch.taken[node] === step) return false;
    const isChild = batch.taken[batch.parent[node]] === step || batch.about.form === "space";
    return !(isChild && walk.made.includes(batch.letter(node)));
  }

  nodes(batch, mostByPen = Painter.#MOST_BY_PEN) {
    this.batch = batch;
    this.#cull(batch);
    this.#suitPen();
    let [least, byPen] = [this.#sizes.length, 0];
    if (this.count > 4 * mostByPen) mostByPen = Math.min(mostByPen, Painter.#MOST_BY_PEN_IN_A_CROWD);
    if (this.#isFar(batch)) mostByPen = 0;
    const isBoard = (size) => mostByPen > 0 && this.pen.isBoard(size + 1);
    while (least && (isBoard(least - 1) || byPen + this.#sizes[least - 1] <= mostByPen)) byPen += this.#sizes[--least];
    const inkOf = this.palette.chooser(batch, this.scene);
    if (byPen < this.count) this.#hairlines(batch, inkOf, least);
    else this.blank();
    if (this.#isFar(batch)) this.#thread(batch, inkOf);
    this.#byPen(batch, inkOf, least);
  }

  #isFar(batch) {
    return Boolean(batch.about.lanes) && this.camera.scaleY < DRAWING.FAR_THREAD_LEVEL;
  }

  // A crowd has smaller dots. And a few tiny boards among many dots are only clutter, so they are dots too.
  #suitPen() {
    const { pen, count } = this;
    pen.largestDot = this.camera.unit * Math.min(Math.max(80 / Math.sqrt(count), 2.6), 5);
    const tooSmall = this.#sizes.subarray(0, Math.floor(pen.leastCell * pen.cols)).reduce((sum, nodes) => sum + nodes);
    if (tooSmall > 0.1 * count) pen.leastCell = DRAWING.LABELLED_CELL;
  }

  // Finds the nodes that are on screen, or whose edge is, and counts them by size. Faint ones come first.
  #cull(batch) {
    const { camera, scene } = this;
    const { x, y, parent, room, born, dropped, covered } = batch;
    const [scale, widest] = [camera.scaleX * DRAWING.BOARD_WIDTH, camera.widestBoard()];
    const [left, right] = [camera.view.left - widest / scale, camera.view.right + widest / scale];
    const [top, bottom] = [camera.view.top - 0.5, camera.view.bottom + 0.5];
    const { step, walk } = scene;
    const lastWholeStep = this.#lastWholeStep(batch);
    // RBFS and annealing queue the current node again at once. Its copy must not hide it.
    const current = batch.hasCopies ? batch.taken.indexOf(step) : -1;
    if (this.shown.length < batch.length) {
      this.shown = new Int32Array(batch.length);
      this.later = new Int32Array(batch.length);
      this.sizeOf = new Uint8Array(batch.length);
    }
    const { shown, later, sizeOf } = this;
    const sizes = this.#sizes.fill(0);
    let [faint, strong] = [0, 0];
    for (let node = 0, end = batch.madeBy(step); node < end; node++) {
      if (covered[node] <= lastWholeStep) continue;
      if (current >= 0 && node !== current && x[node] === x[current] && y[node] === y[current]) continue;
      if (walk && this.#isUnmade(batch, node)) continue;
      const above = parent[node] < 0 ? node : parent[node];
      if ((x[node] < left && x[above] < left) || (x[node] > right && x[above] > right)) continue;
      if ((y[node] < top && y[above] < top) || (y[node] > bottom && y[above] > bottom)) continue;
      sizeOf[node] = Math.min(room[node] * scale, widest, sizes.length - 1);
      sizes[sizeOf[node]]++;
      if (born[node] > step || dropped[node] <= step) shown[faint++] = node;
      else later[strong++] = node;
    }
    shown.set(later.subarray(0, strong), faint);
    this.count = faint + strong;
  }

  #hairlines(batch, inkOf, least) {
    const { camera, shown, sizeOf, count } = this;
    const { x, y, parent } = batch;
    const { scaleX, scaleY } = camera;
    const { left, top } = camera.view;
    const [raster, far, { lanes }] = [this.#raster, this.#isFar(batch), batch.about];
    const fringe = far ? Math.min(DRAWING.SHORTEST_FRINGE * camera.unit, (lanes.pitch * scaleX) / 4) : 0;
    raster.clear(camera.width, camera.height, this.palette.paper);
    for (let index = 0; index < count; index++) {
      const node = shown[index];
      if (sizeOf[node] >= least) continue;
      const standing = this.standing(batch, node);
      const ink = inkOf(node, standing).pixel;
      const above = parent[node] < 0 ? node : parent[node];
      const fromX = (x[above] - left) * scaleX;
      const fromY = (y[above] - top) * scaleY;
      const toX = (x[node] - left) * scaleX;
      const toY = (y[node] - top) * scaleY;
      if (lanes && (far || fromY === toY)) {
        // From afar, the nodes beside a thread are its fringe.
        const spine = Math.floor(batch.depth[node] / lanes.levels) * lanes.pitch;
        const shortest = standing === Standing.frontier ? fringe : 0;
        const length = Math.max(Math.abs(x[node] - spine) * scaleX, shortest) * Math.sign(x[node] - spine);
        const rootX = (spine - left) * scaleX;
        if (far && length) raster.line(rootX + length, toY, rootX, toY, ink, 0.7);
        continue;
      }
      const short = Math.abs(toX - fromX) + Math.abs(toY - fromY) < 2;
      if (!short) raster.line(fromX, fromY, toX, toY, ink, standing === Standing.unreached ? 0.6 : 1);
      if (short) raster.dot(toX, toY, camera.unit < 1 ? 1 : 2, ink);
      else if (sizeOf[node] >= 3 && standing) raster.dot(toX, toY, sizeOf[node] >= 5 ? 3 : 2, ink);
    }
    raster.showOn(this.context);
  }

  // From afar, a thread's long branch is one winding line, in the colours of some of its nodes.
  #thread(batch, inkOf) {
    const { pen, scene, camera } = this;
    const { levels, pitch } = batch.about.lanes;
    const width = Math.min(0.6 + (camera.scaleX * pitch) / 10, Math.max(7 * camera.unit, 2));
    const spotAt = (depth) => {
      const [lane, along] = [Math.floor(depth / levels), depth % levels];
      const y = lane % 2 ? levels - 1 - along : along;
      return { x: camera.screenX(lane * pitch), y: camera.screenY(y), size: 0, turn: (y === levels - 1) - (y === 0) };
    };
    const lanes = new Map(); // Of each lane, the deepest node of the branch that has been taken.
    for (const node of this.shown.subarray(0, this.count)) {
      if (batch.taken[node] > scene.step || batch.x[node] !== Math.floor(batch.depth[node] / levels) * pitch) continue;
      lanes.set(batch.x[node] / pitch, node);
    }
    for (const [lane, node] of lanes) {
      const colour = inkOf(node, Standing.visited).line;
      const end = lanes.has(lane + 1) ? (lane + 1) * levels - 1 : batch.depth[node];
      pen.edge(spotAt(lane * levels), spotAt(end), colour, width);
      if (lanes.has(lane + 1)) pen.edge(spotAt(end), spotAt(end + 1), colour, width);
    }
  }

  #byPen(batch, inkOf, least) {
    const { pen, camera } = this;
    const drawn = [];
    for (const node of this.shown.subarray(0, this.count)) {
      if (this.sizeOf[node] < least) continue;
      const standing = this.standing(batch, node);
      drawn.push({ node, standing, spot: this.spot(batch, node), ink: inkOf(node, standing) });
    }
    for (const { node, standing, spot, ink } of drawn) {
      if (batch.parent[node] < 0) continue;
      const width = this.count > 300 ? 1 : camera.unit * Math.min(1.1 + spot.size / 40, 1.8);
      const rejected = standing === Standing.duplicate || standing === Standing.cutoff;
      pen.edge(this.spot(batch, batch.parent[node]), spot, rejected ? ink.gap : ink.line, width);
    }
    this.drawn = drawn;
  }

  // Draws the lines that stand out, and then the nodes over them.
  finish(current) {
    const { pen, batch, scene } = this;
    const path = scene.secret ? [] : this.#pathNodes(batch);
    if (current) this.#lineage(current.batch, current.node);
    this.#path(batch, path);
    for (const { node, spot, standing, ink } of this.drawn) {
      const parent = batch.parent[node];
      if (parent >= 0 && pen.isBoard(spot.size)) pen.move(batch.letter(node), this.spot(batch, parent), spot);
      const crowded = spot.size < 2.5 && this.count > 300 && parent >= 0; // Its edge is enough.
      if ((standing && !crowded) || pen.isBoard(spot.size)) pen.node(batch, node, spot, standing, ink);
    }
    const missing = current && current.batch !== batch && !batch.taken.includes(scene.step);
    if (missing) this.#family(current.batch, current.node);
    for (const node of path) {
      const spot = this.spot(batch, node);
      if (pen.isBoard(spot.size) || batch.onPath[node] & DRAWING.AT_GOAL) pen.star(spot);
    }
    const atGoal = current && !scene.secret && current.batch.onPath[current.node] & DRAWING.AT_GOAL;
    const spot = current && this.spot(current.batch, current.node);
    if (current && (!atGoal || pen.isBoard(spot.size))) pen.diamond(spot);
  }

  #pathNodes(batch) {
    batch.pathNodes ??= [...batch.onPath.keys()].filter((node) => batch.onPath[node]);
    return batch.pathNodes.filter((node) => this.standing(batch, node) > Standing.ghost && !this.#isUnmade(batch, node));
  }

  #edges(batch, nodes) {
    return nodes
      .filter((node) => batch.parent[node] >= 0)
      .map((node) => [this.spot(batch, batch.parent[node]), this.spot(batch, node)]);
  }

  // Draws the optimal path. A move that is no edge of the tree is a leap, which goes round the space's rings.
  #path(batch, nodes) {
    const { pen, palette, camera, context, scene } = this;
    const byEdge = nodes.filter((node) => batch.onPath[node] & DRAWING.BY_ITS_EDGE);
    pen.ribbon(this.#edges(batch, byEdge), palette.path, 3.2 * camera.unit);
    for (const [since, points] of scene.secret ? [] : batch.about.leaps) {
      if (since > scene.step) continue;
      context.beginPath();
      for (const [x, y] of points) context.lineTo(camera.screenX(x), camera.screenY(y));
      pen.stroke(palette.path, (camera.round ? 1.8 : 3.2) * camera.unit, camera.round ? [4, 5] : []);
    }
  }

  // In the space, edges are shortest ways from the start and not the search's own, so there is no lineage.
  #lineage(batch, node) {
    if (batch.about.form === "space") return;
    const line = [];
    for (; node >= 0 && line.length < Painter.#LONGEST_LINEAGE; node = batch.parent[node]) line.push(node);
    this.pen.ribbon(this.#edges(batch, line), this.palette.current, 2.2 * this.camera.unit);
  }

  // The batch on screen may be a sample, so the current node and its children are drawn from their own.
  #family(batch, node) {
    const inkOf = this.palette.chooser(batch, this.scene);
    for (const member of [...batch.children(node, this.scene.step), node]) {
      const [spot, standing] = [this.spot(batch, member), this.standing(batch, member)];
      if (spot.size < 4 || this.#isUnmade(batch, member)) continue;
      const ink = inkOf(member, standing);
      if (member !== node) this.pen.edge(this.spot(batch, node), spot, ink.line, 1.2);
      this.pen.node(batch, member, spot, standing, ink);
    }
  }

  // Finds the node under this point, or the nearest within a few pixels, or else gives -1.
  nodeAt(x, y) {
    let [best, nearest] = [-1, 12];
    for (const node of this.shown.subarray(0, this.count)) {
      const spot = this.spot(this.batch, node);
      const half = this.pen.isBoard(spot.size) ? spot.size / 2 : 0;
      const across = Math.max(Math.abs(spot.x - x) - half, 0);
      const down = Math.max(Math.abs(spot.y - y) - this.pen.reach(spot.size), 0);
      const gap = Math.sqrt(across * across + down * down);
      if (gap <= nearest) [best, nearest] = [node, gap];
    }
    return best;
  }
}
