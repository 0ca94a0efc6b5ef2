// Shows a term's definition in place. Without this script, the term is a link to the glossary.

let glossary: Promise<Document> | undefined;
const card = Object.assign(document.createElement("div"), {
  className: "definition",
  popover: "auto",
  role: "status",
});

async function show(term: HTMLAnchorElement) {
  glossary ??= fetch(term.href)
    .then((response) => response.text())
    .then((html) => new DOMParser().parseFromString(html, "text/html"));
  const entry = (await glossary).getElementById(term.hash.slice(1))!;
  const definition = entry.nextElementSibling!.cloneNode(true) as Element;
  for (const link of definition.querySelectorAll("a")) {
    link.setAttribute("href", new URL(link.getAttribute("href")!, term.href).href);
  }
  const name = document.createElement("b");
  name.textContent = entry.textContent;
  term.after(card); // next in the tab order
  card.showPopover();
  card.replaceChildren(name, ...definition.childNodes);

  const { left, top, bottom } = term.getClientRects()[0];
  const fitsBelow = bottom + card.offsetHeight + 16 < innerHeight;
  const lastLeft = document.documentElement.clientWidth - card.offsetWidth - 8;
  card.style.left = `${scrollX + Math.max(8, Math.min(left, lastLeft))}px`;
  card.style.top = `${scrollY + (fitsBelow ? bottom + 6 : top - card.offsetHeight - 6)}px`;
}

export function startTerms() {
  addEventListener("click", (event) => {
    const term = (event.target as Element).closest<HTMLAnchorElement>("a.term");
    if (!term || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    show(term).catch(() => location.assign(term.href));
  });
}
