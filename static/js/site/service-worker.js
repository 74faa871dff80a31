// Answers all that a static site asks for: from its files, which it keeps, or else by Python in a shell page.
// `tilescope site` writes SITE above this: the checksum of each file, and the pages that are ready as files.
const ROOT = registration.scope;
const CACHE = `tilescope ${ROOT}`;
const SHELL_FILE = /^index\.html$|\/site\/|\/(tokens|base|shell)\.css$|\/icon\.svg$/;
const STATUSES_WITH_NO_BODY = [204, 304];

const versioned = (file) => `${ROOT}${file}?v=${SITE.checksums[file]}`;

async function fromFile(file) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(versioned(file));
  if (kept) return kept;
  const fetched = await fetch(versioned(file));
  // A host may redirect index.html to its folder, and a browser refuses such a response for a page.
  const response = new Response(fetched.body, fetched);
  if (response.ok) cache.put(versioned(file), response.clone());
  return response;
}

// Any shell can answer, since a page depends on nothing but its request. The one last used comes first.
async function fromPython(request, address) {
  const pages = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const shells = pages.filter((page) => [ROOT, `${ROOT}index.html`].includes(page.url.split(/[?#]/)[0]));
  const shell = shells.find((page) => page.visibilityState === "visible") ?? shells[0];
  const { port1, port2 } = new MessageChannel();
  const { method, mode } = request;
  const body = new Uint8Array(await request.arrayBuffer());
  shell.postMessage({ method, mode, address, headers: [...request.headers], body }, [port2]);
  const [status, headers, content] = await new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  const location = new Headers(headers).get("Location");
  if (location) return Response.redirect(new URL(location, request.url), status);
  return new Response(STATUSES_WITH_NO_BODY.includes(status) ? null : content, { status, headers });
}

async function answer(request, address) {
  const file = address.split("?")[0] || "index.html";
  const inApp = address.replace(/^app\//, "");
  const page = request.method === "GET" && SITE.pages[address];
  if (request.destination === "document" && address !== inApp) return Response.redirect(`${ROOT}index.html#/${inApp}`);
  try {
    if (page) return new Response((await fromFile(page.file)).body, page);
    if (file in SITE.checksums) return await fromFile(file);
  } catch {
    // There is no network, and the file was never fetched. Python can make it too.
  }
  return fromPython(request, inApp);
}

addEventListener("fetch", (event) => {
  const address = event.request.url.split("#")[0].slice(ROOT.length);
  const isOurs = event.request.url.startsWith(ROOT) && /^(app\/|(index\.html)?($|\?))/.test(address);
  if (isOurs) event.respondWith(answer(event.request, address));
});

addEventListener("install", (event) => {
  const files = Object.keys(SITE.checksums).filter((file) => SHELL_FILE.test(file));
  event.waitUntil(Promise.all(files.map(fromFile)).then(() => skipWaiting()));
});

async function dropOldFiles() {
  const cache = await caches.open(CACHE);
  const current = new Set(Object.keys(SITE.checksums).map(versioned));
  for (const request of await cache.keys()) if (!current.has(request.url)) await cache.delete(request);
}
addEventListener("activate", (event) => event.waitUntil(dropOldFiles().then(() => clients.claim())));
