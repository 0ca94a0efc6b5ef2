/** The practice page: deals questions from the chosen lessons, and shows the reader's progress. */

import { outcomeOf, reset, watch } from "./questions/progress.ts";
import { startQuestion, startQuestions } from "./questions/questions.ts";
import { nextVersion } from "./questions/versions.ts";

const part = (name: string) => document.querySelector<HTMLElement>(`.practice-${name}`)!;
const isSolved = (key: string) => outcomeOf(key) === "solved";

const lessons = [...document.querySelectorAll(".practice li")].map((row) => {
  const link = row.querySelector("a")!;
  const box = row.querySelector("input")!;
  box.ariaLabel = link.textContent;
  box.addEventListener("change", showProgress);
  return {
    box,
    link,
    marks: row.querySelector(".practice-marks")!,
    keys: link.dataset.keys!.split(" "),
  };
});
const chosen = () => lessons.filter(({ box }) => box.checked);

/** The questions dealt in this round, in order. None comes twice until all have come once. */
let dealt: string[] = [];

function showProgress(): void {
  for (const { marks, keys } of lessons) {
    marks.ariaLabel = tally(keys);
    marks.replaceChildren(...keys.map((key) => {
      const mark = document.createElement("span");
      mark.dataset.outcome = outcomeOf(key) ?? "";
      return mark;
    }));
  }
  const keys = chosen().flatMap((lesson) => lesson.keys);
  part("total").textContent = keys.length ? tally(keys) : "Choose a lesson.";
  part("all").textContent = keys.length ? "Choose none" : "Choose all";
}

function tally(keys: string[]): string {
  const missed = keys.filter((key) => outcomeOf(key) === "missed").length;
  const solved = `${keys.filter(isSolved).length} of ${keys.length} solved`;
  return missed ? `${solved}, ${missed} to revisit` : solved;
}

/** Missed questions first, then those not yet tried, then the solved; at random within each. */
function pick(keys: string[]): string {
  if (keys.every((key) => dealt.includes(key))) dealt = keys.length > 1 ? dealt.slice(-1) : [];
  const waiting = keys.filter((key) => !dealt.includes(key));
  const pile = ["missed", undefined, "solved"]
    .map((outcome) => waiting.filter((key) => outcomeOf(key) === outcome))
    .find((pile) => pile.length)!;
  return pile[Math.floor(Math.random() * pile.length)];
}

async function deal(): Promise<void> {
  const keys = chosen().flatMap((lesson) => lesson.keys);
  if (!keys.length) return lessons[0]?.box.focus();
  const key = pick(keys);
  const { link } = lessons.find((lesson) => lesson.keys.includes(key))!;
  const table = part("table");
  try {
    const question = await nextVersion(link.href, key);
    dealt.push(key);
    const source = link.cloneNode(true) as HTMLAnchorElement;
    source.hash = key.split("/")[1];
    const caption = document.createElement("p");
    caption.className = "practice-source";
    caption.append("From ", source);
    table.replaceChildren(caption, question);
    startQuestion(question, link.href);
  } catch {
    table.textContent = "Could not load the question. Check your connection and try again.";
  }
  table.focus({ preventScroll: true });
  table.scrollIntoView();
}

part("deal").addEventListener("click", deal);
part("next").addEventListener("click", deal);
part("all").addEventListener("click", () => {
  const checked = !chosen().length;
  for (const { box } of lessons) box.checked = checked;
  showProgress();
});
part("reset").addEventListener("click", () => {
  if (!confirm("Forget which questions you have solved and missed, in every lesson?")) return;
  dealt = [];
  part("table").replaceChildren();
  reset();
});
startQuestions(part("table"));
watch(showProgress);
