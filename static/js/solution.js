// The solution page: it takes in each tighter range, and never pulls a path from under somebody who is playing it.
"use strict";

{
  const part = (id) => document.getElementById(id);
  const board = document.querySelector("slide-board");
  let stopped = false;

  const shorter = part("take-shorter");
  let addressTimer;

  // What is listed and copied is always the path that plays.
  function showShortest() {
    board.dataset.moves = shorter.dataset.moves;
    shorter.hidden = true;
    listMoves();
  }

  function listMoves() {
    const text = part("as-tiles").checked ? board.slidTiles.join(" ") : board.moves;
    part("moves").textContent = part("copy-moves").dataset.copy = text;
  }
  part("as-tiles").addEventListener("change", listMoves);

  page.address = () => {
    const address = new URL(location.href);
    for (const [name, value] of Object.entries({ move: board.made, moves: board.moves })) {
      if (board.made) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    return address;
  };
  board.addEventListener("slid", () => {
    addressTimer ??= setTimeout(() => {
      addressTimer = null;
      history.replaceState(null, "", page.address());
    }, 350);
  });

  function takeIn(latest) {
    for (const fresh of latest.content.children) {
      // A screen reader reads the verdict again whenever it is replaced.
      if (part(fresh.id).innerHTML !== fresh.innerHTML) part(fresh.id).innerHTML = fresh.innerHTML;
    }
    const { moves } = latest.dataset;
    if (!moves || moves === board.moves || (board.moves && moves.length >= board.moves.length)) return;
    shorter.dataset.moves = moves;
    if (board.playing || board.made) shorter.hidden = false;
    else showShortest();
  }

  document.addEventListener("htmx:after:swap", () => part("latest") && takeIn(part("latest")));
  // Work that nobody asks after comes to rest on the server.
  document.addEventListener("htmx:before:request", (event) => stopped && event.preventDefault());

  page.on("click", "#take-shorter", () => {
    showShortest();
    board.playButton.focus();
    board.play();
  });
  page.on("click", "#hold", (button) => {
    stopped = !stopped;
    button.textContent = stopped ? "Go on" : "Stop";
    part("progress").hidden = stopped;
    if (!stopped) part("poll")?.dispatchEvent(new Event("resume"));
  });
}

// The keys of the stepping page work here too, unless they are meant for a control.
document.addEventListener("keydown", (event) => {
  const board = document.querySelector("slide-board");
  if (!board || event.target !== document.body || /^Arrow(Up|Down)$/.test(event.key)) return;
  if (event.key !== " ") return board.pressed(event);
  event.preventDefault();
  board.playButton.click();
});
