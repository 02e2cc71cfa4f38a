// A trace as one page that needs nothing else: folds are `details`, and there is no script.
import { dotted, type Maybe } from '../../display/text';
import { costFigure, formatCount, formatDuration, NOT_RECORDED, plural } from '../../display/units';
import { problemsText, READING_WORDS } from '../../display/words';
import { isDoubtful } from '../../model/values';
import type { PricedSummary } from '../../views/types';
import { atLeast } from '../../views/words';
import type { Material } from '../material';
import { eventPieces } from './events';
import { overviewHtml } from './overview';
import { findingHtml, sectionsHtml, span } from './parts';
import { STYLE } from './style';
import { escape } from './text';

/** A second defence, in case some text was not escaped. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

function totalsHtml(summary: PricedSummary): string {
  const { usage, durationMs, failedCalls, waitingMs } = summary;
  const input = summary.promptTokens ?? usage.inputTokens;
  const counted = (count: number): string => atLeast(summary.countsAreLowerBound, formatCount(count));
  const tiles: [label: string, value: Maybe, note?: Maybe][] = [
    [
      'Duration',
      durationMs !== null && formatDuration(durationMs),
      waitingMs ? `${formatDuration(waitingMs)} waiting` : null,
    ],
    ['Rounds', counted(summary.rounds), summary.subAgents > 0 && plural(summary.subAgents, 'sub-agent')],
    ['Tool calls', counted(summary.toolCalls), failedCalls > 0 && `${formatCount(failedCalls)} failed`],
    [
      'Tokens in',
      input !== null && atLeast(summary.inputIsLowerBound, formatCount(input)),
      usage.cacheReadTokens ? `${formatCount(usage.cacheReadTokens)} cached` : null,
    ],
    ['Tokens out', usage.outputTokens !== null && atLeast(summary.outputIsLowerBound, formatCount(usage.outputTokens))],
    ['Cost', costFigure(summary.cost), summary.cost.isEstimate && 'estimated'],
  ];
  const cells = tiles.map(
    ([label, value, note]) =>
      `<div><dt>${label}</dt><dd>${value ? span('figure', value) : span('muted', NOT_RECORDED)}${span('muted', note)}</dd></div>`,
  );
  return `<dl class="totals">${cells.join('')}</dl>`;
}

function fold(title: string, body: string, isOpen = false): string {
  if (!body) return '';
  return `<details class="entry"${isOpen ? ' open' : ''}><summary>${span('name', title)}</summary><div class="body">${body}</div></details>`;
}

function findingsFold(material: Material): string {
  const { total, findings } = material.worstFindings();
  const more = total > findings.length ? `<p class="muted">And ${formatCount(total - findings.length)} more.</p>` : '';
  const list = findings.map((finding) => findingHtml(finding, true)).join('');
  return fold(plural(total, 'finding'), list + more, material.problems.error > 0);
}

export function* htmlPieces(material: Material): Iterable<string> {
  const { summary, fileName, isRedacted } = material;
  const overview = yield* material.overview();
  const title = escape(overview.title ?? fileName);
  const about = dotted(
    summary.formatLabel,
    summary.models.join(', '),
    summary.startedAt?.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC'),
    summary.status !== 'unknown' && summary.status,
    READING_WORDS[summary.reading]?.tag,
    problemsText(material.problems, isDoubtful(summary.reading)),
  );
  const items = [summary.usageNotes, summary.cost.notes, material.partsNote ?? []].flat();
  const usageNotes = { title: 'How the totals were reached', items };
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<header>
<h1>${title}</h1>
<p class="about">${escape(about)} ${span('tag', isRedacted && 'redacted')} ${span('tag', summary.damaged && 'damaged')}</p>
${totalsHtml(summary)}
${overviewHtml(overview)}
${fold('About this run', sectionsHtml([...material.sections, usageNotes]))}
${findingsFold(material)}
</header>
<main>
`;
  yield* eventPieces(material);
  yield `</main>
<footer>Exported from ${escape(fileName)} by Agent Trace Inspector. ≈ marks an estimate, or a time between two timestamps, which may include a wait for approval.</footer>
</body>
</html>
`;
}
