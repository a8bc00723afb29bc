import { createHash } from 'node:crypto';
import { mathStyle } from './assets.ts';
import { html, type Html } from './html.ts';
import { style } from './style.ts';

/** A program, and the JSON that it finds in the element `#data`. */
export interface Script {
  code: string;
  data: object;
  /** Whether it may send requests to the server that the page comes from. */
  asksServer?: boolean;
}

function policyFor(script: Script | undefined): string {
  const hash = script && createHash('sha256').update(script.code).digest('base64');
  return [
    "default-src 'none'",
    "style-src 'unsafe-inline'",
    'font-src data:',
    'img-src data:',
    "form-action 'self'",
    "base-uri 'none'",
    ...(script?.asksServer ? ["connect-src 'self'"] : []),
    ...(hash ? [`script-src 'sha256-${hash}'`] : []),
  ].join('; ');
}

function scriptHtml({ code, data }: Script): Html {
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  return {
    markup: `<script type="application/json" id="data">${json}</script><script type="module">${code}</script>`,
  };
}

/** A whole page, which needs nothing outside itself and is forbidden to ask other sites for anything. */
export function page(title: string, body: Html, script?: Script): string {
  const hasMath = script !== undefined || body.markup.includes('class="katex');
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policyFor(script)}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="data:," />
        <title>${title}</title>
        ${{ markup: `<style>${hasMath ? mathStyle() : ''}${style}</style>` }}
        ${script && scriptHtml(script)}
      </head>
      <body>
        <main>
          <h1>${title}</h1>
          ${body}
        </main>
      </body>
    </html>`.markup;
}
