// Where a student's program runs, and where its page is shown. Neither frame can reach this site or any other.
"use strict";

// A sandboxed frame has an origin of its own, and so none of this site's storage. Its policy takes the network.
function sealedFrame(html, title) {
  const policy =
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; style-src 'unsafe-inline'; img-src data:";
  const frame = Object.assign(document.createElement("iframe"), { title, allow: "fullscreen *" });
  frame.sandbox = "allow-scripts";
  frame.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">${html}`;
  return frame;
}

// A sandbox is one Python, in a worker inside such a frame. It serves one run, and `end` stops it wherever it is.
class Sandbox {
  static #files;

  // `hear` gets each message of site/watcher.py.
  constructor(workerAddress, hear) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    port1.onmessage = ({ data }) => hear(data);
    this.frame = sealedFrame(`<script>onmessage = ${Sandbox.#startWorker}</script>`, "Python");
    this.frame.hidden = true;
    this.frame.onload = async () => {
      try {
        Sandbox.#files ??= await Sandbox.#fetchFiles(workerAddress);
        this.frame.contentWindow?.postMessage(Sandbox.#files, "*", [port2]);
      } catch {
        hear({ problem: "Python could not be fetched. Check your connection, and run again.", finished: true });
      }
    };
    document.body.append(this.frame);
  }

  // This runs inside the frame.
  static #startWorker = ({ data: { script, runtime }, ports: [port] }) => {
    const worker = new Worker(`data:text/javascript,${encodeURIComponent(script)}`, { type: "module" });
    worker.postMessage({ role: "watch", runtime });
    worker.onmessage = ({ data }) => port.postMessage(data);
    port.onmessage = ({ data }) => worker.postMessage(data);
  };

  static async #fetchFiles(workerAddress) {
    async function get(address) {
      const response = await fetch(address);
      if (!response.ok) throw new Error(response.statusText);
      return response;
    }
    const { FILES_TO_WATCH } = await import(new URL(workerAddress, location.href));
    const named = async (name) => [name, await (await get(`runtime/${name}.gzip`)).arrayBuffer()];
    const files = await Promise.all(FILES_TO_WATCH.map(named));
    return { script: await (await get(workerAddress)).text(), runtime: Object.fromEntries(files) };
  }

  end() {
    this.port.close();
    this.frame.remove();
  }
}
