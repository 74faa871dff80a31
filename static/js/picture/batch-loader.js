// Fetches the batches that one picture needs. A small tree is one batch. A large one has an overview with
// about one node for each pixel, and further batches for a window, for the current step and for a board.
"use strict";

class BatchLoader {
  static #REFRESH_MS = 120;
  #doubted = false;
  #wanted = {};
  #loading = new Set();
  #failed = new Set();

  constructor(transport, onChange) {
    this.transport = transport;
    this.onChange = onChange;
    this.batches = {};
    this.problem = "";
  }

  get overview() {
    return this.batches.overview;
  }

  get busy() {
    return this.#loading.size > 0;
  }

  // `address` names the tree. It may hold only some of the steps, as in a prediction or a running IDA*.
  open(address, step) {
    const about = this.overview?.about;
    if (this.#doubted && !this.#loading.has("overview")) {
      this.#doubted = false;
      if (about?.provisional) this.address = null;
    }
    const covered = about && about.since <= step && (about.until === null || step <= about.until);
    if (address === this.address && (covered || this.#loading.has("overview") || this.problem)) return;
    const asked = this.transport.saved ? address : `${address}&step=${step}`;
    if (address === this.address && asked === this.#wanted.overview) return;
    this.address = address;
    this.#ask("overview", asked);
  }

  // Call this once the page has all that it waited for. A batch made before then may lack steps, or the path.
  recheck() {
    this.#doubted = true;
  }

  // Gives the batch that shows this view best, and asks for a better one if there could be any.
  forView(view, width, height, step) {
    const { overview, window: detail } = this.batches;
    const [across, down] = [view.right - view.left, view.bottom - view.top];
    const fineEnough = ({ about: { grain } }) =>
      grain[0] <= (1.6 * across) / width && grain[1] <= (1.6 * down) / height;
    if (step <= overview.about.wholeUntil || fineEnough(overview)) return overview;
    if (this.transport.saved) return this.#savedDetail();
    const [left, right, top, bottom] = detail?.about.window ?? [];
    const inside = left <= view.left && view.right <= right && top <= view.top && view.bottom <= bottom;
    if (!inside || !fineEnough(detail)) {
      const edges = [view.left - across / 3, view.right + across / 3, view.top - down / 3, view.bottom + down / 3];
      const pixels = [width, height].map((side) => Math.round((5 / 3) * side));
      const query = `window=${edges.map((edge) => edge.toFixed(4))}&pixels=${pixels}`;
      if (!this.#loading.has("window")) this.#askPart("window", query);
    }
    const shared = (low, high, from, to) => Math.max(Math.min(high, to) - Math.max(low, from), 0) / (to - from);
    const share = shared(left, right, view.left, view.right) * shared(top, bottom, view.top, view.bottom);
    return share > 0.6 ? detail : overview;
  }

  // Gives a batch that is sure to hold the node of this step with its children, if one has come.
  forStep(step, mayAsk) {
    if (this.overview.about.whole || step <= this.overview.about.wholeUntil) return this.overview;
    if (this.transport.saved) return this.#savedDetail();
    const [first, last] = this.batches.steps?.about.steps ?? [];
    const covered = first <= step && step <= last;
    if (mayAsk && !(covered && step < last - 4)) this.#askPart("steps", `around=${step}`);
    return covered ? this.batches.steps : null;
  }

  forBoard(board) {
    if (this.overview.about.whole) return this.overview;
    if (this.transport.saved) return this.#savedDetail();
    this.#askPart("board", `board=${board}`);
    return this.batches.board?.about.board === board ? this.batches.board : this.overview;
  }

  // A saved file has one batch for all that the overview leaves out.
  #savedDetail() {
    if (!this.overview.about.whole) this.#askPart("detail", "detail");
    return this.batches.detail ?? this.overview;
  }

  #askPart(part, query) {
    if (this.#loading.has("overview")) return;
    this.#ask(part, `${this.#wanted.overview}&${query}`);
  }

  // One request of each kind is in flight at a time, and the latest wish wins.
  async #ask(part, address) {
    if (part !== "overview" && (this.#wanted[part] === address || this.#failed.has(part))) return;
    this.#wanted[part] = address;
    if (this.#loading.has(part)) return;
    this.#loading.add(part);
    for (let asked; asked !== this.#wanted[part] && this.#wanted[part];) {
      asked = this.#wanted[part];
      await this.#fetch(part, asked);
      this.onChange();
      if (part !== "overview") await new Promise((resolve) => setTimeout(resolve, BatchLoader.#REFRESH_MS));
    }
    this.#loading.delete(part);
    this.onChange();
  }

  async #fetch(part, address) {
    try {
      const batch = new NodeBatch(await this.transport.bytes(address));
      if (part === "overview") {
        this.batches = { overview: batch };
        this.#wanted = { overview: this.#wanted.overview };
        this.#failed.clear();
        this.problem = "";
      } else if (this.#wanted[part] && address.startsWith(`${this.#wanted.overview}&`)) {
        this.batches[part] = batch;
      }
    } catch (error) {
      this.#failed.add(part);
      if (part === "overview") [this.batches, this.problem] = [{}, `The picture could not be drawn. ${error.message}`];
    }
  }
}
