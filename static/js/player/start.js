// Builds the player of the [data-stage] element, and connects the page to it.
"use strict";

{
  const root = document.querySelector("[data-stage]");
  const bar = root.querySelector("#player");
  const table = root.querySelector("#saved-frames");
  const view = new URLSearchParams(root.dataset.stage);
  // A file's view stands after the #. The pictures read the camera before the rest of it is set.
  const camera = table && new URLSearchParams(location.hash.slice(1)).get("camera");
  if (camera) view.set("camera", camera);
  const transport = table ? new SavedTransport(table) : new ServerTransport(bar.dataset.address);
  const player = new Player(root, transport, view);
  Object.assign(root, { player, transport });

  function on(type, selector, handle) {
    root.addEventListener(type, (event) => {
      const element = event.target.closest(selector);
      if (element) handle(element, event);
    });
  }
  for (const connect of [connectAddress, connectControls, connectPanels, connectLines, connectKeys, connectPresenting]) {
    connect({ root, player, on });
  }
  root.addEventListener("tilescope:seek", ({ detail }) => player.seek(() => detail.step));
  root.addEventListener("tilescope:view", ({ detail }) => player.set(detail));

  // By then every other script is listening.
  addEventListener("DOMContentLoaded", () => {
    if (table && location.hash) player.set(location.hash.slice(1));
    const autoplay = player.has("play");
    view.delete("play");
    player.begin();
    if (autoplay) player.togglePlay();
  });
}
