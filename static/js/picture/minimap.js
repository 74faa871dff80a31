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
  show(batch, whole, view, palette, scene) {
    const spare = 0.03 * (whole.right - whole.left);
    const holdsAll = view.left < whole.left + spare && view.right > whole.right - spare;
    this.element.hidden = scene.camera === "fit" || (holdsAll && view.top <= whole.top && view.bottom >= whole.bottom);
    if (this.element.hidden) return false;
    const camera = this.#camera;
    if (!camera.view || batch.about !== camera.about) {
      Object.assign(camera, { width: this.element.clientWidth, height: this.element.clientHeight, unit: 0.1 });
      camera.adapt(batch.about);
    }
    camera.aim(camera.round ? camera.fitting({ ...batch.about, room: 1 }) : whole, true);
    const pixels = (length) => `${length}px`;
    Object.assign(this.frame.style, {
      left: pixels(camera.screenX((view.left + view.right) / 2)),
      top: pixels(camera.screenY((view.top + view.bottom) / 2)),
      width: pixels((view.right - view.left) * camera.scaleX),
      height: pixels((view.bottom - view.top) * camera.scaleY),
    });

    const wanted = { batch, palette, step: scene.step, colour: scene.colour };
    if (Object.keys(wanted).every((name) => wanted[name] === this.#painted[name])) return false;
    if (performance.now() < this.#paintedAt + Minimap.#REPAINT_MS) return true;
    [this.#painted, this.#paintedAt] = [wanted, performance.now()];
    this.painter.begin(camera, palette, { ...scene, glow: 0 });
    this.painter.nodes(batch, 0);
    return false;
  }
}
