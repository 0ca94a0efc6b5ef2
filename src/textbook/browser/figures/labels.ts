// Where each mark's label goes: on the mark, inside the panel, and clear of the other labels.

import { type Mark, SPAN } from "./frames.ts";
import { onPanel, outlineOf, rowsOf } from "./shapes.ts";

const LINE = 16;
const LETTER = 6.6;
const CLEARANCE = 6;

/** How far a label on each side lies from its point, in halves of its own width and height. */
const SIDES: Record<string, number[]> = {
  above: [0, -1],
  below: [0, 1],
  left: [-1, 0],
  right: [1, 0],
  centre: [0, 0],
  "above left": [-1, -1],
  "above right": [1, -1],
  "below left": [-1, 1],
  "below right": [1, 1],
};

type Anchor = [x: number, y: number, side: string];
type Box = { left: number; top: number; width: number };

/** The HTML of each mark's label, or "". Text cannot be measured here, so widths are estimates. */
export function placeLabels(marks: Mark[], sizes: number[][]): string[] {
  const taken = sizes.map((): Box[] => []);
  return marks.map((mark) => {
    const anchor = mark.text && anchorOf(mark);
    if (!anchor || !onPanel(anchor[0], anchor[1])) return "";
    const [x, y] = [anchor[0] / SPAN, 1 - anchor[1] / SPAN];
    const [across, down] = SIDES[mark.side ?? anchor[2]];
    const gap = across && down ? CLEARANCE / 2 : CLEARANCE;
    const width = LETTER * mark.text.replace(/<.*?>/g, "").length;
    const [wide, narrow] = sizes.map(([w, h], screen) => {
      const left = x * w + (across - 1) * width / 2 + across * gap;
      const top = y * h + (down - 1) * LINE / 2 + down * gap;
      const box = { left: clamp(left, w - width), top: clamp(top, h - LINE), width };
      // A Label of its own was put there on purpose, and stays.
      const nudge = mark.kind === "label" ? 0 : freeLine(box, taken[screen], h);
      taken[screen].push({ ...box, top: box.top + nudge });
      return nudge;
    });
    const style = `--x:${+(100 * x).toFixed(2)};--y:${+(100 * y).toFixed(2)};--across:${across};` +
      `--down:${down};--nudge-wide:${wide}px;--nudge-narrow:${narrow}px`;
    const boxed = mark.boxed ? " fig-boxed" : "";
    return `<span class="fig-text${boxed}" style="${style}">${mark.text}</span>`;
  });
}

const clamp = (value: number, most: number) => Math.max(0, Math.min(value, most));

/** The least move up or down that takes the box clear of the others. */
function freeLine({ left, top, width }: Box, others: Box[], height: number): number {
  const rivals = others.filter((box) => left < box.left + box.width && box.left < left + width);
  const moves = [0, ...rivals.flatMap((box) => [box.top - LINE - top, box.top + LINE - top])];
  const free = moves.filter((move) =>
    top + move >= 0 && top + move <= height - LINE &&
    rivals.every((box) => Math.abs(box.top - top - move) > LINE - 1)
  );
  return Math.round(free.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0);
}

function anchorOf(mark: Mark): Anchor | undefined {
  const rows = mark.kind === "ellipse" ? outlineOf(mark) : rowsOf(mark);
  if (!rows.length) return;
  const [x, y, x2, y2] = rows[mark.anchor ?? 0] ?? [];
  switch (mark.kind) {
    case "label":
      return [x, y, "centre"];
    case "rule":
      return x === x2 ? [x, SPAN, x > 0.7 * SPAN ? "left" : "right"] : [SPAN, y, "above"];
    case "segments":
      return [(x + x2) / 2, (y + y2) / 2, beside([x, y], [x2, y2])];
    case "arrows":
      return [x2, y2, y2 < y ? "below" : y2 > y ? "above" : x2 < x ? "left" : "right"];
    case "band":
      return [(clamp(x, SPAN) + clamp(x2, SPAN)) / 2, clamp(y2, SPAN), "below"];
    case "bars":
      return highest(rows.map(([left, , right, top]) => [(left + right) / 2, clamp(top, SPAN)]));
    default:
      if (mark.anchor === undefined) return highest(mark.upto ? rows.slice(-1) : rows);
      return [x, clamp(y, SPAN), beside(rows[mark.anchor - 1], rows[mark.anchor + 1])];
  }
}

/** The side of a sloping line on which level text does not cross it. */
function beside(before?: number[], after?: number[]): string {
  if (!before || !after) return "above";
  const slope = (after[1] - before[1]) / (after[0] - before[0]);
  if (Math.abs(slope) === Infinity) return "right";
  return slope > 0.4 ? "above left" : slope < -0.4 ? "above right" : "above";
}

/** The highest point on the panel; of a flat top, the middle. */
function highest(rows: number[][]): Anchor | undefined {
  const visible = rows.filter(([x, y]) => onPanel(x, y));
  const top = visible.reduce((most, [, y]) => Math.max(most, y), 0);
  const peaks = visible.filter(([, y]) => y === top);
  if (peaks.length) return [peaks[peaks.length >> 1][0], top, "above"];
}
