import { relative, sep } from 'node:path';
import { ROOT } from '../support/paths.ts';
import { layerViolation } from './layers.ts';

interface Specifier {
  value?: unknown;
}

interface RuleContext {
  filename: string;
  report: (problem: { node: Specifier; message: string }) => void;
}

// `no-restricted-imports` sees only the text of a relative path, and `../tools` means another folder at each depth.
function create(context: RuleContext): Record<string, (node: { source: Specifier | null }) => void> {
  const importer = relative(ROOT, context.filename).replaceAll(sep, '/');
  const check = ({ source }: { source: Specifier | null }): void => {
    if (typeof source?.value !== 'string') return;
    const message = layerViolation(importer, source.value);
    if (message) context.report({ node: source, message });
  };
  return {
    ImportDeclaration: check,
    ImportExpression: check,
    ExportAllDeclaration: check,
    ExportNamedDeclaration: check,
    TSImportType: check,
  };
}

export default { meta: { name: 'caisson' }, rules: { layers: { create } } };
