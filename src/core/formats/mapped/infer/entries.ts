// The entries of a mapping that would read one record.
import type { Field, MappedEvent } from '../mapping';
import { type FoundField, isAmount, isId, isText, isWord, NAMES, outside, pick, unitOf } from './fields';
import { isModelCall, isOfModel, isOfTools, isPiece, type Sense, toolPattern } from './kinds';

/** One record, and what is known around it. */
export interface Clues {
  fields: FoundField[];
  kind: string;
  /** The field that gives the kind, if one does. */
  kindPath: string | undefined;
  sense: Sense | null;
  /** The name of the list that it is in. */
  list: string;
  /** The ids and tools of the calls so far. */
  called: Set<unknown>;
}

/** `weight` is 2 for what only an agent's log has, 1 for what others have too. */
export type Draft = MappedEvent & { weight: number };

const TOOL_LIST =
  /^(?:tools|(?:\w+_)?(?:tools?|function)_(?:calls?|called|uses?|used|results?|outputs?|responses?|events|trace|log|history|invocations|executions|runs|steps|call_states))$/;
const USAGE = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'cost'] as const;

function paths(found: Partial<Record<Field, FoundField | undefined>>): MappedEvent {
  return Object.fromEntries(Object.entries(found).flatMap(([field, each]) => (each ? [[field, each.path]] : [])));
}

function durationIn(fields: readonly FoundField[]): MappedEvent {
  const duration = pick(fields, NAMES.duration, isAmount);
  return duration ? { duration: duration.path, durationUnit: unitOf(duration) } : {};
}

function isFilled(value: unknown): boolean {
  return typeof value !== 'object' || Object.keys(value ?? {}).length > 0;
}

function outcomeIn({ fields, kind, kindPath }: Clues, output: FoundField | undefined, input?: FoundField): MappedEvent {
  // An outcome is often told inside the result, but no deeper.
  const near = outside(fields, input).filter(
    ({ path, depth }) => !output || depth <= output.depth + 1 || !path.startsWith(output.path),
  );
  const status = pick(near, NAMES.status, (value) => typeof value !== 'object');
  const saysFailure = /error|fail/i.test(kind);
  return {
    ...paths({ output, error: pick(near, NAMES.error), status }),
    ...(saysFailure && kindPath && { status: kindPath }),
    ...durationIn(outside(near, output)),
  };
}

function toolEntry(clues: Clues): Draft | null {
  const { fields, kind, kindPath, list, called } = clues;
  const own = fields.filter(({ path }) => path !== kindPath);
  const sure = pick(own, NAMES.tool, isWord);
  const isListed = TOOL_LIST.test(list) || /^(?:actions|calls)$/.test(list);
  let sense = clues.sense === 'call' || clues.sense === 'result' ? clues.sense : null;
  if (!sense && isListed) sense = /result|output|response/.test(list) ? 'result' : 'call';

  // A build's config has tools and commands too, but no thought beside them.
  const isReasoned = sure !== undefined && clues.sense === null && pick(own, NAMES.thought) !== undefined;
  const input =
    pick(own, NAMES.input, isFilled) ?? pick(own, [...NAMES.input, ...(isReasoned ? NAMES.soleArgument : [])]);
  const inner = outside(own, input);
  const output = pick(inner, NAMES.output);
  const plain = outside(inner, output);
  // As a role, `function` gives a result; as the type of a listed call, it says nothing.
  if (isListed && kind === 'function' && input) sense = 'call';
  const id = pick(plain, sense ? NAMES.id : NAMES.id.slice(0, 1), isId);
  // Some logs name a result after its tool.
  const isToolsKind = !input && kind.split('/').some((part) => part !== 'call' && called.has(part.toLowerCase()));
  const answersId = output && !input && called.has(pick(plain, NAMES.id, isId)?.value);
  if (isToolsKind || (!sense && answersId)) sense = 'result';
  // `params` may wrap both the name and the arguments.
  const likely = pick(plain, NAMES.likelyTool, isWord) ?? pick(own, NAMES.likelyTool, isWord);
  const isAction = likely?.path.startsWith('action') === true && Boolean(output ?? pick(own, NAMES.thought));
  const tool = sure ?? (sense || isAction ? likely : undefined);
  if (!sense && !(tool && (input ?? output))) return null;
  // A tool's definition, as in a request.
  if (!output && pick(plain, [/\.description$/]) && (!input || input.name.endsWith('parameters'))) return null;

  const payload = pick(
    plain.filter((field) => !tool?.path.startsWith(`${field.path}.`) && field !== tool),
    NAMES.payload,
  );
  const when = tool ? null : toolPattern(kind);
  // A name deep inside a record that has no arguments is as likely a rule of a grammar.
  const isSpelledOut = Boolean(input ?? payload) || (tool?.depth ?? 0) < 2;
  const weight = sure || (isOfTools(kind) && isSpelledOut) || (TOOL_LIST.test(list) && (input ?? output)) ? 2 : 1;
  const isResult = sense === 'result' || (!input && !sense && called.has(tool?.value));
  // A result that repeats its arguments may be all that is logged of its call.
  if (isResult && !(output ?? payload ?? tool ?? id ?? when ?? pick(plain, NAMES.error))) return null;
  if (isResult && (called.size > 0 || !(input && (tool ?? when)))) {
    const ids = id ?? (answersId ? pick(plain, NAMES.id, isId) : undefined);
    return {
      as: 'result',
      ...(when && { when }),
      ...paths({ id: ids, tool }),
      ...outcomeIn(clues, output ?? payload, input),
      weight: 0,
    };
  }
  if (!tool && !when && !(input ?? payload)) return null;
  const isOver = output ?? pick(plain, NAMES.error) ?? pick(plain, NAMES.status, (value) => typeof value === 'boolean');
  const outcome = isOver || isResult ? outcomeIn(clues, output, input) : {};
  return { as: 'call', ...(when && { when }), ...paths({ id, tool, input: input ?? payload }), ...outcome, weight };
}

function usageEntry({ fields, sense }: Clues, isRoot: boolean): Draft | null {
  const found = Object.fromEntries(USAGE.map((field) => [field, pick(fields, NAMES[field], isAmount)]));
  // Zeros stand where a producer has no counts.
  if (![found.inputTokens, found.outputTokens].some((count) => Number(count?.value) > 0)) return null;
  if (sense === 'end' || isRoot || found.outputTokens?.name.includes('.total_'))
    return { as: 'totals', ...paths(found), weight: 1 };
  const told = paths({ model: pick(fields, NAMES.model, isWord), stop: pick(fields, NAMES.stop, isWord) });
  return { as: 'usage', ...paths(found), ...told, ...(sense === 'answer' && durationIn(fields)), weight: 2 };
}

/** `holdsSteps`: the record has lists of events. `sumsThem`: its token counts are then their totals. */
export function entriesOf(clues: Clues, sumsThem: boolean, holdsSteps: boolean): Draft[] {
  const { kind, kindPath, sense } = clues;
  const tool = toolEntry(clues);
  const isInTool = ({ path }: FoundField): boolean =>
    [tool?.input, tool?.output].some((own) => typeof own === 'string' && (path === own || path.startsWith(`${own}.`)));
  const fields = clues.fields.filter((field) => field.path !== kindPath && !isInTool(field));
  const text = pick(fields, NAMES.text, isText);
  const model = pick(fields, NAMES.model, isWord);
  const fragment = isPiece(kind) || /\.(?:delta|chunk|token)$/.test(text?.name ?? '') ? { fragment: true } : {};
  const words = (as: MappedEvent['as'], found: FoundField | undefined, weight: number, more = {}): Draft[] =>
    found
      ? [{ as, text: found.path, ...(as !== 'prompt' && as !== 'error' && paths({ model })), ...more, weight }]
      : [];

  const usage = usageEntry({ ...clues, fields }, sumsThem);
  if (sense === 'arguments')
    return words(
      'arguments',
      pick(clues.fields, [...NAMES.text, ...NAMES.input], isText),
      0,
      paths({ id: pick(fields, NAMES.id, isId) }),
    );
  if (sense === 'request') return [{ as: 'request', ...paths({ model }), weight: 1 }, ...(usage ? [usage] : [])];
  if (sense === 'system') return [{ as: 'note', ...paths({ text }), weight: 0 }];
  if (sense === 'error')
    return [{ as: 'error', ...paths({ text: pick(fields, NAMES.error, isText) ?? text }), weight: 0 }];

  const thought = pick(fields, NAMES.thought, isText);
  const said = pick(fields, NAMES.answer, isText);
  // One word is an id or a label, except in a script that is written without spaces.
  const asked = pick(fields, NAMES.prompt, (value) => typeof value === 'string' && /\s|\p{Lo}/u.test(value));
  const [input, output] = [NAMES.input, NAMES.output].map((names) => pick(fields, names, isText));
  const isWhole =
    sense === null &&
    Boolean(holdsSteps || tool || (said && (usage ?? model ?? thought)) || (asked && said && isOfModel(said.name)));
  const prompt =
    sense === 'prompt' ? (text ?? asked ?? input) : sense === 'start' ? (asked ?? input) : isWhole ? asked : undefined;
  const answer =
    sense === 'answer'
      ? (text ?? said ?? output)
      : sense === 'end'
        ? (said ?? text ?? output)
        : isWhole
          ? said
          : undefined;
  const isSilentRound = isModelCall(kind) && !usage && !answer?.value;
  return [
    ...(isSilentRound ? [{ as: 'request' as const, ...paths({ model }), weight: 1 }] : []),
    ...words('prompt', prompt, 1),
    ...words(
      'reasoning',
      sense === 'reasoning' ? (thought ?? text) : thought,
      /think|thought|reasoning/i.test(kind + (thought?.name ?? '')) ? 2 : 1,
      sense === 'reasoning' ? fragment : {},
    ),
    ...words('answer', answer, isOfModel(kind) || model || isOfModel(answer?.name ?? '') ? 2 : 1, fragment),
    ...(usage && tool?.as !== 'result' ? [usage] : []),
    ...(tool ? [tool] : []),
  ];
}
