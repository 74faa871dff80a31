// Connects presenting: the full-screen layout, what stands beside the picture, and the hidden answer.
"use strict";

function connectPresenting({ root, player, on }) {
  const ids = ["present", "hide", "show-frontier", "show-code"];
  const [presentButton, hideButton, frontierButton, codeButton] = ids.map((id) => root.querySelector(`#${id}`));
  // The frontier is a part of the Lists tab, so it cannot be shown beside the code.
  const showsCode = () => player.has("code") || player.view.get("tab") === "code";
  const showsFrontier = () => player.has("frontier") && !showsCode() && (player.view.get("tab") ?? "lists") === "lists";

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
  on("click", "#show-frontier", () => player.set({ frontier: showsFrontier() ? "" : 1, code: "", tab: "", line: "" }));
  on("click", "#show-code", () => player.set({ code: showsCode() ? "" : 1, tab: "", line: "" }));

  root.addEventListener("tilescope:viewed", () => {
    // A lesson's figure is the same layout, with fewer controls.
    root.toggleAttribute("data-figure", player.has("figure"));
    root.toggleAttribute("data-present", player.has("present") || player.has("figure"));
    presentButton.lastElementChild.textContent = player.has("present") ? "Leave" : "Present";
    root.toggleAttribute("data-frontier", root.hasAttribute("data-present") && !player.has("predict") && showsFrontier());
    hideButton?.setAttribute("aria-pressed", player.has("hide"));
    frontierButton?.setAttribute("aria-pressed", showsFrontier());
    codeButton?.setAttribute("aria-pressed", showsCode());
  });
  root.addEventListener("tilescope:step", () => {
    root.toggleAttribute("data-secret", player.has("hide") && player.secret);
  });
}
