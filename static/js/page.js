// What every page does: copying, menus, option fields, and recovering from failed requests.
"use strict";

const page = {
  // The player replaces this, as the address bar can lag behind it during playback.
  address: () => new URL(location.href),

  on(type, selector, handle) {
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    });
  },

  tell(message) {
    const banner = Object.assign(document.createElement("p"), { className: "banner", textContent: message });
    document.getElementById("notice").replaceChildren(...(message ? [banner] : []));
  },
};

{
  async function copy(button, text) {
    // Browsers offer the clipboard only on HTTPS and on localhost.
    if (!navigator.clipboard) return prompt("Copy this:", text);
    await navigator.clipboard.writeText(text);
    page.tell("Copied.");
    setTimeout(() => page.tell(""), 1500);
  }
  page.on("click", "[data-copy-link]", (button) => copy(button, page.address().href));
  page.on("click", "[data-copy]", (button) => copy(button, button.dataset.copy || button.parentElement.dataset.moves));
  page.on("click", "[data-back]", () => history.back());
  page.on("click", "[data-print]", () => print());
  page.on("click", "[data-dialog]", (button) => document.getElementById(button.dataset.dialog).showModal());

  const closeMenus = (except) => {
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
  };
  document.addEventListener("click", (event) => closeMenus(event.target));
  document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

  page.on("click", "a[data-carry]", (link) => {
    const target = new URL(link.href);
    for (const name of link.dataset.carry.split(" ")) target.searchParams.set(name, link.closest("form")[name].value);
    link.href = target;
  });

  function explainOptions() {
    for (const form of document.forms) {
      const ignored = form.algorithm?.selectedOptions?.[0].dataset.ignores?.split(" ") ?? [];
      for (const field of form.querySelectorAll("[data-option]")) {
        const control = field.querySelector("[name]");
        const help = field.querySelector("small");
        control.disabled = ignored.includes(control.name);
        if (help) help.textContent = control.selectedOptions?.[0].dataset.help || help.dataset.usual;
      }
    }
  }
  page.on("change", "[data-option]", explainOptions);
  addEventListener("pageshow", explainOptions);

  // The player looks after its own requests.
  const byPlayer = (event) => event.detail.ctx?.sourceElement?.id === "player";
  let openFolds = [];
  document.addEventListener("htmx:after:request", (event) => {
    if (byPlayer(event)) return;
    const { response, sourceElement: source } = event.detail.ctx;
    openFolds = [...document.querySelectorAll("details[id][open]")].map((fold) => fold.id);
    page.tell("");
    if (response.status === 503) setTimeout(() => again(source), 1000 * response.headers.get("Retry-After"));
  });
  document.addEventListener("htmx:error", (event) => {
    if (byPlayer(event)) return;
    page.tell("Lost the connection. Trying again…");
    setTimeout(() => again(event.detail.ctx?.sourceElement), 2000);
  });
  function again(source) {
    if (!source?.isConnected) return;
    const verb = source.hasAttribute("hx-post") ? "post" : "get";
    htmx.ajax(verb, source.getAttribute(`hx-${verb}`), { source });
  }
  document.addEventListener("htmx:after:swap", (event) => {
    if (byPlayer(event)) return;
    for (const id of openFolds) document.getElementById(id)?.setAttribute("open", "");
    const result = document.getElementById("result");
    if (result) history.replaceState(null, "", result.dataset.address ?? "check");
    (document.getElementById("problem") ?? result ?? document.querySelector(".note"))?.scrollIntoView({ block: "nearest" });
    explainOptions();
  });
}
