// All the pictures under one player, with their toolbar and legend. It turns the page's view into a scene
// for each, keeps their cameras together, and draws them at most once a frame.
"use strict";

class PictureGroup {
  static #ADDRESS_MS = 300;
  static #GLOW_SECONDS = 0.35;
  static #FEW_STEPS = 50;
  static #LEAST_SHARE = 0.42;
  position = { step: 0, steps: Infinity, playing: false, secret: false };
  #free = null; // The view that a person chose, in shares of the first finished tree.
  #behind; // The pictures that have yet to take it from the address.
  #pointed = null;
  #rate = 0; // Steps a second.
  #stale = false;
  #frame = 0;
  #drawnAt = 0;
  #addressTimer = 0;
  #starting;

  constructor(root) {
    this.root = root;
    this.pictures = Array.from(root.querySelectorAll("[data-batch]"), (element) => new Picture(element, this));
    this.tools = new PictureTools(root, this);
    this.#readCamera();
    this.firstCamera = this.camera;
    this.#behind = this.pictures;
    root.addEventListener("tilescope:step", ({ detail }) => this.#stepTo(detail));
    root.addEventListener("tilescope:viewed", () => this.redraw());
    root.addEventListener("tilescope:frame", ({ detail }) => this.#framed(detail));
    root.addEventListener("pointerover", ({ target }) => {
      if (!target.matches("canvas")) this.point(target.closest("[data-inspect]")?.dataset.inspect ?? null);
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.palette = null;
      this.redraw();
    });
  }

  get view() {
    return this.root.player.view;
  }

  #stepTo(position) {
    const now = performance.now();
    const rate = (1000 * (position.step - this.position.step)) / Math.max(now - this.steppedAt, 1);
    this.#rate = position.playing && this.position.playing ? this.#rate + (rate - this.#rate) / 8 : 0;
    const changed = ["step", "steps", "playing", "secret"].some((name) => position[name] !== this.position[name]);
    [this.position, this.steppedAt] = [position, now];
    if (changed) this.redraw();
    this.#starting ??= this.#start();
  }

  // The answer is painted first. The server's work on the picture may need the same cores.
  async #start() {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    this.started = true;
    this.draw();
  }

  #framed({ pending, partial }) {
    if (!pending && !partial) for (const { loader } of this.pictures) loader.recheck();
    this.redraw();
  }

  // Gives a picture's own step, which differs when a comparison keeps its runs level by share.
  stepOf(picture) {
    const { step } = this.position;
    const lengths = this.pictures.map(({ loader }) => loader.overview?.about.runSteps);
    if (this.view.get("align") !== "share" || !lengths.every(Boolean)) return step;
    return Math.ceil((step * lengths[this.pictures.indexOf(picture)]) / Math.max(...lengths));
  }

  // Gives the box that a picture fits to. Trees side by side share their scale of depth, and the one that has taken
  // fewer steps is narrower. It is so only by a root of the ratio, or A* would be a hair beside BFS.
  framed(picture) {
    const trees = this.pictures.filter((one) => one.ready && one.camera.about?.form === "tree");
    const box = picture.reached;
    if (!trees.includes(picture)) return box;
    const work = ({ scene }) => scene.step + PictureGroup.#FEW_STEPS;
    const share = Math.max((work(picture) / Math.max(...trees.map(work))) ** 0.25, PictureGroup.#LEAST_SHARE);
    const spare = ((box.right - box.left) * (1 / share - 1)) / 2;
    const noteRoom = trees.some(({ camera }) => camera.about.notes.length) ? 1.03 : 1;
    const bottom = noteRoom * Math.max(...trees.map((tree) => tree.reached.bottom));
    return { ...box, left: box.left - spare, right: box.right + spare, bottom };
  }

  point(board) {
    if (board === this.#pointed) return;
    this.#pointed = board;
    this.redraw();
  }

  // Moves the leader's camera to `view`, or back to the whole with null, and takes the others along.
  look(leader, view, atOnce = false) {
    this.#behind = [];
    if (!view) return this.setCamera("fit");
    leader.camera.aim(view, atOnce);
    for (const other of this.pictures) if (other !== leader && other.ready) other.lookLike(leader, atOnce);
    const first = this.pictures.find((picture) => picture.ready);
    this.setCamera("free", Camera.shares(first.camera.target, first.camera.about));
  }

  // A picture that has just come takes the camera that the address names.
  #catchUp(picture) {
    const [first] = this.pictures;
    if (picture === first) picture.camera.aim(Camera.part(this.#free, picture.camera.about), true);
    else if (first.ready) picture.lookLike(first, true);
  }

  setCamera(mode, shares = null) {
    [this.camera, this.#free] = [mode, shares];
    const written = shares ? String(Object.values(shares).map((share) => +share.toFixed(8))) : mode.replace("fit", "");
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => {
      if (written === (this.view.get("camera") ?? "")) return;
      this.root.dispatchEvent(new CustomEvent("tilescope:view", { detail: { camera: written } }));
    }, PictureGroup.#ADDRESS_MS);
    this.redraw();
  }

  #readCamera() {
    const written = this.view.get("camera") ?? "";
    const [left, right, top, bottom] = written.split(",").map(Number);
    const sound = right - left > 1e-9 && bottom - top > 1e-9 && Math.abs(left) + right + Math.abs(top) + bottom < 1e4;
    this.#free = sound ? { left, right, top, bottom } : null;
    this.camera = sound ? "free" : written === "follow" ? "follow" : "fit";
  }

  redraw() {
    this.#stale = true;
    this.#awaitFrame();
  }

  #awaitFrame() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#stale) this.draw();
    });
  }

  // Says how far the step has got while its code is walked, or gives null once the whole step has happened.
  #walk() {
    const { moment, moments, state, step } = this.root.player;
    if (!this.view.has("line")) return null;
    if (Number(state.value) !== step) return { isTaken: false, made: [], settled: [] }; // Its frame has yet to come.
    if (!moment || moment === moments.at(-1)) return null;
    const moves = Array.from(this.root.querySelectorAll(".children [data-move]"), (child) => child.dataset.move);
    return { isTaken: moment.isTaken, made: moves.slice(0, moment.made), settled: moves.slice(0, moment.settled) };
  }

  draw() {
    this.#stale = false;
    // The player steps within a frame. A request made only then would be served a frame late, and halve the rate.
    this.#awaitFrame();
    if (!this.started) return;
    const now = performance.now();
    const elapsed = Math.min(now - this.#drawnAt, 40);
    this.#drawnAt = now;
    const { form, colour, query } = this.tools.read(this.view);
    if (this.form && form !== this.form && this.camera === "free") this.setCamera("fit");
    this.form = form;
    if (form === "map") {
      for (const { element } of this.pictures) element.removeAttribute("data-busy");
      return this.tools.show();
    }
    this.palette ??= new Palette(this.root);
    const { playing, secret } = this.position;
    const marked = this.#pointed ?? this.root.querySelector("#inspected")?.dataset.board;
    const walk = this.#walk();
    const glow = this.#rate > 20 ? this.#rate * PictureGroup.#GLOW_SECONDS : 0;
    for (const picture of this.pictures) {
      const step = this.stepOf(picture);
      const scene = { step, playing, secret, colour, marked, walk, camera: this.camera, glow: Math.min(glow, step / 8) };
      picture.prepare(scene, query);
    }
    for (const picture of this.#behind) if (this.#free && picture.ready) this.#catchUp(picture);
    if (!this.#free || this.pictures.every((picture) => picture.ready)) this.#behind = [];
    const again = this.pictures.map((picture) => picture.draw(this.palette, elapsed));
    this.tools.show();
    this.root.dispatchEvent(new Event("tilescope:drawn"));
    if (again.includes(true)) this.redraw();
  }
}

for (const root of document.querySelectorAll("[data-stage]")) {
  if (root.querySelector("[data-batch]")) root.group ??= new PictureGroup(root);
}
