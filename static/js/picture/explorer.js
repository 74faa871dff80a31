// Pointing at nodes, by mouse, touch or keyboard: naming one, inspecting it, and going to its step.
"use strict";

class Explorer {
  static #STANDINGS = {
    [Standing.unreached]: "not reached",
    [Standing.ghost]: "not in memory",
    [Standing.duplicate]: "dropped as a duplicate",
    [Standing.cutoff]: "cut off",
    [Standing.frontier]: "on the frontier",
    [Standing.visited]: "visited",
    [Standing.current]: "current",
    [Standing.goal]: "the goal",
  };
  pointed = null; // {batch, node}
  #byKeyboard = false;
  #mouse = null; // Where the mouse is on the canvas, if it is there.
  #isPressed = false; // A hand that shakes as it clicks has not chosen another node.

  constructor(picture) {
    this.picture = picture;
    this.tip = picture.element.querySelector(".tip");
    this.voice = picture.element.querySelector("[aria-live]");
    const { canvas } = picture;
    canvas.addEventListener("pointermove", (event) => event.pointerType === "mouse" && this.#hover(event));
    canvas.addEventListener("pointerup", () => (this.#isPressed = false));
    canvas.addEventListener("pointerleave", () => {
      this.#mouse = null;
      if (!this.#byKeyboard) this.#point(-1);
    });
    canvas.addEventListener("click", (event) => {
      // A click's place is rounded to whole pixels, which in a dense tree is another node than the tip names.
      if (!this.#mouse) this.#pointAt(d3.pointer(event, canvas));
      this.#inspect();
    });
    canvas.addEventListener("dblclick", () => this.#seek());
    canvas.addEventListener("focus", () => canvas.matches(":focus-visible") && this.#enter());
    canvas.addEventListener("blur", () => {
      this.#byKeyboard = false;
      this.#point(-1);
    });
    canvas.addEventListener("keydown", (event) => this.#byKeyboard && this.#press(event));
  }

  #hover(event) {
    this.#mouse = d3.pointer(event, this.picture.canvas);
    this.#isPressed = event.buttons > 0;
    this.lookAgain();
  }

  // Points at whatever is under the mouse now, as the tree can move while the mouse rests.
  lookAgain() {
    if (this.#mouse && !this.#isPressed) this.#pointAt(this.#mouse);
  }

  #pointAt([x, y]) {
    this.#byKeyboard = false;
    this.#point(this.picture.painter.nodeAt(x, y));
  }

  #point(node, batch = this.picture.painter.batch) {
    if (node === (this.pointed?.node ?? -1) && (node < 0 || batch === this.pointed.batch)) return;
    this.pointed = node < 0 ? null : { batch, node };
    this.picture.canvas.classList.toggle("pointing", node >= 0);
    this.picture.group.point(node < 0 ? null : batch.board(node));
    this.picture.group.redraw();
    if (this.#byKeyboard && this.pointed) this.voice.textContent = `${batch.board(node)}. ${this.#facts().join(". ")}.`;
  }

  #facts() {
    const { batch, node } = this.pointed;
    const { step } = this.picture.scene;
    const standing = this.picture.painter.standing(batch, node);
    const isMeeting = standing === Standing.goal && batch.about.fromBothEnds;
    const at = (moment) => `at step ${withCommas(moment)}`;
    const depth = `Depth ${withCommas(batch.depth[node])}, ${isMeeting ? "where the two sides meet" : Explorer.#STANDINGS[standing]}`;
    if (standing === Standing.unreached) return [depth];
    const isTaken = batch.taken[node] <= step && standing !== Standing.frontier;
    const when = isTaken ? `Taken ${at(batch.taken[node])}` : `Generated ${at(batch.born[node])}`;
    return [depth, batch.score(node), when].filter(Boolean);
  }

  #tell(type, detail) {
    this.picture.element.dispatchEvent(new CustomEvent(`tilescope:${type}`, { detail, bubbles: true }));
  }

  #inspect() {
    if (!this.pointed) return;
    const { batch, node } = this.pointed;
    const asked = { inspect: batch.board(node), node: batch.name(node) };
    const { opens } = this.picture.element.dataset;
    if (!opens) return this.#tell("view", asked);
    this.picture.group.root.player.open(`${opens}&${new URLSearchParams({ step: this.picture.scene.step, ...asked })}`);
  }

  #seek() {
    if (!this.pointed || this.picture.element.dataset.opens) return;
    const { batch, node } = this.pointed;
    const step = batch.taken[node] < Infinity ? batch.taken[node] : batch.born[node];
    if (step < Infinity) this.#tell("seek", { step });
  }

  #enter() {
    const { painter, scene } = this.picture;
    if (!painter.batch) return;
    [this.#byKeyboard, this.#mouse] = [true, null];
    this.#point(Math.max(painter.batch.latest(scene.step), 0));
  }

  #press(event) {
    if (!this.pointed || event.ctrlKey || event.metaKey || event.altKey) return;
    const { batch, node } = this.pointed;
    const go = (other = -1) => {
      if (other < 0) return;
      this.#point(other, batch);
      this.picture.reveal(batch.x[other], batch.y[other]);
    };
    const action = {
      ArrowUp: () => go(batch.parent[node]),
      ArrowDown: () => go(batch.children(node, this.picture.scene.step)[0]),
      ArrowLeft: () => go(this.#beside(-1)),
      ArrowRight: () => go(this.#beside(1)),
      Enter: () => this.#inspect(),
      g: () => this.#seek(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  // Finds the nearest node of the same depth to the left (-1) or right (1). Of several in one place, the latest wins.
  #beside(way) {
    const { batch, node } = this.pointed;
    let [best, nearest] = [-1, Infinity];
    for (let other = 0; other < batch.length; other++) {
      const gap = way * (batch.x[other] - batch.x[node]);
      const level = batch.depth[other] === batch.depth[node] && batch.side[other] === batch.side[node];
      if (level && gap > 0 && gap <= nearest && batch.born[other] <= this.picture.scene.step)
        [best, nearest] = [other, gap];
    }
    return best;
  }

  // Shows the pointed node as a readable board with its facts, on whichever side has more room.
  showTip() {
    const { painter, camera, palette } = this.picture;
    const { tip } = this;
    tip.hidden = !this.pointed;
    if (!this.pointed) return;
    const { batch, node } = this.pointed;
    const spot = painter.spot(batch, node);
    const gap = spot.size / 2 + 14;
    const [onLeft, above] = [spot.x > camera.width / 2, spot.y > camera.height / 2];
    tip.style.top = `${spot.y}px`;
    tip.style.translate = `0 ${above ? "-100%" : 0}`;
    const line = (words) => Object.assign(document.createElement("span"), { textContent: words });
    tip.querySelector("p").replaceChildren(...this.#facts().map(line));
    const board = tip.querySelector(".tiles");
    board.style.gridTemplateColumns = `repeat(${batch.about.cols}, auto)`;
    board.style.background = palette.states[painter.standing(batch, node)].wash;
    board.replaceChildren(...Array.from(batch.tiles(node), (tile) => line(tile || "")));
    const left = onLeft ? spot.x - gap - tip.offsetWidth : spot.x + gap;
    tip.style.left = `${Math.max(Math.min(left, camera.width - tip.offsetWidth), 0)}px`;
  }
}
