// The whole tree in a corner, with a frame around the part that is on screen.
"use strict";

class Minimap {
  static #REPAINT_MS = 300;
  #camera = new Camera();
  #painted = {};
  #paintedAt = 0;

  // `goTo(x, y)` gets the place in the tree that was pressed.
  constructor(element, goTo) {
    this.element = element;
    this.painter = new Painter(element.querySelector("canvas"));
    this.frame = element.querySelector("i");
    const steer = (event) => {
      if (!event.buttons) return;
      const [x, y] = d3.pointer(event, element);
      const { view, scaleX, scaleY } = this.#camera;
      element.setPointerCapture(event.pointerId);
      goTo(view.left + x / scaleX, view.top + y / scaleY);
    };
    element.addEventListener("pointerdown", steer);
    element.addEventListener("pointermove", steer);
  }

  // Says whether it is still behind, as it repaints only a few times a second.
  show(sheet, whole, view, inks, scene) {
    const [across, down] = [whole.right - whole.left, whole.bottom - whole.top];
    const [wide, high] = [(view.right - view.left) / across, (view.bottom - view.top) / down];
    const [x, y] = [(view.left - whole.left) / across, (view.top - whole.top) / down];
    this.element.hidden = scene.camera === "fit" || (x < 0.03 && y < 0.03 && x + wide > 0.97 && y + high > 0.97);
    if (this.element.hidden) return false;
    const percent = (share) => `${100 * share}%`;
    Object.assign(this.frame.style, { left: percent(x + wide / 2), top: percent(y + high / 2), width: percent(wide), height: percent(high) });

    const wanted = { sheet, inks, step: scene.step, colour: scene.colour };
    if (Object.keys(wanted).every((name) => wanted[name] === this.#painted[name])) return false;
    if (performance.now() < this.#paintedAt + Minimap.#REPAINT_MS) return true;
    [this.#painted, this.#paintedAt] = [wanted, performance.now()];
    Object.assign(this.#camera, { width: this.element.clientWidth, height: this.element.clientHeight, unit: 0.1 });
    this.#camera.adapt(sheet.about);
    this.#camera.aim(whole, true);
    this.painter.begin(this.#camera, inks, { ...scene, glow: 0 });
    this.painter.nodes(sheet, 0);
    return false;
  }
}
