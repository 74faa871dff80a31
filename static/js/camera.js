// Pan and zoom for the tree, and keeping the current board of each path in sight.
"use strict";

{
  const holder = document.getElementById("picture");
  const followButton = document.querySelector("[data-camera=follow]");
  const READABLE = 0.78;
  const LARGEST_FIT = 1.35;
  const camera = { x: 0, y: 0, scale: 1, mode: "follow" };
  let size = null;

  const tree = () => holder.querySelector("svg.tree");
  const unit = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;

  function aim() {
    const svg = tree();
    document.getElementById("camera").hidden = !svg;
    followButton.ariaPressed = camera.mode === "follow";
    if (!svg) return;
    size ??= svg.parentElement.getBoundingClientRect();
    svg.dataset.box ??= svg.getAttribute("viewBox");
    const [, , width, height] = svg.dataset.box.split(" ").map(Number);
    const [focusX, focusY] = svg.dataset.focus.split(" ").map(Number);
    if (camera.mode !== "free") {
      const fit = Math.min(size.width / width, size.height / height, LARGEST_FIT * unit());
      // A tree that very nearly fits is better whole than a little larger.
      camera.scale = camera.mode === "fit" || fit > 0.88 * READABLE * unit() ? fit : READABLE * unit();
      camera.x = centre(camera.x, focusX, width, size.width / camera.scale);
      camera.y = centre(camera.y, focusY + 40, height, size.height / camera.scale);
    }
    const [across, down] = [size.width / camera.scale, size.height / camera.scale];
    svg.setAttribute("viewBox", `${camera.x - across / 2} ${camera.y - down / 2} ${across} ${down}`);
  }

  // Move only as far as needed to keep the focus well inside, and never past the drawing's edge.
  function centre(now, focus, whole, seen) {
    if (whole <= seen + 1) return whole / 2;
    const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
    return clamp(clamp(now, focus - seen / 5, focus + seen / 5), seen / 2, whole - seen / 2);
  }

  function zoom(factor, offsetX = 0, offsetY = 0) {
    const scale = Math.min(Math.max(camera.scale * factor, 0.05), 5);
    camera.x += offsetX / camera.scale - offsetX / scale;
    camera.y += offsetY / camera.scale - offsetY / scale;
    Object.assign(camera, { scale, mode: "free" });
    aim();
  }

  page.on("click", "[data-camera]", (button) => {
    const order = button.dataset.camera;
    if (order === "in" || order === "out") return zoom(order === "in" ? 1.3 : 1 / 1.3);
    camera.mode = order === "follow" && camera.mode === "follow" ? "free" : order;
    aim();
  });

  holder.addEventListener(
    "wheel",
    (event) => {
      if (!tree()) return;
      event.preventDefault();
      const box = tree().getBoundingClientRect();
      zoom(Math.exp(-event.deltaY / 500), event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2);
    },
    { passive: false },
  );

  const pointers = new Map();
  let travelled = 0;
  holder.addEventListener("pointerdown", (event) => {
    if (!event.target.closest(".canvas.tree")) return;
    pointers.set(event.pointerId, event);
    travelled = 0;
  });
  document.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    const gap = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    travelled += gap(before, event);
    if (travelled < 6) return;
    camera.x -= (event.clientX - before.clientX) / camera.scale / pointers.size;
    camera.y -= (event.clientY - before.clientY) / camera.scale / pointers.size;
    zoom(other ? gap(event, other) / (gap(before, other) || 1) : 1);
  });
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, (event) => pointers.delete(event.pointerId));
  holder.addEventListener("click", (event) => event.detail && travelled >= 6 && tree() && event.stopPropagation());

  new ResizeObserver(() => {
    size = null;
    aim();
  }).observe(holder);

  document.addEventListener("frame", () => {
    aim();
    for (const card of document.querySelectorAll(".strip .current")) {
      const [strip, box] = [card.parentElement.getBoundingClientRect(), card.getBoundingClientRect()];
      if (box.left < strip.left || box.right > strip.right) card.parentElement.scrollLeft += box.left - strip.left - strip.width / 2;
    }
  });
}
