// The page that runs a student's program: its editor, and the results that the sandbox tells.
"use strict";

{
  const part = (id) => document.getElementById(id);
  const [form, source, chooser] = ["program", "source", "file"].map(part);
  const SILENCE_MS = 60_000; // Python's own limits are shorter, but a program can keep it from applying them.
  const MOST_BYTES = 10_000_000;

  // The editor

  let files = new Map(history.state?.files ?? [["program.py", ""]]);

  function showFile(name) {
    chooser.replaceChildren(...[...files.keys()].map((one) => new Option(one, one, false, one === name)));
    chooser.hidden = files.size === 1;
    source.value = files.get(name);
    noteEdit();
  }

  function noteEdit() {
    files.set(chooser.value, source.value);
    part("numbers").textContent = source.value.split("\n").map((line, index) => index + 1).join("\n");
    part("numbers").scrollTop = source.scrollTop;
  }

  function fill(fields) {
    for (const [name, value] of fields) if (form.elements[name]) form.elements[name].value = value;
  }

  // A reload keeps the program, and never runs it.
  const keep = () => history.replaceState({ files, name: chooser.value, fields: [...new FormData(form)] }, "");

  async function open(dropped) {
    if (!dropped.length) return;
    finish();
    if (dropped.reduce((bytes, file) => bytes + file.size, 0) > MOST_BYTES) {
      return show.problem("That is past the limit of 10 MB.");
    }
    const first = dropped.find((file) => /\.(py|ipynb)$/.test(file.name));
    const texts = await Promise.all(dropped.map(async (file) => [file.name, await file.text()]));
    files = new Map(first ? texts : [...files, ...texts]);
    if (first?.name.endsWith(".ipynb")) return send({ name: first.name }, "Reading the notebook…");
    showFile(first?.name ?? chooser.value);
    keep();
  }

  function goToLine({ file, line }) {
    if (files.has(file)) showFile(file);
    const lines = source.value.split("\n");
    const begin = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    source.focus();
    source.setSelectionRange(begin, begin + (lines[line - 1]?.length ?? 0));
    source.scrollTo(0, (line - 1) * parseFloat(getComputedStyle(source).lineHeight) - source.clientHeight / 2);
  }

  // A run

  let sandbox = new Sandbox(form.dataset.worker, hear);
  let silence;

  function setBusy(words) {
    part("progress").lastElementChild.textContent = words;
    part("progress").hidden = part("stop").hidden = !words;
    clearTimeout(silence);
  }

  function send(request, words) {
    for (const id of ["welcome", "problem", "verdict", "tests", "output"]) part(id).hidden = true;
    part("search").replaceChildren();
    setBusy(words);
    sandbox.port.postMessage({ files, ...request });
  }

  // The next run gets a fresh Python, which starts while the student reads.
  function finish(problem) {
    if (part("stop").hidden) return;
    setBusy("");
    if (problem) show.problem(problem);
    sandbox.end();
    sandbox = new Sandbox(form.dataset.worker, hear);
  }

  function run() {
    finish();
    keep();
    if (!chooser.value.endsWith(".py")) return show.problem("Choose the Python file to run, above the editor.");
    send({ name: chooser.value, form: Object.fromEntries(new FormData(form)) }, "Starting Python…");
  }

  function showFinding(section, finding) {
    const [outcome, lineButton, boardButton] = section.querySelectorAll(".outcome, button");
    // A name from the program stands between backticks.
    const asCode = (textContent) => Object.assign(document.createElement("code"), { textContent });
    outcome.replaceChildren(...finding.text.split(/`([^`\n]+)`/).map((text, index) => (index % 2 ? asCode(text) : text)));
    outcome.className = `outcome ${finding.colour}`;
    Object.assign(lineButton, { hidden: !finding.line, textContent: `Go to line ${finding.line}` });
    lineButton.onclick = () => goToLine(finding);
    boardButton.hidden = !finding.fields;
    boardButton.onclick = () => {
      fill(Object.entries(finding.fields));
      form.querySelector("details").open = true;
      run();
    };
    section.hidden = false;
  }

  const show = {
    progress: setBusy,
    verdict: (finding) => showFinding(part("verdict"), finding),
    tests: (finding) => showFinding(part("tests"), finding),
    search: (html) => part("search").replaceChildren(sealedFrame(html, "The program's search")),
    problem: (textContent) => Object.assign(part("problem"), { textContent, hidden: false }),
    failure: (reason) => finish(`Python gave up, perhaps for lack of memory. ${reason.trim().split("\n").pop()}`),
    finished: () => finish(),
    output(text) {
      part("output").lastElementChild.textContent = text;
      part("output").hidden = !text;
    },
    notebook({ name, code }) {
      files.delete(name);
      const script = name.replace(/ipynb$/, "py");
      files.set(script, code);
      showFile(script);
      keep();
    },
  };

  function hear(news) {
    clearTimeout(silence);
    for (const [kind, value] of Object.entries(news)) show[kind]?.(value);
    if (!part("stop").hidden) silence = setTimeout(finish, SILENCE_MS, "It was stopped, having run too long.");
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  form.addEventListener("change", keep);
  addEventListener("beforeunload", keep);
  source.addEventListener("input", noteEdit);
  source.addEventListener("scroll", () => (part("numbers").scrollTop = source.scrollTop));
  chooser.addEventListener("change", () => showFile(chooser.value));
  part("to-search").addEventListener("click", () => part("search").scrollIntoView());
  part("stop").addEventListener("click", () => finish("Stopped."));
  part("files").addEventListener("change", ({ target }) => open([...target.files]).then(() => (target.value = "")));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    open([...event.dataTransfer.files]);
  });

  fill(history.state?.fields ?? []);
  showFile(history.state?.name ?? "program.py");
}
