// The command of every task. It only hands the task to a worker, and so imports next to nothing.
import { connect } from 'node:net';
import process from 'node:process';
import { createInterface } from 'node:readline';

const print = (text) => process.stderr.write(text);

async function askServer(address) {
  const socket = connect(address);
  socket.write(`${JSON.stringify(process.env)}\n`);
  try {
    for await (const line of createInterface(socket)) {
      const { text, success } = JSON.parse(line);
      if (text === undefined) return success;
      print(text);
    }
    print('mathlens: The workers of this run have stopped.\n');
  } catch (error) {
    print(`mathlens: The workers of this run cannot be reached: ${error.message}\n`);
  } finally {
    socket.destroy();
  }
  return false;
}

/** For a run that has no server. The task then gets a worker of its own. */
async function runAlone() {
  const { load } = await import('./load.js');
  const { openDispatcher } = await load('workers/server');
  const dispatcher = openDispatcher({ workspaceRoot: process.cwd(), argv: ['report'] });
  return dispatcher.run(process.env, print).finally(dispatcher.close);
}

const address = process.env.MATHLENS_WORKERS;
process.exitCode = (await (address ? askServer(address) : runAlone())) ? 0 : 1;
