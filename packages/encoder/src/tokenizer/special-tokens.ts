// The special and added tokens that a tokenizer's files name.
import { z } from 'zod';
import {
  vocabularyOf,
  type AddedToken,
  type Step,
  type TemplateItem,
  type TokenizerDefinition,
  type TokenizerSettings,
} from './tokenizer-format.ts';

export type Unnumbered = Omit<AddedToken, 'id'>;

export const tokenSchema = z.looseObject({ content: z.string() });

/** A special token is stored as its text, or as an object with its flags. */
export function asToken(value: unknown): Unnumbered[] {
  const { data } = tokenSchema.safeParse(typeof value === 'string' ? { content: value } : value);
  return data ? [{ ...data, special: true }] : [];
}

export const specialTokens = (settings: TokenizerSettings): Unnumbered[] =>
  Object.entries(settings).flatMap(([key, value]) => {
    if (key.endsWith('_token')) return asToken(value);
    return key.endsWith('_special_tokens') ? Object.values(value ?? {}).flatMap(asToken) : [];
  });

/** The added tokens of all files. Where two describe one token, the newer kind of file is right. */
export function allAddedTokens(
  definition: TokenizerDefinition,
  settings: TokenizerSettings,
  listed: AddedToken[] = [],
): AddedToken[] {
  const special = new Map(specialTokens(settings).map((token) => [token.content, token]));
  const numbered: AddedToken[] = [
    ...listed,
    ...(definition.added_tokens ?? []),
    ...Object.entries(settings.added_tokens_decoder ?? {}).map(([id, token]) => ({
      ...token,
      id: Number(id),
    })),
  ];
  const vocabulary = vocabularyOf(definition);
  const tokens = new Map(
    numbered.map((token) => [
      token.content,
      { ...token, id: vocabulary.get(token.content) ?? token.id },
    ]),
  );
  let last = [...vocabulary.values(), ...[...tokens.values()].map(({ id }) => id)].reduce(
    (a, b) => Math.max(a, b),
    -1,
  );
  for (const [content, token] of special)
    if (!tokens.has(content))
      tokens.set(content, { ...token, id: vocabulary.get(content) ?? ++last });
  return [...tokens.values()].sort((a, b) => a.id - b.id);
}

export function startPieceOf(
  settings: TokenizerSettings,
  tokens: AddedToken[],
): number | undefined {
  const [start] = [settings.bos_token, settings.eos_token].flatMap(asToken);
  return tokens.find(({ content }) => content === start?.content)?.id;
}

export const maskTokenOf = (settings: TokenizerSettings): string | undefined =>
  asToken(settings.mask_token)[0]?.content;

/** What `add_bos_token` and `add_eos_token` put around each text. */
export function endsTemplate(settings: TokenizerSettings, tokens: readonly AddedToken[]): Step {
  const special_tokens: NonNullable<Step['special_tokens']> = {};
  function itemsFor(role: string): TemplateItem[] {
    const content = settings[`add_${role}`] && asToken(settings[role])[0]?.content;
    const token = tokens.find((other) => other.content === content);
    if (!token) return [];
    special_tokens[role] = { ids: [token.id], tokens: [token.content] };
    return [{ SpecialToken: { id: role } }];
  }
  const around = (id: string): TemplateItem[] => [
    ...itemsFor('bos_token'),
    { Sequence: { id } },
    ...itemsFor('eos_token'),
  ];
  const single = around('A');
  return { type: 'TemplateProcessing', single, pair: [...single, ...around('B')], special_tokens };
}
