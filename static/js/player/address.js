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
      // Refused: it is tried again after the rest.
    }
  }
  // A page inside a notebook has no address of its own.
  if (location.protocol !== "about:") root.addEventListener("tilescope:step", write);
  page.address = address;

  // data-keep lists the parts of the view that a link or a form takes along.
  function kept(element) {
    return [...player.query()].filter(([name]) => element.dataset.keep.split(" ").includes(name));
  }
  for (const type of ["pointerdown", "focusin", "click"]) {
    on(type, "a[data-keep]", (link) => {
      link.dataset.plain ??= link.getAttribute("href");
      link.href = `${link.dataset.plain}&${new URLSearchParams(kept(link))}`;
    });
  }
  on("formdata", "form[data-keep]", (form, event) => {
    for (const [name, value] of kept(form)) event.formData.set(name, value);
  });

  // The Share menu's texts are written when it opens.
  on("click", "#share summary", () => {
    const framed = address();
    framed.searchParams.delete("present");
    framed.searchParams.set("embed", 1);
    const frame = Object.assign(document.createElement("iframe"), {
      src: framed,
      title: document.title,
      width: "100%",
      height: 640,
      allow: "fullscreen",
    });
    for (const [id, text] of Object.entries({ "share-link": address().href, "share-frame": frame.outerHTML })) {
      const box = root.querySelector(`#${id}`);
      box.value = box.nextElementSibling.dataset.copy = text;
    }
  });
  on("focusin", "#share [readonly]", (box) => box.select());
}
