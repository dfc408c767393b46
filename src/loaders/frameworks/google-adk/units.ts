import { constructionOf } from '../../../code/origin.js';
import { slotOf, stringOf } from '../../../code/read.js';
import type { Value } from '../../../code/value.js';
import { createAgent, type Agent } from '../../../model/agent.js';
import type { Gap, Span } from '../../../model/span.js';
import { entriesOf } from '../../kit/entries.js';
import { oncePerValue } from '../../kit/fingerprint.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import { adkClassOf, dialectAt, remediesFor } from './dialect.js';

type Kind = 'llm' | 'sequence' | 'parallel' | 'loop' | 'graph' | 'custom' | 'remote';

const KINDS = new Map<string | undefined, Kind>([
  ['Agent', 'llm'],
  ['LlmAgent', 'llm'],
  ['SequentialAgent', 'sequence'],
  ['ParallelAgent', 'parallel'],
  ['LoopAgent', 'loop'],
  ['Workflow', 'graph'],
  ['BaseAgent', 'custom'],
  ['RemoteA2aAgent', 'remote'],
]);

const DEFAULT_MODEL_CALLS = 500;

/** Anything that ADK calls an agent, with or without a model. */
export interface Unit {
  readonly kind: Kind;
  readonly source: Value;
  /** For a unit with no model, this stands for it where an agent transfers to it or has it as a tool. */
  readonly agent: Agent;
  readonly children: Child[];
  readonly unreadChildren: Gap[];
  /** The units that it runs without being their parent: as tools, or as nodes of a graph. */
  readonly used: Unit[];
  parent?: Unit;
}

interface Child {
  readonly unit: Unit;
  readonly span: Span;
}

/** The project's agents, each once however often its factory is called. */
export class Units {
  readonly all: Unit[] = [];
  private readonly instances: ReadonlyMap<Value | undefined, Value>;
  private readonly once = oncePerValue(
    (source: Value) => this.create(source),
    (unit) => this.adopt(unit),
  );

  constructor(private readonly kit: Kit) {
    this.instances = new Map(kit.code.instances.map((instance) => [instance.base, instance]));
    for (const call of kit.code.calls) this.of(call);
  }

  of(value: Value | undefined): Unit | undefined {
    const call = constructionOf(value);
    if (!value || !call || !KINDS.has(adkClassOf(call))) return undefined;
    return this.once(this.instances.get(call) ?? value);
  }

  private create(source: Value): Unit {
    const variable = 'name' in source ? source.name : undefined;
    const agent = createAgent({
      name: stringOf(option(source, 'name')) ?? variable ?? 'agent',
      span: source.span,
      limit: { kind: 'default', steps: DEFAULT_MODEL_CALLS },
      remedies: remediesFor(dialectAt(this.kit, source.span)),
    });
    const base = KINDS.get(adkClassOf(source)) ?? 'custom';
    const kind = base !== 'llm' && slotOf(source, '_run_async_impl') ? 'custom' : base;
    const unit = { kind, source, agent, children: [], unreadChildren: [], used: [] };
    this.all.push(unit);
    return unit;
  }

  private adopt(parent: Unit): void {
    const { entries, unread } = entriesOf(this.kit, optionSlot(parent.source, 'sub_agents'));
    for (const { value, span } of [...entries, ...unread]) {
      const unit = this.of(value);
      if (!unit) parent.unreadChildren.push(this.kit.unread('a sub-agent', value, span));
      else if (!lineageOf(parent).includes(unit)) {
        unit.parent ??= parent;
        parent.children.push({ unit, span });
      }
    }
  }
}

/** The unit and those above it, nearest first. */
export function lineageOf(unit: Unit): Unit[] {
  const lineage = [unit];
  for (const { parent } of lineage) if (parent) lineage.push(parent);
  return lineage;
}

/** The unit and all that it runs, at any depth. */
export function treeOf(root: Unit): Set<Unit> {
  const tree = new Set([root]);
  for (const { children, used } of tree)
    for (const next of [...children.map(({ unit }) => unit), ...used]) tree.add(next);
  return tree;
}
