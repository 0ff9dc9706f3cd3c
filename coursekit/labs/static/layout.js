// Where each panel lies on the canvas. Lengths in capitals are in em.

const NARROWEST = 18; // a panel with less room goes on the next row
const [TALLEST, TALLEST_STACKED] = [22, 20];
const [ABOVE, BELOW, RIGHT, USUAL_GUTTER] = [1.7, 2.9, 0.6, 3.4];

const widest = (pen, ticks) => Math.max(1, ...ticks.map(([, text]) => pen.measureText(text).width));
const slope = ({ xlim, ylim }) => Math.abs((ylim[1] - ylim[0]) / (xlim[1] - xlim[0]));

// A panel's axes within its share of the canvas, with the maps between data and pixels.
function place(pen, panel, [x, y, width, height], em) {
  const [[x0, x1], [y0, y1]] = [panel.xlim, panel.ylim];
  // Steps of 0.8 em, so that the axes hold still when a tick label changes a little.
  const tickRoom = Math.min(0.8 * em * Math.max(Math.ceil(widest(pen, panel.yticks) / (0.8 * em)), 2), 0.42 * width);
  const gutter = tickRoom + (panel.ylabel ? 1.8 : 0.6) * em;
  const room = [Math.max(width - gutter - RIGHT * em, em), Math.max(height - (ABOVE + BELOW) * em, em)];
  const w = Math.min(room[0], room[1] / (panel.equal ? slope(panel) : 0.5));
  const h = panel.equal ? w * slope(panel) : Math.min(room[1], 1.5 * w);
  const [left, top] = [x + gutter + (room[0] - w) / 2, y + ABOVE * em + (room[1] - h) / 2];
  const within = (value) => Math.min(Math.max(value, 0), 1);
  return {
    panel, left, top, w, h, gutter, tickRoom,
    span: [x, x + width],
    toPixels: ([x, y]) => [left + (w * (x - x0)) / (x1 - x0), top + (h * (y1 - y)) / (y1 - y0)],
    toData: ([u, v]) => [x0 + (x1 - x0) * within((u - left) / w), y1 - (y1 - y0) * within((v - top) / h)],
    holds: ([u, v]) => u >= left - 8 && u <= left + w + 8 && v >= top - 8 && v <= top + h + 8,
  };
}

// A slide fixes the height. Elsewhere the panels wrap, and the canvas is as tall as they need.
function layOut(pen, panels, width, fixedHeight, em) {
  const fit = Math.max(Math.floor(width / (NARROWEST * em)), 1);
  const columns = fixedHeight ? panels.length : Math.min(fit, panels.length);
  const boxes = [];
  let height = 0;
  for (let first = 0; first < panels.length; first += columns) {
    const row = panels.slice(first, first + columns);
    const share = width / row.length;
    const across = share - (USUAL_GUTTER + RIGHT) * em;
    const wanted = row.map((panel) =>
      Math.max(across * (panel.equal ? slope(panel) : 0.8), 1.3 * em * panel.yticks.length));
    const tallest = (columns < panels.length ? TALLEST_STACKED : TALLEST) * em;
    const rowHeight = fixedHeight || Math.round(Math.min(Math.max(...wanted), tallest) + (ABOVE + BELOW) * em);
    boxes.push(...row.map((panel, i) => place(pen, panel, [i * share, height, share, rowHeight], em)));
    height += rowHeight;
  }
  return { boxes, height };
}
