// The one player: loads a figure's frames as it nears the screen, and works its controls.

import { type Frames, settingAt } from "./frames.ts";
import { createView, prefersStillness } from "./view.ts";

const POUR_FRAMES = 25;
const RUNS = ["press", "step", "reveal"];

export function startFigures(root: ParentNode): void {
  for (const figure of root.querySelectorAll<HTMLElement>("figure[data-frames]")) {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      load(figure);
    }, { rootMargin: "500px" });
    observer.observe(figure);
  }
}

async function load(figure: HTMLElement) {
  try {
    const response = await fetch(figure.dataset.frames!);
    play(figure, await response.json());
    figure.dataset.ready = "";
  } catch {
    figure.dataset.failed = "";
    figure.querySelector(".fig-notice")!.textContent =
      "The controls could not be loaded. Reload the page to try again.";
  }
}

function shuffled(size: number): number[] {
  const order: number[] = [];
  for (let i = 0; i < size; i++) order.splice(Math.floor(Math.random() * (i + 1)), 0, i);
  return order;
}

function play(figure: HTMLElement, frames: Frames) {
  const { controls } = frames;
  const show = createView(figure, frames);
  const setting = settingAt(frames, "start");
  const inputs = [...figure.querySelectorAll<HTMLInputElement>("input[data-control]")];
  const buttons = [...figure.querySelectorAll<HTMLElement>("button[data-control]")];
  const notice = figure.querySelector(".fig-notice")!;
  const readouts = figure.querySelector(".fig-readouts")!;
  const reflected = new Map<HTMLInputElement, number>();
  const pools: Record<string, number[]> = {};
  /** A control that is moving by itself: played, or pouring out many presses. */
  let motion:
    | { name: string; goal: number; timer: ReturnType<typeof setInterval>; played: boolean }
    | undefined;

  const last = (name: string) => controls[name].size - 1;

  function update(glide = false) {
    // A screen reader hears where a motion ends, not each step of it.
    readouts.setAttribute("aria-busy", `${!!motion}`);
    show(setting, glide);
    inputs.forEach(reflectInput);
    buttons.forEach(reflectButton);
    const spent = Object.keys(controls).find((c) => controls[c].done && setting[c] === last(c));
    const message = spent ? controls[spent].done! : "";
    if (notice.innerHTML !== message) notice.innerHTML = message;
  }

  function reflectInput(input: HTMLInputElement) {
    const name = input.dataset.control!;
    if (input.type !== "range" || reflected.get(input) === setting[name]) return;
    reflected.set(input, setting[name]);
    const shown = input.nextElementSibling!;
    input.value = `${setting[name]}`;
    input.style.setProperty("--filled", `${setting[name] / last(name)}`);
    shown.innerHTML = controls[name].texts[setting[name]];
    input.setAttribute("aria-valuetext", shown.textContent!);
  }

  function reflectButton(button: HTMLElement) {
    const { control: name = "", by, play } = button.dataset;
    // Not `disabled`, which would throw away the keyboard's focus.
    if (by) button.setAttribute("aria-disabled", `${setting[name] === (+by > 0 ? last(name) : 0)}`);
    if (controls[name].kind === "reveal") button.setAttribute("aria-pressed", `${!!setting[name]}`);
    if (play !== undefined) button.textContent = motion?.name === name ? "Pause" : "Play";
  }

  function halt() {
    clearInterval(motion?.timer);
    // Presses that were still pouring out all count.
    if (motion && !motion.played) setting[motion.name] = motion.goal;
    motion = undefined;
  }

  function travel(name: string, goal: number, stride: number, pause: number, played: boolean) {
    const advance = () => {
      setting[name] = Math.min(setting[name] + stride, goal);
      if (setting[name] === goal) halt();
      update(pause > 200);
    };
    motion = { name, goal, played, timer: setInterval(advance, pause) };
    advance();
  }

  function restart() {
    for (const [name, { kind, start }] of Object.entries(controls)) {
      if (RUNS.includes(kind)) setting[name] = start;
    }
  }

  function drawSeed(name: string) {
    const pool = pools[name] ??= shuffled(controls[name].size);
    pool.push(setting[name] = pool.shift()!);
  }

  function read(input: HTMLInputElement) {
    const name = input.dataset.control!;
    if (input.type === "checkbox") setting[name] = +input.checked;
    else if (input.type === "range" || input.checked) setting[name] = +input.value;
  }

  function move(name: string, by: number) {
    const goal = Math.max(0, Math.min(setting[name] + by, last(name)));
    if (goal === setting[name]) return update();
    if (!prefersStillness()) {
      figure.querySelector(`[data-presses="${name}"] .fig-box-button`)
        ?.animate({ translate: ["0 0", "0 7px", "0 0"] }, 200);
      if (by > 1) return travel(name, goal, Math.ceil(by / POUR_FRAMES), 32, false);
    }
    setting[name] = goal;
    update(true);
  }

  function press(button: HTMLElement) {
    const { control: name = "", by, play } = button.dataset;
    const { kind, size, restarts } = controls[name];
    const wasPlaying = motion?.name === name;
    halt();
    if (by) return move(name, +by);
    if (play !== undefined && !wasPlaying) {
      if (setting[name] === last(name)) setting[name] = -1;
      return travel(name, last(name), 1, Math.min(700, Math.max(40, 9000 / size)), true);
    }
    if (restarts) restart();
    if (kind === "draw") drawSeed(name);
    if (kind === "reveal") setting[name] ^= 1;
    update();
  }

  for (const button of buttons) button.addEventListener("click", () => press(button));
  for (const input of inputs) {
    read(input); // the reader may have moved it while the frames were on their way
    input.addEventListener("input", () => {
      halt();
      read(input);
      if (controls[input.dataset.control!].restarts) restart();
      update(input.type !== "range");
    });
  }
  // The button on the box is a picture of the control's first real one.
  figure.addEventListener("click", ({ target }) => {
    const name = (target as Element).closest<HTMLElement>("[data-presses]")?.dataset.presses;
    if (name) press(buttons.find((button) => button.dataset.control === name)!);
  });
  addEventListener("beforeprint", () => show(settingAt(frames, "printed")));
  addEventListener("afterprint", () => show(setting));

  for (const name in controls) if (controls[name].kind === "draw") drawSeed(name);
  update();
}
