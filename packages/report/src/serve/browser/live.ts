// The served page's script. It answers as one types, and keeps the address and the history in step.
import { followLibrary } from './follow-library.ts';
import { parts, type Field, type Part } from '../parts.ts';

type Input = HTMLInputElement | HTMLTextAreaElement;

const form = document.querySelector('form')!;
const inputs = Array.from(form.querySelectorAll<Input>('input, textarea'));
const areaOf = (part: Part): HTMLElement => document.getElementById(`${part}-answer`)!;
const shownParts = (Object.keys(parts) as Part[]).filter(areaOf);

/** What is typed, as the query of an address. */
function queryOf(names?: readonly Field[], key: 'value' | 'defaultValue' = 'value'): string {
  const filled = inputs.filter(
    (input) => input[key] && (names?.includes(input.name as Field) ?? true),
  );
  return String(new URLSearchParams(filled.map((input) => [input.name, input[key]])));
}

/** For each part, the query whose answer is shown or on its way. */
const asked = new Map(shownParts.map((part) => [part, queryOf(parts[part], 'defaultValue')]));
const requests = new Map<Part, AbortController>();
/** Recent answers, so that Back shows one at once. */
const answers = new Map(
  shownParts.map((part) => [`${part}?${asked.get(part)}`, areaOf(part).innerHTML]),
);
const mostAnswers = 100;

function show(part: Part, markup: string): void {
  areaOf(part).innerHTML = markup;
  areaOf(part).ariaBusy = 'false';
}

async function ask(part: Part): Promise<void> {
  const query = queryOf(parts[part]);
  if (asked.get(part) === query) {
    if (!requests.has(part)) areaOf(part).ariaBusy = 'false';
    return;
  }
  asked.set(part, query);
  requests.get(part)?.abort();
  requests.delete(part);
  const known = query ? answers.get(`${part}?${query}`) : '';
  if (known !== undefined) return show(part, known);
  const request = new AbortController();
  requests.set(part, request);
  areaOf(part).ariaBusy = 'true';
  try {
    const response = await fetch(`/answer/${part}`, {
      method: 'POST',
      body: query,
      signal: request.signal,
    });
    const markup = await response.text();
    if (request.signal.aborted) return;
    if (!response.ok) throw new Error(markup);
    if (answers.size >= mostAnswers) answers.delete(answers.keys().next().value!);
    answers.set(`${part}?${query}`, markup);
    // If more has been typed since, the answer to that is about to be asked for.
    if (query === queryOf(parts[part])) show(part, markup);
    else asked.delete(part);
  } catch (error) {
    if (request.signal.aborted) return;
    asked.delete(part);
    show(part, '<p class="notice" role="alert"></p>');
    areaOf(part).firstChild!.textContent =
      error instanceof TypeError
        ? 'The server does not answer. Is it still running?'
        : (error as Error).message;
  }
  requests.delete(part);
}

/** Whether typing rewrites the current entry of the history. Enter, or leaving a field, ends that. */
let isDraft = false;
let timer: number | undefined;
const pause = 100;

function record(): void {
  const query = queryOf();
  if (query === String(new URLSearchParams(location.search))) return;
  history[isDraft ? 'replaceState' : 'pushState'](null, '', query ? `/?${query}` : '/');
  isDraft = true;
}

function update(): void {
  clearTimeout(timer);
  for (const part of shownParts) void ask(part);
  record();
}

function commit(): void {
  update();
  isDraft = false;
}

form.addEventListener('input', ({ target }) => {
  // The new entry is made at the first key, so that Back leads to the last answer however soon it comes.
  if (!isDraft) record();
  for (const part of shownParts)
    if (parts[part].some((name) => name === (target as Input).name)) areaOf(part).ariaBusy = 'true';
  clearTimeout(timer);
  timer = window.setTimeout(update, pause);
});

form.addEventListener('change', commit);

form.addEventListener('submit', (event) => {
  event.preventDefault();
  commit();
});

form.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  if (key === 'Enter' && (ctrlKey || metaKey)) commit();
});

form.addEventListener('click', (event) => {
  const id = (event.target as Element).closest<HTMLElement>('a[data-id]')?.dataset.id;
  if (id === undefined || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const input = inputs.find(({ name }) => name === 'id')!;
  isDraft = false;
  input.value = id;
  commit();
  input.focus({ preventScroll: true });
  document.getElementById('statement')!.scrollIntoView();
});

addEventListener('popstate', () => {
  clearTimeout(timer);
  isDraft = false;
  const query = new URLSearchParams(location.search);
  for (const input of inputs) {
    const value = query.get(input.name) ?? '';
    if (input.value !== value) input.value = value;
  }
  for (const part of shownParts) {
    if (asked.get(part) !== queryOf(parts[part])) show(part, '');
    void ask(part);
  }
});

followLibrary(() => {
  answers.clear();
  asked.clear();
  for (const part of shownParts) void ask(part);
});

// The attribute autofocus waits for the first paint, and keys before that would be lost.
const isFresh = inputs.every(({ name, value }) => name === 'formula' || !value);
if (isFresh && document.activeElement === document.body) inputs[0]!.focus();

// Keys may have come before this script did. If none has, the next ones go to the end.
if (inputs.some(({ value, defaultValue }) => value !== defaultValue)) update();
else for (const input of inputs) input.setSelectionRange(input.value.length, input.value.length);
