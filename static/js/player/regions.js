// Puts a frame on the page. A frame is a list of <hx-partial> elements, one for each region, which htmx swaps in.
"use strict";

class Regions {
  static FOCUSABLE = "button:enabled, a[href], input, select";

  #drawn = new WeakMap();

  constructor(root) {
    this.root = root;
    this.source = root.querySelector("#player");
    this.source.addEventListener("htmx:before:swap", ({ detail }) => this.#dropUnchanged(detail.tasks));
  }

  async draw(html) {
    const restoreFocus = this.#rememberFocus();
    await htmx.swap({ text: html, sourceElement: this.source, target: this.source, swap: "none" });
    restoreFocus();
  }

  replace(selector, text) {
    const region = this.root.querySelector(selector);
    this.#drawn.delete(region);
    region.textContent = text;
  }

  // Drawing boards is most of a frame's cost, so a region that has not changed is left alone.
  #dropUnchanged(swaps) {
    const changed = swaps.filter(({ target, fragment }) => target && !this.#drawn.get(target)?.isEqualNode(fragment));
    for (const { target, fragment } of changed) this.#drawn.set(target, fragment.cloneNode(true));
    swaps.splice(0, swaps.length, ...changed);
  }

  // If the focused control is replaced, focus goes to the one that now stands in its place.
  #rememberFocus() {
    const focused = document.activeElement;
    const ancestors = [];
    for (let parent = focused.parentElement; parent; parent = parent.parentElement) ancestors.push(parent);
    const controls = (element) => [...element.querySelectorAll(Regions.FOCUSABLE)];
    const places = ancestors.filter((parent) => parent.id).map((parent) => [parent, controls(parent).indexOf(focused)]);
    return () => {
      if (focused.isConnected && !focused.disabled) return;
      if (document.activeElement !== document.body && document.activeElement !== focused) return;
      const [region, index] = places.find(([parent]) => parent.isConnected) ?? [];
      if (!region) return;
      const now = controls(region);
      (now[index] ?? now.at(-1) ?? region).focus({ preventScroll: true });
    };
  }
}
