import { plainClass } from './tokenizer-classes.ts';
import type { TokenizerFiles } from './tokenizer-files.ts';
import {
  stepsOf,
  type Step,
  type TokenizerDefinition,
  type TokenizerSettings,
} from './tokenizer-format.ts';

/** As in Python, `tokenizer_config.json` overrules `tokenizer.json`, but for the plain class. */
function overruling(files: TokenizerFiles): TokenizerSettings {
  const settings = files.settings as TokenizerSettings;
  return settings.tokenizer_class === plainClass ? {} : settings;
}

function overruled(step: Step, type: string, options: Partial<Step>): Step {
  const stated = Object.entries(options).filter(
    ([, value]) => value !== undefined && value !== null,
  );
  return step.type === type ? { ...step, ...Object.fromEntries(stated) } : step;
}

const lowercases = (steps: readonly Step[]): boolean =>
  steps.some(({ type, lowercase }) => type === 'Lowercase' || lowercase);

export function normalizerSteps(files: TokenizerFiles): Step[] {
  const settings = overruling(files);
  const steps = stepsOf((files.definition as TokenizerDefinition).normalizer).map((step) =>
    overruled(step, 'BertNormalizer', {
      lowercase: files.lowercase ?? settings.do_lower_case,
      strip_accents: settings.strip_accents,
      handle_chinese_chars: settings.tokenize_chinese_chars,
    }),
  );
  if (files.lowercase === false) return steps.filter(({ type }) => type !== 'Lowercase');
  return files.lowercase && !lowercases(steps) ? [...steps, { type: 'Lowercase' }] : steps;
}

export function preTokenizerSteps(files: TokenizerFiles): Step[] {
  const { add_prefix_space } = overruling(files);
  return stepsOf((files.definition as TokenizerDefinition).pre_tokenizer).map((step) =>
    overruled(step, 'ByteLevel', { add_prefix_space }),
  );
}

/** Whether a cased vocabulary is given lowercased text, and the user has not set `lowercase`. */
export function losesCase(files: TokenizerFiles, pieces: Iterable<string>): boolean {
  if (files.lowercase !== undefined || !lowercases(normalizerSteps(files))) return false;
  // With `do_lower_case`, only capitalised words show a cased vocabulary. Single capitals do not.
  const chosen = (files.settings as TokenizerSettings).do_lower_case;
  const capital = chosen ? /[A-Z][a-z]/ : /[A-Z]/;
  const words = [...pieces].filter((piece) => !/^(\[.+\]|<.+>)$/.test(piece));
  return words.filter((piece) => capital.test(piece)).length > words.length / 100;
}
