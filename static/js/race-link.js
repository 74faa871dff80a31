// The home page's link to the race follows the form's "Hide the answer".
"use strict";

for (const type of ["pointerdown", "focusin", "click"]) {
  page.on(type, "#race", (link) => {
    const hide = document.querySelector("[name=hide]:checked") ? "&hide=1" : "";
    link.href = link.href.replace("&hide=1", "") + hide;
  });
}
