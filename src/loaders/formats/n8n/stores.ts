import type { Tool } from '../../../model/tool.js';
import { storeAccess } from '../../shared/low-code/actions.js';
import { option, parameter, type N8nExport, type N8nNode } from './export.js';

const STORE_NAME = /^(?:tableName|memoryKey|\w*[cC]ollection(?:Name)?|\w*Index|indexName)$/;

export function isVectorStore({ type }: N8nNode): boolean {
  return /(?:^|\.)vectorStore[A-Z]/.test(type);
}

export function isMemory({ type }: N8nNode): boolean {
  return /^memory(?!Manager)/.test(type);
}

/** The same for every node that opens the same store. What is held in memory belongs to one workflow. */
export function storeName(node: N8nNode, workflow: N8nExport): string {
  const kind = node.type.replace(/(?:Insert|Load)$/, '');
  if (kind === 'memoryBufferWindow') return `${node.name} of ${workflow.name}`;
  const key = node.parameters?.entries.find((entry) => STORE_NAME.test(entry.key))?.key;
  const name = key === undefined ? '' : option(node, key).replace(/^=/, '');
  return name ? `${kind} ${name}` : `${kind} of ${workflow.name}`;
}

/** What a node does to the stores that it is, or that hang under it. */
export function storeUse(node: N8nNode, workflow: N8nExport): Partial<Tool> | undefined {
  if (!isVectorStore(node) && !['memoryManager', 'toolVectorStore'].includes(node.type))
    return undefined;
  const stores = workflow.withParts(node).filter((part) => isVectorStore(part) || isMemory(part));
  const mode = parameter(node, 'mode')?.string ?? (node.type.endsWith('Insert') ? 'insert' : '');
  const writes = ['insert', 'update', 'delete'].includes(mode);
  return storeAccess(
    writes ? 'writes' : 'reads',
    stores.map((store) => storeName(store, workflow)),
  );
}
