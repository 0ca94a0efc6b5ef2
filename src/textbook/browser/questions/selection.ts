/** Chooses a sheet's questions. The same seed makes the same choice in every browser. */

export interface Candidate {
  key: string;
  marks: number;
  isProblem: boolean;
}

/** Random numbers from 0 to 1 that depend on the words alone. */
export function seeded(...words: string[]): () => number {
  let state = 0;
  const next = (input = 0) => { // a step of SplitMix32
    let bits = state = (state + input + 0x9e3779b9) | 0;
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (bits ^ (bits >>> 15)) >>> 0;
  };
  for (const character of words.join("\n")) state = next(character.codePointAt(0));
  return () => next() / 2 ** 32;
}

/**
 * At most `marks` in all, spread over the lessons, with problems taking up to their `share`.
 * Short questions come first, and each kind is in the order of the course.
 */
export function select<Each extends Candidate>(
  lessons: Each[][],
  marks: number,
  share: number,
  seed: string,
): Each[] {
  const chosen = new Set<Each>();
  let total = 0;
  const fill = (isProblem: boolean, limit: number) => {
    // Every lesson has a turn before any has a second.
    const turns = lessons.flatMap((lesson) =>
      lesson.filter((each) => each.isProblem === isProblem && each.marks)
        .map((each) => ({ each, rank: seeded(seed, each.key)() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ each, rank }, round) => ({ each, turn: round + rank }))
    );
    for (const { each } of turns.sort((a, b) => a.turn - b.turn)) {
      if (chosen.has(each) || total + each.marks > limit) continue;
      chosen.add(each);
      total += each.marks;
    }
  };
  fill(true, share * marks);
  fill(false, marks);
  fill(true, marks);
  return lessons.flat().filter((each) => chosen.has(each)).sort((a, b) =>
    +a.isProblem - +b.isProblem
  );
}
