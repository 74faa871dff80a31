// Connects the keyboard. Any button can name its own keys in data-key.
"use strict";

function connectKeys({ root, player, on }) {
  const find = (selector) => root.querySelector(selector);
  const stride = (event) => (event.shiftKey ? 10 : 1);
  const inCode = () => root.dataset.tab === "code";

  function actionFor(event) {
    switch (event.key) {
      case "ArrowLeft":
        return () => player.seek((step) => step - stride(event));
      case "ArrowRight":
        return () => player.seek((step) => step + stride(event));
      case "ArrowUp":
        return inCode() && (() => player.previousLine());
      case "ArrowDown":
        return inCode() && (() => player.nextLine());
      // A presenter's clicker sends these two.
      case "PageUp":
        return () => (inCode() ? player.previousLine() : player.seek((step) => step - 1));
      case "PageDown":
        return () => (inCode() ? player.nextLine() : player.seek((step) => step + 1));
      case "/":
        return find("#find") && (() => find("#find").inspect.focus());
      case "Escape":
        if (event.target.closest("#find")) return () => event.target.blur();
        if (find("#inspected")) return () => player.set({ inspect: "" });
        return player.has("present") && (() => find("#present").click());
      default: {
        // A link can open the layout for presenting, but only a key or a click can fill the screen.
        const windowed = player.has("present") && document.fullscreenEnabled && !document.fullscreenElement;
        if (event.key === "f" && windowed) return () => document.documentElement.requestFullscreen();
        const name = event.key === " " ? "space" : event.key.toLowerCase();
        const button = find(`[data-key~="${CSS.escape(name)}"]`);
        // A key must not press a button that is hidden with the answer, or that is only for presenting.
        return button && !button.closest("[data-secret] .spoiler, body:not([data-present]) .beside") && (() => button.click());
      }
    }
  }

  let byKeyboard = false;
  root.addEventListener("pointerdown", () => (byKeyboard = false));
  // After a choice made with the mouse, the arrow keys step again and do not change the choice.
  on("change", "#player select", (select) => byKeyboard || select.blur());

  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    byKeyboard ||= key === "Tab";
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (find("dialog[open]") || (key === "Escape" && find(".menu[open]"))) return;
    const worksInBoxes = ["Escape", "PageUp", "PageDown"].includes(key);
    if (target.matches("input:not(#slider), select, textarea") && !worksInBoxes) return;
    // Space presses a button that was reached by Tab. After a click it means play, as everywhere else.
    if (key === " " && byKeyboard && target.matches("button, summary")) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
