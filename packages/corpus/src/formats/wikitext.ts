// The formulas of MediaWiki's markup, and of its XML dumps.
import type { TextChunks } from '../documents/decoding.ts';
import { addFormula, addProse, leaveOut, nothingFound, type Found } from './found.ts';
import { parseXml } from './xml-stream.ts';

/** A comment, a tag whose content is not markup, or a template of mathematics. */
const opener =
  /<!--|<(math|nowiki|pre|syntaxhighlight|source|chem|ce|score|timeline)(\s[^<>]*)?(?<!\/)>|\{\{\s*(tmath|#tag:math|math|mvar)\s*\|/gi;

/** Where a template's last two braces stand. */
function templateEnd(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < Math.min(text.length, start + 5000); at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '{') depth++;
    else if (text[at] === '}' && --depth < 0) return at;
  }
  return -1;
}

const templateTex = (argument: string): string =>
  argument
    .replace(/^\s*1\s*=|\|\s*display\s*=.*$/g, '')
    .replaceAll('{{=}}', '=')
    .replaceAll('{{!}}', '|');

/** Some wikis, such as ProofWiki, put formulas between dollars. A page with `<math>` does not. */
function addWikitext(found: Found, text: string, { mayUseDollars = true } = {}): void {
  const openers = new RegExp(opener);
  const neverClosed = new Set<string>();
  let [prose, from, hasMath] = ['', 0, false];
  for (let match = openers.exec(text); match; match = openers.exec(text)) {
    const [tag, template] = [match[1]?.toLowerCase(), match[3]?.toLowerCase()];
    const start = openers.lastIndex;
    const closer = new RegExp(tag ? `</${tag}\\s*>` : '-->|$', 'gi');
    closer.lastIndex = start;
    let end = -1;
    if (template) end = templateEnd(text, start);
    else if (!neverClosed.has(closer.source)) end = closer.exec(text)?.index ?? -1;
    if (end < 0) {
      neverClosed.add(tag ? closer.source : '');
      if (tag === 'math') found.unclosed++;
      continue;
    }
    prose += `${text.slice(from, match.index)} `;
    from = openers.lastIndex = template ? end + 2 : closer.lastIndex;
    const content = text.slice(start, end);
    if (template === 'math' || template === 'mvar') leaveOut(found, 'no-tex');
    else if (template) addFormula(found, templateTex(content));
    else if (tag === 'math' && !/\bchem\b/.test(match[2] ?? '')) addFormula(found, content);
    hasMath ||= tag === 'math' || template !== undefined;
  }
  if (mayUseDollars && !hasMath) addProse(found, prose + text.slice(from), /<code>.*?<\/code>/);
}

export function wikitextFormulas(text: string): Found {
  const found = nothingFound();
  addWikitext(found, text);
  return found;
}

/** The namespaces of the interface's messages and of templates, which hold parameters. */
const codeNamespaces = ['8', '10'];

/** Streams the last revision of each page. */
export async function* dumpFormulas(chunks: TextChunks, name: string): AsyncGenerator<Found> {
  let found = nothingFound();
  let page: Record<string, string> = {};
  let [text, mayUseDollars] = ['', true];
  const take = (): Found => {
    const taken = found;
    found = nothingFound();
    return taken;
  };
  yield* parseXml(chunks, name, take, {
    onopentagname: () => (text = ''),
    ontext: (piece) => (text += piece),
    onclosetag(tag) {
      if (tag === 'base') mayUseDollars = !/\.(wik[a-z]+|mediawiki)\.org\//.test(text);
      if (tag === 'ns' || tag === 'model' || tag === 'text') page[tag] = text;
      if (tag !== 'page') return;
      const { ns = '0', model = 'wikitext', text: markup = '' } = page;
      if (model === 'wikitext' && !codeNamespaces.includes(ns))
        addWikitext(found, markup, { mayUseDollars });
      page = {};
    },
  });
}
