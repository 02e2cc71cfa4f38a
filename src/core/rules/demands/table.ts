// What each provider demands of a history, and how it words a refusal. A wording is matched anywhere in a message that
// has lost its quotes, so that it is also found inside a gateway's, Bedrock's or Vertex AI's.
import { brokenHostedCalls } from '../broken-hosted-call';
import { blankMessages, emptyErrors, emptyMessages, emptyTexts, emptyThinking, nullContents } from '../empty-content';
import { lateLongMarks, surplusMarks } from '../excess-cache-marks';
import { closingThinking, lateThinking, unwantedThinking } from '../misplaced-thinking';
import { itemsWithoutReasoning, unreasonedCalls, unsignedCalls } from '../missing-reasoning';
import { unsignedThinking } from '../missing-signature';
import {
  bulkyImages,
  imagesInErrors,
  mislabelledImages,
  oversizedImages,
  refusedPdfs,
  surplusImages,
  unsupportedImages,
} from '../refused-attachment';
import { foreignCallIds, longCallIds, mistralCallIds } from '../refused-call-id';
import { refusedFields, syntheticResponseId, unknownBlocks } from '../refused-field';
import { closingResponse, closingWhitespace, unpromptedCalls } from '../refused-order';
import { changedThinking, foreignThinking, staleThinking, unverifiedItems } from '../refused-reasoning';
import { namelessCalls, repeatedTools, staleReferences, unfitNames } from '../refused-tool-name';
import type { Demand, Wording } from './demand';
import type { RequestFacts } from './history';
import { abortedCalls, abortedReasoning, resultsOfAbortedCalls } from './pairing';
import type { Provider } from './providers';

/** A gateway that takes another API translates the history, and may mend it. */
function isClaude({ provider, api }: RequestFacts): boolean {
  return provider === 'Claude' && (api === 'anthropic' || api === 'bedrock');
}

/** A prefix such as `openai/` is a gateway's, which has demands of its own. */
function isDirect(provider: Provider): (request: RequestFacts) => boolean {
  return (request) => request.provider === provider && request.api !== 'anthropic' && !request.model.includes('/');
}

function thinkingOf({ body }: RequestFacts): unknown {
  const settings = body.at('thinking').exists ? body : body.first('additionalModelRequestFields', 'extra_body');
  return settings.at('thinking', 'type').value;
}

function isDeepSeekThinking(request: RequestFacts): boolean {
  const isDefault = /reasoner|-v[4-9]/.test(request.model) && request.body.at('reasoning_effort').value !== 'none';
  const thinking = thinkingOf(request) ?? (isDefault && 'enabled');
  return isDirect('DeepSeek')(request) && request.api === 'chat' && thinking === 'enabled';
}

const BAD_SIGNATURE = /Invalid (?:signature in thinking|data in redacted_thinking) block|signature: Field required/i;
const EXCESS_RESULTS = /number of toolResult blocks .{0,60}exceeds/i;
const UNEQUAL_PARTS = /number of function response parts/i;

export const DEMANDS: readonly Demand[] = [
  {
    rule: 'empty-content',
    wordings: {
      Claude: /text content blocks must be non-empty|cannot be set for empty text blocks/i,
      Bedrock: /text field in the ContentBlock object .{0,60}is blank/i,
      Gemini: /must have a text parameter/i,
      Kimi: /text content is empty/i,
    },
    binds: isClaude,
    breaches: emptyTexts,
  },
  {
    rule: 'empty-content',
    wordings: {
      Claude: /must contain non-whitespace text/i,
      Bedrock: /text field in the ContentBlock object .{0,60}is blank/i,
    },
    binds: isClaude,
    breaches: blankMessages,
  },
  {
    rule: 'empty-content',
    wordings: {
      Claude: /messages must have non-empty content|text content blocks must be non-empty/i,
      Bedrock: /content field in the Message object .{0,40}is empty/i,
      Gemini: /parts must not be empty|must include at least one parts field/i,
      Kimi: /message at position \d+ with role \w+ must not be empty/i,
      DeepSeek: /content or tool_calls must be set/i,
    },
    binds: isClaude,
    breaches: emptyMessages,
  },
  {
    rule: 'empty-content',
    wordings: { OpenAI: /content: expected a string, got null|\]\.content: expected .{0,60}but got null/i },
    breaches: nullContents,
  },
  { rule: 'empty-content', wordings: { Claude: /each thinking block must contain/i }, breaches: emptyThinking },
  {
    rule: 'empty-content',
    wordings: {
      Claude: /content cannot be empty if is_error is true/i,
      Bedrock: /cannot be empty when status value is error/i,
    },
    breaches: emptyErrors,
  },
  {
    rule: 'refused-attachment',
    wordings: {
      Claude:
        /Could not process image|does not match the provided media type|image was specified using the|media_type: Input should be|image cannot be empty|invalid base64 data|image in the conversation could not be processed/i,
      Bedrock: /detected file MIME type|Could not process image/i,
      OpenAI:
        /does not represent a valid image|uploaded an unsupported image|Invalid (?:base64 )?image|image_url\W+Expected a base64/i,
      Gemini: /Unable to process input image|Provided image is not valid|Unsupported MIME type/i,
    },
    binds: () => true,
    breaches: mislabelledImages,
  },
  {
    rule: 'refused-attachment',
    wordings: {
      Claude:
        /image dimensions exceed|exceeds the dimension limit|image exceeds \d+ ?MB|Image (?:was|is) too large|image base64 size .{0,30}exceeds/i,
    },
    binds: isClaude,
    breaches: oversizedImages,
  },
  {
    rule: 'refused-attachment',
    wordings: {
      Claude:
        /maximum of \d+ PDF pages|PDF (?:specified |file )?(?:was not valid|is password.protected|too large)|Could not process PDF/i,
      Gemini: /document has no pages/i,
    },
    breaches: refusedPdfs,
  },
  { rule: 'refused-attachment', wordings: { Claude: /Too much media/i }, breaches: surplusImages },
  {
    rule: 'refused-attachment',
    wordings: { Claude: /request_too_large|Request too large(?! for)|Request exceeds the maximum size/i },
    breaches: bulkyImages,
  },
  {
    rule: 'refused-attachment',
    wordings: { Claude: /must be type text if is_error is true/i },
    breaches: imagesInErrors,
  },
  {
    rule: 'refused-attachment',
    wordings: {
      'the provider':
        /support image input|unknown variant image_url|image_url is only supported by certain models|not a multimodal model/i,
    },
    breaches: unsupportedImages,
  },
  {
    rule: 'excess-cache-marks',
    wordings: { Claude: /maximum of \d+ blocks with cache_control/i },
    binds: isClaude,
    breaches: surplusMarks,
  },
  {
    rule: 'excess-cache-marks',
    wordings: { Claude: /ttl=1h cache_control block must not come after/i },
    binds: isClaude,
    breaches: lateLongMarks,
  },
  {
    rule: 'refused-call-id',
    wordings: {
      Claude: /(?:\.tool_use\.id|\.tool_result\.tool_use_id): String should match pattern/i,
      Bedrock: /toolUseId failed to satisfy constraint: Member must satisfy/i,
    },
    binds: isClaude,
    breaches: foreignCallIds,
  },
  {
    rule: 'refused-call-id',
    wordings: {
      OpenAI: /(?:call_id|tool_calls\[\d+\]\.id): string too long/i,
      Bedrock: /toolUseId failed to satisfy constraint: Member must have length less/i,
    },
    binds: isDirect('OpenAI'),
    breaches: longCallIds,
  },
  {
    rule: 'refused-call-id',
    wordings: { Mistral: /Tool call id was .{0,200}but must be a-z/i },
    breaches: mistralCallIds,
  },
  {
    rule: 'refused-tool-name',
    wordings: {
      OpenAI: /(?:input|messages)\[\d+\][\w.[\]]*\.name: empty string/i,
      Claude: /tool_use\.name: String should have at least/i,
      Bedrock: /toolUse\.name failed to satisfy constraint/i,
      Gemini: /function_(?:call|response)\.name: Name cannot be empty/i,
    },
    binds: ({ provider }) => provider === 'Claude' || provider === 'OpenAI' || provider === 'Gemini',
    breaches: namelessCalls,
  },
  {
    rule: 'refused-tool-name',
    wordings: {
      OpenAI: /(?:input|messages)\[\d+\][\w.[\]]*\.name: string (?:too long|does not match)/i,
      Claude: /tool_use\.name: String should (?:have at most|match pattern)/i,
      Bedrock: /toolUse\.name failed to satisfy constraint/i,
    },
    breaches: unfitNames,
  },
  {
    rule: 'refused-tool-name',
    wordings: { Claude: /Tool names must be unique/i, Bedrock: /tool .{0,200} is already defined/i },
    binds: isClaude,
    breaches: repeatedTools,
  },
  {
    rule: 'refused-tool-name',
    wordings: { Claude: /Tool reference \S+ not found in available tools/i },
    breaches: staleReferences,
  },
  {
    rule: 'broken-hosted-call',
    wordings: {
      Claude:
        /found in \w+_tool_result blocks|without a corresponding \w+_tool_result|corresponding (?:server|mcp)_tool_use block/i,
    },
    binds: isClaude,
    breaches: brokenHostedCalls,
  },
  { rule: 'missing-signature', wordings: { Claude: BAD_SIGNATURE }, breaches: unsignedThinking },
  { rule: 'refused-reasoning', wordings: { Claude: BAD_SIGNATURE }, breaches: foreignThinking },
  { rule: 'refused-reasoning', wordings: { Claude: BAD_SIGNATURE }, breaches: staleThinking },
  {
    rule: 'refused-reasoning',
    wordings: { Claude: /blocks in the latest assistant message cannot be modified/i },
    breaches: changedThinking,
  },
  {
    rule: 'refused-reasoning',
    wordings: { OpenAI: /encrypted content .{0,200}could not be verified|Item with id rs_\S+ not found/i },
    breaches: unverifiedItems,
  },
  {
    rule: 'misplaced-thinking',
    wordings: {
      Claude:
        /Expected thinking or redacted_thinking, but found|must start with a thinking block|first block must be thinking/i,
    },
    binds: (request) => isClaude(request) && thinkingOf(request) === 'enabled',
    breaches: lateThinking,
  },
  {
    rule: 'misplaced-thinking',
    wordings: { Claude: /final block in an assistant message cannot be thinking/i },
    breaches: closingThinking,
  },
  {
    rule: 'misplaced-thinking',
    wordings: { Claude: /in the final position cannot contain thinking/i },
    breaches: unwantedThinking,
  },
  {
    rule: 'refused-order',
    wordings: { Claude: /conversation must end with a user message/i, Mistral: /Expected last role User or Tool/i },
    breaches: closingResponse,
  },
  {
    rule: 'refused-order',
    wordings: { Claude: /final assistant content cannot end with trailing whitespace/i },
    breaches: closingWhitespace,
  },
  {
    rule: 'refused-order',
    wordings: { Gemini: /function call turn comes immediately after a user turn/i },
    breaches: unpromptedCalls,
  },
  {
    rule: 'missing-reasoning',
    wordings: { Gemini: /missing a thought_signature/i },
    binds: (request) => isDirect('Gemini')(request) && /gemini-[3-9](?!.*image)/.test(request.model),
    breaches: unsignedCalls,
  },
  {
    rule: 'missing-reasoning',
    wordings: {
      DeepSeek: /Missing reasoning_content field|in the thinking mode must be passed back/i,
      Kimi: /reasoning_content is missing in assistant tool call/i,
    },
    binds: isDeepSeekThinking,
    breaches: unreasonedCalls,
  },
  {
    rule: 'missing-reasoning',
    wordings: { OpenAI: /provided without its required reasoning item/i },
    breaches: itemsWithoutReasoning,
  },
  {
    rule: 'refused-field',
    wordings: {
      OpenAI:
        /Invalid (?:input|messages)\[\d+\]|(?:Unknown|Missing required) parameter: (?:input|messages)\[\d+\]|Invalid value: \S+ Supported values/i,
      Claude:
        /messages\.\d+\.content\.\d+\.[\w.]+: (?:Extra inputs are not|Field required|Input should be (?:a valid dict|an object)|String should match)/i,
    },
    breaches: refusedFields,
  },
  {
    rule: 'refused-field',
    wordings: { Claude: /\.content\.\d+: Input tag \S+ found using type/i },
    breaches: unknownBlocks,
  },
  {
    rule: 'refused-field',
    wordings: { Claude: /previous_message_id: must be the id from a prior/i },
    breaches: syntheticResponseId,
  },
  {
    rule: 'unanswered-call',
    wordings: {
      Claude: /without tool_result blocks|Did not find \d+ tool_result block|due to tool use concurrency issues/i,
      Bedrock: /Expected toolResult blocks at/i,
      OpenAI: /No tool output found for|must be followed by tool messages/i,
      Gemini: UNEQUAL_PARTS,
      Mistral: /Not the same number of function calls and responses/i,
    },
    breaches: abortedCalls,
    isPairing: true,
  },
  {
    rule: 'orphan-result',
    wordings: {
      Claude:
        /unexpected tool_use_id found in \w*tool_result|tool_result block\(s\) provided when|orphaned tool_result/i,
      Bedrock: EXCESS_RESULTS,
      OpenAI: /No tool call found for|role tool must be a response to a prece|tool_call_id .{0,100}not found/i,
      Gemini: /function response turn comes immediately after a function call|number of function response parts/i,
      Mistral: /Unexpected role tool after role|Unexpected tool call id/i,
    },
    breaches: resultsOfAbortedCalls,
    isPairing: true,
  },
  {
    rule: 'duplicate-call-id',
    wordings: {
      Claude: /tool_use ids must be unique|duplicate tool_use ID/i,
      Bedrock: /toolUse blocks at .{0,60}contain duplicate Ids/i,
      OpenAI: /Duplicate item found with id|Duplicate (?:value for )?tool.call.id/i,
    },
    isPairing: true,
  },
  {
    rule: 'duplicate-result',
    wordings: {
      Claude: /each tool_use must have a single result|multiple tool_result blocks with id/i,
      Bedrock: /toolResult blocks at .{0,60}(?:contain duplicate Ids|exceeds)/i,
      OpenAI: /Duplicate value for tool_call_id/i,
      Gemini: UNEQUAL_PARTS,
    },
    isPairing: true,
  },
  { rule: 'duplicate-event-id', wordings: { OpenAI: /Duplicate item found with id/i } },
  {
    rule: 'orphan-reasoning',
    wordings: { OpenAI: /provided without its required following item/i },
    breaches: abortedReasoning,
  },
  {
    rule: 'lone-surrogate',
    wordings: {
      Claude: /(?:no|invalid) (?:low|high) surrogate|surrogates not allowed|lone leading surrogate/i,
      OpenAI: /unpaired (?:UTF-16 )?surrogate|unexpected end of hex escape/i,
    },
  },
  {
    rule: 'invalid-arguments',
    wordings: {
      'the provider':
        /function\.arguments .{0,60}must be in JSON format|Failed to parse tool call arguments as JSON|invalid function arguments json/i,
    },
  },
];

/** The demands that a message words, and who words each so. */
export function demandsIn({ text }: Wording): Map<Demand, Provider> {
  const found = new Map<Demand, Provider>();
  for (const demand of DEMANDS) {
    const providers = Object.keys(demand.wordings) as Provider[];
    const provider = providers.find((one) => demand.wordings[one]?.test(text));
    if (provider) found.set(demand, provider);
  }
  return found;
}
