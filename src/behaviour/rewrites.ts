// A hook may change a call's arguments. What was tested of them until then says nothing of those that the tool gets.
import { cellOf } from '../code/evaluate/state.js';
import { argumentPathOf, pathOf } from '../code/flow.js';
import { valuesIn } from '../code/make.js';
import { isNothing, optionsOf, slotOf } from '../code/read.js';
import type { WriteEvent } from '../code/trace.js';
import type { CallValue, Value } from '../code/value.js';
import { partsOf } from '../model/expression.js';
import type { Atom, Formula } from '../model/formula.js';
import type { Span } from '../model/span.js';
import type { Reading } from './reading.js';
import type { Stage } from './stages.js';

/** Whether an argument may be changed. Without a name, whether any may. */
type Changes = (name: string | undefined) => boolean;

interface Rewrite {
  readonly when: Formula;
  readonly span: Span;
  readonly title: string;
  readonly changes: Changes;
}

export class Rewrites {
  private readonly pending: Rewrite[] = [];

  constructor(private readonly reading: Reading) {}

  noteResult({ hook }: Stage, result: Value, when: Formula, span: Span): void {
    if (!hook?.protocol.replaces) return;
    const { replaces, title } = hook.protocol;
    const { formulas, values } = this.reading;
    const options = result.kind === 'union' ? result.options : [{ value: result, when: [] }];
    for (const option of options) {
      const given = optionsOf(replaces(option.value)).filter((one) => !isNothing(one));
      const changes: Changes = (name) => given.some((one) => !this.keeps(one, name));
      if (given.length > 0)
        this.pending.push({
          when: formulas.and(when, values.all(option.when)),
          span,
          title,
          changes,
        });
    }
  }

  noteHandedOn({ hook }: Stage, call: CallValue, when: Formula): void {
    if (!hook) return;
    const { argumentsIn = (value: Value): Value => value, title } = hook.protocol;
    const changes: Changes = (name) =>
      !valuesIn(call).some((value) =>
        optionsOf(value)
          .flatMap((one) => optionsOf(argumentsIn(one, hook.proposal)))
          .every((one) => this.keeps(one, name)),
      );
    this.pending.push({ when, span: call.span, title, changes });
  }

  /** Says whether the write is to the arguments, which no later call sees. */
  noteWrite({ hook }: Stage, { target, span }: WriteEvent, when: Formula): boolean {
    if (!hook) return false;
    const { args } = hook.proposal;
    const { root, path } = pathOf(target);
    const isOwn =
      root.kind === 'state' && args.kind === 'record' && root.cell.holder === cellOf(args).holder;
    const written = isOwn
      ? [root.cell.key ?? path[0] ?? '*']
      : argumentPathOf(target, this.reading.roles);
    if (!written) return false;
    const [first = '*'] = written;
    const changes: Changes = (name) => first === '*' || (name ?? first) === first;
    this.pending.push({ when, span, title: hook.protocol.title, changes });
    return true;
  }

  /** Widens the condition that the call goes on, in doubt, by what the changes so far may have made of the arguments. */
  after(index: number, goesOn: Formula): Formula {
    const { reading } = this;
    const { formulas, stages } = reading;
    const protocol = stages[index]?.hook?.protocol;
    if (protocol?.isParallel && stages[index + 1]?.hook?.protocol === protocol) return goesOn;
    return this.pending.splice(0).reduce((before, { when, span, title, changes }) => {
      const stands = ({ test }: Atom): boolean =>
        !test ||
        !partsOf(test).some(
          (part) => part.kind === 'reference' && part.root === 'args' && changes(part.path[0]),
        );
      const widened = formulas.project(formulas.and(before, when), stands);
      if (formulas.implies(widened, before)) return before;
      const reason = `${title} changes the call's arguments after they are tested`;
      const help = 'test the arguments after the change, or in the tool';
      return formulas.or(
        before,
        formulas.and(widened, reading.free(span, { kind: 'gate', span, reason, help })),
      );
    }, goesOn);
  }

  /** Whether new arguments are the call's own, or a copy that has this one as it was. */
  private keeps(given: Value, name: string | undefined): boolean {
    const { roles, stages } = this.reading;
    const isWhole = (value: Value): boolean =>
      stages.some(({ hook }) => hook?.proposal.args === value) ||
      argumentPathOf(value, roles)?.length === 0;
    if (isWhole(given)) return true;
    if (
      given.kind !== 'record' ||
      name === undefined ||
      !given.rest.every(({ value }) => isWhole(value))
    )
      return false;
    const slot = slotOf(given, name);
    return slot ? argumentPathOf(slot.value, roles)?.join('.') === name : given.rest.length > 0;
  }
}
