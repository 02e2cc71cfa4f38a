import { randomUUID } from 'node:crypto';
import { appendFileSync, statSync } from 'node:fs';
import { readRange } from '../src/core/source/bytes';
import { DiskBytes } from '../src/core/source/disk';

const TAIL_BYTES = 1024;

/** Goes on with a generated Claude Code log, a record at a time: a call, its result, the next call. */
export class Appender {
  private last: { uuid?: string; timestamp?: string };
  private count = 0;

  constructor(private readonly file: string) {
    const bytes = new DiskBytes(file, statSync(file).size);
    const tail = readRange(bytes, bytes.size - TAIL_BYTES, bytes.size).toString();
    bytes.release();
    this.last = JSON.parse(`{${tail.slice(tail.lastIndexOf('"uuid"'))}`) as typeof this.last;
  }

  /** Returns the command, which the transcript shows. */
  call(): string {
    const command = `echo appended ${++this.count}`;
    const content = [{ type: 'tool_use', id: `toolu_appended_${this.count}`, name: 'Bash', input: { command } }];
    this.write('assistant', {
      id: `msg_appended_${this.count}`,
      model: 'claude-opus-4-6',
      content,
      stop_reason: 'tool_use',
    });
    return command;
  }

  result(): void {
    this.write('user', {
      content: [{ type: 'tool_result', tool_use_id: `toolu_appended_${this.count}`, content: 'done' }],
    });
  }

  private write(type: string, message: object): void {
    const parentUuid = this.last.uuid;
    this.last = { ...this.last, uuid: randomUUID() };
    appendFileSync(
      this.file,
      `${JSON.stringify({ type, parentUuid, message: { role: type, ...message }, ...this.last })}\n`,
    );
  }
}
