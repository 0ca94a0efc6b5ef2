/** A lesson's questions and their variants, from the `questions.json` beside it. */

type Versions = Record<string, string[]>;

const lessons = new Map<string, Versions>();
const turns = new Map<string, number>();

/** The question's next version. They come round in order, from a random variant. */
export async function nextVersion(lesson: string, key: string): Promise<HTMLElement> {
  const address = new URL("questions.json", lesson).href;
  if (!lessons.has(address)) lessons.set(address, await (await fetch(address)).json());
  const versions = lessons.get(address)![key.split("/")[1]];
  const turn = (turns.get(key) ?? Math.floor(Math.random() * (versions.length - 1))) + 1;
  turns.set(key, turn);

  const template = document.createElement("template");
  template.innerHTML = versions[turn % versions.length];
  for (const name of ["href", "src"]) {
    for (const element of template.content.querySelectorAll(`a[${name}], img[${name}]`)) {
      element.setAttribute(name, new URL(element.getAttribute(name)!, lesson).href);
    }
  }
  return template.content.firstElementChild as HTMLElement;
}
