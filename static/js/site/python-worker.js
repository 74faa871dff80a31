// A worker that starts Python. It then answers the app's requests, or checks one program for /watch.
const PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"];
const ARCHIVES = { serve: ["packages.zip"], watch: ["packages.zip", "for-programs.zip"] };
export const FILES_TO_WATCH = [...PYODIDE_FILES, ...ARCHIVES.watch];
const SIGALRM = 14;
const ALARM_MS = 100;

// `load` gives the response for one of the runtime's compressed files.
async function startPython(archives, load) {
  const names = [...PYODIDE_FILES, ...archives];
  const responses = await Promise.all(names.map(load));
  async function file(name) {
    const unpacked = responses[names.indexOf(name)].body.pipeThrough(new DecompressionStream("gzip"));
    return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
  }
  // In a sandbox, WebKit imports a module from a data: address, but not from a blob.
  const module = async (name) => import(`data:text/javascript,${encodeURIComponent(await (await file(name)).text())}`);
  globalThis.fetch = (address) => file(String(address).split("/").pop());

  const packages = archives.map(async (name) => (await file(name)).arrayBuffer());
  const [{ loadPyodide }, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(module));
  const python = await loadPyodide({ indexURL: "file:///", createPyodideModule: core.default });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of await Promise.all(packages)) python.unpackArchive(archive, "zip", { extractDir });
  return python;
}

async function serve({ runtime }) {
  const ownFetch = fetch;
  const python = await startPython(ARCHIVES.serve, async (name) => {
    const response = await ownFetch(`${runtime}${name}.gzip`);
    if (!response.ok) throw new Error(`${name} could not be fetched (error ${response.status}).`);
    return response;
  });
  const app = python.pyimport("tilescope.site.requests").BrowserApp((progress) => postMessage({ progress }));
  const pool = app.pool;
  // A message to oneself lets requests in between two turns, and is not slowed down as a timer is.
  const { port1: turns, port2: nextTurn } = new MessageChannel();
  let isWorking = false;
  turns.onmessage = () => (isWorking = pool.work_a_little()) && nextTurn.postMessage(null);

  postMessage({ started: true });
  return ({ id, method, address, headers, body }) => {
    const reply = app.answer(method, address, headers, body);
    postMessage({ id, reply: reply.toJs() });
    reply.destroy();
    if (!isWorking) turns.onmessage();
  };
}

async function watch({ runtime }) {
  const python = await startPython(ARCHIVES.watch, (name) => new Response(runtime[name]));
  const tell = (news) => postMessage(news.toJs({ dict_converter: Object.fromEntries }));
  const watcher = python.pyimport("tilescope.site.watcher").Watcher(tell);
  // Python looks here for a signal as it runs. Nothing else can interrupt a program that never yields.
  let nextAlarm = 0;
  python.setInterruptBuffer({
    get 0() {
      if (performance.now() < nextAlarm) return 0;
      nextAlarm = performance.now() + ALARM_MS;
      return SIGALRM;
    },
    set 0(cleared) {},
  });
  return ({ files, name, form }) => {
    for (const [file, data] of files) python.FS.writeFile(file, data);
    if (form) watcher.check(name, python.toPy(form));
    else watcher.read_notebook(name);
    postMessage({ finished: true });
  };
}

// The first message says what this worker is for. Those that come while Python starts wait their turn.
let handling;
function onMessage({ data }) {
  const failed = (error) => postMessage({ failure: String(error.message ?? error) });
  if (handling) handling.then((handle) => handle(data)).catch(failed);
  else (handling = { serve, watch }[data.role](data)).catch(failed);
}
if (!globalThis.document) onmessage = onMessage; // A page imports this module for its list of files.
