// Identifiers that package.json repeats.

export const INSPECTOR_VIEW = 'agentTrace.inspector';
/** The editor that turns a click in Problems into a selection in the inspector. */
export const FINDING_VIEW = 'agentTrace.finding';

export const FINDING_SCHEME = 'agent-trace';
/** Read-only text taken from a trace: a record, a body, the unpacked file. */
export const EXTRACT_SCHEME = 'agent-trace-extract';
/** Stands for `untitled` in an inspector's tab, which would otherwise count as unsaved and ask to be saved. */
export const UNTITLED_SCHEME = 'agent-trace-untitled';
/** One side of a change to a file, rebuilt from a trace. */
export const CHANGE_SCHEME = 'agent-trace-change';
/** One side of a repair that is looked over. */
export const REPAIR_SCHEME = 'agent-trace-repair';
export const CLIPBOARD_SCHEME = 'agent-trace-clipboard';

export const JSON_LANGUAGE = 'agent-trace-json';
export const LINES_LANGUAGE = 'agent-trace-lines';
export const TRACE_LANGUAGES = [JSON_LANGUAGE, LINES_LANGUAGE];

export const PRICES_SETTING = 'agentTrace.prices';
