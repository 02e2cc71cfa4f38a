// What a tool's name says of it. Agents name the same few tools in many ways.
import { LRUCache } from 'lru-cache';

export type ToolKind = 'shell' | 'edit' | 'patch' | 'write' | 'read' | 'search' | 'web' | 'todo' | 'agent' | 'other';

const NAMES: [ToolKind, RegExp][] = [
  [
    'shell',
    /^(?:bash|sh|powershell|terminal|js|python|exec|writestdin|codeexecution|codeinterpreter)$|shell|(?:run|exec|execute|bash)(?:command|cmd|bash|interminal|terminalcmd)|^commandexecution|bashcodeexecution/,
  ],
  ['patch', /(?<!dis)patch|^filechange$/],
  ['edit', /edit|replace|^applydiff$/],
  ['write', /^(?:write|create|save)(?:to)?(?:file)?$/],
  ['read', /^(?:read|view|open|cat)(?:file|image|text ?file)?$|^(?:ls|list(?:dir(?:ectory)?|files))$/],
  ['web', /^(?:google)?web(?:search|fetch)|^fetch(?:webpage|url)?$|^openpage$/],
  ['search', /^(?:grep|glob|rg|find)|search/],
  ['todo', /todo|^updateplan$/],
  ['agent', /^(?:task|agent|spawnagent|runsubagent|delegatetoagent|invokeagent|newtask)$/],
];

/** `ask_question` is left out: servers use it for questions to a search engine. */
const QUESTION_TOOL =
  /^(?:ask(?:user|human)(?:question)?|askquestions|askfollowupquestion|question|requestuserinput|exitplanmode|planexit)$/;

/** Every line of a call, and every total, asks these. */
const meanings = new LRUCache<string, { plain: string; kind: ToolKind; asks: boolean }>({
  max: 1000,
  memoMethod(name) {
    const plain = (name.split(/__|\./).at(-1) ?? '').toLowerCase().replace(/^(?:copilot|vscode)_|[-_ ]/g, '');
    const kind = NAMES.find(([, pattern]) => pattern.test(plain))?.[0] ?? 'other';
    return { plain, kind, asks: QUESTION_TOOL.test(plain) };
  },
});

/** Without its server's prefix, its case and its separators. */
export function plainToolName(toolName: string): string {
  return meanings.memo(toolName).plain;
}

export function kindByName(toolName: string): ToolKind {
  return meanings.memo(toolName).kind;
}

/** Whether the tool's whole job is to put a question or a plan to the person. */
export function asksPerson(toolName: string): boolean {
  return meanings.memo(toolName).asks;
}

/** False where the name alone rules out a command and a change of files, so that the arguments need not be read. */
export function mayRunOrWrite(toolName: string): boolean {
  const kind = kindByName(toolName);
  return kind === 'other' ? /file/i.test(toolName) : ['shell', 'patch', 'edit', 'write'].includes(kind);
}

export function startsAgent(toolName: string): boolean {
  return kindByName(toolName) === 'agent';
}

/** One tool for several jobs says which in an argument: `{command: "view"}`, `{action: "write"}`. */
export function kindByVerb(name: string, values: Record<string, unknown>): ToolKind | undefined {
  const verb = values.action ?? values.command;
  if (typeof verb !== 'string' || !/file|edit/.test(name)) return undefined;
  return NAMES.find(([kind, pattern]) => kind !== 'shell' && pattern.test(verb.replaceAll('_', '')))?.[0];
}
