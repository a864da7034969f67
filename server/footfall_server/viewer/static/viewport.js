// Pan and zoom over a rectangle of the world.

const MARGIN = 36;

export class Viewport {
  constructor(canvas, onChange) {
    this.canvas = canvas;
    this.reset();
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const zoom = Math.min(Math.max(this.zoom * Math.exp(-event.deltaY / 400), 0.5), 400);
      const from = [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2];
      this.pan = this.pan.map((pan, axis) => from[axis] + ((pan - from[axis]) * zoom) / this.zoom);
      this.zoom = zoom;
      onChange();
    }, { passive: false });
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (!event.buttons) return;
      this.pan = [this.pan[0] + event.movementX, this.pan[1] + event.movementY];
      onChange();
    });
    canvas.addEventListener("dblclick", () => { this.reset(); onChange(); });
    new ResizeObserver(onChange).observe(canvas);
  }

  reset() {
    this.zoom = 1;
    this.pan = [0, 0];
  }

  // `at(x, y)` for these bounds, and the pixels in one unit. On the floor, y points up.
  project([left, low, right, high], yUp) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = this.zoom * Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (high - low));
    const down = yUp ? -scale : scale;
    const x0 = width / 2 + this.pan[0] - (scale * (left + right)) / 2;
    const y0 = height / 2 + this.pan[1] - (down * (low + high)) / 2;
    return { at: (x, y) => [x0 + x * scale, y0 + y * down], scale };
  }
}
