// Search. This script and its index are fetched when the reader first asks for it.
import { createSearch } from "./ranking.ts";

const SITE = new URL("..", import.meta.url);
const MOST_RESULTS = 12;
const EXCERPT = 160;

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** The text around the first match, with the matches marked. Terms are letters and digits only. */
function excerpt(text: string, terms: string[]): (Node | string)[] {
  const found = new RegExp(`(?<![\\p{L}\\p{N}])(${terms.join("|")})`, "iu");
  const start = text.lastIndexOf(" ", Math.max(text.search(found) - EXCERPT / 4, 0)) + 1;
  const end = text.indexOf(" ", start + EXCERPT);
  const shown = (start ? "…" : "") + (end < 0 ? text.slice(start) : text.slice(start, end) + "…");
  return shown.split(found).map((piece, index) => index % 2 ? element("mark", piece) : piece);
}

async function connect(dialog: HTMLDialogElement) {
  const response = await fetch(new URL("search.json", SITE));
  const search = createSearch(await response.json());

  const input = dialog.querySelector("input")!;
  const show = () => {
    const results = search(input.value);
    dialog.querySelector("[role=status]")!.textContent = input.value.trim() &&
      `${results.length || "No"} matching section${results.length === 1 ? "" : "s"}`;
    dialog.querySelector("ol")!.replaceChildren(
      ...results.slice(0, MOST_RESULTS).map(({ page, anchor, heading, text, terms }) => {
        const where = [page.lesson && `Lesson ${page.lesson}`, anchor && page.title].filter(
          Boolean,
        );
        const link = element(
          "a",
          element("small", where.join(" · ")),
          element("strong", heading),
          element("span", ...excerpt(text, terms)),
        );
        link.setAttribute("href", new URL(page.url + (anchor && `#${anchor}`), SITE).href);
        return element("li", link);
      }),
    );
  };
  input.addEventListener("input", show);
  show();

  dialog.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops: HTMLElement[] = [input, ...dialog.querySelectorAll("a")];
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
  });
}

let started: Promise<void> | undefined;

export function startSearch(dialog: HTMLDialogElement): Promise<void> {
  return started ??= connect(dialog);
}
