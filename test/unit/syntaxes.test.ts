import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { loadWASM, OnigScanner, OnigString } from 'vscode-oniguruma';
import { INITIAL, parseRawGrammar, Registry, type IGrammar } from 'vscode-textmate';
import manifest from '../../package.json';

const KEY = 'support.type.property-name';
const STRING = 'string.quoted';
const EVENT_TYPE = 'entity.name.type';
const ROLE = 'variable.other.constant';
const CALL_ID = 'entity.name.function';
const ERROR = 'invalid';

const { grammars } = manifest.contributes;
const registry = new Registry({
  onigLib: loadWASM(readFileSync('node_modules/vscode-oniguruma/release/onig.wasm')).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar(scopeName) {
    const file = grammars.find((grammar) => grammar.scopeName === scopeName)?.path;
    return Promise.resolve(file ? parseRawGrammar(readFileSync(file, 'utf8'), file) : null);
  },
});

/** The innermost scope, which decides the colour, at the last place where `word` occurs in `text`. */
function scopeOf(grammar: IGrammar, text: string, word: string): string | undefined {
  let state = INITIAL;
  let scope: string | undefined;
  for (const line of text.split('\n')) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    const column = line.lastIndexOf(word);
    if (column >= 0) scope = tokens.find((token) => token.endIndex > column)?.scopes.at(-1);
    state = ruleStack;
  }
  return scope;
}

type Case = [text: string, word: string, scope: string];

const JSON_CASES: Case[] = [
  ['{"name": "Bash"}', 'name', KEY],
  ['{"name": "Bash"}', 'Bash', STRING],
  ['{"text": "a\\nb"}', '\\n', 'constant.character.escape'],
  ['{"cost": -1.5e-3}', 'e-3', 'constant.numeric'],
  ['[true, null]', 'null', 'constant.language'],
  ['{"a": 1} // why', 'why', 'comment'],
  ['{"url": "https://example.test"}', 'example', STRING],

  ['{"type": "tool_use"}', 'tool_use', EVENT_TYPE],
  ['{"type":"tool_use"}', 'type', KEY],
  ['{"role":"assistant"}', 'assistant', ROLE],
  ['{"source": "agent"}', 'agent', ROLE],
  ['{"tool_use_id": "a1"}', 'a1', CALL_ID],
  ['{"toolCallId": "a1"}', 'a1', CALL_ID],
  ['{"id": "toolu_01"}', 'toolu_01', CALL_ID],
  ['{"is_error": true}', 'true', ERROR],
  ['{"success": false}', 'false', ERROR],
  ['{"exit_code": 101}', '101', ERROR],
  ['{"type": "overloaded_error"}', 'overloaded', ERROR],
  ['{"status": "failed"}', 'failed', ERROR],
  ['{"error": {"message": "no"}}', 'error', ERROR],

  // Near misses keep JSON's colours.
  ['{"type": "string"}', 'string', STRING],
  ['{"media_type": "image/png"}', 'image', STRING],
  ['{"source": "cli"}', 'cli', STRING],
  ['{"id": "msg_01"}', 'msg_01', STRING],
  ['{"is_error": false}', 'false', 'constant.language'],
  ['{"exit_code": 0}', '0', 'constant.numeric'],
  ['{"error": null}', 'error', KEY],
  ['{"status": "deferred"}', 'deferred', STRING],
  ['{"text": "{\\"role\\": \\"user\\"}"}', 'user', STRING],

  // Damage stays on its own line.
  ['{"text": "torn off\n{"role": "user"}', 'user', ROLE],
];

const SSE_CASES: Case[] = [
  ['event: message_start', 'event', KEY],
  ['event: message_start', 'message_start', EVENT_TYPE],
  ['event: error', 'error', ERROR],
  ['data: {"type":"ping"}', 'ping', EVENT_TYPE],
  ['data: [DONE]', 'DONE', EVENT_TYPE],
  [': keep-alive', 'keep', 'comment'],
];

describe.each([
  ['agent-trace-json', JSON_CASES],
  ['agent-trace-lines', [...JSON_CASES, ...SSE_CASES]],
])('the grammar of %s', (language, cases) => {
  let grammar: IGrammar;
  beforeAll(async () => {
    grammar = (await registry.loadGrammar(grammars.find((entry) => entry.language === language)!.scopeName))!;
  });

  it.each(cases)('in %j, scopes %j as %s', (text, word, scope) => {
    expect(scopeOf(grammar, text, word)?.slice(0, scope.length)).toBe(scope);
  });
});
