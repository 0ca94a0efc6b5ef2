/**
 * What the reader has solved: one `localStorage` entry for each question, such as
 * `textbook.progress.v1:iid/spread` = `solved`. So two tabs never overwrite each other, damage
 * costs one entry, and the entries of another version are neither read nor removed.
 */

export type Outcome = "solved" | "missed";

const PREFIX = "textbook.progress.v1:";

/** What storage refused, kept for as long as the page is open. */
const unsaved = new Map<string, Outcome>();
const listeners: (() => void)[] = [];

export function outcomeOf(key: string): Outcome | undefined {
  const outcome = unsaved.get(key) ?? withStorage((storage) => storage.getItem(PREFIX + key));
  return outcome === "solved" || outcome === "missed" ? outcome : undefined;
}

export function record(key: string, outcome: Outcome): void {
  unsaved.set(key, outcome);
  withStorage((storage) => {
    storage.setItem(PREFIX + key, outcome);
    unsaved.delete(key);
  });
  listeners.forEach((listener) => listener());
}

export function reset(): void {
  unsaved.clear();
  withStorage((storage) => {
    for (const name of Object.keys(storage)) if (name.startsWith(PREFIX)) storage.removeItem(name);
  });
  listeners.forEach((listener) => listener());
}

/** Call `listener` now, and whenever progress may have changed, in this tab or another. */
export function watch(listener: () => void): void {
  listeners.push(listener);
  addEventListener("storage", listener);
  addEventListener("pageshow", listener);
  listener();
}

function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined; // blocked or full
  }
}
