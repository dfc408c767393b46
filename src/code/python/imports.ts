import type { Node } from 'web-tree-sitter';
import type { ImportStatement, Statement } from '../tree.js';
import { field, fields, partsOf, type Context } from './context.js';

export function lowerImport(context: Context, node: Node): Statement[] {
  const span = context.span(node);
  return fields(node, 'name').flatMap((item): Statement[] => {
    const { imported: specifier, local, span: nameSpan } = lowerName(context, item);
    const whole = (module: string, as: string): ImportStatement => ({
      kind: 'import',
      span,
      specifier: module,
      names: [{ imported: '*', local: as, span: nameSpan }],
    });
    const [top = '', ...below] = local.split('.');
    if (below.length === 0) return [whole(specifier, local)];
    return [{ kind: 'import', span, specifier, names: [] }, whole(top, top)];
  });
}

export function lowerImportFrom(context: Context, node: Node): Statement[] {
  return [
    {
      kind: 'import',
      span: context.span(node),
      specifier: dotted(context, field(node, 'module_name') ?? node),
      names: fields(node, 'name').map((item) => lowerName(context, item)),
      everything: partsOf(node).some((part) => part.type === 'wildcard_import') || undefined,
    },
  ];
}

function lowerName(context: Context, node: Node): ImportStatement['names'][number] {
  const imported = dotted(context, field(node, 'name') ?? node);
  return {
    imported,
    local: dotted(context, field(node, 'alias') ?? node),
    span: context.span(node),
  };
}

function dotted(context: Context, node: Node): string {
  return context.text(node).replace(/[\s\\]/g, '');
}
