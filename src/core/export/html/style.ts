/** The page's whole style. It follows the reader's light or dark setting, and uses only fonts that are installed. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f6f7f9; --line: #dde1e6; --text: #1d2329; --muted: #5a6572; --accent: #0b62c4;
  --good: #1a7537; --bad: #c2252d; --warn: #8a5a00; --prompt: #edf4fd; --added: #e2f6e7; --removed: #fde9e9;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #16181c; --panel: #1e2127; --line: #32373f; --text: #dfe3e8; --muted: #98a2ae; --accent: #6cb0ff;
    --good: #62c57c; --bad: #ff837d; --warn: #e0b04c; --prompt: #1a2535; --added: #17321f; --removed: #3d1f21;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 60rem; margin: 0 auto; padding: 2.5rem clamp(1rem, 4vw, 2rem);
  background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 15px/1.55 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
}
footer { margin-top: 3rem; padding-top: 1rem; border-top: 1px solid var(--line); color: var(--muted); font-size: 12px; }
h1 { margin: 0; font-size: clamp(1.1rem, 4vw, 1.5rem); line-height: 1.25; }
h2 { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 .75rem; margin: 1.75rem 0 .5rem; font-size: 14px; }
h2::after { content: ""; flex: 1; align-self: center; border-top: 1px solid var(--line); }
a { color: var(--accent); }
img { display: block; max-width: 100%; margin: .5rem 0; border: 1px solid var(--line); border-radius: 6px; }
:target { outline: 2px solid var(--accent); outline-offset: 2px; scroll-margin: 4rem; }
.anchor { float: left; width: 1rem; margin-left: -1rem; color: var(--muted); font-size: 12px; line-height: 30px; text-decoration: none; }
.anchor:has(+ h2) { margin-top: 1.2rem; }
.user + .anchor:has(+ h2) { margin-top: .75rem; }
.anchor:has(+ .user) { margin-top: 1.65rem; }
.anchor:has(+ .note) { line-height: 24px; }
.anchor:hover, .anchor:has(+ :target) { color: var(--accent); font-weight: 700; }
.muted, .about { color: var(--muted); font-weight: 400; }
.about { margin: .35rem 0 0; font-size: 14px; }
.tag { flex: none; padding: 0 .5em; border: 1px solid var(--line); border-radius: 1em; color: var(--muted); font-size: 12px; font-weight: 400; }

.totals { display: flex; flex-wrap: wrap; gap: .5rem; margin: 1.25rem 0 .75rem; }
.totals > div { flex: 1 0 7.5rem; white-space: nowrap; padding: .6rem .8rem; border-radius: 8px; background: var(--panel); }
.totals dt, .totals .muted { color: var(--muted); font-size: 12px; }
.totals dd { display: grid; margin: 0; }
.figure { font-size: 1.15rem; font-weight: 600; font-variant-numeric: tabular-nums; }

.overview { margin: 0 0 .75rem; padding: .3rem .8rem; border: 1px solid var(--line); border-radius: 8px; }
.overview .facts { gap: .3rem 1rem; }
.overview a { color: inherit; text-decoration: none; }
.overview a:is(:hover, :focus-visible) { color: var(--accent); text-decoration: underline; }
.overview dd > a { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
.overview ul { display: grid; gap: .3rem; margin: 0; padding-left: 1rem; }
.overview li a { color: var(--accent); }

summary, .line { display: flex; align-items: center; gap: .55rem; min-height: 1.9rem; font-size: 13px; }
summary { cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }
summary::before, .line::before {
  content: ""; flex: none; width: 6px; height: 6px; margin: 0 2px;
  border: solid var(--muted); border-width: 0 1.5px 1.5px 0; transform: rotate(-45deg);
}
.line::before { visibility: hidden; }
details[open] > summary::before { transform: translateY(-2px) rotate(45deg); }
summary:hover .name { color: var(--accent); }
.name { flex: none; max-width: 70%; font-weight: 600; }
.headline, .preview { flex: 1; min-width: 0; overflow: hidden; color: var(--muted); text-overflow: ellipsis; white-space: nowrap; }
.headline { font: 12.5px var(--mono); }
details[open] > summary .preview { display: none; }
.figures { flex: none; margin-left: auto; color: var(--muted); font-size: 12px; }

.entry { margin: .25rem 0; padding: 0 .75rem; }
.entry > .body { padding: 0 0 .4rem 1.2rem; }
.entry:not(.user, .text, :hover) > * > .name { color: var(--muted); }
.note, .fold { margin-block: 0; }
:is(.note, .fold) > :is(summary, .line) { min-height: 1.5rem; font-size: 12px; }
:is(.note, .fold) > * > .name { font-weight: 400; }
.user { margin: 1.5rem 0 .75rem; padding-block: .3rem; border-radius: 8px; background: var(--prompt); }
.user > * > .name { color: var(--accent); }
.reasoning > .body > .prose { padding-left: .9rem; border-left: 2px solid var(--line); color: var(--muted); font-size: 14px; }
.entry.is-error > * > .name, .entry.is-damage > * > .name { color: var(--bad) !important; }

.call { margin: .35rem 0; border: 1px solid var(--line); border-radius: 8px; }
.call > summary { min-height: 2.2rem; padding: 0 .75rem; }
.call > .body { padding: .35rem .75rem .5rem; border-top: 1px solid var(--line); }
.sign { flex: none; width: 1em; color: var(--muted); font-weight: 700; text-align: center; }
.outcome { flex: none; color: var(--muted); font-size: 12px; }
.sign.ok, .todo .done > span { color: var(--good); }
:is(.sign, .outcome):is(.error, .denied) { color: var(--bad); }
:is(.sign, .outcome).unanswered { color: var(--warn); }
.bar { flex: none; width: 4rem; height: 4px; border-radius: 2px; background: var(--panel); }
.bar i { display: block; height: 100%; border-radius: 2px; background: var(--accent); }
.time { flex: none; min-width: 5rem; color: var(--muted); font-size: 12px; font-variant-numeric: tabular-nums; text-align: right; }
.label, .path { display: block; margin: .5rem 0 0; color: var(--muted); font-size: 12px; }
.path { font-family: var(--mono); }
.nested { margin: .75rem 0; padding-left: .75rem; border-left: 2px solid var(--accent); }
.nested > .user { margin-top: 0; }
.todo { margin: .35rem 0; padding: 0; font-size: 14px; list-style: none; }
.todo span { display: inline-block; width: 1.1em; }
.todo .done { color: var(--muted); }
.todo .active { font-weight: 600; }

pre, code { font-family: var(--mono); font-size: 12.5px; }
pre { margin: .35rem 0; padding: .6rem .75rem; border-radius: 6px; background: var(--panel); line-height: 1.5; white-space: pre-wrap; tab-size: 4; }
.code, .diff, .value { max-height: 30rem; overflow: auto; }
.command::before { content: "$ "; color: var(--accent); font-weight: 700; }
.value { margin: 0; padding: 0; border-radius: 0; background: none; }
.diff { padding-inline: 0; }
.diff span { display: block; padding: 0 .75rem; }
.diff .added { background: var(--added); }
.diff .removed { background: var(--removed); }
.diff .heading { color: var(--muted); }
.facts { display: grid; grid-template-columns: fit-content(35%) minmax(0, 1fr); align-items: baseline; gap: .15rem 1rem; margin: .4rem 0; font-size: 13px; }
.facts dt { color: var(--muted); }
.facts dd { margin: 0; }
.body > ul:not(.todo) { margin: .4rem 0; padding-left: 1.2rem; font-size: 13px; }
.h { margin: .9rem 0 .3rem; font-weight: 600; }
.body > .h { font-size: 13px; }

.prose > * { margin-block: .55rem; }
.prose p { white-space: pre-wrap; }
.prose > .prose-item { --width: calc(var(--hang) * .6em); margin-block: .15rem; padding-left: calc(var(--width) + .4em); }
.prose-sign { display: inline-block; width: var(--width); margin-left: calc(-1 * var(--width)); white-space: pre; }
.prose-sign, .prose-verbatim { font-family: var(--mono); font-size: 12.5px; }
.prose-sign, .prose-faint { color: var(--muted); font-weight: normal; }
.prose > :is(.prose-title, .prose-heading) { margin-top: 1rem; font-weight: 600; }
:is(.prose-title, .prose-heading) > .prose-faint:first-child { font-size: .8em; }
.prose-title { font-size: 1.1em; }
.prose-link { text-decoration: underline dotted; }
.prose-center { text-align: center; }
.prose-right { text-align: right; }
.prose > :first-child { margin-top: .1rem; }
.prose > :last-child { margin-bottom: .1rem; }
.prose code { padding: .1em .3em; border-radius: 4px; background: color-mix(in srgb, var(--muted) 14%, transparent); }
.prose table { display: block; overflow-x: auto; border-collapse: collapse; font-size: 14px; overflow-wrap: normal; }
.prose :is(th, td) { padding: .25rem .6rem; border: 1px solid var(--line); }

.finding { --tone: var(--accent); margin: .35rem 0; padding: .4rem .75rem; border-left: 3px solid var(--tone); border-radius: 0 6px 6px 0; background: var(--panel); font-size: 13px; }
.finding.error { --tone: var(--bad); }
.finding.warning { --tone: var(--warn); }
.finding b { color: var(--tone); text-transform: capitalize; }

@media (max-width: 34rem) { .bar, .call > summary > .tag { display: none; } .time { min-width: 0; } }
@media print { .code, .diff, .value { max-height: none; } }
`;
