import type { Head } from '../source/head';
import { adk } from './adk';
import { agentEvents } from './agent-events';
import { anthropic } from './anthropic';
import { atif } from './atif';
import { claudeCode } from './claude-code';
import { claudeStream } from './claude-stream';
import { claux } from './claux';
import { cline, clineUi } from './cline';
import { codex } from './codex';
import { codexExec } from './codex/exec';
import { conformanceCase } from './conformance-case';
import { conformanceGolden } from './conformance-golden';
import { batch } from './containers/batch';
import { dataset } from './containers/dataset';
import { har } from './containers/har';
import { proxyLog } from './containers/proxy-log';
import { wrapper } from './containers/wrapper';
import { copilotCli } from './copilot-cli';
import { copilotVsCode } from './copilot-vscode';
import { cursorStream } from './cursor/stream';
import { cursor } from './cursor/transcript';
import { evidence } from './evidence';
import type { Format } from './format';
import { agUi, aiSdk, langChain, pydanticAi } from './frameworks';
import { gemini } from './gemini';
import { geminiHeadless } from './gemini-headless';
import { inspect } from './inspect';
import { kimi, kimiWire } from './kimi';
import { messages, openAiChat } from './openai-chat';
import { langfuse } from './langfuse';
import { langSmith } from './langsmith';
import { mlflow } from './mlflow';
import { openAiAgents } from './openai-agents';
import { openAiResponses } from './openai-responses';
import { opencode } from './opencode';
import { opencodeRun } from './opencode/run';
import { openHands } from './openhands';
import { otel } from './otel';
import { pi } from './pi';
import { shareGpt } from './sharegpt';
import { bedrock, geminiApi, geminiInteractions, ollama } from './providers';
import { qwenCode } from './qwen-code';
import { sweAgent } from './swe-agent';
import { tauBench } from './tau-bench';

/** The most particular first: many formats hold a list of `messages`. */
export const FORMATS: readonly Format[] = [
  // Harnesses' own files
  claux,
  conformanceCase,
  conformanceGolden,
  evidence,

  // Logs of coding agents
  cursorStream,
  claudeCode,
  claudeStream,
  codex,
  codexExec,
  copilotVsCode,
  copilotCli,
  gemini,
  geminiHeadless,
  pi,
  opencode,
  opencodeRun,
  cline,
  clineUi,
  cursor,
  kimi,
  kimiWire,
  qwenCode,

  // Evaluations
  inspect,
  openHands,
  sweAgent,
  tauBench,

  // Interchange formats
  adk,
  agentEvents,
  atif,
  mlflow,
  langSmith,
  langfuse,
  openAiAgents,
  otel,

  // Many conversations, in any provider's spelling
  har,
  proxyLog,
  batch,
  dataset,

  // Frameworks' and providers' streams and payloads
  langChain,
  pydanticAi,
  agUi,
  anthropic,
  geminiApi,
  geminiInteractions,
  bedrock,
  ollama,
  openAiResponses,
  openAiChat,
  aiSdk,
  shareGpt,
  messages,
  wrapper,
];

/** A locale file may have any keys, but only texts under them. */
function isWordList({ layout, root }: Head): boolean {
  return layout === 'document' && Object.values(root).every((value) => typeof value === 'string');
}

export function formatOf(head: Head): Format | undefined {
  return FORMATS.find((format) => {
    const canRead = format.readRecords ?? (head.layout === 'document' && format.readDocument);
    return canRead && format.recognise(head) && !(format.readDocument && !format.readRecords && isWordList(head));
  });
}
