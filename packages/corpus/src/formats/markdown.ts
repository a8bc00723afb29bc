import { linesOf, type TextChunks } from '../documents/decoding.ts';
import { addCell, addProse, nothingFound, type Found } from './found.ts';
import { wholeParagraphs } from './paragraphs.ts';

/** Takes out code spans and comments. GitHub's $`…`$ is a formula. */
function withoutCode(prose: string): string {
  return prose
    .replace(/\$`([^`\n]+)`\$/g, '$$$1$$')
    .replace(
      /(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)\1(?!`)|<!--(?:(?!<!--)[^])*?-->/g,
      ' ',
    );
}

export async function* markdownFormulas(chunks: TextChunks): AsyncGenerator<Found> {
  let fence: { mark: string; math?: string } | undefined;
  for await (const chunk of wholeParagraphs(chunks)) {
    const found = nothingFound();
    let prose = '';
    let inQuote = false;
    let inDisplay: boolean = false;
    for (const raw of linesOf(chunk)) {
      // In the midst of a formula that is not quoted, a ">" that begins a line is an inequality.
      inQuote = /^\s*>/.test(raw) && (inQuote || !inDisplay);
      inDisplay = raw.trim() !== '' && inDisplay !== (raw.split('$$').length % 2 === 0);
      const line = inQuote ? raw.replace(/^(\s*>)+ ?/, '') : raw;
      const [, mark, info] = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/.exec(line) ?? [];
      if (fence && mark?.startsWith(fence.mark) && !info?.trim()) {
        if (fence.math) addCell(found, fence.math);
        fence = undefined;
      } else if (fence) {
        if (fence.math !== undefined) fence.math += `${line}\n`;
      } else if (mark) {
        addProse(found, withoutCode(prose));
        prose = '';
        fence = { mark, math: /^\s*\{?math\}?\s*$/.test(info!) ? '' : undefined };
      } else prose += `${line}\n`;
    }
    addProse(found, withoutCode(prose));
    yield found;
  }
}
