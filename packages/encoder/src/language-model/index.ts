export { maskStride } from './texts.ts';
export {
  openLanguageModel,
  type Edit,
  type FormulaLosses,
  type LanguageModel,
} from './language-model.ts';
