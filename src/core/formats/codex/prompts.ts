import { oneLine } from '../../display/text';
import { sentenceCase } from '../../display/words';
import { AS_JSON } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Entry } from '../../model/events';
import { decoders } from '../../source/decoders';
import { Node, type Ref, valueAt } from '../../source/node';
import { standaloneLabelOf } from '../dialects/openai-responses/items';
import { stateOf, type SubAgents } from './sub-agents';
import { CONTENT, includesText, textOf, textsOf } from './content';
import type { Turns } from './turns';

const KNOWN_TAGS = new Map([
  ['environment_context', 'Environment'],
  ['user_instructions', 'Project instructions'],
  ['recommended_plugins', 'Recommended plugins'],
  ['turn_aborted', 'Interruption, as told to the model'],
  ['subagent_notification', 'Sub-agent reported'],
  ['user_shell_command', 'Shell command run by the user'],
  ['user_action', 'User action'],
  ['skill', 'Skill'],
]);
const STATE_VERBS = new Map<unknown, string>([
  ['completed', 'finished'],
  ['errored', 'failed'],
  ['shutdown', 'was shut down'],
]);
const AGENT_MESSAGE = /^Message Type: (\w+)(?:\n(?:[^\n]*\n){0,6}?Payload:\s*([^\n]{0,40}))?/;
const IDE_REQUEST = '## My request for Codex:';

function tagOf(text: string): string | undefined {
  return /^\s*<([a-z][a-z_]{0,60})[ >]/.exec(text)?.[1];
}

/** A label if Codex wrote this text, rather than the person. */
function injectedAs(text: string, expectsEvents: boolean): string | undefined {
  if (/^\s*# AGENTS\.md instructions/.test(text)) return 'Project instructions';
  const tag = tagOf(text) ?? '';
  // Releases keep adding wrappers. If the person typed one, its event follows and shows it.
  const isWrapper = expectsEvents && tag.includes('_') && text.trimEnd().endsWith(`</${tag}>`);
  return KNOWN_TAGS.get(tag) ?? (isWrapper ? sentenceCase(tag) : undefined);
}

/** Newer versions say where each block came from: `user.text`, `plugins.recommendations`. */
function injectedByKinds(message: Node): string | undefined {
  const kinds = message.at('internal_chat_message_metadata_passthrough', 'content_item_kinds').items();
  const isInjected =
    kinds.length > 0 && kinds.every(({ string }) => string?.includes('.') && !string.startsWith('user.'));
  return isInjected ? 'Injected context' : undefined;
}

const AS = decoders('codex.prompts', {
  sealed: (message: unknown) => (valueAt(message, 'encrypted_content') ? '(encrypted)' : ''),
  untagged: (content: unknown) =>
    textOf(content)
      .replace(/^\s*<[a-z_]+>|<\/[a-z_]+>\s*$/g, '')
      .trim(),
});

/** Tells what the person typed from what Codex put into the user's role. Only the former has an event of its own. */
export class Prompts {
  private awaitingEvent: Entry | null = null;
  private awaitingItem: Entry | null = null;
  /** The last message that was taken for injected context. */
  private folded: { note: Entry; content: Ref } | null = null;
  private hasEvents = false;

  constructor(
    private readonly builder: Builder,
    private readonly turns: Turns,
    private readonly subAgents: SubAgents,
  ) {}

  item(record: Node, message: Node, hasEnvelope: boolean): void {
    const { builder } = this;
    const content = message.at('content').via(CONTENT.tidied);
    const texts = textsOf(content.value);
    const shown = this.unanswered(this.awaitingItem);
    if (shown && texts.some((text) => includesText(shown, text))) {
      builder.replace(shown, content);
      shown.alsoAt(record.ref());
      this.awaitingItem = null;
      return;
    }

    const labels = texts.map((text) => injectedAs(text, hasEnvelope));
    const injected = labels.every(Boolean) ? labels[0] : injectedByKinds(message);
    // In the middle of a turn, plain text is as often a warning from Codex as the person steering.
    const label = injected ?? (this.hasEvents && this.turns.isMidTurn ? 'Message added during the turn' : undefined);
    const tag = injected && tagOf(texts[0] ?? '');
    if (!label) this.awaitingEvent = this.show(record, content);
    else if (tag === 'subagent_notification') this.notify(record, content.via(AS.untagged).via(AS_JSON));
    else if (tag === 'user_shell_command') builder.marker(record, 'command', label, content.via(AS.untagged));
    else this.folded = { note: builder.note(record, label, content), content: content.ref() };
  }

  event(record: Node, content: Node): void {
    const text = textOf(content.value);
    const written = this.unanswered(this.awaitingEvent);
    const { folded } = this;
    this.awaitingEvent = this.folded = null;
    // The earliest versions wrote an event for injected context too.
    const isInjected = KNOWN_TAGS.has(record.at('payload', 'kind').string ?? '');
    this.hasEvents ||= !isInjected;

    if (isInjected) this.builder.note(record, 'Injected context', content);
    else if (written) written.alsoAt(record.ref());
    else if (folded && this.unanswered(folded.note) && includesText(folded.note, text)) {
      folded.note.label = 'Prompt, as sent to the model';
      this.show(record, Node.from(folded.content));
    } else this.awaitingItem = this.show(record, content);
  }

  /** A message from another agent, which in a sub-agent is its task. */
  fromAgent(record: Node, message: Node): void {
    const content = message.at('content').value ? message.at('content').via(CONTENT.tidied) : message.via(AS.sealed);
    const text = textOf(content.value);
    const author = oneLine(message.at('author').string ?? 'another agent', 60);
    const [, type, payload = ''] = AGENT_MESSAGE.exec(text) ?? [];
    if (type === 'FINAL_ANSWER') {
      const state = payload.startsWith('Agent errored')
        ? 'errored'
        : payload.startsWith('Agent shut down')
          ? 'shutdown'
          : 'completed';
      this.subAgents.learn(message.at('author').value, state);
    }
    const isTask = type ? type === 'NEW_TASK' : message.at('trigger_turn').value === true;
    if (isTask) this.turns.prompt(record, content, `Task from ${author}`);
    else this.builder.marker(record, 'notification', `Message from ${author}`, content);
  }

  /** A client may give the model a tool's output that answers no call, to start a turn or during one. */
  fromTool(record: Node, output: Node): void {
    const label = standaloneLabelOf(output);
    if (this.turns.isMidTurn) this.builder.marker(record, 'notification', label, output.at('output'));
    else this.turns.prompt(record, output.at('output'), label);
  }

  private notify(record: Node, report: Node): void {
    const [id, state] = [report.first('agent_path', 'agent_id').value, report.at('status')];
    this.subAgents.learn(id, state.value);
    const words = state.first('completed', 'errored');
    const label = `${this.subAgents.nameOf(id) ?? 'A sub-agent'} ${STATE_VERBS.get(stateOf(state.value)) ?? 'reported'}`;
    this.builder.marker(record, 'notification', label, words.string ? words : report);
  }

  /** The entry, unless the model has responded or the turn has ended since. */
  private unanswered(entry: Entry | null): Entry | null {
    return entry && entry.id > (this.builder.current?.id ?? -1) && !this.turns.endedSince(entry) ? entry : null;
  }

  private show(record: Node, content: Node): Entry {
    const { trace, thread } = this.builder;
    if (!thread.parent) trace.title ??= oneLine(textOf(content.value).split(IDE_REQUEST).at(-1) ?? '', 100) || null;
    return this.turns.prompt(record, content);
  }
}
