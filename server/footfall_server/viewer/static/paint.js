// Colours and marks that the map and the camera views share. `at(x, y)` gives a place on the canvas.

export const PALETTE = [
  "#f48fb1", "#38bdf8", "#fb923c", "#4ade80", "#e879f9", "#fadc28", "#ff6369",
  "#2de2d0", "#a08cff", "#bef250", "#ffd0a0", "#6e9bff", "#c8ebff",
];
export const [GROUND, MUTED, TEXT] = ["#0d1117", "#94a1b3", "#ecf1f7"];
export const MOST_LABELS = 200;
export const colourOf = (id) => PALETTE[id % PALETTE.length];

// Clears the canvas at its size on screen, and returns a context that counts in CSS pixels.
export function begin(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
}

export function chip(context, text, x, y, paper, ink = GROUND, size = 11) {
  context.font = `600 ${size}px system-ui, sans-serif`;
  const width = context.measureText(text).width + size * 0.8;
  const left = Math.max(x - width / 2, x >= 0 ? 4 : -Infinity);
  context.beginPath();
  context.roundRect(left, y - size * 0.75, width, size * 1.5, size * 0.75);
  context.fillStyle = paper;
  context.fill();
  context.fillStyle = ink;
  context.fillText(text, left + width / 2, y + 0.5);
}

export function boxes(context, frame, corners, at) {
  const shown = [];
  const { clientWidth, clientHeight } = context.canvas;
  frame.ids.forEach((id, row) => {
    const [left, top] = at(corners[4 * row], corners[4 * row + 1]);
    const [right, bottom] = at(corners[4 * row + 2], corners[4 * row + 3]);
    if (right > 0 && bottom > 0 && left < clientWidth && top < clientHeight) {
      shown.push({ id, left, top, width: right - left, height: bottom - top, seen: frame.observed[row] });
    }
  });
  for (const { id, left, top, width, height, seen } of shown) {
    context.globalAlpha = seen ? 1 : 0.4;
    context.strokeStyle = context.fillStyle = colourOf(id);
    context.lineWidth = height > 40 ? 1.5 : 1;
    if (height < 10) context.fillRect(left, top, Math.max(width, 1.5), Math.max(height, 2));
    else context.strokeRect(left, top, width, height);
  }
  context.globalAlpha = 1;
  const labelled = shown.filter(({ height }) => height > 22).sort((a, b) => a.height - b.height);
  for (const { id, left, top, width, height } of labelled.slice(-MOST_LABELS)) {
    chip(context, id, left + width / 2, top - 8, colourOf(id), GROUND, height > 70 ? 11 : 9);
  }
}

// The site's masks, zones and lines for which `pointsOf` gives places on the canvas.
export function shapes(context, site, frame, pointsOf) {
  const figures = new Map([
    ...frame.zones.map(([name, inside]) => [name, ` · ${inside}`]),
    ...frame.lines.map(([name, forward, backward]) => [name, ` · ${forward} / ${backward}`]),
  ]);
  for (const [kind, colour] of [["masks", "#546277"], ["zones", PALETTE[1]], ["lines", PALETTE[5]]]) {
    for (const shape of site[kind]) {
      const points = pointsOf(shape);
      if (!points) continue;
      context.beginPath();
      points.forEach((point) => context.lineTo(...point));
      context.closePath();
      context.fillStyle = `${colour}${kind === "masks" ? "80" : "1f"}`;
      context.fill();
      if (kind === "lines") forwardArrow(context, ...points);
      Object.assign(context, { strokeStyle: colour, lineWidth: kind === "lines" ? 2 : 1.25 }).stroke();
      const xs = points.map(([x]) => x);
      const top = Math.min(...points.map(([, y]) => y));
      const label = shape.name + (figures.get(shape.name) ?? "");
      chip(context, label, (Math.min(...xs) + Math.max(...xs)) / 2, top - 12, GROUND, colour, 12);
    }
  }
}

function forwardArrow(context, [x0, y0], [x1, y1]) {
  const scale = 7 / Math.hypot(x1 - x0, y1 - y0);
  const [x, y, dx, dy] = [(x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) * scale, (y1 - y0) * scale];
  context.moveTo(x + dx, y + dy);
  context.lineTo(x - 1.6 * dy, y + 1.6 * dx);
  context.lineTo(x - dx, y - dy);
}

export function sparkline(canvas, values, colour) {
  const context = begin(canvas);
  const [width, height, most] = [canvas.clientWidth, canvas.clientHeight, Math.max(...values, 1e-9)];
  context.moveTo(width, height);
  values.toReversed().forEach((value, age) => context.lineTo(width * (1 - age / 59), height * (1 - (0.45 * value) / most)));
  context.lineTo(width * (1 - (values.length - 1) / 59), height);
  context.fillStyle = `${colour}24`;
  context.fill();
}
