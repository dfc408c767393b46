import type { Model } from '../../../model/model.js';
import type { Workflow } from '../../../model/workflow.js';
import type { Origins } from '../../shared/graph/origins.js';
import type { Drawing } from '../../shared/graph/paths.js';
import type { N8nExport, N8nNode } from './export.js';
import type { Items } from './items.js';

/** One workflow while it is being read. */
export interface Reading {
  readonly model: Model;
  readonly source: N8nExport;
  readonly workflow: Workflow;
  readonly items: Items;
  /** The workflow that a node calls, if it is among the analysed files or written into the node. */
  calleeOf(node: N8nNode): Reading | undefined;
  /** Set once the steps of every workflow have been read. */
  drawing?: Drawing;
  /** Work that must wait until it is known where each value comes from. */
  readonly effects: ((origins: Origins) => void)[];
  /** Work that must wait until the effects and approvals of every workflow are known. */
  readonly calls: ((origins: Origins) => void)[];
}
