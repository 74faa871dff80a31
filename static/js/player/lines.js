// Shows a step as it stands at one line of its code: each child appears when it is made, and then its fate.
"use strict";

function connectLines({ root, player }) {
  let opened = null;
  function show() {
    if (Number(player.state.value) !== player.step) return; // Its frame has yet to come.
    const { moment } = player;
    const [listing, sentence] = [root.querySelector(".listing"), root.querySelector("#code-says .of-line")];
    root.toggleAttribute("data-walking", Boolean(moment));
    if (sentence) sentence.textContent = moment?.sentence ?? "";
    for (const [index, line] of Array.from(listing?.children ?? []).entries()) {
      line.ariaCurrent = index === moment?.line ? "step" : null;
      if (line.ariaCurrent) keepInSight(line, listing);
    }
    // A watched program's source opens at the line to mend, and then stays where the reader leaves it.
    const site = listing?.querySelector(".site");
    if (site && listing.clientHeight && listing !== opened) {
      opened = listing;
      listing.scrollTop += site.getBoundingClientRect().top - listing.getBoundingClientRect().top - listing.clientHeight / 3;
    }
    for (const [index, child] of root.querySelectorAll(".children [data-move]").entries()) {
      child.classList.toggle("unmade", index >= moment?.made);
      child.classList.toggle("unsettled", index >= moment?.settled);
    }
  }
  for (const type of ["viewed", "frame"]) root.addEventListener(`tilescope:${type}`, show);
}
