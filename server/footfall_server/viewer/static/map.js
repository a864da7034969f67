// The main canvas: a floor plan, or one camera's frame of any size.

import * as paint from "./paint.js";
import { Viewport } from "./viewport.js";

const TRAIL_S = 3;
const MOST_TRAILS = 400;

export class TrackMap {
  constructor(canvas) {
    this.canvas = canvas;
    this.viewport = new Viewport(canvas, () => this.redraw());
    this.open(null);
  }

  open(site) {
    Object.assign(this, { site, frame: null, picture: null, trails: new Map(), seen: [Infinity, Infinity, -Infinity, -Infinity] });
    this.viewport.reset();
  }

  show(frame) {
    this.frame = frame;
    if (frame.pictures.get("")) {
      this.picture?.close();
      this.picture = frame.pictures.get("");
    }
    const { places, onFloor, time } = frame;
    const trails = new Map();
    frame.ids.forEach((id, row) => {
      const [x, y] = onFloor ? places.subarray(2 * row) : [(places[4 * row] + places[4 * row + 2]) / 2, places[4 * row + 3]];
      const trail = this.trails.get(id) ?? [];
      while (trail.length && Math.abs(time - trail[0][2]) > TRAIL_S) trail.shift();
      trail.push([x, y, time]);
      trails.set(id, trail);
      const seen = this.seen;
      this.seen = [Math.min(seen[0], x), Math.min(seen[1], y), Math.max(seen[2], x), Math.max(seen[3], y)];
    });
    this.trails = trails;
    this.redraw();
  }

  redraw() {
    this.pending ||= requestAnimationFrame(() => {
      this.pending = 0;
      const context = paint.begin(this.canvas);
      if (!this.frame) return;
      if (this.frame.onFloor) this.drawFloor(context);
      else this.drawFrame(context);
      this.canvas.dataset.drawn = Number(this.canvas.dataset.drawn ?? 0) + 1;
    });
  }

  // Without a site or a frame size, the view widens to everyone seen.
  around(margin) {
    return this.seen[0] > this.seen[2] ? [0, 0, 10, 10] : this.seen.map((side, index) => side + (index < 2 ? -margin : margin));
  }

  drawFloor(context) {
    const { site, frame } = this;
    const floor = site.floor ? [site.floor.x_m[0], site.floor.y_m[0], site.floor.x_m[1], site.floor.y_m[1]] : this.around(2);
    const reach = 0.15 * Math.max(floor[2] - floor[0], floor[3] - floor[1]);
    const cameras = (site.cameras ?? []).map((camera) => ({
      ...camera,
      place: [0, 1].map((axis) => Math.min(Math.max(camera.position_m[axis], floor[axis] - reach), floor[axis + 2] + reach)),
    }));
    const bounds = floor.map((side, index) => (index < 2 ? Math.min : Math.max)(side, ...cameras.map(({ place }) => place[index % 2])));
    const { at, scale } = this.viewport.project(bounds, true);
    drawGrid(context, floor, at, scale);
    cameras.forEach((camera) => drawCamera(context, camera, at(...camera.place), frame));
    paint.shapes(context, site, frame, (shape) => shape.points_m?.map((point) => at(...point)));
    const shown = this.drawTrails(context, at);
    const radius = Math.min(Math.max(0.24 * scale, 1.5), 14);
    const labelled = shown <= paint.MOST_LABELS && radius > 5;
    frame.ids.forEach((id, row) => {
      const [x, y] = at(frame.places[2 * row], frame.places[2 * row + 1]);
      const colour = paint.colourOf(id);
      if (x < -20 || y < -20 || x > this.canvas.clientWidth + 20 || y > this.canvas.clientHeight + 20) return;
      context.globalAlpha = frame.observed[row] ? 1 : 0.45;
      if (labelled) paint.chip(context, id, x, y, colour, paint.GROUND, Math.min(Math.max(radius * 1.15, 10), 14));
      else Object.assign(context, { fillStyle: colour }).fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    });
  }

  drawFrame(context) {
    const { site, frame } = this;
    const bounds = frame.frameSize ? [0, 0, ...frame.frameSize] : site.frame_px ? [0, 0, ...site.frame_px] : this.around(200);
    const { at, scale } = this.viewport.project(bounds, false);
    const area = [...at(bounds[0], bounds[1]), (bounds[2] - bounds[0]) * scale, (bounds[3] - bounds[1]) * scale];
    Object.assign(context, { fillStyle: "#212935" }).fillRect(...area);
    if (this.picture) {
      context.globalAlpha = 0.8;
      context.drawImage(this.picture, ...area);
      context.globalAlpha = 1;
    }
    const growth = frame.frameSize && site.frame_px ? frame.frameSize[0] / site.frame_px[0] : 1;
    paint.shapes(context, site, frame, (shape) => shape.points_px?.map(([x, y]) => at(x * growth, y * growth)));
    this.drawTrails(context, at);
    paint.boxes(context, frame, frame.places, at);
  }

  // Returns how many tracks are on screen. In a larger crowd, trails would hide the people.
  drawTrails(context, at) {
    const shown = [...this.trails].filter(([, trail]) => {
      const [x, y] = at(...trail.at(-1));
      return x > 0 && y > 0 && x < this.canvas.clientWidth && y < this.canvas.clientHeight;
    });
    Object.assign(context, { lineWidth: shown.length > 80 ? 1.5 : 3, lineCap: "round" });
    for (const [id, trail] of shown.length > MOST_TRAILS ? [] : shown) {
      const fade = context.createLinearGradient(...at(...trail[0]), ...at(...trail.at(-1)));
      fade.addColorStop(0, `${paint.colourOf(id)}00`);
      fade.addColorStop(1, `${paint.colourOf(id)}c0`);
      context.beginPath();
      trail.forEach(([x, y]) => context.lineTo(...at(x, y)));
      Object.assign(context, { strokeStyle: fade }).stroke();
    }
    return shown.length;
  }
}

function drawGrid(context, [left, low, right, high], at, scale) {
  const area = [...at(left, high), (right - left) * scale, (high - low) * scale];
  Object.assign(context, { fillStyle: "#1e2632" }).fillRect(...area);
  const least = Math.max(28 / scale, (right - left) / 500, (high - low) / 500);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((length) => length >= least);
  context.beginPath();
  for (let index = Math.ceil(left / step); index * step < right; index++) {
    context.moveTo(...at(index * step, low));
    context.lineTo(...at(index * step, high));
  }
  for (let index = Math.ceil(low / step); index * step < high; index++) {
    context.moveTo(...at(left, index * step));
    context.lineTo(...at(right, index * step));
  }
  Object.assign(context, { strokeStyle: "#283242", lineWidth: 1 }).stroke();
  Object.assign(context, { strokeStyle: "#46536a" }).strokeRect(...area);
  const y = context.canvas.clientHeight - 16;
  Object.assign(context, { fillStyle: paint.MUTED, font: "12px system-ui, sans-serif" }).fillRect(16, y, step * scale, 2);
  context.fillText(`${Number(step.toPrecision(2))} m`, 40 + step * scale, y + 1);
}

function drawCamera(context, camera, [x, y], frame) {
  const trouble = frame.missing.includes(camera.name) ? "no frame" : frame.suspects.includes(camera.name) ? "knocked?" : "";
  const colour = trouble ? paint.PALETTE[6] : paint.MUTED;
  const heading = (-camera.heading_deg * Math.PI) / 180;
  const half = Math.atan(camera.width_px / 2 / camera.focal_px[0]);
  const beam = context.createRadialGradient(x, y, 0, x, y, 150);
  beam.addColorStop(0, `${colour}55`);
  beam.addColorStop(1, `${colour}00`);
  context.beginPath();
  context.moveTo(x, y);
  context.arc(x, y, 150, heading - half, heading + half);
  Object.assign(context, { fillStyle: beam }).fill();
  paint.chip(context, trouble ? `${camera.name} · ${trouble}` : camera.name, x, y, trouble ? "#8a2b30" : "#46536a", paint.TEXT);
}
