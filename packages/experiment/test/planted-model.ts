// A GPT-2 whose weights are set by construction, and formulas for it. Its layer 1 holds each token's
// place in a chain. Each formula ends with a bracket, which only that place can foretell.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@mathlens/core/random';
import { writeTensors } from '@mathlens/core/safetensors';
import { fixture } from '../../../test/scratch.ts';

const letters = [...'abcjkmnpqrst'];
const [width, length] = [32, 8];
/** The first dimensions hold the letter. `anchor` is so large that the norms are nearly linear. */
const dimensions = { steps: 12, isLast: 27, one: 28, spare: 29, anchor: 30 };
const [anchor, stride] = [400, 0.3];
const { vocab } = JSON.parse(readFileSync(fixture('tiny-bert/tokenizer.json'), 'utf8')).model;
const pieces = Object.keys(vocab).length;

/** In CoNLL-U. A letter is mostly the one after the last, wherever it stands. */
export function plantedFormulas(count) {
  const random = seededRandom('planted formulas');
  return Array.from({ length: count }, () => {
    let letter = -1;
    return Array.from({ length }, (_, at) => {
      letter = at > 0 && random() < 0.6 ? (letter + 1) % 12 : Math.floor(12 * random());
      return `${at + 1}\t${at + 1 < length ? letters[letter] : ')'}\t_\t_\t_\t_\t${at}\t_\t_\t_\n`;
    }).join('');
  }).join('\n');
}

/** With `usesTree`, block 2 reads the place, and tells the head when the bracket is due. */
export async function savePlantedModel(folder, usesTree) {
  const tensors = {};
  function tensor(name, shape, fill = 0) {
    const values = new Float32Array(shape.reduce((a, b) => a * b)).fill(fill);
    tensors[name] = { dtype: 'F32', shape, values };
    return (row, column, value) => (values[row * shape[1] + column] += value);
  }
  function norm(name) {
    tensor(`${name}.weight`, [width], anchor * Math.sqrt(2 / width));
    tensor(`${name}.bias`, [width]);
  }
  function map(name, shape) {
    tensor(`${name}.bias`, shape.slice(1));
    return tensor(`${name}.weight`, shape);
  }
  const [embed, place] = [tensor('wte.weight', [pieces, width]), tensor('wpe.weight', [9, width])];
  for (let position = 0; position <= length; position++) {
    for (let step = 1; step < position; step++) place(position, dimensions.steps + step, stride);
    place(position, dimensions.one, 1);
    place(position, dimensions.anchor, anchor);
    place(position, dimensions.anchor + 1, -anchor);
  }
  for (const block of ['h.0', 'h.1']) {
    for (const name of ['ln_1', 'ln_2']) norm(`${block}.${name}`);
    map(`${block}.attn.c_attn`, [width, 3 * width]);
    map(`${block}.attn.c_proj`, [width, width]);
    const [inner, output] = [
      map(`${block}.mlp.c_fc`, [width, 1]),
      map(`${block}.mlp.c_proj`, [1, width]),
    ];
    if (block === 'h.0' || !usesTree) continue;
    // The seventh token is the first to have taken more than five steps.
    for (let step = 1; step < length; step++) inner(dimensions.steps + step, 0, 1 / stride);
    inner(dimensions.one, 0, -5);
    inner(dimensions.spare, 0, 5 - (length - 1) / stride);
    output(0, dimensions.isLast, 1);
  }
  norm('ln_f');
  const head = tensor('lm_head.weight', [pieces, width]);
  // Each row sums to 0, so that the mean which a norm takes away has no effect.
  function favour(token, dimension, logit) {
    head(vocab[token], dimension, logit);
    head(vocab[token], dimensions.spare, -logit);
  }
  letters.forEach((letter, at) => {
    embed(vocab[letter], at, 1);
    favour(letter, dimensions.one, 8);
    favour(letters[(at + 1) % 12], at, 3);
  });
  favour(')', dimensions.one, 4);
  favour(')', dimensions.isLast, 12);

  mkdirSync(folder, { recursive: true });
  const sizes = { n_layer: 2, n_embd: width, n_head: 1, n_inner: 1, n_positions: 9 };
  const keys = { activation_function: 'relu', tie_word_embeddings: false, bos_token_id: 2 };
  const config = { model_type: 'gpt2', vocab_size: pieces, ...sizes, ...keys };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  await writeTensors(join(folder, 'model.safetensors'), { tensors, metadata: {} }, async (put) => {
    for (const [name, { values }] of Object.entries(tensors)) await put(name, 0, values);
  });
  return { folder, tokenizer: fixture('tiny-bert') };
}
