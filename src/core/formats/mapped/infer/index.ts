// Drafts a mapping from a sample of records: each record proposes entries, and those for one kind are merged.
import { groupBy } from '../../../lists';
import { isObject, numberOf } from '../../../source/node';
import type { MappedEvent, Mapping, Role, Scope } from '../mapping';
import { keysOf, listOf } from '../paths';
import { OWN_RUN } from '../reader';
import { timeOf } from '../values';
import { type Draft, entriesOf } from './entries';
import { fieldsOf, type FoundField, isId, isWord, NAMES, pick, snakeCase, unitOf } from './fields';
import { type Sense, senseOf } from './kinds';

export interface Inferred {
  mapping: Mapping;
  /** False where the records look like an application's own log or data. */
  isTrace: boolean;
  /** Some record is both a call and its result, as no chat message is. */
  hasWholeCalls: boolean;
}

/** A list and the record around it. */
interface Around {
  list: string;
  sense: Sense | null;
  depth: number;
}

const MAX_NESTING = 3;
const MAX_CANDIDATES = 6;
const ENVELOPE = /^(?:data|payload|event|action|message|step|record|entry|item|fields)\./;
const MAX_ITEMS = 2000;
/** Lists that repeat what is logged elsewhere, or only offer something. */
const NO_EVENTS =
  /\.(?:available_tools|functions|context\w*|examples|options|choices|errors|files|(?:input|request|prompt)_messages|(?:history|messages)_(?:before|after|sent))$/;
const HISTORY = /\.(?:messages|history|input|prompt|tools)$/;
/** The order in which the parts of one record are shown. */
const ORDER: (Role | undefined)[] = [
  'note',
  'prompt',
  'request',
  'reasoning',
  undefined,
  'answer',
  'usage',
  'call',
  'arguments',
  'result',
  'error',
  'totals',
];

/** `type` alone, or with a second field that tells more kinds apart, as `role` does. */
function kindPaths(records: readonly FoundField[][]): string[] {
  const isNear = ({ depth, name }: FoundField): boolean => depth === 0 || (depth === 1 && ENVELOPE.test(name));
  const [sure = [], weak = []] = NAMES.kind.map((name) =>
    [
      ...new Set(
        records.flatMap((fields) =>
          fields
            .filter((field) => isNear(field) && name.test(field.name) && isWord(field.value))
            .map(({ path }) => path),
        ),
      ),
    ].slice(0, MAX_CANDIDATES),
  );
  const scoreOf = (paths: string[]): number => {
    const kinds = records.map((fields) => kindIn(fields, paths));
    const distinct = new Set(kinds);
    // Free text is no kind.
    if (distinct.size > 8 + records.length / 2 || [...distinct].some((kind) => kind.split(' ').length > 3)) return 0;
    const senses = new Map([...distinct].map((kind) => [kind, senseOf(kind)]));
    return (
      new Set([...senses.values()].filter(Boolean)).size +
      kinds.filter((kind) => senses.get(kind)).length / (records.length + 1)
    );
  };
  const best = (sets: string[][], least: number): string[] | undefined => {
    const scores = sets.map(scoreOf);
    return sets[scores.findIndex((score) => score > least && score === Math.max(...scores))];
  };
  const alone = (paths: string[]): string[][] => paths.map((path) => [path]);
  const nextWhole = (paths: string[] | undefined): number => (paths ? Math.floor(scoreOf(paths)) + 1 : 0);
  const refined = (first: string[] | undefined): string[] | undefined =>
    first &&
    (best(
      [...sure, ...weak].map((path) => [...first, path]),
      nextWhole(first),
    ) ??
      first);
  const named = refined(best(alone(sure), 0));
  // A field such as `name` or `source` must tell two senses apart, and more than any that is named as a kind.
  return refined(best(alone(weak), Math.max(2, nextWhole(named)))) ?? named ?? sure.slice(0, 1);
}

function kindIn(fields: readonly FoundField[], paths: readonly string[]): string {
  const wordAt = (path: string): string => {
    const value = fields.find((field) => field.path === path)?.value;
    return value === undefined || typeof value === 'object' ? '' : `${value as string}`;
  };
  return paths.map(wordAt).join('/');
}

function commonest(found: readonly (FoundField | undefined)[]): FoundField | undefined {
  const groups = groupBy(
    found.filter((each) => each !== undefined),
    ({ path }) => path,
  );
  return [...groups.values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

function timeIn(records: readonly FoundField[][]): Scope {
  const isTime = (field: FoundField): boolean => {
    const { value } = field;
    return (
      timeOf({ number: numberOf(value), string: typeof value === 'string' ? value : undefined }, unitOf(field)) !== null
    );
  };
  const time = commonest(
    records.map((fields) =>
      pick(
        fields.filter((field) => field.depth < 2 && NAMES.time.some((name) => name.test(field.name)) && isTime(field)),
        NAMES.time,
      ),
    ),
  );
  // Beside a timestamp, `time_ms` is a duration; alone, it could be either.
  return time && !/\.time_\w+$/.test(time.name) ? { time: time.path, timeUnit: unitOf(time) } : {};
}

/** An id is no run's if it parts the tools from the rest, is left blank on a call, or parts every step from the next. */
function runIn(records: readonly FoundField[][], drafts: readonly Draft[][]): Scope {
  const isWholeRun = (own: readonly Draft[]): boolean =>
    own.some(({ as }) => as === 'prompt') && own.some(({ each }) => each);
  const found = records.map((fields) =>
    pick(
      fields.filter(({ depth }) => depth < 2),
      NAMES.run,
      isId,
    ),
  );
  const run = commonest(found);
  if (!run)
    return records.length > 1 &&
      drafts.every(isWholeRun) &&
      !records.some((fields) => pick(fields, [/\.(?:turn|step)\w*$/], isId))
      ? { run: OWN_RUN }
      : {};
  const runs = [
    ...groupBy(
      drafts.map((own, index) => ({ own, id: found[index]?.value })),
      ({ id }) => id,
    ),
  ]
    .filter(([id]) => id !== undefined)
    .map(([, members]) => members.flatMap(({ own }) => own));
  const isTool = ({ as }: Draft): boolean => as === 'call' || as === 'result';
  const isParted =
    runs.some((own) => own.length > 0 && own.every(isTool)) && runs.some((own) => own.length > 0 && !own.some(isTool));
  const isPerStep =
    runs.length > records.length * 0.6 &&
    records.length > 3 &&
    !drafts.every((own) => own.some(({ as }) => as === 'prompt'));
  const isBlank = ({ path, value }: FoundField): boolean => path === run.path && value === '';
  const leavesCalls = records.some((fields, index) => fields.some(isBlank) && drafts[index]?.some(isTool));
  return isParted || leavesCalls || isPerStep ? {} : { run: run.path };
}

/** In a response, a list of nothing but requests for tools, or of their results, comes after the words. */
function rankOf({ as, events = [] }: MappedEvent, isDocument: boolean): number {
  const isListOf = (role: Role): boolean =>
    !isDocument && events.every((event) => event.as === role && !hasWholeCalls(event));
  return ORDER.indexOf(as ?? (['call', 'result'] as const).find(isListOf));
}

/** One entry for each role and kind, with every path that was seen for a field; then one for kinds that read alike. */
function merged(drafts: readonly Draft[], isDocument: boolean): MappedEvent[] {
  const byKind = [...groupBy(drafts, ({ as, each, when }) => JSON.stringify([as, each, when])).values()].map((same) => {
    const event: Record<string, unknown> = {};
    for (const { weight: _, ...draft } of same) {
      for (const [field, value] of Object.entries(draft)) {
        const isPath = typeof value === 'string' && !/^(?:as|when|each|kind|\w+Unit)$/.test(field);
        const known = isPath ? [...new Set([...listOf(event[field] as string[]), value])] : [event[field] ?? value];
        event[field] = known.length > 1 ? known : known[0];
      }
    }
    return event as MappedEvent;
  });
  const events = [...groupBy(byKind, ({ when: _, ...rest }) => JSON.stringify(rest)).values()].map(
    ([first, ...others]) =>
      others.length > 0 ? { ...first, when: [first, ...others].flatMap((event) => listOf(event?.when)) } : { ...first },
  );
  return events
    .sort((a, b) => rankOf(a, isDocument) - rankOf(b, isDocument))
    .map(({ as, each, when, ...rest }) => ({ as, each, when, ...rest }));
}

class Inference {
  private readonly called = new Set<unknown>();
  /** The greatest weight that was seen for each role. */
  readonly weights = new Map<Role | undefined, number>();

  scopeOf(values: readonly unknown[], around: Around): Scope {
    const records = values.filter(isObject).slice(0, MAX_ITEMS).map(fieldsOf);
    const kind = kindPaths(records);
    const kinds = records.map((fields) => kindIn(fields, kind));
    const drafts: Draft[][] = records.map(() => []);
    const lists = this.listsIn(records, kinds, around);
    for (const [index, fields] of records.entries()) {
      const when = kinds[index] ?? '';
      const own = senseOf(when);
      // A block of text is whoever's message it is in.
      const sense =
        around.sense === 'prompt' && /^(?:input_)?text$|^$/.test(when)
          ? 'prompt'
          : (own ?? (when === '' && /content|parts|blocks/.test(around.list) ? around.sense : null));
      const nested = lists.filter((list) => list.when === when && fields.some(({ path }) => path === list.each));
      const clues = { fields, kind: when, kindPath: kind[0], sense, list: around.list, called: this.called };
      const holdsSteps = sense === null && nested.some(({ events = [] }) => events.some(({ as }) => as === 'usage'));
      drafts[index] = [
        ...entriesOf(
          { ...clues, fields: fields.filter(({ path }) => !nested.some(({ each }) => each === path)) },
          holdsSteps || (around.depth === 0 && records.length === 1 && nested.length > 0),
          nested.length > 0,
        ),
        ...nested,
      ].map((draft) => ({ ...draft, when: kind.length > 0 ? (draft.when ?? when) : undefined }));
      for (const draft of drafts[index]) this.note(draft, fields);
    }
    const isDocument = around.depth === 0 && records.length === 1;
    const scope = isDocument ? {} : { ...timeIn(records), ...(around.depth < 2 && runIn(records, drafts)) };
    const keepsKind = kind.length > 0 && !(isDocument && lists.length > 0);
    const events = merged(
      drafts.flat().map((draft) => (keepsKind ? draft : { ...draft, when: undefined })),
      isDocument,
    );
    return { kind: keepsKind ? (kind.length > 1 ? kind : kind[0]) : undefined, ...scope, events };
  }

  private note({ as, weight, id, tool }: Draft, fields: readonly FoundField[]): void {
    this.weights.set(as, Math.max(weight, this.weights.get(as) ?? 0));
    if (as !== 'call') return;
    this.called.add(as);
    for (const { path, value } of fields)
      if (path === id || path === tool)
        this.called.add(value).add(typeof value === 'string' ? value.toLowerCase() : value);
  }

  /** An entry for each list of records that holds events, by the kind of the record around it. */
  private listsIn(records: readonly FoundField[][], kinds: readonly string[], around: Around): Draft[] {
    const lists = records.flatMap((fields, index) =>
      fields.flatMap((field) => {
        const when = kinds[index] ?? '';
        const sense = senseOf(when);
        const isEvents = Array.isArray(field.value) && field.value.some(isObject) && !NO_EVENTS.test(field.name);
        const isHistory =
          HISTORY.test(field.name) && records.length > 1 && (sense !== null || field.name.endsWith('tools'));
        const isResult =
          NAMES.output.some((name) => keysOf(field.path).some((key) => name.test(`.${snakeCase(`${key}`)}`))) &&
          (sense === 'result' || /tool|call/.test(around.list));
        return isEvents && !isHistory && !isResult && sense !== 'request' && around.depth < MAX_NESTING
          ? { field, when, sense }
          : [];
      }),
    );
    return [...groupBy(lists, ({ field, when }) => JSON.stringify([field.path, when])).values()].flatMap((same) => {
      const [first] = same;
      if (!first) return [];
      const list = first.field.name.split('.').at(-1) ?? '';
      const scope = this.scopeOf(
        same.flatMap(({ field }) => field.value as unknown[]),
        { list, sense: first.sense, depth: around.depth + 1 },
      );
      return scope.events?.some(({ as }) => as !== 'note' && as !== 'error')
        ? { each: first.field.path, when: first.when, ...scope, weight: 0 }
        : [];
    });
  }
}

function hasWholeCalls({ as, output, events = [] }: MappedEvent): boolean {
  return (as === 'call' && output !== undefined) || events.some(hasWholeCalls);
}

export function inferMapping(records: readonly unknown[]): Inferred {
  const inference = new Inference();
  const { events = [], ...scope } = inference.scopeOf(records, { list: '', sense: null, depth: 0 });
  const weight = (...roles: Role[]): number => Math.max(...roles.map((role) => inference.weights.get(role) ?? 0));
  const hasModel = weight('reasoning', 'answer', 'usage') === 2;
  const isTrace =
    weight('call') === 2 ||
    (hasModel && weight('call', 'prompt') > 0) ||
    (weight('usage') === 2 && weight('answer', 'reasoning') > 0);
  return {
    mapping: JSON.parse(JSON.stringify({ ...scope, events })) as Mapping,
    hasWholeCalls: events.some(hasWholeCalls),
    isTrace: isTrace && (records.length > 1 || events.some(({ each }) => each) || scope.kind !== undefined),
  };
}
