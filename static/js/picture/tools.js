// The toolbar and the legend of a group.
"use strict";

class PictureTools {
  static #ZOOM = 1.6;

  constructor(root, group) {
    this.group = group;
    this.box = root.querySelector(".picture-box");
    this.colours = this.box.querySelector("[data-colours]");
    this.rejects = this.box.querySelector("[data-rejects]");
    const set = (detail) => root.dispatchEvent(new CustomEvent("tilescope:view", { detail }));
    this.colours.addEventListener("change", () => {
      set({ colour: this.colours.value });
      // After a choice made with the mouse, the arrow keys step again.
      if (this.colours.matches(":hover")) this.colours.blur();
    });
    this.rejects?.addEventListener("click", () => set({ rejected: this.rejected ? "0" : "1" }));
    for (const button of this.box.querySelectorAll("[data-camera]")) {
      button.addEventListener("click", () => this.#press(button.dataset.camera));
    }
  }

  #press(order) {
    const { group } = this;
    if (order === "fit" || order === "follow") return group.setCamera(group.camera === order ? "fit" : order);
    // The buttons zoom on the current node of the widest tree, or on the middle if that is out of sight.
    const width = ({ camera: { about } }) => about.right - about.left;
    const [picture] = group.pictures.filter((one) => one.ready).sort((one, other) => width(other) - width(one));
    if (!picture) return;
    const { camera, painter, scene } = picture;
    const node = Math.max(painter.batch.latest(scene.step), 0);
    const { left, right, top, bottom } = camera.target;
    const [x, y] = [(painter.batch.x[node] - left) / (right - left), (painter.batch.y[node] - top) / (bottom - top)];
    const [atX, atY] = x > 0 && x < 1 && y > 0 && y < 1 ? [x, y] : [0.5, 0.5];
    const toMiddle = (share, side) => (order === "in" ? (0.5 - share) * side * 0.25 : 0);
    const factor = order === "in" ? PictureTools.#ZOOM : 1 / PictureTools.#ZOOM;
    picture.move(
      factor,
      atX * camera.width,
      atY * camera.height,
      toMiddle(atX, camera.width),
      toMiddle(atY, camera.height),
    );
  }

  // Reads what the address asks to see, and writes the part of a batch's address that says so.
  read(view) {
    const offered = Array.from(this.box.querySelectorAll("[data-form]"), (tab) => tab.dataset.form);
    this.form = offered.includes(view.get("view")) ? view.get("view") : "tree";
    this.colour = ["f", "step"].includes(view.get("colour")) ? view.get("colour") : "state";
    this.rejected = Boolean(this.rejects) && (view.get("rejected") || this.rejects.dataset.rejects) !== "0";
    const flags = ["predict", "paused"].filter((flag) => this.group.root.player.has(flag));
    const { player } = this.group.root;
    if (player.has("hide") && player.secret && !player.transport.saved) flags.push("hide");
    if (this.rejected && this.form === "tree") flags.push("rejected");
    const query = (this.form === "space" ? "&view=space" : "") + flags.map((flag) => `&${flag}=1`).join("");
    return { form: this.form, colour: this.colour, query };
  }

  // The style sheet shows and hides the parts of the toolbar and legend by these attributes.
  show() {
    const { box, group, form, colour, rejected } = this;
    const batches = group.pictures.map(({ loader }) => loader.overview).filter(Boolean);
    const has = [...new Set(batches.flatMap(({ about }) => about.has))];
    const ends = colour === "f" ? batches[0]?.about.fRange : [1, batches[0]?.about.lastStep];
    const { secret } = group.position;
    if (form === "map") box.querySelector(".more-tools").open = true;
    const state = JSON.stringify([form, colour, rejected, group.camera, has, ends, secret, Boolean(group.pictures[0].painter.palette)]);
    if (state === this.shown) return;
    this.shown = state;
    Object.assign(box.dataset, { showing: form, colour, has: has.join(" ") });
    box.toggleAttribute("data-moved", group.camera !== group.firstCamera);
    for (const tab of box.querySelectorAll("[data-form]")) tab.ariaPressed = tab.dataset.form === form;
    for (const button of box.querySelectorAll("[data-camera][aria-pressed]"))
      button.ariaPressed = button.dataset.camera === group.camera;
    this.colours.value = colour === "state" ? "" : colour;
    if (this.rejects) this.rejects.ariaPressed = rejected;
    const words = secret || group.pictures.length > 1 ? { f: ["lowest", "highest"], step: ["first", "last"] }[colour] : null;
    const levels = colour === "f" && !words ? (batches[0]?.about.fLevels ?? []) : [];
    const bands = levels.map((f) => {
      const band = Object.assign(document.createElement("b"), { textContent: f });
      band.style.borderColor = group.pictures[0].painter.palette?.ofF(f, ends).line;
      return band;
    });
    box.querySelector(".bands").replaceChildren(...bands);
    box.querySelectorAll(".ramp-end").forEach((end, index) => {
      end.textContent = words?.[index] ?? withCommas(ends?.[index] ?? 0);
    });
  }
}
