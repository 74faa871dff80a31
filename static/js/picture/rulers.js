// Tells the depth: down the side of a tree, at the turns of a thread, and across the rings of the space.
"use strict";

function drawRuler(painter, reached) {
  const { camera, pen, palette, context } = painter;
  const { about, view, unit } = camera;
  const label = (depth, x, y) => pen.text(withCommas(depth), x, y, 11 * unit, palette.muted, 500);
  const strideFor = (pixels, least) =>
    [1, 2, 5, 10, 20, 50, 100, 200, 500].find((stride) => stride * pixels >= least * unit) ?? 1000;

  // Until its first turn, a thread hangs like a tree.
  if (about.form === "tree" || (about.lanes && reached.right < about.lanes.pitch / 2)) {
    context.globalAlpha = 0.85;
    context.fillStyle = palette.panel;
    context.fillRect(0, 0, camera.gutter, camera.height);
    context.globalAlpha = 1;
    const stride = strideFor(camera.scaleY, 30);
    for (let level = Math.max(Math.ceil(view.top), 0); level <= Math.min(view.bottom, reached.bottom); level++) {
      // The goal's tree of a bidirectional search counts its depth from the bottom.
      const depth = level < (about.turn ?? Infinity) ? level : about.bottom - level;
      if (depth >= 0 && depth % stride === 0) label(depth, (about.lanes ? 24 : 13) * unit, camera.screenY(level));
    }
  } else if (about.form === "thread") {
    if (pen.isBoard(camera.widestBoard())) return; // Each board tells its own.
    const { levels, pitch } = about.lanes;
    const stride = 2 * strideFor(2 * pitch * camera.scaleX, 56);
    const y = Math.max(camera.screenY(0) - pen.reach(camera.widestBoard()) - 22 * unit, 8 * unit);
    for (let lane = 0; lane * pitch <= reached.right; lane += stride) {
      // Lanes run down and up by turns. The label is the depth at the top of the screen.
      const depth = lane * levels + Math.min(Math.max(Math.ceil(view.top), 0), levels - 1);
      label(depth, camera.screenX(lane * pitch), y);
    }
  } else {
    const stride = strideFor(camera.scaleX, 36);
    for (let depth = stride; depth <= about.right; depth += stride) {
      const [x, y] = [camera.screenX(0), camera.screenY(-depth)];
      context.beginPath();
      context.roundRect(x - 10 * unit, y - 7 * unit, 20 * unit, 14 * unit, 7 * unit);
      pen.fill(palette.panel);
      label(depth, x, y);
    }
  }
}
