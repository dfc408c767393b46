import { approvalIn } from '../model/contract.js';
import { holdingsOf, type Model } from '../model/model.js';
import type { Binding } from '../model/tool.js';
import { once } from '../util/memoize.js';
import { MultiMap } from '../util/multi-map.js';
import { asksPerson } from './answers.js';
import type { Call } from './call.js';
import { decidedGates, decisionOf, trapFor } from './decisions.js';
import type { Plan } from './plans.js';
import type { Program } from './reading.js';
import type { Decision, Replies, Resumer } from './resumers.js';

/** Whether the framework is made to ask in some call, by a hook or by the tool itself. */
function isRequested({ reading, steps }: Call): boolean {
  const { questions, stages } = reading;
  return (
    steps.paused !== false ||
    stages.some((stage) => questions.askedBefore(stage)) ||
    steps.calls.some(
      ({ call, when }) => when !== false && questions.asks(call) && !asksPerson(call),
    )
  );
}

/** Collects the code that answers requests for approval, and applies what it comes to. */
export class Approvals {
  private readonly resumers = new MultiMap<Binding, Resumer>();
  private readonly replies = new Map<Binding, Replies>();
  private readonly decisions = new Map<Binding, Decision | undefined>();
  /** Those whose framework declares an approval. */
  private readonly declared = new Set<Binding>();
  private readonly program: () => Program;

  constructor(makeProgram: () => Program) {
    this.program = once(makeProgram);
  }

  addResumer(bindings: Iterable<Binding>, resumer: Resumer): void {
    for (const binding of bindings) this.resumers.add(binding, resumer);
  }

  addReplies(binding: Binding, replies: Replies): void {
    this.replies.set(binding, replies);
  }

  /** The framework itself answers the tool's own questions. A request that it makes before the call is another matter. */
  addAnswerer(binding: Binding, decision: Decision): void {
    if (!approvalIn(binding.contract)) this.decisions.set(binding, decision);
  }

  /** For a pause that is part of a workflow, and is no binding's. */
  decisionBy(resumers: readonly Resumer[]): Decision | undefined {
    return decisionOf(this.program(), resumers);
  }

  /** Weakens each declared approval by the way that it is granted. */
  decide(model: Model): void {
    for (const { binding } of holdingsOf(model)) {
      const { contract } = binding;
      if (!approvalIn(contract) || this.declared.has(binding)) continue;
      this.declared.add(binding);
      const decision = this.decisionFor(binding);
      contract.gates = decidedGates(contract.gates, decision);
      if (decision?.kind === 'unread')
        model.gaps.push({ span: decision.span, reason: decision.reason, help: decision.help });
    }
  }

  restsOnAssumption(binding: Binding): boolean {
    const decision = this.decisions.get(binding);
    return decision?.kind === 'person' && decision.assumes.length > 0;
  }

  /** The plan, with who answers the call's requests and with what. */
  answering(plan: Plan): Plan {
    const { subject, setting } = plan;
    if (!('tool' in subject)) return plan;
    const [decision, replies] = [this.decisionFor(subject), this.replies.get(subject)];
    const isDeclared = this.declared.has(subject) && decision?.kind === 'person';
    const assumes = isDeclared ? decision.assumes : undefined;
    return { ...plan, setting: { ...setting, decision, replies, assumes } };
  }

  /** Reports each approval that is granted without a yes. */
  report(model: Model, calls: ReadonlyMap<Binding, readonly Call[]>): void {
    for (const { binding, agent, workflow } of holdingsOf(model)) {
      const decision = this.decisions.get(binding);
      if (!decision || !('cause' in decision)) continue;
      if (!this.declared.has(binding) && !calls.get(binding)?.some(isRequested)) continue;
      const subject = { agent: agent?.name, workflow: workflow?.name, tool: binding.name };
      model.traps.push(trapFor(decision, { subject }));
    }
  }

  private decisionFor(binding: Binding): Decision | undefined {
    const { decisions, resumers } = this;
    if (!decisions.has(binding) && resumers.has(binding))
      decisions.set(binding, decisionOf(this.program(), resumers.of(binding), binding.name));
    return decisions.get(binding);
  }
}
