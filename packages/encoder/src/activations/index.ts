export { activationsName, openActivations, type ActivationFile } from './activation-file.ts';
export {
  locateFormulas,
  readActivations,
  type ListedFormula,
  type LocatedFormula,
} from './rows.ts';
