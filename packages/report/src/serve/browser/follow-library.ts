// Notices on the served page when a watched library has changed.
import { libraryPath } from '../parts.ts';

const pause = 500;

async function hasChanged(area: HTMLElement): Promise<boolean> {
  const { revision } = await (await fetch('/api/status')).json();
  if (String(revision) === area.dataset.revision) return false;
  area.innerHTML = await (await fetch(libraryPath)).text();
  area.dataset.revision = String(revision);
  return true;
}

/** Does nothing if the server does not watch. */
export function followLibrary(onChange: () => void): void {
  const area = document.getElementById('library');
  if (!area?.dataset.revision) return;
  const look = async (): Promise<void> => {
    // A server that is away is reported when something is typed.
    if (!document.hidden && (await hasChanged(area).catch(() => false))) onChange();
    setTimeout(() => void look(), pause);
  };
  setTimeout(() => void look(), pause);
}
