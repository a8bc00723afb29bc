// Tells the asker that the library has the conjecture already, or nearly.
import type { Variant } from './copies.ts';
import { clipped, placeOf, type StatementName } from './statements.ts';

export interface Copy extends StatementName {
  /** Whether it has the very same text. */
  exact: boolean;
}

function named(statement: StatementName): string {
  const place = placeOf(statement);
  return clipped(statement.id, 300) + (place ? ` (${place})` : '');
}

/** `standsFor` says that the query was answered as that statement, in its place. */
export function copyNotice(copy: Copy, standsFor: boolean): string {
  const how = copy.exact ? '' : ', but for its wording or notation';
  const answered = standsFor ? ' The suggestions are for that statement.' : '';
  return `This is already stated as ${named(copy)}${how}.${answered}`;
}

export function variantNotice(statement: StatementName, { added, dropped }: Variant): string {
  const quoted = (symbols: string[]): string => `"${clipped(symbols.join(' '), 80)}"`;
  let how = 'has its words, symbols or variables in another order';
  if (added.length && dropped.length) how = `has ${quoted(dropped)} in place of ${quoted(added)}`;
  else if (added.length) how = `lacks ${quoted(added)}`;
  else if (dropped.length) how = `also has ${quoted(dropped)}`;
  return `This is close to ${named(statement)}, which ${how}.`;
}
