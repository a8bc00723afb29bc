import { openTensors } from '@mathlens/core/safetensors';
import { embed, openCheckpoint } from '../src/index.ts';
import { pieceAligner, Unaligned } from '../src/tokenizer/alignment.ts';

export async function piecesOf(checkpoint, formulas) {
  const align = pieceAligner(await checkpoint.tokenizerFiles(), checkpoint.name);
  return formulas.map((formula) => {
    try {
      return align(formula);
    } catch (error) {
      if (error instanceof Unaligned) return 'unaligned';
      throw error;
    }
  });
}

/** Sets our pieces and vectors beside those in a file from `encoder_reference.py`. */
export async function compareWithPython(source, path, formulasWithStates = Infinity) {
  const expected = await openTensors(path);
  const formulas = JSON.parse(expected.metadata.tokens);
  const checkpoint = await openCheckpoint(source);
  const layers = await embed(checkpoint, formulas.slice(0, formulasWithStates), {
    threads: 1,
    onWarning() {},
  });
  const [errors, relativeErrors] = [[], []];
  for (const [layer, vectors] of layers.entries()) {
    const theirs = await expected.floats(`layer.${layer}`);
    const ours = vectors.flatMap((formula) => [...formula]);
    const differences = Float32Array.from(ours, (value, at) => Math.abs(value - theirs[at]));
    const largest = differences.reduce((a, b) => Math.max(a, b));
    errors.push(ours.length === theirs.length ? largest : NaN);
    const { width } = checkpoint.config;
    const norm = (values, at) => Math.hypot(...values.subarray(at, at + width));
    for (let at = 0; at < theirs.length; at += width)
      relativeErrors.push(norm(differences, at) / norm(theirs, at));
  }
  return {
    pieces: await piecesOf(checkpoint, formulas),
    theirPieces: JSON.parse(expected.metadata.pieces).map((pieces) =>
      pieces.runs?.some(([start, end]) => start === end) ? 'unaligned' : pieces,
    ),
    layers: layers.length,
    theirLayers: expected.tensors.size,
    largestError: Math.max(...errors),
    /** Of any one token's vector, as a share of its length. */
    largestRelativeError: relativeErrors.reduce((a, b) => Math.max(a, b)),
  };
}
