// A model's own loss on formulas, with the states of one layer changed on the way.
import type { Formula } from '../formula.ts';
import type { Checkpoint } from '../model.ts';
import type { RunOptions } from '../runner.ts';
import { tokenizeFormulas } from '../tokenization.ts';
import type { Pieces } from '../tokenizer/alignment.ts';
import { maskPieceOf } from '../tokenizer/tokenizer-files.ts';
import { NoHead } from '../weights/head.ts';
import { headLosses } from './head-loss.ts';
import { maskStride } from './mask-stride.ts';
import { pieceStates } from './piece-states.ts';
import { textsOf, tokensOfPieces, type Text } from './texts.ts';

/** Changes the states of formulas' pieces, each [pieces, width], and leaves those given as they are. */
export type Edit = (states: Float32Array[]) => Promise<Float32Array[]>;

export interface FormulaLosses {
  /** For each piece, the index of its token, or −1. */
  tokens: number[];
  /** For each edit, the loss on each piece, in nats. */
  losses: number[][];
}

export interface LanguageModel {
  predicts: 'next' | 'masked';
  /** States like those that an edit is handed: of one pass over each formula, up to about `pieces`. */
  states(formulas: readonly Formula[], layer: number, pieces: number): Promise<Float32Array[]>;
  /** `null` for a formula that the model cannot read. */
  losses(
    formulas: readonly Formula[],
    layer: number,
    edits: readonly Edit[],
    report?: (share: number) => void,
  ): Promise<(FormulaLosses | null)[]>;
}

/** How many numbers the states of the texts that run together may hold, under all edits. */
const numbersPerPart = 2 ** 26;

/** Runs of texts with at most so many pieces, or else of one text. */
function inParts<T extends Text>(texts: readonly T[], pieces: number): T[][] {
  const parts: T[][] = [];
  let room = 0;
  for (const text of texts) {
    if (text.ids.length > room) {
      parts.push([]);
      room = pieces;
    }
    parts.at(-1)!.push(text);
    room -= text.ids.length;
  }
  return parts;
}

/**
 * The model reads each formula once, also if it is set to repeat them: it would only copy the second
 * from the first. All pieces of a token count, whatever the pooling.
 */
export async function openLanguageModel(
  checkpoint: Checkpoint,
  options: RunOptions = {},
): Promise<LanguageModel> {
  const { name, config } = checkpoint;
  const { width, blocks } = config;
  if (!checkpoint.head) throw new NoHead(name, 'its checkpoint gives none');
  const head = await checkpoint.head();
  const files = { ...(await checkpoint.tokenizerFiles()), repeated: false, pooling: undefined };
  const mask = config.causal ? undefined : maskPieceOf(files);
  if (!config.causal && (mask === undefined || mask >= config.vocabulary)) {
    throw new NoHead(
      name,
      'its tokenizer has no mask_token that the model knows, which the head needs',
    );
  }

  async function piecesOf(formulas: readonly Formula[]): Promise<(Pieces | null)[]> {
    const plain = { ...checkpoint, tokenizerFiles: async () => files };
    const quietly = { unreadable: 'skip' as const, onWarning: (): void => {} };
    const { aligned } = await tokenizeFormulas(plain, formulas, quietly);
    return aligned.map((pieces) => (pieces.ids.length > 0 ? pieces : null));
  }

  const idsOf = (texts: readonly Text[]): number[][] => texts.map(({ ids }) => ids);
  const ownStates = (texts: readonly Text[], states: Float32Array[]): Float32Array[] =>
    texts.map(({ span: [first, end] }, at) => states[at]!.subarray(first * width, end * width));

  /** For the progress: the share of a loss's products that the blocks above a layer take. */
  function shareOfBlocks(layer: number): number {
    const passes = config.causal ? 1 : maskStride;
    const ofBlocks = passes * (blocks - layer) * (4 * width + 2 * config.innerWidth);
    return ofBlocks / (ofBlocks + config.vocabulary);
  }

  /** The loss at each target, by edit and then by text. The layers below are computed once for all. */
  async function lossesOfPart(
    texts: readonly Text[],
    layer: number,
    edits: readonly Edit[],
    report: (share: number) => void,
  ): Promise<number[]> {
    const whole = await pieceStates(checkpoint, idsOf(texts), { to: layer }, options);
    const states: Float32Array[] = [];
    for (const edit of edits) {
      (await edit(ownStates(texts, whole))).forEach((own, at) => {
        states.push(whole[at]!.slice());
        states.at(-1)!.set(own, texts[at]!.span[0] * width);
      });
    }
    const all = edits.flatMap(() => texts);
    const ofBlocks = shareOfBlocks(layer);
    const range = { from: { layer, states }, to: blocks };
    const last = await pieceStates(checkpoint, idsOf(all), range, {
      ...options,
      report: (share) => report(share * ofBlocks),
    });
    const places = all.flatMap(({ targets }, at) =>
      targets.map(({ place, id }) => ({
        id,
        state: last[at]!.subarray(place * width, (place + 1) * width),
      })),
    );
    return headLosses(head, config, places, {
      ...options,
      report: (share) => report(ofBlocks + share * (1 - ofBlocks)),
    });
  }

  return {
    predicts: config.causal ? 'next' : 'masked',
    async states(formulas, layer, pieces) {
      const readable = (await piecesOf(formulas)).filter((one) => one !== null);
      const passes = readable.map((one) => textsOf(one, mask));
      const [texts = []] = inParts(
        passes.map((each, at) => each[at % each.length]!),
        pieces,
      );
      return ownStates(texts, await pieceStates(checkpoint, idsOf(texts), { to: layer }, options));
    },
    async losses(formulas, layer, edits, report) {
      const aligned = await piecesOf(formulas);
      const found = aligned.map(
        (pieces): FormulaLosses | null =>
          pieces && { tokens: tokensOfPieces(pieces), losses: edits.map(() => []) },
      );
      const texts = aligned.flatMap((pieces, formula) =>
        pieces ? textsOf(pieces, mask).map((text) => ({ ...text, formula })) : [],
      );
      const parts = inParts(texts, numbersPerPart / width / edits.length);
      for (const [done, part] of parts.entries()) {
        const losses = await lossesOfPart(part, layer, edits, (share) =>
          report?.((done + share) / parts.length),
        );
        let next = 0;
        for (const edit of edits.keys())
          for (const { formula, targets } of part)
            for (const { piece } of targets) found[formula]!.losses[edit]![piece] = losses[next++]!;
      }
      report?.(1);
      return found;
    },
  };
}
