// The colours of a picture: the page's own, and a ramp for colouring by f or by step.
"use strict";

class Palette {
  constructor(element) {
    const style = getComputedStyle(element);
    const token = (name) => style.getPropertyValue(`--${name}`).trim();
    for (const name of ["panel", "ink", "muted", "rule", "path", "current", "link", "font"]) this[name] = token(name);
    const ink = (colour) => {
      const { r, g, b } = d3.rgb(colour);
      const paler = (share) => d3.interpolateRgb(colour, this.panel)(share);
      return { line: String(colour), wash: paler(DRAWING.WASH_PALENESS), gap: paler(DRAWING.GAP_PALENESS), pixel: (b << 16) | (g << 8) | r };
    };
    const tones = (names) => d3.quantize(d3.piecewise(d3.interpolateRgb, names.map(token)), DRAWING.TONES).map(ink);
    this.paper = ink(this.panel).pixel | 0xff000000;
    this.states = [];
    for (const [name, colour] of Object.entries(DRAWING.STANDING_COLOURS)) {
      this.states[Standing[name]] = ink(token(colour));
    }
    this.ages = tones(DRAWING.AGE_COLOURS);
    this.justTaken = tones(["current", "visited-late"]);
    this.ramp = tones(DRAWING.RAMP_COLOURS);
  }

  static #tone(share) {
    return Math.min(Math.max(Math.floor(share * DRAWING.TONES), 0), DRAWING.TONES - 1);
  }

  // Gives the ink of one value of f, for its nodes and for its band in the legend.
  ofF(f, range) {
    return this.ramp[Palette.#tone((f - range[0]) / (range[1] - range[0] || 1))];
  }

  // Makes a function that gives the ink for a node and its standing. Nodes taken in the last `glow` steps are still warm.
  chooser(batch, { step, colour, glow }) {
    const { states, ages, justTaken, ramp } = this;
    const { taken, f } = batch;
    const tone = Palette.#tone;
    if (colour === "f") {
      const { fRange } = batch.about;
      return (node, standing) => {
        if (standing < Standing.frontier || Number.isNaN(f[node])) return states[standing];
        return this.ofF(f[node], fRange);
      };
    }
    if (colour === "step") {
      const last = batch.about.lastStep;
      return (node, standing) => {
        if (taken[node] > step || standing === Standing.ghost) return states[Math.min(standing, Standing.ghost)];
        return ramp[tone(taken[node] / last)];
      };
    }
    const first = batch.about.iterations.findLast((start) => start <= step) ?? 0;
    const shaded = step - first > DRAWING.UNSHADED_STEPS;
    // A depth-first search that looks nothing up keeps only the branch that it is on.
    const branch = batch.about.holdsOnlyPath ? new Set() : null;
    for (let node = branch ? batch.latest(step) : -1; node >= 0; node = batch.parent[node]) branch.add(node);
    return (node, standing) => {
      if (standing !== Standing.visited) return states[standing];
      if (branch && step - taken[node] >= glow && !branch.has(node)) return states[Standing.ghost];
      if (step - taken[node] < glow) return justTaken[tone((step - taken[node]) / glow)];
      return shaded ? ages[tone((taken[node] - first) / (step - first))] : states[standing];
    };
  }
}
