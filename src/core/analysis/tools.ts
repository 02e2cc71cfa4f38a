// What a call does, told from its tool's kind and its arguments.
import { readArguments } from '../model/body';
import type { Call } from '../model/events';
import { isObject } from '../source/node';
import { kindByName, kindByVerb, plainToolName, type ToolKind } from './tool-names';

export interface TodoItem {
  text: string;
  status: 'pending' | 'active' | 'done';
}

export interface Replacement {
  before: string;
  after: string;
  all: boolean;
}

export type ToolAction =
  | { kind: 'shell'; command: string; language: string }
  | { kind: 'edit'; path: string; edits: Replacement[] }
  | { kind: 'patch'; patch: string; path: string | null }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'read'; path: string }
  | { kind: 'search'; query: string; path: string | null }
  | { kind: 'web'; target: string }
  | { kind: 'todo'; items: TodoItem[] }
  | { kind: 'agent'; prompt: string; description: string | null }
  | { kind: 'other' };

export interface ToolUse {
  input: unknown;
  action: ToolAction;
  /** The arguments that the action doesn't tell. */
  rest: [name: string, value: unknown][];
}

const PATH_KEYS = [
  'file_path',
  'filePath',
  'path',
  'absolute_path',
  'notebook_path',
  'target_file',
  'filename',
  'dir_path',
];
const BEFORE_KEYS = ['old_string', 'oldString', 'old_str', 'oldText', 'old_text', 'old'];
const AFTER_KEYS = ['new_string', 'newString', 'new_str', 'newText', 'new_text', 'new'];
const SHELL_WRAPPER = /(?:^|[/\\])(?:ba|z|da)?sh$/;

/** Hands out arguments by any of their usual names, and remembers which were taken. */
class Arguments {
  readonly taken = new Set<string>();

  constructor(private readonly values: Record<string, unknown>) {}

  take<T>(keys: readonly string[], convert: (value: unknown) => T | null): T | null {
    for (const key of keys) {
      const value = Object.hasOwn(this.values, key) ? convert(this.values[key]) : null;
      if (value === null) continue;
      this.taken.add(key);
      return value;
    }
    return null;
  }

  text(keys: readonly string[]): string | null {
    return this.take(keys, (value) => (typeof value === 'string' ? value : null));
  }

  list(keys: readonly string[]): Arguments[] | null {
    return this.take(keys, (value) =>
      Array.isArray(value) ? value.filter(isObject).map((item) => new Arguments(item)) : null,
    );
  }
}

/** `["bash", "-lc", "ls"]` is the command `ls`. */
function commandOf(value: unknown): string | null {
  if (typeof value === 'string') return value;
  if (!Array.isArray(value) || !value.every((word) => typeof word === 'string')) return null;
  const [shell = '', flag = '', script] = value;
  if (value.length === 3 && script !== undefined && SHELL_WRAPPER.test(shell) && /^-l?c$/.test(flag)) return script;
  return value.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

/** Unlike the words of one command, each element of `commands` is a whole one. */
function scriptOf(value: unknown): string | null {
  return Array.isArray(value) && value.every((line) => typeof line === 'string') ? value.join('\n') : commandOf(value);
}

function languageOf(toolName: string): string {
  return /^(?:js|exec)$/.test(toolName) ? 'javascript' : /python|^code/.test(toolName) ? 'python' : 'bash';
}

function replacementOf(args: Arguments): Replacement | null {
  const before = args.text(BEFORE_KEYS);
  const after = args.text(AFTER_KEYS);
  if (before === null || after === null) return null;
  const all = args.take(['replace_all', 'replaceAll', 'allow_multiple'], (value) =>
    typeof value === 'boolean' ? value : null,
  );
  return { before, after, all: all === true };
}

/** Cline's and Roo Code's blocks. Roo Code may put line numbers and a rule before the text to find. */
function replacementsIn(diff: unknown): Replacement[] | null {
  const blocks = typeof diff === 'string' ? diff.split(/^[-<]{3,} SEARCH>?\r?\n/m).slice(1) : [];
  const edits = blocks.flatMap((block) => {
    const [before, after] = block
      .replace(/^(?::\w+_line:.*\r?\n)+-{3,}\r?\n/, '')
      .split(/^={3,}\r?\n|^[+>]{3,} REPLACE/m);
    return before === undefined || after === undefined ? [] : { before, after, all: false };
  });
  return edits.length > 0 ? edits : null;
}

function todoOf(args: Arguments): TodoItem {
  const status = args.text(['status']) ?? '';
  const isDone = /^(?:completed|done)$/.test(status) || args.take(['completed'], (value) => value === true);
  return {
    text: args.text(['content', 'step', 'title', 'text', 'description']) ?? '',
    status: isDone ? 'done' : /progress/.test(status) ? 'active' : 'pending',
  };
}

function actionOf(kind: ToolKind, args: Arguments, name: string): ToolAction | null {
  switch (kind) {
    case 'shell': {
      const command =
        args.take(['command', 'cmd', 'keystrokes', 'chars'], commandOf) ?? args.take(['commands'], scriptOf);
      if (command?.startsWith("apply_patch '*** Begin Patch")) return null;
      if (command) return { kind, command, language: 'bash' };
      const code = args.text(['code', 'script']);
      return code === null ? null : { kind, command: code, language: languageOf(name) };
    }
    case 'patch': {
      const patch = args.text(['input', 'patch', 'patchText', 'diff']);
      return patch === null ? null : { kind, patch, path: args.text(PATH_KEYS) };
    }
    case 'edit': {
      const path = args.text(PATH_KEYS);
      const listed = args.list(['edits', 'replacements', 'edit']) ?? [
        args.take(['edit'], (edit) => (isObject(edit) ? new Arguments(edit) : null)) ?? args,
      ];
      const edits = args.take(['diff'], replacementsIn) ?? listed.flatMap((each) => replacementOf(each) ?? []);
      return path === null || edits.length === 0 ? null : { kind, path, edits };
    }
    case 'write': {
      const [path, content] = [
        args.text(PATH_KEYS),
        args.text(['content', 'file_text', 'contents', 'fileText', 'text']),
      ];
      return path === null || content === null ? null : { kind, path, content };
    }
    case 'read': {
      const path = args.text(PATH_KEYS);
      return path === null ? null : { kind, path };
    }
    case 'search': {
      const query = args.text(['pattern', 'query', 'regex', 'glob', 'glob_pattern', 'globPattern', 'q']);
      return query === null ? null : { kind, query, path: args.text(PATH_KEYS) };
    }
    case 'web': {
      const target = args.text(['url', 'query', 'search_term', 'searchTerm', 'prompt']);
      return target === null ? null : { kind, target };
    }
    case 'todo': {
      const items = args.list(['todos', 'plan', 'todoList', 'items']);
      return items && { kind, items: items.map(todoOf) };
    }
    case 'agent': {
      const prompt = args.text(['prompt', 'message', 'task', 'objective', 'request']);
      return prompt === null ? null : { kind, prompt, description: args.text(['description', 'task_name']) };
    }
    case 'other':
      return null;
  }
}

/** Only where the patch is the whole command, so that its card hides nothing. */
function patchInHeredoc(script: string): string | null {
  const [opening, delimiter] = /^apply_patch <<-? ?['"]?(\w+)['"]?\n/.exec(script) ?? [];
  if (!opening) return null;
  const body = `${script.slice(opening.length).trimEnd()}\n`;
  const closing = `\n${delimiter}\n`;
  return body.endsWith(closing) && body.indexOf(closing) === body.length - closing.length
    ? body.slice(0, -closing.length)
    : null;
}

/** A patch is told by its text too, since agents also pass one through their shell tool. */
function patchIn(input: unknown): string | null {
  const command = isObject(input) ? input.command : null;
  const script = isObject(input) ? commandOf(command ?? input.cmd) : null;
  const heredoc = script && patchInHeredoc(script);
  const text: unknown = Array.isArray(command) && command[0] === 'apply_patch' ? command[1] : (heredoc ?? input);
  return typeof text === 'string' && text.trimStart().startsWith('*** Begin Patch') ? text : null;
}

export function pathIn(input: unknown): string | null {
  return isObject(input) ? new Arguments(input).text(PATH_KEYS) : null;
}

export function toolUseOf(toolName: string, input: unknown): Omit<ToolUse, 'input'> {
  const name = plainToolName(toolName);
  const named = kindByName(toolName);
  const patch = patchIn(input) ?? (named === 'patch' && typeof input === 'string' ? input : null);
  if (patch !== null) return { action: { kind: 'patch', patch, path: null }, rest: [] };
  if (!isObject(input)) {
    // Text that opens like JSON is arguments that didn't parse, not a script.
    const isScript = named === 'shell' && typeof input === 'string' && /^\s*[^\s{]/.test(input);
    return {
      action: isScript ? { kind: 'shell', command: input, language: languageOf(name) } : { kind: 'other' },
      rest: [],
    };
  }

  const args = new Arguments(input);
  const action = actionOf(kindByVerb(name, input) ?? named, args, name);
  const rest = Object.entries(input).filter(([key]) => !action || !args.taken.has(key));
  return { action: action ?? { kind: 'other' }, rest };
}

export function readToolUse(call: Call): ToolUse {
  const input = readArguments(call.input);
  const { action, rest } = toolUseOf(call.name, input);
  return { input, action, rest };
}
