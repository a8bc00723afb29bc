// Preloaded into every process of a run. TEST_FAULT is "kill" or "full", a colon, and a pattern for
// the file that meets the fault. TEST_FAULT_AFTER lets so many such files be written first.
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import process from 'node:process';

const [kind, pattern] = process.env.TEST_FAULT.split(':');
let spared = Number(process.env.TEST_FAULT_AFTER ?? 0);
// The first process is Nx, which leads the run's process group.
process.env.TEST_FAULT_GROUP ??= String(process.pid);

const { open } = fs;
fs.open = async (path, ...rest) => {
  const file = await open(path, ...rest);
  if (rest[0] !== 'w' || !new RegExp(pattern).test(path) || spared-- > 0) return file;
  file.datasync = async () => {
    await file.truncate(10);
    if (kind === 'full')
      throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC', syscall: 'write' });
    process.kill(-Number(process.env.TEST_FAULT_GROUP), 'SIGKILL');
    process.kill(process.pid, 'SIGKILL');
  };
  return file;
};
syncBuiltinESMExports();
