import { parsePatch } from '../analysis/files/patch';
import { asksPerson, type ToolKind } from '../analysis/tool-names';
import { clip, dotted, oneLine } from '../display/text';
import { BodyCache } from '../model/body-cache';
import { prettyJson, readableOf } from '../model/content';
import type { Call } from '../model/events';
import { recordedChanges } from '../model/file-changes';
import { editLines, patchText } from '../rendering/diff-lines';
import { isObject, valueAt } from '../source/node';
import { BRIEF, excerptOf, fitMessage, PROSE } from './excerpt';
import { readToolUse, type ToolAction, type ToolUse } from '../analysis/tools';
import type { BodyPart, Card, Detail } from './types';

const HEADLINE_CHARS = 200;
const NARROW_PATH_CHARS = 24;
const MAX_TODO_ITEMS = 200;
const KEPT_ROWS = 500;

function argumentsLine(rest: ToolUse['rest']): string {
  const show = (value: unknown): string => clip(typeof value === 'string' ? value : prettyJson(value), HEADLINE_CHARS);
  const [only] = rest;
  if (rest.length === 1 && typeof only?.[1] === 'string') return only[1];
  return rest
    .slice(0, 8)
    .map(([name, value]) => `${name}: ${show(value)}`)
    .join(', ');
}

function questionsIn(input: unknown): string {
  const listed = valueAt(input, 'questions');
  const questions = (Array.isArray(listed) ? listed : [input]).map((each) => valueAt(each, 'question'));
  return dotted(...questions.filter((question) => typeof question === 'string'));
}

function headlineOf(call: Call, { input, action, rest }: ToolUse, show: (path: string) => string): string {
  switch (action.kind) {
    case 'shell':
      return action.command;
    case 'edit':
    case 'write':
    case 'read':
      return show(action.path);
    case 'patch': {
      if (action.path !== null) return show(action.path);
      const changes = call.extra?.changes ? recordedChanges(call) : parsePatch(action.patch, null);
      return [...new Set(changes.map(({ path }) => path))].map(show).join(', ');
    }
    case 'search':
      return action.path ? `${action.query} in ${show(action.path)}` : action.query;
    case 'web':
      return action.target;
    case 'todo': {
      const done = action.items.filter(({ status }) => status === 'done').length;
      const active = action.items.find(({ status }) => status === 'active');
      return `${done} of ${action.items.length} done${active ? ` · ${active.text}` : ''}`;
    }
    case 'agent':
      return action.description ?? action.prompt;
    case 'other':
      if (asksPerson(call.name) && questionsIn(input)) return questionsIn(input);
      return isObject(input) ? argumentsLine(rest) : typeof input === 'string' ? input : prettyJson(input ?? undefined);
  }
}

export interface CallDescription {
  toolKind: ToolKind;
  headline: string;
}

/** A call's closed line: what was done. */
export function describeCall(call: Call, showPath = (path: string): string => path): CallDescription {
  const use = readToolUse(call);
  const toolKind = use.action.kind === 'other' && call.subAgent ? 'agent' : use.action.kind;
  return {
    toolKind,
    headline: oneLine(call.extra?.headline ?? headlineOf(call, use, showPath), HEADLINE_CHARS),
  };
}

function shortPath(path: string): string {
  const start = Math.max(path.lastIndexOf('/', path.length - 2), path.lastIndexOf('\\', path.length - 2));
  return path.length > NARROW_PATH_CHARS && start > 1 ? `…${path.slice(start)}` : path;
}

/** `describeCall` for a list that is asked for again with each record of a growing trace. */
function keeping(
  cache: BodyCache<CallDescription>,
  showPath?: (path: string) => string,
): (call: Call) => CallDescription {
  return (call) => {
    const { input, extra, subAgent } = call;
    if (!input || extra?.headline || subAgent) return describeCall(call, showPath);
    // Changes are recorded later, and may alter the line. A copy, since a slice would keep the whole argument in memory.
    return cache.get(extra?.changes ?? input, () => structuredClone(describeCall(call, showPath)));
  };
}

export const describeRow = keeping(new BodyCache(KEPT_ROWS));
const describeNarrowly = keeping(new BodyCache(), shortPath);

/** For a narrow column, where a long path would lose its file's name. */
export function narrowHeadline(call: Call): string {
  return describeNarrowly(call).headline;
}

function cardOf(action: ToolAction, input: unknown): Card {
  switch (action.kind) {
    case 'shell':
      return { ...action, command: excerptOf(action.command) };
    case 'edit': {
      const edits = action.edits.map(({ before, after, all }) => ({
        all,
        before: excerptOf(before, PROSE),
        after: excerptOf(after, PROSE),
      }));
      return { ...action, edits: fitMessage(edits) };
    }
    case 'patch':
      return { kind: 'patch', patch: excerptOf(action.patch) };
    case 'write':
      return { ...action, content: excerptOf(action.content) };
    case 'read':
      return action;
    case 'todo':
      return {
        ...action,
        items: action.items.slice(0, MAX_TODO_ITEMS).map((item) => ({ ...item, text: oneLine(item.text, 400) })),
      };
    case 'agent':
      return { kind: 'agent', prompt: excerptOf(action.prompt, PROSE) };
    default:
      return isObject(input) || input === undefined || input === null || input === ''
        ? { kind: 'plain' }
        : { kind: 'raw', text: excerptOf(input) };
  }
}

/** The arguments that the card doesn't show. */
function listedOf({ input, action, rest }: ToolUse): { name: string; text: string }[] {
  const listed = cardOf(action, input).kind === 'plain' && isObject(input) ? Object.entries(input) : rest;
  return listed.map(([name, value]) => ({ name, text: typeof value === 'string' ? value : prettyJson(value) }));
}

/** A call's open card: its arguments in the shape that suits the tool, and the others as a list. */
export function openCall(call: Call): Pick<Detail, 'card' | 'arguments'> {
  const use = readToolUse(call);
  const listed = listedOf(use);
  const shown = listed.map(({ name, text }) => ({
    name: oneLine(name, 80),
    value: excerptOf(text, listed.length > 4 ? BRIEF : PROSE),
  }));
  return { card: cardOf(use.action, use.input), arguments: fitMessage(shown) };
}

export interface CardText {
  part: BodyPart;
  text: string;
  /** The ending of a file name that gives the text its language in an editor. */
  extension: string;
}

const SCRIPT_EXTENSIONS: Record<string, string> = { bash: 'sh', python: 'py', javascript: 'js' };

function contentOf({ action, input }: ToolUse): Omit<CardText, 'part'> | null {
  switch (action.kind) {
    case 'shell':
      return { text: action.command, extension: SCRIPT_EXTENSIONS[action.language] ?? 'txt' };
    case 'patch':
      return { text: action.patch, extension: 'diff' };
    case 'write':
      return { text: action.content, extension: /\.(\w{1,12})$/.exec(action.path)?.[1] ?? 'txt' };
    case 'agent':
      return { text: action.prompt, extension: 'txt' };
    default:
      return isObject(input) ? null : { text: readableOf(input).text, extension: 'txt' };
  }
}

/** The whole texts of which a card shows excerpts. */
export function* cardTexts(call: Call): Iterable<CardText> {
  const use = readToolUse(call);
  const content = contentOf(use);
  if (content) yield { part: 'content', ...content };
  for (const [index, { before, after }] of use.action.kind === 'edit' ? use.action.edits.entries() : []) {
    yield { part: `edit ${index}`, text: patchText(editLines(before, after)), extension: 'diff' };
  }
  for (const [index, { text }] of listedOf(use).entries()) {
    yield { part: `argument ${index}`, text, extension: /^[[{]\n/.test(text) ? 'json' : 'txt' };
  }
}
