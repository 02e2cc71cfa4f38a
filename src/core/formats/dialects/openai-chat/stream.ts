import type { Builder } from '../../../model/builder';
import { documentOf } from '../../../source/document';
import type { Node } from '../../../source/node';
import { REASONING_FIELDS } from './reasoning';
import { ChatResponse } from './response';

const PAYLOAD_FIELDS = ['content', 'refusal', 'tool_calls', 'reasoning_details', ...REASONING_FIELDS];

function hasPayload(choice: Node): boolean {
  return PAYLOAD_FIELDS.some((key) => {
    const { value } = choice.at('delta', key);
    return (typeof value === 'string' || Array.isArray(value)) && value.length > 0;
  });
}

/** Finds where one response ends and the next begins. An id alone doesn't tell: some providers change it every chunk. */
export class ChatStream {
  private response: ChatResponse | null = null;
  private id = '';
  private idRepeats = false;
  private idVaries = false;
  private hadRole = false;

  constructor(private readonly builder: Builder) {}

  get isOpen(): boolean {
    return this.response?.isOpen ?? false;
  }

  read(chunk: Node): void {
    const id = chunk.at('id').string ?? '';
    const choice = chunk.at('choices', 0);
    const hasRole = Boolean(choice.at('delta', 'role').string);
    if (this.response && this.startsAnother(this.response, chunk, hasRole)) {
      if (this.response.isOpen) this.response.cutOff(chunk.at('id'));
      this.response = null;
    }
    if (!this.response) {
      this.response = new ChatResponse(this.builder, chunk.ref(), 'stream');
      this.id = '';
      this.idRepeats = this.idVaries = false;
    }
    if (id && this.id) this[id === this.id ? 'idRepeats' : 'idVaries'] = true;
    this.id = id || this.id;
    if (choice.exists) this.hadRole = hasRole;
    this.response.read(documentOf(chunk));
  }

  done(node: Node): void {
    if (!this.response) this.builder.note(node, 'End of stream');
    else this.response.round.alsoAt(node.ref());
    this.response?.close();
    this.response = null;
  }

  noteLoss(): void {
    this.response?.order.noteLoss();
  }

  private startsAnother(response: ChatResponse, chunk: Node, hasRole: boolean): boolean {
    const id = chunk.at('id').string ?? '';
    const choice = chunk.at('choices', 0);
    const isNewId = id !== '' && id !== this.id;
    const opensAgain = hasRole && !this.hadRole && response.hasChoice(choice);
    if (response.isOpen) return isNewId && opensAgain && this.idRepeats && !this.idVaries;
    if (response.hasFailed) return hasRole || hasPayload(choice) || chunk.at('error').exists;
    const isClosing = Boolean(choice.at('finish_reason').string) || chunk.at('usage').exists;
    if (isNewId) return hasPayload(choice) || (hasRole && !(isClosing && this.idVaries));
    return opensAgain && !isClosing;
  }
}
