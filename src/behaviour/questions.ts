import { partsOf, pathOf, sourcesOf } from '../code/flow.js';
import { computed, recordValue } from '../code/make.js';
import { booleanOf, fieldOf, stringOf } from '../code/read.js';
import type { CallValue, Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import type { Formula } from '../model/formula.js';
import type { Span } from '../model/span.js';
import { getOrCreate } from '../util/maps.js';
import { asksPerson, isRefusal } from './answers.js';
import { wordsIn } from './grounds.js';
import { segmentOf } from './places.js';
import type { Reading } from './reading.js';
import { anyOf, plainRefusal } from './refusals.js';
import { repliesFrom } from './replies.js';
import type { Answered, Stage } from './stages.js';
import { constant, only, type Cases } from './terms.js';

/** Typed answers that are no yes. An approval must stop every one of them. */
const NOES = ['n', 'no'];
const OTHER_ANSWERS = ['N', '', 'no way', 'later'];

export interface Question {
  readonly span: Span;
  readonly yes: Formula;
  /** The answer is a plain no. */
  readonly no: Formula;
  readonly answer: Cases;
  /** The answer, where it is no yes. */
  readonly otherwise: Cases;
}

/** An answer that was given before the call ran. */
interface Earlier extends Question {
  readonly isGiven: Formula;
  /** It reads as a yes, whoever gave it. */
  readonly agrees: Formula;
}

/** A person's answers, as cases: a yes, and each kind of answer that is not. */
export class Questions {
  private readonly asked = new Map<CallValue, Question>();
  private earlier?: Earlier;
  private unasked?: Formula;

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
    if (
      value.kind === 'parameter' &&
      value.suppliedBy?.kind === 'call' &&
      this.asks(value.suppliedBy)
    )
      return this.of(value.suppliedBy).answer;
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

  /** The question whose answer a stage finds in its context. */
  before(stage: Stage): Earlier | undefined {
    const span = this.askedBefore(stage);
    return span && this.earlierAt(span);
  }

  /** The condition that a person has said yes before the stage runs. */
  yesBefore(stage: Stage): Formula {
    return this.before(stage)?.yes ?? false;
  }

  /** The framework asks: the condition that a person says yes, and that the request is granted with or without that. */
  request(span: Span): { yes: Formula; isGranted: Formula } {
    const { reading } = this;
    const { decision } = reading.setting;
    if (decision && 'cause' in decision) return { yes: false, isGranted: true };
    const yes = reading.free(span);
    if (decision?.kind === 'person') for (const one of decision.assumes) reading.assumes.add(one);
    if (!decision || decision.kind === 'person') return { yes, isGranted: yes };
    const kind = decision.kind === 'unread' ? 'unseen' : 'setting';
    this.unasked ??= reading.free(decision.span, { ...decision, kind });
    return { yes, isGranted: reading.formulas.or(yes, this.unasked) };
  }

  private partOfAnswer({ hook, code }: Stage, value: Value): ReturnType<Answered> {
    const { root, path } = pathOf(value);
    const isContext = root.kind === 'parameter' && this.reading.roles(root) === 'context';
    return isContext ? (hook?.protocol ?? code)?.answered?.(path) : undefined;
  }

  private earlierAt(span: Span): Earlier {
    const { reading } = this;
    const { formulas } = reading;
    if (this.earlier) return this.earlier;
    const isGiven = reading.free(span);
    const type = reading.setting.replies?.schema?.type ?? 'object';
    const reply = this.relayed(computed(span), type === 'object');
    return (this.earlier = {
      ...reply,
      isGiven,
      yes: formulas.and(isGiven, reply.yes),
      no: formulas.and(isGiven, reply.no),
      agrees: formulas.and(isGiven, reply.isGranted),
    });
  }

  private answerInContext(value: Value & { kind: 'member' }): Cases | undefined {
    const { reading } = this;
    const partAt = (at: Value): ReturnType<Answered> =>
      reading.stages.map((stage) => this.partOfAnswer(stage, at)).find(Boolean);
    const isInReply = (at: Value): boolean =>
      at.kind === 'member' && (partAt(at) === 'reply' || isInReply(at.of));
    if (isInReply(value.of)) {
      const segment = segmentOf(reading, value);
      return reading.expand(reading.values.of(value.of), (term) =>
        reading.values.member(term, segment, value.span),
      );
    }
    const part = partAt(value);
    if (!part) return undefined;
    const { isGiven, agrees, answer } = this.earlierAt(value.span);
    if (part === 'yes') return reading.boolean(agrees);
    return reading.choose(
      isGiven,
      part === 'any' ? only(constant(true)) : answer,
      only(constant(undefined)),
    );
  }

  private ask(call: CallValue): Question {
    const { reading } = this;
    const { formulas, values } = reading;
    const { span } = call;
    const known = classifyCall(call);
    if (known?.declaredBy !== undefined) reading.claims.add(declaredAssumption(known.declaredBy));
    const stage = reading.calls.get(call);
    const isText =
      known?.answer === 'text' ||
      (stage?.hook?.protocol ?? stage?.code)?.replies?.(call) === 'text';
    const choices = wordsIn(call.keywords.fields.get('choices')?.value)?.filter(isRefusal) ?? [];
    // An empty answer gives the default.
    const fallback = [call.keywords, call.args[0]?.value]
      .map((options) => fieldOf(options, 'default'))
      .find(Boolean);
    const noes = isText ? NOES : known?.answer === 'boolean' ? [false] : choices;
    const empty = stringOf(fallback) ?? booleanOf(fallback);
    const words = [
      ...noes,
      ...(isText ? OTHER_ANSWERS : []),
      ...(noes.length > 0 && empty ? [empty] : []),
    ];
    if (words.length === 0) return this.relayed(call, hasFields(call));
    const yes = reading.free(span);
    const otherwise = anyOf(
      reading,
      words.map((word) => only(constant(word))),
      span,
    );
    const isNo = formulas.or(...otherwise.slice(0, noes.length).map(([when]) => when));
    return {
      span,
      yes,
      no: formulas.and(formulas.not(yes), isNo),
      answer: reading.choose(
        yes,
        only(known?.answer === 'boolean' ? constant(true) : values.local(call)),
        otherwise,
      ),
      otherwise,
    };
  }

  /** An answer that other code makes out of what the person says. */
  private relayed(source: Value, isObject: boolean): Question & { isGranted: Formula } {
    const { reading } = this;
    const { formulas } = reading;
    const { span } = source;
    const isOwn = asksPerson(source);
    const replies =
      source.kind !== 'call' || reading.calls.has(source) ? reading.setting.replies : undefined;
    const said = isOwn ? reading.free(span) : undefined;
    const { yes, isGranted } = said ? { yes: said, isGranted: said } : this.request(span);
    const isPlain = plainRefusal(reading, span);
    const unseen = only({ kind: 'refusal', field: '', isPlain, isObject, schema: replies?.schema });
    const { cases, arrives } = replies
      ? repliesFrom(reading, replies, unseen, isPlain, span)
      : { cases: unseen, arrives: true };
    reading.assume(formulas.or(isGranted, arrives));
    return {
      span,
      yes,
      isGranted,
      no: formulas.and(formulas.not(isGranted), isPlain),
      answer: reading.choose(isGranted, only(reading.values.local(source)), cases),
      otherwise: cases,
    };
  }
}

/** Whether the code reads fields of an answer, which is then an object whatever it says. */
function hasFields(answer: CallValue): boolean {
  const read = sourcesOf(computed(answer.span, ...(answer.within.tests ?? [])));
  const methods = new Set(read.flatMap((value) => (value.kind === 'call' ? value.callee : [])));
  return read.some(
    (value) =>
      value.kind === 'member' &&
      !methods.has(value) &&
      !/^(\d+|length)$/.test(value.name ?? '') &&
      partsOf(value)[0] === answer,
  );
}

export function declaredAssumption(key: string): string {
  return `${key} does what \`calls\` says`;
}

/** How something happens without a yes, wherever `leak` holds, as the end of a sentence. */
export function wayPast(
  { formulas }: Reading,
  { no }: Question,
  leak: Formula,
  failure: Formula,
): string {
  const answered = formulas.and(leak, formulas.not(failure));
  if (answered === false) return 'goes ahead when the question fails';
  return formulas.and(answered, no) === false
    ? 'takes an empty or unexpected answer for a yes'
    : 'can go ahead although they say no';
}
