// Keeps what is typed in the address, so that a reload loses nothing, and asks before gaps are handed in.
"use strict";

document.getElementById("work")?.addEventListener("input", ({ currentTarget: form }) => {
  const filled = [...new FormData(form)].filter(([, value]) => value !== "");
  try {
    history.replaceState(null, "", `?${new URLSearchParams(filled)}`);
  } catch {
    // Safari throws once a page has used up its ration. The next key writes the address again.
  }
});

document.querySelector("[name=hand_in]")?.addEventListener("click", (event) => {
  const empty = [...document.querySelectorAll("#steps input, [name=moves]")].filter((field) => !field.value);
  if (empty.length && !confirm("Some figures or moves are not filled in. Download the file all the same?")) {
    event.preventDefault();
    empty[0].focus();
  }
});
