// Which class of `transformers` loads a tokenizer, and what the classes of decoders put in place of
// the steps in `tokenizer.json`.
import {
  modelType,
  stepsOf,
  type Step,
  type TokenizerDefinition,
  type TokenizerSettings,
} from './tokenizer-format.ts';

/** The class that takes `tokenizer.json` as it stands, whatever `tokenizer_config.json` says. */
export const plainClass = 'TokenizersBackend';

const classByModelType = new Map([
  ['gpt2', 'GPT2Tokenizer'],
  ['gpt_neox', 'GPTNeoXTokenizer'],
  ['llama', plainClass],
  ['mistral', plainClass],
  ['modernbert', plainClass],
  ['mpnet', 'MPNetTokenizer'],
  ['qwen2', 'Qwen2Tokenizer'],
  ['qwen3', 'Qwen2Tokenizer'],
]);

/** The class that `AutoTokenizer` picks, if the two files say. `config` is from `config.json`. */
export function tokenizerClass(
  settings: TokenizerSettings,
  config: { model_type?: string; tokenizer_class?: string | null },
): string | undefined {
  const { model_type = '' } = config;
  const named = (settings.tokenizer_class ?? config.tokenizer_class)?.replace(/Fast$/, '');
  const classIsIgnored = ['mistral', 'modernbert', 'qwen2'].includes(model_type);
  if (!named || classIsIgnored) return classByModelType.get(model_type);
  return ['PreTrainedTokenizer', 'PythonBackend'].includes(named) ? plainClass : named;
}

interface DecoderClass {
  /** The special tokens, unless the settings name others. */
  roles: Record<string, string>;
  byteLevel: boolean;
  steps(settings: TokenizerSettings): Partial<TokenizerDefinition>;
}

const endOfText = '<|endoftext|>';
const gpt2Roles = { bos_token: endOfText, eos_token: endOfText, unk_token: endOfText };
const llamaRoles = { bos_token: '<s>', eos_token: '</s>', unk_token: '<unk>' };
const qwen2Word = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

const byteLevel = ({ add_prefix_space }: TokenizerSettings, use_regex = true): Step => ({
  type: 'ByteLevel',
  add_prefix_space: add_prefix_space ?? false,
  use_regex,
});

function llamaSteps({ add_prefix_space, legacy }: TokenizerSettings): Partial<TokenizerDefinition> {
  const where = legacy ? 'always' : 'first';
  const prepend_scheme = add_prefix_space === false ? 'never' : where;
  return { normalizer: null, pre_tokenizer: { type: 'Metaspace', prepend_scheme, split: false } };
}

const decoderClasses: Partial<Record<string, DecoderClass>> = {
  GPT2Tokenizer: {
    roles: gpt2Roles,
    byteLevel: true,
    steps: (settings) => ({ normalizer: null, pre_tokenizer: byteLevel(settings) }),
  },
  GPTNeoXTokenizer: {
    roles: { ...gpt2Roles, pad_token: '<|padding|>' },
    byteLevel: true,
    steps: (settings) => ({
      normalizer: { type: 'NFC' },
      pre_tokenizer: byteLevel(settings),
      post_processor: null,
    }),
  },
  LlamaTokenizer: {
    roles: llamaRoles,
    byteLevel: false,
    steps: llamaSteps,
  },
  CodeLlamaTokenizer: {
    roles: llamaRoles,
    byteLevel: false,
    steps: (settings) => llamaSteps({ ...settings, legacy: false }),
  },
  Qwen2Tokenizer: {
    roles: { eos_token: endOfText, unk_token: endOfText, pad_token: endOfText },
    byteLevel: true,
    steps: (settings) => ({
      normalizer: { type: 'NFC' },
      pre_tokenizer: {
        type: 'Sequence',
        pretokenizers: [
          { type: 'Split', pattern: { Regex: qwen2Word }, behavior: 'Isolated' },
          byteLevel(settings, false),
        ],
      },
    }),
  },
};

/**
 * A tokenizer as its class loads it, with the class and its special tokens among the settings.
 * A file of another kind than the class's stands as it is, since its vocabulary would not fit.
 */
export function asLoadedBy(
  name: string | undefined,
  definition: TokenizerDefinition,
  settings: TokenizerSettings,
): { definition: TokenizerDefinition; settings: TokenizerSettings } {
  const loader = decoderClasses[name ?? ''];
  if (!loader) return { definition, settings: { ...settings, tokenizer_class: name } };
  const { vocab, merges } = definition.model;
  const bytewise = stepsOf(definition.pre_tokenizer).some(({ type }) => type === 'ByteLevel');
  if (modelType(definition.model) !== 'BPE' || bytewise !== loader.byteLevel)
    return { definition, settings: { ...settings, tokenizer_class: plainClass } };
  const model = { type: 'BPE', vocab, merges, byte_fallback: !loader.byteLevel };
  return {
    definition: { ...definition, ...loader.steps(settings), model },
    settings: { ...loader.roles, ...settings, tokenizer_class: name },
  };
}

/** Whether a class reads its files as they are read when no class is named. */
export const readsAsUnnamed = (name: string | undefined): boolean =>
  name !== 'MPNetTokenizer' && !keepsSpecialIds({ tokenizer_class: name });

/** An encoder's class looks its special pieces up by name. The others trust the ids in the file. */
export const keepsSpecialIds = ({ tokenizer_class: name }: TokenizerSettings): boolean =>
  name === plainClass || Object.hasOwn(decoderClasses, name ?? '');
