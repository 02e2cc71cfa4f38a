// The commands that a shell script runs. Words in a quoted string or a here-document are only some command's data.
import { type Command as CommandNode, parse, type SyntaxNode } from 'unbash';
import { splitPath } from '../../display/paths';

export interface Command {
  /** Without its folder, and without what only launches it: `sudo npx jest` is `jest`. */
  program: string;
  args: string[];
  /** As written. */
  text: string;
  /** The command whose output is piped into it. */
  feeder: Command | null;
}

/** Each launcher, up to the program that it starts. */
const LAUNCHER =
  /^(?:sudo(?: -[ug] \S+)?|env|nohup|nice(?: -n \S+)?|exec|time|xvfb-run|g?timeout(?: -[sk] \S+| -\S+)* \d\S*|npx|bunx|uvx|(?:bundle|pnpm|npm|yarn) exec|(?:uv|poetry|pipenv|pdm|hatch)(?: --\S+)* run(?: --(?:with|extra|group|python|project) \S+)*|(?:\S*\/)?python[\d.]*(?: -[uB])* -m)(?: -\S+| \w+=\S*)* (?=\S)/;
const LAUNCHER_WORDS = 12;
export const SHELL = /^(?:ba|z|da)?sh$/;
export const INTERPRETER = /^(?:python[\d.]*|node|ruby|php|bash|sh|tsx)$/;
/** How many shells deep `sh -c` is followed. */
const MAX_NESTING = 2;

function withoutLaunchers(words: string[]): string[] {
  let start = 0;
  for (let launcher; start < LAUNCHER_WORDS; start += launcher.split(' ').length - 1) {
    const opening = words.slice(start, start + LAUNCHER_WORDS).map((word) => word.slice(0, 200).replaceAll(' ', '_'));
    launcher = LAUNCHER.exec(opening.join(' '))?.[0];
    if (!launcher) break;
  }
  return words.slice(start);
}

function commandOf(node: CommandNode, script: string, feeder: Command | null): Command | null {
  const words = [...(node.name ? [node.name] : []), ...node.args];
  const [program, ...args] = withoutLaunchers(words.map((word) => (word.type === 'Word' ? word.value : word.text)));
  const text = script.slice(node.name?.pos, words.at(-1)?.end);
  return program ? { program: splitPath(program).name.replace(/\.exe$/, ''), args, text, feeder } : null;
}

/** A function's body is left out, since defining it runs nothing. */
function partsOf(node: SyntaxNode): readonly SyntaxNode[] {
  if (node.type === 'Function') return [];
  if ('commands' in node) return node.commands;
  if ('command' in node) return [node.command];
  if (node.type === 'If') return [node.clause, node.then, ...node.elif, ...(node.else ? [node.else] : [])];
  if (node.type === 'Elif') return [node.clause, node.then];
  return 'body' in node && typeof node.body === 'object' ? [node.body] : [];
}

/** In the order written. */
export function commandsIn(script: string, nesting = 0): Command[] {
  const commands: Command[] = [];
  const piped = new Set<SyntaxNode>();
  const stack: SyntaxNode[] = [parse(script)];
  for (let node; (node = stack.pop());) {
    if (node.type === 'Pipeline') for (const part of node.commands.slice(1)) piped.add(part);
    for (const part of partsOf(node).toReversed()) stack.push(part);
    const feeder = (piped.has(node) && commands.at(-1)) || null;
    const command = node.type === 'Command' && commandOf(node, script, feeder);
    if (!command) continue;
    const [flag = '', inner = ''] = command.args;
    const isWrapper = SHELL.test(command.program) && /^-\w*c$/.test(flag) && !inner.startsWith('$(');
    for (const each of isWrapper && nesting < MAX_NESTING ? commandsIn(inner, nesting + 1) : [command])
      commands.push(each);
  }
  return commands;
}

/** Its arguments that are no options, also leaving out the folder or setting that tools such as git take first. */
export function operandsOf({ args }: Command): string[] {
  const isSetting = (index: number): boolean => /^(?:-[cC]|--(?:prefix|filter|dir|cwd))$/.test(args[index - 1] ?? '');
  return args.filter((arg, index) => !arg.startsWith('-') && !isSetting(index));
}
