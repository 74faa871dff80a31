// One search's picture: its batches, its camera and its canvas.
"use strict";

class Picture {
  static #LEAST_ACROSS = 8;
  camera = new Camera();
  scene = { step: 0 };
  #reached = {};
  #holders = {};

  constructor(element, group) {
    Object.assign(this, { element, group });
    this.canvas = element.querySelector("canvas");
    this.note = element.querySelector(".picture-note");
    this.painter = new Painter(this.canvas);
    this.loader = new BatchLoader(group.root.transport, () => group.redraw());
    this.explorer = new Explorer(this);
    this.minimap = new Minimap(element.querySelector(".minimap"), (x, y) => this.centre(x, y));
    element.picture = this;
    watchGestures(
      this.canvas,
      (event) => this.#wants(event),
      (...change) => this.move(...change),
    );
    new ResizeObserver(() => this.#measure()).observe(element);
  }

  get ready() {
    return Boolean(this.loader.overview) && this.camera.width > 1;
  }

  #measure() {
    const { camera, element } = this;
    if (!element.clientWidth || !element.clientHeight) return;
    const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    Object.assign(camera, {
      width: element.clientWidth,
      height: element.clientHeight,
      unit: Math.min(unit, 1.5),
      view: null,
    });
    this.group.draw();
  }

  // Says whether a gesture moves the picture. The others are left to scroll the page, or the page around it.
  #wants(event) {
    if (!this.ready) return false;
    const { player } = this.group.root;
    const isEmbedded = window !== top && (player.transport.saved || player.has("embed")) && !document.fullscreenElement;
    if (event.touches) return event.touches.length > 1 || (player.has("present") && !isEmbedded);
    if (event.type !== "wheel" || event.ctrlKey) return true;
    return !isEmbedded && (event.deltaY < 0 || this.scene.camera !== "fit");
  }

  // Takes in what the page now shows, and asks for whatever that needs.
  prepare(scene, query) {
    this.scene = scene;
    if (!this.group.root.player.waiting) this.loader.open(this.element.dataset.batch + query, scene.step);
    const { overview } = this.loader;
    if (!this.ready) return;
    const { about } = overview;
    if (about.form !== this.camera.about?.form) this.camera.view = null;
    if (about !== this.camera.about) this.explorer.pointed = null;
    this.camera.adapt(about);
    scene.step = Math.min(scene.step, about.lastStep);
    if (scene.step === about.lastStep) scene.glow = 0;
  }

  // Gives the box around all the nodes that have been made so far.
  get reached() {
    const batch = this.loader.overview;
    const [made, known] = [batch.madeBy(this.scene.step), this.#reached];
    const grows = known.batch === batch && known.made <= made;
    this.#reached = { batch, made, box: grows ? batch.box(known.made, made, known.box) : batch.box(0, made) };
    return this.#reached.box;
  }

  get whole() {
    return this.camera.fitting(this.group.framed(this));
  }

  move(factor, atX = this.camera.width / 2, atY = this.camera.height / 2, byX = 0, byY = 0) {
    if (!this.ready) return;
    const { camera, whole } = this;
    let view = camera.panned(camera.zoomed(factor, atX, atY, whole), byX, byY, whole);
    if (factor > 1) view = this.#withANode(view);
    const holdsAll = (low, high) => view[high] - view[low] > 0.999 * (whole[high] - whole[low]);
    const fits = factor < 1 && holdsAll("left", "right") && holdsAll("top", "bottom");
    this.group.look(this, fits ? null : view, Math.abs(factor - 1) < 0.1);
  }

  // Most of a large tree is the space between its edges, so zooming in heads for the nearest node.
  #withANode(view) {
    const { batch, shown, count } = this.painter;
    const [x, y] = [(view.left + view.right) / 2, (view.top + view.bottom) / 2];
    const [across, down] = [0.35 * (view.right - view.left), 0.35 * (view.bottom - view.top)];
    const beyond = (offset, reach) => offset - Math.min(Math.max(offset, -reach), reach);
    let [byX, byY, nearest] = [0, 0, Infinity];
    for (const node of shown.subarray(0, count)) {
      const [outX, outY] = [beyond(batch.x[node] - x, across), beyond(batch.y[node] - y, down)];
      const gap = Math.hypot(outX / across, outY / down);
      if (gap < nearest) [byX, byY, nearest] = [outX, outY, gap];
    }
    return { left: view.left + byX, right: view.right + byX, top: view.top + byY, bottom: view.bottom + byY };
  }

  // Shows the same part of this tree as the leader shows of its own, but wide enough that it is not all gaps.
  lookLike(leader, atOnce) {
    const view = Camera.part(Camera.shares(leader.camera.target, leader.whole), this.whole);
    const spare = this.camera.round ? 0 : Math.max(Picture.#LEAST_ACROSS - (view.right - view.left), 0) / 2;
    this.camera.aim({ ...view, left: view.left - spare, right: view.right + spare }, atOnce);
  }

  centre(x, y) {
    const { left, right, top, bottom } = this.camera.target;
    const [across, down] = [(right - left) / 2, (bottom - top) / 2];
    this.group.look(this, { left: x - across, right: x + across, top: y - down, bottom: y + down });
  }

  reveal(x, y) {
    const { left, right, top, bottom } = this.camera.target;
    if (x < left || x > right || y < top || y > bottom) this.centre(x, y);
  }

  // Finds the current node. During playback the latest one at hand stands in, if that node has not come.
  #current(shown) {
    const { step, playing, camera } = this.scene;
    const batch = this.loader.forStep(step, !playing || camera === "follow") ?? shown;
    if (this.scene.walk && !this.scene.walk.isTaken) return null;
    const node = batch.latest(step);
    const exact = batch.taken[node] === step || batch.about.cutShort;
    return node >= 0 && (exact || playing) ? { batch, node } : null;
  }

  #aim() {
    const { camera, scene } = this;
    if (scene.camera === "free" && camera.target) return camera.aim(camera.target);
    if (scene.camera !== "follow") return camera.aim(this.whole);
    const batch = this.loader.forStep(scene.step, true);
    if (!batch) return camera.aim(camera.target ?? this.whole);
    const node = Math.max(batch.latest(scene.step), 0);
    const widened = (box, member) => batch.box(member, member + 1, box);
    camera.aim(camera.following([node, ...batch.children(node, scene.step)].reduce(widened, {})));
  }

  // Draws the scene, and says whether another frame is needed.
  draw(palette, elapsed) {
    const { camera, painter, scene, loader } = this;
    this.palette = palette;
    if (!this.ready) {
      painter.begin(camera, palette, scene);
      painter.blank();
      this.#say(loader.problem || (loader.busy ? "Drawing…" : ""), !loader.problem);
      return false;
    }
    this.#aim();
    const moving = camera.glide(elapsed);
    const wanted = loader.forView(camera.target, camera.width, camera.height, scene.step);
    const far = camera.view.right - camera.view.left > 3 * (camera.target.right - camera.target.left);
    const batch = far ? loader.overview : wanted;
    painter.begin(camera, palette, scene);
    painter.nodes(batch);
    painter.finish(this.#current(batch));
    drawRuler(painter, this.group.framed(this));
    if (!moving && !scene.playing) this.explorer.lookAgain();
    this.#ringBoard();
    this.explorer.showTip();
    const behind = this.minimap.show(loader.overview, this.whole, camera.view, palette, scene);
    const { notes, until } = loader.overview.about;
    const note = notes.findLast(([first]) => first <= scene.step)?.[1] ?? "";
    const late = until !== null && this.group.stepOf(this) > until && loader.busy;
    this.#say(late ? "Drawing…" : note, moving || behind || loader.busy);
    this.#count();
    if (!scene.playing) this.canvas.ariaLabel = this.#description();
    return moving || behind;
  }

  // A race's frames come only a few times a second, and a saved one lacks most, so the picture does the counting.
  #count() {
    const score = this.element.parentElement.querySelector(".score");
    const number = score?.querySelector("b");
    const { step } = this.scene;
    const ending = step === this.loader.overview.about.runSteps ? ": ended" : "";
    if (!number) score?.setAttribute("data-steps", `${withCommas(step)} steps${ending}`);
    else if (this.scene.playing && this.loader.overview.about.until === null) {
      number.textContent = withCommas(step);
    }
  }

  #say(words, busy) {
    if (this.note.textContent !== words) this.note.textContent = words;
    this.element.toggleAttribute("data-busy", busy);
  }

  // Rings every node that holds the board under the pointer, or else the inspected board.
  #ringBoard() {
    const { painter, scene, palette, explorer } = this;
    if (scene.marked) {
      const batch = explorer.pointed?.batch ?? this.loader.forBoard(scene.marked);
      if (this.#holders.batch !== batch || this.#holders.board !== scene.marked) {
        this.#holders = { batch, board: scene.marked, nodes: batch.holding(scene.marked) };
      }
    }
    const { batch, nodes } = scene.marked ? this.#holders : { nodes: [] };
    this.ringed = nodes.filter((node) => batch.born[node] <= scene.step || batch.about.form === "space").slice(-64);
    for (const node of this.ringed) painter.pen.ring(painter.spot(batch, node), palette.ink);
  }

  #description() {
    const [batch, { step }] = [this.loader.overview, this.scene];
    const counts = new Array(8).fill(0);
    let deepest = 0;
    for (let node = 0; node < batch.length; node++) {
      counts[batch.standing(node, step)]++;
      if (batch.born[node] <= step) deepest = Math.max(deepest, batch.depth[node]);
    }
    const visited = counts[Standing.visited] + counts[Standing.current];
    const exact = batch.about.whole && !batch.about.cutShort;
    const size = exact
      ? `${withCommas(visited)} visited and ${withCommas(counts[Standing.frontier])} on the frontier, `
      : "";
    const depth = `to depth ${exact ? "" : "about "}${withCommas(deepest)}`;
    const { name } = this.element.dataset;
    return `${name} at step ${withCommas(step)}: ${size}${depth}. Arrow keys move from node to node.`;
  }
}
