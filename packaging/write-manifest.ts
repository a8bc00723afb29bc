// Brings the root's package.json into line with the packages: npm run manifest
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { writeAtomically } from '@mathlens/core/files';
import { derivedFields, readPackages } from './manifest.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const path = `${root}package.json`;
const manifest = {
  ...JSON.parse(readFileSync(path, 'utf8')),
  ...derivedFields(readPackages(root)),
};
await writeAtomically(path, `${JSON.stringify(manifest, null, 2)}\n`);
