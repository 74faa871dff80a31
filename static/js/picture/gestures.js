// Dragging, pinching and the wheel, recognised by d3-zoom and passed on as small changes.
"use strict";

// `move(factor, atX, atY, byX, byY)` zooms about a point and then pans. `wants(event)` may leave an event to the page.
function watchGestures(canvas, wants, move) {
  let before = d3.zoomIdentity;
  const zoom = d3
    .zoom()
    .clickDistance(5)
    .filter((event) => !event.button && wants(event))
    .on("zoom", ({ transform, sourceEvent }) => {
      const points = d3.pointers(sourceEvent.touches ?? [sourceEvent], canvas);
      const now = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
      const [atX, atY] = before.apply(transform.invert(now));
      const factor = transform.k / before.k;
      before = transform;
      if (points.length) move(factor, atX, atY, now[0] - atX, now[1] - atY);
    })
    .on("end", () => (canvas.__zoom = before = d3.zoomIdentity));
  d3.select(canvas).call(zoom).on("dblclick.zoom", null);
}
