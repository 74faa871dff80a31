// Takes frames and picture data from the table inside a saved file. webapp/tilescope/views/export/packing.py writes the table.
"use strict";

class SavedTransport {
  saved = true;
  stalled = false;

  constructor(element) {
    this.table = SavedTransport.#unzip(element.textContent).json();
  }

  static #unzip(base64) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  }

  // A file has no query, so its view stands after the #.
  link(view) {
    return new URL(`${location.href.split("#")[0]}#${view}`);
  }

  async frame(view) {
    const { frames, standIns, parts, lines, jumps } = await this.table;
    const asked = Number(view.get("step"));
    const step = jumps[view.get("jump")]?.find((target) => target > asked) ?? asked;
    const askedTab = Number(view.get("code")) ? "code" : view.get("tab");
    const tab = askedTab in frames ? askedTab : "lists";
    const htmlOf = (frame) => frame.flatMap((part) => parts[part]).map((index) => lines[index]).join("");
    if (step in frames[tab]) return htmlOf(frames[tab][step]);
    const [, standIn] = standIns[tab].findLast(([since]) => since <= step);
    return htmlOf(standIn).replaceAll("{step}", step.toLocaleString("en"));
  }

  async bytes(address) {
    const packed = (await this.table).files[address];
    if (!packed) throw new Error("This file does not hold that part of the picture.");
    return SavedTransport.#unzip(packed).arrayBuffer();
  }
}
