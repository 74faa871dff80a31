// Brings frames and picture data from the server, and keeps asking while it is away or full.
"use strict";

class ServerTransport {
  static RETRY_MS = 1000;
  static NOT_YET_MS = 150;
  static PATIENCE_MS = 60_000;

  saved = false;
  stalled = false; // The clock of playback stands still meanwhile.

  // `address` names the search; a view is added to it.
  constructor(address) {
    this.address = address;
  }

  link(view) {
    const query = String(view).replace(/%(2C|2F|3A|3D)/g, decodeURIComponent);
    return new URL(`${this.address}&${query}`, location.href);
  }

  async frame(view) {
    const html = await this.#ask(this.link(view), (reply) => reply.text());
    // A proxy's sign-in page, say, comes with the status of a good reply.
    if (!html.includes("<hx-partial")) throw new Error("The reply was not from Tilescope. Try reloading the page.");
    return html;
  }

  bytes(address) {
    return this.#ask(address, (reply) => reply.arrayBuffer());
  }

  async #ask(address, read) {
    const headers = { "HX-Request": "true" }; // Also for data, so that a refusal comes as one sentence.
    for (;;) {
      let reply;
      try {
        reply = await fetch(address, { headers, signal: AbortSignal.timeout(ServerTransport.PATIENCE_MS) });
        if (reply.status === 200) {
          const body = await read(reply);
          this.#setStalled("");
          return body;
        }
      } catch {
        reply = null;
      }
      if (reply && reply.status >= 400 && reply.status <= 500) {
        this.#setStalled("");
        throw new Error(await this.#reason(reply));
      }
      if (reply?.status === 503) this.#setStalled("The server is busy. Trying again…");
      else if (!reply?.ok) this.#setStalled("Lost the connection. Trying again…");
      const retry = 1000 * reply?.headers.get("Retry-After") || ServerTransport.RETRY_MS;
      const wait = reply?.status === 202 ? ServerTransport.NOT_YET_MS : retry;
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }

  #setStalled(why) {
    if (why || this.stalled) page.tell(why);
    this.stalled = Boolean(why);
  }

  // Tilescope marks its own refusals. Any other error page is not ours to show.
  async #reason(reply) {
    if (!reply.headers.has("HX-Retarget")) return `The server refused the request (error ${reply.status}).`;
    return new DOMParser().parseFromString(await reply.text(), "text/html").body.textContent.trim();
  }
}
