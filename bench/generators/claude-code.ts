// The mix follows published logs: half of the turns have hooks, whose progress lines outnumber all others; results
// are stored twice and take half of the bytes; a third of the bytes are in lines that are not ASCII.
import { Random, type Spread } from './random';
import { Text } from './text';

const RESULT_LENGTH: Spread = [10, 60, 800, 6000, 22_000, 55_000];
const INPUT_LENGTH: Spread = [15, 40, 130, 900, 3000, 7500];
const PROSE_LENGTH: Spread = [20, 50, 130, 700, 3000, 14_000];
const THINKING_LENGTH: Spread = [40, 80, 250, 1200, 4000, 9000];
const IMAGE_LENGTH: Spread = [20_000, 50_000, 180_000, 600_000, 1_200_000, 1_900_000];
const TOOLS = ['Bash', 'Bash', 'Bash', 'Read', 'Read', 'Read', 'Edit', 'Edit', 'Grep', 'Write'] as const;

export const FIRST_PROMPT = 'Make the harbour service pass its tests.';

interface ToolCall {
  id: string;
  name: (typeof TOOLS)[number];
  input: object;
  content: unknown;
  detail: object;
}

/** A healthy synthetic session, as long as is wanted. */
export class ClaudeCodeLog {
  private readonly random: Random;
  private readonly text: Text;
  private readonly sessionId: string;
  private lines: string[] = [];
  private parentUuid: string | null = null;
  private now = Date.UTC(2026, 0, 5);
  private contextTokens = 18_000;
  private hasHooks = false;
  private roundsLeft = 0;

  constructor(seed: number) {
    this.random = new Random(seed);
    this.text = new Text(this.random);
    this.sessionId = this.random.uuid();
  }

  /** The lines of the next response and of its results. */
  nextRound(): string {
    this.lines = [];
    if (this.roundsLeft === 0) this.startTurn();
    this.respond(--this.roundsLeft === 0);
    return `${this.lines.join('\n')}\n`;
  }

  private write(fields: object, elapsedMs = 20): void {
    const uuid = this.random.uuid();
    this.now += this.random.between(1, elapsedMs);
    const record = {
      parentUuid: this.parentUuid,
      isSidechain: false,
      userType: 'external',
      cwd: '/srv/harbour/checkouts/feature-berth-planner',
      sessionId: this.sessionId,
      version: '2.1.39',
      gitBranch: 'berth-planner',
      slug: 'synthetic-benchmark-session',
      ...fields,
      uuid,
      timestamp: new Date(this.now).toISOString(),
    };
    this.lines.push(JSON.stringify(record));
    this.parentUuid = uuid;
  }

  private startTurn(): void {
    const { random, text } = this;
    this.roundsLeft = random.between(2, 30);
    this.hasHooks = random.chance(0.5);
    if (this.contextTokens > 160_000) this.compact();
    const messageId = random.uuid();
    const snapshot = { messageId, trackedFileBackups: {}, timestamp: new Date(this.now).toISOString() };
    this.lines.push(JSON.stringify({ type: 'file-history-snapshot', messageId, snapshot, isSnapshotUpdate: false }));
    const content = this.parentUuid ? text.prose(random.size(PROSE_LENGTH)) : FIRST_PROMPT;
    this.write({ type: 'user', message: { role: 'user', content }, todos: [], permissionMode: 'default' }, 90_000);
  }

  private compact(): void {
    const compactMetadata = { trigger: 'auto', preTokens: this.contextTokens };
    this.write({ type: 'system', subtype: 'compact_boundary', content: 'Conversation compacted', compactMetadata });
    this.write({ type: 'user', message: { role: 'user', content: this.text.prose(12_000) }, isCompactSummary: true });
    this.contextTokens = 22_000;
  }

  private respond(endsTurn: boolean): void {
    const { random, text } = this;
    const calls = Array.from({ length: endsTurn ? 0 : random.pick([1, 1, 1, 1, 2, 3]) }, () => this.toolCall());
    const blocks: object[] = [];
    if (random.chance(0.3)) {
      const length = random.size(THINKING_LENGTH);
      blocks.push({ type: 'thinking', thinking: text.prose(length), signature: text.base64(length + 300) });
    }
    if (endsTurn || random.chance(0.65)) blocks.push({ type: 'text', text: text.prose(random.size(PROSE_LENGTH)) });
    for (const { id, name, input } of calls)
      blocks.push({ type: 'tool_use', id, name, input, caller: { type: 'direct' } });
    this.writeResponse(blocks, endsTurn ? 'end_turn' : 'tool_use');
    for (const call of calls) this.writeResult(call);
    if (endsTurn) this.write({ type: 'system', subtype: 'turn_duration', durationMs: random.between(2000, 400_000) });
  }

  /** One line a block, each with the usage so far. */
  private writeResponse(blocks: readonly object[], stopReason: string): void {
    const { random } = this;
    const [id, requestId] = [`msg_01${random.token(22)}`, `req_01${random.token(22)}`];
    const written = random.between(100, 3000);
    for (const block of blocks) {
      const isLast = block === blocks.at(-1);
      const usage = {
        input_tokens: 3,
        cache_creation_input_tokens: written,
        cache_read_input_tokens: this.contextTokens,
        cache_creation: { ephemeral_5m_input_tokens: written, ephemeral_1h_input_tokens: 0 },
        output_tokens: isLast ? random.between(40, 900) : 9,
        service_tier: 'standard',
        inference_geo: 'global',
      };
      const ending = { stop_reason: isLast ? stopReason : null, stop_sequence: null, usage };
      const message = { model: 'claude-opus-4-6', id, type: 'message', role: 'assistant', content: [block], ...ending };
      this.write({ message, requestId, type: 'assistant' }, 4000);
    }
    this.contextTokens += written;
  }

  private writeResult({ id, name, content, detail }: ToolCall): void {
    const { random } = this;
    const sourceToolAssistantUUID = this.parentUuid;
    const progress = (data: object): void => this.write({ type: 'progress', data, parentToolUseID: id, toolUseID: id });
    const runHooks = (hookEvent: string): void => {
      const data = {
        type: 'hook_progress',
        hookEvent,
        hookName: `${hookEvent}:${name}`,
        command: 'scripts/hooks/audit.sh',
      };
      for (let hook = 0; this.hasHooks && hook < 3; hook++) progress(data);
    };
    runHooks('PreToolUse');
    const seconds = name === 'Bash' && random.chance(0.2) ? random.between(1, 12) : 0;
    for (let second = 1; second <= seconds; second++) {
      const output = this.text.output(30);
      progress({ type: 'bash_progress', output, fullOutput: output, elapsedTimeSeconds: second, totalLines: 1 });
    }
    const result = { tool_use_id: id, type: 'tool_result', content, is_error: name === 'Bash' && random.chance(0.1) };
    const message = { role: 'user', content: [result] };
    this.write({ type: 'user', message, toolUseResult: detail, sourceToolAssistantUUID }, 2500);
    runHooks('PostToolUse');
  }

  private toolCall(): ToolCall {
    const { random, text } = this;
    const name = random.pick(TOOLS);
    const call = { id: `toolu_01${random.token(22)}`, name };
    const filePath = text.path();
    const [inputLength, length] = [random.size(INPUT_LENGTH), random.size(RESULT_LENGTH)];
    if (name === 'Bash' || name === 'Grep') {
      const stdout = text.output(length);
      const input =
        name === 'Bash'
          ? { command: `npm test -- ${text.output(inputLength >> 1)}`, description: text.prose(40) }
          : { pattern: text.word(), path: filePath };
      return { ...call, input, content: stdout, detail: { stdout, stderr: '', interrupted: false, isImage: false } };
    }
    if (name === 'Read' && random.chance(0.002)) {
      const data = text.base64(random.size(IMAGE_LENGTH));
      const content = [{ type: 'image', source: { type: 'base64', data, media_type: 'image/png' } }];
      const detail = { type: 'image', file: { base64: data, type: 'image/png' } };
      return { ...call, input: { file_path: '/srv/harbour/shot.png' }, content, detail };
    }
    const code = text.code(length);
    if (name === 'Read') {
      const lines = code.split('\n');
      const content = lines.map((line, index) => `${String(index + 1).padStart(6)}→${line}`).join('\n');
      const file = { filePath, content: code, numLines: lines.length, startLine: 1, totalLines: lines.length };
      return { ...call, input: { file_path: filePath }, content, detail: { type: 'text', file } };
    }
    const [oldString, newString] = [text.code(inputLength), text.code(inputLength * 2)];
    const structuredPatch = [{ oldStart: 12, oldLines: 7, newStart: 12, newLines: 9, lines: newString.split('\n') }];
    const change = name === 'Edit' ? { old_string: oldString, new_string: newString } : { content: newString };
    const detail = { filePath, oldString, newString, originalFile: code, structuredPatch, userModified: false };
    return { ...call, input: { file_path: filePath, ...change }, content: `${filePath} was updated.`, detail };
  }
}

export function* claudeCodeLog(bytes: number, seed = 1): Iterable<string> {
  const log = new ClaudeCodeLog(seed);
  for (let written = 0; written < bytes;) {
    const round = log.nextRound();
    written += Buffer.byteLength(round);
    yield round;
  }
}
