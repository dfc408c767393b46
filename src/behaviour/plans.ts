// Which calls are to be read, and from which of the places that start a run.
import type { Code } from '../code/project.js';
import type { Value } from '../code/value.js';
import type { Agent, AgentLink } from '../model/agent.js';
import { bindingsOfNode, holdingsOf, type Model } from '../model/model.js';
import { contains, type Span } from '../model/span.js';
import type { Binding } from '../model/tool.js';
import { nodesWithin, type Workflow } from '../model/workflow.js';
import { MultiMap } from '../util/multi-map.js';
import type { Setting } from './evaluation.js';
import type { Start } from './stages.js';

/** What takes a call: a tool in one place, or a handoff. */
export type Subject = Binding | AgentLink;

export interface Plan {
  readonly subject: Subject;
  readonly span: Span;
  readonly setting: Setting;
  /** The number of its start. */
  readonly start?: number;
}

const MAX_STARTS = 4;
/** One for each subject that runs some code, and each start that leads to it. */
export function plansFor(
  code: Code,
  model: Model,
  byAgent: MultiMap<Agent | Workflow, Start>,
  runsCode: (subject: Subject) => boolean,
): Plan[] {
  const starts = new MultiMap<Subject, Start>();
  for (const [first, own] of byAgent) {
    const nodes = 'nodes' in first ? nodesWithin(first) : [];
    const inside = nodes.flatMap(({ action }) => ('agent' in action ? [action.agent] : []));
    const steps = { tools: nodes.flatMap(bindingsOfNode), handoffs: [], delegates: [] };
    const reached = new Set<Pick<Agent, 'tools' | 'handoffs' | 'delegates'>>(
      'nodes' in first ? [steps, ...inside] : [first],
    );
    for (const { tools, handoffs, delegates } of reached) {
      for (const { agent } of [...handoffs, ...delegates]) if (agent) reached.add(agent);
      for (const subject of [...tools, ...handoffs, ...delegates])
        for (const start of own.filter((one) => !starts.of(subject).includes(one)))
          starts.add(subject, start);
    }
  }
  const all = [...byAgent.values()].flat();
  const bindings = holdingsOf(model).map(({ binding }) => binding);
  const links = model.agents.flatMap(({ handoffs, delegates }) => [...handoffs, ...delegates]);
  return [...new Set<Subject>([...bindings, ...links])]
    .filter(runsCode)
    .flatMap((subject): Plan[] => {
      const own = distinctStarts(starts.of(subject));
      const tool = 'tool' in subject ? subject.tool : undefined;
      const name = 'tool' in subject ? subject.name : (subject.toolName ?? subject.name);
      const setting = {
        code,
        name,
        input: tool?.input,
        isOnlyConversation: isOnlyConversation(own),
      };
      const span = tool?.span ?? subject.span;
      // Too many starts are read as one that is out of view.
      if (own.length === 0 || own.length > MAX_STARTS) return [{ subject, span, setting }];
      return own.map((start) => ({
        subject,
        span,
        setting: { ...setting, start },
        start: all.indexOf(start),
      }));
    });
}

/** Starts in one run of one function, with the same context, differ in nothing that a call can see but their tests. */
function distinctStarts(starts: readonly Start[]): Start[] {
  const contextOf = ({ context, copied }: Start): Value[] =>
    Object.values({ ...context, ...copied }).filter((value) => value !== undefined);
  return starts.filter((start, index) =>
    starts
      .slice(0, index)
      .every(
        (other) =>
          other.call.within !== start.call.within ||
          !contextOf(start).every((value) => contextOf(other).includes(value)) ||
          other.call.moment.guards.some((guard) => !start.call.moment.guards.includes(guard)),
      ),
  );
}

/** A script's top level holds one conversation, unless it makes a context for each of several. */
function isOnlyConversation(starts: readonly Start[]): boolean {
  const contexts = starts.flatMap(({ context = {} }) =>
    Object.values(context).filter((value) => value !== undefined),
  );
  const isRepeated = ({ call }: Start): boolean =>
    call.moment.loops.some((loop) => contexts.some(({ span }) => contains(loop.span, span)));
  return (
    starts.length > 0 &&
    new Set(contexts).size < 2 &&
    starts.every((start) => !start.call.within.of && !isRepeated(start))
  );
}
