// Copy buttons. The build gives each example the code that makes it run by itself.

function runnable(block: HTMLElement): string {
  const text = block.querySelector("code")!.textContent ?? "";
  const typed = [...text.matchAll(/^(?:>>>|\.\.\.) ?(.*\n?)/gm)].map((line) => line[1]).join("");
  // Docstring examples have no prepared code, and take the package for granted.
  return block.dataset.copy ??
    (typed ? `${block.closest("article")!.dataset.prelude}\n${typed}` : text);
}

function addButton(block: HTMLElement) {
  if (block.querySelector(".copy")) return;
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "copy",
    textContent: "Copy",
    ariaLive: "polite",
  });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(runnable(block));
      button.textContent = "Copied";
    } catch {
      button.textContent = "Copying is blocked";
    }
    setTimeout(() => button.textContent = "Copy", 2000);
  });
  block.append(button);
}

export function startCopying() {
  const addButtons = (root: ParentNode) =>
    root.querySelectorAll<HTMLElement>("div.highlight:not(.source)").forEach(
      addButton,
    );
  addButtons(document);
  // The practice page deals its questions, and so their solutions, later on.
  addEventListener("toggle", ({ target }) => addButtons(target as Element), true);
}
