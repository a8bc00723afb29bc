// The JSON API: an operation for each path, with its arguments in the address or in the body.
import { errorMessage, InputError } from '@mathlens/core/errors';
import { LatexError } from '@mathlens/latex';
import { UnknownStatementError } from '@mathlens/premises/finder';
import type { z } from 'zod';
import { lookUp, parse, status, suggest, type Operation } from './operations.ts';
import type { CurrentTools } from './tools.ts';

const routes = new Map<string, Operation>([
  ['/api/suggest', suggest],
  ['/api/statement', lookUp],
  ['/api/parse', parse],
  ['/api/status', status],
]);

function bodyFields(body: string): object {
  if (!body.trim()) return {};
  let value: unknown;
  try {
    value = JSON.parse(body.trim());
  } catch (error) {
    throw new InputError(
      `The body is not valid JSON (${errorMessage(error)}). Send one object, and double each backslash.`,
    );
  }
  if (typeof value === 'object' && value && !Array.isArray(value)) return value;
  throw new InputError('The body is not a JSON object. Send one query in each request.');
}

/** An address has only strings, and JSON may have a number for an id or null for nothing. */
function argumentsOf(query: URLSearchParams, body: string): object {
  const given = Object.entries({ ...Object.fromEntries(query), ...bodyFields(body) });
  const entries = given.flatMap(([key, value]: [string, unknown]) => {
    if (value === null) return [];
    if (key === 'top' && typeof value === 'string') return [[key, Number(value)]];
    const isId = (key === 'id' || key === 'before') && Number.isSafeInteger(value);
    return [[key, isId ? String(value) : value]];
  });
  return Object.fromEntries(entries);
}

function complaint({ input }: Operation, issue: z.core.$ZodIssue): string {
  const known = Object.keys(input.shape).map((key) => `"${key}"`);
  if (issue.code !== 'unrecognized_keys') return `"${issue.path.join('.')}": ${issue.message}.`;
  return `"${issue.keys[0]}" is not read. This path takes ${known.join(', ') || 'nothing'}.`;
}

export async function apiReply(
  path: string,
  query: URLSearchParams,
  body: string,
  tools: CurrentTools,
): Promise<[status: number, value: object]> {
  const operation = routes.get(path);
  if (!operation) return [404, { error: `The API has ${[...routes.keys()].join(', ')}.` }];
  try {
    const { data, error } = operation.input.safeParse(argumentsOf(query, body));
    if (error) throw new InputError(complaint(operation, error.issues[0]!));
    return [200, await operation.run(tools, data)];
  } catch (error) {
    if (error instanceof LatexError)
      return [400, { error: error.message, reason: error.reason, position: error.position }];
    if (!(error instanceof InputError)) throw error;
    return [error instanceof UnknownStatementError ? 404 : 400, { error: error.message }];
  }
}
