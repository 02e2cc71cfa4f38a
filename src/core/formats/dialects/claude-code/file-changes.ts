// What the Edit, MultiEdit and Write tools report of the file that they changed.
import type { Call } from '../../../model/events';
import { type FileChange, recordChanges } from '../../../model/file-changes';
import { decoders } from '../../../source/decoders';
import { asString, type Node, stringAt } from '../../../source/node';
import { fieldsOf } from './records';

function hunkText(hunk: unknown): string {
  const { oldStart, oldLines, lines } = fieldsOf(hunk);
  const heading = `@@ -${asString(oldStart)},${asString(oldLines)} + @@`;
  return [heading, ...(Array.isArray(lines) ? lines.map(asString) : [])].join('\n');
}

function changesOf(report: unknown): FileChange[] {
  const { type, structuredPatch: hunks } = fieldsOf(report);
  const [path = '', after] = [stringAt(report, 'filePath'), stringAt(report, 'content')];
  const before = stringAt(report, 'originalFile') ?? stringAt(report, 'originalFileContents');
  const diff = Array.isArray(hunks) ? hunks.map(hunkText).join('\n') : undefined;
  return [{ kind: type === 'create' ? 'add' : 'update', path, before, after, diff }];
}

const AS = decoders('claude-code.files', { changesOf });

/** A log and the standard output name the report differently. */
export function readFileReport(call: Call, record: Node): void {
  const inLog = record.at('toolUseResult');
  recordChanges(call, (inLog.exists ? inLog : record.at('tool_use_result')).refVia(AS.changesOf));
}
