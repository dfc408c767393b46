import { pathOf, sourcesOf } from '../code/flow.js';
import { recordValue } from '../code/make.js';
import type { CallValue, Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import type { Formula } from '../model/formula.js';
import type { Span } from '../model/span.js';
import { getOrCreate } from '../util/maps.js';
import { asksPerson, isRefusal } from './answers.js';
import { Reading } from './reading.js';
import type { Answered, Stage } from './stages.js';
import { constant, only, type Cases, type Term, type Test } from './terms.js';

/** Typed answers that are no yes. An approval must stop every one of them. */
const OTHER_ANSWERS = ['n', 'no', 'N', '', 'no way', 'later'];

export interface Question {
  readonly call: CallValue;
  readonly yes: Formula;
  /** The answer is a plain no. */
  readonly no: Formula;
  readonly answer: Cases;
}

/** An answer that was given before the call ran. */
interface Earlier {
  readonly isGiven: Formula;
  readonly yes: Formula;
}

/** A person's answers, as cases: a yes, and each kind of answer that is not. */
export class Questions {
  private readonly asked = new Map<CallValue, Question>();
  private earlier?: Earlier;
  private isPlainBefore?: Formula;

  constructor(private readonly reading: Reading) {}

  asks(call: CallValue): boolean {
    const stage = this.reading.calls.get(call);
    if (!stage) return false;
    return asksPerson(call) || (stage.hook?.protocol.asks ?? stage.code?.asks)?.(call) === true;
  }

  of(call: CallValue): Question {
    return getOrCreate(this.asked, call, () => this.ask(call));
  }

  /** The value, if it is an answer. */
  answerIn(value: Value): Cases | undefined {
    if (value.kind === 'member') return this.answerInContext(value);
    if (value.kind !== 'call' || !this.asks(value)) return undefined;
    const isPromise =
      classifyCall(value)?.promises === true && !value.awaited && value.uses.length === 0;
    return isPromise
      ? only({ kind: 'object', value: recordValue(value.span) })
      : this.of(value).answer;
  }

  /** Where a stage tests an answer that the framework runs the call again with. */
  askedBefore(stage: Stage): Span | undefined {
    const isAnswer = (value: Value): boolean => this.partOfAnswer(stage, value) !== undefined;
    if (!(stage.hook?.protocol ?? stage.code)?.answered) return undefined;
    return stage.summary?.tests?.flatMap((test) => sourcesOf(test, isAnswer)).find(isAnswer)?.span;
  }

  /** The condition that a person has said yes before the stage runs. */
  yesBefore(stage: Stage): Formula {
    const span = this.askedBefore(stage);
    return span !== undefined && this.earlierAt(span).yes;
  }

  private partOfAnswer({ hook, code }: Stage, value: Value): ReturnType<Answered> {
    const { root, path } = pathOf(value);
    const isContext = root.kind === 'parameter' && this.reading.roles(root) === 'context';
    return isContext ? (hook?.protocol ?? code)?.answered?.(path) : undefined;
  }

  private earlierAt(span: Span): Earlier {
    const { reading } = this;
    if (this.earlier) return this.earlier;
    const isGiven = reading.free(span);
    return (this.earlier = { isGiven, yes: reading.formulas.and(isGiven, reading.free(span)) });
  }

  private answerInContext(value: Value): Cases | undefined {
    const { reading } = this;
    const part = reading.stages.map((stage) => this.partOfAnswer(stage, value)).find(Boolean);
    if (!part) return undefined;
    const { isGiven, yes } = this.earlierAt(value.span);
    if (part === 'yes') return reading.boolean(yes);
    const given = only(reading.values.local(value));
    if (part === 'any') return reading.choose(isGiven, only(constant(true)), only(constant(null)));
    const isPlain = (this.isPlainBefore ??= this.plainRefusal(value.span));
    return reading.choose(yes, given, only({ kind: 'refusal', field: '', isPlain }));
  }

  /** The condition that an answer which is no yes is a plain no. */
  private plainRefusal(span: Span): Formula {
    const reason =
      'this goes ahead unless the answer is one particular no, so a missing or unexpected answer counts as a yes';
    return this.reading.formulas.not(this.reading.free(span, { kind: 'unseen', span, reason }));
  }

  private ask(call: CallValue): Question {
    const { reading } = this;
    const { formulas } = reading;
    const { span } = call;
    const known = classifyCall(call);
    if (known?.declaredBy !== undefined) reading.claims.add(declaredAssumption(known.declaredBy));
    const yes = reading.free(span);
    const agreed = only(known?.answer === 'boolean' ? constant(true) : reading.values.local(call));
    const question = (others: Cases, isPlain: Formula): Question => ({
      call,
      yes,
      no: formulas.and(formulas.not(yes), isPlain),
      answer: reading.choose(yes, agreed, others),
    });
    if (known?.answer === 'boolean') return question(only(constant(false)), true);
    const stage = reading.calls.get(call);
    const replies = (stage?.hook?.protocol ?? stage?.code)?.replies?.(call);
    if (known?.answer === 'text' || replies === 'text') {
      const others = OTHER_ANSWERS.map((text) => only(constant(text))).reduceRight((rest, one) =>
        reading.choose(reading.free(span), one, rest),
      );
      return question(others, formulas.or(...others.slice(0, 2).map(([when]) => when)));
    }
    const isPlain = replies === 'plain' || this.plainRefusal(span);
    return question(only({ kind: 'refusal', field: '', isPlain }), isPlain);
  }
}

export function declaredAssumption(key: string): string {
  return `${key} does what \`calls\` says`;
}

/** A plain no is false, or a word for no. Any other answer lacks the field that is tested. */
export function holdsOfRefusal(
  { formulas }: Reading,
  { field, isPlain }: Term & { kind: 'refusal' },
  test: Test,
): Formula {
  const truth = isRefusal(field);
  if (test.kind === 'truthy') return truth && isPlain;
  if (test.kind === 'present') return isPlain;
  if (test.kind !== 'equals') return false;
  const { value } = test;
  if (value === undefined || value === null) return formulas.not(isPlain);
  return (typeof value === 'boolean' ? value === truth : isRefusal(String(value))) && isPlain;
}
