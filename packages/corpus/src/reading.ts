import type { Progress } from '@mathlens/core/progress';
import { LatexError, type OperatorTree } from '@mathlens/latex';
import { documentsIn } from './documents/documents.ts';
import { fieldsNamed } from './formats/tables/fields.ts';
import { formulasOf } from './formats/formats.ts';
import { addFormula, noFormulas, nothingFound, NotFormulas, type Found } from './formats/found.ts';
import type { FormulaFormat } from './formats/names.ts';
import { omissions } from './omissions.ts';
import { hashOf, hashSet } from './sampling/hash-set.ts';
import { expanderWith, parserWith, readMacrosFile } from './parsing.ts';
import { listed } from './source.ts';

export interface ReadOptions {
  /** The output folders of the run that reads, which are no part of the folders around them. */
  except?: readonly string[];
  /** The format of every file, whatever its extension. */
  as?: FormulaFormat;
  /** The columns or fields to read, in place of the known ones. */
  fields?: readonly string[];
  progress?: Progress;
  /** Told why a file in a folder or an archive was passed over. */
  onSkipped?: (message: string) => void;
  /** Told at the end, a sentence at a time, what else was: files, fields and formulas. */
  onNotice?: (message: string) => void;
}

/** Streams the formulas in batches, each with the macros that its document has defined. */
export async function* findFormulas(
  paths: readonly string[],
  options: ReadOptions,
): AsyncGenerator<Found> {
  const { as, onSkipped, onNotice } = options;
  const omitted = omissions();
  const fields = fieldsNamed(options.fields);
  for await (const document of documentsIn(paths, { ...options, onUnopened: omitted.addFile })) {
    try {
      for await (const found of formulasOf(document, as, fields)) {
        omitted.add(found);
        yield found;
      }
    } catch (error) {
      if (document.named || !(error instanceof NotFormulas)) throw error;
      onSkipped?.(error.message);
    }
  }
  for (const name of fields.unmet()) onNotice?.(`No file has a field named ${name}.`);
  for (const notice of omitted.notices()) onNotice?.(notice);
}

/**
 * Streams the formulas of files, folders and archives in their order, repeats included. Each is
 * one line, without its delimiters.
 */
export async function* readFormulas(
  paths: readonly string[],
  options: ReadOptions = {},
): AsyncGenerator<string> {
  for await (const { formulas } of findFormulas(paths, options)) yield* formulas;
}

interface DistinctOptions extends ReadOptions {
  onUnclosed?: (count: number) => void;
  /** Write out the macros of each formula's document, so that the formula stands by itself. */
  expand?: boolean;
  /** Further ones to write out: the path of a macros file, or `proofwiki`. */
  macros?: string;
}

/** Streams each formula the first time that it occurs, in batches. Having none is an error. */
export async function* readDistinctFormulas(
  paths: readonly string[],
  options: DistinctOptions = {},
): AsyncGenerator<string[]> {
  const isNew = hashSet();
  let any = false;
  const shared = await readMacrosFile(options.macros);
  const expanded = expanderWith(shared);
  for await (const { formulas, unclosed, macros } of findFormulas(paths, options)) {
    if (unclosed > 0) options.onUnclosed?.(unclosed);
    const own = options.expand ? macros : undefined;
    const written = nothingFound();
    if (!own && !shared) written.formulas = formulas;
    else for (const formula of formulas) addFormula(written, expanded(formula, own));
    const fresh = written.formulas.filter((formula) => isNew(hashOf(formula)));
    if (fresh.length === 0) continue;
    any = true;
    yield fresh;
  }
  if (!any) throw noFormulas(listed(paths));
}

interface Rejection {
  latex: string;
  reason: string;
}

/**
 * Streams the trees of all formulas that parse, in input order and repeats included. The rows of a
 * file of token vectors follow these. `macros` is the path of a macros file, or `proofwiki`. Having
 * no formulas is an error.
 */
export async function* streamOperatorTrees(
  paths: readonly string[],
  options: ReadOptions & { macros?: string; onRejected?: (rejection: Rejection) => void } = {},
): AsyncGenerator<OperatorTree> {
  const parser = parserWith(await readMacrosFile(options.macros));
  let any = false;
  for await (const { formulas, gold, macros } of findFormulas(paths, options)) {
    for (const [index, latex] of formulas.entries()) {
      any = true;
      const tree = gold?.[index] ?? parser(latex, macros);
      if (tree instanceof LatexError) options.onRejected?.({ latex, reason: tree.reason });
      else yield tree;
    }
  }
  if (!any) throw noFormulas(listed(paths));
}

/** All of `streamOperatorTrees`, and the formulas that do not parse. */
export async function readOperatorTrees(
  paths: readonly string[],
  options: ReadOptions & { macros?: string } = {},
): Promise<{ trees: OperatorTree[]; rejected: Rejection[] }> {
  const trees: OperatorTree[] = [];
  const rejected: Rejection[] = [];
  const onRejected = (rejection: Rejection): void => void rejected.push(rejection);
  for await (const tree of streamOperatorTrees(paths, { ...options, onRejected })) trees.push(tree);
  return { trees, rejected };
}
