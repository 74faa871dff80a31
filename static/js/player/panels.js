// Connects what can be done inside the panels: tabs, cards, the inspector, pagers and forms.
"use strict";

function connectPanels({ root, player, on }) {
  const find = (selector) => root.querySelector(selector);

  on("click", "[data-set]", (element, event) => {
    event.preventDefault();
    player.set(element.dataset.set);
  });
  on("click", "[data-toggle]", ({ dataset: { toggle } }) => player.set({ [toggle]: player.has(toggle) ? "" : 1 }));
  on("change", "[data-parameter]", (select) => player.set({ [select.dataset.parameter]: select.value }));
  on("click", "[data-pick]", (card) => player.set({ pick: card.dataset.pick, f: "" }));
  on("submit", "#find, #guesses", (form, event) => {
    event.preventDefault();
    player.set(new FormData(form));
  });

  // During playback a board is replaced between press and release, so no click would ever reach it.
  on("pointerdown", ".card, .pager, #inspected", () => player.playback.stop());

  // Focus goes into the inspector when it opens, and back when it closes.
  let opener = null;
  let entering = false;
  on("click", "[data-inspect]", (card) => {
    if (player.transport.saved) return;
    const wanted = { inspect: card.dataset.inspect, node: card.dataset.node ?? "" };
    const elsewhere = card.closest("[data-opens]")?.dataset.opens;
    if (elsewhere) return player.open(`${elsewhere}&${new URLSearchParams(wanted)}`);
    player.set(wanted);
  });
  root.addEventListener("tilescope:inspecting", () => {
    if (!find("#inspected")?.contains(document.activeElement)) opener = document.activeElement;
    entering = true;
  });
  root.addEventListener("tilescope:viewed", () => {
    if (player.has("inspect")) return;
    player.view.delete("node");
    if (!find("#inspected")?.contains(document.activeElement)) return;
    (opener?.isConnected ? opener : find("#play")).focus({ preventScroll: true });
  });

  function showFrom(box, wanted) {
    const offset = Math.min(Math.max(Math.floor(wanted), 0), box.dataset.size - 1) || 0;
    box.value = offset + 1;
    player.set({ [box.id]: offset || "" });
  }
  on("change", "[data-size]", (box) => showFrom(box, typedNumber(box) - 1));
  on("click", "[data-turn]", (button) => {
    const box = button.parentElement.querySelector("input");
    const offset = Number(player.view.get(box.id)) + Number(button.dataset.turn);
    if (offset < box.dataset.size) showFrom(box, offset);
  });

  root.addEventListener("tilescope:frame", () => {
    const { tab } = player.state.dataset;
    if (tab && tab !== root.dataset.tab) {
      root.dataset.tab = tab;
      for (const button of root.querySelectorAll("button[data-tab]")) {
        button.setAttribute("aria-pressed", button.dataset.tab === tab);
      }
    }
    for (const box of root.querySelectorAll("[data-size]")) {
      // A morph leaves alone what was typed, so each pager is set back to the page that it shows.
      if (box !== document.activeElement) box.value = box.defaultValue;
    }
    for (const box of root.querySelectorAll(`[data-follows~="${tab}"]`)) {
      const item = box.querySelector(".current");
      if (item) keepInSight(item, box);
    }
    if (entering && find("#inspected")) {
      entering = false;
      find("#inspected").focus({ preventScroll: true });
    }
  });
}

// Scrolls a box until the item is in sight, and never scrolls the page.
function keepInSight(item, box) {
  const [inner, outer] = [item.getBoundingClientRect(), box.getBoundingClientRect()];
  const top = outer.top + (parseFloat(getComputedStyle(box).scrollPaddingTop) || 0); // Under a sticky heading.
  if (inner.top >= top && inner.bottom <= outer.bottom) return;
  box.scrollTop += (inner.top + inner.bottom - top - outer.bottom) / 2;
}
