// A Markdown answer in tokens that can each be told from all others.

/** Finds the number in each token's word. */
export const NUMBERED = /No(\d+)x/g;

const WORDS = ["the", "cache", "is", "a", "parser", "of", "each", "socket", "to", "retry", "in"];

/** Each `@` stands for a word. */
const words = (count: number) => Array(count).fill("@").join(" ");
const lines = (count: number, line: string) => Array(count).fill(line).join("\n");

const SECTION = `## ${words(3)}

${words(14)} **@ @** ${words(9)} \`@\` ${words(12)}. ${words(8)} [@](https://example.com/guide) ${words(10)}.

${lines(4, `- **@**: ${words(5)} \`@\` ${words(3)}`)}

\`\`\`ts
export async function @(@: string) {
${lines(10, '  const @ = await @(@, "@"); // @')}
}
\`\`\`

${words(20)} *@* ${words(16)}:

| @ | @ | @ |
| --- | --- | --: |
${lines(5, "| `@` | @ @ @ | @ |")}

${lines(3, `1. ${words(8)}`)}

`;

/** Headings, prose, lists, code and tables, of at least so many bytes. A token is a word with the marks before it. */
export function markdownTokens(bytes: number): string[] {
  const marks = SECTION.split("@");
  const tokens: string[] = [];
  for (let size = 0; size < bytes; ) {
    for (const [at, before] of marks.slice(0, -1).entries()) {
      const after = at === marks.length - 2 ? marks.at(-1) : "";
      const token = `${before}${WORDS[tokens.length % WORDS.length]}No${tokens.length}x${after}`;
      tokens.push(token);
      size += token.length;
    }
  }
  return tokens;
}
