import { quote } from '../display/text';
import { Node, type Ref } from '../source/node';
import { type Breach, droppingAll, needsRequestOrRefusal, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { type CallPart, partsIn } from './demands/messages';
import type { Rule } from './rule';

function dropping({ messages }: History, call: CallPart, message: string): Breach {
  const result = partsIn(messages, 'result').find(({ id, ref }) => id === call.id && ref.start >= call.ref.start);
  const targets = result && call.id !== undefined ? [call.ref, result.ref] : [call.ref];
  return { ref: call.nameToken, message, remedy: { kind: 'drop', what: 'the call and its result', targets } };
}

export function namelessCalls(history: History): Breach[] {
  return partsIn(history.messages, 'call')
    .filter(({ name }) => name === '')
    .map((call) => dropping(history, call, 'This call has no name'));
}

/** The limits differ between providers and over time, so only a refusal's own counts. */
export function* unfitNames(history: History, refusal: Wording): Iterable<Breach> {
  const { text } = refusal;
  const limit = Number(/(?:maximum length|at most|or equal to) (\d{2,})/.exec(text)?.[1] ?? Infinity);
  const allowed = /pattern.{0,20}\[[\w-]*\./.test(text) ? /^[\w.-]*$/ : /^[\w-]*$/;
  for (const call of partsIn(history.messages, 'call')) {
    const { name = '' } = call;
    if (name.length > limit)
      yield dropping(history, call, `The name of this call has ${name.length} characters, above the limit of ${limit}`);
    else if (text.includes('pattern') && !allowed.test(name))
      yield dropping(history, call, `The name ${quote(name)} has characters that a tool's name may not`);
  }
}

export function* repeatedTools({ request }: History): Iterable<Breach> {
  const firsts = new Map<string, Ref>();
  const tools = request ? [...request.body.at('tools').items(), ...request.body.at('toolConfig', 'tools').items()] : [];
  for (const tool of tools) {
    const name = (tool.at('name').exists ? tool : tool.first('function', 'toolSpec')).at('name');
    if (!name.string) continue;
    const first = firsts.get(name.string);
    if (!first) firsts.set(name.string, name.ref());
    else {
      yield {
        ref: name.ref(),
        message: `The tool ${quote(name.string)} is declared twice`,
        related: [{ ref: first, message: 'The first declaration' }],
        remedy: { kind: 'drop', what: 'the second declaration', targets: [tool.ref()] },
      };
    }
  }
}

/** A search for tools leaves references to them in the history, which outlive a server that disconnects. */
export function staleReferences({ messages }: History, refusal: Wording): Breach[] {
  const name = /Tool reference (\S+)/.exec(refusal.text)?.[1] ?? '';
  const references = partsIn(messages, 'result')
    .map(({ content }) => Node.from(content))
    .flatMap((content) => [...content.items(), ...content.at('tool_references').items()])
    .filter((block) => block.at('tool_name').value === name)
    .map((block) => ({ ref: block.ref(), token: block.at('tool_name').ref() }));
  return droppingAll(
    references,
    `This refers to the tool ${quote(name)}, which is no longer offered`,
    'the reference to the tool',
  );
}

export const refusedToolName: Rule = {
  id: 'refused-tool-name',
  severity: 'error',
  label: 'Tool names suit the provider',
  help: {
    meaning:
      'A finished call has no name, or one that the provider refused; a result refers to a tool that is gone; or a request declares two tools of one name.',
    cause:
      "A gateway lost the fragment with the name, the model wrote its arguments into the name, or an MCP server disconnected or repeats another server's tool.",
    fix: 'Rewind to before the call. In a harness, check a name before the call joins the history.',
    repair: 'A repair drops the call and its result, or the second declaration.',
  },
  yieldsTo: ['loss'],
  cannotJudge: needsRequestOrRefusal,
};
