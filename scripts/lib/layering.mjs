// The ESLint rule that keeps imports running one way. It resolves paths, so it holds at any folder depth.
import { isBuiltin } from 'node:module';
import path from 'node:path';

const src = path.resolve(import.meta.dirname, '../../src');
const TOOLKIT_MODULE = 'webview/toolkit.tsx';

/**
 * What each folder of src may import besides itself. The first key that contains a file is its layer.
 * @type {Record<string, { values: string[], types?: string[] }>}
 */
const LAYERS = {
  'core/source': { values: [] },
  'core/display': { values: [], types: ['core'] },
  'core/model': { values: ['core/source', 'core/display'] },
  'core/formats': { values: ['core/source', 'core/display', 'core/model'] },
  'core/rules': { values: ['core/source', 'core/display', 'core/model'], types: ['core/views/types'] },
  'core/views': { values: ['core/source', 'core/display', 'core/model', 'core/rules'] },
  'core/compare': { values: ['core/source', 'core/display', 'core/model', 'core/views', 'core/session'] },
  'core/catalog': { values: ['core/source', 'core/display', 'core/model', 'core/formats', 'core/session'] },
  core: { values: [] },
  cli: { values: ['core'] },
  protocol: { values: ['core/display'], types: ['core'] },
  extension: { values: ['core', 'protocol'] },
  webview: { values: ['core/display', 'protocol'], types: ['core'] },
};

/** @param {string} file @param {string} folder */
const isIn = (file, folder) => file === folder || file.startsWith(`${folder}/`);

/** @param {string} file */
const withinSrc = (file) => path.relative(src, file).replaceAll(path.sep, '/');

/** @param {string} importer @param {string} name @returns {string | undefined} */
function packageObjection(importer, name) {
  if (name === 'vscode' && (!isIn(importer, 'extension') || isIn(importer, 'extension/worker'))) {
    return 'Only the extension host can import vscode.';
  }
  if (isIn(name, '@vscode/webview-ui-toolkit') && importer !== TOOLKIT_MODULE) {
    return `The toolkit is archived upstream, so only src/${TOOLKIT_MODULE} imports it.`;
  }
  const runsInBrowser = isIn(importer, 'webview') || isIn(importer, 'core/display');
  if (runsInBrowser && (isBuiltin(name) || isIn(name, 'zod'))) return `${name} must stay out of the webview's bundle.`;
  return undefined;
}

/** @param {string} importer @param {string} imported @param {boolean} typeOnly @returns {string | undefined} */
function fileObjection(importer, imported, typeOnly) {
  const [layer, allowed] = Object.entries(LAYERS).find(([folder]) => isIn(importer, folder)) ?? [];
  // Files outside every layer, such as package.json, belong to all.
  if (!layer || !allowed || !Object.keys(LAYERS).some((folder) => isIn(imported, folder))) return undefined;
  const folders = [layer, ...allowed.values, ...(typeOnly ? (allowed.types ?? []) : [])];
  if (folders.some((folder) => isIn(imported, folder))) return undefined;
  const types = allowed.types ? `, and with "import type" from ${allowed.types.join(', ')}` : '';
  return `${layer} may import only from ${[layer, ...allowed.values].join(', ')}${types}.`;
}

/** @type {import('eslint').Rule.RuleModule} */
export const layering = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const importer = withinSrc(context.filename);

    /** @param {import('estree').Node & { source?: import('estree').Node | null, importKind?: string, exportKind?: string }} node */
    function check(node) {
      if (node.source?.type !== 'Literal') return;
      const name = String(node.source.value);
      const typeOnly = (node.importKind ?? node.exportKind) === 'type';
      const message = name.startsWith('.')
        ? fileObjection(importer, withinSrc(path.resolve(path.dirname(context.filename), name)), typeOnly)
        : packageObjection(importer, name);
      if (message) context.report({ node: node.source, message });
    }

    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
