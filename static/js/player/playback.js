// Playing. It goes by the clock, so a slow frame skips steps and never falls behind.
"use strict";

class Playback {
  static RISING_SECONDS = 14;
  static USUAL_STEPS = 30_000; // Stands in for the length of a run while that is a secret.

  playing = false;
  speed = "2"; // Steps a second, "all-30" for the whole run in 30 seconds, or "rising".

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
    // Growing by a steady factor gives short and long runs of one race each their share of the time.
    const [rate, seconds] = this.speed.split("-");
    if (rate === "rising" || (seconds && player.steps === Infinity)) {
      const steps = player.steps < Infinity ? player.steps : Playback.USUAL_STEPS;
      return Math.max(3, (player.step * Math.log(steps)) / (seconds ?? Playback.RISING_SECONDS));
    }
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
