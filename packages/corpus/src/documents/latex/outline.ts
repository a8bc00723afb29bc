// Finds the headings, statements, proofs and labels of a flattened document.
import { basename } from 'node:path';
import type { Problem } from './files.ts';
import type { FlatDocument } from './flatten.ts';
import { isProof, usualKind } from './kinds.ts';
import { titleOf } from './statement-text.ts';
import { isEscaped, readGroup, readOption, readStar, valueOf, type Cursor } from './syntax.ts';
import type { Theorem } from './theorems.ts';

/** A statement or a proof. */
export interface Block {
  /** The offsets of its `\begin`, of its content, and of the end of each. */
  start: number;
  contentStart: number;
  contentEnd: number;
  end: number;
  /** Its title, as written. */
  heading: string;
  /** The headings above it. Blocks under the same heading share one array. */
  section: readonly string[];
  parent?: Block;
  children: Block[];
  /** Absent for a proof. */
  kind?: string;
  /** The label of the statement itself, as against those of its items and equations. */
  label?: string;
  /** The command with which `restatable` prints it again. */
  restatedBy?: string;
}

export interface Label {
  name: string;
  offset: number;
  /** The innermost one around it. */
  block?: Block;
}

export interface Outline {
  /** In the order in which they begin. */
  blocks: Block[];
  labels: Label[];
  problems: Problem[];
}

interface OpenEnvironment {
  name: string;
  start: number;
  block?: Block;
  /** Its own block, or else the innermost one around it. */
  within?: Block;
}

const levels = ['chapter', 'section', 'subsection', 'subsubsection'];
const marks = new RegExp(
  String.raw`\\(?:(begin|end)\s*\{([^{}]*)\}|(z?label|title|${levels.join('|')})(?![A-Za-z]))`,
  'g',
);

/** A proof with no environment opens with `\proof`, or with the word in some type. */
const bareProof =
  /(?:\s|\\(?:noindent|par|(?:small|med|big)skip|vspace\{[^{}]*\}))*(?:\\(?:proof|pf)(?![A-Za-z])|(?:\\(?:emph|text[a-z]{2}|underline|paragraph)\s*\{|\{\s*\\(?:bf|it|em|sc|sl)\b)\s*(?=Proof\b)|Proof[.:])/y;
const endOfBareProof =
  /\\(?:qed|endproof|QED|Box|blacksquare|square|chapter|(?:sub)*section)(?![A-Za-z])|\\(?:begin|end)\s*\{([^{}]*)\}/g;

/** Reads what follows a statement's `\begin{…}`. */
function readHead(cursor: Cursor, theorem: Theorem, option = readOption(cursor)): Partial<Block> {
  if (!option && !theorem.arguments) return { heading: theorem.title };
  const values = Array.from({ length: theorem.arguments ?? 0 }, () => readGroup(cursor)?.trim());
  const hasKeys = /^\s*(?:name|note|label|restate|continues)\s*=/.test(option ?? '');
  const given = hasKeys ? valueOf(option!, 'name', 'note') : option;
  const inBox = theorem.labelPrefix !== undefined;
  const heading = (inBox ? values[0] : given || values[0]) || theorem.title || '';
  if (inBox) return { heading, label: values[1] ? theorem.labelPrefix + values[1] : undefined };
  if (!hasKeys) return { heading, label: /\\label\s*\{([^{}]+)\}/.exec(heading)?.[1]?.trim() };
  return { heading, label: valueOf(option!, 'label'), restatedBy: valueOf(option!, 'restate') };
}

/** Whether a label at the end of this text stands in a display between `\[` or `$$`. */
function endsInDisplay(text: string): boolean {
  return (text.match(/(?<!\\)\\[[\]]|\$\$/g)?.length ?? 0) % 2 === 1;
}

/** `others` names further environments that are statements. */
export function outlineOf(document: FlatDocument, others: readonly string[] = []): Outline {
  const { text, theorems, placeAt } = document;
  const outline: Outline = { blocks: [], labels: [], problems: [] };
  const open: OpenEnvironment[] = [];
  const headings: (string | undefined)[] = [];
  let title = basename(document.root.path).replace(/\.\w+(?:\.gz)?$/, '');
  let section: readonly string[] = [title];
  const cursor = { text, at: 0 };

  const known = new Map<string, Theorem | 'proof' | undefined>();
  const roleOf = (name: string): Theorem | 'proof' | undefined => {
    if (known.has(name)) return known.get(name);
    const kind = usualKind(name) ?? others.find((other) => other === name.replace(/\*$/, ''));
    const theorem =
      theorems.get(name) ?? (kind || others.includes(name) ? { kind: kind ?? name } : undefined);
    const role = isProof(name) || theorem?.kind === 'proof' ? 'proof' : theorem;
    known.set(name, role);
    return role;
  };
  const innermost = (): Block | undefined => open.at(-1)?.within;

  function addBlock(start: number, contentStart: number, head: Partial<Block>): Block {
    const parent = innermost();
    const block: Block = {
      start,
      contentStart,
      contentEnd: contentStart,
      end: contentStart,
      heading: head.heading ?? '',
      section,
      parent,
      children: [],
      kind: head.kind,
      label: head.label,
      restatedBy: head.restatedBy,
    };
    parent?.children.push(block);
    outline.blocks.push(block);
    if (block.label) outline.labels.push({ name: block.label, offset: start, block });
    return block;
  }

  function begin(name: string, start: number): void {
    const role = roleOf(name);
    let head: Partial<Block> | undefined;
    if (role === 'proof') {
      head = {
        heading:
          readOption(cursor) ??
          (name.endsWith('of') && name !== 'proof' ? `of ${readGroup(cursor) ?? ''}` : ''),
      };
    } else if (role) head = { kind: role.kind, ...readHead(cursor, role) };
    else if (/^restatable\*?$/.test(name)) {
      const [option = '', inner = '', restatedBy] = [
        readOption(cursor),
        readGroup(cursor),
        readGroup(cursor),
      ];
      const theorem = theorems.get(inner) ?? { kind: usualKind(inner) ?? inner };
      head = { kind: theorem.kind, ...readHead(cursor, theorem, option), restatedBy };
    }
    const block = head && addBlock(start, cursor.at, head);
    open.push({ name, start, block, within: block ?? innermost() });
  }

  /** An unclosed statement or proof is taken to end where the next one begins. */
  function abandon({ name, start, block }: OpenEnvironment, limit: number, closer?: string): void {
    const [place, other] = [placeAt(start), placeAt(limit)];
    const where = other.path === place.path ? 'on' : `in ${other.path},`;
    const before = closer ? ` before \\end{${closer}} ${where} line ${other.line}` : '';
    const message = `\\begin{${name}} is ${closer ? 'not' : 'never'} closed${before}. Add \\end{${name}}.`;
    outline.problems.push({
      ...place,
      kind: 'unclosed environment',
      message,
      serious: !!block,
    });
    if (!block) return;
    block.end = block.contentEnd = block.children[0]?.start ?? limit;
    for (const child of block.children.splice(0)) child.parent = block.parent;
  }

  /** It runs to its closing mark, or else up to the next statement or heading. */
  function addBareProof(): void {
    bareProof.lastIndex = cursor.at;
    if (!bareProof.test(text)) return;
    const opening = { text, at: bareProof.lastIndex };
    const words = /Proof[^.:]{0,200}/y;
    words.lastIndex = opening.at;
    const heading = readOption(opening) ?? words.exec(text)?.[0] ?? '';
    endOfBareProof.lastIndex = opening.at;
    let mark = endOfBareProof.exec(text);
    while (mark?.[1] !== undefined && !roleOf(mark[1])) mark = endOfBareProof.exec(text);
    const proof = addBlock(cursor.at, opening.at, { heading });
    proof.end = proof.contentEnd = mark?.index ?? text.length;
  }

  function end(name: string, start: number): void {
    let at = open.length - 1;
    while (at >= 0 && open[at]!.name !== name) at--;
    if (at < 0) {
      if (!roleOf(name)) return;
      const last = open.at(-1);
      if (last?.block) return abandon(open.pop()!, start, name);
      const message = `\\end{${name}} closes nothing. Add its \\begin{${name}}, or remove it.`;
      outline.problems.push({
        ...placeAt(start),
        kind: 'unclosed environment',
        message,
        serious: false,
      });
      return;
    }
    while (open.length > at + 1) abandon(open.pop()!, start, name);
    const { block } = open.pop()!;
    if (!block) return;
    block.contentEnd = start;
    block.end = cursor.at;
    if (block.kind) addBareProof();
  }

  function label(start: number): void {
    if (text[cursor.at] !== '{') readOption(cursor);
    const name = readGroup(cursor)?.trim();
    if (!name) return;
    const block = innermost();
    outline.labels.push({ name, offset: start, block });
    if (!block?.kind || block.label || open.at(-1)!.block !== block) return;
    if (!endsInDisplay(text.slice(block.contentStart, start))) block.label = name;
  }

  function heading(command: string): void {
    readStar(cursor);
    readOption(cursor);
    // The cursor stays before the words, which may hold a label.
    const words = titleOf(readGroup({ text, at: cursor.at }) ?? '');
    if (!words) return;
    if (command === 'title') title = words;
    else headings[(headings.length = levels.indexOf(command))] = words;
    section = [headings[0] ?? title, ...headings.slice(1).filter((words) => words !== undefined)];
  }

  const pattern = new RegExp(marks);
  for (let mark = pattern.exec(text); mark; mark = pattern.exec(text)) {
    if (isEscaped(text, mark.index)) continue;
    cursor.at = pattern.lastIndex;
    if (mark[1] === 'begin') begin(mark[2]!, mark.index);
    else if (mark[1]) end(mark[2]!, mark.index);
    else if (mark[3]!.endsWith('label')) label(mark.index);
    else heading(mark[3]!);
    pattern.lastIndex = cursor.at;
  }
  while (open.length > 0) abandon(open.pop()!, text.length);
  return outline;
}
