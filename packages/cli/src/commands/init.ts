import { shellWord } from '@mathlens/core/shell';
import type { Command } from 'commander';
import { forceOption } from '../options/force.ts';
import { printLine } from '../printing.ts';

const help = `
Only --force replaces a file. Without --from, the workspace gets a tarball of this mathlens.

Example:
  mathlens init my-study && cd my-study && npm install && npx nx run-many -t report`;

async function init(folder: string, options: { from?: string; force?: boolean }): Promise<void> {
  const { createWorkspace } = await import('@mathlens/nx-plugin/new-workspace');
  const { written, kept, missing } = await createWorkspace(folder, options);
  for (const path of written) await printLine(`Wrote ${path}`);
  for (const { path, needs } of kept) await printLine(`Kept ${path}, which should hold ${needs}`);
  const steps = [
    ['cd', folder],
    ['npm', 'install', ...missing],
    ['npx', 'nx', 'run-many', '-t', 'report'],
  ];
  await printLine('\nNext:');
  for (const step of steps) await printLine(`  ${step.map(shellWord).join(' ')}`);
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('Make an Nx workspace with the plugin and a small experiment')
    .argument('<folder>', 'where to make it')
    .option('--from <spec>', 'the mathlens that it depends on: a git URL or a tarball')
    .addOption(forceOption())
    .addHelpText('after', help)
    .action(init);
}
