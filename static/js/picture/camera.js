// Which part of the tree is on screen. In the tree's own units a node needs a width of 1, and a level is 1 high.
// A wide tree is squeezed sideways to fit, so the two axes have their own scales.
"use strict";

class Camera {
  static #BARE_BOARD_HEIGHT = 0.7;
  static #GLIDE_MS = 110;
  static #STILLNESS = matchMedia("(prefers-reduced-motion: reduce)");
  static #EDGES = ["left", "right", "top", "bottom"];

  view = null;
  target = null;
  width = 1;
  height = 1;
  unit = 1; // Grows with the page's type, as on a projector.

  // Gives the edges of a view as shares of a box. The next method turns them back.
  static shares(view, { left, right, top, bottom }) {
    const [across, down] = [(x) => (x - left) / (right - left || 1), (y) => (y - top) / (bottom - top || 1)];
    return { left: across(view.left), right: across(view.right), top: down(view.top), bottom: down(view.bottom) };
  }

  static part(shares, { left, right, top, bottom }) {
    const [x, y] = [(share) => left + share * (right - left || 1), (share) => top + share * (bottom - top || 1)];
    return { left: x(shares.left), right: x(shares.right), top: y(shares.top), bottom: y(shares.bottom) };
  }

  // Takes on the shape of the boards and of the tree, which a batch tells in its `about`.
  adapt(about) {
    this.about = about;
    this.round = about.form === "space";
    this.gutter = about.form === "tree" ? 26 * this.unit : 0;
    this.largestBoard = this.unit * Math.min(30 * about.cols, 220);
    // This is the height of a level over the width of a node, when neither axis is squeezed.
    this.aspect = this.round ? 1 : (DRAWING.BOARD_WIDTH / DRAWING.BOARD_HEIGHT) * (about.rows / about.cols);
  }

  get scaleX() {
    return this.width / (this.view.right - this.view.left);
  }

  get scaleY() {
    return this.height / (this.view.bottom - this.view.top);
  }

  screenX(x) {
    return (x - this.view.left) * this.scaleX;
  }

  screenY(y) {
    return (y - this.view.top) * this.scaleY;
  }

  // Gives the width of the widest board that a level has room for.
  widestBoard(scaleY = this.scaleY) {
    const level = scaleY / this.about.rows;
    const bare = Math.min(level * Camera.#BARE_BOARD_HEIGHT, Pen.captionCell(this.about) - 0.1);
    const cell = Math.max(level * DRAWING.BOARD_HEIGHT, bare);
    return Math.min(cell * this.about.cols, this.largestBoard);
  }

  #around(x, y, scaleX, scaleY) {
    const [across, down] = [this.width / scaleX / 2, this.height / scaleY / 2];
    return { left: x - across, right: x + across, top: y - down, bottom: y + down };
  }

  // Gives the view that just holds this box of nodes, with boards no wider than `board`.
  fitting(box, board = this.largestBoard) {
    const margin = 10 * this.unit;
    const [across, down] = [box.right - box.left, box.bottom - box.top];
    const slot = board / DRAWING.BOARD_WIDTH;
    const headroom = this.about.form === "thread" ? 30 * this.unit : margin; // For the turns and their labels.
    let scaleY = Math.min((this.height - 1.5 * headroom - margin) / (down + 0.9), slot * this.aspect * 1.15);
    const width = this.width - this.gutter - 2 * margin;
    const widest = this.widestBoard(scaleY);
    const outerRoom = Math.max(box.room, box.leftRoom ?? 0, box.rightRoom ?? 0);
    let scaleX = Math.max((width - widest) / (across || 1e-9), width / (across + outerRoom));
    scaleX = Math.min(scaleX, (1.5 * slot) / box.room, (2.2 * widest + 20) / box.room);
    if (this.round) scaleX = scaleY = Math.min(scaleY, width / (across + 1));
    const x = (box.left + box.right - this.gutter / scaleX) / 2;
    const view = this.#around(x, (box.top + box.bottom) / 2 + 0.04, scaleX, scaleY);
    if (this.round) return view;
    // A tree hangs from the top, so that it grows downward.
    const rise = Math.max(box.top - 0.42 - headroom / scaleY - view.top, -margin / scaleY);
    return { ...view, top: view.top + rise, bottom: view.bottom + rise };
  }

  // Gives a view that holds this box with readable boards, and moves no more than it must.
  following(box) {
    const slot = (this.unit * Math.min(15 * this.about.cols, 150)) / DRAWING.BOARD_WIDTH;
    const [across, down] = [box.right - box.left, box.bottom - box.top];
    let scaleX = Math.min(slot / Math.min(box.room, 1), (0.8 * this.width - slot) / (across || 1e-9));
    let scaleY = Math.min(slot * this.aspect * 1.1, this.height / (down + 1.4));
    if (this.round) scaleX = scaleY = Math.min(scaleX, this.height / (down + 1.4));
    const now = this.target ?? box;
    const nearest = (centre, low, high, reach) =>
      high - low > 2 * reach ? (low + high) / 2 : Math.min(Math.max(centre, high - reach), low + reach);
    const x = nearest((now.left + now.right) / 2, box.left, box.right, (0.26 * this.width) / scaleX);
    const y = nearest((now.top + now.bottom) / 2, box.top, box.bottom, (0.26 * this.height) / scaleY);
    return this.#around(x, y, scaleX, scaleY);
  }

  // Zooming in heads for large boards, and zooming out for the `whole` view. The axis that has further to go
  // changes by the full factor, and the other by less, so that they arrive together.
  zoomed(factor, atX, atY, whole) {
    const view = this.target;
    const scales = ({ left, right, top, bottom }) => [this.width / (right - left), this.height / (bottom - top)];
    const slot = (1.2 * this.largestBoard) / (this.round ? this.about.leastRoom : 1);
    const [oldX, oldY] = scales(view);
    const [endX, endY] = factor > 1 ? [slot, slot * this.aspect] : scales(whole);
    const way = Math.log(factor);
    const [toGoX, toGoY] = [endX / oldX, endY / oldY].map((ratio) => Math.max(Math.log(ratio) / way, 0) || 0);
    const grown = (toGo) => factor ** (toGo / Math.max(toGoX, toGoY, 1));
    const [scaleX, scaleY] = way ? [oldX * grown(toGoX), oldY * grown(toGoY)] : [oldX, oldY];
    const left = view.left + atX / oldX - atX / scaleX;
    const top = view.top + atY / oldY - atY / scaleY;
    return { left, right: left + this.width / scaleX, top, bottom: top + this.height / scaleY };
  }

  // Moves a view by this many pixels, but keeps its middle over the `whole` view.
  panned(view, byX, byY, whole) {
    const shift = (low, high, pixels, side, from, to) => {
      const middle = (low + high) / 2;
      return Math.min(Math.max(middle - (pixels * (high - low)) / side, from), to) - middle;
    };
    const x = shift(view.left, view.right, byX, this.width, whole.left, whole.right);
    const y = shift(view.top, view.bottom, byY, this.height, whole.top, whole.bottom);
    return { left: view.left + x, right: view.right + x, top: view.top + y, bottom: view.bottom + y };
  }

  aim(target, atOnce = false) {
    if (this.round) {
      const scale = this.height / (target.bottom - target.top);
      target = this.#around((target.left + target.right) / 2, (target.top + target.bottom) / 2, scale, scale);
    }
    this.target = target;
    if (atOnce || !this.view || Camera.#STILLNESS.matches) this.view = target;
  }

  // Goes part of the way to the target, and says whether there is further to go.
  glide(elapsed) {
    const { view, target } = this;
    const pixels = (edge, index) => Math.abs(view[edge] - target[edge]) * (index < 2 ? this.scaleX : this.scaleY);
    if (Math.max(...Camera.#EDGES.map(pixels)) < 0.5) {
      this.view = target;
      return false;
    }
    // A long way in is covered faster, or a dive from a million nodes to a dozen would take seconds.
    const dive = Math.max(Math.log((view.right - view.left) / (target.right - target.left)), 0);
    const share = 1 - Math.exp((-elapsed * (1 + dive / 2)) / Camera.#GLIDE_MS);
    this.view = Object.fromEntries(
      Camera.#EDGES.map((edge) => [edge, view[edge] + share * (target[edge] - view[edge])]),
    );
    return true;
  }
}
