/** The style of the report and of the served page. */
export const style: string = `
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1, h2, h3 { line-height: 1.2; }
h2 { margin-top: 3rem; padding-bottom: 0.3rem; border-bottom: 1px solid #ccc; }
h3 { margin-top: 2rem; }
p, li, dd, figcaption { max-width: 50rem; }
a { color: #005a8e; }
:focus-visible { outline: 3px solid #0072b2; outline-offset: 2px; }
[hidden] { display: none !important; }
nav ul, .legend { display: flex; flex-wrap: wrap; gap: 0.1rem 1.5rem; list-style: none; padding: 0; }
.legend { font-size: 0.9rem; margin: 0; }
.findings li { margin: 0.5rem 0; }
.notice { background: #fff6dd; border-left: 4px solid #e69f00; padding: 0.5rem 0.75rem; }
.side-by-side { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 0 2rem; }
.side-by-side > * { min-width: 0; max-width: 100%; }
.side-by-side > svg { flex: 1 1 19rem; width: 19rem; height: auto; max-width: min(100%, 33rem); }
.side-by-side > .table figcaption { width: 0; min-width: 100%; }
.side-by-side > .table { min-width: min(15rem, 100%); }
@media (min-width: 50rem) { .matrices > figure { max-width: calc(50% - 1rem); } }
/* A shadow shows that there is more to the right. At the end, the white layer covers it. */
.scrolls { position: relative; overflow-x: auto; background: linear-gradient(#fff, #fff) right / 0.7rem 100% no-repeat local, linear-gradient(to left, #0007, #0000) right / 0.6rem 100% no-repeat; }
.scrolls > svg { display: block; mix-blend-mode: multiply; }
.arcs svg { max-width: max(100%, 44rem); height: auto; }
figure { margin: 1.25rem 0; }
figcaption, .aside { color: #555; font-size: 0.9rem; }
figcaption { margin-block: 0.4rem; }
.file { font: 0.75rem ui-monospace, monospace; color: #666; display: inline-block; overflow-wrap: anywhere; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 0.95rem; }
th, td { padding: 0.2rem 0.5rem; text-align: left; }
thead th { vertical-align: bottom; }
tbody th { font-weight: normal; white-space: nowrap; }
td, .figure { text-align: right; }
td { white-space: nowrap; }
thead { border-block: 1px solid #1a1a1a; }
tbody { border-bottom: 1px solid #1a1a1a; }
dt { font-weight: 600; margin-top: 0.5rem; }
dd { margin: 0; }
code { overflow-wrap: anywhere; }
pre { background: #f5f5f5; padding: 0.75rem; font-size: 0.85rem; white-space: pre-wrap; overflow-wrap: anywhere; }
details { border-top: 1px solid #ddd; padding: 0.5rem 0; }
summary { cursor: pointer; font-weight: 600; }
form, .fields { display: flex; flex-wrap: wrap; align-items: end; gap: 0.6rem 1rem; margin: 1rem 0; }
form.whole { display: block; }
label { display: block; min-width: 0; max-width: 100%; font-size: 0.9rem; }
label.wide { flex: 1 1 18rem; }
label.wide > * { width: 100%; }
select, textarea, input[type=text] { display: block; max-width: 100%; }
select, textarea, input[type=text], button { font: inherit; font-size: 1rem; padding: 0.4rem 0.6rem; box-sizing: border-box; min-height: 2.5rem; }
textarea, input[type=text] { font-family: ui-monospace, monospace; }
label.switch { padding: 0.5rem 0; font-size: 1rem; }
.formula { font-size: 1.2rem; padding: 0.6rem 0; }
.statement { position: relative; overflow-x: auto; overflow-y: hidden; padding: 0.15rem 0; }
.statement .katex-display { margin: 0.3rem 0; }
.statement ol, .statement ul, .statement .indented { margin: 0.1rem 0; padding-left: 1.8rem; }
.statement .indented { display: block; }
.statement li { margin: 0.1rem 0; }
.statement li.labelled { list-style: none; text-indent: -1.3rem; }
.statement li.labelled > * { text-indent: 0; }
.reference { font-size: 0.9em; color: #555; }
.reference::before { content: '['; }
.reference::after { content: ']'; }
.reasons { position: relative; overflow: auto hidden; padding: 0.1rem 0 0.1rem 0.6rem; border-left: 2px solid #ddd; }
.fault { display: block; margin-top: 0.3rem; white-space: pre-wrap; }
.fault mark { background: #ffc9a8; outline: 2px solid #a34700; }
/* Room to scroll to an answer that is on its way. */
#statement-answer[aria-busy=true] { min-height: 100vh; }
[aria-busy=true] { opacity: 0.5; transition: opacity 0s 0.4s; }
.katex { font-size: 1.1em; }
.conjecture { background: #f5f5f5; padding: 0.5rem 0.75rem; margin: 0.5rem 0; max-width: 50rem; }
.premises { padding-left: 2rem; }
.premises > li { margin: 0.6rem 0; }
.mark { font-size: 0.8rem; font-weight: 600; padding: 0.1rem 0.4rem; border-radius: 3px; border: 1px solid #888; color: #555; white-space: nowrap; }
.mark.hit { background: #0072b2; border-color: #0072b2; color: #fff; }
.mark.missed { border: 1px dashed #a34700; color: #a34700; }
@media (max-width: 40rem) {
  h1 { font-size: 1.5rem; }
  ul.findings { padding-left: 1.2rem; }
  table { font-size: 0.85rem; }
  th, td { padding: 0.2rem 0.35rem; }
  tbody th { white-space: normal; min-width: 4.5rem; overflow-wrap: normal; }
}
@page { margin: 16mm; }
@media print {
  html { font-size: 12px; }
  body { font-size: 1rem; margin: 0; padding: 0; max-width: none; print-color-adjust: exact; }
  nav, form:not(.whole), .fields { display: none; }
  h2, h3, h4, summary, .table figcaption { break-after: avoid; }
  figure, tr, li, .conjecture { break-inside: avoid; }
  .scrolls, .statement { overflow: visible; background: none; }
  .scrolls > svg { max-width: 100%; height: auto; }
  .matrices > figure { max-width: calc(50% - 1rem); }
  table { font-size: 0.85rem; }
  tbody th, td { white-space: normal; }
  summary { list-style: none; }
  details::details-content { content-visibility: visible; }
}
`;
