// Which sections answer a query, best first.
import MiniSearch, { type SearchOptions } from "minisearch";

export interface IndexedPage {
  url: string;
  title: string;
  lesson: number | null;
  keywords: string;
  sections: Section[];
}

interface Section {
  anchor: string;
  heading: string;
  text: string;
}

export interface Found extends Section {
  page: IndexedPage;
  terms: string[];
}

const FILLERS = new Set(
  "a an and are by can do does for how in is it of on or the to vs we what when why".split(" "),
);

/** "i.i.d." is one word, "Poincaré" is found without its accent, and -ize is -ise. */
function words(text: string): string[] {
  const plain = text.normalize("NFD").toLowerCase()
    .replace(/\p{M}|['’]s\b/gu, "")
    .replace(/\b([a-z])\.(?=[a-z]\b)/g, "$1")
    .replace(/iz(?=e|ation|ing)/g, "is");
  return plain.split(/[^\p{L}\p{N}]+/u).filter((word) => word && !FILLERS.has(word));
}

/** "trade-off" is also found as "tradeoff". */
const closedUp = (text: string) =>
  text.match(/\p{L}+-\p{L}+/gu)?.join(" ").replaceAll("-", "") ?? "";

/** In this form, one text holds another only if it has the same words in a row. */
const phrase = (text: string) => ` ${words(text).join(" ")}`;

/** Lessons come first, and notes for contributors last. */
function standing({ lesson, url }: IndexedPage): number {
  return lesson ? 3 : url.startsWith("contributing/") ? 0.3 : 1;
}

/** Each of a page's keywords belongs to the section that says it most, or else to the opening. */
function entriesOf(page: IndexedPage) {
  const entries = page.sections.map((section) => ({
    ...section,
    page,
    keywords: section.anchor ? "" : page.title,
    named: phrase(section.heading),
    said: phrase(section.text),
  }));
  for (const keyword of page.keywords.split(",")) {
    const wanted = phrase(keyword);
    const mentions = entries.map(({ named, said }) =>
      named.includes(wanted) ? Infinity : said.split(wanted).length
    );
    const home = entries[mentions.indexOf(Math.max(...mentions))];
    if (home) home.keywords += `, ${keyword}`;
  }
  return entries;
}

export function createSearch(pages: IndexedPage[]): (query: string) => Found[] {
  const entries = pages.flatMap(entriesOf);
  const index = new MiniSearch({
    fields: ["keywords", "heading", "text"],
    tokenize: (text) => words(`${text} ${closedUp(text)}`),
  });
  index.addAll(entries.map((entry, id) => ({ ...entry, id })));

  return (query) => {
    const wanted = phrase(query);
    const options: SearchOptions = {
      tokenize: words,
      combineWith: "AND",
      prefix: (term) => term.length > 2,
      boost: { keywords: 6, heading: 2 },
      boostDocument(id) {
        const { page, named, said } = entries[id];
        const inARow = named.includes(wanted) || said.includes(wanted);
        return standing(page) * (inARow ? 2 : 1) * (named === wanted ? 2 : 1);
      },
    };
    // Spelling is forgiven only when it must be: "variance" is not a slip for "covariance".
    const exact = index.search(query, options);
    const fuzzy = (term: string) => term.length > 4 && 0.2;
    const results = exact.length ? exact : index.search(query, { ...options, fuzzy });
    return results.map(({ id, terms }) => ({ ...entries[id], terms }));
  };
}
