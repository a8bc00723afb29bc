// Where progress is shown: one bar on a terminal, and a few plain lines anywhere else.
import type { Status } from './wording.ts';

export interface Screen {
  /** `now` is in seconds. */
  show(status: Status, now: number): void;
  /** Makes room for other text, until the next `show`. */
  clear(): void;
}

/** A line for each fifth of a run, but not for a short one, and never a silence that CI would end. */
const log = { step: 0.2, leastSeconds: 10, mostSeconds: 300 };

function logScreen(stream: NodeJS.WritableStream): Screen {
  let last: { share: number; at: number } | undefined;
  let hasWritten = false;
  return {
    show({ share, text }, now) {
      last ??= { share, at: now };
      // The tasks begin at nothing again after a download.
      last.share = Math.min(last.share, share);
      const quiet = now - last.at;
      const hasNews = hasWritten ? share - last.share >= log.step : share > 0;
      if (quiet < (hasNews ? log.leastSeconds : log.mostSeconds)) return;
      stream.write(`${text}\n`);
      [last, hasWritten] = [{ share, at: now }, true];
    },
    clear() {},
  };
}

const [wrapOff, wrapOn] = ['\x1b[?7l', '\x1b[?7h'];
/** The columns that the counts and the time need, and the most that the bar takes. */
const [textColumns, barColumns] = [36, 20];

/** It leaves no mode of the terminal changed between two draws, so any end of the process is safe. */
async function barScreen(stream: NodeJS.WriteStream): Promise<Screen> {
  const { SingleBar, Format, Presets } = (await import('cli-progress')).default;
  const bar = new SingleBar(
    {
      stream,
      linewrap: true,
      clearOnComplete: true,
      gracefulExit: false,
      format(options, { progress, maxWidth }, { text }: Pick<Status, 'text'>) {
        const barsize = Math.min(barColumns, maxWidth - textColumns);
        if (barsize < 4) return text;
        return `${Format.BarFormat(progress, { ...options, barsize })} ${text}`;
      },
    },
    Presets.shades_classic,
  );
  // The library cuts a line by its characters, and some take two columns.
  bar.on('redraw-pre', () => stream.write(wrapOff));
  bar.on('redraw-post', () => stream.write(wrapOn));
  return {
    show({ share, text }) {
      if (bar.isActive) bar.update(share, { text });
      else bar.start(1, share, { text });
    },
    clear: () => bar.stop(),
  };
}

export async function screenOn(
  stream: NodeJS.WriteStream,
  { TERM, CI }: NodeJS.ProcessEnv,
): Promise<Screen> {
  const isCi = Boolean(CI) && CI !== 'false';
  return stream.isTTY && TERM !== 'dumb' && !isCi ? barScreen(stream) : logScreen(stream);
}
