// The ESLint rule that keeps imports running one way. It resolves paths, so it holds at any folder depth.
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { pathBack } from './import-graph.mjs';

const src = path.resolve(import.meta.dirname, '../../src');
const TOOLKIT_MODULE = 'webview/toolkit';
const DISK_MODULE = 'core/source/disk';

/** These import nothing of the layers above them, and any part of the core may use them. */
const BASICS = ['core/lists', 'core/secrets/keys', 'core/secrets/shapes', 'core/model/values', 'core/display'];
const FACTS = [...BASICS, 'core/slices', 'core/source', 'core/model', 'core/secrets'];
const ANSWERS = [...FACTS, 'core/analysis', 'core/rendering', 'core/rules', 'core/highlights', 'core/views'];
/** The part of the core that the webview bundles. It takes values from nothing else. */
const IN_BROWSER = [
  ...BASICS,
  'core/rendering',
  'core/views/words',
  'core/views/context/words',
  'core/compare/words',
  'core/runs/table',
];
const THROUGH_ENTRY = [
  'core/index',
  'core/display',
  'core/views/words',
  'core/views/context/words',
  'core/compare/words',
  'core/runs/table',
];

/**
 * What each folder or file of src may import besides itself. The first key that contains a file is its layer.
 * @type {Record<string, { values: string[], types?: string[] }>}
 */
const LAYERS = {
  'core/lists': { values: [] },
  'core/slices': { values: [] },
  'core/secrets/shapes': { values: [] },
  'core/secrets/keys': { values: ['core/secrets/shapes'] },
  'core/model/values': { values: [] },
  'core/display': { values: BASICS },
  'core/source': { values: BASICS },
  'core/model': { values: [...BASICS, 'core/source'] },
  'core/secrets': { values: FACTS },
  'core/formats': { values: FACTS },
  // This thread starts with every large file, so its bundle takes no reader.
  'core/ahead': { values: [...FACTS, 'core/formats/claude-code/abridging'] },
  'core/analysis': { values: FACTS },
  'core/rendering': { values: BASICS, types: ['core/analysis'] },
  'core/rules': { values: [...FACTS, 'core/analysis'] },
  'core/highlights': { values: [...FACTS, 'core/analysis'] },
  'core/config': { values: [...FACTS, 'core/formats', 'core/rules'] },
  'core/repair/fixes': { values: [...FACTS, 'core/formats'] },
  'core/views': { values: [...ANSWERS, 'core/repair/fixes/offer'] },
  'core/session': { values: [...ANSWERS, 'core/ahead', 'core/formats', 'core/config'] },
  'core/catalog': { values: [...FACTS, 'core/formats', 'core/analysis', 'core/session'] },
  'core/compare': { values: [...ANSWERS, 'core/session'] },
  'core/export': { values: [...ANSWERS, 'core/formats', 'core/config', 'core/session'] },
  'core/runs': { values: [...ANSWERS, 'core/formats', 'core/config', 'core/session', 'core/catalog', 'core/export'] },
  'core/repair': { values: [...ANSWERS, 'core/formats', 'core/config', 'core/session', 'core/export/destination'] },
  'core/tools': { values: [...ANSWERS, 'core/session', 'core/compare', 'core/runs'] },
  'core/index': { values: ['core'] },
  cli: { values: THROUGH_ENTRY },
  library: { values: ['core/index'] },
  protocol: { values: [...IN_BROWSER, 'core/views/params', 'core/analysis/bookmarks'], types: ['core'] },
  'extension/worker': { values: [...THROUGH_ENTRY, 'protocol', 'extension'] },
  extension: { values: ['core', 'protocol'] },
  webview: { values: [...IN_BROWSER, 'protocol/rpc', 'protocol/errors'], types: ['core', 'protocol'] },
};

/** @param {string} module @param {string} folder */
const isIn = (module, folder) => module === folder || module.startsWith(`${folder}/`);

/** @param {string} module @param {string[]} folders */
const isInAny = (module, folders) => folders.some((folder) => isIn(module, folder));

/** @param {string} file */
function moduleOf(file) {
  const module = path
    .relative(src, file)
    .replaceAll(path.sep, '/')
    .replace(/\.tsx?$/, '');
  return module === 'core' ? 'core/index' : module;
}

/** @param {string} importer @param {string} name @returns {string | undefined} */
function packageObjection(importer, name) {
  if (name === 'vscode' && (!isIn(importer, 'extension') || isIn(importer, 'extension/worker'))) {
    return 'Only the extension host can import vscode.';
  }
  if (isIn(name, '@vscode/webview-ui-toolkit') && importer !== TOOLKIT_MODULE) {
    return `The toolkit is archived upstream, so only src/${TOOLKIT_MODULE}.tsx imports it.`;
  }
  if (isInAny(name, ['fs', 'node:fs']) && isIn(importer, 'core') && importer !== DISK_MODULE) {
    return `In the core, only src/${DISK_MODULE}.ts touches the file system.`;
  }
  if (isInAny(importer, ['webview', ...IN_BROWSER]) && (isBuiltin(name) || isIn(name, 'zod'))) {
    return `${name} must stay out of the webview's bundle.`;
  }
  return undefined;
}

/** @param {string} importer @param {string} layer @param {string} imported @param {boolean} typeOnly */
function fileObjection(importer, layer, imported, typeOnly) {
  // Files outside src, such as package.json, belong to all.
  if (isIn(imported, '..')) return undefined;
  if (!typeOnly && isInAny(importer, IN_BROWSER) && !isInAny(imported, IN_BROWSER)) {
    return `The webview bundles this file, so it takes values only from ${IN_BROWSER.join(', ')}.`;
  }
  const { values = [], types = [] } = LAYERS[layer] ?? {};
  if (isInAny(imported, [layer, ...values, ...(typeOnly ? types : [])])) return undefined;
  const withTypes = types.length > 0 ? `, and with "import type" from ${types.join(', ')}` : '';
  return `${layer} may import only from ${[...new Set([layer, ...values])].join(', ')}${withTypes}.`;
}

/** @param {string} file @param {string} name */
function circleObjection(file, name) {
  const back = pathBack(file, name);
  return back && `This import closes a circle: ${[file, ...back].map(moduleOf).join(' → ')}.`;
}

/** @type {import('eslint').Rule.RuleModule} */
export const layering = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const { filename } = context;
    const importer = moduleOf(filename);
    const layer = Object.keys(LAYERS).find((folder) => isIn(importer, folder));
    if (layer === undefined) {
      const message = 'This file is in no layer. Add its folder to the table in scripts/lib/layering.mjs.';
      return { Program: () => context.report({ loc: { line: 1, column: 0 }, message }) };
    }

    /** @param {import('estree').Node & { source?: import('estree').Node | null, importKind?: string, exportKind?: string }} node */
    const check = (node) => {
      if (node.source?.type !== 'Literal') return;
      const name = String(node.source.value);
      const typeOnly = String(node.type) === 'TSImportType' || (node.importKind ?? node.exportKind) === 'type';
      const imported = moduleOf(path.resolve(path.dirname(filename), name));
      const message = name.startsWith('.')
        ? (fileObjection(importer, layer, imported, typeOnly) ?? circleObjection(filename, name))
        : packageObjection(importer, name);
      if (message) context.report({ node: node.source, message });
    };

    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    };
  },
};
