// What programs may rely on in a checkout: its exports, its command line and its experiment keys.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import ts from 'typescript';

/** One line for each promise, so that a lost one shows as a missing line. */
export type Surface = Record<'exports' | 'commandLine' | 'experimentKeys' | 'files', string[]>;

const readJson = <T>(...path: string[]): T => JSON.parse(readFileSync(join(...path), 'utf8'));

function entryPoints(root: string): [specifier: string, file: string][] {
  return readdirSync(join(root, 'packages')).flatMap((folder) => {
    const base = join(root, 'packages', folder);
    const { name, exports } = readJson<{ name: string; exports: Record<string, string> }>(
      base,
      'package.json',
    );
    return Object.entries(exports)
      .filter(([, file]) => !file.endsWith('.json'))
      .map(([entry, file]): [string, string] => [posix.join(name, entry), join(base, file)]);
  });
}

function exportsOf(root: string): string[] {
  const entries = entryPoints(root);
  const options = { module: ts.ModuleKind.NodeNext, allowJs: true, noLib: true, types: [] };
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (file, ...rest) =>
    file.includes('/node_modules/') ? undefined : getSourceFile(file, ...rest);
  const files = entries.map(([, file]) => file);
  const program = ts.createProgram(files, options, host);
  const checker = program.getTypeChecker();
  return entries.flatMap(([specifier, file]) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!)
      .map((symbol) => {
        const isAlias = symbol.flags & ts.SymbolFlags.Alias;
        const { flags } = isAlias ? checker.getAliasedSymbol(symbol) : symbol;
        return `${specifier}: ${flags & ts.SymbolFlags.Value ? '' : 'type '}${symbol.name}`;
      }),
  );
}

function commandLineOf(command: Command, above: string[] = []): string[] {
  const path = [...above, command.name()];
  const flags = command.options.flatMap((option) => {
    const value = option.required || option.optional ? ` VALUE${option.variadic ? '...' : ''}` : '';
    const choices = (option.argChoices ?? []).map((choice) => `${option.long} ${choice}`);
    return [`${option.long}${value}`, ...choices, ...(option.short ? [option.short] : [])];
  });
  const positions = command.registeredArguments.map((_, at) => `ARGUMENT${at + 1}`);
  return [
    path.join(' '),
    ...[...flags, ...positions].map((word) => [...path, word].join(' ')),
    ...command.commands.flatMap((below) => commandLineOf(below, path)),
  ];
}

interface JsonSchema {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

function keysOf(schema: JsonSchema, path: string): string[] {
  const choices = schema.enum ?? ('const' in schema ? [schema.const] : []);
  return [
    ...(schema.type ? [`${path}: ${schema.type}`] : []),
    ...choices.map((choice) => `${path}: ${JSON.stringify(choice)}`),
    ...('default' in schema ? [`${path}: by default ${JSON.stringify(schema.default)}`] : []),
    ...(schema.anyOf ?? []).flatMap((form) => keysOf(form, path)),
    ...(schema.items ? keysOf(schema.items, `${path}[]`) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, value]) =>
      keysOf(value, `${path}.${key}`),
    ),
  ];
}

export async function surfaceOf(root: string): Promise<Surface> {
  const plugin = 'packages/nx-plugin';
  const cli = await import(pathToFileURL(join(root, 'packages/cli/src/program.ts')).href);
  const sorted = (lines: string[]): string[] => [...new Set(lines)].sort();
  const entries = readdirSync(join(root, plugin, 'entry')).map((name) => `entry/${name}`);
  return {
    exports: sorted(exportsOf(root)),
    commandLine: sorted(commandLineOf(cli.createProgram())),
    experimentKeys: sorted(keysOf(readJson(root, plugin, 'experiment.schema.json'), '')),
    // Queued jobs and users' files name these.
    files: sorted([...entries, ...readdirSync(join(root, plugin)).filter(isPublicJson)]),
  };
}

const isPublicJson = (name: string): boolean => /^(executors|experiment\.schema)\.json$/.test(name);
