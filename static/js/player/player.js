// The player owns the view: the step, and the address's other parameters. A transport draws what that names.
//
// It tells the rest of the page through events on the root:
//   tilescope:step    at once, whenever the step is set, so that a picture need not wait for the frame
//   tilescope:viewed  when another parameter has changed
//   tilescope:inspecting  when a board is asked for
//   tilescope:frame   when a frame has been put on the page
"use strict";

class Player {
  static ONLY_FOR_ONE_STEP = ["line", "frontier_at", "visited_at", "other_at", "pick", "f"];
  static NOT_IN_A_FRAME = ["line", "camera", "colour", "rejected", "present", "speed", "frontier", "admits"];
  static POLL_MS = 400;
  // This is the least time from one frame to the next. What is left belongs to the picture,
  // which is all that anyone can follow while many steps rush by.
  static GAP_MS = 90;
  static RUSHING_GAP_MS = 250;
  static RUSHING_STEPS = 10;

  step = 0;
  steps = Infinity; // Unknown while the search has not begun, and while the answer is a secret.
  moments = []; // The lines of code that the step runs, each as a Moment of code_lines.py.
  waiting = false; // There is nothing to show yet.
  partial = false; // The search is unfinished, so `steps` may grow.
  pending = false; // Asking again will show more.

  #actions = [];
  #stale = false;
  #loading = null;
  #jump = null;
  #poll;
  #refused = false;

  constructor(root, transport, view) {
    Object.assign(this, { root, transport, view });
    this.regions = new Regions(root);
    this.playback = new Playback(this);
    this.#readState(true);
  }

  get state() {
    return this.root.querySelector("#state data");
  }

  // Gives the line of code that the reader has walked to, if any.
  get moment() {
    if (Number(this.state.value) !== this.step) return undefined;
    return this.moments[Math.min(this.view.get("line"), this.moments.length) - 1];
  }

  get atEnd() {
    return this.step >= this.steps && !this.partial;
  }

  // Says whether the answer must be kept off the screen.
  get secret() {
    return this.has("predict") || (this.has("hide") && !this.atEnd);
  }

  has(flag) {
    return !["", "0"].includes(this.view.get(flag) ?? "");
  }

  query() {
    return new URLSearchParams([...this.view, ["step", this.step]]);
  }

  begin() {
    this.#tell("viewed");
    this.#frameArrived();
  }

  tellStep() {
    this.#tell("step");
  }

  // The user's orders follow. Each waits its turn, as where a jump lands is known only once its frame has come.

  seek(where) {
    this.#interrupt(() => this.moveTo(where(this.step)));
  }

  seekEnd() {
    if (this.steps < Infinity) this.seek(() => this.steps);
    else if (!this.has("predict")) this.jump("end");
  }

  togglePlay() {
    this.#inTurn(() => this.playback.toggle());
  }

  jump(kind) {
    this.#interrupt(async () => {
      await this.#loading;
      this.#leaveStep();
      this.#jump = kind;
      await this.refresh();
    });
  }

  nextLine() {
    this.#interrupt(async () => {
      await this.#loading;
      const line = Number(this.view.get("line"));
      if (line < this.moments.length) return this.#change({ line: line + 1 });
      if (this.atEnd) return;
      this.moveTo(this.step + 1);
      this.#change({ line: 1 });
    });
  }

  previousLine() {
    this.#interrupt(async () => {
      await this.#loading;
      const line = this.has("line") ? Math.min(this.view.get("line"), this.moments.length) : this.moments.length + 1;
      if (line > 1) return this.#change({ line: line - 1 });
      if (this.step === 0) return;
      this.moveTo(this.step - 1);
      await this.#loading;
      this.#change({ line: this.moments.length || "" });
    });
  }

  // Changes the view by anything that URLSearchParams takes. An empty value removes its parameter.
  set(changes) {
    this.#inTurn(() => this.#change(changes));
  }

  moveTo(target) {
    const step = Math.max(0, Math.min(Math.floor(target), Math.max(this.steps, this.step)));
    if (step !== this.step && Number.isFinite(step)) {
      this.step = step;
      this.#leaveStep();
      this.refresh();
    }
    this.tellStep();
  }

  // One request is in flight at a time. Input meanwhile changes the view, so none is lost.
  refresh() {
    this.#stale = true;
    return (this.#loading ??= this.#load());
  }

  #change(parameters) {
    const changes = new URLSearchParams(parameters);
    if (changes.has("step")) {
      this.playback.stop();
      this.moveTo(Number(changes.get("step")));
      changes.delete("step");
    }
    for (const name of changes.keys()) this.view.delete(name);
    // An empty guess at f keeps the later guesses in their places.
    for (const [name, value] of changes) if (value || name === "f") this.view.append(name, value);
    this.#tell("viewed");
    if (changes.get("inspect")) this.#tell("inspecting");
    this.tellStep();
    if ([...changes.keys()].some((name) => !Player.NOT_IN_A_FRAME.includes(name))) this.refresh();
  }

  #leaveStep() {
    for (const name of Player.ONLY_FOR_ONE_STEP) this.view.delete(name);
  }

  #interrupt(action) {
    this.playback.stop();
    this.#inTurn(action);
  }

  async #inTurn(action) {
    if (this.#actions.push(action) > 1) return;
    while (this.#actions.length) {
      const unfinished = this.#actions[0]();
      if (unfinished) await unfinished;
      this.#actions.shift();
    }
  }

  async #load() {
    await null; // Changes that are made together go in one request.
    while (this.#stale) {
      const rushing = Math.abs(this.step - this.state.value) > Player.RUSHING_STEPS;
      const gap = new Promise((resolve) => setTimeout(resolve, rushing ? Player.RUSHING_GAP_MS : Player.GAP_MS));
      await this.#loadFrame();
      if (this.playback.playing || this.#stale || rushing) await gap;
    }
    this.#loading = null;
  }

  async #loadFrame() {
    const [query, jump] = [this.query(), this.#jump];
    if (jump) query.set("jump", jump);
    if (this.pending || this.partial || this.has("hide") || this.steps === Infinity) query.set("whole", 1);
    [this.#stale, this.#jump] = [false, null];
    clearTimeout(this.#poll);
    try {
      await this.regions.draw(await this.transport.frame(query));
    } catch (refusal) {
      this.#refused = true;
      this.playback.stop();
      // No more is coming, so the page must not go on saying that it searches.
      if (this.pending) this.regions.replace(".summary", "The search has stopped.");
      return page.tell(refusal.message);
    }
    if (this.#refused) page.tell("");
    this.#refused = false;
    this.#readState(Boolean(jump));
    this.#frameArrived();
  }

  #readState(adoptStep) {
    const { value, dataset } = this.state;
    this.steps = dataset.steps ? Number(dataset.steps) : Infinity;
    const moments = JSON.parse(dataset.moments ?? "[]");
    this.moments = moments.map(([line, sentence, made, settled, isTaken, inside]) => {
      return { line, sentence, made, settled, isTaken, inside };
    });
    this.partial = "partial" in dataset;
    this.pending = "pending" in dataset;
    this.waiting = !dataset.steps && !("endless" in dataset);
    if (adoptStep && value) this.step = Number(value);
    else if (!this.partial) this.step = Math.min(this.step, this.steps);
  }

  #frameArrived() {
    this.tellStep();
    this.#tell("frame");
    if (this.pending) this.#poll = setTimeout(() => this.refresh(), Player.POLL_MS);
  }

  #tell(what) {
    const { step, steps, partial, pending, secret } = this;
    const detail = { step, steps, partial, pending, secret, playing: this.playback.playing };
    this.root.dispatchEvent(new CustomEvent(`tilescope:${what}`, { detail, bubbles: true }));
  }
}
