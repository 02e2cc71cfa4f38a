// Most of a log is what tools returned, of which its reader keeps only the place.
import { decoders } from '../../source/decoders';
import { isObject, valueAt } from '../../source/json';
import { mayTellOfAgent } from '../dialects/claude-code/results';

/** The reader asks of these at most whether they are there. */
const REPORT_BULK = 'stdout stderr file filenames content result originalFile oldString newString structuredPatch';
const BULK = { report: REPORT_BULK.split(' '), progress: ['output', 'fullOutput', 'normalizedMessages'] };

function dropBulk(holder: unknown, keys: readonly string[]): void {
  if (isObject(holder)) for (const key of keys) holder[key] &&= true;
}

function abridge(record: unknown): unknown {
  if (!isObject(record)) return null;
  if (record.type === 'progress') {
    dropBulk(record.data, BULK.progress);
    return record;
  }
  const blocks = valueAt(record.message, 'content');
  if (record.type !== 'user' || !Array.isArray(blocks)) return null;
  dropBulk(record.toolUseResult, BULK.report);
  for (const block of blocks) {
    if (!isObject(block) || block.type !== 'tool_result' || typeof block.tool_use_id !== 'string') return null;
    if (block.is_error !== true && !mayTellOfAgent(record, block)) block.content &&= '';
  }
  return record;
}

export const ABRIDGE = decoders('claude-code', { abridge }).abridge;
