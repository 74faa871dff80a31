// The page of a static site. It keeps Python alive from link to link, and mirrors its frame's address.
"use strict";

const APP = new URL("app/", location.href).href;
const WORKER = document.currentScript.dataset.worker;
const PATIENCE_MS = 700;
const frame = document.querySelector("iframe");
const waiting = document.getElementById("waiting");
const [spinner, words, stopButton] = waiting.children;

// Python

const unanswered = new Map();
let python;
let asked = 0;
let patience;

function say(text, { isWorking = true, canStop = false } = {}) {
  words.textContent = text;
  spinner.hidden = !isWorking;
  stopButton.hidden = !canStop;
}

function fail(text) {
  say(text, { isWorking: false });
  waiting.hidden = false;
}

function startPython() {
  say("Starting Python in your browser…");
  let hasStarted = false;
  python = new Worker(WORKER, { type: "module" });
  python.postMessage({ role: "serve", runtime: `${APP}runtime/` });
  python.onmessage = ({ data: { id, reply, started, progress, failure } }) => {
    hasStarted ||= started;
    if (failure && !hasStarted) return fail(`Python could not start. Check your connection, and reload. ${failure}`);
    if (failure) return stopPython("Python ran out of memory, and starts again.");
    say(progress ?? "Working…", { canStop: true });
    if (reply) settle(id, reply);
  };
}

function settle(id, reply) {
  unanswered.get(id).port.postMessage(reply);
  unanswered.delete(id);
  if (unanswered.size) return;
  clearTimeout(patience);
  waiting.hidden = true;
}

// A page that was asked for does not come, and the one on show stays. Anything else gets a notice.
function stopPython(notice) {
  python.terminate();
  const headers = { "X-Tilescope": "1", "HX-Retarget": "#notice", "HX-Reswap": "innerHTML" };
  const refusal = [400, headers, `<p class="banner">${notice}</p>`];
  for (const [id, { mode }] of unanswered) settle(id, mode === "navigate" ? [204, {}] : refusal);
  startPython();
  if (frame.contentWindow.location.href === "about:blank") frame.contentWindow.location.replace(APP);
}
stopButton.addEventListener("click", () => stopPython("Stopped."));

function askPython({ data, ports: [port] }) {
  if (!unanswered.size) patience = setTimeout(() => (waiting.hidden = false), PATIENCE_MS);
  unanswered.set(++asked, { port, mode: data.mode });
  python.postMessage({ id: asked, ...data });
}

// The address

const linkTo = (address) => new URL(`index.html#/${String(address).slice(APP.length)}`, location.href);
let reloadedState = history.state;

function mirror() {
  const { location: shown, history: own, document: page } = frame.contentWindow;
  if (!shown.href.startsWith(APP)) return;
  document.title = page.title;
  history.replaceState(own.state, "", linkTo(shown));
}

// Each page of the app calls this before its own scripts run: see page.js.
frame.adopt = (page) => {
  const { history: own, document: shown } = frame.contentWindow;
  const replaceState = own.replaceState.bind(own);
  // What was typed is kept in the frame's history, which a reload of this page loses.
  if (reloadedState && !own.state) replaceState(reloadedState, "");
  reloadedState = null;
  own.replaceState = (...given) => {
    replaceState(...given);
    mirror();
  };
  page.linkTo = linkTo;
  // A new tab gets a shell of its own, and only an address can be handed to that.
  shown.addEventListener("submit", ({ target }) => target.method === "post" && (target.target = ""));
  mirror();
  frame.contentWindow.focus();
};
frame.addEventListener("load", mirror);

// A browser prints only what shows of a frame, so it is given a copy of the page.
const printed = document.getElementById("printed");
addEventListener("beforeprint", () => {
  const { styleSheets, body } = frame.contentDocument;
  const rules = [...styleSheets].flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText));
  const style = Object.assign(document.createElement("style"), { textContent: rules.join("\n") });
  printed.replaceChildren(style, ...body.cloneNode(true).children);
});
addEventListener("afterprint", () => printed.replaceChildren());

function follow(link) {
  const wanted = APP + new URL(link).hash.replace(/^#\/*/, "");
  if (frame.contentWindow.location.href !== wanted) frame.contentWindow.location.replace(wanted);
}

async function start() {
  const workers = navigator.serviceWorker;
  const isFirstVisit = !(await workers.getRegistration())?.active;
  const nextVersion = () => new Promise((resolve) => workers.addEventListener("controllerchange", resolve));
  const controlled = isFirstVisit && nextVersion();
  await workers.register("service-worker.js");
  await controlled;
  nextVersion().then(() => location.reload());
  startPython();
  workers.onmessage = askPython;
  // By the time of this event, `mirror` may have written over the link in the address bar.
  addEventListener("hashchange", ({ newURL }) => follow(newURL));
  follow(location.href);
}
start().catch(() => fail("Tilescope needs a service worker. Open it by an https address, and not in a private window."));
