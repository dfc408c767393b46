// What each kind of node does between being entered and taking its exit.
import type { Agent } from '../../model/agent.js';
import type { Outcome, WitnessStep } from '../../model/obligation.js';
import type { Gap } from '../../model/span.js';
import {
  titleOf,
  visibleId,
  type Action,
  type Approval,
  type Arguments,
  type WorkflowNode,
} from '../../model/workflow.js';
import { constant, fits, negation, type Variable } from '../logic/terms.js';
import { lowerConversation, lowerEvents, readPrompts } from './agents.js';
import { describeCall, lowerCall, type CallPlace } from './calls.js';
import { lowerOutsideUpdates } from './code-state.js';
import { errorPoint } from './exits.js';
import type { Frame } from './frames.js';
import type { Flow, Point, Step, Write } from './graph.js';
import { Binder } from './names.js';

type ActionOf<Kind extends Action['kind']> = Extract<Action, { kind: Kind }>;

const MAX_UNROLLED_ATTEMPTS = 100;

export class ActionLowering {
  private readonly result: Variable;

  constructor(
    private readonly frame: Frame,
    private readonly node: WorkflowNode,
    private readonly entry: Point,
    private readonly exit: Point,
  ) {
    this.result = frame.copy.names.node(node.id).at([]);
  }

  /** The witness step for entering the node. A step inside the user's node shows only if it has something to say. */
  shown(message?: string, more?: Partial<WitnessStep>): WitnessStep | undefined {
    const { node } = this;
    if (message === undefined && node.partOf !== undefined) return undefined;
    return { node: visibleId(node), span: node.span, message: message ?? titleOf(node), ...more };
  }

  /** Gives the node a new result, made out of `from`. */
  produce(from: readonly Variable[]): Step[] {
    const { node, result } = this;
    const own = {
      adds: node.returns,
      source: { span: node.span, message: `${titleOf(node)} receives it` },
    };
    const flows: Flow[] = [{ to: result, from, ...own }];
    if (node.returns) flows.push({ to: this.frame.builder.history, from: [], keeps: true, ...own });
    return [
      { kind: 'write', writes: [{ target: result }] },
      { kind: 'flow', flows },
    ];
  }

  /** Assigns fields of `target`, values and labels alike. */
  assign(target: Variable, values: Arguments): Step[] {
    const binder = this.binder();
    const writes: Write[] = [];
    const flows: Flow[] = [];
    for (const [name, { value }] of Object.entries(values)) {
      const field = target.holder.at([...target.path, name]);
      writes.push({ target: field, value: binder.bind(value) });
      flows.push({ to: field, from: binder.inputsOf(value) });
    }
    return [...binder.prelude(), { kind: 'write', writes }, { kind: 'flow', flows }];
  }

  pass(steps: readonly Step[], doubt?: Gap): void {
    this.frame.builder.edge(this.entry, this.exit, steps, { shown: this.shown(), doubt });
    // A step that is not a call can fail too, where the user has said what happens then.
    if (this.node.onError)
      this.frame.builder.edge(this.entry, errorPoint(this.frame, this.node), [], {
        shown: this.shown(),
      });
  }

  nothing(): void {
    this.pass(
      this.node.returns ? this.produce([]) : [{ kind: 'write', writes: [{ target: this.result }] }],
    );
  }

  set({ values }: ActionOf<'set'>): void {
    const { state } = this.frame.builder;
    const rewritten = Object.keys(values).map((name) => state.at([name]));
    this.pass([...this.assign(state.at([]), values), { kind: 'void', rewritten }]);
  }

  compute({ from, fields = {} }: ActionOf<'compute'>): void {
    const binder = this.binder();
    this.pass([
      ...this.produce(from.flatMap((source) => binder.inputsOf(source))),
      ...this.assign(this.result, fields),
    ]);
  }

  iterate({ over, body }: ActionOf<'iterate'>): void {
    const steps = this.produce(this.binder().inputsOf(over));
    this.frame.builder.edge(this.entry, this.frame.pointOf(body), steps, { shown: this.shown() });
    this.pass(steps);
  }

  unread({ gap }: ActionOf<'unread'>): void {
    const { history, state } = this.frame.builder;
    const steps = this.produce([history]);
    this.pass(steps);
    const anything: Step[] = [
      { kind: 'write', writes: [{ target: state.at([]) }] },
      { kind: 'flow', flows: [{ to: state.at([]), from: [history], keeps: true }] },
    ];
    this.pass([...steps, ...anything], gap);
  }

  tool({ binding, args }: ActionOf<'tool'>): void {
    const { frame, node } = this;
    const { builder, copy } = frame;
    const caller = { args, result: this.result.holder };
    const place: CallPlace = {
      site: { binding, workflow: copy.workflow, node },
      names: copy.names,
      scope: 0,
      caller,
    };
    const lowering = lowerCall(builder, place);
    // A call that stops the run shows nothing that its success does not, unless a sibling branch sees it.
    const stopped = (node.onError ?? frame.branch) && errorPoint(frame, node);
    const ok = node.rerunBy ? builder.point(frame.branch) : this.exit;
    const describe =
      (prefix: string) =>
      (outcome: Outcome): WitnessStep => {
        const call = describeCall(binding, outcome);
        const message =
          titleOf(node) === binding.name && prefix === ''
            ? call
            : `${titleOf(node)}${prefix} ${call}`;
        return { node: visibleId(node), tool: binding.name, outcome, span: node.span, message };
      };
    const retries = node.retry?.value ?? 0;
    let from = this.entry;
    for (let attempt = 0; attempt <= Math.min(retries, MAX_UNROLLED_ATTEMPTS); attempt++) {
      const failed = attempt === retries ? stopped : builder.point(frame.branch);
      lowering(from, { ok, failed, refused: stopped }, describe(attempt > 0 ? ' again' : ''));
      if (attempt === MAX_UNROLLED_ATTEMPTS && failed && failed !== stopped) {
        const doubt = {
          span: node.span,
          reason: `${titleOf(node)} is retried more than ${String(attempt)} times`,
        };
        for (const to of stopped ? [from, stopped] : [from])
          builder.edge(failed, to, [], { doubt });
      }
      from = failed ?? from;
    }
    if (node.rerunBy === undefined) return;
    builder.edge(ok, this.exit);
    lowerCall(builder, { ...place, echo: 'repeat' })(
      ok,
      { ok, failed: stopped, refused: stopped },
      describe(' resumes and again'),
    );
  }

  agent({ agent, args }: ActionOf<'agent'>): void {
    const { builder, copy, branch } = this.frame;
    const binder = this.binder();
    const context = builder.holder().at([]);
    const given = args
      ? Object.values(args).flatMap(({ value }) => binder.inputsOf(value))
      : [builder.history];
    const answered = builder.point(branch);
    const within = { workflow: copy.workflow, node: this.node };
    const start = lowerConversation(builder, agent, {
      names: copy.names,
      within,
      context,
      scope: 0,
      callers: [],
      copies: new Map(),
      answered,
    });
    builder.edge(this.entry, start, [{ kind: 'flow', flows: [{ to: context, from: given }] }], {
      shown: this.shownFor(agent, 'runs'),
    });
    const remembered: Step = {
      kind: 'flow',
      flows: [{ to: builder.history, from: [context], keeps: true }],
    };
    builder.edge(answered, this.exit, [
      ...this.produce([context]),
      remembered,
      { kind: 'void', rewritten: [this.result] },
    ]);
    if (this.node.onError) builder.edge(answered, errorPoint(this.frame, this.node));
    if (this.node.retry) builder.edge(answered, this.entry);
  }

  propose({ agent }: ActionOf<'propose'>): void {
    const { builder, copy } = this.frame;
    const { pending, history } = builder;
    const entered = builder.after(this.entry, [], { shown: this.shownFor(agent, 'asks') });
    const prompted = readPrompts(builder, agent, entered, {
      names: copy.names,
      context: history,
    }).to;
    lowerEvents(builder, prompted, 0, agent);
    lowerOutsideUpdates(builder, prompted, agent, copy.names);
    const names = new Set(agent.tools.map(({ name }) => name));
    const open = agent.gaps.tools.length > 0;
    const withheld = open ? [] : copy.names.offered.filter((name) => !names.has(name));
    const writes = [
      { target: pending.at([]) },
      ...withheld.map((name) => ({ target: pending.at(['later', name]), value: constant(false) })),
    ];
    const first = fits(pending.at(['first']), [
      open ? { type: 'string' } : { values: [...names] },
      { type: 'null' },
    ]);
    const steps: Step[] = [
      { kind: 'revoke' },
      { kind: 'write', writes },
      { kind: 'assume', condition: first },
    ];
    builder.edge(prompted, this.exit, [
      ...steps,
      ...this.produce([history]),
      { kind: 'void', rewritten: [this.result] },
    ]);
  }

  dispatch({ tools, firstOnly, settles }: ActionOf<'dispatch'>): void {
    const { builder, copy, branch } = this.frame;
    const running = builder.after(this.entry, [], { shown: this.shown() });
    const done = firstOnly ? builder.point(branch) : running;
    for (const binding of tools) {
      const condition = this.binder().bind({
        kind: 'pending',
        which: firstOnly ? 'first' : 'any',
        tools: [binding.name],
      });
      const site = { binding, workflow: copy.workflow, node: this.node };
      lowerCall(builder, {
        site,
        names: copy.names,
        scope: 0,
        caller: { context: builder.history },
      })(
        builder.after(running, [{ kind: 'assume', condition, passing: true }]),
        { ok: done, failed: done, refused: undefined, unchanged: done },
        (outcome) => ({
          tool: binding.name,
          outcome,
          span: binding.span,
          message: describeCall(binding, outcome),
        }),
      );
    }
    const cleared = { target: builder.pending.at(['first']), value: constant(undefined) };
    const steps = this.produce([builder.history]);
    if (settles) steps.push({ kind: 'write', writes: [cleared] });
    for (const from of new Set([running, done])) builder.edge(from, this.exit, steps);
  }

  approval({ tools, batch = false, rejected, answer, unseen }: Approval): void {
    const { builder } = this.frame;
    const binder = this.binder();
    const yes = answer && binder.bind(answer);
    const asked: Step[] = [...binder.prelude(), ...this.produce([]), { kind: 'revoke', tools }];
    const answered = (kind: 'grant' | 'decline'): Step[] => {
      const condition = yes && (kind === 'grant' ? yes : negation(yes));
      const tested: Step[] = condition ? [{ kind: 'assume', condition }] : [];
      return [...asked, ...tested, { kind, tools, lasting: batch }];
    };
    const title = titleOf(this.node);
    builder.edge(this.entry, this.exit, answered('grant'), {
      shown: this.shown(`${title} is approved`),
    });
    const refusal = rejected ? this.frame.pointOf(rejected) : this.exit;
    const doubt = refusal === this.exit ? unseen : undefined;
    builder.edge(this.entry, refusal, answered('decline'), {
      shown: this.shown(`${title} is not approved`),
      doubt,
    });
    if (unseen && refusal !== this.exit)
      builder.edge(this.entry, this.exit, asked, { shown: this.shown(), doubt: unseen });
  }

  private shownFor(agent: Agent, verb: string): WitnessStep | undefined {
    const title = titleOf(this.node);
    return this.shown(title === agent.name ? `${title} runs` : `${title} ${verb} ${agent.name}`, {
      agent: agent.name,
    });
  }

  private binder(): Binder {
    return new Binder(this.frame.builder, this.frame.copy.names);
  }
}
