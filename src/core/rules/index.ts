import { brokenHostedCall } from './broken-hosted-call';
import { callAfterFailedResponse } from './call-after-failed-response';
import { callAsText } from './call-as-text';
import { callCycle } from './call-cycle';
import { compactionThrash } from './compaction-thrash';
import { declaredInvariant } from './declared-invariant';
import { duplicateCallId } from './duplicate-call-id';
import { duplicateEventId } from './duplicate-event-id';
import { duplicateResult } from './duplicate-result';
import { emptyContent } from './empty-content';
import { evidenceMismatch } from './evidence-mismatch';
import { excessCacheMarks } from './excess-cache-marks';
import { fragmentsMismatch } from './fragments-mismatch';
import { invalidArguments } from './invalid-arguments';
import { invalidField } from './invalid-field';
import { invalidInvariant } from './invalid-invariant';
import { invalidJson } from './invalid-json';
import { loneSurrogate } from './lone-surrogate';
import { misplacedThinking } from './misplaced-thinking';
import { missingParent } from './missing-parent';
import { missingReasoning } from './missing-reasoning';
import { missingSignature } from './missing-signature';
import { orphanReasoning } from './orphan-reasoning';
import { orphanResult } from './orphan-result';
import { outputTruncated } from './output-truncated';
import { parentCycle } from './parent-cycle';
import { partlyRead } from './partly-read';
import { providerError } from './provider-error';
import { recordMismatch } from './record-mismatch';
import { refusedAttachment } from './refused-attachment';
import { refusedCallId } from './refused-call-id';
import { refusedField } from './refused-field';
import { refusedOrder } from './refused-order';
import { refusedReasoning } from './refused-reasoning';
import { refusedToolName } from './refused-tool-name';
import { repeatedCall } from './repeated-call';
import { responseStopped } from './response-stopped';
import type { Rule } from './rule';
import { scriptedHazard } from './scripted-hazard';
import { secretExposed } from './secret-exposed';
import { sequenceOrder } from './sequence-order';
import { silentTurn } from './silent-turn';
import { streamIncomplete } from './stream-incomplete';
import { streamOrder } from './stream-order';
import { timeOrder } from './time-order';
import { truncatedCallRan } from './truncated-call-ran';
import { truncatedFile } from './truncated-file';
import { unansweredCall } from './unanswered-call';
import { unknownVersion } from './unknown-version';
import { unsafeOverlap } from './unsafe-overlap';
import { usageMismatch } from './usage-mismatch';

export const RULES: readonly Rule[] = [
  invalidJson,
  truncatedFile,
  invalidField,
  unknownVersion,
  partlyRead,
  loneSurrogate,
  unansweredCall,
  orphanResult,
  duplicateCallId,
  duplicateResult,
  invalidArguments,
  callAfterFailedResponse,
  recordMismatch,
  fragmentsMismatch,
  streamOrder,
  streamIncomplete,
  providerError,
  outputTruncated,
  missingSignature,
  orphanReasoning,
  emptyContent,
  refusedAttachment,
  excessCacheMarks,
  refusedCallId,
  refusedToolName,
  brokenHostedCall,
  misplacedThinking,
  missingReasoning,
  refusedReasoning,
  refusedOrder,
  refusedField,
  responseStopped,
  truncatedCallRan,
  callAsText,
  silentTurn,
  compactionThrash,
  usageMismatch,
  timeOrder,
  unsafeOverlap,
  duplicateEventId,
  missingParent,
  parentCycle,
  sequenceOrder,
  evidenceMismatch,
  repeatedCall,
  callCycle,
  secretExposed,
  declaredInvariant,
  invalidInvariant,
  scriptedHazard,
];
