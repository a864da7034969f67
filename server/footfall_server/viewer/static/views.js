// A site's camera views. Boxes are drawn only with the picture that they belong to.

import * as paint from "./paint.js";

const MOST_VIEWS = 16;

export class Views {
  constructor(element) {
    this.element = element;
  }

  open(site) {
    Object.assign(this, { site, canvases: new Map() });
    this.element.replaceChildren();
  }

  show(frame) {
    if (!frame.views.size) return;
    for (const camera of (this.site.cameras ?? []).slice(0, MOST_VIEWS)) {
      const [view, picture] = [frame.views.get(camera.name), frame.pictures.get(camera.name)];
      if (view && this.site.pictures && !picture) continue;
      const canvas = this.canvasOf(camera);
      const context = paint.begin(canvas);
      if (picture) context.drawImage(picture, 0, 0, canvas.clientWidth, canvas.clientHeight);
      picture?.close();
      const scaled = (width) => (x, y) => [x, y].map((side) => (side * canvas.clientWidth) / width);
      const own = (shape) => (shape.camera ?? camera.name) === camera.name;
      paint.shapes(context, this.site, frame, (shape) => own(shape) && shape.points_px?.map((point) => scaled(camera.width_px)(...point)));
      if (view) paint.boxes(context, frame, view.boxes, scaled(view.size[0]));
      paint.chip(context, view ? camera.name : `${camera.name} · no frame`, 0, 14, paint.GROUND, paint.TEXT);
    }
  }

  canvasOf(camera) {
    if (!this.canvases.has(camera.name)) {
      const canvas = this.element.appendChild(document.createElement("canvas"));
      canvas.style.aspectRatio = `${camera.width_px} / ${camera.height_px}`;
      this.canvases.set(camera.name, canvas);
    }
    return this.canvases.get(camera.name);
  }
}
