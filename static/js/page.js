// What every page does: copying, menus, option fields, and recovering from failed requests.
"use strict";

const page = {
  // The player replaces this, as the address bar can lag behind it during playback.
  address: () => new URL(location.href),
  // Gives the link by which others reach an address. The shell of a static site replaces this.
  linkTo: (address) => address,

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
frameElement?.adopt?.(page);

{
  async function copy(button, text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // Browsers offer the clipboard only on HTTPS and on localhost, and may refuse it to a frame.
      return prompt("Copy this:", text);
    }
    page.tell("Copied.");
    setTimeout(() => page.tell(""), 1500);
  }
  page.on("click", "[data-copy-link]", (button) => copy(button, page.linkTo(page.address()).href));
  page.on("click", "[data-copy]", (button) => copy(button, button.dataset.copy || button.parentElement.dataset.moves));
  page.on("click", "[data-back]", () => history.back());
  page.on("click", "[data-print]", () => print());
  page.on("click", "[data-dialog]", (button) => document.getElementById(button.dataset.dialog).showModal());

  const closeMenus = (except) => {
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
  };
  document.addEventListener("click", (event) => closeMenus(event.target));
  document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

  // A picture can take a while to draw. Waiting for it here keeps the search on the screen.
  page.on("click", "a[href*='export?']", async (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await new Promise(requestAnimationFrame); // The player first adds the view to the link.
    const { href } = link;
    while ((await fetch(href, { method: "HEAD" }).catch(() => null))?.status === 202) {
      page.tell("Preparing the file…");
      await new Promise((resolve) => setTimeout(resolve, 300));
    }
    page.tell("");
    location.assign(href);
  });

  // Each algorithm obeys only some rules for duplicates. Whoever had the usual one gets the new usual one.
  function offerRules({ algorithm, duplicates }) {
    const rules = algorithm?.selectedOptions?.[0].dataset.rules?.split(" ");
    if (!rules || !duplicates?.options) return;
    const { value, dataset } = duplicates;
    for (const option of duplicates.options) option.hidden = option.disabled = !rules.includes(option.value);
    if (value === dataset.usual || !rules.includes(value)) duplicates.value = rules[0];
    dataset.usual = rules[0];
  }

  function explainOptions() {
    for (const form of document.forms) {
      const ignored = form.algorithm?.selectedOptions?.[0].dataset.ignores?.split(" ") ?? [];
      offerRules(form);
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

  const WAITING_MS = 500;
  const waiting = document.getElementById("again");
  if (waiting) setTimeout(() => waiting.submit(), WAITING_MS);

  const RETRY_MS = 2000;
  let openFolds = [];
  document.addEventListener("htmx:after:request", (event) => {
    const { response, text, sourceElement: source } = event.detail.ctx;
    if (response.status === 413) dropFiles(source.closest("form"));
    if (!response.headers.has("X-Tilescope") && (response.status >= 400 || /<html/i.test(text))) {
      event.preventDefault(); // A proxy's page must not take the place of what was typed.
      return explainProxy(response.status, source);
    }
    openFolds = [...document.querySelectorAll("details[id][open]")].map((fold) => fold.id);
    page.tell("");
    if (response.status === 503) setTimeout(() => again(source), 1000 * response.headers.get("Retry-After"));
  });
  document.addEventListener("htmx:error", (event) => reconnect(event.detail.ctx?.sourceElement));

  function reconnect(source) {
    page.tell("Lost the connection. Trying again…");
    setTimeout(() => again(source), RETRY_MS);
  }

  // A file that is too large would otherwise go with every later request.
  function dropFiles(form) {
    for (const input of form?.querySelectorAll("[type=file]") ?? []) input.value = "";
  }

  function explainProxy(status, source) {
    if (status > 500) return reconnect(source);
    if (status !== 413) {
      return page.tell(`Something between this page and Tilescope answered ${status}. You may need to sign in again.`);
    }
    page.tell("That is more than the server accepts. Send a smaller file or less text.");
  }

  function showAddress(address, typed) {
    try {
      history.replaceState(typed, "", address);
    } catch {
      // Safari throws once a page has used up its ration. The next result writes the address again.
    }
  }

  function showWrongLine() {
    const line = document.querySelector(".marked .wrong");
    if (line) line.parentElement.scrollTop = line.offsetTop - line.parentElement.clientHeight / 2;
  }

  addEventListener("load", () => {
    const form = document.querySelector("[data-remember]");
    showWrongLine();
    if (!form || !history.state) return;
    for (const [name, value] of history.state) if (form.elements[name]) form.elements[name].value = value;
    explainOptions();
    again(form); // Not submitted, for htmx may not be listening yet, and the page would load once more.
  });

  function again(source) {
    if (!source?.isConnected) return;
    const verb = source.hasAttribute("hx-post") ? "post" : "get";
    htmx.ajax(verb, source.getAttribute(`hx-${verb}`), { source });
  }
  document.addEventListener("htmx:after:swap", (event) => {
    if (event.detail.ctx?.sourceElement?.id === "player") return; // It looks after its own frames.
    for (const id of openFolds) document.getElementById(id)?.setAttribute("open", "");
    const result = document.getElementById("result");
    // Work that is too long for an address is kept with this page's entry in the history.
    const form = document.querySelector("[data-remember]");
    if (result) showAddress(result.dataset.address ?? "check", result.dataset.address ? null : [...new FormData(form)]);
    showWrongLine();
    const news = document.getElementById("problem") ?? result ?? document.querySelector(".note");
    news?.scrollIntoView({ block: "nearest" });
    explainOptions();
  });
}
