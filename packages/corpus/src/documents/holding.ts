// Holds back the members of an archive from its first LaTeX file on, since that may include a file
// that follows it.
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { peek, type Bytes } from './bytes.ts';

/** The LaTeX files that are read together, and that may include each other. */
export interface Companions {
  paths: string[];
  /** In an archive: their bytes and those of its other files, by resolved path. */
  contents?: Map<string, Buffer>;
}

export interface Member {
  name: string;
  bytes: Bytes;
  companions?: Companions;
}

export const mostHeld = 2 ** 27;

/** Such a file is no document, and gives one its definitions. */
export const isStyleFile = (name: string): boolean => /\.(sty|cls|def)$/i.test(name);

/** The members in their order, without the style files. */
export async function* withCompanions(
  members: AsyncIterable<Member>,
  isLatex: (name: string) => boolean,
): AsyncGenerator<Member> {
  let companions: Required<Companions> = { paths: [], contents: new Map() };
  let waiting: Member[] = [];
  let room = mostHeld;
  for await (const member of members) {
    const { name } = member;
    if (waiting.length === 0 && !isLatex(name) && !isStyleFile(name)) {
      yield member;
      continue;
    }
    const { head, whole } = await peek(member.bytes, room);
    room -= head.reduce((sum, { length }) => sum + length, 0);
    if (room <= 0) {
      yield* waiting;
      if (isStyleFile(name)) await whole.return(undefined);
      else yield { name, bytes: whole, companions: { paths: [], contents: companions.contents } };
      [companions, waiting, room] = [{ paths: [], contents: new Map() }, [], mostHeld];
      continue;
    }
    const content = Buffer.concat(head);
    companions.contents.set(resolve(name), content);
    if (isLatex(name)) companions.paths.push(name);
    if (!isStyleFile(name)) waiting.push({ name, bytes: Readable.from([content]), companions });
  }
  yield* waiting;
}
