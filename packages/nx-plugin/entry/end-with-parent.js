// Ends this process with the one that forked it: Nx with `mathlens start`, and a worker with Nx.
// A parent that is killed outright sends no signal, but its end closes the channel between them.
import process from 'node:process';

const end = () => process.kill(process.pid, 'SIGTERM');

if (process.send) {
  if (!process.connected) end();
  process.once('disconnect', end);
  // The listener alone must not keep the process running.
  if (process.listenerCount('message') === 0) process.channel?.unref();
}
