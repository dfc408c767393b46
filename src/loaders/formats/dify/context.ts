import type { Model } from '../../../model/model.js';
import type { Origins } from '../../shared/graph/origins.js';
import type { DifyGraph, DifyNode } from './graph.js';
import type { Scope } from './scope.js';

/** One node while it is being read. */
export interface Reading {
  readonly model: Model;
  readonly graph: DifyGraph;
  readonly node: DifyNode;
  readonly scope: Scope;
  /** Work that must wait until it is known where each value comes from. */
  readonly effects: ((origins: Origins) => void)[];
}
