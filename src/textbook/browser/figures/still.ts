// Draws a figure's default frame and its legends at build time: JSON in, JSON out.

import { draw, drawMark, sampleOf } from "./draw.ts";
import { type Frames, type Look, marksAt, settingAt } from "./frames.ts";

const input: { frames: string; legends: Look[][] } = await new Response(Deno.stdin.readable).json();
const frames: Frames = JSON.parse(input.frames);
const { panels, readouts } = draw(frames, marksAt(frames, settingAt(frames, "printed")));
const samples = input.legends.map((looks) =>
  looks.map((look) => drawMark(frames.name, sampleOf({ ...look, text: "", key: "" })))
);
console.log(JSON.stringify({ panels: panels.map((marks) => marks.join("")), readouts, samples }));
