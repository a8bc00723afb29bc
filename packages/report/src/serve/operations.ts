// What a program may ask, over HTTP or MCP: each question with its schemas.
import { operatorTree, toText } from '@mathlens/latex';
import { askPremises, libraryFolder, lookUpStatement } from '@mathlens/premises/finder';
import { z } from 'zod';
import { formulaMacros, indexOf, limits, staleNotice, type CurrentTools } from './tools.ts';

export interface Operation<Input extends z.ZodObject = z.ZodObject> {
  title: string;
  description: string;
  input: Input;
  /** What an agent gets. The JSON API may give more. */
  output: z.ZodObject;
  run(tools: CurrentTools, input: z.output<Input>): object | Promise<object>;
}

const operation = <Input extends z.ZodObject>(one: Operation<Input>): Operation<Input> => one;

const name = z.object({
  id: z.string(),
  title: z.string().optional(),
  file: z.string().optional().describe('Relative to the folder that holds the library'),
  line: z.number().optional(),
});

const statement = name.extend({
  kind: z.string().optional().describe('Such as lemma or definition'),
  section: z.array(z.string()).optional().describe('The headings above it, from the outermost'),
  text: z.string(),
});

export const suggest = operation({
  title: 'Suggest premises',
  description:
    'Ranks the statements of the library that a proof is likely to need. Give the text of a new statement, or only the id of one in the library. In an ordered library, such as a LaTeX document, only earlier statements are suggested. Read the notices: the statement may be in the library already, or the match may be weak.',
  input: z.strictObject({
    text: z
      .string()
      .max(limits.conjecture)
      .optional()
      .describe('One new statement, with LaTeX between dollars'),
    before: z
      .string()
      .optional()
      .describe(
        'The id of the statement that the new one stands before. By default it stands at the end',
      ),
    id: z.string().optional().describe('Without text: the statement of the library to ask for'),
    top: z.int().min(1).optional().describe('How many suggestions: 10 by default'),
  }),
  output: z.object({
    suggestions: z.array(
      statement.extend({
        score: z.number().describe('The scores of all possible premises add up to 1'),
        reasons: z.array(z.string()),
      }),
    ),
    alreadyStated: z
      .array(name.extend({ exact: z.boolean() }))
      .describe('Its copies and near copies'),
    weakMatch: z
      .boolean()
      .describe('The library has little to do with it, so the suggestions are guesses'),
    notices: z.array(z.string()),
  }),
  async run(tools, query) {
    const answer = await askPremises(indexOf(tools), { ...query, rerank: tools.rerank });
    const stale = staleNotice(tools);
    return stale ? { ...answer, notices: [...answer.notices, stale] } : answer;
  },
});

export const lookUp = operation({
  title: 'Look up a statement',
  description:
    'Gives a statement of the library by its id: its text, its file and line, what it cites and what cites it.',
  input: z.strictObject({ id: z.string().describe('In a LaTeX document, its label') }),
  output: statement.extend({
    premises: z.array(name).describe('What its proof cites'),
    refersTo: z.array(name).describe('What its own text refers to'),
    citedBy: z.array(name).describe('The statements whose proofs cite it'),
  }),
  run: (tools, { id }) => lookUpStatement(indexOf(tools), id),
});

export const parse = operation({
  title: 'Parse a formula',
  description:
    "Gives the operator tree of a LaTeX formula, read with the library's macros, or says where it does not parse.",
  input: z.strictObject({
    latex: z.string().max(limits.formula).describe('The formula, without dollars'),
  }),
  output: z.object({
    latex: z.string(),
    tokens: z.array(
      z.object({
        text: z.string(),
        start: z.number(),
        end: z.number(),
        kind: z.string(),
        head: z.number().describe("The token's parent, counted from 1, and 0 at the root"),
      }),
    ),
    tree: z.string().describe('The tree, drawn as text'),
    unknownCommands: z.array(z.string()).describe('Read as plain symbols'),
  }),
  run(tools, { latex }) {
    const tree = operatorTree(latex, { macros: formulaMacros(tools) });
    const tokens = tree.tokens.map((token, at) => ({ ...token, head: tree.heads[at] }));
    return { latex, tokens, tree: toText(tree), unknownCommands: tree.unknownCommands };
  },
});

export const status = operation({
  title: 'Describe the library',
  description: 'Says what the server has loaded.',
  input: z.strictObject({}),
  output: z.object({
    version: z.number(),
    statements: z.number(),
    ordered: z.boolean(),
    folder: z.string().optional(),
    revision: z.number().optional(),
    fault: z.string().optional(),
  }),
  run: ({ index, revision, fault }) => ({
    version: 1,
    statements: index?.statements.length ?? 0,
    ordered: index?.space.ordered ?? false,
    folder: index && libraryFolder(index),
    revision,
    fault,
  }),
});
