/** Reads a number as people type it, and compares it with the answer. Nothing is evaluated. */

export type Grade = "right" | "rough" | "wrong" | "unreadable";

export interface Answer {
  value: number;
  tolerance: number;
  /** The answer is shown as a percentage, so a reply may leave out the sign. */
  percent: boolean;
}

/** A value, and the worth of its last digit: zero for a fraction, which is exact. */
type Reading = [value: number, step: number];

const NOISE = 1e-12;

export function grade(typed: string, answer: Answer): Grade {
  const readings = read(typed, answer.percent).filter(([value]) => isFinite(value));
  const within = (value: number, tolerance: number) =>
    Math.abs(value - answer.value) <= tolerance + Math.abs(answer.value) * NOISE;
  if (!readings.length) return "unreadable";
  if (readings.some(([value]) => within(value, answer.tolerance))) return "right";
  const isRounded = ([value, step]: Reading) =>
    value !== 0 && step > 3 * answer.tolerance && within(value, step / 2);
  return readings.some(isRounded) ? "rough" : "wrong";
}

/** Every number that the text may mean. */
function read(typed: string, percentImplied: boolean): Reading[] {
  const text = typed
    .replace(/[¼-¾⅐-⅞]/g, " $&") // or 1½ would become 11/2
    .replace(/[⁻⁰¹²³⁴-⁹]+/g, "^$&")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−‐-—]/g, "-")
    .replace(/[⁄∕÷]/g, "/")
    .replace(/[\s\u200b]+/g, " ")
    .trim();
  const parts = /^[=≈~]? ?([-+]?) ?(.*?) ?(%|per ?cent)?\.?$/.exec(text)!;
  const sign = parts[1] === "-" ? -1 : 1;
  const units = parts[3] ? [0.01] : percentImplied ? [0.01, 1] : [1];
  return units.flatMap((unit) => scaled(unsigned(parts[2]), sign * unit));
}

function unsigned(text: string): Reading[] {
  const [above, below, ...rest] = text.split(/ ?\/ ?/);
  if (below === undefined) return scientific(text);
  if (rest.length) return [];
  const mixed = /^(\d+) (\d+)$/.exec(above);
  return scientific(below).flatMap(([bottom]) => {
    const tops = scientific(above).map(([top]) => top);
    if (mixed && +mixed[2] < bottom) tops.push(+mixed[1] * bottom + +mixed[2]);
    return tops.map((top): Reading => [top / bottom, 0]);
  });
}

function scientific(text: string): Reading[] {
  const parts = /^(?:(.+?) ?(?:e|[x×*·] ?10 ?(?:\^|\*\*))|10 ?(?:\^|\*\*)) ?[({]?([-+]?\d+)[)}]?$/
    .exec(text);
  return parts ? scaled(decimal(parts[1] ?? "1"), 10 ** +parts[2]) : decimal(text);
}

/** A comma may group thousands or start the decimals: `2,501` has two readings. */
function decimal(text: string): Reading[] {
  const conventions = [
    /^(\d*|[1-9]\d{0,2}(?:[, '’_]\d{2,3})*[, '’_]\d{3})(?:\.((?:\d{3} )*\d*))?$/,
    /^(\d*|[1-9]\d{0,2}(?:[. '’_]\d{3})+),((?:\d{3} )*\d+)$/,
    /^([1-9]\d{0,2}(?:\.\d{3}){2,})$/,
  ];
  return conventions.flatMap((convention): Reading[] => {
    const parts = convention.exec(text);
    if (!parts) return [];
    const [whole, places] = [parts[1], parts[2] ?? ""].map((part) => part.replace(/\D/g, ""));
    return [[Number(`${whole}.${places}`), 10 ** -places.length]];
  });
}

function scaled(readings: Reading[], factor: number): Reading[] {
  return readings.map(([value, step]) => [value * factor, step * Math.abs(factor)]);
}
