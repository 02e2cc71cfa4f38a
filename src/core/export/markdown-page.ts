// A whole trace as Markdown: what the run was, what is wrong with it, and then its events.
import { basename } from 'node:path';
import { dotted, spaced } from '../display/text';
import { formatCount } from '../display/units';
import { problemsText, READING_WORDS } from '../display/words';
import { changed, childrenOf, type TraceEvent } from '../model/events';
import { isDoubtful } from '../model/values';
import type { Overview } from '../views/overview';
import { overviewLines } from '../views/overview-lines';
import type { FindingView } from '../views/types';
import { costCaveat, summaryLine } from '../views/words';
import { markdownOf, sectionBlocks } from './markdown';
import { codeSpan, inline } from './markdown-text';
import { LISTED_FINDINGS, type Material } from './material';

function findingList(findings: readonly FindingView[]): string {
  const line = ({ severity, message, rule, location }: FindingView): string =>
    `- **${severity}** ${inline(message)} (${codeSpan(rule)}, ${inline(`${location.path}:${location.line}`)})`;
  return findings.map(line).join('\n');
}

function overviewBlocks(material: Material, overview: Overview): string[] {
  const facts = overviewLines(overview).map(({ label, text }) => `- **${label}:** ${inline(text)}`);
  const highlights = overview.highlights.map(
    ({ text, path, line }) => `- ${inline(text)} (${inline(`${material.label(basename(path))}:${line}`)})`,
  );
  return [facts.join('\n'), highlights.length > 0 ? '**Highlights**' : '', highlights.join('\n')];
}

function headBlocks(material: Material, overview: Overview): string[] {
  const { summary } = material;
  const input = summary.promptTokens ?? summary.usage.inputTokens;
  const output = summary.usage.outputTokens;
  const about = dotted(
    summary.formatLabel,
    summaryLine(summary),
    input !== null && `${summary.inputIsLowerBound ? 'at least ' : ''}${formatCount(input)} tokens in`,
    output !== null && `${summary.outputIsLowerBound ? 'at least ' : ''}${formatCount(output)} tokens out`,
    READING_WORDS[summary.reading]?.tag,
    problemsText(material.problems, isDoubtful(summary.reading)),
    material.isRedacted && 'redacted',
  );
  const { total, findings } = material.worstFindings();
  return [
    `# ${inline(overview.title ?? material.fileName)}`,
    inline(about),
    inline(spaced(costCaveat(summary.cost), material.partsNote)),
    ...overviewBlocks(material, overview),
    ...sectionBlocks(material.sections),
    total > 0 ? `**Findings${total > LISTED_FINDINGS ? `, ${LISTED_FINDINGS} of ${formatCount(total)}` : ''}**` : '',
    findingList(findings),
  ];
}

export function* markdownPage(material: Material): Iterable<string> {
  for (const block of headBlocks(material, yield* material.overview())) if (block) yield `${block}\n\n`;
  const show = (event: TraceEvent): TraceEvent => {
    // Bookkeeping is only counted, so what it holds is neither read nor reported as masked.
    if (event.kind === 'fold') material.advance(childrenOf(event).length);
    return material.event(event.kind === 'note' ? changed(event, { body: null }) : event);
  };
  const remarks = (event: TraceEvent): string[] => [findingList(material.findingsOn(event))];
  yield* markdownOf(material.trace.main.events, material.pricing, { notes: false, show, remarks });
}
