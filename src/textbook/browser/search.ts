// Search. This script and its index are fetched when the reader first asks for it.
import MiniSearch from "minisearch";

interface IndexedPage {
  url: string;
  title: string;
  lesson: number | null;
  keywords: string;
  sections: { anchor: string; heading: string; text: string }[];
}

const SITE = new URL("..", import.meta.url);
const MOST_RESULTS = 12;
const EXCERPT = 160;

/** "i.i.d." is one word, and "Poincaré" is found without its accent. */
function words(text: string): string[] {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").replace(
    /\b([a-z])\.(?=[a-z]\b)/gi,
    "$1",
  );
  return plain.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
}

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
  const pages: IndexedPage[] = await response.json();
  const sections = pages.flatMap((page) =>
    page.sections.map((section) => ({
      ...section,
      page,
      keywords: section.anchor ? "" : `${page.title} ${page.keywords}`,
    }))
  );
  const index = new MiniSearch({ fields: ["keywords", "heading", "text"], tokenize: words });
  index.addAll(sections.map((section, id) => ({ ...section, id })));

  const input = dialog.querySelector("input")!;
  const show = () => {
    const results = index.search(input.value, {
      combineWith: "AND",
      prefix: true,
      fuzzy: (term) => term.length > 4 && 0.2,
      boost: { keywords: 6, heading: 2 },
      boostDocument: (id) => sections[id].page.lesson ? 3 : 1,
    });
    dialog.querySelector("[role=status]")!.textContent = input.value.trim() &&
      `${results.length || "No"} matching section${results.length === 1 ? "" : "s"}`;
    dialog.querySelector("ol")!.replaceChildren(
      ...results.slice(0, MOST_RESULTS).map(({ id, terms }) => {
        const { page, anchor, heading, text } = sections[id];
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
