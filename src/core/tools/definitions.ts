// What a model is told of the tools, by the MCP server and by VS Code's chat alike.
import * as z from 'zod';

export interface ToolDefinition {
  title: string;
  description: string;
  input: z.ZodObject;
}

/** `hasOpenTrace` is for an editor, where the path may be left out. A function, so that no other command pays for it. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- the inputs' types derive from this
export function toolDefinitions(hasOpenTrace: boolean) {
  const text = (description: string): z.ZodOptional<z.ZodString> => z.string().min(1).describe(description).optional();
  const whole = (least: number, description: string): z.ZodOptional<z.ZodInt> =>
    z.int().min(least).describe(description).optional();
  const path = z.string().min(1);
  const trace = {
    path: hasOpenTrace
      ? path.describe('The trace file. Leave it out for the one that is open in the editor.').optional()
      : path.describe('The trace file, as list_runs gives it.'),
    trace: text('The id of one run, in a file that holds several.'),
  };
  const place = {
    line: whole(1, `A line that another answer cited.${hasOpenTrace ? ' By default, the selected event.' : ''}`),
    column: whole(1, 'Only where the citation has one after the line.'),
  };
  const offset = whole(0, 'Where to go on, as the last answer said.');

  return {
    list_runs: {
      title: 'List agent runs',
      description:
        'Lists the runs of AI agents (Claude Code, Codex, OpenTelemetry and other logs) in a folder, newest first, with outcome, cost and failures. Use it to find the trace to look at.',
      input: z.object({
        path: text('A folder or a file. By default, the whole project.'),
        since: text('"12h", "7d" or an ISO date.'),
        changed: text('Only runs that wrote or edited this file.'),
        text: text('Only runs that hold this text.'),
        offset,
      }),
    },
    overview: {
      title: 'Overview of an agent run',
      description:
        'Start here. Says what an agent run was asked, how it ended, what it cost, and what is worth a look, such as repeated failures, each with its line.',
      input: z.object({ ...trace, offset }),
    },
    findings: {
      title: 'Findings in an agent trace',
      description:
        'Lists what is broken in a trace, worst first: the record that a provider refused, a call with no result, a violated invariant. A tool that merely failed is no finding.',
      input: z.object({ ...trace, offset }),
    },
    events: {
      title: 'Read events of an agent trace',
      description:
        'Reads the transcript around a line: prompts, reasoning, and tool calls with their results. With no line, it reads the end of the run. Long events are clipped; read one whole with around 0.',
      input: z.object({ ...trace, ...place, around: whole(0, 'How many events on each side. By default 4.'), offset }),
    },
    search: {
      title: 'Search an agent trace',
      description: 'Finds the events of a trace whose merged, decoded text holds a text, ignoring case.',
      input: z.object({ ...trace, text: z.string().min(1).describe('Plain text, no pattern.'), offset }),
    },
    profile: {
      title: 'Profile the context of an agent run',
      description: 'Says what filled the context of a run, what that cost, and why the prompt cache missed.',
      input: z.object({ ...trace, offset }),
    },
    compare: {
      title: 'Compare two agent runs',
      description: 'Compares two runs: their totals, where they part, and the tool calls that differ.',
      input: z.object({
        ...trace,
        other: path.describe('The trace file of the second run.'),
        otherTrace: text('The id of the second run, if its file holds several.'),
        offset,
      }),
    },
    reveal: {
      title: 'Reveal an event in the inspector',
      description: 'Shows the user an event of an agent trace in the inspector, by a line that another answer cited.',
      input: z.object({
        ...trace,
        line: z.int().min(1).describe('A line that another answer cited.'),
        column: place.column,
      }),
    },
  } satisfies Record<string, ToolDefinition>;
}

type Definitions = ReturnType<typeof toolDefinitions>;
/** Only an editor can reveal. */
export type ToolName = Exclude<keyof Definitions, 'reveal'>;
export type ToolInput<N extends keyof Definitions> = z.infer<Definitions[N]['input']>;

export const CHAT_TOOLS = [
  'list_runs',
  'overview',
  'findings',
  'events',
  'search',
  'profile',
  'compare',
  'reveal',
] as const;

/** The chat has one list of names for all extensions. */
export function chatToolName(name: string): string {
  return `agentTrace_${name}`;
}
