// Keeps the view in the address bar, and in the links that lead on from this page.
"use strict";

function connectAddress({ root, player, on }) {
  // WebKit throws after 100 calls of replaceState in 30 seconds.
  const GAP_MS = 350;
  const address = () => player.transport.link(player.query());
  let resting = false;

  // The first change of a burst is written at once, and the rest by the last.
  function write() {
    if (resting || location.href === address().href) return;
    resting = true;
    setTimeout(() => {
      resting = false;
      write();
    }, GAP_MS);
    try {
      history.replaceState(null, "", address());
    } catch {
      // The browser has refused, so it is tried again after the rest.
    }
  }
  // A page inside a notebook has no address of its own. One that was posted would lose its form by getting one.
  const wasPosted = location.pathname.endsWith("/replay") && !location.search;
  if (location.protocol !== "about:" && !wasPosted) root.addEventListener("tilescope:step", write);
  page.address = address;
  // A lesson keeps the links under a figure at its step. It cannot read a frame that was opened from a disk.
  root.addEventListener("tilescope:step", ({ detail: { step } }) => player.has("figure") && parent.postMessage({ step }, "*"));

  // A link or a form takes the view along, but for the parameters that it sets itself: see view_state.py.
  function carry(parameters, own) {
    const view = player.query();
    for (const name of root.dataset.carried.split(" ")) {
      if (own.includes(name)) continue;
      if (view.has(name) && !(name === "camera" && own.includes("step"))) parameters.set(name, view.get(name));
      else parameters.delete(name);
    }
  }
  function onward(address, own) {
    const target = new URL(address, location.href);
    carry(target.searchParams, own);
    return target.href.replace(/%(2C|2F|3A|3D)/g, decodeURIComponent);
  }
  player.open = (address) => location.assign(onward(address, ["step"]));
  for (const type of ["pointerdown", "focusin", "click"]) {
    on(type, "a[data-own]", (link) => {
      let own = link.dataset.own.split(" ");
      // An animation is of the whole run, unless that would tell a hidden answer.
      if ("wholeRun" in link.dataset) {
        link.href = link.href.replace(/&step=\d+/, "");
        own = player.secret ? [] : ["step"];
      }
      link.href = onward(link.href, own);
    });
  }
  on("formdata", "form[data-own]", (form, event) => carry(event.formData, form.dataset.own.split(" ")));

  function writeShareTexts() {
    const framed = address();
    framed.searchParams.delete("present");
    framed.searchParams.set("embed", 1);
    const frame = Object.assign(document.createElement("iframe"), {
      src: page.linkTo(framed),
      title: document.title,
      width: "100%",
      height: 640,
      allow: "fullscreen",
    });
    const [linkBox, frameBox] = root.querySelectorAll("#share [readonly]");
    linkBox.value = page.linkTo(address()).href;
    frameBox.value = frameBox.nextElementSibling.dataset.copy = frame.outerHTML;
  }
  on("click", "#share summary", writeShareTexts);
  root.addEventListener("tilescope:step", () => root.querySelector("#share[open]") && writeShareTexts());
  on("focusin", "#share [readonly]", (box) => box.select());
}
