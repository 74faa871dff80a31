// The solution page: it takes in each tighter range, and changes the path on show only when the user asks.
"use strict";

{
  const part = (id) => document.getElementById(id);
  const board = document.querySelector("slide-board");
  const OPPOSITE = { u: "d", d: "u", l: "r", r: "l" };
  const [shorter, fromHere] = [part("take-shorter"), part("from-here")];
  let best = part("board-box").dataset; // The shortest path known from the start, and the proven least length.
  let stopped = false;
  let addressTimer;

  // Keeps the moves made, goes back to where they left the best path, and then follows that.
  function byBestPath() {
    const made = board.moves.slice(0, board.made);
    let shared = 0;
    while (shared < made.length && made[shared] === best.moves[shared]) shared++;
    const back = Array.from(made.slice(shared), (move) => OPPOSITE[move]).reverse();
    return made + back.join("") + best.moves.slice(shared);
  }

  function offerShorter() {
    if (!best.moves) return;
    const [left, leftByBest] = [board.moves, byBestPath()].map((moves) => moves.length - board.made);
    const counts = [leftByBest, left].map((count) => count.toLocaleString("en"));
    shorter.textContent = `Take a shorter way: ${counts[0]} to go, not ${counts[1]}`;
    shorter.hidden = leftByBest >= left;
    const mayBeShorter = board.made > 0 && left > 0 && board.moves.length > Number(best.least);
    fromHere.hidden = !shorter.hidden || !mayBeShorter;
    // That page starts at this board, and shows the same moves until it has better ones to offer.
    const address = new URL(fromHere.href);
    address.searchParams.set("start", board.current);
    address.searchParams.set("moves", board.moves.slice(board.made));
    fromHere.href = address;
  }

  // What is listed and copied is always the path that plays.
  function show(moves) {
    board.dataset.moves = moves;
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
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    return address;
  };
  function keepUp() {
    offerShorter();
    addressTimer ??= setTimeout(() => {
      addressTimer = null;
      history.replaceState(null, "", page.address());
    }, 350);
  }
  board.addEventListener("slid", keepUp);
  keepUp();

  function takeIn(latest) {
    for (const fresh of latest.content.children) {
      // A screen reader reads the verdict again whenever it is replaced.
      if (part(fresh.id).innerHTML !== fresh.innerHTML) part(fresh.id).innerHTML = fresh.innerHTML;
    }
    if (!latest.dataset.moves) return;
    best = latest.dataset;
    if (board.moves) offerShorter();
    else show(best.moves);
  }

  document.addEventListener("htmx:after:swap", () => part("latest") && takeIn(part("latest")));
  // Work that nobody asks after comes to rest on the server.
  document.addEventListener("htmx:before:request", (event) => stopped && event.preventDefault());

  page.on("click", "#take-shorter", () => {
    show(byBestPath());
    board.playButton.focus();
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
