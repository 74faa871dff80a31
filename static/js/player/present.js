// Presenting: the full-screen layout, and keeping the answer hidden until the search finds it.
"use strict";

function connectPresenting({ root, player, on }) {
  const [presentButton, hideButton] = ["#present", "#hide"].map((id) => root.querySelector(id));

  on("click", "#present", () => {
    const leaving = player.has("present");
    player.set({ present: leaving ? "" : 1 });
    // A frame that may not go full screen still gets the layout.
    if (!leaving && document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => {});
    if (leaving && document.fullscreenElement) document.exitFullscreen();
  });
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement && player.has("present")) player.set({ present: "" });
  });
  on("click", "#hide", () => player.set({ hide: player.has("hide") ? "" : 1 }));

  root.addEventListener("tilescope:viewed", () => {
    // A lesson's figure is the same layout, with fewer controls.
    root.toggleAttribute("data-figure", player.has("figure"));
    root.toggleAttribute("data-present", player.has("present") || player.has("figure"));
    presentButton.lastElementChild.textContent = player.has("present") ? "Leave" : "Present";
    hideButton?.setAttribute("aria-pressed", player.has("hide"));
  });
  root.addEventListener("tilescope:step", () => {
    root.toggleAttribute("data-secret", player.has("hide") && player.secret);
  });
}
