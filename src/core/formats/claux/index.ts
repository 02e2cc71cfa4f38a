import type { JsonDocument } from '../../source/document';
import { isObject, type Node, numberOf, valueAt } from '../../source/node';
import type { Format, ReadContext } from '../format';
import { Numbering } from '../shared/numbering';
import { validate } from '../shared/validate';
import { Conversation, type Plan } from './conversation';
import { readOutcome, readTotals } from './outcome';
import { callIdsByResponse, isCompactionNotice, matchRounds } from './plan';
import { LATEST_VERSION, timingSchema, versionSchema } from './schemas';
import { indexEntry, type ToolEntry } from './tool-trace';

const ARCHIVE_LABEL = 'Context was compacted; the messages above are from the archive';

function readTiming({ builder }: ReadContext, timing: Node): Node[] {
  if (!timing.exists) return [];
  validate(builder, timing, timingSchema, 'timing');
  const total = timing.at('total_duration_ms');
  if (total.number !== undefined && total.number >= 0)
    builder.trace.recordedDuration = { ms: total.number, ref: total.ref() };
  else if (total.number !== undefined)
    builder.saw.badField(total, { holder: 'timing', field: 'total_duration_ms', expected: 'at least 0' });
  builder.clock.markWork(0);
  return timing.at('model_rounds').items();
}

/** Compaction rewrites `messages`, and `archive` keeps every one that was ever there. */
function* messagesOf(document: JsonDocument, useArchive: boolean): Iterable<Node> {
  if (!useArchive) yield* document.items('messages');
  else for (const entry of document.items('archive')) yield entry.at('message');
}

/** Takes the entries that the messages have no call for out of `entries`: after a compaction, the earliest. */
function takeUnclaimed(entries: Map<string, ToolEntry[]>, responses: string[][]): ToolEntry[] {
  const uses = new Map<string, number>();
  for (const id of responses.flat()) uses.set(id, (uses.get(id) ?? 0) + 1);
  const unclaimed = [...entries].flatMap(([id, list]) => list.splice(0, list.length - (uses.get(id) ?? 0)));
  return unclaimed.sort((a, b) => a.ref.start - b.ref.start);
}

function* readTranscript(document: JsonDocument, context: ReadContext): Iterable<void> {
  const { builder, head } = context;
  const version = document.get('schema_version');
  builder.saw.version(version, validate(builder, version, versionSchema, 'schema_version'), LATEST_VERSION);
  const model = document.get('model').string ?? null;
  if (model) builder.trace.models.add(model);
  const rounds = readTiming(context, document.get('timing'));

  const entries = new Map<string, ToolEntry[]>();
  for (const node of document.items('tool_trace')) {
    const entry = indexEntry(builder, node);
    if (!entries.get(entry.id ?? '')?.push(entry)) entries.set(entry.id ?? '', [entry]);
    yield;
  }

  const wasCompacted = isCompactionNotice(valueAt(head.root, 'messages', 0));
  const useArchive = wasCompacted && Boolean(document.count('archive'));
  const isCompacted = wasCompacted && !useArchive;
  const count = document.count(useArchive ? 'archive' : 'messages');
  if (count === null)
    builder.saw.badField(document.get('messages'), { holder: 'transcript', field: 'messages', expected: 'a list' });

  // Roles alternate, so the usual file needs no second pass to count its responses.
  const isRegular = !isCompacted && Math.floor((count ?? 0) / 2) === rounds.length;
  const responses = isRegular ? null : callIdsByResponse(messagesOf(document, useArchive), isCompacted);
  const reports = [...document.items('sub_agents')];
  const plan: Plan = {
    model,
    rounds,
    unclaimed: responses ? takeUnclaimed(entries, responses) : [],
    roundOfResponse: responses
      ? matchRounds(responses, rounds, (id) => entries.get(id)?.[0], isCompacted)
      : [...rounds.keys()],
    entries: document.count('tool_trace') === null ? null : entries,
    hasMessages: count !== null,
    reports: new Map(reports.map((report) => [report.at('parent_tool_use_id').string, report])),
    isCompacted,
  };

  const conversation = new Conversation(builder, plan);
  for (const message of messagesOf(document, useArchive)) {
    conversation.read(message);
    yield;
  }
  conversation.finish();
  const [notice] = useArchive ? document.items('messages') : [];
  if (notice) builder.marker(notice, 'compaction', ARCHIVE_LABEL, notice.at('content'));

  const indexes = new Numbering(builder, 'index', 'round');
  const hasAllRounds = rounds.every((round, position) => indexes.next(round, conversation.rounds[position]));
  readOutcome(builder, document.get('outcome'), rounds, conversation.rounds);
  readTotals(builder, document.get('usage'), { mayExceed: wasCompacted || plan.reports.size > 0, hasAllRounds });
}

/** The transcript that `claux --print --transcript` writes for one turn. */
export const claux: Format = {
  id: 'claux',
  label: 'claux transcript',
  traits: { cacheAccounting: 'unknown', exactClock: true },
  recognise({ root }) {
    const hasOutcome = numberOf(root.schema_version) !== undefined && isObject(root.outcome);
    return ['messages' in root, 'tool_trace' in root, hasOutcome].filter(Boolean).length >= 2;
  },
  readDocument: readTranscript,
};
