export { maskStride } from './mask-stride.ts';
export {
  openLanguageModel,
  type Edit,
  type FormulaLosses,
  type LanguageModel,
} from './language-model.ts';
