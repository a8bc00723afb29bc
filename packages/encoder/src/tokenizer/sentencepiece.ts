import { readFile } from 'node:fs/promises';
import { InputError } from '@mathlens/core/errors';
import type { ScoredPiece } from './tokenizer-format.ts';

/** The fields of a SentencePiece model that tokenizing needs, under their numbers in its format. */
const schema = `syntax = "proto2";
  message Model { repeated Piece pieces = 1; optional Trainer trainer = 2; optional Rules rules = 3; }
  message Piece { optional string text = 1; optional float score = 2; }
  message Trainer { optional int32 algorithm = 3 [default = 1]; }
  message Rules { optional bytes characterMap = 2; }`;
const unigram = 1;

interface Model {
  pieces: { text: string; score: number }[];
  trainer: { algorithm: number } | null;
  rules: { characterMap: Uint8Array } | null;
}

/** `characterMap` is in base 64, as `tokenizer.json` holds it. */
export async function readSentencePiece(
  path: string,
): Promise<{ pieces: ScoredPiece[]; characterMap: string }> {
  const [{ default: protobuf }, bytes] = await Promise.all([import('protobufjs'), readFile(path)]);
  const invalid = new InputError(`${path} is not a SentencePiece model, or it is damaged.`);
  let model: Model;
  try {
    model = protobuf.parse(schema).root.lookupType('Model').decode(bytes) as unknown as Model;
  } catch {
    throw invalid;
  }
  if (!model.trainer || model.pieces.length === 0) throw invalid;
  if (model.trainer.algorithm !== unigram)
    throw new InputError(
      `${path} is not of SentencePiece's unigram kind, the only one supported. Give the model a tokenizer.json, which save_pretrained writes in Python.`,
    );
  return {
    pieces: model.pieces.map(({ text, score }) => [text, score]),
    characterMap: Buffer.from(model.rules?.characterMap ?? []).toString('base64'),
  };
}
