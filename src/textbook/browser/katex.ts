// Run at build time: typesets the formulas on standard input.
import katex from "katex";

interface Request {
  macros: Record<string, string>;
  formulas: [tex: string, display: boolean][];
}

const { macros, formulas }: Request = await new Response(Deno.stdin.readable).json();

function typeset(tex: string, displayMode: boolean) {
  try {
    // KaTeX writes into the macros it is given, and no formula may affect another.
    const options = { displayMode, macros: { ...macros }, strict: "ignore" as const };
    return { html: katex.renderToString(tex, options) };
  } catch (error) {
    const { rawMessage, message, position } = error as katex.ParseError;
    return { error: rawMessage ?? message, offset: position ?? 0 };
  }
}

console.log(JSON.stringify(formulas.map(([tex, display]) => typeset(tex, display))));
