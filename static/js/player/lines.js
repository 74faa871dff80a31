// Shows a step as it stands at one line of its code: each child appears when it is made, and then its fate.
"use strict";

function connectLines({ root, player }) {
  const find = (selector) => root.querySelector(selector);
  let opened = null;

  function show() {
    if (Number(player.state.value) !== player.step) return; // Its frame has yet to come.
    const { moment } = player;
    root.toggleAttribute("data-walking", Boolean(moment));
    if (find(".listing")) showListing(find(".listing"), moment);
    for (const [index, child] of root.querySelectorAll(".children [data-move]").entries()) {
      child.classList.toggle("unmade", index >= moment?.made);
      child.classList.toggle("unsettled", index >= moment?.settled);
    }
  }

  function showListing(listing, moment) {
    find("#code-says .of-line").textContent = moment?.sentence ?? "";
    showAdmits(listing, moment);
    for (const [index, line] of Array.from(listing.children).entries()) {
      line.ariaCurrent = index === moment?.line ? "step" : null;
    }
    const latest = listing.children[(moment ?? player.moments.at(-1))?.line];
    if (latest) keepInSight(latest, listing);
    // A watched program's source opens at the line to mend, and then stays where the reader leaves it.
    const location = listing.querySelector(".location");
    if (location && listing.clientHeight && listing !== opened) {
      opened = listing;
      listing.scrollTop += location.getBoundingClientRect().top - listing.getBoundingClientRect().top - listing.clientHeight / 3;
    }
  }

  function showAdmits(listing, moment) {
    const isOpen = player.has("admits");
    const lines = Array.from(listing.querySelectorAll(".admits"));
    const isOpening = isOpen && !root.hasAttribute("data-admits");
    root.toggleAttribute("data-admits", isOpen);
    listing.querySelector("[data-toggle]")?.setAttribute("aria-expanded", isOpen);
    lines.forEach((line, index) => line.classList.toggle("inside", Boolean(moment?.inside.includes(index))));
    fitType(Array.from(listing.children).filter((line) => isOpen || !lines.includes(line)));
    if (isOpening && lines.length) keepInSight(lines.at(-1), listing);
  }

  // Tells the style sheet how much code there is, so that it can choose the largest type that fits.
  function fitType(lines) {
    root.style.setProperty("--code-lines", lines.length);
    root.style.setProperty("--code-columns", Math.max(...lines.map((line) => line.textContent.length)));
  }

  for (const type of ["viewed", "frame"]) root.addEventListener(`tilescope:${type}`, show);
}
