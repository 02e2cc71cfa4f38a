// Gemini's parts have no type: the key decides. The REST API spells keys in camel case, and the SDKs' dumps in snake case.
import type { Builder } from '../../../model/builder';
import { isImage } from '../../../model/content';
import type { Call } from '../../../model/events';
import { addKnown, type UsageInput } from '../../../model/usage';
import type { JsonDocument } from '../../../source/document';
import { isObject, type Node } from '../../../source/node';
import { amountOf, tokens, validate } from '../../shared/validate';
import type { Dialogue } from '../dialogue';
import { PartialArguments } from './partial-arguments';

const snakeCases = new Map<string, string>();

/** A member in either spelling. */
export function member(holder: Node | JsonDocument, key: string): Node {
  const snake = snakeCases.get(key) ?? key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  snakeCases.set(key, snake);
  return 'keys' in holder ? holder.get(holder.keys.includes(key) ? key : snake) : holder.first(key, snake);
}

const COUNTS = [
  'promptTokenCount',
  'toolUsePromptTokenCount',
  'candidatesTokenCount',
  'thoughtsTokenCount',
  'cachedContentTokenCount',
];

export function readUsage(builder: Builder, metadata: Node): UsageInput {
  const [prompt = null, toolPrompt = null, answer = null, thoughts = null, cacheReadTokens] = COUNTS.map((key) => {
    const count = member(metadata, key);
    if (count.exists) validate(builder, count, tokens, `usage's ${key}`, builder.current ?? undefined);
    return amountOf(count);
  });
  return { inputTokens: addKnown(prompt, toolPrompt), outputTokens: addKnown(answer, thoughts), cacheReadTokens };
}

/** Reads the parts of one conversation. */
export class Parts {
  /** A call whose arguments are still coming. */
  private partial: PartialArguments | null = null;
  /** The provider's own call that its next result answers. */
  private hosted: Call | null = null;

  constructor(private readonly dialogue: Dialogue) {}

  /** `label` names the speaker of the model's side. Null is the other side. */
  read(content: Node, label: string | null = 'Assistant'): void {
    const parts = content.at('parts');
    for (const part of isObject(parts.value) ? [parts] : parts.items()) this.readPart(part, label);
  }

  private readPart(part: Node, label: string | null): void {
    const { dialogue } = this;
    const { builder } = dialogue;
    const text = part.string === undefined ? part.at('text') : part;
    const [call, result] = [member(part, 'functionCall'), member(part, 'functionResponse')];
    const [code, hostedCall] = [member(part, 'executableCode'), member(part, 'toolCall')];
    const hostedResult = [member(part, 'codeExecutionResult'), member(part, 'toolResponse')].find(
      ({ exists }) => exists,
    );
    if (call.exists) this.readCall(part, call);
    else if (result.exists) {
      const response = result.at('response');
      const hasFailed = Boolean(response.at('error').value) || response.at('isError').value === true;
      const output =
        isObject(response.value) && Object.keys(response.value).length === 1
          ? response.first('output', 'result', 'error')
          : response;
      dialogue.result(part, result.at('id'), result.at('name'), {
        status: hasFailed ? 'error' : 'ok',
        output: output.exists ? output : response,
      });
    } else if (code.exists || hostedCall.exists) {
      dialogue.endProse();
      const name = code.exists ? 'code_execution' : (member(hostedCall, 'toolType').string ?? 'tool');
      const input = code.exists ? code : hostedCall.at('args');
      this.hosted = builder.call(part, {
        id: hostedCall.at('id').string ?? null,
        name,
        input,
        expectsResult: false,
        extra: { hosted: true },
      });
    } else if (hostedResult) this.readHostedResult(part, hostedResult);
    else if (text.string !== undefined) {
      if (label === null) dialogue.user(part, text);
      else dialogue.say(part.at('thought').value === true ? 'reasoning' : 'text', part, text, label);
    } else if (isImage(part.value)) builder[label === null ? 'user' : 'text'](part, part);
    else if (member(part, 'inlineData').exists || member(part, 'fileData').exists) builder.note(part, 'Attached file');
    else if (builder.current && member(part, 'thoughtSignature').exists) builder.current.alsoAt(part.ref());
    else builder.missed(part, builder.note(part, 'Unknown part'));
  }

  private readCall(part: Node, call: Node): void {
    const { dialogue } = this;
    const goesOn = member(call, 'willContinue').value === true;
    const pieces = member(call, 'partialArgs').items();
    if (call.at('name').exists || !this.partial) {
      // What is left of a call whose start was lost is explained by that loss.
      if (!call.at('name').exists && dialogue.hasLoss) return void dialogue.builder.note(part, 'Rest of a call');
      const started = dialogue.call(part, call, call.at('id'), call.at('args'));
      this.partial = started && (goesOn || pieces.length > 0) ? new PartialArguments(dialogue.builder, started) : null;
    }
    for (const piece of pieces) this.partial?.add(piece, member(piece, 'jsonPath').string ?? '');
    if (goesOn) return;
    this.partial?.close(part);
    this.partial = null;
  }

  private readHostedResult(part: Node, result: Node): void {
    const { builder } = this.dialogue;
    const call = builder.findCall(result.at('id').string) ?? this.hosted;
    const hasFailed = /FAILED|DEADLINE/.test(result.at('outcome').string ?? '');
    const output = result.first('output', 'response');
    if (call && !call.resultRef) builder.finish(call, part, { status: hasFailed ? 'error' : 'ok', output });
    else builder.step(part, "Result of the provider's tool", output);
  }
}
