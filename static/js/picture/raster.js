// Hairlines written straight into pixels. With no GPU, a canvas strokes a few thousand lines a frame;
// this does tens of thousands.
"use strict";

// `cover` is from 0 to 256. Red and blue are mixed in one multiplication, and green in another.
function mixInk(under, ink, cover) {
  const redBlue = (Math.imul(under & 0xff00ff, 256 - cover) + Math.imul(ink & 0xff00ff, cover)) >>> 8;
  const green = (Math.imul(under & 0xff00, 256 - cover) + Math.imul(ink & 0xff00, cover)) >>> 8;
  return 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
}

class Raster {
  static #MOST_PIXELS = 2_300_000;
  #lastColumn = -1;
  #lastEnd = 0;
  #repeats = 0;
  canvas = document.createElement("canvas");

  // Sizes are in CSS pixels, as are all the places given to `line` and `dot`.
  clear(width, height, paper) {
    this.scale = width * height * devicePixelRatio ** 2 > Raster.#MOST_PIXELS ? 1 : devicePixelRatio;
    [width, height] = [Math.ceil(width * this.scale), Math.ceil(height * this.scale)];
    if (width !== this.width || height !== this.height) {
      this.width = this.canvas.width = width;
      this.height = this.canvas.height = height;
      this.image = new ImageData(width, height);
      this.pixels = new Int32Array(this.image.data.buffer);
    }
    this.pixels.fill(paper);
    this.#lastColumn = -1;
  }

  // The line grows stronger toward its end, which keeps the levels apart where they are solid.
  line(fromX, fromY, toX, toY, ink, strength) {
    const { scale, width, height } = this;
    if (Math.abs(toX - fromX) * scale < 1 && fromY < toY) {
      this.#drop(Math.floor(toX * scale), fromY * scale, toY * scale, ink, strength);
    } else if (Math.abs(toY - fromY) >= Math.abs(toX - fromX)) {
      this.#sweep(fromY * scale, toY * scale, fromX * scale, toX * scale, height, width, width, 1, ink, strength);
    } else {
      this.#sweep(fromX * scale, toX * scale, fromY * scale, toY * scale, width, height, 1, width, ink, strength);
    }
  }

  // Most edges of a large tree fall straight down, within one column of pixels.
  // A third edge in one place is left out, which saves time and keeps a dense level from going flat.
  #drop(column, from, to, ink, strength) {
    const { pixels, width } = this;
    this.#repeats = column === this.#lastColumn && to === this.#lastEnd ? this.#repeats + 1 : 0;
    this.#lastColumn = column;
    this.#lastEnd = to;
    if (this.#repeats > 1 || column < 0 || column >= width) return;
    const first = Math.max(Math.round(from), 0) | 0;
    const end = (Math.min(Math.round(to), this.height) | 0) * width;
    const gain = ((32768 * strength) / (to - from)) | 0;
    let cover = (32768 * strength + (first - from) * gain) | 0;
    for (let at = (first * width + column) | 0; at < end; at += width, cover += gain) {
      pixels[at] = mixInk(pixels[at], ink, cover >> 8);
    }
  }

  // Draws a line one pixel at a time along its longer axis, and shares the ink between two pixels across it.
  #sweep(from, to, fromAcross, toAcross, length, breadth, stride, strideAcross, ink, strength) {
    const { pixels } = this;
    const first = Math.max(Math.round(Math.min(from, to)), 0) | 0;
    const end = Math.min(Math.round(Math.max(from, to)), length) | 0;
    const slope = (toAcross - fromAcross) / (to - from);
    const gain = (128 * strength) / (to - from);
    let across = fromAcross + (first + 0.5 - from) * slope - 0.5;
    let cover = 128 * strength + (first + 0.5 - from) * gain;
    for (let along = first; along < end; along++, across += slope, cover += gain) {
      if (across < 0 || across >= breadth - 1) continue;
      const near = across | 0;
      const at = along * stride + near * strideAcross;
      const far = ((across - near) * cover) | 0;
      pixels[at] = mixInk(pixels[at], ink, (cover | 0) - far);
      pixels[at + strideAcross] = mixInk(pixels[at + strideAcross], ink, far);
    }
  }

  dot(x, y, side, ink) {
    const { scale, width, height, pixels } = this;
    side = Math.round(side * scale);
    const left = Math.round(x * scale - side / 2);
    const top = Math.round(y * scale - side / 2);
    if (left < 0 || top < 0 || left + side > width || top + side > height) return;
    for (let row = top; row < top + side; row++) {
      for (let at = row * width + left, end = at + side; at < end; at++) pixels[at] = ink | 0xff000000;
    }
  }

  showOn(context) {
    if (this.scale === devicePixelRatio) return context.putImageData(this.image, 0, 0);
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
    context.drawImage(this.canvas, 0, 0, this.width / this.scale, this.height / this.scale);
  }
}
