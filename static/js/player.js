// The player. It owns the view, which is the address's query; the server only draws what that names.
// One request is in flight at a time, and input meanwhile changes the view, so none is lost.
"use strict";

{
  const byId = (id) => document.getElementById(id);
  const [player, slider, stepBox, speed, playButton] = ["player", "slider", "step", "speed", "play"].map(byId);
  const VIEW_PARAMETERS = "view inspect open frontier_at visited_at path_at found_at predict pick f paused align";
  const ONLY_FOR_ONE_STEP = ["open", "frontier_at", "visited_at", "pick", "f"];
  const POLL_MS = 400;
  const RETRY_MS = 1000;
  const ADDRESS_MS = 400;

  const base = new URL(player.dataset.address, location.href);
  const view = new URLSearchParams(base.search);
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (VIEW_PARAMETERS.split(" ").includes(name)) view.append(name, value);
  }
  let step = 0;
  let steps = Infinity;
  let partial = false; // The search is unfinished, so `steps` may grow.
  let pending = false; // Asking again will show more.
  let stale = false;
  let loading = false;
  let stalled = false; // The server is away or full, so the clock of playback stands still.
  let playback = null;
  let timer;
  let addressTimer;
  // Where a jump lands is known only to the server, so input that follows one waits here in order.
  const queue = [];

  function address(extra = {}) {
    const query = new URLSearchParams([...view, ["step", step], ...Object.entries(extra)]);
    return new URL(`?${String(query).replace(/%(2C|2F|3A|3D)/g, decodeURIComponent)}`, base);
  }
  page.address = address;

  // Browsers ration replaceState, so the first change of a burst is written at once and the rest by the last.
  function writeAddress() {
    if (addressTimer) return;
    if (location.href === address().href) return;
    history.replaceState(null, "", address());
    addressTimer = setTimeout(() => {
      addressTimer = null;
      writeAddress();
    }, playback ? ADDRESS_MS : ADDRESS_MS / 8);
  }

  function showPosition() {
    if (steps < Infinity) slider.max = steps;
    slider.value = step;
    if (!stepBox.dataset.typing) stepBox.value = step;
    byId("steps").textContent = steps < Infinity ? steps.toLocaleString("en") + (partial ? "…" : "") : "…";
    writeAddress();
  }

  function readState(adoptStep) {
    const state = byId("state").firstElementChild;
    steps = state.dataset.steps ? Number(state.dataset.steps) : Infinity;
    partial = "partial" in state.dataset;
    pending = "pending" in state.dataset;
    step = adoptStep ? Number(state.value) : Math.min(step, partial ? Infinity : steps);
    if (!playback && byId("announcer").textContent !== state.textContent) byId("announcer").textContent = state.textContent;
    for (const tab of document.querySelectorAll("button[data-view]")) tab.ariaPressed = tab.dataset.view === state.dataset.view;
    // A morph leaves alone what was typed, so each pager is set back to the page that it shows.
    for (const box of document.querySelectorAll("[data-size]:not(:focus)")) box.value = box.defaultValue;
    showPosition();
    document.dispatchEvent(new Event("frame"));
  }

  let reply;
  player.addEventListener("htmx:after:request", (event) => (reply = event.detail.ctx.response));

  // Drawing boards is most of a frame's cost, so a region that has not changed is left alone.
  const drawn = new Map();
  player.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
    ctx.text = ctx.text.replace(/<hx-partial hx-target="#(?!state)([\w-]+)".*?<\/hx-partial>/gs, (region, name) => {
      const unchanged = drawn.get(name) === region;
      drawn.set(name, region);
      return unchanged ? "" : region;
    });
  });

  async function load() {
    if (loading) return;
    loading = true;
    clearTimeout(timer);
    while (stale || queue.length) {
      const jump = queue[0];
      stale = false;
      reply = null;
      const extra = { ...(jump && { jump }), ...((pending || partial) && { whole: 1 }) };
      await htmx.ajax("get", address(extra).href, { source: player, target: player, swap: "none" });
      if (!reply || reply.status > 500) {
        if (reply?.status !== 503) page.tell("Lost the connection. Trying again…");
        stale = true;
        stalled = true;
        await new Promise((resolve) => setTimeout(resolve, 1000 * reply?.headers.get("Retry-After") || RETRY_MS));
        continue;
      }
      stalled = false;
      if (reply.status === 200) {
        if (byId("notice").textContent !== "Copied.") page.tell("");
        readState(Boolean(jump));
      } else {
        pending = false;
        setPlaying(false);
      }
      if (jump) queue.shift();
      while (typeof queue[0] === "function") queue.shift()();
    }
    loading = false;
    if (pending) timer = setTimeout(refresh, POLL_MS);
  }

  function refresh() {
    stale = true;
    load();
  }

  function inTurn(action) {
    if (queue.length) queue.push(action);
    else action();
  }

  function leaveStep() {
    for (const name of ONLY_FOR_ONE_STEP) view.delete(name);
  }

  function moveTo(target) {
    target = Math.max(0, Math.min(Math.floor(target), Math.max(steps, step)));
    if (target === step || !Number.isFinite(target)) return showPosition();
    step = target;
    leaveStep();
    showPosition();
    refresh();
  }

  function seek(where) {
    setPlaying(false);
    inTurn(() => moveTo(where()));
  }

  function jump(kind) {
    setPlaying(false);
    inTurn(leaveStep);
    queue.push(kind);
    load();
  }

  function set(changes) {
    inTurn(() => {
      changes = new URLSearchParams(changes);
      for (const name of changes.keys()) view.delete(name);
      for (const [name, value] of changes) {
        if (name !== "step" && (value || name === "f")) view.append(name, value);
      }
      if (changes.has("step")) seek(() => Number(changes.get("step")));
      writeAddress();
      refresh();
    });
  }

  // Playback goes by the clock, so a slow frame skips steps and never falls behind.
  function setPlaying(on) {
    cancelAnimationFrame(playback?.frame);
    const wasPlaying = playback;
    playback = null;
    playButton.classList.toggle("playing", on);
    playButton.ariaLabel = on ? "Pause" : "Play";
    if (!on) return wasPlaying && !loading && readState(false);
    if (step >= steps && !partial) moveTo(0);
    let position = step + 0.5;
    let before = performance.now();
    playback = {};
    const tick = () => {
      const now = performance.now();
      const [all, seconds] = speed.value.split("-");
      const rate = seconds ? steps / seconds : Number(all);
      if (!stalled && steps < Infinity) {
        position = Math.min(position + (rate * (now - before)) / 1000, steps);
      }
      before = now;
      if (!loading && Math.floor(position) > step) moveTo(position);
      if (step >= steps && !partial) setPlaying(false);
      else playback.frame = requestAnimationFrame(tick);
    };
    playback.frame = requestAnimationFrame(tick);
  }

  const GO = {
    first: () => seek(() => 0),
    back: (stride = 1) => seek(() => step - stride),
    forward: (stride = 1) => seek(() => step + stride),
    last: () => seek(() => steps),
    play: () => inTurn(() => setPlaying(!playback)),
  };
  const click = (selector) => () => document.querySelector(selector)?.click();
  const KEYS = {
    ArrowLeft: GO.back,
    ArrowRight: GO.forward,
    Home: GO.first,
    End: GO.last,
    " ": GO.play,
    n: click("[data-jump=level]"),
    p: click("[data-jump=path]"),
    t: click("button[data-view=tree]"),
    m: click("button[data-view=map]"),
    f: click("[data-camera=follow]"),
    "+": click("[data-camera=in]"),
    "=": click("[data-camera=in]"),
    "-": click("[data-camera=out]"),
    0: click("[data-camera=fit]"),
    "/": () => byId("find")?.inspect.focus(),
    "?": click("[data-dialog=help]"),
    Escape: click("#inspected [data-set='inspect=']"),
  };

  let byKeyboard = false;
  document.addEventListener("pointerdown", () => (byKeyboard = false));
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    byKeyboard ||= key === "Tab";
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (target.matches("g[role=button]") && key === "Enter") return target.dispatchEvent(new Event("click", { bubbles: true }));
    if (target.matches("input:not(#slider), select, textarea") && key !== "Escape") return;
    // Space presses a button that was reached by Tab. After a click it means play, as everywhere else.
    if (key === " " && byKeyboard && target.matches("button, summary")) return;
    const action = KEYS[key] ?? KEYS[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action(event.shiftKey ? 10 : 1);
  });

  page.on("click", "[data-go]", (button) => GO[button.dataset.go]());
  page.on("click", "[data-jump]", (button) => jump(button.dataset.jump));

  // During playback a board is replaced between press and release, so no click would ever reach it.
  page.on("pointerdown", ".card, .node, .fold, .pager, #inspected", () => setPlaying(false));
  page.on("click", "[data-set]", (element, event) => {
    event.preventDefault();
    set(element.dataset.set);
  });
  page.on("click", "[data-pick]", (card) => set({ pick: card.dataset.pick, f: "" }));
  page.on("click", "[data-open]", (fold) => {
    const opened = view.get("open")?.split(",") ?? [];
    set({ open: [...opened.slice(-39), fold.dataset.open].join(",") });
  });
  page.on("click", "[data-inspect]", (card) => {
    const elsewhere = card.closest("[data-opens]")?.dataset.opens;
    if (elsewhere) return location.assign(`${elsewhere}&inspect=${card.dataset.inspect}`);
    document.addEventListener("frame", () => byId("inspected")?.focus({ preventScroll: true }), { once: true });
    set({ inspect: card.dataset.inspect });
  });
  page.on("submit", "#find, #guesses", (form, event) => {
    event.preventDefault();
    set(new FormData(form));
  });

  const typedNumber = (box) => Number(box.value.replace(/[\s,_]/g, "") || NaN);
  function showFrom(box, offset) {
    offset = Math.min(Math.max(Math.floor(offset), 0), box.dataset.size - 1) || 0;
    box.value = offset + 1;
    set({ [box.id]: offset || "" });
  }
  page.on("change", "[data-size]", (box) => showFrom(box, typedNumber(box) - 1));
  page.on("click", "[data-turn]", (button) => {
    const box = button.parentElement.querySelector("input");
    const offset = Number(view.get(box.id)) + Number(button.dataset.turn);
    if (offset < box.dataset.size) showFrom(box, offset);
  });
  page.on("change", "[data-parameter]", (select) => set({ [select.dataset.parameter]: select.value }));
  page.on("change", "#player select", (select) => byKeyboard || select.blur());
  slider.addEventListener("input", () => {
    const target = slider.valueAsNumber;
    seek(() => target);
  });
  stepBox.addEventListener("focus", () => {
    setPlaying(false);
    stepBox.select();
  });
  stepBox.addEventListener("input", () => (stepBox.dataset.typing = "yes"));
  stepBox.addEventListener("blur", () => delete stepBox.dataset.typing);
  stepBox.addEventListener("change", () => {
    const target = typedNumber(stepBox);
    delete stepBox.dataset.typing;
    seek(() => target);
    stepBox.blur();
  });

  // Links and forms that lead to another page take these parts of the view along.
  function kept(element) {
    return [...address().searchParams].filter(([name]) => element.dataset.keep.split(" ").includes(name));
  }
  for (const type of ["pointerdown", "focusin", "click"]) {
    page.on(type, "a[data-keep]", (link) => {
      link.dataset.plain ??= link.getAttribute("href");
      link.href = `${link.dataset.plain}&${new URLSearchParams(kept(link))}`;
    });
  }
  page.on("formdata", "form[data-keep]", (form, event) => kept(form).forEach((entry) => event.formData.set(...entry)));

  addEventListener("DOMContentLoaded", () => document.dispatchEvent(new Event("frame")));
  readState(true);
  if (pending) timer = setTimeout(refresh, POLL_MS);
}
