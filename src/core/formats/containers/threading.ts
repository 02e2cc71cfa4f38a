// Each request repeats its conversation's history, and the requests of other conversations may lie in between.
import { withoutCacheMarks } from '../../model/content';
import type { JsonDocument } from '../../source/document';
import { type Node, valueAt } from '../../source/node';
import type { Dialect } from '../dialects/dialect';
import { digestOf } from '../shared/digest';
import { firstPromptOf } from './history';

/** Short ids, such as `call_1`, recur between conversations. */
const UNIQUE_ID = /[A-Za-z0-9]{16}/;

export function isUniqueId(id: unknown): id is string {
  return typeof id === 'string' && id.length < 200 && UNIQUE_ID.test(id);
}

/** The ids of a message and of its calls, whose arguments lie deeper. */
function idsIn(value: unknown, ids: string[] = [], depth = 4): string[] {
  if (typeof value !== 'object' || value === null || depth === 0) return ids;
  for (const [key, member] of Object.entries(value)) {
    if (typeof member === 'string' && /^(?:id|call_id|toolUseId|toolCallId)$/.test(key)) ids.push(member);
    else if (typeof member === 'object' && !/^(?:input|args|arguments)$/.test(key)) idsIn(member, ids, depth - 1);
  }
  return ids;
}

/** A replacer makes `JSON.stringify` several times slower, and has nothing to do in most messages. */
function lastingText(message: unknown): string {
  const text = JSON.stringify(message);
  return /"(?:cache_control|cachePoint|text)":/.test(text) ? JSON.stringify(message, withoutCacheMarks) : text;
}

/** A request's history, with what is needed to compare it with others. */
export class SentHistory {
  readonly messages: Node[];
  /** What comes before the first prompt is the same in many conversations. */
  readonly promptIndex: number;
  private readonly promptDigest: string;
  private readonly digests = new Map<Node, string>();

  constructor(
    readonly request: JsonDocument,
    readonly dialect: Dialect,
  ) {
    this.messages = [...request.items(dialect.historyKey)];
    const prompt = firstPromptOf(this.messages, dialect);
    this.promptIndex = prompt ? this.messages.indexOf(prompt) : 0;
    this.promptDigest = prompt ? this.digestOf(prompt) : '';
  }

  /** Stands for the history up to this message. Clients edit what lies between its first prompt and its end. */
  keyAt(index: number): string | undefined {
    const message = this.messages[index];
    return message && `${index}:${this.promptDigest.slice(0, 12)}:${this.digestOf(message).slice(0, 12)}`;
  }

  isFromModel(index: number): boolean {
    const message = this.messages[index];
    return message !== undefined && this.dialect.isFromModel(message);
  }

  /** The first index from `from` on whose message is not of this side, or the length. */
  endOfTurn(from: number, isModels: boolean): number {
    let index = from;
    while (index < this.messages.length && this.isFromModel(index) === isModels) index++;
    return index;
  }

  /** The ids in the model's last turn before `end`, whose calls this request must answer unless they are async. */
  dueIdsBefore(end: number): string[] {
    let start = end;
    while (this.isFromModel(start - 1)) start--;
    return this.messages
      .slice(start, end)
      .flatMap(({ value }) => (valueAt(value, 'async') === true ? [] : idsIn(value)));
  }

  private digestOf(message: Node): string {
    let digest = this.digests.get(message);
    digest ??= this.dialect.digest?.([message]) ?? digestOf(lastingText(message.value));
    this.digests.set(message, digest);
    return digest;
  }
}

export interface Threaded {
  /** The log holds a readable response to its last request. */
  isAnswered: boolean;
  /** The ids of that response's calls that no other conversation would have. */
  responseIds?: string[];
  openingKey?: string;
  lastKey?: string;
}

export interface Continuation<T> {
  thread: T;
  /** How many messages are shown already, in an earlier request or in the response to it. */
  repeated: number;
  /** The client went on without the last response, and so owes its calls no results. */
  dropsResponse?: boolean;
}

/** Finds the conversation that a request goes on with, by the last of its messages that is known. */
export class Threading<T extends Threaded> {
  /** By the keys of histories, and by the ids of calls and responses. */
  private readonly known = new Map<string, T>();

  find(history: SentHistory): Continuation<T> | undefined {
    const { length } = history.messages;
    for (let index = length - 1; index >= history.promptIndex; index--) {
      const key = history.keyAt(index) ?? '';
      const isModels = history.isFromModel(index);
      const byKey = this.known.get(key);
      const ids = isModels && !byKey ? idsIn(history.messages[index]?.value) : [];
      const thread = byKey ?? this.withId(ids);
      if (!thread) continue;
      // The same opening again is a retry only while nothing has come of it.
      const isRetry = thread.lastKey === key && !thread.isAnswered && !isModels;
      if (index === length - 1 && thread.openingKey === key && !isRetry) return undefined;
      const shown = isModels ? history.endOfTurn(index, true) : index + 1;
      // All that follows the last response is new, also where the file lacks the exchanges in between.
      if (ids.some((id) => thread.responseIds?.includes(id))) return { thread, repeated: shown };
      const answer = history.endOfTurn(shown, false);
      const isAnswerShown = answer < length && thread.isAnswered && !thread.responseIds?.length;
      const repeated = answer === length ? shown : isAnswerShown ? history.endOfTurn(answer, true) : answer;
      return { thread, repeated, dropsResponse: thread.isAnswered && byKey !== undefined && !isAnswerShown };
    }
    return undefined;
  }

  /** For a request whose history the provider stores: it names the last response, or answers its calls. */
  findStored({ request, messages }: SentHistory): T | undefined {
    const named = request.keys.filter((key) => key.endsWith('_id')).map((key) => request.get(key).string ?? '');
    return this.withId([...named, ...messages.flatMap(({ value }) => idsIn(value))]);
  }

  /** An opening is known only by its end, as many conversations start from the same examples. */
  remember(thread: T, history: SentHistory, isOpening: boolean): void {
    const last = history.messages.length - 1;
    thread.lastKey = history.keyAt(last);
    if (isOpening) thread.openingKey = thread.lastKey;
    for (let index = last; index >= 0; index--) {
      this.known.set(history.keyAt(index) ?? '', thread);
      if (isOpening || history.isFromModel(index)) break;
    }
  }

  /** Ids outlast a compaction, and a window that slides over the history. */
  rememberId(thread: T, id: string): void {
    this.known.set(id, thread);
  }

  private withId(ids: readonly string[]): T | undefined {
    return ids.map((id) => this.known.get(id)).find(Boolean);
  }
}
