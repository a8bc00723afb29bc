import { expect, it, vi } from 'vitest';
import { diagnoseEngines } from '../src/engines/doctor.ts';
import { platformNeeds } from '../src/engines/onnx-runtime.ts';

vi.mock('onnxruntime-node', () => ({
  get default() {
    throw new Error('No such binding\nRequire stack:\n- binding.js');
  },
}));

it('the doctor says in one line why ONNX Runtime does not load', async () => {
  const [cpu] = await diagnoseEngines();
  const needs = platformNeeds(process.platform, process.arch);
  expect(cpu).toEqual({
    engine: 'onnx-cpu',
    works: false,
    detail: `ONNX Runtime does not load on this machine. ${needs} (No such binding)`,
  });
});

it.each([
  ['darwin', 'x64', 'no build for Intel Macs'],
  ['darwin', 'arm64', 'macOS 14'],
  ['linux', 'arm64', 'glibc 2.28'],
  ['linux', 'ppc64', 'no build for linux on ppc64'],
])('names what %s on %s lacks', (platform, arch, words) => {
  expect(platformNeeds(platform, arch)).toContain(words);
});
