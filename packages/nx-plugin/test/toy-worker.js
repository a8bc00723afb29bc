// A worker whose task is its name. It prints its process id, and the variable COLOUR.
import { writeSync } from 'node:fs';
import process from 'node:process';

process.on('message', ({ name }) => {
  if (name === 'crash') {
    writeSync(2, 'Last words.\n');
    process.kill(process.pid, 'SIGKILL');
  }
  process.send({ kind: 'output', text: `${process.pid} ${process.env.COLOUR}` });
  if (name === 'hang') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  process.send({ kind: 'ended', success: name !== 'fail', reusable: name === 'small' });
});
