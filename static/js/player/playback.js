// Playing. It goes by the clock, so a slow frame skips steps and never falls behind.
"use strict";

class Playback {
  playing = false;
  speed = "2"; // Steps a second, or "all-30" for the whole run in 30 seconds.

  #request;

  constructor(player) {
    this.player = player;
  }

  start() {
    if (this.playing) return;
    if (this.player.atEnd) this.player.moveTo(0);
    this.playing = true;
    this.#next(this.player.step + 0.5, performance.now());
    this.player.tellStep();
  }

  stop() {
    if (!this.playing) return;
    cancelAnimationFrame(this.#request);
    this.playing = false;
    this.player.tellStep();
  }

  toggle() {
    if (this.playing) this.stop();
    else this.start();
  }

  #stepsPerSecond() {
    const { player } = this;
    if (player.transport.stalled || player.waiting) return 0;
    const [rate, seconds] = this.speed.split("-");
    return seconds ? player.steps / seconds : Number(rate);
  }

  #next(position, before) {
    this.#request = requestAnimationFrame(() => {
      const now = performance.now();
      position = Math.min(position + (this.#stepsPerSecond() * (now - before)) / 1000, this.player.steps);
      this.#next(position, now);
      this.player.moveTo(position);
      if (this.player.atEnd) this.stop();
    });
  }
}
