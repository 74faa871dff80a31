// Keeps what is typed in the address, so that a reload loses nothing.
"use strict";

document.getElementById("work")?.addEventListener("input", ({ currentTarget: form }) => {
  const filled = [...new FormData(form)].filter(([, value]) => value !== "");
  try {
    history.replaceState(null, "", `?${new URLSearchParams(filled)}`);
  } catch {
    // Safari throws once a page has used up its ration. The next key writes the address again.
  }
});
