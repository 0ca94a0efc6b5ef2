/** Grades self-checks. Their hints, solutions and choices open without any script. */

import { type Grade, grade } from "./grading.ts";
import { type Outcome, outcomeOf, record, watch } from "./progress.ts";
import { nextVersion } from "./versions.ts";

const VERDICTS: Record<Grade, string> = {
  right: "Right.",
  rough: "Close. Give more digits.",
  wrong: "Not quite. Try again, or open the hint.",
  unreadable: "Type one number, such as 0.25, 1/4 or 25%.",
};
const STATUSES = { solved: "Solved", missed: "To revisit" };

export function startQuestions(root: ParentNode): void {
  for (const question of root.querySelectorAll<HTMLElement>(".question")) {
    startQuestion(question, location.href);
  }
  watch(() => root.querySelectorAll<HTMLElement>(".question").forEach(showStatus));
}

/** Bring one question to life. `lesson` is the address of the page that it belongs to. */
export function startQuestion(question: HTMLElement, lesson: string): void {
  const key = question.dataset.key!;
  const form = question.querySelector<HTMLFormElement>(".question-form");
  // Once the reader has seen the answer, further tries say nothing about what they know.
  let settled = false;
  const conclude = (outcome: Outcome, isFinal: boolean) => {
    if (!settled) record(key, outcome);
    settled ||= isFinal;
  };
  const say = (text: string, tone = "") => {
    const verdict = question.querySelector<HTMLElement>("[role=status]")!;
    verdict.textContent = text;
    question.dataset.tone = tone;
  };
  const onClick = (selector: string, act: (element: HTMLButtonElement) => void) => {
    for (const element of question.querySelectorAll<HTMLButtonElement>(selector)) {
      element.addEventListener("click", () => act(element));
    }
  };

  onClick(".question-solution > summary", () => settled = true);
  onClick(".right > summary", () => conclude("solved", true));
  onClick(".wrong > summary", () => conclude("missed", true));
  onClick(".question-report button", (button) => {
    const outcome = button.value as Outcome;
    record(key, outcome);
    say(`Marked: ${STATUSES[outcome].toLowerCase()}.`);
  });
  onClick(".question-another", async () => {
    try {
      const another = await nextVersion(lesson, key);
      another.id = question.id;
      question.replaceWith(another);
      startQuestion(another, lesson);
      another.tabIndex = -1;
      another.focus(); // on the question, not its field, so that the new numbers are read first
    } catch {
      say("Could not load another. Check your connection and try again.");
    }
  });
  form?.addEventListener("input", () => say(""));
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    const { value, tolerance, percent } = form.dataset;
    const answer = { value: Number(value), tolerance: Number(tolerance), percent: !!percent };
    const result = grade(form.querySelector("input")!.value, answer);
    const isUncounted = result === "right" && settled && outcomeOf(key) !== "solved";
    say(
      isUncounted ? "Right. Solve it without the solution to mark it solved." : VERDICTS[result],
      result,
    );
    if (result === "right") conclude("solved", true);
    if (result === "wrong") conclude("missed", false);
  });
  showStatus(question);
}

function showStatus(question: HTMLElement): void {
  const outcome = outcomeOf(question.dataset.key!);
  question.dataset.outcome = outcome ?? "";
  question.querySelector(".question-status")!.textContent = outcome ? STATUSES[outcome] : "";
}
