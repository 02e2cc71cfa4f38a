import { clip } from '../../core/display/text';
import { NOT_RECORDED } from '../../core/display/units';
import { CALL_STATUS_ICONS } from '../../core/display/words';
import type { Fact } from '../../core/model/values';
import type { Hover } from '../../core/views/types';
import { asMarkdown, asMarkdownProse } from './escape';

/** A hover scrolls, but past this the inspector is the better place to read. */
const TEXT_LENGTH = 4000;

function factRow({ label, value, state, note }: Fact): string {
  const shown = value === null ? `_${NOT_RECORDED}_` : asMarkdown(value, 240);
  // Beside a state, the note is the method of measuring: too long for here, and shown in the inspector.
  const remark = state ?? note;
  const heading = `**${asMarkdown(label, 40).replaceAll(' ', '&nbsp;')}**&nbsp;&nbsp;`;
  return `| ${heading} | ${shown}${remark ? ` · _${asMarkdown(remark)}_` : ''} |`;
}

/** An event's hover as Markdown with theme icons. `inspectorLink` is a command URI. */
export function hoverMarkdown(hover: Hover, inspectorLink: string): string {
  const icon = hover.status ? `$(${CALL_STATUS_ICONS[hover.status]}) ` : '';
  return [
    `${icon}**${asMarkdown(hover.title)}**${hover.subtitle && ` &nbsp;${asMarkdown(hover.subtitle)}`}`,
    hover.facts.length > 0 && ['| | |', '|:--|:--|', ...hover.facts.map(factRow)].join('\n'),
    `[$(go-to-file) Open in inspector](${inspectorLink} "Select this event in the inspector")`,
    hover.text && `---\n\n${asMarkdownProse(clip(hover.text, TEXT_LENGTH))}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
