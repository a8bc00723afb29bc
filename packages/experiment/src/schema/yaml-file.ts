import { InputError } from '@mathlens/core/errors';
import { readText } from '@mathlens/corpus/text';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';

export type Path = PropertyKey[];

/** The position of the key at a path. For a missing key, that of its nearest parent. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** `where` begins a message about the value at a path, with `shownAs` as the file's name. */
export async function readYaml(
  file: string,
  shownAs: string = file,
): Promise<{ content: unknown; where(path: Path): string }> {
  const lineCounter = new LineCounter();
  const document = parseDocument(await readText(file), { lineCounter, prettyErrors: false });
  const at = (offset: number): string => `${shownAs}, line ${lineCounter.linePos(offset).line}: `;
  const [syntax] = document.errors;
  if (syntax) throw new InputError(`${at(syntax.pos[0])}${syntax.message}.`);
  try {
    return { content: document.toJS(), where: (path) => at(offsetOf(document, path)) };
  } catch (error) {
    if (!(error instanceof ReferenceError)) throw error;
    throw new InputError(`${shownAs}: ${error.message}.`);
  }
}
