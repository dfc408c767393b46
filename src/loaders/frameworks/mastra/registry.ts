import { constructionOf, isCallOf, methodOf } from '../../../code/origin.js';
import { presentOptionsOf, stringOf } from '../../../code/read.js';
import type { CallValue, Value } from '../../../code/value.js';
import { spanKey } from '../../../model/span.js';
import { entriesOf } from '../../kit/entries.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import { PACKAGES } from './packages.js';

type Section = 'agents' | 'workflows' | 'tools';

const GETTERS = new Map<string | undefined, Section>([
  ['getAgent', 'agents'],
  ['getAgentById', 'agents'],
  ['getWorkflow', 'workflows'],
  ['getWorkflowById', 'workflows'],
]);

/** What `new Mastra({...})` holds, which other code asks for by name. */
export class Registry {
  private readonly instances: readonly CallValue[];

  constructor(private readonly kit: Kit) {
    this.instances = kit.code.callsOf(PACKAGES, 'Mastra');
  }

  /** By key or `id`. Of several applications in one repository, the one whose path shares most with the asker's. */
  find(section: Section, name: Value | undefined): Value | undefined {
    const wanted = stringOf(name);
    if (!name || wanted === undefined) return undefined;
    const nearness = ({ span }: CallValue): number => sharedLength(span.file, name.span.file);
    return this.instances
      .toSorted((a, b) => nearness(b) - nearness(a))
      .flatMap((instance) => entriesOf(this.kit, optionSlot(instance, section)).entries)
      .find(({ key, value }) => key === wanted || stringOf(option(value, 'id')) === wanted)?.value;
  }

  /** Whether Mastra's own server offers the agent. */
  serves({ span }: CallValue): boolean {
    return this.instances
      .flatMap((instance) => entriesOf(this.kit, optionSlot(instance, 'agents')).entries)
      .flatMap(({ value }) => this.agentIn(value) ?? [])
      .some((agent) => spanKey(agent.span) === spanKey(span));
  }

  /** The value itself or, for `mastra.getAgent('name')` and its kin, what that gives. */
  resolve(value: Value | undefined): Value | undefined {
    const [only] = presentOptionsOf(value);
    const section = only?.kind === 'call' ? GETTERS.get(methodOf(only)) : undefined;
    return section && only?.kind === 'call' ? this.find(section, only.args[0]?.value) : only;
  }

  /** The `new Agent({...})` that a value is or stands for. */
  agentIn(value: Value | undefined): CallValue | undefined {
    const call = constructionOf(this.resolve(value));
    return isCallOf(call, PACKAGES, 'Agent') ? call : undefined;
  }
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
